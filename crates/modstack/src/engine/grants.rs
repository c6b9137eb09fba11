//! An instance's `while`, and the tags, immunities and cues that it gives while that holds.

use super::Engine;
use crate::Event;
use crate::definitions::{Grant, GrantCount, Resume};
use crate::index::*;
use crate::state::{Capture, Instance, State, Status, Tally};

/// What turning an instance on or off counts for against [`limits::WORK`](crate::limits::WORK).
const TURN_WORK: u32 = 8;

impl Engine<'_> {
    /// Tests an instance's `while`, as part of a write.
    pub(super) fn review_gate(&mut self, index: InstanceIx) {
        let instance = &mut self.state.instances[index];
        instance.status.remove(Status::GATE_QUEUED);
        if instance.age != 0
            && let Some(condition) = &self.plan.defs.effects[instance.effect].active_while
        {
            self.set_active(index, self.holds_for(condition, index));
        }
    }

    fn set_active(&mut self, index: InstanceIx, is_active: bool) {
        let instance = self.state.instances[index];
        let (is_new, has_turned) =
            (instance.status.contains(Status::NEW), is_active == instance.is_inhibited());
        if !is_new && !has_turned {
            return;
        }
        let def = &self.plan.defs.effects[instance.effect];
        let restarts =
            is_active && !is_new && def.periodic.as_ref().is_some_and(|it| it.resume != Resume::Keep);
        let status = &mut self.state.instances[index].status;
        status.remove(Status::NEW);
        status.set(Status::INHIBITED, !is_active);
        status.set(Status::RESUMING, restarts || status.contains(Status::RESUMING));

        let (entity, effect) = (self.state.entities.handle(instance.target), self.plan.id(instance.effect));
        let handle = self.state.instances.handle(index);
        match (is_active, is_new) {
            (false, _) => self.emit(Event::EffectInhibited { entity, effect, handle }),
            (true, false) => self.emit(Event::EffectResumed { entity, effect, handle }),
            (true, true) => {}
        }
        if has_turned {
            self.work.budget.spend(TURN_WORK + (def.lasting.len() + def.grants.len()) as u32);
            self.touch(instance.target);
            if def.pauses {
                self.pause_or_resume(index);
            }
            self.update_modifiers(index, (!is_active).then(|| self.context_of(index)).as_ref());
            self.grant(index, is_active);
            if restarts || !def.triggers.is_empty() {
                self.queue_review(index);
            }
        }
    }

    /// Gives an instance's tags, immunities and cues, or takes them.
    #[inline(never)]
    pub(super) fn grant(&mut self, index: InstanceIx, gives: bool) {
        let instance = self.state.instances[index];
        let (target, def, sign) =
            (instance.target, &self.plan.defs.effects[instance.effect], if gives { 1 } else { -1 });
        // A despawned entity keeps its tags, in case it is remembered.
        if self.state.entities.is_alive(target) {
            for grant in &def.grants {
                self.count_tag(target, grant.tag, sign * self.state.granted_count(&instance, grant));
            }
        }
        for &tag in &def.immune_to {
            self.state.change_tally(target, Tally::ImmuneTo(tag), sign);
        }
        for &cue in &def.cues {
            let (cue, entity, handle) =
                (self.plan.id(cue), self.state.entities.handle(target), self.state.instances.handle(index));
            self.emit(if gives {
                Event::CueShown { cue, entity, handle }
            } else {
                Event::CueHidden { cue, entity, handle }
            });
        }
    }
}

impl State {
    #[inline]
    pub fn granted_count(&self, instance: &Instance, grant: &Grant) -> i64 {
        match grant.count {
            GrantCount::Fixed(count) => count.into(),
            GrantCount::Rolled(roll) => self
                .captures
                .get(instance.captures, Capture::Roll(roll))
                .map_or(0, |count| count.to_int().max(0)),
        }
    }
}
