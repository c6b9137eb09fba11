//! game_stat, with a column for each attribute and no modifier on the heap.

use std::hint::black_box;

use game_stat::prelude::{Stat, StatModifier, StatModifierHandle};

use super::{checksum, province_checksums, share};
use crate::job::{self, ATTRIBUTES, BATCH, ENTITIES};
use crate::measure::Runner;

/// A modifier lasts as long as its handle.
fn modified<const ROOM: usize>(base: i32) -> (Stat<ROOM>, [StatModifierHandle; 8]) {
    let mut stat = Stat::from(base);
    let flats = job::FLATS.map(|flat| StatModifier::Flat(flat as f32));
    let modifiers = [flats, job::PERCENTS.map(|percent| StatModifier::PercentAdd(share(percent)))].concat();
    let handles = std::array::from_fn(|index| stat.add_modifier(modifiers[index]));
    (stat, handles)
}

/// Its percentages multiply one another, so its results differ from the others'.
fn expected(base: i32) -> f32 {
    let sum = (base + job::FLATS.iter().sum::<i32>()) as f32;
    job::PERCENTS.iter().fold(sum, |value, &percent| value * (1.0 + share(percent)))
}

struct Columns {
    power: Vec<Stat<8>>,
    _handles: Vec<[StatModifierHandle; 8]>,
    _others: Vec<Stat<0>>,
}

fn columns() -> Columns {
    let (power, handles) = (0..ENTITIES).map(|entity| modified(job::base(entity))).unzip();
    Columns { power, _handles: handles, _others: vec![Stat::new(10.0); ENTITIES * (ATTRIBUTES - 1)] }
}

pub fn read() -> Runner {
    let (columns, total) = (columns(), checksum((0..ENTITIES).map(|entity| expected(job::base(entity)))));
    Runner::repeat(ENTITIES, move || {
        assert_eq!(checksum(black_box(&columns).power.iter().map(Stat::value)), total)
    })
}

pub fn memory() -> Runner {
    Runner::weigh(ENTITIES, columns)
}

pub fn modify() -> Runner {
    let mut held = modified::<9>(job::base(0));
    let [without, with] = [0, job::EXTRA].map(|extra| expected(job::base(0) + extra));
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH {
            let (stat, _) = black_box(&mut held);
            let extra = stat.add_modifier(StatModifier::Flat(job::EXTRA as f32));
            assert!(stat.value() == with);
            drop(extra);
            assert!(stat.value() == without);
        }
    })
}

/// It has no scopes: the game passes each province's value through the country's modifiers.
struct Realm {
    country: Stat<2>,
    provinces: Vec<Stat<2>>,
}

impl Realm {
    fn new(provinces: usize) -> Realm {
        Realm {
            country: Stat::new(0.0),
            provinces: (0..provinces).map(|index| job::base(index).into()).collect(),
        }
    }

    fn modify(&mut self) -> StatModifierHandle {
        black_box(self).country.add_modifier(StatModifier::PercentAdd(share(job::COUNTRY_PERCENT)))
    }

    fn sweep(&self) -> u64 {
        checksum(
            black_box(self).provinces.iter().map(|province| self.country.value_with_base(province.value())),
        )
    }

    fn change_and_read(&mut self, [without, with]: [u64; 2]) {
        let handle = self.modify();
        assert_eq!(self.sweep(), with);
        drop(handle);
        assert_eq!(self.sweep(), without);
    }
}

pub fn scope(provinces: usize) -> Runner {
    let (mut realm, totals) = (Realm::new(provinces), province_checksums(provinces));
    Runner::metered(2, move |rounds, meter| {
        meter.time(|| (0..rounds).for_each(|_| drop(realm.modify())));
        realm.change_and_read(totals);
    })
}

pub fn scope_read() -> Runner {
    let (mut realm, totals) = (Realm::new(ENTITIES), province_checksums(ENTITIES));
    Runner::repeat(2, move || realm.change_and_read(totals))
}
