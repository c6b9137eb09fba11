//! A client's tooltips: the real definitions, read against its mirror.

use super::{Fact, Mirror};
use crate::description::{Thing, describe};
use crate::formula::{Read, Who};
use crate::index::*;
use crate::{Description, Entity, ItemHandle, Topic};

/// Whom a topic is for, and the copy that it is about.
pub fn user_and_item(topic: &Topic) -> (Option<Entity>, Option<ItemHandle>) {
    (topic.by, if let Thing::Copy(item) = topic.thing { Some(item) } else { None })
}

impl Mirror {
    /// As [`World::describe`](crate::World::describe), given the public facts of other entities. What a client cannot
    /// know is put in words. A copy must be one of this entity's.
    pub fn describe<'a>(
        &self,
        mut topic: Topic,
        facts_of: impl Fn(Entity) -> Option<&'a [Fact]>,
    ) -> Option<Description> {
        match &mut topic.thing {
            Thing::Active(_) => return None,
            Thing::Copy(item) => *item = self.local_item(*item).ok()?,
            Thing::Definition { .. } => {}
        }
        let (world, sight) =
            (self.with_stand_ins([&mut topic.by, &mut topic.on], facts_of)?, &self.prediction_rules.sight);
        let is_told = |entity, what| {
            // A mirror has as much of any other entity as of `global`.
            let who = if entity == EntityIx::new(self.local.index) { Who::Target } else { Who::Global };
            sight.knows_read(Read { who, what }, true)
        };
        describe(&sight.rules, Some(&world), Some(&is_told), topic).ok()
    }
}
