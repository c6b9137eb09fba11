//! Statistics of the values that one line printed.

use std::collections::BTreeMap;

use modstack::Num;
use serde::Serialize;

use super::histogram::{Bin, histogram};
use super::interval::{self, RISK};
use crate::report::Exact;

/// What a line printed in one run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tally {
    /// In millionths.
    pub total: i128,
    pub count: u64,
}

impl Tally {
    pub fn add(&mut self, value: Num) {
        self.total += i128::from(value.raw());
        self.count += 1;
    }

    /// In millionths.
    pub fn mean(self) -> Option<i128> {
        (self.total + i128::from(self.count / 2) * self.total.signum()).checked_div(self.count.into())
    }
}

#[derive(Clone, Default)]
pub struct Samples {
    /// How often each value came.
    values: BTreeMap<Num, u64>,
    /// How often each tally came, of the runs that printed anything.
    runs: BTreeMap<Tally, u64>,
    this_run: Tally,
}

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
    /// The ends of the mean's 95% confidence interval. `None` if only one run printed.
    pub mean_low: Option<Exact>,
    pub mean_high: Option<Exact>,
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
        *self.values.entry(value).or_default() += 1;
        self.this_run.add(value);
    }

    pub fn end_run(&mut self) {
        if self.this_run.count > 0 {
            *self.runs.entry(std::mem::take(&mut self.this_run)).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: Samples) {
        for (value, count) in other.values {
            *self.values.entry(value).or_default() += count;
        }
        for (tally, count) in other.runs {
            *self.runs.entry(tally).or_default() += count;
        }
    }

    pub fn summary(&self, is_condition: bool) -> Option<Summary> {
        let samples: u64 = self.values.values().sum();
        let total: i128 =
            self.values.iter().map(|(value, &count)| i128::from(value.raw()) * i128::from(count)).sum();
        let mean = Tally { total, count: samples }.mean()?;
        let square = |(value, &count): (&Num, &u64)| {
            let distance = (i128::from(value.raw()) - mean) as f64;
            distance * distance * count as f64
        };
        let variance = self.values.iter().map(square).sum::<f64>() / samples as f64;
        let at = |percent| self.percentile(samples, percent).map(Exact);
        let interval = self.interval(mean, samples, is_condition);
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
            histogram: histogram(&self.values)?,
            mean_low: interval.map(|ends| ends[0]),
            mean_high: interval.map(|ends| ends[1]),
        })
    }

    /// The values of one run depend on each other, so it is runs that count as evidence.
    fn interval(&self, mean: i128, samples: u64, is_condition: bool) -> Option<[Exact; 2]> {
        let runs = Some(self.runs.values().sum::<u64>()).filter(|&runs| runs > 1)?;
        let one = Num::ONE.raw() as f64;
        let square = |(tally, &count): (&Tally, &u64)| {
            ((tally.total - mean * i128::from(tally.count)) as f64).powi(2) * count as f64
        };
        let squares: f64 = self.runs.iter().map(square).sum();
        if is_condition && (runs == samples || self.values.len() == 1) {
            let ends = interval::of_share(mean as f64 / one, runs);
            return Some(ends.map(|end| Exact::of_raw((end * one).round() as i128)));
        }
        let standard_error = (squares * runs as f64 / (runs - 1) as f64).sqrt() / samples as f64;
        let margin = interval::margin(standard_error, runs, RISK).round() as i128;
        let ends = [mean - margin, mean + margin];
        Some(ends.map(|end| Exact::of_raw(if is_condition { end.clamp(0, one as i128) } else { end })))
    }

    /// The smallest value that at least `percent` per cent of the samples do not exceed.
    fn percentile(&self, samples: u64, percent: u128) -> Option<Num> {
        let rank = (u128::from(samples) * percent).div_ceil(100);
        let mut seen = 0;
        self.values.iter().find_map(|(&value, &count)| {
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
        values.into_iter().for_each(|value| {
            samples.add(value);
            samples.end_run();
        });
        samples.summary(false)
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
