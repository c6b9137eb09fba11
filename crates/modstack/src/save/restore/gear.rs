//! Restores items, titles and cooldowns.

use std::collections::{BTreeMap, BTreeSet};

use super::Restorer;
use crate::Table;
use crate::definitions::{StatDef, StatList, Subject};
use crate::dense::NONE;
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::gear::Item;
use crate::save::format::{EntityRecord, ItemRecord, RollRecord, RollSubject};
use crate::state::{Keeper, Key};

impl<'w> Restorer<'_, 'w> {
    pub(super) fn restore_gear(&mut self, entity: u32, record: &EntityRecord) -> Result<()> {
        let mut taken = BTreeSet::new();
        record.items.iter().try_for_each(|item| self.restore_item(entity, item, &mut taken))?;
        for &name in &record.titles {
            if let Some(title) = self.names.require(Table::Titles, name)? {
                self.outfitter.unlock_title(entity, title)?;
            }
        }
        if let Some((name, chosen_at)) = record.choice {
            // A worn title is also an owned one, so a missing one has been counted.
            let title =
                name.map(|name| self.names.find(Table::Titles, name)).transpose()?.flatten().unwrap_or(NONE);
            let chosen_at = Some(self.time(chosen_at));
            self.outfitter
                .gear
                .change_wardrobe(entity, |it, _| (it.title, it.title_chosen_at) = (title, chosen_at));
        }
        for &(name, end) in &record.cooldowns {
            let is_running = end > self.image.now;
            let ability = if is_running {
                self.names.require(Table::Abilities, name)?
            } else {
                self.names.find(Table::Abilities, name)?
            };
            let (end, gear) = (self.time(end), &mut *self.outfitter.gear);
            if ability.is_some_and(|ability| gear.cooldowns.set(entity, ability, end)) && !gear.claim_detail()
            {
                return Err(no_room(NO_DETAILS));
            }
        }
        Ok(())
    }

    fn restore_item(
        &mut self,
        owner: u32,
        record: &ItemRecord,
        taken: &mut BTreeSet<(u32, u32)>,
    ) -> Result<()> {
        let Some(def) = self.names.require(Table::Items, record.item)? else {
            if !self.is_import() {
                self.outfitter.gear.items.free(record.index);
            }
            return Ok(());
        };
        let slot = self.plan.defs.items[def].slot;
        let position = record
            .position
            .filter(|&position| position < self.plan.defs.slots[slot] && taken.insert((slot, position)));
        if position != record.position {
            self.names.misfit(Table::Items, def, "no longer has a place to be worn, and is only carried");
        }
        let rolls = self.restore_rolls(def, &record.rolls)?;
        let item = Item {
            serial: record.serial,
            def,
            owner,
            position: position.unwrap_or(NONE),
            rolls,
            ..Item::VACANT
        };
        let index = if self.is_import() {
            self.outfitter.check_item_room(0)?;
            let serial = self.outfitter.engine.state.clock.next_age() as u32;
            self.outfitter.gear.items.insert(Item { serial, ..item })
        } else {
            self.outfitter.gear.items[record.index] = item;
            record.index
        };
        self.outfitter.gear.enlist(index);
        self.items.insert(record.index, index);
        Ok(())
    }

    /// A roll stays as it is even if its range has moved. A stat that is newly rolled gets its lowest.
    fn restore_rolls(&mut self, def: u32, stored: &[RollRecord]) -> Result<u32> {
        let (item, mut rolls) = (&self.plan.defs.items[def], NONE);
        let mut unused: Vec<_> = stored.iter().collect();
        if !self.outfitter.engine.state.notes.has_room(item.rolls.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        for (roll, stat, range) in item.rolled_stats() {
            let found = unused
                .iter()
                .position(|it| (it.op, it.is_percent) == (stat.op, range.is_percent) && self.is_of(it, stat));
            let value = found.map_or(range.min, |position| unused.remove(position).value);
            self.outfitter.engine.state.notes.push(&mut rolls, Key::Roll(roll), value);
        }
        if !unused.is_empty() {
            self.names.misfit(Table::Items, def, "no longer has a stat that was rolled");
        }
        Ok(rolls)
    }

    fn is_of(&mut self, roll: &RollRecord, stat: &StatDef) -> bool {
        match (roll.subject, stat.subject) {
            (RollSubject::Attribute(name), Subject::Attribute(index)) => {
                self.names.find(Table::Attributes, name).ok() == Some(Some(index))
            }
            (RollSubject::Tag(name), Subject::Tag(index)) => {
                self.names.find(Table::Tags, name).ok() == Some(Some(index))
            }
            (RollSubject::Trait(name), Subject::Trait(index)) => {
                self.names.text(name).ok() == Some(&self.plan.defs.traits[index].name)
            }
            _ => false,
        }
    }

    /// The stat lists that an entity's gear gives it under the rules in force.
    pub(super) fn worn_lists(&self, entity: u32) -> Vec<(Keeper, &'w StatList)> {
        let (defs, gear) = (&self.plan.defs, &*self.outfitter.gear);
        let (mut lists, mut pieces) = (Vec::new(), BTreeMap::<u32, u32>::new());
        for (copy, item) in gear.worn(entity) {
            lists.push((Keeper::Item { copy, item: item.def }, &defs.items[item.def].gives));
            defs.items[item.def].set.into_iter().for_each(|set| *pieces.entry(set).or_default() += 1);
        }
        for (set, worn) in pieces {
            let reached = (0..).zip(&defs.sets[set].bonuses).filter(|(_, (needed, _))| *needed <= worn);
            lists.extend(reached.map(|(bonus, (_, gives))| (Keeper::Bonus { set, bonus }, gives)));
        }
        let title = gear.wardrobe(entity).title;
        lists.extend(defs.titles.get(title as usize).map(|def| (Keeper::Title(title), &def.gives)));
        lists
    }
}
