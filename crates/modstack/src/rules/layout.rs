//! Where each kind of entity keeps each cell.

use std::sync::Arc;

use super::cell_plan::{CellPlan, Recipe};
use super::graph::{Graph, Subject};
use crate::Num;
use crate::definitions::{Definitions, Role};
use crate::dense::Dense;
use crate::index::*;

/// Where a layout starts in [`Layouts::offsets`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LayoutStart(u32);

impl LayoutStart {
    /// The layout of an entity that is gone.
    pub const NO_CELLS: LayoutStart = LayoutStart(0);

    /// Where the offset of `cell` is.
    #[inline(always)]
    pub fn of(self, cell: Node) -> usize {
        self.0 as usize + cell.as_usize()
    }
}

/// A cell's place in a row, if the row has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offset(u32);

impl Offset {
    const ABSENT: Offset = Offset(u32::MAX);

    pub fn is_present(self) -> bool {
        self != Offset::ABSENT
    }

    #[inline(always)]
    pub fn within(self, row: Address) -> Option<Address> {
        (self != Offset::ABSENT).then(|| row.plus(self.0))
    }

    /// The same, but past the last cell of all if it is absent, so that one bounds check serves for both.
    #[inline(always)]
    pub fn past(self, row: Address) -> Option<usize> {
        usize::try_from(u64::from(row.get()) + u64::from(self.0)).ok()
    }
}

#[derive(Debug)]
pub(crate) struct Layouts {
    /// One for each layout and cell.
    pub offsets: Arc<[Offset]>,
    of_kinds: Dense<KindIx, Layout>,
    /// For entities that have every attribute.
    full: Layout,
    /// The distinct row widths.
    pub widths: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub start: LayoutStart,
    /// The cells present, in order.
    pub cells: Vec<Node>,
    /// What a new entity's cells start from.
    pub row: Vec<Num>,
    /// The row's width, as an index into [`Layouts::widths`].
    pub width_class: u32,
    /// The pools, each with the kind's starting amount if it gives one.
    pub pools: Vec<(AttributeIx, Option<Num>)>,
    /// Whether a bound of one of them follows a formula.
    pub has_live_bounds: bool,
}

impl Layouts {
    pub(super) fn new(defs: &Definitions, graph: &Graph, cells: &Dense<Node, CellPlan>) -> Self {
        // Even with no cells at all, no living entity's layout may start at `NO_CELLS`.
        let mut offsets = vec![Offset::ABSENT; graph.cells.max(1) as usize];
        let mut lay_out = |attributes: &[AttributeIx], bases: &[(AttributeIx, Num)]| {
            let mut layout = Layout { start: LayoutStart(offsets.len() as u32), ..Layout::default() };
            let mut meta = None;
            for (cell, plan) in cells.indexed() {
                let attribute = match graph.subjects[cell] {
                    Subject::Value(attribute) | Subject::DerivedBase(attribute) => Some(attribute),
                    _ => None,
                };
                if attribute.is_some_and(|attribute| attributes.binary_search(&attribute).is_err()) {
                    offsets.push(Offset::ABSENT);
                    continue;
                }
                layout.cells.push(cell);
                let given = attribute.and_then(|it| bases.binary_search_by_key(&it, |base| base.0).ok());
                let mut add = || {
                    layout.add(
                        attribute.map(|it| (it, &defs.attributes[it].role)),
                        plan,
                        given.map(|at| bases[at].1),
                    )
                };
                // Meta attributes all stand at 0, so they can share a cell.
                offsets.push(if let Recipe::Meta(_) = plan.recipe {
                    *meta.get_or_insert_with(add)
                } else {
                    add()
                });
            }
            layout
        };
        let mut of_kinds: Dense<_, _> =
            defs.kinds.iter().map(|kind| lay_out(&kind.attributes, &kind.bases)).collect();
        let mut full = lay_out(&Vec::from_iter(defs.attributes.indices()), &[]);
        let mut widths: Vec<_> = of_kinds.iter().chain([&full]).map(Layout::width).collect();
        widths.sort_unstable();
        widths.dedup();
        for layout in of_kinds.iter_mut().chain([&mut full]) {
            layout.width_class = widths.partition_point(|&width| width < layout.width()) as u32;
        }
        Self { offsets: offsets.into(), of_kinds, full, widths }
    }

    pub fn offset(&self, kind: Option<KindIx>, cell: Node) -> Offset {
        self.offsets[self.of(kind).start.of(cell)]
    }

    /// An entity of no kind has every attribute.
    #[inline]
    pub fn of(&self, kind: Option<KindIx>) -> &Layout {
        kind.map_or(&self.full, |kind| &self.of_kinds[kind])
    }
}

impl Layout {
    pub fn width(&self) -> u32 {
        self.row.len() as u32
    }

    /// `given` is the number that the kind has for it.
    fn add(
        &mut self,
        attribute: Option<(AttributeIx, &Role)>,
        plan: &CellPlan,
        given: Option<Num>,
    ) -> Offset {
        let offset = Offset(self.width());
        match (attribute, plan.pool()) {
            (Some((attribute, _)), Some(pool)) => {
                self.pools.push((attribute, given));
                self.has_live_bounds |= pool.constant_bounds().is_none();
                self.row.push(pool.constant_max.unwrap_or_default());
                // The next cell remembers the min that the amount was last fitted to.
                self.row.extend(pool.constant_min.is_none().then_some(Num::ZERO));
            }
            (Some((_, &Role::Stored(base))), _) => self.row.push(given.unwrap_or(base)),
            _ => self.row.push(Num::ZERO),
        }
        offset
    }
}
