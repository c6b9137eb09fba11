//! Functions given by points.

use crate::Num;
use crate::num::wide::{fraction, times};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Linear,
    Step,
    Cubic,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// At least one, with x strictly rising.
    pub points: Vec<(Num, Num)>,
    pub interpolation: Interpolation,
}

impl Curve {
    pub fn new(points: Vec<(Num, Num)>, interpolation: Interpolation) -> Curve {
        debug_assert!(!points.is_empty() && points.is_sorted_by(|a, b| a.0 < b.0));
        Curve { points, interpolation }
    }

    /// The curve's value, rounded once.
    pub fn at(&self, x: Num) -> Num {
        let next = self.points.partition_point(|point| point.0 <= x);
        let segment = next.saturating_sub(1);
        let (x0, y0) = self.points[segment];
        let Some(&(x1, y1)) = self.points.get(next).filter(|point| x > x0 && point.1 != y0) else {
            return y0;
        };
        match self.interpolation {
            Interpolation::Step => y0,
            Interpolation::Linear => {
                // The weights total less than 2⁶⁴, so this cannot overflow.
                let total = i128::from(y0.raw()) * gap(x, x1) + i128::from(y1.raw()) * gap(x0, x);
                let width = gap(x0, x1).unsigned_abs();
                Num::from_magnitude(total < 0, (total.unsigned_abs() + width / 2) / width)
            }
            Interpolation::Cubic => self.cubic(segment, x),
        }
    }

    fn run_and_rise(&self, segment: usize) -> Option<(i128, i128)> {
        let (from, to) = (self.points.get(segment)?, self.points.get(segment + 1)?);
        Some((gap(from.0, to.0), gap(from.1, to.1)))
    }

    /// The Hermite spline, for an `x` strictly inside a segment that is not flat.
    fn cubic(&self, segment: usize, x: Num) -> Num {
        let ((x0, y0), (x1, y1)) = (self.points[segment], self.points[segment + 1]);
        let (run, rise) = (gap(x0, x1).unsigned_abs(), gap(y0, y1));
        // The tangent beside a neighbouring segment, as a fraction of twice this segment's slope.
        let tangent = |neighbour: Option<usize>| match neighbour.and_then(|index| self.run_and_rise(index)) {
            None => 1 << 127,
            Some((_, other_rise)) if other_rise.signum() != rise.signum() => 0,
            Some((other_run, other_rise)) => {
                let theirs = other_rise.unsigned_abs() * run;
                fraction(theirs, theirs + rise.unsigned_abs() * other_run.unsigned_abs())
            }
        };
        let (start, end) = (tangent(segment.checked_sub(1)), tangent(Some(segment + 1)));

        // The share of the rise is 2·start·t·u² + (3 − 2·end)·t²·u + t³, kept with 126 bits after the point.
        let t = fraction(gap(x0, x).unsigned_abs(), run);
        let u = t.wrapping_neg();
        let share = times(times(times(start >> 1, t), u), u)
            + times(times(times((3 << 126) - (end >> 1), t), t), u)
            + times(times(t >> 2, t), t);
        let climbed = times(rise.unsigned_abs() << 64, share) as i128;
        let y = (i128::from(y0.raw()) << 62) + climbed * rise.signum();
        // The steps above lose a few low bits. The slack lets an exact half round away from zero.
        let slack = 1 << 6;
        Num::from_magnitude(y < 0, (y.unsigned_abs() + (1 << 61) + slack) >> 62)
    }
}

fn gap(from: Num, to: Num) -> i128 {
    i128::from(to.raw()) - i128::from(from.raw())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num;
    use crate::num::tests::any_num;

    fn curve(points: &[(i32, i32)], interpolation: Interpolation) -> Curve {
        Curve::new(points.iter().map(|&(x, y)| (x.into(), y.into())).collect(), interpolation)
    }

    #[test]
    fn ends_hold_and_steps_wait_for_their_point() {
        let at = |interpolation| {
            [0, 1, 4, 5, 9].map(|x| curve(&[(1, 10), (5, 30)], interpolation).at(x.into()).to_int())
        };
        assert_eq!(at(Interpolation::Step), [10, 10, 10, 30, 30]);
        assert_eq!(at(Interpolation::Linear), [10, 10, 25, 30, 30]);
        assert_eq!(at(Interpolation::Cubic), [10, 10, 25, 30, 30]);
        assert_eq!(curve(&[(1, 7)], Interpolation::Cubic).at(num!(3)), num!(7));
    }

    #[test]
    fn the_result_is_rounded_rather_than_the_change() {
        for interpolation in [Interpolation::Linear, Interpolation::Cubic] {
            let falling = Curve::new(vec![(num!(0), num!(1)), (num!(6), num!(0.999997))], interpolation);
            assert_eq!(falling.at(num!(1)), num!(1));
        }
    }

    #[test]
    fn cubic_tangents_are_harmonic_means_and_flat_at_a_peak() {
        // The tangents are 1, 1.5, 0 and −4.
        let hill = curve(&[(0, 0), (1, 1), (2, 4), (3, 0)], Interpolation::Cubic);
        let halfway = [num!(0.5), num!(1.5), num!(2.5)].map(|x| hill.at(x));
        assert_eq!(halfway, [num!(0.4375), num!(2.6875), num!(2.5)]);
    }

    #[test]
    fn no_points_overflow_or_overshoot() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..5_000 {
            let points: std::collections::BTreeMap<_, _> =
                (0..4).map(|_| (any_num(&mut rng), any_num(&mut rng))).collect();
            let x = any_num(&mut rng);
            let (Some((_, &a)), Some((_, &b))) = (points.range(..=x).next_back(), points.range(x..).next())
            else {
                continue;
            };
            for interpolation in [Interpolation::Linear, Interpolation::Cubic] {
                let curve = Curve::new(points.clone().into_iter().collect(), interpolation);
                assert!((a.min(b)..=a.max(b)).contains(&curve.at(x)), "{curve:?} at {x}");
            }
        }
    }
}
