//! The fighters of `games/arpg`: one operation at a time, and all of them together in a battle.

use std::hint::black_box;

use modstack::{Application, AttributeId, EffectId, Entity, Num, Rules, World};

use super::{Clock, compile, drain, game, unused};
use crate::job::{BATCH, BOUT, DOSES, ENTITIES, FRAMES, SCATTER};
use crate::measure::Runner;

fn arpg() -> Rules {
    compile(&game("arpg"))
}

/// Geared fighters: warriors at even indices, and rangers at odd ones.
struct Army {
    world: World,
    clock: Clock,
    fighters: Vec<Entity>,
    swing: EffectId,
    poison: EffectId,
    buff: EffectId,
    health: AttributeId,
    max_health: AttributeId,
    poise: AttributeId,
    attack_power: AttributeId,
}

impl Army {
    /// They arrive over `frames` frames, which spreads their recovery timers over those frames of each second.
    fn new(rules: &Rules, count: usize, frames: usize) -> Army {
        let (mut world, mut clock) = (World::new(rules).unwrap(), Clock::default());
        let kinds = ["warrior", "ranger"].map(|name| rules.kind(name).unwrap());
        // Three pieces of the Viper set make each hit poison.
        let gear = ["Iron_Sword", "Chain_Mail", "Viper_Hood", "Viper_Grips", "Viper_Treads"];
        let gear = gear.map(|name| rules.item(name).unwrap());
        let [health, max_health, poise, bleed, attack_power] =
            ["Health", "MaxHealth", "Poise", "Bleed", "AttackPower"]
                .map(|name| rules.attribute(name).unwrap());
        let mut fighters = Vec::with_capacity(count);
        for index in 0..count {
            if index % count.div_ceil(frames) == 0 {
                clock.next_frame(&mut world);
            }
            let fighter = world.spawn(kinds[index % 2]).unwrap();
            for item in gear {
                let copy = world.roll_item(item, fighter).unwrap();
                world.equip(copy).unwrap();
            }
            // Uneven meters keep the whole army from staggering or bleeding in the same second.
            world.set_base(fighter, poise, 1 + (index % 47) as i32).unwrap();
            world.set_base(fighter, bleed, (index % 97) as i32).unwrap();
            fighters.push(fighter);
        }
        let [swing, poison, buff] =
            ["SwordSwing", "Poison", "Emboldened"].map(|name| rules.effect(name).unwrap());
        Army { world, clock, fighters, swing, poison, buff, health, max_health, poise, attack_power }
    }

    /// After four seconds every fighter is buffed, and doses of poison end as fast as they arrive.
    fn in_battle(rules: &Rules, count: usize) -> Army {
        let mut army = Army::new(rules, count, FRAMES);
        (0..4 * FRAMES).for_each(|_| army.frame());
        army
    }

    /// Each fighter has a turn once a second: it swings, heals if it is low, and now and then buffs itself.
    fn frame(&mut self) {
        let Army { world, clock, fighters, .. } = self;
        for index in (clock.frame % FRAMES..fighters.len()).step_by(FRAMES) {
            let (fighter, foe) = (fighters[index], fighters[(index * SCATTER + 1) % fighters.len()]);
            world.apply(Application::of(self.swing).source(fighter), foe).unwrap();
            let full = world.value(fighter, self.max_health).unwrap();
            if world.value(fighter, self.health).unwrap() < full * modstack::num!(0.7) {
                world.set_base(fighter, self.health, full).unwrap();
            }
            if (clock.frame / FRAMES + index / FRAMES).is_multiple_of(4) {
                world.apply(Application::of(self.buff).source(fighter), fighter).unwrap();
            }
        }
        clock.next_frame(world);
    }

    /// Looks at one fighter, which must be poisoned, buffed and alive.
    fn check(&self) {
        let fighter = self.fighters[self.clock.frame * SCATTER % self.fighters.len()];
        for effect in [self.poison, self.buff] {
            assert!(self.world.effects(fighter).unwrap().any(|active| active.effect == effect));
        }
        assert!(self.world.value(fighter, self.health).unwrap() > Num::ZERO);
    }
}

/// A ranger's swing at a warrior.
pub fn swing() -> Runner {
    swing_under(&arpg())
}

/// The same, in a game that defines a thousand more effects.
pub fn unused() -> Runner {
    swing_under(&compile(&game("arpg").file("unused.toml", unused::effects(1_000))))
}

fn swing_under(rules: &Rules) -> Runner {
    let Army { mut world, fighters, swing, health, max_health, poise, .. } = Army::new(rules, 2, 1);
    let (warrior, ranger) = (fighters[0], fighters[1]);
    let full = world.value(warrior, max_health).unwrap();
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH / BOUT {
            world.set_base(warrior, health, full).unwrap();
            world.set_base(warrior, poise, 50).unwrap();
            for _ in 0..BOUT {
                black_box(&mut world).apply(Application::of(swing).source(ranger), warrior).unwrap();
            }
            drain(&mut world);
        }
        let left = world.value(warrior, health).unwrap();
        assert!(Num::ZERO < left && left < full);
    })
}

/// One tick of poison on each fighter. They all recover on one frame, which is not measured, and tick on the rest.
pub fn dot() -> Runner {
    let Army { mut world, mut clock, fighters, poison, health, max_health, .. } =
        Army::new(&arpg(), ENTITIES, 1);
    let doses = move |foe| Application::of(poison).source(foe).stacks(DOSES);
    let foes: Vec<_> = (0..ENTITIES).map(|index| fighters[(index * SCATTER + 1) % ENTITIES]).collect();
    for frame in 0..FRAMES - 1 {
        clock.next_frame(&mut world);
        for index in (frame..ENTITIES).step_by(FRAMES - 1) {
            world.apply(doses(foes[index]), fighters[index]).unwrap();
        }
    }
    Runner::metered(ENTITIES, move |seconds, meter| {
        for _ in 0..seconds {
            for (&fighter, &foe) in fighters.iter().zip(&foes) {
                world.apply(doses(foe), fighter).unwrap();
                world.set_base(fighter, health, world.value(fighter, max_health).unwrap()).unwrap();
            }
            clock.next_frame(&mut world);
            meter.time(|| (1..FRAMES).for_each(|_| clock.next_frame(&mut world)));
            for &fighter in &fighters {
                let lost = world.value(fighter, max_health).unwrap() - world.value(fighter, health).unwrap();
                assert_eq!(lost, Num::from(2 * DOSES as i32));
            }
        }
    })
}

/// Emboldens a warrior, reads, removes the effect and reads.
pub fn buff() -> Runner {
    let Army { mut world, fighters, buff, attack_power, .. } = Army::new(&arpg(), 1, 1);
    let warrior = fighters[0];
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH {
            let world = black_box(&mut world);
            let handle = world.apply(Application::of(buff).source(warrior), warrior).unwrap().unwrap();
            assert!(world.value(warrior, attack_power).unwrap() == Num::from(44));
            world.remove_effect(handle).unwrap();
            assert!(world.value(warrior, attack_power).unwrap() == Num::from(40));
        }
        drain(&mut world);
    })
}

/// One frame of a battle.
pub fn battle(fighters: usize) -> Runner {
    let mut army = Army::in_battle(&arpg(), fighters);
    Runner::metered(1, move |frames, meter| {
        meter.time(|| (0..frames).for_each(|_| army.frame()));
        army.check();
    })
}

/// The world of `battle_10000`.
pub fn battle_memory() -> Runner {
    let rules = arpg();
    Runner::weigh(ENTITIES, || {
        let army = Army::in_battle(&rules, ENTITIES);
        army.check();
        army.world
    })
}
