//! What the fighters do: one operation at a time, and all of them together in a battle.

use std::hint::black_box;

use super::Army;
use super::Stat::{AttackPower, Bleed, Health, MaxHealth, Poise};
use crate::job::{BATCH, ENTITIES, FRAMES, SCATTER};
use crate::measure::Runner;

const ONE: i64 = 1_000_000;

fn next_frame(army: &mut impl Army) {
    army.advance();
    army.read_events();
}

/// Fighters arrive over `frames` frames, which spreads their recovery timers over those frames of each second.
/// Returns the frames that passed.
fn muster(army: &mut impl Army, count: usize, frames: usize) -> usize {
    let each_frame = count.div_ceil(frames);
    for fighter in 0..count {
        if fighter % each_frame == 0 {
            next_frame(army);
        }
        army.enlist();
        // Uneven meters keep the whole army from staggering or bleeding in the same second.
        army.set(fighter, Poise, (1 + fighter % 47) as i64 * ONE);
        army.set(fighter, Bleed, (fighter % 97) as i64 * ONE);
    }
    count.div_ceil(each_frame)
}

fn foe_of(fighter: usize, count: usize) -> usize {
    (fighter * SCATTER + 1) % count
}

/// A ranger's swing at a warrior, whose health and poise are refilled before each bout.
pub fn swing(mut army: impl Army) -> Runner {
    // The warrior outlives this many swings, even if all are critical.
    const BOUT: usize = 5;
    let (warrior, ranger) = (0, 1);
    muster(&mut army, 2, 1);
    let full = army.value(warrior, MaxHealth);
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH / BOUT {
            army.set(warrior, Health, full);
            army.set(warrior, Poise, 50 * ONE);
            (0..BOUT).for_each(|_| black_box(&mut army).swing(ranger, warrior));
            army.read_events();
        }
        assert!((1..full).contains(&army.value(warrior, Health)));
    })
}

/// One tick of poison on each fighter. They all recover on one frame, which is not measured, and tick on the rest.
pub fn dot(mut army: impl Army) -> Runner {
    // The limit, so that new doses replace the old ones and none runs out.
    const DOSES: u32 = 5;
    muster(&mut army, ENTITIES, 1);
    for frame in 0..FRAMES - 1 {
        next_frame(&mut army);
        for fighter in (frame..ENTITIES).step_by(FRAMES - 1) {
            army.poison(foe_of(fighter, ENTITIES), fighter, DOSES);
        }
    }
    Runner::metered(ENTITIES, move |seconds, meter| {
        for _ in 0..seconds {
            next_frame(&mut army);
            for fighter in 0..ENTITIES {
                army.poison(foe_of(fighter, ENTITIES), fighter, DOSES);
                army.set(fighter, Health, army.value(fighter, MaxHealth));
            }
            army.read_events();
            meter.time(|| (1..FRAMES).for_each(|_| next_frame(&mut army)));
            for fighter in 0..ENTITIES {
                let lost = army.value(fighter, MaxHealth) - army.value(fighter, Health);
                assert_eq!(lost, 2 * ONE * i64::from(DOSES));
            }
        }
    })
}

/// Emboldens a warrior, reads, removes the effect and reads.
pub fn buff(mut army: impl Army) -> Runner {
    muster(&mut army, 1, 1);
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH {
            let buff = black_box(&mut army).embolden(0);
            assert!(black_box(&army).value(0, AttackPower) == 44 * ONE);
            black_box(&mut army).remove(buff);
            assert!(black_box(&army).value(0, AttackPower) == 40 * ONE);
        }
        army.read_events();
    })
}

struct Battle<A> {
    army: A,
    count: usize,
    frame: usize,
}

impl<A: Army> Battle<A> {
    fn new(mut army: A, count: usize) -> Battle<A> {
        let frame = muster(&mut army, count, FRAMES);
        let mut battle = Battle { army, count, frame };
        // After eight seconds every fighter is buffed, doses of poison end as fast as they arrive, and no table grows.
        (0..8 * FRAMES).for_each(|_| battle.frame());
        battle
    }

    /// Each fighter has a turn once a second: it swings, heals if it is low, and now and then buffs itself.
    fn frame(&mut self) {
        let army = &mut self.army;
        for fighter in (self.frame % FRAMES..self.count).step_by(FRAMES) {
            army.swing(fighter, foe_of(fighter, self.count));
            let full = army.value(fighter, MaxHealth);
            if army.value(fighter, Health) < full * 7 / 10 {
                army.set(fighter, Health, full);
            }
            if (self.frame / FRAMES + fighter / FRAMES).is_multiple_of(4) {
                army.embolden(fighter);
            }
        }
        self.frame += 1;
        next_frame(army);
    }

    /// Looks at one fighter, which must be poisoned, buffed and alive.
    fn check(&self) {
        let fighter = self.frame * SCATTER % self.count;
        assert!(self.army.is_poisoned_and_buffed(fighter));
        assert!(self.army.value(fighter, Health) > 0);
    }
}

/// One frame of a battle.
pub fn battle(army: impl Army, fighters: usize) -> Runner {
    let mut battle = Battle::new(army, fighters);
    Runner::metered(1, move |frames, meter| {
        meter.time(|| (0..frames).for_each(|_| battle.frame()));
        battle.check();
    })
}

/// The army of `battle_10000`, in the thick of it.
pub fn battle_memory<A: Army>(new_army: impl FnOnce() -> A) -> Runner {
    Runner::weigh(ENTITIES, || {
        let battle = Battle::new(new_army(), ENTITIES);
        battle.check();
        battle.army
    })
}
