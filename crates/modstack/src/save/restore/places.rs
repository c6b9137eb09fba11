//! Where the triggers, rolled stats and set bonuses that an image describes are now.
//!
//! Format 1 describes none, so there each is taken to be where it was.

use std::collections::BTreeMap;

use super::Restorer;
use crate::Table;
use crate::definitions::{StatList, Subject};
use crate::error::Result;
use crate::index::*;
use crate::save::format::{Name, RollRecord, RollSubject};
use crate::save::outline;
use crate::save::sections::Outline;

/// For each stored definition, the present place of each of its entries.
#[derive(Default)]
pub(super) struct Places {
    triggers: BTreeMap<Name, Vec<Option<u32>>>,
    rolls: BTreeMap<(Table, Name), Vec<Option<u32>>>,
    bonuses: BTreeMap<Name, Vec<Option<u32>>>,
}

impl Restorer<'_, '_> {
    /// A trigger is the same one if it applies the same effect on the same occasion.
    pub(super) fn trigger_place(&mut self, name: Name, effect: EffectIx, stored: u32) -> Result<Option<u32>> {
        let Some(described) = self.image.sections.triggers.get(&name) else { return Ok(Some(stored)) };
        if !self.places.triggers.contains_key(&name) {
            let (defs, mut old) = (&self.plan.defs, Vec::new());
            for it in described {
                let attribute = it.attribute.map(|name| self.names.find(name)).transpose()?.flatten();
                old.push((((it.on, attribute), self.names.find(it.apply)?), &it.outline));
            }
            let triggers = &defs.effects[effect].triggers;
            let outlines: Vec<_> = triggers.iter().map(|it| outline::of_trigger(defs, it)).collect();
            let keys = triggers
                .iter()
                .map(|it| (outline::occasion(it.on), Some(it.apply.first().copied().unwrap_or(effect))));
            let new: Vec<_> = keys.zip(&outlines).collect();
            self.places.triggers.insert(name, self.matcher.places(&old, &new));
        }
        Ok(self.places.triggers[&name].get(stored as usize).copied().flatten())
    }

    /// A stat is the same one if it does the same to the same subject. All copies of an item, or of an affix, have
    /// the same stats.
    pub(super) fn roll_places(
        &mut self,
        key @ (table, name): (Table, Name),
        stored: &[RollRecord],
        list: &StatList,
    ) -> Result<&[Option<u32>]> {
        if !self.places.rolls.contains_key(&key) {
            let (defs, blank, mut old) = (&self.plan.defs, Outline::new(), Vec::new());
            let sections = &self.image.sections;
            let described =
                if table == Table::Items { &sections.rolled_stats } else { &sections.affix_stats }.get(&name);
            for (place, roll) in stored.iter().enumerate() {
                let subject = match roll.subject {
                    RollSubject::Attribute(name) => self.names.find(name)?.map(Subject::Attribute),
                    RollSubject::Tag(name) => self.names.find(name)?.map(Subject::Tag),
                    RollSubject::Trait(name) => {
                        let name = self.names.text(name)?;
                        defs.traits.indexed().find(|(_, it)| &*it.name == name).map(|it| Subject::Trait(it.0))
                    }
                };
                let outline = described.and_then(|all| all.get(place)).unwrap_or(&blank);
                old.push(((subject, roll.op, roll.is_percent), outline));
            }
            let outlines = outline::of_rolled_stats(defs, list);
            let keys = list.rolled_stats();
            let keys = keys.map(|(_, stat, range)| (Some(stat.subject), stat.op, range.is_percent));
            let new: Vec<_> = keys.zip(&outlines).collect();
            self.places.rolls.insert(key, self.matcher.places(&old, &new));
        }
        Ok(&self.places.rolls[&key])
    }

    pub(super) fn bonus_place(&mut self, name: Name, set: SetIx, stored: u32) -> Option<u32> {
        let Some(described) = self.image.sections.bonuses.get(&name) else { return Some(stored) };
        let places = self.places.bonuses.entry(name).or_insert_with(|| {
            let present = outline::of_bonuses(&self.plan.defs, &self.plan.defs.sets[set]);
            let [old, new] =
                [described, &present].map(|all| all.iter().map(|it| ((), it)).collect::<Vec<_>>());
            self.matcher.places(&old, &new)
        });
        places.get(stored as usize).copied().flatten()
    }
}
