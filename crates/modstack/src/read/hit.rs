//! Values during a hit, with the hit-gated and scoped modifiers that apply. They are never cached.

use super::gather::Subject;
use super::{Context, Evaluator, Hit, Term};
use crate::Num;
use crate::definitions::Joins;
use crate::index::*;
use crate::rules::{Limits, Plan};
use crate::state::State;

#[inline(never)]
fn hit_gated_on(plan: &Plan, state: &State, entities: [Option<EntityIx>; 2]) -> u32 {
    entities.into_iter().flatten().fold(0, |mask, entity| mask | state.hit_gated(plan, entity))
}

impl<'w> Evaluator<'w> {
    /// Makes a context's attribute reads count hit-gated modifiers, if there is a hit.
    #[inline(always)]
    pub fn within<'a>(&self, context: Context<'a>, hit: Option<&'a Hit<'a>>) -> Context<'a> {
        let may_be_gated = hit.is_some() && self.state.modifiers.has_hit_gated();
        let entities = [context.target, context.source];
        let hit_gated = if may_be_gated { hit_gated_on(self.plan, self.state, entities) } else { 0 };
        Context { hit, in_hit: hit.is_some(), hit_gated, ..context }
    }

    /// Whether a hit-gated modifier that the entity has or inherits could reach this attribute.
    #[inline]
    pub(super) fn feels_hits(&self, entity: EntityIx, attribute: AttributeIx) -> bool {
        let mask = self.plan.cell(attribute).hit_mask;
        mask != 0 && mask & self.state.hit_gated(self.plan, entity) != 0
    }

    #[inline(never)]
    pub fn value_in_hit(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        hit: Option<&Hit<'_>>,
        scoped: impl Iterator<Item = Term> + Clone,
    ) -> Num {
        if scoped.clone().next().is_none() && !(hit.is_some() && self.feels_hits(entity, attribute)) {
            return self.value(entity, attribute);
        }
        let plan = self.plan.cell(attribute);
        let Some(address) = self.state.address(entity, attribute).filter(|_| plan.takes_modifiers()) else {
            let value = self.value(entity, attribute);
            let is_present = self.state.remembered_address(self.plan, entity, attribute).is_some();
            return if is_present { self.totalled(value, None, None, scoped) } else { value };
        };
        let fault = self.fault;
        let base = self.base(entity, attribute, hit);
        let subject = Subject { entity, attribute, own: self.state.cells[address].bucket() };
        let mut value = self.totalled(base, Some(subject), hit, scoped);
        if !matches!(plan.limits, Limits::None) {
            value = self.shaped(entity, attribute, value, hit, |_, _, _| {});
        }
        self.fault = fault;
        value
    }

    /// A number that is not an attribute's live value, with the scoped modifiers that join it.
    #[inline]
    pub fn with_scoped(&mut self, base: Num, joins: Joins, context: &Context<'_>) -> Num {
        if context.hit_gated & Context::SCOPED == 0 {
            return base;
        }
        self.totalled(base, None, None, context.scoped(joins))
    }

    #[inline(always)]
    pub(super) fn hit_has(&self, hit: &Hit<'_>, tag: TagIx) -> bool {
        let defs = &self.plan.defs;
        let is_within = |carried: TagIx| defs.tag_is_within(carried, tag);
        hit.effect.is_some_and(|effect| defs.effects[effect].tags.iter().copied().any(is_within))
            || self.state.captures.tags(hit.captures).any(is_within)
            || hit.tags.iter().any(|tag| is_within(TagIx::new(tag.index)))
    }
}
