//! The rules of `games/arpg` that its workloads meet, written by hand.
//!
//! Nobody parries or dies in those workloads, so the tests for both are here, but not what would follow.

use std::collections::VecDeque;
use std::hint::black_box;

use super::fighter::{Fighter, MOST_DOSES, over, times};
use super::{ONE, fixed};
use crate::fight::event::{Event, Name};
use crate::fight::{Army, Stat};
use crate::job::FRAMES;

const SECOND: u32 = FRAMES as u32;

/// Frames and fighters. All timers of a sort have one length, so they fall due in the order in which they are set.
/// One that is cancelled stays in the queue, and the fighter's own fields say that it no longer counts.
#[derive(Default)]
struct Timers(VecDeque<(u32, usize)>);

impl Timers {
    fn set(&mut self, frame: u32, fighter: usize) {
        self.0.push_back((frame, fighter));
    }

    fn take_due(&mut self, now: u32) -> Option<usize> {
        let &(_, fighter) = self.0.front().filter(|&&(frame, _)| frame <= now)?;
        self.0.pop_front();
        Some(fighter)
    }
}

/// An army without an engine.
#[derive(Default)]
pub struct HandArmy {
    fighters: Vec<Fighter>,
    events: Vec<(u32, Event)>,
    now: u32,
    recoveries: Timers,
    poison_ticks: Timers,
    dose_ends: Timers,
    stagger_ends: Timers,
    buff_ends: Timers,
}

impl HandArmy {
    /// The waiting events, each with the fighter that it happened to.
    pub fn take_events(&mut self) -> Vec<(u32, Event)> {
        std::mem::take(&mut self.events)
    }

    #[inline]
    fn raise(&mut self, fighter: usize, event: Event) {
        self.events.push((fighter as u32, event));
    }

    #[inline]
    fn cue(&mut self, fighter: usize, cue: Name, source: u32) {
        self.raise(fighter, Event::CueFired { cue, source, amount: 0 });
    }

    #[inline]
    fn damage(&mut self, target: usize, amount: i64, effect: Name, source: u32) {
        let fighter = &mut self.fighters[target];
        let shielded = amount.min(fighter.shield);
        fighter.shield -= shielded;
        fighter.health -= amount - shielded;
        assert!(fighter.health > 0, "a fighter has died");
        self.raise(target, Event::Damaged { effect, source, amount, moved: amount });
        self.raise(target, Event::CueFired { cue: Name::Hit, source, amount });
    }

    fn stagger(&mut self, target: usize) {
        let effect = Name::Staggered;
        if std::mem::replace(&mut self.fighters[target].is_staggered, true) {
            return self.raise(target, Event::Stacked { effect, before: 1, after: 1 });
        }
        self.stagger_ends.set(self.now + 2 * SECOND, target);
        self.raise(target, Event::Applied { effect, source: target as u32, stacks: 1 });
        self.raise(target, Event::TagGained(effect));
        self.raise(target, Event::TagGained(Name::State));
    }

    fn regain_poise(&mut self, target: usize) {
        let fighter = &mut self.fighters[target];
        (fighter.is_staggered, fighter.poise) = (false, fighter.max_poise);
        self.raise(target, Event::Expired(Name::Staggered));
        self.raise(target, Event::TagLost(Name::Staggered));
        self.raise(target, Event::TagLost(Name::State));
        self.raise(target, Event::Applied { effect: Name::RegainPoise, source: target as u32, stacks: 1 });
    }

    fn haemorrhage(&mut self, target: usize) {
        let (effect, source) = (Name::Haemorrhage, target as u32);
        self.raise(target, Event::Applied { effect, source, stacks: 1 });
        self.damage(target, times(self.fighters[target].max_health, ONE / 10), effect, source);
        self.fighters[target].bleed = 0;
        self.raise(target, Event::Depleted { pool: Name::Bleed, effect, source });
        self.cue(target, effect, source);
    }

