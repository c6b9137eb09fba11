//! Functions given by points.

use crate::Num;
use crate::num::wide::{fraction, times};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Linear,
    Step,
    Cubic,
    UnrealCubic,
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
        let Some(&(x1, y1)) = self.points.get(next).filter(|_| x > x0) else { return y0 };
        match self.interpolation {
            Interpolation::UnrealCubic => self.unreal_cubic(segment, x),
            _ if y1 == y0 => y0,
            Interpolation::Step => y0,
            Interpolation::Linear => {
                // The weights total less than 2⁶⁴, so this cannot overflow.
                let weight = |from: Num, to: Num| i128::from(to.raw().wrapping_sub(from.raw()) as u64);
                let total = i128::from(y0.raw()) * weight(x, x1) + i128::from(y1.raw()) * weight(x0, x);
                Num::quotient(total, weight(x0, x1))
            }
            Interpolation::Cubic => self.cubic(segment, x),
        }
    }

    fn run_and_rise(&self, segment: usize) -> Option<(i128, i128)> {
        let (from, to) = (self.points.get(segment)?, self.points.get(segment + 1)?);
        Some((gap(from.0, to.0), gap(from.1, to.1)))
    }

    /// The Hermite spline, for an `x` strictly inside a segment that is not flat.
    #[inline(never)]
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
        moved(y0, part_of(rise, share))
    }

    /// The Hermite spline whose tangent is level at the curve's ends, and elsewhere runs parallel to the line
    /// between a point's two neighbours. `x` is strictly inside the segment.
    #[inline(never)]
    fn unreal_cubic(&self, segment: usize, x: Num) -> Num {
        let ((x0, y0), (x1, y1)) = (self.points[segment], self.points[segment + 1]);
        let run = gap(x0, x1).unsigned_abs();
        let t = fraction(gap(x0, x).unsigned_abs(), run);
        let u = t.wrapping_neg();
        // What the tangent at a point climbs over this segment, times t·u and the nearness of that point.
        let pull = |point: usize, nearness: u128| {
            let before = point.checked_sub(1).map(|index| &self.points[index]);
            before.zip(self.points.get(point + 1)).map_or(0, |(before, after)| {
                let reach = fraction(run, gap(before.0, after.0).unsigned_abs());
                part_of(gap(before.1, after.1), times(times(times(reach >> 2, t), u), nearness))
            })
        };
        let eased = times(times(times(3 << 126, t), t), u) + times(times(t >> 2, t), t);
        moved(y0, part_of(gap(y0, y1), eased) + pull(segment, u) - pull(segment + 1, t))
    }
}

/// A share, with 126 bits after the point, of some millionths. The result has 62 bits after the point.
fn part_of(millionths: i128, share: u128) -> i128 {
    times(millionths.unsigned_abs() << 64, share) as i128 * millionths.signum()
}

/// `start` plus a total of results of [`part_of`], rounded.
fn moved(start: Num, change: i128) -> Num {
    let y = (i128::from(start.raw()) << 62) + change;
    // Shares lose a few low bits. The slack lets an exact half round away from zero.
    let slack = 1 << 6;
    Num::from_magnitude(y < 0, (y.unsigned_abs() + (1 << 61) + slack) >> 62)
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
    fn unreal_tangents_are_level_at_the_ends_and_may_overshoot() {
        assert_eq!(curve(&[(0, 0), (10, 100)], Interpolation::UnrealCubic).at(num!(2.5)), num!(15.625));
        // The tangents are 0, 2 and 0, so the level segment bulges.
        let ledge = curve(&[(0, 0), (1, 10), (5, 10)], Interpolation::UnrealCubic);
        assert_eq!(
            [num!(0.5), num!(1), num!(3), num!(9)].map(|x| ledge.at(x)),
            [num!(4.75), num!(10), num!(11), num!(10)]
        );
    }

    #[test]
    fn unreal_cubic_agrees_with_a_bezier_in_floats() {
        let mut rng = fastrand::Rng::with_seed(5);
        let float = |number: Num| number.raw() as f64;
        for _ in 0..5_000 {
            let points: std::collections::BTreeMap<_, _> =
                (0..4).map(|_| (any_num(&mut rng), any_num(&mut rng))).collect();
            let points = Vec::from_iter(points);
            let Some(segment) = rng.choice(0..points.len() - 1) else { continue };
            let ((x0, y0), (x1, y1)) = (points[segment], points[segment + 1]);
            let x = Num::from_raw(rng.i64(x0.raw()..=x1.raw()));
            let slope = |at: usize| match (at.checked_sub(1), points.get(at + 1)) {
                (Some(before), Some(after)) => {
                    gap(points[before].1, after.1) as f64 / gap(points[before].0, after.0) as f64
                }
                _ => 0.0,
            };
            let run = gap(x0, x1) as f64;
            let (t, third) = (gap(x0, x) as f64 / run, run / 3.0);
            let mut hull = vec![
                float(y0),
                float(y0) + slope(segment) * third,
                float(y1) - slope(segment + 1) * third,
                float(y1),
            ];
            let tolerance = 0.5 + hull.iter().map(|y| y.abs()).sum::<f64>() * 1e-14;
            while hull.len() > 1 {
                hull = hull.windows(2).map(|pair| pair[0] + (pair[1] - pair[0]) * t).collect();
            }
            let curve = Curve::new(points, Interpolation::UnrealCubic);
            let expected = hull[0].clamp(float(Num::MIN), float(Num::MAX));
            assert!((float(curve.at(x)) - expected).abs() <= tolerance, "{curve:?} at {x}");
        }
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
