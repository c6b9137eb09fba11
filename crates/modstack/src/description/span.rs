//! The range that dice and undecided conditions leave a number. With one value, the engine's own operators run.

use crate::Num;
use crate::curve::{Curve, Interpolation};
use crate::formula::{Binary, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub min: Num,
    pub max: Num,
}

impl From<Num> for Span {
    fn from(number: Num) -> Span {
        Span { min: number, max: number }
    }
}

impl Span {
    pub const ZERO: Span = Span { min: Num::ZERO, max: Num::ZERO };
    pub const ONE: Span = Span { min: Num::ONE, max: Num::ONE };
    /// A condition that may go either way.
    pub const EITHER: Span = Span { min: Num::ZERO, max: Num::ONE };

    pub fn exact(self) -> Option<Num> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn or(self, other: Span) -> Span {
        Span { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn contains(self, number: Num) -> bool {
        (self.min..=self.max).contains(&number)
    }

    /// For a function that only rises or only falls.
    pub fn map(self, function: impl Fn(Num) -> Num) -> Span {
        Span::from(function(self.min)).or(function(self.max).into())
    }

    /// For one that does so in each operand.
    pub fn corners(self, other: Span, function: impl Fn(Num, Num) -> Num) -> Span {
        other.map(|right| function(self.min, right)).or(other.map(|right| function(self.max, right)))
    }

    /// `None` if the ends do not bound the result. As in play, a fault gives 0.
    pub fn unary(self, operator: Unary) -> Option<Span> {
        let ends = self.map(|x| operator.apply(x).unwrap_or_default());
        match operator {
            Unary::Abs if self.contains(Num::ZERO) => Some(ends.or(Span::ZERO)),
            Unary::Ln if self.min <= Num::ZERO && self.max > Num::ZERO => None,
            _ => Some(ends),
        }
    }

    /// Likewise.
    pub fn binary(self, operator: Binary, other: Span) -> Option<Span> {
        let apply = |left, right| operator.apply(left, right).unwrap_or_default();
        if let Some((left, right)) = self.exact().zip(other.exact()) {
            return Some(apply(left, right).into());
        }
        let ends = self.corners(other, apply);
        match operator {
            Binary::Divide if other.contains(Num::ZERO) => None,
            Binary::Pow if self.min <= Num::ZERO => None,
            Binary::RoundTo if other.exact().is_none() => None,
            Binary::Remainder => Some(other.or(Span::ZERO)),
            Binary::Equal | Binary::NotEqual if self.min <= other.max && other.min <= self.max => {
                Some(Span::EITHER)
            }
            Binary::Near => Some(Span::EITHER),
            _ => Some(ends),
        }
    }

    pub fn through(self, curve: &Curve) -> Option<Span> {
        if let Some(x) = self.exact() {
            return Some(curve.at(x).into());
        }
        let within = curve.points.iter().filter(|point| self.contains(point.0));
        let may_overshoot = curve.interpolation == Interpolation::UnrealCubic;
        (!may_overshoot)
            .then(|| within.fold(self.map(|x| curve.at(x)), |span, point| span.or(point.1.into())))
    }
}