    fn recover(&mut self, target: usize) {
        let fighter = &mut self.fighters[target];
        fighter.mana = (fighter.mana + fixed(2)).min(fighter.max_mana);
        fighter.stamina = (fighter.stamina + fixed(5)).min(fixed(100));
        self.recoveries.set(self.now + SECOND, target);
    }

    fn tick_poison(&mut self, target: usize) {
        let fighter = &mut self.fighters[target];
        if fighter.doses == 0 || fighter.poison_ticks_at != self.now {
            return;
        }
        fighter.poison_ticks_at += SECOND;
        self.poison_ticks.set(fighter.poison_ticks_at, target);
        let each = times(fixed(4), ONE - over(fighter.poison_resist, fixed(100)));
        let (amount, source) = (each * fighter.doses as i64, fighter.poisoner);
        self.damage(target, amount, Name::Poison, source);
        self.cue(target, Name::Poison, source);
    }

    fn end_doses(&mut self, target: usize) {
        loop {
            let fighter = &mut self.fighters[target];
            if fighter.doses == 0 || fighter.dose_ends[0] > self.now {
                return;
            }
            fighter.dose_ends.copy_within(1.., 0);
            fighter.set_doses(fighter.doses - 1);
            match fighter.doses as u32 {
                0 => {
                    self.raise(target, Event::Expired(Name::Poison));
                    self.raise(target, Event::CueHidden(Name::Poison));
                }
                after => {
                    self.raise(target, Event::Stacked { effect: Name::Poison, before: after + 1, after })
                }
            }
        }
    }

    fn end_buff(&mut self, target: usize) {
        let fighter = &mut self.fighters[target];
        if fighter.is_buffed && fighter.buff_ends == self.now {
            fighter.set_buffed(false);
            self.raise(target, Event::Expired(Name::Emboldened));
        }
    }
}

impl Army for HandArmy {
    type Buff = usize;

    fn enlist(&mut self) {
        self.recoveries.set(self.now + SECOND, self.fighters.len());
        self.fighters.push(Fighter::new(self.fighters.len() as u64));
    }

    fn swing(&mut self, attacker: usize, defender: usize) {
        let (effect, source) = (Name::SwordSwing, attacker as u32);
        self.raise(defender, Event::Applied { effect, source, stacks: 1 });
        let Fighter {
            attack_power,
            fire_damage,
            crit_chance,
            crit_multiplier,
            impact,
            laceration,
            is_venomous,
            ..
        } = self.fighters[attacker];

        let target = &mut self.fighters[defender];
        assert!(!target.is_parrying, "a fighter has parried");
        let (is_blocked, is_critical) =
            (target.rolls_under(target.block_chance), target.rolls_under(crit_chance));
        let force = if is_blocked { ONE / 2 } else { ONE };
        let force = if is_critical { times(force, crit_multiplier) } else { force };
        let steel = times(attack_power, over(fixed(100), fixed(100) + target.armor));
        let flame = times(fire_damage, ONE - over(target.fire_resist, fixed(100)));
        let had_poise = target.poise > 0;
        target.poise = (target.poise - times(impact, force)).max(0);
        if !is_blocked {
            target.bleed = (target.bleed + laceration).min(fixed(100));
        }
        let (staggers, bleeds) = (had_poise && target.poise == 0, target.bleed >= fixed(100));

        if is_blocked {
            self.cue(defender, Name::Block, source);
        }
        if is_critical {
            self.cue(defender, Name::Crit, source);
        }
        self.damage(defender, times(steel + flame, force), effect, source);
        if staggers {
            self.raise(defender, Event::Depleted { pool: Name::Poise, effect, source });
        }
        self.cue(defender, Name::Contact, source);
        if is_venomous {
            self.poison(attacker, defender, 1);
        }
        if staggers {
            self.stagger(defender);
        }
        if bleeds {
            self.haemorrhage(defender);
        }
    }

