//! Tags, and all else that an instance gives only while it is not inhibited.

use super::{Engine, NO_DETAILS, no_room};
use crate::Event;
use crate::definitions::{GrantCount, Resume};
use crate::error::Result;
use crate::state::{Key, Status, Tally};

impl Engine<'_> {
    /// Follows an instance's `while`, as part of a write.
    pub(super) fn set_active(&mut self, index: u32, is_active: bool) {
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

        let (target, effect) = (self.state.entities.handle(instance.target), self.plan.id(instance.effect));
        let handle = self.state.instances.handle(index);
        match (is_active, is_new) {
            (false, _) => self.emit(Event::EffectInhibited { entity: target, effect, handle }),
            (true, false) => self.emit(Event::EffectResumed { entity: target, effect, handle }),
            (true, true) => {}
        }
        if has_turned {
            self.touch(instance.target);
            self.refresh_modifiers(index);
            self.show_presence(index, is_active);
            if restarts || !def.triggers.is_empty() {
                self.queue_chore(index);
            }
        }
    }

    /// Gives or takes an instance's tags, immunities and cues.
    pub(super) fn show_presence(&mut self, index: u32, is_present: bool) {
        let instance = &self.state.instances[index];
        let (entity, notes, def) =
            (instance.target, instance.notes, &self.plan.defs.effects[instance.effect]);
        let sign = if is_present { 1 } else { -1 };
        // A despawned entity keeps its tags, in case it is remembered.
        if self.state.entities.is_alive(entity) {
            for grant in &def.grants {
                let count = match grant.count {
                    GrantCount::Fixed(count) => count.into(),
                    GrantCount::Rolled(roll) => {
                        self.state.notes.get(notes, Key::Roll(roll)).map_or(0, |count| count.to_int().max(0))
                    }
                };
                self.count_tag(entity, grant.tag, sign * count);
            }
        }
        for &tag in &def.immune_to {
            self.state.counters.change_tally(entity, Tally::ImmuneTo(tag), sign);
            let immunities = &mut self.state.entities[entity].immunities;
            *immunities = immunities.wrapping_add_signed(sign as i32);
        }
        for &cue in &def.cues {
            let (cue, target, handle) =
                (self.plan.id(cue), self.state.entities.handle(entity), self.state.instances.handle(index));
            self.emit(if is_present {
                Event::CueShown { cue, entity: target, handle }
            } else {
                Event::CueHidden { cue, entity: target, handle }
            });
        }
    }

    /// Changes the count of a tag and of those above it, as part of a write.
    pub fn count_tag(&mut self, entity: u32, tag: u32, by: i64) {
        for tag in self.plan.defs.tag_and_parents(tag) {
            let mut count = self.state.counters.tag(entity, tag);
            let had = count.total > 0;
            count.total = count.total.saturating_add_signed(by);
            self.state.counters.set_tag(entity, tag, count);
            let plan = self.plan.tags[tag];
            if had != (count.total > 0) {
                self.state.entities[entity].tag_bits ^= plan.bit;
                let (entity, tag) = (self.state.entities.handle(entity), self.plan.id(tag));
                self.emit(if had {
                    Event::TagLost { entity, tag }
                } else {
                    Event::TagGained { entity, tag }
                });
            }
            if let Some(node) = plan.node {
                self.changed(entity, node);
            }
        }
    }

    /// The entries that a loose tag takes: its own and its parents'.
    pub fn tag_depth(&self, tag: u32) -> u32 {
        self.plan.defs.tag_and_parents(tag).count() as u32
    }

    /// Gives a loose tag, as part of a write.
    pub fn add_tag(&mut self, entity: u32, tag: u32, count: u32) -> Result<()> {
        let present = self.state.counters.tag(entity, tag).loose;
        let loose =
            present.checked_add(count).ok_or_else(|| no_room("a tag's count would pass 4,294,967,295"))?;
        if present == 0 && !self.state.counters.has_room(self.tag_depth(tag)) {
            return Err(no_room(NO_DETAILS));
        }
        self.set_loose(entity, tag, loose);
        Ok(())
    }

    /// Takes at most what was given loosely, as part of a write.
    pub fn remove_tag(&mut self, entity: u32, tag: u32, count: u32) {
        // A kind's tags are counted among the loose ones, but are not the caller's to take.
        let kind = self.plan.defs.kinds.get(self.state.entities[entity].kind as usize);
        let innate = kind.map_or(0, |kind| kind.tags.iter().filter(|&&own| own == tag).count() as u32);
        let loose = self.state.counters.tag(entity, tag).loose;
        self.set_loose(entity, tag, loose - count.min(loose.saturating_sub(innate)));
    }

    fn set_loose(&mut self, entity: u32, tag: u32, loose: u32) {
        let before = self.state.counters.tag(entity, tag).loose;
        if loose == before {
            return;
        }
        self.touch(entity);
        self.promise(entity, i64::from(self.tag_depth(tag)) * (i64::from(loose > 0) - i64::from(before > 0)));
        self.count_tag(entity, tag, i64::from(loose) - i64::from(before));
        let count = self.state.counters.tag(entity, tag);
        self.state.counters.set_tag(entity, tag, crate::state::TagCount { loose, ..count });
    }

    /// Sets aside, or gives back, entries for an entity's tags and tallies.
    pub fn promise(&mut self, entity: u32, entries: i64) {
        *self.state.counters.promised = self.state.counters.promised.saturating_add_signed(entries);
        let promised = &mut self.state.entities[entity].promised;
        *promised = promised.wrapping_add_signed(entries as i32);
    }
}
