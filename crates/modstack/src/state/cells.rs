//! Bases, and the values cached beside them.
//!
//! A cached value is good while its stamp equals its node's epoch. A change on one entity marks its cells
//! [`DIRTY`]; an inherited change moves the epoch instead, and so visits nobody.

use std::ops::{Index, IndexMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU32};

use super::{Place, Sizes};
use crate::Num;
use crate::dense::NONE;
use crate::rules::{Bounds, Layout, Plan};
use crate::store::{Column, Plain, Shared, rewind_fields};

/// Out of date, and all that depends on it has been told.
pub(crate) const DIRTY: u32 = 0;
/// A sum that is as good as [`DIRTY`], and whose `base` holds the total of the children that did not change.
pub(crate) const MENDING: u32 = 1;
/// Out of date, with no promise about what depends on it.
pub(crate) const STALE: u32 = 2;
const FIRST_EPOCH: u32 = 3;

/// Atomics let reads fill the cache through `&World`. Racing threads store the same value.
#[derive(Debug)]
pub(crate) struct Cell {
    /// A stored base, or a pool's amount.
    pub base: Num,
    value: AtomicI64,
    stamp: AtomicU32,
    /// The bucket of the entity's own modifiers. Pools and sums take none, and keep a mark or a count here.
    pub bucket: u32,
}

impl Cell {
    fn new(base: Num) -> Cell {
        Cell { base, value: AtomicI64::new(0), stamp: AtomicU32::new(STALE), bucket: NONE }
    }

    #[inline(always)]
    pub fn cached(&self, epoch: u32) -> Option<Num> {
        (self.stamp.load(Acquire) == epoch).then(|| self.last_value())
    }

    /// The value last stored, which for a remembered source is the one that it had at its end.
    #[inline(always)]
    pub fn last_value(&self) -> Num {
        Num::from_raw(self.value.load(Relaxed))
    }

    #[inline(always)]
    pub fn store(&self, value: Num, epoch: u32) {
        self.value.store(value.raw(), Relaxed);
        self.stamp.store(epoch, Release);
    }

    #[inline(always)]
    pub fn set(&mut self, value: Num, epoch: u32) {
        (*self.value.get_mut(), *self.stamp.get_mut()) = (value.raw(), epoch);
    }

    #[inline(always)]
    pub fn stamp(&mut self) -> &mut u32 {
        self.stamp.get_mut()
    }

    /// Reads the cell that follows a pool whose bounds are formulas.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.last_value(), max: self.base }
    }

    pub fn set_bounds(&mut self, bounds: Bounds) {
        self.store(bounds.min, STALE);
        self.base = bounds.max;
    }
}

impl Clone for Cell {
    #[inline]
    fn clone(&self) -> Cell {
        // Another thread may fill the cache during a copy, so a copy must not carry `DIRTY`'s promise.
        let stamp = AtomicU32::new(self.stamp.load(Acquire).max(STALE));
        Cell { base: self.base, value: AtomicI64::new(self.value.load(Relaxed)), stamp, bucket: self.bucket }
    }
}

#[derive(Debug)]
pub(crate) struct Cells {
    cells: Column<Cell>,
    /// The rules' own, kept here so that a read need not reach into them.
    offsets: Shared<[u32]>,
    /// For each width, the first vacant row. The rest are chained through their first cell's `bucket`.
    vacant_rows: Column<u32>,
    pub epochs: Column<u32>,
    last_epoch: Plain<u32>,
    /// In a fixed world all rows are this wide, so that any vacant one suits any kind.
    uniform_width: Plain<Option<u32>>,
}

rewind_fields!(Cells { cells, offsets, vacant_rows, epochs, last_epoch, uniform_width });

