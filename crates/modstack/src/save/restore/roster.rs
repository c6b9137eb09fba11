//! The instances that the restored world is to have: the stored ones that still mean something, and the held
//! effects that the rules have gained.

use std::collections::BTreeMap;

use super::Restorer;
use crate::error::Result;
use crate::index::*;
use crate::save::format::{EntityRecord, InstanceRecord, KeeperRecord};
use crate::state::Keeper;

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// In the roster.
    pub place: usize,
    pub holder: &'a EntityRecord,
    pub target: EntityIx,
    pub effect: EffectIx,
    pub keeper: Option<Keeper>,
    /// `None` if it is newly held.
    pub record: Option<&'a InstanceRecord>,
}

/// What each of an entity's keepers holds.
type Wanted = BTreeMap<Keeper, Vec<EffectIx>>;

impl<'a> Restorer<'a, '_> {
    /// The stored ones come first, each entity's from oldest to newest.
    pub(super) fn roster(&mut self) -> Result<Vec<Entry<'a>>> {
        let (mut roster, mut new) = (Vec::new(), Vec::new());
        for (target, holder) in self.living() {
            let (mut wanted, outfitter) = (Wanted::new(), &*self.outfitter);
            for (keeper, effect) in
                outfitter.gear.held_effects(&self.plan.defs, outfitter.engine.state, target)
            {
                wanted.entry(keeper).or_default().push(effect);
            }
            let entry = |effect, keeper, record| Entry { place: 0, holder, target, effect, keeper, record };
            let identified = holder.instances.iter().map(|record| self.identify(target, record, &mut wanted));
            let identified = identified.collect::<Result<Vec<_>>>()?;
            for (record, found) in holder.instances.iter().zip(identified) {
                match found.or_else(|| self.in_another_bonus(record, &mut wanted)) {
                    Some((effect, keeper)) => roster.push(entry(effect, keeper, Some(record))),
                    None => self.give_up(record),
                }
            }
            // Where an affix has its record depends on history, which must not decide the order.
            let (gear, mut wanted) = (&*self.outfitter.gear, Vec::from_iter(wanted));
            wanted.sort_by_key(|&(keeper, _)| match (keeper, gear.copy_of(keeper)) {
                (Keeper::Affix(index), Some(copy)) => (Keeper::Item(copy), Some(gear.affixed(index).def)),
                _ => (keeper, None),
            });
            for (keeper, effects) in wanted {
                new.extend(effects.into_iter().map(|effect| entry(effect, Some(keeper), None)));
            }
        }
        roster.extend(new);
        roster.iter_mut().enumerate().for_each(|(place, entry)| entry.place = place);
        Ok(roster)
    }

    /// Frees the slot that was kept for an instance which is not coming back.
    pub(super) fn give_up(&mut self, record: &InstanceRecord) {
        if let Some(slot) = self.slot(record.index) {
            self.outfitter.engine.state.instances.give_up(slot);
        }
    }

    /// An instance's effect and keeper. A held one that its keeper no longer holds just goes, as it is derived.
    fn identify(
        &mut self,
        entity: EntityIx,
        record: &InstanceRecord,
        wanted: &mut Wanted,
    ) -> Result<Option<(EffectIx, Option<Keeper>)>> {
        let name = record.application.effect;
        let keeper = match record.keeper {
            None => {
                let effect = name.map(|name| self.names.require::<EffectIx>(name)).transpose()?;
                return Ok(effect.flatten().map(|effect| (effect, None)));
            }
            Some(KeeperRecord::Kind) => Some(Keeper::Kind),
            Some(KeeperRecord::Item(copy)) => self.keeper_on(copy, record)?,
            Some(KeeperRecord::Bonus(name, bonus)) => self.names.find::<SetIx>(name)?.and_then(|set| {
                let bonus = self.bonus_place(name, set, bonus)?;
                Some(Keeper::Bonus(self.plan.defs.sets[set].bonuses.get(bonus as usize)?.1.generated))
            }),
            Some(KeeperRecord::Title) => self.outfitter.gear.title(entity).map(Keeper::Title),
        };
        let named = name.map(|name| self.names.find::<EffectIx>(name)).transpose()?;
        let is_it = |&effect: &EffectIx| {
            named
                .map_or(self.plan.defs.effects[effect].generated_for.is_some(), |named| named == Some(effect))
        };
        let Some(effects) = keeper.and_then(|keeper| wanted.get_mut(&keeper)) else { return Ok(None) };
        Ok(effects.iter().position(is_it).map(|position| (effects.remove(position), keeper)))
    }

    /// The copy that an instance was stored with, or that copy's affix.
    fn keeper_on(&mut self, stored: u32, record: &InstanceRecord) -> Result<Option<Keeper>> {
        let Some(&copy) = self.items.get(&stored) else { return Ok(None) };
        let Some(&name) = self.image.sections.affix_keepers.get(&record.index) else {
            return Ok(Some(Keeper::Item(copy)));
        };
        Ok(self
            .names
            .find(name)?
            .and_then(|affix| self.outfitter.gear.find_affix(copy, affix))
            .map(Keeper::Affix))
    }

    /// An effect that a set still gives goes on, whichever of its bonuses lists it now.
    fn in_another_bonus(
        &mut self,
        record: &InstanceRecord,
        wanted: &mut Wanted,
    ) -> Option<(EffectIx, Option<Keeper>)> {
        let Some(KeeperRecord::Bonus(set, _)) = record.keeper else { return None };
        let set = self.names.find::<SetIx>(set).ok()??;
        let effect = self.names.find::<EffectIx>(record.application.effect?).ok()??;
        self.plan.defs.sets[set].bonuses.iter().find_map(|(_, gives)| {
            let keeper = Keeper::Bonus(gives.generated);
            let effects = wanted.get_mut(&keeper)?;
            Some((effects.remove(effects.iter().position(|&it| it == effect)?), Some(keeper)))
        })
    }
}
