//! Lopsided worlds, in which a cost could grow faster than the job.

use std::fmt::Write;

use modstack::{Application, Entity, Modifier, Num, Origin, Rules, Spawn, World};

use super::{drain, millionths, rules, sweep};
use crate::measure::Runner;

/// A way for an effect to raise `Power`.
pub struct EffectSort {
    /// Its part of the workload's name.
    pub name: &'static str,
    keys: &'static str,
    /// `Power` under that many instances, from a base of 100.
    power: fn(f64) -> f64,
    /// Whether it does nothing while `Level` is 0.
    follows_level: bool,
}

impl EffectSort {
    const fn adding(name: &'static str, keys: &'static str, follows_level: bool) -> EffectSort {
        EffectSort { name, keys, power: |count| 100.0 + count, follows_level }
    }
}

/// The sorts that are piled on one entity.
pub const EFFECT_SORTS: &[EffectSort] = &[
    EffectSort::adding("plain", "modifiers = [{ attribute = 'Power', add = 1 }]", false),
    EffectSort::adding(
        "conditional",
        "modifiers = [{ attribute = 'Power', add = 1, when = 'Level > 0' }]",
        true,
    ),
    EffectSort::adding("live", "modifiers = [{ attribute = 'Power', add = 'Level' }]", true),
    EffectSort {
        name: "compound",
        keys: "modifiers = [{ attribute = 'Power', multiply_compound = 1.0001 }]",
        power: |count| 100.0 * 1.0001_f64.powf(count),
        follows_level: false,
    },
    EffectSort::adding("while", "while = 'Level > 0'\nmodifiers = [{ attribute = 'Power', add = 1 }]", true),
];

fn spawn_many(world: &mut World, count: usize) -> Vec<Entity> {
    (0..count).map(|_| world.spawn(Spawn::any()).unwrap()).collect()
}

/// Applies `count` effects to one entity, turns their condition off and on, and removes them oldest first.
pub fn effects(sort: &'static EffectSort, count: usize, reads_after_each: bool) -> Runner {
    let rules =
        rules(&["Power = 100", "Level = 1"], &format!("[effects.Boon]\nduration = 60\n{}", sort.keys));
    let [power, level] = ["Power", "Level"].map(|name| rules.attribute(name).unwrap());
    let (mut world, boon) = (World::new(&rules).unwrap(), rules.effect("Boon").unwrap());
    let (entity, mut handles) = (world.spawn(Spawn::any()).unwrap(), Vec::with_capacity(count));
    // Each compound product is rounded to six places, so that sort drifts from the exact power.
    let drift = if (sort.power)(1.0) == 101.0 { 0.0 } else { 1e-3 };
    let expected: Vec<_> = (0..=count).map(|count| (sort.power)(count as f64)).collect();
    let check = move |world: &World, count: usize| {
        let value = world.value(entity, power).unwrap().to_f64();
        assert!((value - expected[count]).abs() <= expected[count] * drift, "{value} under {count} effects");
    };
    Runner::repeat(1, move || {
        for applied in 1..=count {
            handles.push(world.apply(Application::of(boon), entity).unwrap().unwrap());
            if reads_after_each {
                check(&world, applied);
            }
        }
        world.set_base(entity, level, 0).unwrap();
        check(&world, if sort.follows_level { 0 } else { count });
        world.set_base(entity, level, 1).unwrap();
        check(&world, count);
        for (handle, left) in handles.drain(..).zip((0..count).rev()) {
            world.remove_effect(handle).unwrap();
            if reads_after_each || left == 0 {
                check(&world, left);
            }
        }
        drain(&mut world);
    })
}

/// Changes an attribute that live effects on `count` other entities read, then reads them all.
pub fn dependents(count: usize) -> Runner {
    let rules = rules(
        &["Power = 100", "Level = 1"],
        "effects.Aura = { duration = 'infinite', modifiers = [{ attribute = 'Power', add = 'source.Level' }] }",
    );
    let [power, level] = ["Power", "Level"].map(|name| rules.attribute(name).unwrap());
    let mut world = World::new(&rules).unwrap();
    let (source, targets) = (world.spawn(Spawn::any()).unwrap(), spawn_many(&mut world, count));
    for &target in &targets {
        world.apply(Application::of(rules.effect("Aura").unwrap()).source(source), target).unwrap();
    }
    let mut new_level = 1;
    Runner::repeat(1, move || {
        new_level = new_level % 9 + 1;
        world.set_base(source, level, new_level).unwrap();
        assert_eq!(sweep(&world, &targets, power), millionths(i64::from(100 + new_level) * count as i64));
        drain(&mut world);
    })
}

/// Provinces that read their owner and are summed by it.
fn realm_rules() -> Rules {
    rules(
        &["Power = 100", "Rate = 2", "Tax = 'Power * owner.Rate'", "Income = 'sum(owner, Tax)'"],
        "relations.owner = {}
        kinds.country.attributes = ['Rate', 'Income']
        kinds.province.attributes = ['Tax']",
    )
}

fn spawn_provinces(world: &mut World, count: usize) -> Vec<Entity> {
    let province = world.rules().kind("province").unwrap();
    (0..count).map(|_| world.spawn(province).unwrap()).collect()
}