impl Cells {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let global = u64::from(plan.layouts.of(NONE).width());
        Self {
            cells: Column::new(sizes.derive(|counts| counts.entities * counts.row + global)),
            offsets: Shared(plan.layouts.offsets.clone()),
            vacant_rows: vec![NONE; plan.layouts.widths.len()].into(),
            epochs: vec![FIRST_EPOCH; plan.nodes.len()].into(),
            last_epoch: Plain::new(FIRST_EPOCH),
            uniform_width: Plain::new(sizes.row),
        }
    }

    pub fn has_room_for(&self, layout: &Layout) -> bool {
        match *self.uniform_width {
            Some(width) => layout.width() <= width,
            None => self.cells.count().checked_add(layout.width()).is_some_and(|end| end < NONE),
        }
    }

    fn width_and_class(&self, layout: &Layout) -> (u32, u32) {
        self.uniform_width
            .map_or((layout.width(), layout.width_class), |width| (width.max(layout.width()), 0))
    }

    pub fn add_row(&mut self, layout: &Layout) -> u32 {
        let (width, class) = self.width_and_class(layout);
        let mut row = self.vacant_rows[class];
        if row == NONE {
            row = self.cells.count();
            for _ in 0..width {
                self.cells.push(Cell::new(Num::ZERO));
            }
        } else {
            self.vacant_rows[class] = self.cells[row].bucket;
        }
        for (address, &base) in (row..).zip(&layout.row) {
            self.cells[address] = Cell::new(base);
        }
        row
    }

    pub fn free_row(&mut self, layout: &Layout, row: u32) {
        let (width, class) = self.width_and_class(layout);
        if width > 0 {
            self.cells[row].bucket = std::mem::replace(&mut self.vacant_rows[class], row);
        }
    }

    /// An epoch that no cell is stamped with.
    #[inline]
    pub fn next_epoch(&mut self) -> u32 {
        if *self.last_epoch == u32::MAX {
            self.restart_epochs();
        }
        *self.last_epoch += 1;
        *self.last_epoch
    }

    #[cold]
    fn restart_epochs(&mut self) {
        for address in 0..self.cells.count() {
            let stamp = self.cells[address].stamp();
            *stamp = if *stamp == MENDING { DIRTY } else { STALE.min(*stamp) };
        }
        (0..self.epochs.count()).for_each(|node| self.epochs[node] = FIRST_EPOCH);
        *self.last_epoch = FIRST_EPOCH;
    }

    #[inline(always)]
    pub fn get(&self, address: u32) -> Option<&Cell> {
        self.cells.get(address as usize)
    }

    #[inline(always)]
    pub fn find(&self, place: Place, cell: u32) -> Option<&Cell> {
        self.cells.get(address(&self.offsets.0, place, cell)?)
    }

    /// The cells from which the row of any entity with this one's layout picks its `cell`. Empty if they lack it.
    #[inline(always)]
    pub fn column(&self, place: Place, cell: u32) -> &[Cell] {
        let start = address(&self.offsets.0, Place { row: 0, ..place }, cell);
        start.and_then(|start| self.cells.get(start..)).unwrap_or_default()
    }

    /// One entity's cells, to change freely. `None` during a trial.
    #[inline(always)]
    pub fn row(&mut self, place: Place) -> Option<Row<'_>> {
        let offsets = self.offsets.0.get(place.layout as usize..)?;
        // With equal lengths, one comparison checks an index into both.
        let count = offsets.len().min(self.epochs.len());
        let cells = self.cells.untracked()?.get_mut(place.row as usize..)?;
        Some(Row { cells, offsets: &offsets[..count], epochs: &(*self.epochs)[..count] })
    }
}

/// Past the last cell if the entity lacks this one, so that one comparison serves both checks.
#[inline(always)]
fn address(offsets: &[u32], place: Place, cell: u32) -> Option<usize> {
    let offset = *offsets.get(place.layout as usize + cell as usize)?;
    usize::try_from(u64::from(place.row) + u64::from(offset)).ok()
}

pub(crate) struct Row<'a> {
    cells: &'a mut [Cell],
    offsets: &'a [u32],
    epochs: &'a [u32],
}

impl Row<'_> {
    #[inline(always)]
    fn offset(&self, cell: u32) -> Option<usize> {
        Some(*self.offsets.get(cell as usize)? as usize)
    }

    #[inline(always)]
    pub fn get(&self, cell: u32) -> Option<&Cell> {
        self.cells.get(self.offset(cell)?)
    }

    #[inline(always)]
    pub fn cached(&self, cell: u32) -> Option<Num> {
        self.get(cell)?.cached(*self.epochs.get(cell as usize)?)
    }

    /// The cell, with its node's epoch.
    #[inline(always)]
    pub fn get_mut(&mut self, cell: u32) -> Option<(&mut Cell, u32)> {
        Some((self.cells.get_mut(self.offset(cell)?)?, *self.epochs.get(cell as usize)?))
    }

    /// For a pool whose bounds are formulas.
    #[inline(always)]
    pub fn settled_bounds(&self, pool: u32) -> Option<Bounds> {
        self.cells.get(self.offset(pool)?.checked_add(1)?).map(Cell::bounds)
    }
}

impl Index<u32> for Cells {
    type Output = Cell;
    #[inline(always)]
    fn index(&self, address: u32) -> &Cell {
        &self.cells[address]
    }
}

impl IndexMut<u32> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, address: u32) -> &mut Cell {
        &mut self.cells[address]
    }
}
