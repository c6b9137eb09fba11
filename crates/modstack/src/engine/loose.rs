//! Modifiers that code adds with no effect definition.

use super::{Engine, NO_DETAILS, no_room};
use crate::dense::NONE;
use crate::error::Result;
use crate::rules::Recipe;
use crate::state::{Alarm, Carrier, Lasting, Marks, NO_GROUP, OriginKey};
use crate::{Error, ErrorKind, Num, Op, Table};

pub(crate) const NO_MODIFIERS: &str =
    "the world has no room for another modifier; raise `Capacity::modifiers`";

/// A [`Modifier`](crate::Modifier) with its ids checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LooseModifier {
    pub attribute: u32,
    pub op: Op,
    pub magnitude: Num,
    pub group: u16,
    pub priority: i32,
    pub inherit: bool,
    pub origin: OriginKey,
    pub duration: Option<Num>,
}

impl LooseModifier {
    #[inline(always)]
    pub fn record(&self, age: u64) -> Lasting {
        let mut marks = Marks::empty();
        marks.set(Marks::PLAIN, self.inherit && self.group == NO_GROUP);
        marks.set(Marks::LOCAL, !self.inherit);
        Lasting {
            magnitude: self.magnitude,
            age,
            sibling_or_priority: self.priority as u32,
            position_or_group: self.group,
            op: self.op,
            marks,
            ..Lasting::VACANT
        }
    }

    #[inline(always)]
    pub fn needs_batch(&self) -> bool {
        self.origin.tag != NONE || self.duration.is_some()
    }
}

impl Engine<'_> {
    #[inline(always)]
    pub fn check_modifier(&self, modifier: &LooseModifier) -> Result<()> {
        if matches!(self.plan.cells[modifier.attribute].recipe, Recipe::Pool(_) | Recipe::Meta) {
            let message =
                "{} is a pool or a meta attribute and takes no lasting modifiers; modify its max, or set it";
            return Err(Error::named(
                ErrorKind::Invalid,
                message,
                self.rules,
                Table::Attributes,
                modifier.attribute,
            ));
        }
        if modifier.duration.is_some_and(|duration| duration <= Num::ZERO) {
            return Err(Error::new(ErrorKind::NoDuration, "the modifier's duration is 0 or less"));
        }
        if !self.state.modifiers.has_room(1) {
            return Err(no_room(NO_MODIFIERS));
        }
        if modifier.needs_batch() && !self.state.stacks.has_room(1) {
            return Err(no_room(NO_DETAILS));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn add_modifier(&mut self, entity: u32, modifier: &LooseModifier) -> Result<u32> {
        self.check_modifier(modifier)?;
        let index = self.state.modifiers.records.of_code.insert(modifier.record(self.state.clock.next_age()));
        self.install_modifier(index, entity, modifier);
        self.settle();
        Ok(index)
    }

    /// Puts a modifier's record to work, as part of a write.
    #[inline(always)]
    pub fn install_modifier(&mut self, index: u32, entity: u32, modifier: &LooseModifier) {
        self.state.attach_modifier(self.plan, index, entity, modifier.attribute);
        if modifier.needs_batch() {
            self.add_batch(index, modifier.origin, modifier.duration);
        }
        self.touch(entity);
        self.modifier_changed(entity, modifier.attribute, self.state.modifiers.records.of_code[index].marks);
    }

    #[inline(never)]
    fn add_batch(&mut self, index: u32, origin: OriginKey, duration: Option<Num>) {
        let (carrier, now) = (Carrier::Modifier(index), self.state.clock.now);
        let (record, stacks) = (&mut self.state.modifiers.records[index], &mut self.state.stacks);
        record.owner = stacks.add(NONE, carrier, 1, origin, Num::MAX);
        if let Some(duration) = duration {
            stacks[record.owner].timer =
                self.state.timers.set(NONE, Alarm::Expire(carrier), record.age, now, duration);
        }
    }

    /// Removes a modifier, as one write.
    #[inline(always)]
    pub fn remove_modifier(&mut self, index: u32) {
        self.uninstall_modifier(index);
        self.settle();
    }

    #[inline(always)]
    pub(super) fn uninstall_modifier(&mut self, index: u32) {
        let Lasting { owner: batch, marks, .. } = self.state.modifiers.records.of_code[index];
        if batch != NONE {
            self.state.timers.cancel(self.state.stacks[batch].timer);
            _ = self.state.stacks.remove(batch, batch);
        }
        let (entity, attribute) = self.state.delete_modifier(self.plan, index);
        self.touch(entity);
        self.modifier_changed(entity, attribute, marks);
    }
}
