//! Cached values, and their recomputation.

use arrayvec::ArrayVec;

use super::gather::Subject;
use super::{Context, Evaluator, Extra, Hit, lock};
use crate::Num;
use crate::definitions::Role;
use crate::formula::{Code, Operand, Scaled};
use crate::index::*;
use crate::rules::{Bounds, CellPlan, Limits, Recipe};
use crate::state::{Cell, Location};

/// The depth past which a recomputation is put off, and then started afresh from an empty stack.
const DEEPEST: u32 = 24;

/// What acts on a value after its modifiers, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Shape,
    Max,
    Min,
}

impl Evaluator<'_> {
    /// The plain value of a cell of a living or remembered entity.
    #[inline(always)]
    pub fn value(&mut self, entity: EntityIx, cell: impl Into<Node>) -> Num {
        self.value_at((entity, self.state.entities.location(entity)), cell.into())
    }

    #[inline(always)]
    fn value_at(&mut self, (entity, location): (EntityIx, &Location), cell: Node) -> Num {
        let cells = &self.state.cells;
        let stored = cells.find(location, cell);
        if let Some(stored) = stored
            && let Some(value) = stored.cached(cells.epoch(cell))
        {
            return value;
        }
        self.refresh((entity, location), cell, stored)
    }

    /// The value of a cell that the cache could not give.
    #[inline(never)]
    fn refresh(
        &mut self,
        (entity, location): (EntityIx, &Location),
        cell: Node,
        stored: Option<&Cell>,
    ) -> Num {
        let Some(stored) = stored else { return self.without_cell(entity, cell) };
        if let Some(epoch) = stored.stamp().epoch()
            && !self.state.is_outdated(self.plan, entity, cell, epoch)
        {
            return self.cache(entity, cell, stored, stored.value());
        }
        if self.depth > DEEPEST || self.deferred.is_some() {
            self.deferred.get_or_insert((entity, cell));
            return Num::ZERO;
        }
        match self.recompute((entity, location), cell, stored) {
            Some(value) => value,
            None if self.depth == 0 => self.refresh_in_stages(entity, cell),
            None => Num::ZERO,
        }
    }

    #[inline(never)]
    fn without_cell(&self, entity: EntityIx, cell: Node) -> Num {
        match self.state.remembered_address(self.plan, entity, cell) {
            Some(address) => self.state.cells[address].value(),
            None => self.absent(cell),
        }
    }

    pub(super) fn absent(&self, cell: Node) -> Num {
        self.plan
            .attribute_at(cell)
            .map_or(Num::ZERO, |attribute| self.plan.defs.attributes[attribute].absent)
    }

    /// Computes a value and caches it, unless something that it reads has been deferred.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn recompute(
        &mut self,
        (entity, location): (EntityIx, &Location),
        cell: Node,
        stored: &Cell,
    ) -> Option<Num> {
        let plan = &self.plan.cells[cell];
        self.depth += 1;
        let mut value = match &plan.recipe {
            Recipe::Stored => stored.base(),
            Recipe::Derived(base) | Recipe::Base(base) => self.own_formula(base, (entity, location)),
            Recipe::DerivedThrough(base) => self.value_at((entity, location), *base),
            Recipe::Sum(relation, attribute) => self.sum(entity, *relation, *attribute),
            Recipe::Meta(_) => Num::ZERO,
            Recipe::Pool(_) => {
                // It waits to be fitted to its bounds, and must keep the stamp that says so.
                self.depth -= 1;
                return Some(stored.value());
            }
        };
        if plan.takes_modifiers() {
            let subject = Subject { entity, attribute: AttributeIx::new(cell.get()), own: stored.bucket() };
            value = self.modified(subject, value);
            value = self.limited(subject, plan, value);
        }
        self.depth -= 1;
        self.deferred.is_none().then(|| self.cache(entity, cell, stored, value))
    }

    /// A fault in a live formula is for `explain` to mark, not for the formula that reads its result.
    #[inline(always)]
    fn keeping_fault(&mut self, run: impl FnOnce(&mut Self) -> Num) -> Num {
        let fault = self.fault;
        let value = run(self);
        self.fault = fault;
        value
    }

    /// An attribute's formula, outside any hit.
    #[inline(always)]
    fn own_formula(&mut self, code: &Code, owner: (EntityIx, &Location)) -> Num {
        match *code {
            Code::Constant(number) => number,
            Code::Scaled(ref scaled @ Scaled { operand: Operand::TargetValue(attribute), .. }) => {
                scaled.at(self.value_at(owner, attribute.into()))
            }
            _ => self.evaluate_on(code, owner.0),
        }
    }

    /// Apart, so that a recomputation that needs no context has a small frame.
    #[inline(never)]
    fn evaluate_on(&mut self, code: &Code, entity: EntityIx) -> Num {
        self.keeping_fault(|it| it.evaluate(code, &Context::of(entity)))
    }

    #[inline(always)]
    fn limited(&mut self, subject: Subject, plan: &CellPlan, value: Num) -> Num {
        match plan.limits {
            Limits::None => value,
            Limits::Constant(bounds) => bounds.fit(value),
            Limits::Formulas => self
                .keeping_fault(|it| it.shaped(subject.entity, subject.attribute, value, None, |_, _, _| {})),
        }
    }

    #[inline(always)]
    fn cache(&self, entity: EntityIx, cell: Node, stored: &Cell, value: Num) -> Num {
        stored.cache(value, self.state.cells.epoch(cell));
        if self.services.on_trial {
            self.note_filled(entity, cell);
        }
        value
    }

    #[cold]
    fn note_filled(&self, entity: EntityIx, cell: Node) {
        lock(&self.services.filled).extend(self.state.address(entity, cell));
    }

    /// Computes a chain that is too long for the stack, from its far end back.
    #[cold]
    #[inline(never)]
    fn refresh_in_stages(&mut self, entity: EntityIx, cell: Node) -> Num {
        let mut waiting = ArrayVec::<(EntityIx, Node), 1024>::new();
        loop {
            if let Some(deferred) = self.deferred.take() {
                if waiting.is_full() {
                    // Those that are forgotten are found again from the start.
                    waiting.drain(..waiting.len() / 2);
                }
                waiting.push(deferred);
            }
            let (entity, cell) = waiting.last().copied().unwrap_or((entity, cell));
            let location = self.state.entities.location(entity);
            let stored = self.state.cells.find(location, cell);
            if let Some(value) =
                stored.map_or(Some(Num::ZERO), |stored| self.recompute((entity, location), cell, stored))
                && waiting.pop().is_none()
            {
                return value;
            }
        }
    }

    /// Runs something that takes as much stack as `levels` recomputations.
    #[inline(always)]
    pub(super) fn deeper(&mut self, levels: u32, run: impl FnOnce(&mut Self) -> Num) -> Num {
        // At depth 0 each read must stay at depth 0, since that is where a deferred one is taken up.
        let depth = self.depth;
        self.depth += if depth == 0 { 0 } else { levels };
        let value = run(self);
        self.depth = depth;
        value
    }

    /// Applies `shape`, `max` and `min`, and tells `stage` of each one's result and whether it faulted.
    #[inline(never)]
    pub fn shaped(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        mut value: Num,
        hit: Option<&Hit<'_>>,
        mut stage: impl FnMut(Stage, Num, bool),
    ) -> Num {
        let (def, context) = (&self.plan.defs.attributes[attribute], self.within(Context::of(entity), hit));
        for (name, formula) in [(Stage::Shape, &def.shape), (Stage::Max, &def.max), (Stage::Min, &def.min)] {
            let Some(formula) = formula else { continue };
            self.fault = false;
            let result = self.evaluate(&formula.code, &context.with(&Extra::Unshaped(value)));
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
    pub(super) fn sum(&mut self, entity: EntityIx, relation: RelationIx, attribute: AttributeIx) -> Num {
        self.state.links.children(entity, relation).map(|child| self.value(child, attribute)).sum()
    }

    /// The base of an attribute of a living or remembered entity.
    pub fn base(&mut self, entity: EntityIx, attribute: AttributeIx, hit: Option<&Hit<'_>>) -> Num {
        let Some(address) = self.state.remembered_address(self.plan, entity, attribute) else {
            return self.absent(attribute.into());
        };
        let (hit, fault) = (hit.filter(|_| self.feels_hits(entity, attribute)), self.fault);
        match (&self.plan.defs.attributes[attribute].role, &self.plan.cell(attribute).recipe) {
            _ if !self.state.entities.is_alive(entity) => self.state.cells[address].base(),
            (_, Recipe::DerivedThrough(cell)) if hit.is_none() => self.value(entity, *cell),
            (Role::Derived(formula), _) => {
                let base = self.evaluate(&formula.code, &self.within(Context::of(entity), hit));
                self.fault = fault;
                base
            }
            _ => self.state.stored(self.plan, attribute, address),
        }
    }

    /// A pool's bounds as its formulas give them now.
    #[inline]
    pub fn bounds(&mut self, entity: EntityIx, pool: AttributeIx) -> Bounds {
        let (def, owner) = (&self.plan.defs.attributes[pool], (entity, self.state.entities.location(entity)));
        let min = if let Some(min) = &def.min { self.own_formula(&min.code, owner) } else { Num::ZERO };
        let max = if let Some(max) = &def.max { self.own_formula(&max.code, owner) } else { Num::MAX };
        Bounds { min, max }
    }
}
