//! Hand-written arrays of millionths, each doing one workload and nothing else.

pub mod arpg;
mod fighter;

use std::hint::black_box;

use crate::job::{self, ATTRIBUTES, BATCH, ENTITIES, FRAMES};
use crate::measure::Runner;

const ONE: i64 = 1_000_000;

fn fixed(whole: i32) -> i64 {
    i64::from(whole) * ONE
}

#[derive(Clone, Copy)]
enum Modifier {
    Flat(i64),
    Share(i64),
}

fn eight_modifiers() -> Vec<Modifier> {
    let flats = job::FLATS.map(|flat| Modifier::Flat(fixed(flat)));
    [flats, job::PERCENTS.map(|percent| Modifier::Share(fixed(percent) / 100))].concat()
}

fn value(base: i64, modifiers: &[Modifier]) -> i64 {
    let (sum, factor) = modifiers.iter().fold((base, ONE), |(sum, factor), modifier| match modifier {
        Modifier::Flat(flat) => (sum + flat, factor),
        Modifier::Share(share) => (sum, factor + share),
    });
    sum * factor / ONE
}

/// Each attribute's bases and values, a column of entities apiece. The first attribute has the modifiers.
struct Columns {
    _bases: Vec<Vec<i64>>,
    _modifiers: Vec<Modifier>,
    values: Vec<Vec<i64>>,
}

fn columns() -> Columns {
    let bases = vec![(0..ENTITIES).map(|entity| fixed(job::base(entity))).collect::<Vec<_>>(); ATTRIBUTES];
    let (modifiers, mut values) = (eight_modifiers().repeat(ENTITIES), bases.clone());
    for (cached, modifiers) in values[0].iter_mut().zip(modifiers.chunks(8)) {
        *cached = value(*cached, modifiers);
    }
    Columns { _bases: bases, _modifiers: modifiers, values }
}

/// Sums a column of cached values.
pub fn read() -> Runner {
    let (columns, total) = (columns(), job::read_total() * ONE);
    Runner::repeat(ENTITIES, move || assert_eq!(black_box(&columns).values[0].iter().sum::<i64>(), total))
}

/// The columns that `read` sweeps.
pub fn memory() -> Runner {
    Runner::weigh(ENTITIES, columns)
}

/// Pushes and pops a modifier, and folds the list for each read.
pub fn modify() -> Runner {
    let (base, mut modifiers) = (job::base(0), eight_modifiers());
    let [without, with] = [base, base + job::EXTRA].map(|base| fixed(job::modified(base)));
    Runner::repeat(BATCH, move || {
        for _ in 0..BATCH {
            modifiers.push(Modifier::Flat(fixed(job::EXTRA)));
            assert!(value(fixed(base), black_box(&modifiers)) == with);
            modifiers.pop();
            assert!(value(fixed(base), black_box(&modifiers)) == without);
        }
    })
}

/// The three formulas as Rust, with factors that the compiler cannot see.
pub fn derive() -> Runner {
    let mut values = [0; ATTRIBUTES];
    Runner::repeat(BATCH, move || {
        let factors = black_box([10, 2, 3].map(fixed));
        for vitality in 0..BATCH as i32 {
            values[0] = fixed(vitality);
            let values = black_box(&mut values);
            values[1] = fixed(50) + values[0] * factors[0] / ONE;
            values[2] = values[1] * factors[1] / ONE + fixed(5);
            values[3] = values[2] * factors[2] / ONE - ONE;
            assert!(values[3] == fixed(job::derived(vitality)));
        }
    })
}

/// One product, one quotient and a bounded subtraction.
pub fn hit() -> Runner {
    Runner::repeat(BATCH, move || {
        let mut numbers = [job::ATTACK, job::DEFENSE, job::HEALTH].map(fixed);
        for _ in 0..BATCH {
            let [attack, defense, health] = black_box(&mut numbers);
            *health = (*health - *attack * 100 * ONE / (fixed(100) + *defense)).max(0);
        }
        assert_eq!(numbers[2], fixed(job::HEALTH_LEFT));
    })
}

/// A timer wheel with a slot for each frame of the second.
pub fn tick() -> Runner {
    let wheel: Vec<Vec<usize>> =
        (0..FRAMES).map(|frame| (frame..ENTITIES).step_by(FRAMES).collect()).collect();
    let mut expected = fixed(job::LASTING_HEALTH);
    let (mut health, damage) = (vec![expected; ENTITIES], vec![ONE; ENTITIES]);
    Runner::metered(FRAMES, move |seconds, meter| {
        meter.time(|| {
            for due in wheel.iter().cycle().take(seconds * FRAMES) {
                let health = black_box(&mut health);
                due.iter().for_each(|&entity| health[entity] = (health[entity] - damage[entity]).max(0));
            }
        });
        expected -= seconds as i64 * ONE;
        assert!(health.iter().all(|&health| health == expected));
    })
}

/// A country keeps one factor, which its provinces multiply by as they are read.
struct Country {
    factor: i64,
    provinces: Vec<i64>,
}

impl Country {
    fn new(provinces: usize) -> Country {
        Country {
            factor: ONE,
            provinces: (0..provinces).map(|province| fixed(job::base(province))).collect(),
        }
    }

    fn change(&mut self, sign: i64) {
        black_box(self).factor += sign * fixed(job::COUNTRY_PERCENT) / 100;
    }

    fn total(&self) -> i64 {
        self.provinces.iter().map(|base| base * self.factor / ONE).sum()
    }
}

/// Changes the country's factor.
pub fn scope(provinces: usize) -> Runner {
    let (mut country, totals) = (Country::new(provinces), job::province_totals(provinces));
    Runner::metered(2, move |rounds, meter| {
        meter.time(|| (0..rounds).for_each(|_| [1, -1].into_iter().for_each(|sign| country.change(sign))));
        assert_eq!(country.total(), totals[0] * ONE);
    })
}

/// Changes it, then reads every province.
pub fn scope_read() -> Runner {
    let (mut country, [without, with]) = (Country::new(ENTITIES), job::province_totals(ENTITIES));
    Runner::repeat(2, move || {
        for (sign, total) in [(1, with), (-1, without)] {
            country.change(sign);
            assert_eq!(black_box(&country).total(), total * ONE);
        }
    })
}

/// Copies 1,000 bytes for each entity, out and back.
pub fn snapshot() -> Runner {
    let mut state = vec![1_u8; job::SNAPSHOT_ENTITIES * 1_000];
    let mut copy = vec![0; state.len()];
    Runner::repeat(1, move || {
        copy.copy_from_slice(black_box(&state));
        black_box(&mut state)[0] = 2;
        state.copy_from_slice(black_box(&copy));
        assert_eq!(black_box(&state)[0], 1);
    })
}
