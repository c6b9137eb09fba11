//! Restores items and titles.

use std::collections::BTreeSet;

use super::Restorer;
use super::findings::Shed;
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::gear::{Choice, Item};
use crate::index::*;
use crate::save::format::{EntityRecord, ItemRecord};
use crate::state::{Capture, CaptureList};

impl Restorer<'_, '_> {
    pub(super) fn restore_gear(&mut self, entity: EntityIx, record: &EntityRecord) -> Result<()> {
        let mut taken = BTreeSet::new();
        record.items.iter().try_for_each(|item| self.restore_item(entity, record, item, &mut taken))?;
        for &name in &record.titles {
            if let Some(title) = self.names.require::<TitleIx>(name)? {
                self.outfitter.unlock_title(entity, title)?;
            }
        }
        if let Some((name, chosen_at)) = record.choice {
            // A worn title is also an owned one, so a missing one has been counted.
            let mut title = name.map(|name| self.names.find(name)).transpose()?.flatten();
            if let Some(cycle) = self.findings.shed.get(&(record.index, Shed::Title))
                && let Some(title) = title.take()
            {
                self.names.misfit(title, &format!("is taken off: {cycle}"));
            }
            let choice = Choice { title, at: self.time(chosen_at) };
            self.outfitter.gear.set_choice(entity, choice);
        }
        Ok(())
    }

    fn restore_item(
        &mut self,
        owner: EntityIx,
        holder: &EntityRecord,
        record: &ItemRecord,
        taken: &mut BTreeSet<(SlotIx, u32)>,
    ) -> Result<()> {
        let Some(def) = self.names.require::<ItemIx>(record.item)? else {
            self.slot(record.index).into_iter().for_each(|slot| self.outfitter.gear.give_up(slot));
            return Ok(());
        };
        let slot = self.plan.defs.items[def].slot;
        let cycle = self.findings.shed.get(&(holder.index, Shed::Item(record.index)));
        let position = record.position.filter(|&position| {
            cycle.is_none() && position < self.plan.defs.slots[slot] && taken.insert((slot, position))
        });
        if let Some(cycle) = cycle {
            self.names.misfit(def, &format!("is taken off, and is only carried: {cycle}"));
        } else if position != record.position {
            self.names.misfit(def, "no longer has a place to be worn, and is only carried");
        }
        let rolls = self.restore_rolls(def, record)?;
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
    fn restore_rolls(&mut self, def: ItemIx, record: &ItemRecord) -> Result<CaptureList> {
        let mut values: Vec<_> = self.plan.defs.items[def].rolls.iter().map(|range| range.min).collect();
        let places = self.roll_places(record, def)?;
        for (roll, place) in record.rolls.iter().zip(places) {
            place.iter().for_each(|&place| values[place as usize] = roll.value);
        }
        if places.contains(&None) {
            self.names.misfit(def, "no longer has a stat that was rolled");
        }
        let (captures, mut rolls) = (&mut self.outfitter.engine.state.captures, CaptureList::EMPTY);
        if !captures.has_room(values.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        (0..).zip(values).for_each(|(roll, value)| captures.push(&mut rolls, Capture::Roll(roll), value));
        Ok(rolls)
    }
}
