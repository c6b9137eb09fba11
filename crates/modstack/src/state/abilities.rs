//! What abilities leave behind: missing charges, and casts under way.

use arrayvec::ArrayVec;

use super::{Alarm, Capture, CaptureList, Sizes, Soundness, State, ensure};
use crate::definitions::AbilityDef;
use crate::index::*;
use crate::rules::Plan;
use crate::store::{Limit, Plain, Sparse, rewind_fields};
use crate::{Entity, Num, limits};

/// The charges of one ability that are on their way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recharge {
    /// When the first is back. With a `clock`, the present is always 0.
    pub end: Num,
    pub missing: u32,
    /// The time that each of the others takes.
    pub each: Num,
}

impl Recharge {
    /// All that is kept of an ability that does not [count charges](AbilityDef::counts_charges).
    pub fn until(end: Num) -> Recharge {
        Recharge { end, missing: 1, each: Num::ZERO }
    }

    /// What is left of it once those that are due by `now` are back.
    pub fn at(self, now: Num) -> Option<Recharge> {
        if now < self.end {
            return Some(self);
        }
        let later = (now - self.end).raw().checked_div(self.each.raw())?;
        let missing = u32::try_from(later + 1).ok().and_then(|back| self.missing.checked_sub(back))?;
        let end = self.end + Num::from_raw(self.each.raw().saturating_mul(later + 1));
        (missing > 0).then_some(Recharge { end, missing, ..self })
    }
}

/// How many charges are missing, and the time until the next is back.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Missing {
    pub count: u32,
    pub left: Num,
    pub each: Num,
}

/// A use that goes through when an instance expires. Whoever ends it frees its lists.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    pub ability: AbilityIx,
    /// The use's own, since the instance's level can change and its args include its defaults.
    pub level: Num,
    pub args: CaptureList,
    pub targets: CaptureList,
    /// Whether it has yet to be paid for.
    pub is_unpaid: bool,
}

/// A use's targets in their order, each `None` if it has despawned.
pub(crate) type Targets = ArrayVec<Option<EntityIx>, { limits::TARGETS }>;

#[derive(Debug)]
pub(crate) struct Abilities {
    /// One that counts charges goes with the last that is missing, and has a timer unless it has a `clock`.
    recharges: Sparse<AbilityIx, (Recharge, Option<TimerIx>)>,
    limit: Plain<Limit>,
    /// By the user, and the instance on it.
    pub casts: Sparse<InstanceIx, Cast>,
}

rewind_fields!(Abilities { recharges, limit, casts });

impl Abilities {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        Self {
            recharges: Sparse::new(sizes.details, sizes.entities),
            limit: Plain::new(sizes.details),
            casts: match plan.defs.abilities.iter().any(|def| def.cast.is_some()) {
                true => Sparse::new(sizes.instances, sizes.entities),
                false => Sparse::new(None, None),
            },
        }
    }

    pub fn recharge(&self, user: EntityIx, ability: AbilityIx) -> Option<Recharge> {
        self.recharges.get(user, ability).map(|(recharge, _)| recharge)
    }

    /// In an order that depends on the entity's history.
    pub fn recharges(&self, user: EntityIx) -> impl Iterator<Item = (AbilityIx, Recharge)> {
        self.recharges.iter(user).map(|(ability, (recharge, _))| (ability, recharge))
    }

    pub fn timers(&self, user: EntityIx) -> impl Iterator<Item = TimerIx> {
        self.recharges.iter(user).filter_map(|(_, (_, timer))| timer)
    }

    pub fn has_room_for(&self, user: EntityIx, ability: AbilityIx) -> bool {
        self.limit.is_none_or(|limit| self.recharges.count() < limit)
            || self.recharge(user, ability).is_some()
    }
}

impl State {
    /// The present, as an ability's cooldown counts it.
    pub fn now_for_ability(&self, def: &AbilityDef) -> Num {
        if def.clock.is_some() { Num::ZERO } else { self.clock.now }
    }

    pub fn missing_charges(&self, plan: &Plan, user: EntityIx, ability: AbilityIx) -> Missing {
        let now = self.now_for_ability(&plan.defs.abilities[ability]);
        let running = self.abilities.recharge(user, ability).and_then(|recharge| recharge.at(now));
        running.map_or_else(Missing::default, |it| Missing {
            count: it.missing,
            left: it.end - now,
            each: it.each,
        })
    }

