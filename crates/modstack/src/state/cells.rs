//! Bases and pools' amounts, and the values cached beside them.
//!
//! A cached value is good while its stamp equals its node's epoch. A change on one entity marks that entity's
//! cells. An inherited change visits nobody: it moves the epochs, and notes the new one on the parent that passed
//! it down. A value with an older stamp is still good if none of its own parents has passed anything since.

use std::ops::{Index, IndexMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU32};

use super::{Location, Sizes, Soundness, State, ensure};
use crate::Num;
use crate::index::*;
use crate::rules::{Bounds, Layout, Offset, Plan, PoolPlan, Recipe};
use crate::store::{Arena, Column, Plain, Shared, rewind_fields};

/// A count of inherited changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Epoch(u32);

impl Default for Epoch {
    fn default() -> Epoch {
        Epoch(Stamp::FIRST_EPOCH.0)
    }
}

/// How far a cell can be trusted: one of the constants, or the epoch at which its value was good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u32);

impl Stamp {
    /// Out of date, and all that depends on it has been told.
    pub const DIRTY: Stamp = Stamp(0);
    /// A dirty sum that still holds its last total, to which its children's changes will be added.
    pub const MENDING: Stamp = Stamp(1);
    /// Out of date, with no promise about what depends on it.
    pub const STALE: Stamp = Stamp(2);
    /// A pool that waits to follow its bounds, to start at its max, or to start at the amount that it holds.
    pub const FOLLOWING: Stamp = Stamp(3);
    pub const STARTING_FULL: Stamp = Stamp(4);
    pub const STARTING: Stamp = Stamp(5);
    /// The epochs of pools never move, so this is the stamp of a pool that does not wait.
    pub const FIRST_EPOCH: Stamp = Stamp(6);

    #[inline(always)]
    pub fn epoch(self) -> Option<Epoch> {
        (self >= Stamp::FIRST_EPOCH).then_some(Epoch(self.0))
    }

    #[inline(always)]
    pub fn has_told_dependents(self) -> bool {
        self <= Stamp::MENDING
    }
}

/// Atomics let reads fill the cache through `&World`. Racing threads store the same value.
#[derive(Debug)]
pub(crate) struct Cell {
    /// What the value starts from: a stored base, or the max that a pool was last fitted to.
    input: Num,
    /// For a pool, its amount. For a remembered source, what it had at its end.
    value: AtomicI64,
    stamp: AtomicU32,
    /// The entity's own modifiers.
    pub(super) bucket: Option<BucketIx>,
}

impl Cell {
    fn new(input: Num, stamp: Stamp) -> Cell {
        Cell { input, value: AtomicI64::new(0), stamp: AtomicU32::new(stamp.0), bucket: None }
    }

    #[inline(always)]
    pub fn base(&self) -> Num {
        self.input
    }

    #[inline(always)]
    pub fn set_base(&mut self, base: Num) {
        self.input = base;
    }

    #[inline(always)]
    pub fn bucket(&self) -> Option<BucketIx> {
        self.bucket
    }

    #[inline(always)]
    pub fn cached(&self, epoch: Epoch) -> Option<Num> {
        (self.stamp.load(Acquire) == epoch.0).then(|| self.value())
    }

    /// The value last stored, however old.
    #[inline(always)]
    pub fn value(&self) -> Num {
        Num::from_raw(self.value.load(Relaxed))
    }

    #[inline(always)]
    pub fn replace_value(&mut self, value: Num) -> Num {
        Num::from_raw(std::mem::replace(self.value.get_mut(), value.raw()))
    }

    #[inline(always)]
    pub fn cache(&self, value: Num, epoch: Epoch) {
        self.value.store(value.raw(), Relaxed);
        self.stamp.store(epoch.0, Release);
    }

    #[inline(always)]
    pub fn stamp(&self) -> Stamp {
        Stamp(self.stamp.load(Acquire))
    }

    /// Returns the one that it had.
    #[inline(always)]
    pub fn restamp(&mut self, stamp: Stamp) -> Stamp {
        Stamp(std::mem::replace(self.stamp.get_mut(), stamp.0))
    }
}