    #[inline]
    fn poison(&mut self, source: usize, target: usize, doses: u32) {
        let (fighter, end, effect) = (&mut self.fighters[target], self.now + 4 * SECOND, Name::Poison);
        let (before, mut after) = (fighter.doses, fighter.doses);
        if fighter.dose_ends[..before].last() != Some(&end) {
            self.dose_ends.set(end, target);
        }
        for _ in 0..doses {
            if after == MOST_DOSES {
                fighter.dose_ends.copy_within(1.., 0);
            } else {
                after += 1;
            }
            fighter.dose_ends[after - 1] = end;
        }
        fighter.set_doses(after);
        fighter.poisoner = source as u32;
        if before > 0 {
            return self.raise(target, Event::Stacked { effect, before: before as u32, after: after as u32 });
        }
        fighter.poison_ticks_at = self.now + SECOND;
        self.poison_ticks.set(fighter.poison_ticks_at, target);
        self.raise(target, Event::Applied { effect, source: source as u32, stacks: after as u32 });
        self.raise(target, Event::CueShown(effect));
    }

    #[inline]
    fn embolden(&mut self, target: usize) -> usize {
        let (fighter, end, effect) = (&mut self.fighters[target], self.now + 10 * SECOND, Name::Emboldened);
        if std::mem::replace(&mut fighter.buff_ends, end) != end {
            self.buff_ends.set(end, target);
        }
        if fighter.is_buffed {
            self.raise(target, Event::Stacked { effect, before: 1, after: 1 });
        } else {
            fighter.set_buffed(true);
            self.raise(target, Event::Applied { effect, source: target as u32, stacks: 1 });
        }
        target
    }

    #[inline]
    fn remove(&mut self, target: usize) {
        self.fighters[target].set_buffed(false);
        self.raise(target, Event::Removed(Name::Emboldened));
    }

    #[inline]
    fn value(&self, fighter: usize, stat: Stat) -> i64 {
        let fighter = &self.fighters[fighter];
        match stat {
            Stat::Health => fighter.health,
            Stat::MaxHealth => fighter.max_health,
            Stat::Poise => fighter.poise,
            Stat::Bleed => fighter.bleed,
            Stat::Mana => fighter.mana,
            Stat::Stamina => fighter.stamina,
            Stat::AttackPower => fighter.attack_power,
            Stat::SpellPower => fighter.spell_power,
            Stat::Armor => fighter.armor,
            Stat::MoveSpeed => fighter.move_speed,
        }
    }

    #[inline]
    fn set(&mut self, fighter: usize, pool: Stat, amount: i64) {
        let fighter = &mut self.fighters[fighter];
        match pool {
            Stat::Health => fighter.health = amount.min(fighter.max_health),
            Stat::Poise => fighter.poise = amount.min(fighter.max_poise),
            Stat::Bleed => fighter.bleed = amount.min(fixed(100)),
            _ => panic!("no workload sets {pool:?}"),
        }
    }

    fn is_poisoned_and_buffed(&self, fighter: usize) -> bool {
        self.fighters[fighter].doses > 0 && self.fighters[fighter].is_buffed
    }

    fn advance(&mut self) {
        self.now += 1;
        while let Some(fighter) = self.recoveries.take_due(self.now) {
            self.recover(fighter);
        }
        while let Some(fighter) = self.poison_ticks.take_due(self.now) {
            self.tick_poison(fighter);
        }
        while let Some(fighter) = self.dose_ends.take_due(self.now) {
            self.end_doses(fighter);
        }
        while let Some(fighter) = self.stagger_ends.take_due(self.now) {
            self.regain_poise(fighter);
        }
        while let Some(fighter) = self.buff_ends.take_due(self.now) {
            self.end_buff(fighter);
        }
    }

    fn read_events(&mut self) {
        self.events.drain(..).for_each(|event| _ = black_box(&event));
    }
}
