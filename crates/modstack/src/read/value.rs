//! Cached values, and their recomputation.

use arrayvec::ArrayVec;

use super::{Extra, Hit, Reader, Scope, Term, lock};
use crate::Num;
use crate::definitions::Role;
use crate::dense::NONE;
use crate::formula::Expr;
use crate::rules::{Bounds, Recipe};
use crate::state::{Alertness, Cell, GLOBAL};

/// The depth past which a recomputation is put off, and then started afresh from an empty stack.
const DEEPEST: u32 = 256;
/// What one recomputation adds to the depth, besides its formulas.
const FRAMES: u32 = 6;

/// What acts on a value after its modifiers, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Shape,
    Max,
    Min,
}

impl Reader<'_> {
    /// The plain value of a cell of a living or remembered entity.
    #[inline(always)]
    pub fn value(&mut self, entity: u32, cell: u32) -> Num {
        let Some(address) = self.state.address(self.plan, entity, cell) else {
            return self.without_cell(entity, cell);
        };
        match self.state.cells[address].cached(self.state.cells.epochs[cell]) {
            Some(value) => value,
            None => self.refresh(entity, cell, address),
        }
    }

    #[inline(never)]
    fn without_cell(&self, entity: u32, cell: u32) -> Num {
        match self.state.remembered_address(self.plan, entity, cell) {
            Some(address) => self.state.cells[address].last_value(),
            None => self.absent(cell),
        }
    }

    pub(super) fn absent(&self, attribute: u32) -> Num {
        self.plan.defs.attributes.get(attribute as usize).map_or(Num::ZERO, |def| def.absent)
    }

    #[inline(never)]
    pub fn refresh(&mut self, entity: u32, cell: u32, address: u32) -> Num {
        if self.depth > DEEPEST || self.deferred.is_some() {
            self.deferred.get_or_insert((entity, cell));
            return Num::ZERO;
        }
        let (state, is_plain) = (self.state, entity != GLOBAL && !self.aids.on_trial);
        if is_plain
            && let Some(value) =
                state.refresh_simple(self.plan, state.entities.places[entity], cell, &state.cells[address])
        {
            return value;
        }
        let value = self.recompute(entity, cell, address);
        if self.deferred.is_some() && self.depth == 0 { self.refresh_in_stages(entity, cell) } else { value }
    }

    #[inline(always)]
    fn recompute(&mut self, entity: u32, cell: u32, address: u32) -> Num {
        let (plan, stored) = (&self.plan.cells[cell], &self.state.cells[address]);
        let (depth, fault) = (self.depth, self.fault);
        self.depth += FRAMES + plan.height;
        let value = match &plan.recipe {
            Recipe::Stored => self.finish(entity, cell, stored, stored.base),
            Recipe::Derived(base) => {
                let base = self.eval(base, &Scope::of(entity));
                self.finish(entity, cell, stored, base)
            }
            Recipe::DerivedThrough(base) => {
                let base = self.value(entity, *base);
                self.finish(entity, cell, stored, base)
            }
            Recipe::Base(base) => self.eval_apart(base, entity),
            Recipe::Pool(_) => stored.base,
            Recipe::Meta => Num::ZERO,
            Recipe::Sum { relation, attribute } => self.sum(entity, *relation, *attribute),
        };
        // A fault in a live formula is for `explain` to mark, not for the formula that reads its result.
        (self.depth, self.fault) = (depth, fault);
        if self.deferred.is_none() {
            stored.store(value, self.state.cells.epochs[cell]);
            if self.aids.on_trial {
                self.note_filled(address);
            }
        }
        value
    }

    #[inline(always)]
    fn finish(&mut self, entity: u32, attribute: u32, stored: &Cell, base: Num) -> Num {
        let value = self.modified(entity, attribute, stored.bucket, base);
        if self.plan.cells[attribute].is_shaped {
            self.shaped(entity, attribute, value, None, |_, _, _| {})
        } else {
            value
        }
    }

    #[inline(never)]
    fn eval_apart(&mut self, expr: &Expr, entity: u32) -> Num {
        self.eval(expr, &Scope::of(entity))
    }

    #[cold]
    fn note_filled(&self, address: u32) {
        lock(&self.aids.filled).push(address);
    }

    /// Computes a chain that is too long for the stack, from its far end back.
    #[cold]
    #[inline(never)]
    fn refresh_in_stages(&mut self, entity: u32, cell: u32) -> Num {
        let mut waiting = ArrayVec::<(u32, u32), 1024>::new();
        loop {
            if let Some(deferred) = self.deferred.take() {
                if waiting.is_full() {
                    // Those that are forgotten are found again from the start.
                    waiting.drain(..waiting.len() / 2);
                }
                waiting.push(deferred);
            }
            let (entity, cell) = waiting.last().copied().unwrap_or((entity, cell));
            let address = self.state.address(self.plan, entity, cell);
            let value = address.map_or(Num::ZERO, |address| self.recompute(entity, cell, address));
            if self.deferred.is_none() && waiting.pop().is_none() {
                return value;
            }
        }
    }

    /// Evaluates a formula that may stand inside a recomputation, counting its height.
    #[inline]
    pub(super) fn eval_deeper(&mut self, expr: &Expr, scope: &Scope<'_>, height: u32) -> Num {
        // At depth 0 each read must stay at depth 0, since that is where a deferred one is taken up.
        let depth = self.depth;
        self.depth += if depth == 0 { 0 } else { height };
        let value = self.eval(expr, scope);
        self.depth = depth;
        value
    }

    /// Applies `shape`, `max` and `min`, and tells `stage` of each one's result and whether it faulted.
    #[inline(never)]
    pub fn shaped(
        &mut self,
        entity: u32,
        attribute: u32,
        mut value: Num,
        hit: Option<&Hit<'_>>,
        mut stage: impl FnMut(Stage, Num, bool),
    ) -> Num {
        let def = &self.plan.defs.attributes[attribute];
        for (name, formula) in [(Stage::Shape, &def.shape), (Stage::Max, &def.max), (Stage::Min, &def.min)] {
            let Some(formula) = formula else { continue };
            self.fault = false;
            let result =
                self.eval(&formula.expr, &Scope::of(entity).within(hit).with(&Extra::Unshaped(value)));
            value = match name {
                Stage::Shape => result,
                Stage::Max => value.min(result),
                Stage::Min => value.max(result),
            };
            stage(name, value, self.fault);
        }
        value
    }

    #[inline(never)]
    pub(super) fn sum(&mut self, entity: u32, relation: u16, attribute: u32) -> Num {
        let children = self.state.links.children(entity, relation, Alertness::Quiet);
        Num::saturating_from_raw(children.map(|child| i128::from(self.value(child, attribute).raw())).sum())
    }

    /// The base of an attribute of a living or remembered entity.
    pub fn base(&mut self, entity: u32, attribute: u32, hit: Option<&Hit<'_>>) -> Num {
        let Some(address) = self.state.remembered_address(self.plan, entity, attribute) else {
            return self.absent(attribute);
        };
        let (plan, fault) = (&self.plan.cells[attribute], self.fault);
        let hit = hit.filter(|_| plan.feels_hits);
        match (&self.plan.defs.attributes[attribute].role, &plan.recipe) {
            (Role::Derived(_), _) if !self.state.entities.is_alive(entity) => self.state.cells[address].base,
            (_, Recipe::DerivedThrough(cell)) if hit.is_none() => self.value(entity, *cell),
            (Role::Derived(formula), _) => {
                let base = self.eval(&formula.expr, &Scope::of(entity).within(hit));
                self.fault = fault;
                base
            }
            _ => self.state.cells[address].base,
        }
    }

    /// A value with its hit-gated modifiers and `scoped` ones. It is not cached.
    #[inline(never)]
    pub fn value_in_hit(
        &mut self,
        entity: u32,
        attribute: u32,
        hit: Option<&Hit<'_>>,
        mut scoped: impl Iterator<Item = Term> + Clone,
    ) -> Num {
        let plan = &self.plan.cells[attribute];
        let is_scoped = scoped.clone().next().is_some();
        let address = self.state.address(self.plan, entity, attribute);
        let Some(address) = address.filter(|_| !matches!(plan.recipe, Recipe::Pool(_) | Recipe::Meta)) else {
            let value = self.value(entity, attribute);
            let is_present = self.state.remembered_address(self.plan, entity, attribute).is_some();
            return if is_present { self.totals(None, None, &mut scoped).applied_to(value) } else { value };
        };
        if !plan.feels_hits && !is_scoped {
            return self.value(entity, attribute);
        }
        let fault = self.fault;
        let base = self.base(entity, attribute, hit);
        let subject = (entity, attribute, self.state.cells[address].bucket);
        let mut value = self.totals(Some(subject), hit, &mut scoped).applied_to(base);
        if plan.is_shaped {
            value = self.shaped(entity, attribute, value, hit, |_, _, _| {});
        }
        self.fault = fault;
        value
    }

    /// A pool's bounds as its formulas give them now.
    pub fn bounds(&mut self, entity: u32, pool: u32) -> Bounds {
        let def = &self.plan.defs.attributes[pool];
        let [min, max] = [(&def.min, Num::ZERO), (&def.max, Num::MAX)].map(|(bound, default)| {
            bound.as_ref().map_or(default, |bound| self.eval_apart(&bound.expr, entity))
        });
        Bounds { min, max }
    }

    /// The bounds that the pool at `address` was last fitted to.
    #[inline(always)]
    pub fn settled_bounds(&self, pool: u32, address: u32) -> Bounds {
        match self.plan.cells[pool].recipe {
            Recipe::Pool(Some(bounds)) => bounds,
            _ => self.state.cells[address + 1].bounds(),
        }
    }

    #[inline(always)]
    pub(super) fn value_of(&mut self, entity: u32, attribute: u32) -> Num {
        if entity == NONE { self.absent(attribute) } else { self.value(entity, attribute) }
    }
}