impl Clone for Cell {
    #[inline]
    fn clone(&self) -> Cell {
        // Another thread may fill the cache during a copy, so a copy must not carry `DIRTY`'s promise.
        let stamp = AtomicU32::new(self.stamp().max(Stamp::STALE).0);
        Cell {
            input: self.input,
            value: AtomicI64::new(self.value.load(Relaxed)),
            stamp,
            bucket: self.bucket,
        }
    }
}

/// What the whole world has passed down to one node.
#[derive(Clone, Copy, Debug, Default)]
struct Inheritance {
    epoch: Epoch,
    /// Whether any entity has ever inherited a modifier of it.
    has_modifiers: bool,
}

/// A vacant row, and the one of its width that was freed before it.
#[derive(Clone, Copy, Debug)]
struct VacantRow {
    row: Address,
    next: Option<EntryIx>,
}

#[derive(Debug)]
pub(crate) struct Cells {
    cells: Column<Address, Cell>,
    /// The rules' own, kept here so that a read need not reach into them.
    offsets: Shared<[Offset]>,
    vacant_rows: Arena<EntryIx, VacantRow>,
    /// For each width, the row freed last.
    last_freed: Column<u32, Option<EntryIx>>,
    inherited: Column<Node, Inheritance>,
    /// When `global` last passed down a change that reached each node.
    global_epochs: Column<Node, Epoch>,
    last_epoch: Plain<Epoch>,
    /// In a fixed world all rows are this wide, so that any vacant one suits any kind.
    uniform_width: Plain<Option<u32>>,
}

rewind_fields!(Cells {
    cells,
    offsets,
    vacant_rows,
    last_freed,
    inherited,
    global_epochs,
    last_epoch,
    uniform_width
});

