//! The workloads that are compared with the floor and the peers.

use std::hint::black_box;

use modstack::{Application, AttributeId, Entity, Modifier, Num, Snapshot, Spawn, World};

use super::{Clock, Crowd, drain, millionths, rules, sweep};
use crate::job::{self, BATCH, ENTITIES, FRAMES};
use crate::measure::Runner;

/// Reads an attribute with eight modifiers on each entity.
pub fn read() -> Runner {
    let Crowd { world, entities, power } = Crowd::new(&Crowd::rules(), ENTITIES);
    let total = millionths(job::read_total());
    Runner::repeat(ENTITIES, move || assert_eq!(sweep(&world, &entities, power), total))
}

/// The world that `read` sweeps.
pub fn memory() -> Runner {
    let rules = Crowd::rules();
    Runner::weigh(ENTITIES, || {
        let Crowd { world, entities, power } = Crowd::new(&rules, ENTITIES);
        assert_eq!(sweep(&world, &entities, power), millionths(job::read_total()));
        world
    })
}

/// Adds a ninth modifier, reads, removes it and reads.
pub fn modify() -> Runner {
    let Crowd { world, entities, .. } = Crowd::new(&Crowd::rules(), 1);
    modify_on(world, entities[0])
}

pub(super) fn modify_on(mut world: World, entity: Entity) -> Runner {
    let power = world.rules().attribute("Power").unwrap();
    let [without, with] = [0, job::EXTRA].map(|extra| Num::from(job::modified(job::base(0) + extra)));
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH {
            let world = black_box(&mut world);
            let extra = world.add_modifier(entity, Modifier::add(power, job::EXTRA)).unwrap();
            assert!(world.value(entity, power).unwrap() == with);
            world.remove_modifier(extra).unwrap();
            assert!(world.value(entity, power).unwrap() == without);
        }
        drain(&mut world);
    })
}

pub(super) const CHAIN: [&str; 4] = [
    "Vitality = 10",
    "MaxHealth = '50 + Vitality * 10'",
    "Toughness = 'MaxHealth * 2 + 5'",
    "Threat = 'Toughness * 3 - 1'",
];

/// Sets a base and reads the end of a chain of three formulas.
pub fn derive() -> Runner {
    let mut world = World::new(&rules(&CHAIN, "")).unwrap();
    let entity = world.spawn(Spawn::any()).unwrap();
    derive_on(world, entity)
}

pub(super) fn derive_on(mut world: World, entity: Entity) -> Runner {
    let [vitality, threat] = ["Vitality", "Threat"].map(|name| world.rules().attribute(name).unwrap());
    Runner::repeat(BATCH, move || {
        for base in 0..BATCH as i32 {
            let world = black_box(&mut world);
            world.set_base(entity, vitality, base).unwrap();
            assert!(world.value(entity, threat).unwrap() == Num::from(job::derived(base)));
        }
        drain(&mut world);
    })
}

/// Applies an instant effect that reads its source and its target.
pub fn hit() -> Runner {
    let rules = rules(
        &[
            &format!("Attack = {}", job::ATTACK),
            &format!("Defense = {}", job::DEFENSE),
            &format!("MaxHealth = {}", job::HEALTH),
            "Health = { pool = true, max = 'MaxHealth' }",
        ],
        "effects.Hit.modifiers = [{ attribute = 'Health', add = '-source.Attack * 100 / (100 + Defense)' }]",
    );
    let mut world = World::new(&rules).unwrap();
    let [attacker, defender] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
    hit_on(world, attacker, defender)
}

pub(super) fn hit_on(mut world: World, attacker: Entity, defender: Entity) -> Runner {
    let (hit, health) = (world.rules().effect("Hit").unwrap(), world.rules().attribute("Health").unwrap());
    Runner::repeat(BATCH, move || {
        world.set_base(defender, health, job::HEALTH).unwrap();
        for _ in 0..BATCH {
            black_box(&mut world).apply(Application::of(hit).source(attacker), defender).unwrap();
        }
        drain(&mut world);
        assert_eq!(world.value(defender, health).unwrap(), Num::from(job::HEALTH_LEFT));
    })
}

