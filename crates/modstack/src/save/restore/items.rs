//! Restores item copies, with their levels, affixes and sockets.

use std::collections::BTreeSet;

use super::Restorer;
use super::findings::Shed;
use crate::Num;
use crate::definitions::StatList;
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::gear::{Item, NO_AFFIXES};
use crate::index::*;
use crate::save::format::{EntityRecord, ItemRecord, Name, RollRecord};
use crate::state::{Capture, CaptureList};

impl Restorer<'_, '_> {
    pub(super) fn restore_items(&mut self, owner: EntityIx, holder: &EntityRecord) -> Result<()> {
        let mut taken = BTreeSet::new();
        holder.items.iter().try_for_each(|item| self.restore_item(owner, holder, item, &mut taken))?;
        holder.items.iter().for_each(|item| self.restore_socket(holder, item));
        Ok(())
    }

    fn restore_item(
        &mut self,
        owner: EntityIx,
        holder: &EntityRecord,
        record: &ItemRecord,
        taken: &mut BTreeSet<(Option<SlotIx>, u32)>,
    ) -> Result<()> {
        let Some(def) = self.names.require::<ItemIx>(record.item)? else {
            self.slot(record.index).into_iter().for_each(|slot| self.outfitter.gear.give_up(slot));
            return Ok(());
        };
        let defs = &self.plan.defs;
        let is_free = |at| at < defs.positions_for(def) && taken.insert((defs.items[def].slot, at));
        let position = self.place(def, (holder, record), record.position, is_free);
        let rolls = self.restore_rolls(def, &defs.items[def].gives, record.item, &record.rolls)?;
        let (slot, mut serial) = (self.slot(record.index), record.serial);
        if slot.is_none() {
            self.outfitter.check_item_room()?;
            serial = self.outfitter.engine.state.clock.next_age() as u32;
        }
        let level = self.image.sections.item_levels.get(&record.index).copied().unwrap_or(Num::ONE);
        let copy = self
            .outfitter
            .gear
            .add_item(slot, Item::new(serial, def, owner, position, rolls).at_level(level));
        self.items.insert(record.index, copy);
        self.restore_affixes(copy, record)
    }

    /// The position that a copy had in a slot or a host, if it can have it again.
    fn place(
        &mut self,
        def: ItemIx,
        (holder, record): (&EntityRecord, &ItemRecord),
        stored: Option<u32>,
        is_free: impl FnOnce(u32) -> bool,
    ) -> Option<u16> {
        let position = stored?;
        match self.findings.shed.get(&(holder.index, Shed::Item(record.index))) {
            Some(cycle) => self.names.misfit(def, &format!("is taken off, and is only carried: {cycle}")),
            None if is_free(position) => return Some(position as u16),
            None => self.names.misfit(def, "no longer has a place to be worn, and is only carried"),
        }
        None
    }

    fn restore_socket(&mut self, holder: &EntityRecord, record: &ItemRecord) {
        let stored = self.image.sections.sockets.get(&record.index);
        let Some((&(host, position), &copy)) = stored.zip(self.items.get(&record.index)) else { return };
        let (defs, gear) = (&self.plan.defs, &*self.outfitter.gear);
        let def = gear.item(copy).def;
        let host = self.items.get(&host).copied().filter(|&host| {
            position < defs.items[gear.item(host).def].sockets_fitting(&defs.items[def])
                && gear.in_socket(defs, host, defs.items[def].slot, position as u16).is_none()
        });
        if let Some((position, host)) =
            self.place(def, (holder, record), Some(position), |_| host.is_some()).zip(host)
        {
            self.outfitter.gear.fill_socket(defs, copy, host, position);
        }
    }

    /// An affix stays even if its pool, its family or the item's `max` would now keep it off.
    fn restore_affixes(&mut self, copy: CopyIx, record: &ItemRecord) -> Result<()> {
        for (name, rolls) in self.image.sections.affixes.get(&record.index).into_iter().flatten() {
            let Some(affix) = self.names.require::<AffixIx>(*name)? else { continue };
            if self.outfitter.gear.find_affix(copy, affix).is_some() {
                self.names.misfit(affix, "would now be on one copy twice, and only the first stays");
            } else if self.outfitter.gear.has_room_for_affix() {
                let rolls = self.restore_rolls(affix, &self.plan.defs.affixes[affix].gives, *name, rolls)?;
                self.outfitter.gear.restore_affix(copy, affix, rolls);
            } else {
                return Err(no_room(NO_AFFIXES));
            }
        }
        Ok(())
    }

    /// A roll stays as it is even if its range has moved. A stat that is newly rolled gets its lowest.
    fn restore_rolls<I: Named>(
        &mut self,
        def: I,
        list: &StatList,
        name: Name,
        stored: &[RollRecord],
    ) -> Result<CaptureList> {
        let mut values: Vec<_> = list.rolls.iter().map(|range| range.min).collect();
        let places = self.roll_places((I::TABLE, name), stored, list)?;
        for (roll, place) in stored.iter().zip(places) {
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
