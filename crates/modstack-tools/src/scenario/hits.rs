//! Which hits `explain hit` tells of.

use modstack::{EffectId, ErrorKind, HitTrace, World};

use super::names::Slot;
use super::stage::{Refusal, Stage};

impl Stage<'_> {
    /// The latest hit that matches, and then all that it set off. Unless an effect is named, a follow-up gives
    /// way to the hit that it came from.
    pub(super) fn latest_hit(
        &self,
        effect: Option<EffectId>,
        target: Option<Slot>,
    ) -> Result<Vec<&HitTrace>, Refusal> {
        let target = target.map(|slot| self.entity(slot)).transpose()?;
        let matches = |hit: &&HitTrace| {
            effect.is_none_or(|it| it == hit.effect) && target.is_none_or(|it| it == hit.target)
        };
        let mut earlier = self.world.hit_traces().rev().filter(matches);
        let none = || Refusal { kind: ErrorKind::Invalid, message: "there has been no such hit".to_owned() };
        let latest = earlier.next().ok_or_else(none)?;
        let is_cause = |it: &HitTrace, of: &HitTrace| effect.is_none() && of.set_off_by == Some(it.number);
        let first = earlier.fold(latest, |hit, it| if is_cause(it, hit) { it } else { hit });
        Ok(hit_with_follow_ups(&self.world, first.number))
    }

    pub fn hit_tables(&self, hits: &[&HitTrace]) -> String {
        let table = |hit: &&HitTrace| hit.named(|entity| self.entity_name(entity).to_owned()).to_string();
        hits.iter().map(table).collect::<Vec<_>>().join("\nthen ")
    }
}

/// A hit and all that it set off, or nothing if it is not kept.
pub fn hit_with_follow_ups(world: &World, number: u64) -> Vec<&HitTrace> {
    let mut family: Vec<&HitTrace> = Vec::new();
    for hit in world.hit_traces() {
        let is_kin = |cause| family.binary_search_by_key(&cause, |it| it.number).is_ok();
        if hit.number == number || hit.set_off_by.is_some_and(is_kin) {
            family.push(hit);
        }
    }
    family
}
