//! bevy_gauge, with interned ids, compiled expressions and one system's access for a whole round.

use std::hint::black_box;

use bevy::ecs::system::SystemState;
use bevy::prelude::{App, Entity, World};
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::context::AttributeContext;
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Expr, Modifier};

use super::{checksum, province_checksums, read_checksum, share};
use crate::job::{self, ATTRIBUTES, BATCH, ENTITIES};
use crate::measure::Runner;

struct Game {
    world: World,
    state: SystemState<AttributesMut<'static, 'static>>,
}

impl Game {
    fn new() -> Game {
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let mut world = std::mem::take(app.world_mut());
        Game { state: SystemState::new(&mut world), world }
    }

    fn attributes(&mut self) -> AttributesMut<'_, '_> {
        self.state.get_mut(&mut self.world).unwrap()
    }

    /// Spawns an entity with these bases and formulas, padded to twenty attributes.
    fn spawn(&mut self, bases: &[(&str, i32)], formulas: &[(&str, &str)]) -> Entity {
        let entity = self.world.spawn(Attributes::new()).id();
        let mut attributes = self.attributes();
        bases.iter().for_each(|&(name, base)| attributes.set_base(entity, name, base as f32));
        formulas.iter().for_each(|(name, text)| attributes.add_expr_modifier(entity, name, text).unwrap());
        for index in bases.len() + formulas.len()..ATTRIBUTES {
            attributes.set_base(entity, &format!("Other{index}"), 10.0);
        }
        entity
    }

    /// An attribute either sums or multiplies, so flat and percent modifiers need one each.
    fn spawn_modified(&mut self, index: usize) -> Entity {
        let entity = self.spawn(&[("Flat", job::base(index)), ("Factor", 1)], &[("Power", "Flat * Factor")]);
        let mut attributes = self.attributes();
        job::FLATS.into_iter().for_each(|flat| attributes.add_modifier(entity, "Flat", flat as f32));
        job::PERCENTS
            .into_iter()
            .for_each(|percent| attributes.add_modifier(entity, "Factor", share(percent)));
        entity
    }

    fn crowd() -> Game {
        let mut game = Game::new();
        for index in 0..ENTITIES {
            game.spawn_modified(index);
        }
        game
    }
}

fn id(name: &str) -> AttributeId {
    Interner::global().get_or_intern(name)
}

fn get(attributes: &AttributesMut, entity: Entity, id: AttributeId) -> f32 {
    attributes.get_attributes(entity).unwrap().get(id)
}

pub fn read() -> Runner {
    let mut world = Game::crowd().world;
    let (mut query, power, total) = (world.query::<&Attributes>(), id("Power"), read_checksum());
    Runner::repeat(ENTITIES, move || {
        assert_eq!(checksum(query.iter(black_box(&world)).map(|attributes| attributes.get(power))), total);
    })
}

pub fn memory() -> Runner {
    Runner::weigh(ENTITIES, Game::crowd)
}

pub fn modify() -> Runner {
    let mut game = Game::new();
    let (entity, power, extra) = (game.spawn_modified(0), id("Power"), Modifier::Flat(job::EXTRA as f32));
    let [without, with] = [0, job::EXTRA].map(|extra| job::modified(job::base(0) + extra) as f32);
    Runner::repeat(BATCH, move || {
        let mut attributes = game.attributes();
        for _ in 0..BATCH {
            attributes.add_modifier(entity, "Flat", extra.clone());
            assert!(get(&attributes, entity, power) == with);
            attributes.remove_modifier(entity, "Flat", &extra);
            assert!(get(&attributes, entity, power) == without);
        }
    })
}

pub fn derive() -> Runner {
    let chain = [
        ("MaxHealth", "50 + Vitality * 10"),
        ("Toughness", "MaxHealth * 2 + 5"),
        ("Threat", "Toughness * 3 - 1"),
    ];
    let mut game = Game::new();
    let (entity, threat) = (game.spawn(&[("Vitality", 10)], &chain), id("Threat"));
    Runner::repeat(BATCH, move || {
        let mut attributes = game.attributes();
        for base in 0..BATCH as i32 {
            attributes.set_base(entity, "Vitality", base as f32);
            assert!(get(&attributes, entity, threat) == job::derived(base) as f32);
        }
    })
}

/// Its own instant effects compile their formula at each hit, and its roles copy all the target's values.
/// This does neither.
pub fn hit() -> Runner {
    let mut game = Game::new();
    let bases = [("Attack", job::ATTACK), ("Defense", job::DEFENSE), ("Health", job::HEALTH)];
    let [attacker, defender] = [(); 2].map(|()| game.spawn(&bases, &[]));
    let [attack, defense, health] = bases.map(|(name, _)| id(name));
    let formula = Expr::compile("Attack * 100 / (100 + Defense)", None).unwrap();
    let mut context = AttributeContext::new();
    Runner::repeat(BATCH, move || {
        let mut attributes = game.attributes();
        attributes.set_base(defender, "Health", job::HEALTH as f32);
        for _ in 0..BATCH {
            let target = attributes.get_attributes(defender).unwrap();
            context.set(attack, get(&attributes, attacker, attack));
            context.set(defense, target.get(defense));
            let left = (target.get(health) - formula.evaluate(&context)).max(0.0);
            attributes.set_base(defender, "Health", left);
        }
        assert_eq!(get(&attributes, defender, health), job::HEALTH_LEFT as f32);
    })
}

/// A change on the country recomputes every province at once.
pub fn scope(count: usize, times_reads: bool) -> Runner {
    let mut game = Game::new();
    let country = game.spawn(&[("Factor", 1)], &[]);
    let spawn = |index| {
        let province = game.spawn(&[("Flat", job::base(index))], &[("Power", "Flat * Factor@Owner")]);
        game.attributes().register_source(province, "Owner", country);
        province
    };
    let provinces: Vec<_> = (0..count).map(spawn).collect();
    let (power, modifier) = (id("Power"), Modifier::Flat(share(job::COUNTRY_PERCENT)));
    let [without, with] = province_checksums(count);
    Runner::metered(2, move |rounds, meter| {
        let mut attributes = game.attributes();
        let sweep =
            |attributes: &AttributesMut| checksum(provinces.iter().map(|&it| get(attributes, it, power)));
        let mut round = |reads: bool| {
            attributes.add_modifier(country, "Factor", modifier.clone());
            assert!(!reads || sweep(&attributes) == with);
            attributes.remove_modifier(country, "Factor", &modifier);
            assert!(!reads || sweep(&attributes) == without);
        };
        meter.time(|| (0..rounds).for_each(|_| round(times_reads)));
        if !times_reads {
            round(true);
        }
    })
}
