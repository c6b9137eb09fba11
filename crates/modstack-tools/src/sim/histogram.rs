//! Sorts values into bins of equal width.

use std::collections::BTreeMap;

use modstack::Num;
use serde::Serialize;

use crate::report::Exact;

const BINS: i128 = 20;

/// The values from `from` up to, but not including, `to`. Where the two are equal, that one value.
#[derive(Serialize)]
pub struct Bin {
    pub from: Exact,
    pub to: Exact,
    pub count: u64,
}

/// Results in games often lie on a grid (whole hits, ticks of 0.8 s). A width that is a multiple of the grid's
/// gives each bin as many possible values as the next, so the bars show no pattern that is not there.
pub fn histogram(counts: &BTreeMap<Num, u64>) -> Option<Vec<Bin>> {
    let raw = |value: &Num| i128::from(value.raw());
    let (min, max) = (raw(counts.first_key_value()?.0), raw(counts.last_key_value()?.0));
    let grid = counts.keys().fold(0, |grid, value| greatest_common_divisor(grid, raw(value) - min)).max(1);

    let one_value_each = (max - min) / grid < BINS;
    let (start, width) = match round_width_above((max - min) / BINS) {
        _ if one_value_each => (min, grid),
        round if round % grid == 0 => (min.div_euclid(round) * round, round),
        round => (min, (round / grid + 1) * grid),
    };
    let mut bins: Vec<Bin> = (0..=(max - start) / width)
        .map(|index| start + index * width)
        .map(|from| Bin {
            from: Exact::of_raw(from),
            to: Exact::of_raw(if one_value_each { from } else { from + width }),
            count: 0,
        })
        .collect();
    for (value, count) in counts {
        bins[((raw(value) - start) / width) as usize].count += count;
    }
    Some(bins)
}

/// The first of 1, 2, 5, 10, 20… that is above `least`.
pub(super) fn round_width_above(least: i128) -> i128 {
    let power = 10_i128.pow(least.max(1).ilog10());
    [1, 2, 5].map(|digit| digit * power).into_iter().find(|&width| width > least).unwrap_or(10 * power)
}

fn greatest_common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bins(values: impl IntoIterator<Item = i64>) -> Vec<(i64, i64, u64)> {
        let counts = values.into_iter().map(|value| (Num::from_int(value), 1)).collect();
        histogram(&counts)
            .unwrap()
            .iter()
            .map(|bin| (bin.from.0.to_int(), bin.to.0.to_int(), bin.count))
            .collect()
    }

    #[test]
    fn few_values_have_a_bin_each_and_gaps_show() {
        assert_eq!(bins([7]), [(7, 7, 1)]);
        assert_eq!(bins([-3, 0, 6]), [(-3, -3, 1), (0, 0, 1), (3, 3, 0), (6, 6, 1)]);
    }

    #[test]
    fn an_even_spread_gives_even_bars() {
        assert!(bins(0..100).iter().all(|&(from, to, count)| to - from == 5 && count == 5));
        assert!(bins((0..60).map(|index| index * 3)).iter().all(|&(_, _, count)| count == 4));
    }
}
