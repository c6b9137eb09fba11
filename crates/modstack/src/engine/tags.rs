//! Counting tags, with those above them.

use super::{Engine, NO_DETAILS, no_room};
use crate::Event;
use crate::error::Result;
use crate::index::*;

impl Engine<'_> {
    /// Changes the count of a tag and of those above it, as part of a write.
    pub(super) fn count_tag(&mut self, entity: EntityIx, tag: TagIx, by: i64) {
        for tag in self.plan.defs.tag_and_parents(tag) {
            let plan = self.plan.tags[tag];
            if let Some(has) = self.state.change_tag(entity, tag, plan.bit, by) {
                let (entity, tag) = (self.state.entities.handle(entity), self.plan.id(tag));
                self.emit(if has {
                    Event::TagGained { entity, tag }
                } else {
                    Event::TagLost { entity, tag }
                });
            }
            if let Some(node) = plan.node {
                self.changed(entity, node);
            }
        }
    }

    /// Gives a tag directly, as part of a write.
    pub fn add_tag(&mut self, entity: EntityIx, tag: TagIx, count: u32) -> Result<()> {
        let present = self.state.counters.tag(entity, tag).direct;
        let direct =
            present.checked_add(count).ok_or_else(|| no_room("a tag's count would pass 4,294,967,295"))?;
        if present == 0 && !self.state.counters.has_room(self.plan.defs.tag_depth(tag)) {
            return Err(no_room(NO_DETAILS));
        }
        self.set_direct(entity, tag, direct);
        Ok(())
    }

    /// Takes at most what the game has given, as part of a write.
    pub fn remove_tag(&mut self, entity: EntityIx, tag: TagIx, count: u32) {
        // A kind's tags are counted among the direct ones, but are not the caller's to take.
        let kind = self.state.entities[entity].kind.map(|kind| &self.plan.defs.kinds[kind]);
        let innate = kind.map_or(0, |kind| kind.tags.iter().filter(|&&own| own == tag).count() as u32);
        let direct = self.state.counters.tag(entity, tag).direct;
        self.set_direct(entity, tag, direct - count.min(direct.saturating_sub(innate)));
    }

    fn set_direct(&mut self, entity: EntityIx, tag: TagIx, direct: u32) {
        let before = self.state.counters.tag(entity, tag).direct;
        if direct == before {
            return;
        }
        self.touch(entity);
        let depth = i64::from(self.plan.defs.tag_depth(tag));
        self.state.promise(entity, depth * (i64::from(direct > 0) - i64::from(before > 0)));
        self.count_tag(entity, tag, i64::from(direct) - i64::from(before));
        self.state.set_direct_tags(entity, tag, direct);
    }
}
