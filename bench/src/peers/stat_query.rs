//! bevy_stat_query, with its maps in a plain vector and an attribute's modifiers folded into one entry.

use std::hint::black_box;

use bevy_stat_query::operations::StatOperation::{Add, Mul};
use bevy_stat_query::types::StatFloatAdditive;
use bevy_stat_query::{
    Qualifier, QualifierQuery, Querier, Stat, StatEntities, StatEntity, StatMap, StatStream, StatValue,
    StatValuePair,
};
use older_bevy_ecs::entity::Entity;
use older_bevy_ecs::system::SystemState;
use older_bevy_ecs::world::World;

use super::{checksum, province_checksums, read_checksum, share};
use crate::job::{self, BATCH, ENTITIES};
use crate::measure::Runner;

#[derive(Debug, Clone, Copy, Stat)]
#[stat(value = "StatFloatAdditive<f32>")]
#[rustfmt::skip]
enum Stats {
    Power, Vitality, MaxHealth, Toughness, Threat, Other5, Other6, Other7, Other8, Other9,
    Other10, Other11, Other12, Other13, Other14, Other15, Other16, Other17, Other18, Other19,
}

type Map = StatMap<u32>;

const PLAIN: Qualifier<u32> = Qualifier { all_of: 0, any_of: 0 };

fn plain(power: i32) -> Map {
    let base = |stat| match stat {
        Stats::Power => power as f32,
        Stats::MaxHealth | Stats::Toughness | Stats::Threat => 0.0,
        _ => 10.0,
    };
    Stats::values().into_iter().map(|stat| (PLAIN, stat, StatFloatAdditive::from_base(base(stat)))).collect()
}

fn modified(entity: usize) -> Map {
    let mut map = plain(job::base(entity));
    job::FLATS.into_iter().for_each(|flat| map.modify(PLAIN, Stats::Power, Add(flat as f32)));
    job::PERCENTS.into_iter().for_each(|percent| map.modify(PLAIN, Stats::Power, Mul(share(percent))));
    map
}

fn power(map: &Map) -> f32 {
    map.get_evaled(&PLAIN, &Stats::Power).unwrap()
}

fn maps() -> Vec<Map> {
    (0..ENTITIES).map(modified).collect()
}

pub fn read() -> Runner {
    let (maps, total) = (maps(), read_checksum());
    Runner::repeat(ENTITIES, move || assert_eq!(checksum(black_box(&maps).iter().map(power)), total))
}

pub fn memory() -> Runner {
    Runner::weigh(ENTITIES, maps)
}

pub fn modify() -> Runner {
    let mut map = modified(0);
    let [without, with] = [0, job::EXTRA].map(|extra| job::modified(job::base(0) + extra) as f32);
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH {
            for (change, expected) in [(job::EXTRA, with), (-job::EXTRA, without)] {
                map.modify(PLAIN, Stats::Power, Add(change as f32));
                assert!(power(black_box(&map)) == expected);
            }
        }
    })
}

/// Its formulas are Rust code that queries other stats.
struct Formulas;

impl StatStream for Formulas {
    type Qualifier = u32;

    fn stream_stat(
        &self,
        entity: Entity,
        query: &QualifierQuery<u32>,
        pair: &mut StatValuePair,
        querier: Querier<u32>,
    ) {
        let read = |stat| querier.eval_stat(entity, query, &stat).unwrap();
        match pair.cast::<Stats>() {
            Some((Stats::MaxHealth, value)) => value.add(50.0 + read(Stats::Vitality) * 10.0),
            Some((Stats::Toughness, value)) => value.add(read(Stats::MaxHealth) * 2.0 + 5.0),
            Some((Stats::Threat, value)) => value.add(read(Stats::Toughness) * 3.0 - 1.0),
            _ => {}
        }
    }
}

pub fn derive() -> Runner {
    let (mut world, mut map) = (World::new(), plain(0));
    let entity = world.spawn(StatEntity).id();
    let mut state = SystemState::<StatEntities<u32>>::new(&mut world);
    Runner::repeat(BATCH, move || {
        let entities = state.get_mut(&mut world);
        for base in 0..BATCH as i32 {
            map.insert_base(PLAIN, Stats::Vitality, base as f32);
            let querier = entities.join(black_box(&map)).join(Formulas);
            let threat = querier.eval_stat(entity, &QualifierQuery::none(), &Stats::Threat);
            assert!(threat == Some(job::derived(base) as f32));
        }
    })
}

/// It caches nothing: each read joins the province's entry with its country's.
struct Realm {
    country: Map,
    provinces: Vec<Map>,
}

impl Realm {
    fn new(provinces: usize) -> Realm {
        Realm { country: plain(0), provinces: (0..provinces).map(|index| plain(job::base(index))).collect() }
    }

    fn change(&mut self, sign: f32) {
        black_box(self).country.modify(PLAIN, Stats::Power, Mul(sign * share(job::COUNTRY_PERCENT)));
    }

    fn change_and_read(&mut self, [without, with]: [u64; 2]) {
        for (sign, total) in [(1.0, with), (-1.0, without)] {
            self.change(sign);
            let entry = |map: &Map| *map.get(&PLAIN, &Stats::Power).unwrap();
            let values =
                self.provinces.iter().map(|province| entry(province).with_join(entry(&self.country)).eval());
            assert_eq!(checksum(values), total);
        }
    }
}

pub fn scope(provinces: usize) -> Runner {
    let (mut realm, totals) = (Realm::new(provinces), province_checksums(provinces));
    Runner::metered(2, move |rounds, meter| {
        meter.time(|| (0..rounds).for_each(|_| [1.0, -1.0].into_iter().for_each(|sign| realm.change(sign))));
        realm.change_and_read(totals);
    })
}

pub fn scope_read() -> Runner {
    let (mut realm, totals) = (Realm::new(ENTITIES), province_checksums(ENTITIES));
    Runner::repeat(2, move || realm.change_and_read(totals))
}
