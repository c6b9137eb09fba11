//! Statistics of the values that one line printed.

use std::collections::BTreeMap;

use modstack::Num;
use serde::Serialize;

use super::histogram::{Bin, histogram};
use crate::report::Exact;

/// How often each value came.
#[derive(Clone, Default)]
pub struct Samples(BTreeMap<Num, u64>);

#[derive(Serialize)]
pub struct Summary {
    pub samples: u64,
    pub mean: Exact,
    /// The standard deviation of the samples themselves, so divided by their number.
    pub sd: Exact,
    pub min: Exact,
    pub p5: Exact,
    pub p25: Exact,
    pub p50: Exact,
    pub p75: Exact,
    pub p95: Exact,
    pub max: Exact,
    pub histogram: Vec<Bin>,
}

impl Summary {
    pub const COLUMNS: [&str; 9] = ["mean", "sd", "min", "p5", "p25", "p50", "p75", "p95", "max"];

    pub fn columns(&self) -> [Num; 9] {
        [self.mean, self.sd, self.min, self.p5, self.p25, self.p50, self.p75, self.p95, self.max]
            .map(|exact| exact.0)
    }
}

impl Samples {
    pub fn add(&mut self, value: Num) {
        *self.0.entry(value).or_default() += 1;
    }

    pub fn merge(&mut self, other: Samples) {
        for (value, count) in other.0 {
            *self.0.entry(value).or_default() += count;
        }
    }

    pub fn summary(&self) -> Option<Summary> {
        let samples: u64 = self.0.values().sum();
        let total: i128 =
            self.0.iter().map(|(value, &count)| i128::from(value.raw()) * i128::from(count)).sum();
        let half = i128::from(samples / 2) * total.signum();
        let mean = (total + half).checked_div(samples.into())?;
        let square = |(value, &count): (&Num, &u64)| {
            let distance = (i128::from(value.raw()) - mean) as f64;
            distance * distance * count as f64
        };
        let variance = self.0.iter().map(square).sum::<f64>() / samples as f64;
        let at = |percent| self.percentile(samples, percent).map(Exact);
        Some(Summary {
            samples,
            mean: Exact(Num::from_raw(mean as i64)),
            sd: Exact(Num::from_raw(variance.sqrt().round() as i64)),
            min: at(0)?,
            p5: at(5)?,
            p25: at(25)?,
            p50: at(50)?,
            p75: at(75)?,
            p95: at(95)?,
            max: at(100)?,
            histogram: histogram(&self.0)?,
        })
    }

    /// The smallest value that at least `percent` per cent of the samples do not exceed.
    fn percentile(&self, samples: u64, percent: u128) -> Option<Num> {
        let rank = (u128::from(samples) * percent).div_ceil(100);
        let mut seen = 0;
        self.0.iter().find_map(|(&value, &count)| {
            seen += u128::from(count);
            (seen >= rank).then_some(value)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(values: impl IntoIterator<Item = Num>) -> Option<Summary> {
        let mut samples = Samples::default();
        values.into_iter().for_each(|value| samples.add(value));
        samples.summary()
    }

    #[test]
    fn one_to_a_hundred() {
        let columns =
            summary((1..=100).map(Num::from_int)).unwrap().columns().map(|number| number.to_string());
        assert_eq!(columns, ["50.5", "28.86607", "1", "5", "25", "50", "75", "95", "100"]);
    }

    #[test]
    fn no_samples_have_no_summary() {
        assert!(summary([]).is_none());
    }

    #[test]
    fn the_extremes_do_not_overflow() {
        let summary = summary([Num::MIN, Num::MAX, Num::MAX, Num::MAX]).unwrap();
        assert_eq!(summary.mean.0.raw(), i64::MAX / 2);
        assert_eq!(summary.histogram.iter().map(|bin| bin.count).sum::<u64>(), 4);
    }
}
