//! The plain workloads again, on entities such as a real game has, in a server's world.

use modstack::{Application, Entity, Modifier, Spawn, World};

use super::basics::{CHAIN, derive_on, hit_on, modify_on, tick_on};
use super::{drain, rules};
use crate::job::{self, ENTITIES};
use crate::measure::Runner;

const PARTY_SIZE: usize = 5;

/// Gear and the party's banner bring `Attack` and `Defense` to the plain workload's numbers, and are three of the
/// eight modifiers on `Power`. Nobody holds `Slayer`.
fn world() -> World {
    let stats = [
        &format!("Power = {}", job::base(0)),
        &format!("Attack = {}", job::ATTACK - 10),
        &format!("Defense = {}", job::DEFENSE - 10 - 5),
        "Health = { pool = 'keep_ratio', max = 'MaxHealth' }",
        "Damage = { drains = ['Health'], cue = 'Cue.Hurt' }",
    ];
    let ([sword, mail, ..], [banner, ..]) = (job::FLATS, job::PERCENTS);
    let rest = format!(
        "tags = ['Cue.Hurt', 'Race.Ogre', 'State.Dead', 'State.Fleeing']
        relations.party = {{}}
        slots = {{ Weapon = 1, Chest = 1 }}
        kinds.creature.effects = ['Mortal']
        kinds.band.attributes = []

        [items.Sword]
        slot = 'Weapon'
        stats = [{{ attribute = 'Attack', add = 10 }}, {{ attribute = 'Power', add = {sword} }}]

        [items.Mail]
        slot = 'Chest'
        stats = [{{ attribute = 'Defense', add = 10 }}, {{ attribute = 'Power', add = {mail} }}]

        [effects.Banner]
        duration = 'infinite'
        modifiers = [{{ attribute = 'Defense', add = 5 }}, {{ attribute = 'Power', percent = {banner} }}]

        [effects.Mortal]
        duration = 'infinite'
        triggers = [
          {{ on = 'depleted', attribute = 'Health', apply = 'Dead' }},
          {{ on = 'rise', when = 'Health < MaxHealth * 0.3', apply = 'Fleeing' }},
        ]

        [effects.Dead]
        duration = 'infinite'
        grants = ['State.Dead']

        [effects.Fleeing]
        duration = 5
        grants = ['State.Fleeing']

        [effects.Slayer]
        duration = 'infinite'
        modifiers = [{{ attribute = 'Attack', percent = 50, when = 'hit.target.has(Race.Ogre)' }}]

        [effects.Hit]
        modifiers = [{{ attribute = 'Damage', add = 'source.Attack * 100 / (100 + Defense)' }}]

        [effects.Poison]
        duration = 'infinite'
        period = 1
        modifiers = [{{ attribute = 'Damage', add = 1 }}]"
    );
    World::builder(&rules(&[&CHAIN[..], &stats].concat(), &rest)).track_changes(true).build().unwrap()
}

/// Spawns a party of geared creatures with that much health, which is watched.
fn party(world: &mut World, health: i32) -> [Entity; PARTY_SIZE] {
    let rules = world.rules().clone();
    let band = world.spawn(rules.kind("band").unwrap()).unwrap();
    world.apply(Application::of(rules.effect("Banner").unwrap()), band).unwrap();
    let creature = Spawn::of(rules.kind("creature").unwrap())
        .base(rules.attribute("Vitality").unwrap(), (health - 50) / 10);
    [(); PARTY_SIZE].map(|()| {
        let member = world.spawn(creature.clone()).unwrap();
        for name in ["Sword", "Mail"] {
            let item = world.roll_item(rules.item(name).unwrap(), member).unwrap();
            world.equip(item).unwrap();
        }
        world.link(member, rules.relation("party").unwrap(), band).unwrap();
        world.watch(member, rules.attribute("Health").unwrap()).unwrap();
        drain(world);
        member
    })
}

/// Adds a ninth modifier, reads, removes it and reads.
pub fn modify() -> Runner {
    let mut world = world();
    let ([entity, ..], power) = (party(&mut world, job::HEALTH), world.rules().attribute("Power").unwrap());
    let flats = job::FLATS[2..].iter().map(|&flat| Modifier::add(power, flat));
    let percents = job::PERCENTS[1..].iter().map(|&percent| Modifier::percent(power, percent));
    for modifier in flats.chain(percents) {
        world.add_modifier(entity, modifier).unwrap();
    }
    modify_on(world, entity)
}

/// Sets a base and reads the end of a chain of three formulas, the first of which is the watched pool's max.
pub fn derive() -> Runner {
    let mut world = world();
    let [entity, ..] = party(&mut world, job::HEALTH);
    derive_on(world, entity)
}

/// Hits a member of another party, through `Damage`.
pub fn hit() -> Runner {
    let mut world = world();
    let [[attacker, ..], [defender, ..]] = [(); 2].map(|()| party(&mut world, job::HEALTH));
    hit_on(world, attacker, defender)
}

/// Advances a frame at a time, with a periodic effect through `Damage` on each creature.
pub fn tick() -> Runner {
    let mut world = world();
    let creatures = (0..ENTITIES / PARTY_SIZE).flat_map(|_| party(&mut world, job::LASTING_HEALTH)).collect();
    tick_on(world, creatures)
}