/// Advances a frame at a time, with a periodic effect on each entity.
pub fn tick() -> Runner {
    let rules = rules(
        &[&format!("MaxHealth = {}", job::LASTING_HEALTH), "Health = { pool = true, max = 'MaxHealth' }"],
        "[effects.Poison]
        duration = 'infinite'
        period = 1
        modifiers = [{ attribute = 'Health', add = -1 }]",
    );
    let mut world = World::new(&rules).unwrap();
    let entities = (0..ENTITIES).map(|_| world.spawn(Spawn::any()).unwrap()).collect();
    tick_on(world, entities)
}

pub(super) fn tick_on(mut world: World, entities: Vec<Entity>) -> Runner {
    let (poison, health) =
        (world.rules().effect("Poison").unwrap(), world.rules().attribute("Health").unwrap());
    let mut clock = Clock::default();
    for frame in 0..FRAMES {
        clock.next_frame(&mut world);
        for &entity in entities.iter().skip(frame).step_by(FRAMES) {
            world.apply(Application::of(poison), entity).unwrap();
        }
    }
    Runner::metered(FRAMES, move |seconds, meter| {
        meter.time(|| (0..seconds * FRAMES).for_each(|_| clock.next_frame(&mut world)));
        let left = Num::from(job::LASTING_HEALTH - (clock.frame / FRAMES) as i32);
        assert!(entities.iter().all(|&entity| world.value(entity, health).unwrap() == left));
    })
}

/// A country and the provinces that it owns.
fn realm(provinces: usize) -> (Entity, Crowd) {
    let rules = rules(&["Power = 0"], "relations.owner = {}");
    let (owner, power) = (rules.relation("owner").unwrap(), rules.attribute("Power").unwrap());
    let mut world = World::new(&rules).unwrap();
    let country = world.spawn(Spawn::any()).unwrap();
    let spawn = |index| {
        let province = world.spawn(Spawn::any().base(power, job::base(index))).unwrap();
        world.link(province, owner, country).unwrap();
        province
    };
    let entities = (0..provinces).map(spawn).collect();
    (country, Crowd { world, entities, power })
}

/// Adds and removes a modifier on a country whose provinces have been read.
pub fn scope(provinces: usize) -> Runner {
    let (country, Crowd { mut world, entities, power }) = realm(provinces);
    let [without, with] = job::province_totals(provinces).map(millionths);
    let modifier = Modifier::percent(power, job::COUNTRY_PERCENT);
    Runner::metered(2, move |rounds, meter| {
        meter.time(|| {
            for _ in 0..rounds {
                let handle = black_box(&mut world).add_modifier(country, modifier).unwrap();
                black_box(&mut world).remove_modifier(handle).unwrap();
            }
            drain(&mut world);
        });
        let handle = world.add_modifier(country, modifier).unwrap();
        assert_eq!(sweep(&world, &entities, power), with);
        world.remove_modifier(handle).unwrap();
        assert_eq!(sweep(&world, &entities, power), without);
    })
}

/// The same changes, with every province read after each, by `values`.
pub fn scope_read() -> Runner {
    let mut values = vec![Num::ZERO; ENTITIES];
    change_and_read(move |world, entities, power| {
        black_box(world).values(entities, power, &mut values).unwrap();
        values.iter().map(|value| value.raw()).sum()
    })
}

/// The same, with one call for each province.
pub fn scope_read_singly() -> Runner {
    change_and_read(sweep)
}

fn change_and_read(mut total: impl FnMut(&World, &[Entity], AttributeId) -> i64 + 'static) -> Runner {
    let (country, Crowd { mut world, entities, power }) = realm(ENTITIES);
    let [without, with] = job::province_totals(ENTITIES).map(millionths);
    Runner::repeat(2, move || {
        let handle = world.add_modifier(country, Modifier::percent(power, job::COUNTRY_PERCENT)).unwrap();
        assert_eq!(total(&world, &entities, power), with);
        world.remove_modifier(handle).unwrap();
        assert_eq!(total(&world, &entities, power), without);
        drain(&mut world);
    })
}

/// Takes a snapshot, changes one base and goes back.
pub fn snapshot() -> Runner {
    let Crowd { mut world, entities, power } = Crowd::new(&Crowd::rules(), job::SNAPSHOT_ENTITIES);
    let mut snapshot = Snapshot::default();
    Runner::repeat(1, move || {
        world.snapshot(&mut snapshot);
        world.set_base(entities[0], power, 0).unwrap();
        world.restore(&snapshot).unwrap();
        assert_eq!(world.value(entities[0], power).unwrap(), Num::from(job::modified(job::base(0))));
    })
}
