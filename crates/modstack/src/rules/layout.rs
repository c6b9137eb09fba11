//! Where each kind of entity keeps each cell.

use std::sync::Arc;

use super::graph::{Graph, Subject};
use super::node_plan::{CellPlan, Recipe};
use crate::Num;
use crate::definitions::{Definitions, Role};
use crate::dense::{Dense, NONE};

/// The start, in [`Layouts::offsets`], of a layout with no cells: that of an entity which is gone.
pub(crate) const NO_LAYOUT: u32 = 0;

#[derive(Debug)]
pub(crate) struct Layouts {
    /// For each layout and cell, the cell's place in an entity's row, or `NONE`.
    pub offsets: Arc<[u32]>,
    /// One for each kind, then one for entities that have every attribute.
    layouts: Dense<Layout>,
    /// The distinct row widths.
    pub widths: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// Where it starts in [`Layouts::offsets`].
    pub start: u32,
    /// The cells present, in order.
    pub cells: Vec<u32>,
    /// A new entity's bases.
    pub row: Vec<Num>,
    /// The row's width, as an index into [`Layouts::widths`].
    pub width_class: u32,
    /// The pools, each with the kind's starting amount if it gives one.
    pub pools: Vec<(u32, Option<Num>)>,
}

impl Layouts {
    pub(super) fn new(defs: &Definitions, graph: &Graph, cells: &Dense<CellPlan>) -> Self {
        let everything: Vec<u32> = (0..defs.attributes.count()).collect();
        let kinds = defs.kinds.iter().map(|kind| (&kind.attributes[..], &kind.bases[..]));
        // Even with no cells at all, no living entity's layout may start at `NO_LAYOUT`.
        let mut offsets = Dense::filled(NONE, graph.cells.max(1));
        let mut layouts = Dense::default();
        for (attributes, bases) in kinds.chain([(&everything[..], &[][..])]) {
            let mut layout = Layout { start: offsets.count(), ..Layout::default() };
            for cell in 0..graph.cells {
                let is_present = match graph.subjects[cell] {
                    Subject::Value(attribute) | Subject::DerivedBase(attribute) => {
                        attributes.binary_search(&attribute).is_ok()
                    }
                    _ => true,
                };
                offsets.add(if is_present { layout.add(defs, cell, &cells[cell]) } else { NONE });
            }
            for &(attribute, base) in bases {
                match layout.pools.binary_search_by_key(&attribute, |&(pool, _)| pool) {
                    Ok(position) => layout.pools[position].1 = Some(base),
                    Err(_) => {
                        if let Some(stored) = layout.row.get_mut(offsets[layout.start + attribute] as usize) {
                            *stored = base;
                        }
                    }
                }
            }
            layouts.add(layout);
        }
        let mut widths: Vec<_> = layouts.iter().map(Layout::width).collect();
        widths.sort_unstable();
        widths.dedup();
        for layout in layouts.iter_mut() {
            layout.width_class = widths.partition_point(|&width| width < layout.width()) as u32;
        }
        Self { offsets: offsets.0.into(), layouts, widths }
    }

    /// A cell's place in the row of an entity of this kind, or `NONE`.
    pub fn offset(&self, kind: u32, cell: u32) -> u32 {
        self.offsets[(self.of(kind).start + cell) as usize]
    }

    /// The layout of a kind, or for `NONE` that with every attribute.
    #[inline]
    pub fn of(&self, kind: u32) -> &Layout {
        &self.layouts[kind.min(self.layouts.count() - 1)]
    }
}

impl Layout {
    pub fn width(&self) -> u32 {
        self.row.len() as u32
    }

    fn add(&mut self, defs: &Definitions, cell: u32, plan: &CellPlan) -> u32 {
        let offset = self.width();
        self.cells.push(cell);
        self.row.push(match defs.attributes.get(cell as usize).map(|def| &def.role) {
            Some(Role::Stored(base)) => *base,
            _ => Num::ZERO,
        });
        if let Recipe::Pool(fixed_bounds) = plan.recipe {
            self.pools.push((cell, None));
            if fixed_bounds.is_none() {
                // The next cell remembers the bounds that the amount was last fitted to.
                self.row.push(Num::ZERO);
            }
        }
        offset
    }
}
