//! Formulas simple enough to need no interpreter, and the short cuts that they allow.
//!
//! A short cut may always decline, and then the general evaluator does the work. It declines whatever it could
//! not do to the same last digit.

use super::node_plan::{Bounds, CellPlan, NodePlan, Recipe, constant_bounds};
use crate::definitions::{Definitions, EffectDef};
use crate::dense::{Dense, NONE};
use crate::formula::{Binary, Expr, Read, Unary, What, Who};
use crate::{Num, Op};

/// An operand's constants stay below this, and so does its product, so its sum cannot overflow.
const SAFE: u64 = 1 << 61;
/// The most cells that one write recomputes at once, not knowing whether they will be read.
const LONGEST_RIPPLE: usize = 12;

/// `value × factor + offset` with a whole factor, or just `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    /// `NONE` for a constant.
    pub attribute: u32,
    pub is_of_source: bool,
    factor: i64,
    offset: i64,
    /// Values from this size on might saturate.
    too_large: u64,
}

/// Operands combined from left to right, as in `Attack * 100 / (100 + Defense)`.
#[derive(Clone, Debug)]
pub(crate) struct Straight {
    first: Operand,
    rest: Box<[(Binary, Operand)]>,
}

/// An attribute whose value takes no more than a straight base, summed modifiers and constant bounds.
#[derive(Clone, Debug)]
pub(crate) struct Simple {
    /// `None` for a stored base.
    pub base: Option<Straight>,
    pub bounds: Option<Bounds>,
}

/// A cell to bring up to date after a write.
#[derive(Clone, Debug)]
pub(crate) struct Ripple {
    pub cell: u32,
    pub base: RippleBase,
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum RippleBase {
    Stored,
    /// It reads only the cell of the step before, and has no bounds.
    OfPrevious(Operand),
    Straight(Straight),
    /// It is left to the next read.
    Unknown,
}

/// An execution that is one straight write to a pool which no attribute reads.
#[derive(Clone, Debug)]
pub(crate) struct Strike {
    pub pool: u32,
    pub op: Op,
    pub magnitude: Straight,
    /// The pool's, if they are constant.
    pub bounds: Option<Bounds>,
    pub scales_with_stacks: bool,
}

impl Operand {
    fn of(expr: &Expr) -> Option<Operand> {
        let small = |number: &Num| Some(number.raw()).filter(|raw| raw.unsigned_abs() < SAFE);
        let (term, sign, offset) = match expr {
            Expr::Const(number) => {
                return Some(Operand {
                    attribute: NONE,
                    is_of_source: false,
                    factor: 0,
                    offset: number.raw(),
                    too_large: 0,
                });
            }
            Expr::Binary(operator @ (Binary::Add | Binary::Subtract), operands) => {
                let sign = if *operator == Binary::Add { 1 } else { -1 };
                match &**operands {
                    [term, Expr::Const(offset)] => (term, 1, sign * small(offset)?),
                    [Expr::Const(offset), term] => (term, sign, small(offset)?),
                    _ => return None,
                }
            }
            term => (term, 1, 0),
        };
        let (term, factor) = match term {
            Expr::Binary(Binary::Multiply, operands) => match &**operands {
                [term, Expr::Const(factor)] | [Expr::Const(factor), term] if factor.floor() == *factor => {
                    (term, factor.to_int())
                }
                _ => return None,
            },
            term => (term, 1),
        };
        let (read, sign) = match term {
            Expr::Unary(Unary::Negate, read) => (&**read, -sign),
            read => (read, sign),
        };
        let &Expr::Read(Read { who: who @ (Who::Target | Who::Source), what: What::Value(attribute) }) = read
        else {
            return None;
        };
        let too_large = SAFE / factor.unsigned_abs().max(1);
        Some(Operand {
            attribute,
            is_of_source: who == Who::Source,
            factor: sign * factor,
            offset,
            too_large,
        })
    }

    #[inline(always)]
    fn value(&self, read: &mut impl FnMut(&Operand) -> Option<Num>) -> Option<Num> {
        if self.attribute == NONE {
            return Some(Num::from_raw(self.offset));
        }
        self.given(read(self)?)
    }

