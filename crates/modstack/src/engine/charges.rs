//! Spending an ability's charges, and their coming back.

use super::{Engine, NO_DETAILS, no_room};
use crate::definitions::AbilityDef;
use crate::error::Result;
use crate::formula::Abilities;
use crate::index::*;
use crate::state::Recharge;
use crate::{Event, Num};

impl Engine<'_> {
    pub(super) fn check_room_for_cooldown(&self, user: EntityIx, ability: AbilityIx) -> Result<()> {
        if self.state.abilities.has_room_for(user, ability) { Ok(()) } else { Err(no_room(NO_DETAILS)) }
    }

    /// A charge that is on its way keeps its time. `cooldown` is `None` if the ability has none.
    pub(super) fn spend_charge(&mut self, user: EntityIx, ability: AbilityIx, cooldown: Option<Num>) {
        let (def, each) = (&self.plan.defs.abilities[ability], cooldown.unwrap_or_default());
        let now = self.state.now_for_ability(def);
        self.regain_charges(user, ability);
        let recharge = match self.state.abilities.recharge(user, ability).filter(|_| def.counts_charges()) {
            Some(running) => Recharge { missing: running.missing.saturating_add(1), each, ..running },
            None if cooldown.is_none() || def.counts_charges() && each == Num::ZERO => return,
            None => Recharge { end: now + each, missing: 1, each },
        };
        self.state.set_recharge(self.plan, user, ability, Some(recharge));
    }

    /// Brings back the charges that are due, of an ability that counts them.
    pub(super) fn regain_charges(&mut self, user: EntityIx, ability: AbilityIx) {
        let def = &self.plan.defs.abilities[ability];
        if def.counts_charges()
            && let Some(stored) = self.state.abilities.recharge(user, ability)
        {
            self.store_recharge(user, ability, stored);
        }
    }

    /// Stores what is left of `recharge` once those that are due are back, and announces them.
    fn store_recharge(&mut self, user: EntityIx, ability: AbilityIx, recharge: Recharge) {
        let def = &self.plan.defs.abilities[ability];
        let left =
            if def.counts_charges() { recharge.at(self.state.now_for_ability(def)) } else { Some(recharge) };
        self.state.set_recharge(self.plan, user, ability, left);
        self.touch(user);
        if left != Some(recharge) {
            let (entity, charges) =
                (self.state.entities.handle(user), self.evaluator().charges(user, ability));
            self.emit(Event::ChargeRegained { entity, ability: self.plan.id(ability), charges });
        }
    }

    /// Sets the time until the next charge. If none is missing, a time above 0 spends one.
    pub fn set_cooldown(&mut self, user: EntityIx, ability: AbilityIx, left: Num) -> Result<()> {
        let def = &self.plan.defs.abilities[ability];
        self.regain_charges(user, ability);
        let end = self.state.now_for_ability(def) + left;
        let recharge = match self.state.abilities.recharge(user, ability) {
            Some(running) => Recharge { end, ..running },
            None if def.counts_charges() && left == Num::ZERO => return Ok(()),
            None => self.check_room_for_cooldown(user, ability).map(|()| Recharge {
                end,
                missing: 1,
                each: left,
            })?,
        };
        self.store_recharge(user, ability, recharge);
        Ok(())
    }

    /// What a script does to one cooldown, or to the running ones that have a tag.
    #[inline(never)]
    pub(super) fn change_cooldowns(
        &mut self,
        user: EntityIx,
        abilities: Abilities,
        change: impl Fn(Num) -> Num,
    ) -> Result<()> {
        let change_one = |engine: &mut Self, ability, may_spend: bool| {
            let missing = engine.state.missing_charges(engine.plan, user, ability);
            let left = change(missing.left).max(Num::ZERO);
            let has_effect = missing.count > 0 || may_spend && left > Num::ZERO;
            if has_effect { engine.set_cooldown(user, ability, left) } else { Ok(()) }
        };
        match abilities {
            Abilities::One(ability) => change_one(self, ability, true),
            Abilities::Tagged(tag) => {
                let defs = &self.plan.defs;
                let has_tag = |def: &AbilityDef| def.tags.iter().any(|&own| defs.tag_is_within(own, tag));
                // One that is running has its record, so it cannot lack room.
                self.for_each_recharge(user, has_tag, |engine, ability| {
                    _ = change_one(engine, ability, false)
                });
                Ok(())
            }
        }
    }

    /// Moves on the cooldowns that count raisings of `tag`.
    #[inline(never)]
    pub(super) fn count_down_cooldowns(&mut self, user: EntityIx, tag: TagIx) {
        let defs = &self.plan.defs;
        let counts_it = |def: &AbilityDef| def.clock.is_some_and(|clock| defs.tag_is_within(tag, clock));
        self.for_each_recharge(user, counts_it, |engine, ability| {
            if let Some(recharge) = engine.state.abilities.recharge(user, ability) {
                engine.store_recharge(user, ability, Recharge { end: recharge.end - Num::ONE, ..recharge });
            }
        });
    }

    /// Visits the abilities that have a record and that `picks` picks, in the order of their names.
    fn for_each_recharge(
        &mut self,
        user: EntityIx,
        picks: impl Fn(&AbilityDef) -> bool,
        mut visit: impl FnMut(&mut Self, AbilityIx),
    ) {
        let mut abilities = std::mem::take(&mut self.work.lists.abilities);
        abilities.extend(self.state.abilities.recharges(user).map(|(ability, _)| ability));
        self.work.budget.spend(abilities.len() as u32);
        abilities.retain(|&ability| picks(&self.plan.defs.abilities[ability]));
        abilities.sort_unstable();
        abilities.drain(..).for_each(|ability| visit(self, ability));
        self.work.lists.abilities = abilities;
    }
}