fn found_country(world: &mut World, provinces: &[Entity]) -> Entity {
    let (kind, owner) = (world.rules().kind("country").unwrap(), world.rules().relation("owner").unwrap());
    let country = world.spawn(kind).unwrap();
    provinces.iter().for_each(|&province| world.link(province, owner, country).unwrap());
    country
}

/// Despawns a country whose provinces inherit from it and read it.
pub fn despawn(count: usize) -> Runner {
    let rules = realm_rules();
    let (mut world, power) = (World::new(&rules).unwrap(), rules.attribute("Power").unwrap());
    let (provinces, income) = (spawn_provinces(&mut world, count), rules.attribute("Income").unwrap());
    Runner::staged(move |meter| {
        let country = found_country(&mut world, &provinces);
        world.add_modifier(country, Modifier::add(power, 1)).unwrap();
        assert_eq!(world.value(country, income).unwrap(), Num::from_int(202 * count as i64));
        meter.time(|| {
            world.despawn(country).unwrap();
            drain(&mut world);
        });
        assert_eq!(sweep(&world, &provinces, power), millionths(100 * count as i64));
    })
}

/// Changes one province and reads its country's sum.
pub fn sum(count: usize) -> Runner {
    let rules = realm_rules();
    let [power, income] = ["Power", "Income"].map(|name| rules.attribute(name).unwrap());
    let mut world = World::new(&rules).unwrap();
    let provinces = spawn_provinces(&mut world, count);
    let (country, mut changes) = (found_country(&mut world, &provinces), 0);
    Runner::repeat(1, move || {
        world.set_base(provinces[changes % count], power, 101 + (changes / count) as i32).unwrap();
        changes += 1;
        assert_eq!(world.value(country, income).unwrap(), Num::from_int(2 * (100 * count + changes) as i64));
        drain(&mut world);
    })
}

/// Advances to the instant at which `count` effects expire.
pub fn timers(count: usize) -> Runner {
    let rules = rules(
        &["Power = 100"],
        "effects.Boon = { duration = 1, modifiers = [{ attribute = 'Power', add = 1 }] }",
    );
    let (power, boon) = (rules.attribute("Power").unwrap(), rules.effect("Boon").unwrap());
    let mut world = World::new(&rules).unwrap();
    let entities = spawn_many(&mut world, count);
    Runner::staged(move |meter| {
        for &entity in &entities {
            world.apply(Application::of(boon), entity).unwrap();
        }
        drain(&mut world);
        assert_eq!(sweep(&world, &entities, power), millionths(101 * count as i64));
        meter.time(|| {
            world.advance(1).unwrap();
            drain(&mut world);
        });
        assert_eq!(sweep(&world, &entities, power), millionths(100 * count as i64));
    })
}

/// Gives ten entities a modifier of one origin and removes it by origin. Every entity has one of another origin.
pub fn origin(count: usize) -> Runner {
    let rules = rules(&["Power = 100"], "tags = ['Building']");
    let (power, building) = (rules.attribute("Power").unwrap(), rules.tag("Building").unwrap());
    let built = move |number: usize| Modifier::add(power, 1).origin(Origin::new(building, number as u64));
    let mut world = World::new(&rules).unwrap();
    let entities = spawn_many(&mut world, count);
    for (number, &entity) in entities.iter().enumerate() {
        world.add_modifier(entity, built(number)).unwrap();
    }
    Runner::repeat(1, move || {
        for &entity in entities.iter().step_by(count / 10) {
            world.add_modifier(entity, built(count)).unwrap();
        }
        assert_eq!(world.remove_origin(Origin::new(building, count as u64)).unwrap(), 10);
        assert_eq!(world.value(entities[0], power).unwrap(), Num::from(101));
        drain(&mut world);
    })
}

/// The life of 1,000 entities with five attributes, in rules with `attributes` of them and five times the tags.
pub fn wide(attributes: usize) -> Runner {
    let mut text = String::from("tags = [");
    (0..attributes * 5).for_each(|index| write!(text, "'Family{}.Tag{index}', ", index / 50).unwrap());
    text.push_str(
        "]
        kinds.small.attributes = ['Stat0', 'Stat1', 'Stat2', 'Stat3', 'Stat4']
        [effects.Boon]
        duration = 60
        grants = ['Family0.Tag1']
        modifiers = [{ attribute = 'Stat0', add = 1, when = 'has(Family1)' }]
        [attributes]\n",
    );
    (0..attributes).for_each(|index| writeln!(text, "Stat{index} = 100").unwrap());
    let rules = Rules::parse(&text).unwrap_or_else(|error| panic!("{error}"));
    let (kind, boon) = (rules.kind("small").unwrap(), rules.effect("Boon").unwrap());
    let (stat, tag) = (rules.attribute("Stat0").unwrap(), rules.tag("Family1.Tag50").unwrap());
    let (mut world, mut entities) = (World::new(&rules).unwrap(), Vec::new());
    Runner::repeat(1, move || {
        for _ in 0..1_000 {
            let entity = world.spawn(kind).unwrap();
            world.apply(Application::of(boon), entity).unwrap();
            world.add_tag(entity, tag, 1).unwrap();
            entities.push(entity);
        }
        assert_eq!(sweep(&world, &entities, stat), millionths(101_000));
        entities.drain(..).for_each(|entity| world.despawn(entity).unwrap());
        drain(&mut world);
    })
}