impl Cells {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let global = u64::from(plan.layouts.of(None).width());
        Self {
            cells: Column::new(sizes.derive(|counts| counts.entities * counts.row + global)),
            offsets: Shared(plan.layouts.offsets.clone()),
            vacant_rows: Arena::new(sizes.entities),
            last_freed: vec![None; plan.layouts.widths.len()].into(),
            inherited: vec![Inheritance::default(); plan.nodes.len()].into(),
            global_epochs: vec![Epoch::default(); plan.nodes.len()].into(),
            last_epoch: Plain::default(),
            uniform_width: Plain::new(sizes.row),
        }
    }

    pub fn has_room_for(&self, layout: &Layout) -> bool {
        match *self.uniform_width {
            Some(width) => layout.width() <= width,
            None => self.cells.count().checked_add(layout.width()).is_some_and(|end| end < u32::MAX),
        }
    }

    fn width_and_class(&self, layout: &Layout) -> (u32, u32) {
        self.uniform_width
            .map_or((layout.width(), layout.width_class), |width| (width.max(layout.width()), 0))
    }

    pub(super) fn add_row(&mut self, layout: &Layout) -> Address {
        let (width, class) = self.width_and_class(layout);
        let mut row = Address::new(self.cells.count());
        if let Some(vacant) = self.last_freed[class] {
            VacantRow { row, next: self.last_freed[class] } = self.vacant_rows[vacant];
            self.vacant_rows.free(vacant);
        } else {
            (0..width).for_each(|_| _ = self.cells.push(Cell::new(Num::ZERO, Stamp::STALE)));
        }
        for (offset, &input) in (0..).zip(&layout.row) {
            self.cells[row.plus(offset)] = Cell::new(input, Stamp::STALE);
        }
        row
    }

    pub(super) fn free_row(&mut self, layout: &Layout, row: Address) {
        let (_, class) = self.width_and_class(layout);
        self.last_freed[class] =
            Some(self.vacant_rows.insert(VacantRow { row, next: self.last_freed[class] }));
    }

    #[inline(always)]
    pub fn epoch(&self, node: Node) -> Epoch {
        self.inherited[node].epoch
    }

    /// If not, a read of this attribute need not look at anyone's ancestors.
    #[inline(always)]
    pub fn may_be_inherited(&self, attribute: AttributeIx) -> bool {
        self.inherited[attribute.into()].has_modifiers
    }

    #[inline(always)]
    pub fn note_inherited(&mut self, attribute: AttributeIx) {
        self.inherited[attribute.into()].has_modifiers = true;
    }

    #[inline(always)]
    pub fn global_epoch(&self, node: Node) -> Epoch {
        self.global_epochs[node]
    }

    /// It moves with every inherited change.
    #[inline(always)]
    pub fn last_epoch(&self) -> Epoch {
        *self.last_epoch
    }

    /// Moves a node to the last epoch. Returns false if it was there.
    #[inline(always)]
    pub fn advance_epoch(&mut self, node: Node, is_from_global: bool) -> bool {
        let epoch = *self.last_epoch;
        let is_new = std::mem::replace(&mut self.inherited[node].epoch, epoch) != epoch;
        if is_from_global { std::mem::replace(&mut self.global_epochs[node], epoch) != epoch } else { is_new }
    }

    /// Has the next read recompute this cell, if it is still there.
    pub fn forget_value(&mut self, address: Address) {
        if self.cells.get(address).is_some() {
            self.cells[address].restamp(Stamp::STALE);
        }
    }

    /// Where a living entity keeps `cell`, if its kind has it.
    #[inline(always)]
    pub fn address(&self, location: &Location, cell: Node) -> Option<Address> {
        self.offsets.0[location.layout.of(cell)].within(location.row)
    }

    #[inline(always)]
    pub fn find(&self, location: &Location, cell: Node) -> Option<&Cell> {
        (*self.cells).get(self.offsets.0.get(location.layout.of(cell))?.past(location.row)?)
    }

    /// The value of a living entity's cell, if the cache has it.
    #[inline(always)]
    pub fn cached(&self, location: &Location, cell: Node) -> Option<Num> {
        let epoch = self.inherited.get(cell)?.epoch;
        self.find(location, cell)?.cached(epoch)
    }

    /// The cells among which any entity with this one's layout finds its `cell` at its row. Empty if they lack it.
    #[inline(always)]
    pub fn column(&self, location: &Location, cell: Node) -> &[Cell] {
        let start = self.offsets.0[location.layout.of(cell)].past(Address::new(0));
        start.and_then(|start| (*self.cells).get(start..)).unwrap_or_default()
    }

    /// The bounds that the pool at `address` was last fitted to.
    #[inline(always)]
    pub fn bounds(&self, pool: &PoolPlan, address: Address) -> Bounds {
        let min = pool.constant_min.unwrap_or_else(|| self.cells[address.plus(1)].input);
        Bounds { min, max: self.cells[address].input }
    }

    pub fn set_bounds(&mut self, pool: &PoolPlan, address: Address, bounds: Bounds) {
        self.cells[address].input = bounds.max;
        if pool.constant_min.is_none() {
            self.cells[address.plus(1)].input = bounds.min;
        }
    }
}

impl State {
    /// Where a living entity keeps `cell`, if its kind has it.
    #[inline(always)]
    pub fn address(&self, entity: EntityIx, cell: impl Into<Node>) -> Option<Address> {
        self.cells.address(self.entities.location(entity), cell.into())
    }

    /// The same for an entity that may be only remembered.
    pub fn remembered_address(
        &self,
        plan: &Plan,
        entity: EntityIx,
        cell: impl Into<Node>,
    ) -> Option<Address> {
        plan.layouts
            .offset(self.entities[entity].kind, cell.into())
            .within(self.entities.location(entity).row)
    }

