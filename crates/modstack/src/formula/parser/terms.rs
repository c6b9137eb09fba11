//! Builds expressions: checks their types and size, and folds constants.

use std::ops::Range;

use super::{Parser, Step};
use crate::formula::{Binary, Expr, Problem, Type, Unary};
use crate::{Num, limits};

#[derive(Clone)]
pub(super) struct Term {
    pub expr: Expr,
    /// `None` after an error, which then causes no others.
    pub ty: Option<Type>,
    /// Operations above one another, as written.
    pub height: usize,
    pub span: Range<usize>,
}

/// Folding drops only constants, so no read, arg or fault is lost.
fn folded(expr: Expr) -> Expr {
    let value = match (&expr, expr.children()) {
        (Expr::Unary(op, _), [Expr::Const(x)]) => op.apply(*x),
        (Expr::Binary(op, _), [Expr::Const(a), Expr::Const(b)]) => op.apply(*a, *b),
        (Expr::If(_), [Expr::Const(test), Expr::Const(a), Expr::Const(b)]) => {
            Some(if *test == Num::ZERO { *b } else { *a })
        }
        _ => None,
    };
    value.map_or(expr, Expr::Const)
}

impl Parser<'_, '_> {
    pub(super) fn require(&mut self, term: &Term, wanted: Type) {
        let Some(found) = term.ty.filter(|&found| found != wanted) else { return };
        let message = format!("expected {}, found {}", wanted.noun(), found.noun());
        self.report(Problem::new(term.span.clone(), message).help(match wanted {
            Type::Number => "`if(condition, 1, 0)` turns a condition into a number",
            Type::Condition => "a comparison such as `x > 0` turns a number into a condition",
        }));
    }

    /// Parses an expression of one type.
    pub(super) fn typed(&mut self, wanted: Type) -> Step<Term> {
        self.expression().inspect(|term| self.require(term, wanted))
    }

    /// A term that runs from `start` to the last token taken.
    pub(super) fn term(&mut self, expr: Expr, ty: Option<Type>, height: usize, start: usize) -> Step<Term> {
        let span = start..self.end;
        self.count_terms(1, span.clone())?;
        self.check_height(height, span.clone())?;
        Ok(Term { expr: folded(expr), ty, height, span })
    }

    pub(super) fn check_height(&mut self, height: usize, span: Range<usize>) -> Step<()> {
        let limit = limits::FORMULA_HEIGHT;
        if height <= limit {
            return Ok(());
        }
        let message = format!("this is too deep: the limit is {limit} operations above one another");
        Err(self.stop(Problem::new(span, message).help("brackets split a long chain into shorter ones")))
    }

    /// `expr` is `None` after an error.
    pub(super) fn leaf(&mut self, expr: Option<Expr>, ty: Type, start: usize) -> Step<Term> {
        let ty = expr.is_some().then_some(ty);
        self.term(expr.unwrap_or(Expr::Const(Num::ZERO)), ty, 0, start)
    }

    pub(super) fn unary(&mut self, op: Unary, operand: Term, start: usize) -> Step<Term> {
        let ty = if op == Unary::Not { Type::Condition } else { Type::Number };
        self.require(&operand, ty);
        self.term(Expr::Unary(op, Box::new(operand.expr)), Some(ty), operand.height + 1, start)
    }

    pub(super) fn binary(&mut self, op: Binary, a: Term, b: Term) -> Step<Term> {
        use Binary::*;
        let operands = match op {
            Equal | NotEqual => a.ty.or(b.ty).unwrap_or(Type::Number),
            _ => Type::Number,
        };
        self.require(&a, operands);
        self.require(&b, operands);
        let ty = match op {
            Add | Subtract | Multiply | Divide | Pow | Min | Max | Remainder | RoundTo => Type::Number,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | Near => {
                self.note_query_term(&a);
                self.note_query_term(&b);
                Type::Condition
            }
        };
        let height = a.height.max(b.height) + 1;
        self.term(Expr::Binary(op, Box::new([a.expr, b.expr])), Some(ty), height, a.span.start)
    }

    pub(super) fn choice(&mut self, test: Term, then: Term, otherwise: Term, start: usize) -> Step<Term> {
        self.require(&test, Type::Condition);
        if let Some(ty) = then.ty {
            self.require(&otherwise, ty);
        }
        let height = test.height.max(then.height).max(otherwise.height) + 1;
        let expr = Expr::If(Box::new([test.expr, then.expr, otherwise.expr]));
        self.term(expr, then.ty.or(otherwise.ty), height, start)
    }

    /// `and` or `or`: `b` is evaluated unless `a` is `settled`.
    pub(super) fn short_circuit(&mut self, settled: Num, a: Term, b: Term) -> Step<Term> {
        self.require(&a, Type::Condition);
        self.require(&b, Type::Condition);
        let height = a.height.max(b.height) + 1;
        let parts = match settled {
            Num::ZERO => [a.expr, b.expr, Expr::Const(settled)],
            _ => [a.expr, Expr::Const(settled), b.expr],
        };
        self.term(Expr::If(Box::new(parts)), Some(Type::Condition), height, a.span.start)
    }
}