    #[inline(always)]
    pub fn given(&self, value: Num) -> Option<Num> {
        let value = value.raw();
        (value.unsigned_abs() < self.too_large).then(|| Num::from_raw(value * self.factor + self.offset))
    }
}

impl Straight {
    fn of(mut expr: &Expr) -> Option<Straight> {
        let mut rest = Vec::new();
        loop {
            match (Operand::of(expr), expr) {
                (Some(first), _) => return Some(Straight { first, rest: rest.into_iter().rev().collect() }),
                (None, Expr::Binary(operator, operands)) => {
                    rest.push((*operator, Operand::of(&operands[1])?));
                    expr = &operands[0];
                }
                (None, _) => return None,
            }
        }
    }

    fn attributes(&self) -> impl Iterator<Item = u32> {
        let operands = std::iter::once(&self.first).chain(self.rest.iter().map(|(_, operand)| operand));
        operands.map(|operand| operand.attribute).filter(|&attribute| attribute != NONE)
    }

    /// Declines if `read` does, or if there is a fault to report.
    #[inline(always)]
    pub fn value(&self, mut read: impl FnMut(&Operand) -> Option<Num>) -> Option<Num> {
        let mut value = self.first.value(&mut read)?;
        for (operator, operand) in &self.rest {
            value = operator.apply(value, operand.value(&mut read)?)?;
        }
        Some(value)
    }
}

impl Simple {
    pub(super) fn of(defs: &Definitions, attribute: u32, recipe: &Recipe) -> Option<Simple> {
        let def = &defs.attributes[attribute];
        let base = match recipe {
            _ if def.shape.is_some() => return None,
            Recipe::Stored => None,
            Recipe::Derived(base) => Some(Straight::of(base)?),
            _ => return None,
        };
        let bounds = constant_bounds(def, Num::MIN)?;
        Some(Simple { base, bounds: (def.min.is_some() || def.max.is_some()).then_some(bounds) })
    }
}

/// `start` and all that depends on it, inputs first; or nothing if that is much, or reaches past cells.
pub(super) fn ripple(start: u32, nodes: &Dense<NodePlan>, cells: &Dense<CellPlan>) -> Box<[Ripple]> {
    fn visit(cell: u32, nodes: &Dense<NodePlan>, seen: &mut Vec<u32>, finished: &mut Vec<u32>) -> Option<()> {
        if !seen.contains(&cell) {
            seen.push(cell);
            (seen.len() <= LONGEST_RIPPLE && !nodes[cell].reaches_far).then_some(())?;
            nodes[cell].cells.iter().try_for_each(|&next| visit(next, nodes, seen, finished))?;
            finished.push(cell);
        }
        Some(())
    }
    let mut finished = Vec::new();
    if visit(start, nodes, &mut Vec::new(), &mut finished).is_none() {
        finished.clear();
    }
    let mut previous = NONE;
    let step = |cell: u32| {
        let (simple, previous) = (cells[cell].simple.as_ref(), std::mem::replace(&mut previous, cell));
        let bounds = simple.and_then(|simple| simple.bounds);
        let base = match simple.map(|simple| &simple.base) {
            Some(None) => RippleBase::Stored,
            Some(Some(Straight { first, rest }))
                if rest.is_empty() && bounds.is_none() && first.attribute == previous && previous != NONE =>
            {
                RippleBase::OfPrevious(*first)
            }
            // A long formula is not copied into every ripple that reaches it.
            Some(Some(base)) if base.rest.len() < 4 => RippleBase::Straight(base.clone()),
            _ => RippleBase::Unknown,
        };
        Ripple { cell, base, bounds }
    };
    finished.into_iter().rev().map(step).collect()
}

impl Strike {
    pub(super) fn of(def: &EffectDef, nodes: &Dense<NodePlan>, cells: &Dense<CellPlan>) -> Option<Strike> {
        let [only] = &def.executed[..] else { return None };
        let (Recipe::Pool(bounds), node) = (&cells[only.attribute].recipe, &nodes[only.attribute]) else {
            return None;
        };
        let magnitude = Straight::of(&only.magnitude.expr)?;
        let is_plain = only.when.is_none() && def.executions.is_empty() && def.cues.is_empty();
        let is_unread = node.cells.is_empty() && !node.reaches_far;
        (is_plain && is_unread && !magnitude.attributes().any(|attribute| cells[attribute].feels_hits))
            .then_some(Strike {
                pool: only.attribute,
                op: only.op,
                magnitude,
                bounds: *bounds,
                scales_with_stacks: !def.ignores_stacks,
            })
    }
}