    /// There must be [room](Abilities::has_room_for) for it.
    pub fn set_recharge(
        &mut self,
        plan: &Plan,
        user: EntityIx,
        ability: AbilityIx,
        recharge: Option<Recharge>,
    ) {
        let (def, now, timers) = (&plan.defs.abilities[ability], self.clock.now, &mut self.timers);
        self.abilities.recharges.update(user, ability, |old| {
            let timer = old.and_then(|(_, timer)| timer);
            match recharge {
                Some(recharge) if !def.counts_charges() => Some((Recharge::until(recharge.end), None)),
                Some(recharge) if def.clock.is_some() => {
                    Some((Recharge { end: recharge.end.min(limits::COUNTDOWN), ..recharge }, None))
                }
                Some(recharge) => {
                    let delay = (recharge.end - now).max(Num::ZERO);
                    Some((recharge, Some(timers.set(timer, Alarm::Recharge(user, ability), now, delay))))
                }
                None => {
                    timers.cancel(timer);
                    None
                }
            }
        });
    }

    pub fn clear_recharges(&mut self, user: EntityIx) {
        self.abilities.timers(user).for_each(|timer| self.timers.cancel(Some(timer)));
        self.abilities.recharges.clear(user);
    }

    /// A list that holds their handles, so that it keeps none of them from being forgotten.
    pub fn list_targets(&mut self, targets: &[Option<EntityIx>]) -> CaptureList {
        let mut list = CaptureList::EMPTY;
        for (position, &target) in targets.iter().enumerate().rev() {
            let bits = self.entities.optional_handle(target).map_or(0, Entity::to_bits);
            self.captures.push(&mut list, Capture::Target(position as u32), Num::from_raw(bits as i64));
        }
        list
    }

    /// Reverses [`list_targets`](Self::list_targets).
    pub fn targets(&self, cast: &Cast) -> impl Iterator<Item = Option<EntityIx>> {
        self.captures
            .iter(cast.targets)
            .map(|(_, bits)| self.entities.find(Entity::from_bits(bits.raw() as u64)))
    }

    pub fn free_cast(&mut self, cast: Cast) {
        self.captures.free(cast.args);
        self.captures.free(cast.targets);
    }

    /// Returns how many timers and captures they and the lifetimes of prepared effects account for.
    pub fn validate_abilities(&self, plan: &Plan) -> Result<(usize, usize), &'static str> {
        let Abilities { recharges, casts, limit: _ } = &self.abilities;
        ensure(recharges.is_sound() && casts.is_sound(), "the tables of abilities are broken")?;
        let (mut timers, mut captures, mut entries) = (0, 0, 0);
        for user in self.entities.living() {
            for (ability, (recharge, timer)) in recharges.iter(user) {
                self.validate_recharge(
                    &plan.defs.abilities[ability],
                    recharge,
                    timer,
                    Alarm::Recharge(user, ability),
                )?;
                timers += timer.iter().count();
            }
            for (index, cast) in casts.iter(user) {
                let (instance, effect) = (&self.instances[index], plan.defs.abilities[cast.ability].cast);
                let is_its = instance.age != 0 && instance.target == user && Some(instance.effect) == effect;
                ensure(is_its, "a cast has lost its instance")?;
                captures += self.captures.iter(cast.args).count() + self.targets(&cast).count();
            }
            entries += recharges.count_on(user) + casts.count_on(user);
        }
        ensure(entries == recharges.count() + casts.count(), "the dead have cooldowns or casts")?;
        for (index, timer) in self.prepared_effects().filter_map(|(index, it)| Some((index, it.timer?))) {
            ensure(
                self.timers.alarm(timer) == Alarm::Release(index),
                "a prepared effect has the wrong timer",
            )?;
            timers += 1;
        }
        Ok((timers, captures))
    }

    fn validate_recharge(
        &self,
        def: &AbilityDef,
        recharge: Recharge,
        timer: Option<TimerIx>,
        alarm: Alarm,
    ) -> Soundness {
        let is_sound = match (def.counts_charges(), def.clock, timer) {
            (false, _, None) => recharge == Recharge::until(recharge.end),
            (true, Some(_), None) => recharge.end > Num::ZERO,
            (true, None, Some(timer)) => {
                (self.timers.alarm(timer), self.timers.time(timer)) == (alarm, recharge.end)
            }
            _ => false,
        };
        ensure(
            is_sound && recharge.missing > 0 && recharge.each >= Num::ZERO,
            "a cooldown has the wrong count or timer",
        )
    }
}