    /// The attributes that a living or remembered entity has, each with its address.
    pub fn attribute_cells<'p>(
        &self,
        plan: &'p Plan,
        entity: EntityIx,
    ) -> impl Iterator<Item = (AttributeIx, Address)> + use<'p> {
        let (kind, row) = (self.entities[entity].kind, self.entities.location(entity).row);
        let attributes = plan.layouts.of(kind).cells.iter().map_while(|&cell| plan.attribute_at(cell));
        attributes.filter_map(move |it| Some((it, plan.layouts.offset(kind, it.into()).within(row)?)))
    }

    /// What play has written to a cell: its base, or a pool's amount.
    #[inline]
    pub fn stored(&self, plan: &Plan, attribute: AttributeIx, address: Address) -> Num {
        match plan.cell(attribute).recipe {
            Recipe::Pool(_) => self.cells[address].value(),
            _ => self.cells[address].base(),
        }
    }

    /// Has the next reads recompute all of a living entity's values.
    pub fn forget_values(&mut self, plan: &Plan, entity: EntityIx) {
        for &cell in &plan.layouts.of(self.entities[entity].kind).cells {
            if let Some(address) = self.address(entity, cell).filter(|_| plan.cells[cell].pool().is_none()) {
                self.cells.forget_value(address);
            }
        }
    }

    /// Starts an epoch that no cell is stamped with.
    #[inline]
    pub fn begin_epoch(&mut self, plan: &Plan) {
        if self.cells.last_epoch.0 == u32::MAX {
            self.restart_epochs(plan);
        }
        self.cells.last_epoch.0 += 1;
    }

    #[cold]
    fn restart_epochs(&mut self, plan: &Plan) {
        for entity in EntityIx::up_to(self.entities.slot_count()) {
            if self.entities.contains(entity) {
                self.entities[entity].passed_at = Epoch::default();
                self.forget_values(plan, entity);
            }
        }
        self.cells.inherited.all_mut().iter_mut().for_each(|node| node.epoch = Epoch::default());
        self.cells.global_epochs.all_mut().fill(Epoch::default());
        *self.cells.last_epoch = Epoch::default();
    }

    pub(super) fn validate_cells(&self, plan: &Plan) -> Soundness {
        let width = |entity| self.cells.width_and_class(plan.layouts.of(self.entities[entity].kind)).0;
        let mut rows: Vec<_> = self
            .entities
            .indices()
            .map(|entity| (self.entities.location(entity).row, width(entity)))
            .collect();
        rows.sort_unstable();
        ensure(rows.windows(2).all(|pair| pair[0].0.plus(pair[0].1) <= pair[1].0), "two rows overlap")?;
        for entity in self.entities.living() {
            for &cell in &plan.layouts.of(self.entities[entity].kind).cells {
                let stamp = self.address(entity, cell).map(|address| self.cells[address].stamp());
                let is_at_rest = match plan.cells[cell].pool() {
                    Some(_) => stamp == Some(Stamp::FIRST_EPOCH),
                    None => stamp.is_some_and(|stamp| match stamp.epoch() {
                        Some(epoch) => epoch <= self.cells.epoch(cell),
                        None => [Stamp::DIRTY, Stamp::STALE].contains(&stamp),
                    }),
                };
                ensure(is_at_rest, "a cell waits for a write that has ended")?;
            }
        }
        Ok(())
    }
}

impl Index<Address> for Cells {
    type Output = Cell;
    #[inline(always)]
    fn index(&self, address: Address) -> &Cell {
        &self.cells[address]
    }
}

impl IndexMut<Address> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, address: Address) -> &mut Cell {
        &mut self.cells[address]
    }
}

#[cfg(test)]
mod tests {
    use crate::{Modifier, Num, Op, Rules, Spawn, World};

    #[test]
    fn inherited_values_stay_right_when_the_epochs_run_out() {
        let rules = Rules::parse("relations.owner = {}\nattributes.Tax = 1").unwrap();
        let (tax, owner) = (rules.id("Tax").unwrap(), rules.id("owner").unwrap());
        for left in 0..8 {
            let mut world = World::new(&rules).unwrap();
            let [realm, province] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
            world.link(province, owner, realm).unwrap();
            world.state.cells.last_epoch.0 = u32::MAX - left;
            for laws in 1..12 {
                world.add_modifier(realm, Modifier::new(tax, Op::Add, Num::ONE)).unwrap();
                assert_eq!(world.value(province, tax).unwrap(), Num::from_int(1 + laws));
                world.validate().unwrap();
            }
            assert!(world.state.cells.last_epoch.0 < 100);
        }
    }
}
