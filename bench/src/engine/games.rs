//! The example games at scale.

use std::path::Path;

use modstack::{Application, AttributeId, EffectId, Entity, Modifier, Num, Op, Rules, Spawn, World};

use super::{Clock, drain, sweep};
use crate::job::FRAMES;
use crate::measure::Runner;

/// A prime, so that multiplying by it shuffles a count of entities without repeats.
const SCATTER: usize = 7_919;

fn game(name: &str) -> Rules {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../games").join(name);
    Rules::load(folder).unwrap_or_else(|error| panic!("{error}"))
}

struct Battle {
    world: World,
    clock: Clock,
    fighters: Vec<Entity>,
    swing: EffectId,
    buff: EffectId,
    health: AttributeId,
    max_health: AttributeId,
}

impl Battle {
    /// Fighters arrive over a second, so that their recovery timers are spread over its frames.
    fn new(count: usize) -> Battle {
        let rules = game("arpg");
        let (mut world, mut clock) = (World::new(&rules).unwrap(), Clock::default());
        let kinds = ["warrior", "ranger"].map(|name| rules.kind(name).unwrap());
        // Three pieces of the Viper set make each hit poison.
        let gear = ["Iron_Sword", "Chain_Mail", "Viper_Hood", "Viper_Grips", "Viper_Treads"];
        let gear = gear.map(|name| rules.item(name).unwrap());
        let [health, max_health, poise, bleed] =
            ["Health", "MaxHealth", "Poise", "Bleed"].map(|name| rules.attribute(name).unwrap());
        let mut fighters = Vec::with_capacity(count);
        for index in 0..count {
            if index % count.div_ceil(FRAMES) == 0 {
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
        let [swing, buff] = ["SwordSwing", "Emboldened"].map(|name| rules.effect(name).unwrap());
        Battle { world, clock, fighters, swing, buff, health, max_health }
    }

    /// Each fighter has a turn once a second: it swings, heals if it is low, and now and then buffs itself.
    fn frame(&mut self) {
        let Battle { world, clock, fighters, .. } = self;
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
        for effect in [self.world.rules().effect("Poison").unwrap(), self.buff] {
            assert!(self.world.effects(fighter).unwrap().any(|active| active.effect == effect));
        }
        assert!(self.world.value(fighter, self.health).unwrap() > Num::ZERO);
    }
}

/// One frame of the action RPG.
pub fn battle(fighters: usize) -> Runner {
    let mut battle = Battle::new(fighters);
    // After four seconds every fighter is buffed, and doses of poison end as fast as they arrive.
    (0..4 * FRAMES).for_each(|_| battle.frame());
    Runner::metered(1, move |frames, meter| {
        meter.time(|| (0..frames).for_each(|_| battle.frame()));
        battle.check();
    })
}

/// One month of the strategy game.
pub fn month() -> Runner {
    const COUNTRIES: usize = 500;
    const PROVINCES: usize = 50_000;
    const CHANGES: usize = 1_000;
    let rules = game("strategy");
    let (mut world, owner) = (World::new(&rules).unwrap(), rules.relation("owner").unwrap());
    let [production, development, overextension, tax, income] =
        ["Production", "Development", "Overextension", "Tax", "Income"]
            .map(|name| rules.attribute(name).unwrap());
    let effect = |name| Application::of(rules.effect(name).unwrap());
    let terrains = ["plains", "hills", "coast"].map(|name| rules.kind(name).unwrap());
    let countries: Vec<_> =
        (0..COUNTRIES).map(|_| world.spawn(rules.kind("country").unwrap()).unwrap()).collect();
    for &country in &countries {
        for name in ["Monarchy", "Agriculture", "Navigation"] {
            world.apply(effect(name), country).unwrap();
        }
        // The game is balanced for small realms: a hundred provinces would all revolt and pay nothing.
        world.add_modifier(country, Modifier::new(overextension, Op::Override, 30).inherit(false)).unwrap();
    }
    let spawn = |index: usize| {
        let province =
            world.spawn(Spawn::of(terrains[index % 3]).base(development, 5 + (index % 11) as i32)).unwrap();
        world.link(province, owner, countries[index % COUNTRIES]).unwrap();
        world.apply(effect(["Farm", "Market"][index / COUNTRIES % 2]), province).unwrap();
        drain(&mut world);
        province
    };
    let provinces: Vec<_> = (0..PROVINCES).map(spawn).collect();

    let (mut handles, mut incomes, mut next) = (Vec::with_capacity(CHANGES), vec![Num::ZERO; COUNTRIES], 0);
    Runner::staged(move |meter| {
        meter.time(|| {
            handles.drain(..).for_each(|handle| world.remove_modifier(handle).unwrap());
            for change in 0..CHANGES {
                next += SCATTER;
                let holder = if change % 10 == 0 {
                    countries[next / 10 % COUNTRIES]
                } else {
                    provinces[next % PROVINCES]
                };
                handles.push(world.add_modifier(holder, Modifier::percent(production, 10)).unwrap());
            }
            world.advance(1).unwrap();
            world.values(&countries, income, &mut incomes).unwrap();
            drain(&mut world);
        });
        let checked = world.now().to_int() as usize % COUNTRIES;
        let owned: Vec<_> = provinces.iter().copied().skip(checked).step_by(COUNTRIES).collect();
        assert_eq!(incomes[checked].raw(), sweep(&world, &owned, tax));
        assert!(incomes.iter().all(|&income| income > Num::ZERO));
    })
}
