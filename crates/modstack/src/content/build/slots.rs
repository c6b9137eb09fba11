//! Collapses the plain stats of one attribute and operation into a single magnitude.

use super::modifiers::{binary, hundredths};
use crate::definitions::StatSize;
use crate::formula::{Binary, Expr, Formula};
use crate::index::*;
use crate::{Num, Op};

pub(super) struct Slot {
    op: Op,
    site: SiteIx,
    /// The part that is known at load, in millionths. It is wide so that a sum saturates only once.
    fixed: i128,
    rolled: Vec<Expr>,
}

impl Slot {
    pub fn new(op: Op, site: SiteIx) -> Slot {
        Slot { op, site, fixed: op.neutral().raw().into(), rolled: Vec::new() }
    }

    /// Compound multipliers are multiplied together. For the others, the distances from neutral are summed.
    pub fn add(&mut self, size: &StatSize, is_percent: bool) {
        let (compounds, neutral) = (self.op == Op::MultiplyCompound, i128::from(self.op.neutral().raw()));
        match *size {
            StatSize::Fixed(factor) if compounds => {
                self.fixed = (Num::saturating_from_raw(self.fixed) * factor).raw().into()
            }
            StatSize::Fixed(number) => self.fixed += i128::from(number.raw()) - neutral,
            StatSize::Rolled(roll) if is_percent => self.rolled.push(hundredths(Expr::Roll(roll))),
            StatSize::Rolled(roll) => {
                self.rolled.push(Expr::Roll(roll));
                self.fixed -= if compounds { 0 } else { neutral };
            }
            StatSize::Formula(_) => {}
        }
    }

    pub fn magnitude(self) -> Formula {
        let (operator, identity) = match self.op {
            Op::MultiplyCompound => (Binary::Multiply, Num::ONE),
            _ => (Binary::Add, Num::ZERO),
        };
        let fixed = Num::saturating_from_raw(self.fixed);
        let expr = match balanced(self.rolled, |left, right| binary(operator, left, right)) {
            None => Expr::Const(fixed),
            Some(rolled) if fixed == identity => rolled,
            Some(rolled) => binary(operator, Expr::Const(fixed), rolled),
        };
        Formula::new(expr, self.site)
    }
}

/// Joins terms in pairs, so that a long list makes a shallow tree.
pub(super) fn balanced(mut terms: Vec<Expr>, join: impl Fn(Expr, Expr) -> Expr + Copy) -> Option<Expr> {
    if terms.len() <= 1 {
        return terms.pop();
    }
    let right = terms.split_off(terms.len().div_ceil(2));
    Some(join(balanced(terms, join)?, balanced(right, join)?))
}
