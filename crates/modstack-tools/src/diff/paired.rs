//! Whether a number moved, from its values on both sides under the same seeds.

use modstack::Num;
use serde::Serialize;

use super::Sides;
use crate::report::Exact;
use crate::sim::Tally;
use crate::sim::interval::{RISK, margin};

/// One number over the seeds so far, in millionths. Seeds are added in order, so threads change no rounding.
#[derive(Clone, Default)]
pub struct Paired {
    /// Each side over all the seeds that gave it a value.
    alone: [Tally; 2],
    /// Each side over the seeds that gave both a value.
    together: [Tally; 2],
    /// The pairs whose two values differ.
    differing: u64,
    /// The differences' mean, and their squared distances from it, by Welford's method.
    mean: f64,
    squares: f64,
}

#[derive(Serialize)]
pub struct Movement {
    pub verdict: Verdict,
    pub old: Option<Exact>,
    pub new: Option<Exact>,
    pub difference: Option<Exact>,
    /// The ends of the difference's confidence interval.
    pub low: Option<Exact>,
    pub high: Option<Exact>,
    pub pairs: u64,
    pub differing: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Under every seed.
    Same,
    /// It differs under some seeds, but chance could explain that.
    Noise,
    Moved,
    /// No seed gave both sides a value.
    Alone,
}

impl Paired {
    pub fn add(&mut self, values: Sides<Num>) {
        for (tally, value) in self.alone.iter_mut().zip(values) {
            value.into_iter().for_each(|value| tally.add(value));
        }
        let [Some(old), Some(new)] = values else { return };
        self.together[0].add(old);
        self.together[1].add(new);
        self.differing += u64::from(old != new);
        let difference = (i128::from(new.raw()) - i128::from(old.raw())) as f64;
        let step = difference - self.mean;
        self.mean += step / self.together[0].count as f64;
        self.squares += step * (difference - self.mean);
    }

    pub fn differs(&self) -> bool {
        self.differing > 0
    }

    /// `tested` numbers differ in all. They share the risk (Bonferroni), so that their intervals hold together.
    pub fn judge(&self, tested: usize) -> Movement {
        let (pairs, differing, risk) = (self.together[0].count, self.differing, RISK / tested.max(1) as f64);
        let tallies = if pairs > 0 { self.together } else { self.alone };
        let [old, new] = tallies.map(|tally| tally.mean().map(Exact::of_raw));
        let difference =
            Tally { total: self.together[1].total - self.together[0].total, count: pairs }.mean();
        // A few differences may all go one way by luck, and their spread then says nothing.
        let has_evidence = 2.0 * 0.5_f64.powf(differing as f64) <= risk;
        let ends = difference.filter(|_| has_evidence).map(|difference| {
            let standard_error = (self.squares / (pairs - 1) as f64 / pairs as f64).sqrt();
            let margin = margin(standard_error, pairs, risk).round() as i128;
            (difference - margin, difference + margin)
        });
        let verdict = match ends {
            Some((low, high)) if low > 0 || high < 0 => Verdict::Moved,
            _ if differing > 0 => Verdict::Noise,
            _ if pairs == 0 && (old.is_some() || new.is_some()) => Verdict::Alone,
            _ => Verdict::Same,
        };
        let [difference, low, high] =
            [difference, ends.map(|ends| ends.0), ends.map(|ends| ends.1)].map(|raw| raw.map(Exact::of_raw));
        Movement { verdict, old, new, difference, low, high, pairs, differing }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(differences: &[i64], tested: usize) -> Movement {
        let mut paired = Paired::default();
        for (old, difference) in (0..).step_by(1000).zip(differences) {
            paired.add([old, old + difference].map(|value| Some(Num::from_int(value))));
        }
        paired.judge(tested)
    }

    #[test]
    fn the_interval_is_students_and_widens_with_the_numbers_tested() {
        // The standard error is 0.957427. With 9 degrees of freedom, tables give t = 2.262 at 5% and 3.250 at 1%.
        let differences = [-2, -1, 0, 1, 2, 3, 4, 5, 6, 7];
        let [alone, among_five] = [1, 5].map(|tested| judged(&differences, tested));
        let margin = |movement: &Movement| movement.high.unwrap().0.to_f64() - 2.5;
        assert!((margin(&alone) / 0.957427 - 2.262).abs() < 0.001);
        assert!((margin(&among_five) / 0.957427 - 3.250).abs() < 0.001);
        assert!(alone.verdict == Verdict::Moved && among_five.verdict == Verdict::Noise);
    }

    #[test]
    fn a_few_equal_differences_are_no_evidence() {
        assert!(judged(&[1; 5], 1).verdict == Verdict::Noise);
        assert!(judged(&[1; 6], 1).verdict == Verdict::Moved);
        assert!(judged(&[0; 6], 1).verdict == Verdict::Same);
    }
}
