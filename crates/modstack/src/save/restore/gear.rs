//! Restores items, titles and cooldowns.

use std::collections::BTreeSet;

use super::Restorer;
use crate::definitions::{StatDef, Subject};
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::gear::{Choice, Item};
use crate::index::*;
use crate::save::format::{EntityRecord, ItemRecord, RollRecord, RollSubject};
use crate::state::{Capture, CaptureList};

impl Restorer<'_, '_> {
    pub(super) fn restore_gear(&mut self, entity: EntityIx, record: &EntityRecord) -> Result<()> {
        let mut taken = BTreeSet::new();
        record.items.iter().try_for_each(|item| self.restore_item(entity, item, &mut taken))?;
        for &name in &record.titles {
            if let Some(title) = self.names.require::<TitleIx>(name)? {
                self.outfitter.unlock_title(entity, title)?;
            }
        }
        if let Some((name, chosen_at)) = record.choice {
            // A worn title is also an owned one, so a missing one has been counted.
            let choice = Choice {
                title: name.map(|name| self.names.find(name)).transpose()?.flatten(),
                at: self.time(chosen_at),
            };
            self.outfitter.gear.set_choice(entity, choice);
        }
        for &(name, end) in &record.cooldowns {
            let is_running = end > self.image.now;
            let ability = if is_running {
                self.names.require::<AbilityIx>(name)?
            } else {
                self.names.find::<AbilityIx>(name)?
            };
            let (end, gear) = (self.time(end), &mut *self.outfitter.gear);
            if ability.is_some_and(|ability| !gear.set_cooldown(entity, ability, end)) {
                return Err(no_room(NO_DETAILS));
            }
        }
        Ok(())
    }

    fn restore_item(
        &mut self,
        owner: EntityIx,
        record: &ItemRecord,
        taken: &mut BTreeSet<(SlotIx, u32)>,
    ) -> Result<()> {
        let Some(def) = self.names.require::<ItemIx>(record.item)? else {
            self.slot(record.index).into_iter().for_each(|slot| self.outfitter.gear.give_up(slot));
            return Ok(());
        };
        let slot = self.plan.defs.items[def].slot;
        let position = record
            .position
            .filter(|&position| position < self.plan.defs.slots[slot] && taken.insert((slot, position)));
        if position != record.position {
            self.names.misfit(def, "no longer has a place to be worn, and is only carried");
        }
        let rolls = self.restore_rolls(def, &record.rolls)?;
        let (slot, mut serial) = (self.slot(record.index), record.serial);
        if slot.is_none() {
            self.outfitter.check_item_room(0)?;
            serial = self.outfitter.engine.state.clock.next_age() as u32;
        }
        let item = Item::new(serial, def, owner, position.map(|position| position as u16), rolls);
        let index = self.outfitter.gear.add_item(slot, item);
        self.items.insert(record.index, index);
        Ok(())
    }

    /// A roll stays as it is even if its range has moved. A stat that is newly rolled gets its lowest.
    fn restore_rolls(&mut self, def: ItemIx, stored: &[RollRecord]) -> Result<CaptureList> {
        let (item, mut rolls) = (&self.plan.defs.items[def], CaptureList::EMPTY);
        let mut unused: Vec<_> = stored.iter().collect();
        if !self.outfitter.engine.state.captures.has_room(item.rolls.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        for (roll, stat, range) in item.rolled_stats() {
            let found = unused
                .iter()
                .position(|it| (it.op, it.is_percent) == (stat.op, range.is_percent) && self.is_of(it, stat));
            let value = found.map_or(range.min, |position| unused.remove(position).value);
            self.outfitter.engine.state.captures.push(&mut rolls, Capture::Roll(roll), value);
        }
        if !unused.is_empty() {
            self.names.misfit(def, "no longer has a stat that was rolled");
        }
        Ok(rolls)
    }

    fn is_of(&mut self, roll: &RollRecord, stat: &StatDef) -> bool {
        match (roll.subject, stat.subject) {
            (RollSubject::Attribute(name), Subject::Attribute(index)) => {
                self.names.find::<AttributeIx>(name).ok() == Some(Some(index))
            }
            (RollSubject::Tag(name), Subject::Tag(index)) => {
                self.names.find::<TagIx>(name).ok() == Some(Some(index))
            }
            (RollSubject::Trait(name), Subject::Trait(index)) => {
                self.names.text(name).ok() == Some(&self.plan.defs.traits[index].name)
            }
            _ => false,
        }
    }
}
