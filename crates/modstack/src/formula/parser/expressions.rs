//! Operators and their precedence.

use super::{Parser, Step, Term};
use crate::Num;
use crate::formula::lexer::Kind;
use crate::formula::{Binary, Expr, Problem, Type, Unary};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
}

/// An operator that waits for what stands to its right.
enum Pending {
    /// With the byte at which it starts.
    Prefix(Unary, usize),
    Infix(Infix, Term),
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(Binary),
    /// With the value of the left side that settles it.
    ShortCircuit(Num),
}

fn infix(symbol: &str) -> Option<(Precedence, Infix)> {
    let (precedence, op) = match symbol {
        "or" => return Some((Precedence::Or, Infix::ShortCircuit(Num::ONE))),
        "and" => return Some((Precedence::And, Infix::ShortCircuit(Num::ZERO))),
        "==" => (Precedence::Comparison, Binary::Equal),
        "!=" => (Precedence::Comparison, Binary::NotEqual),
        "<" => (Precedence::Comparison, Binary::Less),
        "<=" => (Precedence::Comparison, Binary::LessOrEqual),
        ">" => (Precedence::Comparison, Binary::Greater),
        ">=" => (Precedence::Comparison, Binary::GreaterOrEqual),
        "~=" => (Precedence::Comparison, Binary::Near),
        "+" => (Precedence::Sum, Binary::Add),
        "-" => (Precedence::Sum, Binary::Subtract),
        "*" => (Precedence::Product, Binary::Multiply),
        "/" => (Precedence::Product, Binary::Divide),
        _ => return None,
    };
    Some((precedence, Infix::Binary(op)))
}

impl Parser<'_, '_> {
    /// Operators wait on a list rather than the call stack, so a chain of any length is safe.
    pub(super) fn expression(&mut self) -> Step<Term> {
        let mut pending = Vec::new();
        loop {
            self.prefixes(&mut pending)?;
            let operand = self.operand()?;
            let next = infix(self.next.text);
            let term = self.reduce(&mut pending, operand, next.map(|(precedence, _)| precedence))?;
            let Some((precedence, op)) = next else { return Ok(term) };
            self.take();
            pending.push((precedence, Pending::Infix(op, term)));
        }
    }

    fn prefixes(&mut self, pending: &mut Vec<(Precedence, Pending)>) -> Step<()> {
        loop {
            let (precedence, op) = match self.next.text {
                "not" => (Precedence::Not, Unary::Not),
                "-" => (Precedence::Negation, Unary::Negate),
                _ => return Ok(()),
            };
            let token = self.take();
            // Each waiting operator will stand above this one.
            self.check_height(pending.len(), token.span())?;
            pending.push((precedence, Pending::Prefix(op, token.start)));
        }
    }

    /// Applies the waiting operators that bind at least as tightly as the `next` one.
    fn reduce(
        &mut self,
        pending: &mut Vec<(Precedence, Pending)>,
        mut term: Term,
        next: Option<Precedence>,
    ) -> Step<Term> {
        while let Some((precedence, op)) = pending.pop_if(|(precedence, _)| Some(*precedence) >= next) {
            if precedence == Precedence::Comparison && next == Some(precedence) {
                let problem = Problem::new(self.next.span(), "comparisons cannot be chained");
                return Err(self.stop(problem.help("write `a < b and b < c`")));
            }
            term = match op {
                Pending::Prefix(op, start) => self.unary(op, term, start),
                Pending::Infix(Infix::Binary(op), left) => self.binary(op, left, term),
                Pending::Infix(Infix::ShortCircuit(settled), left) => self.short_circuit(settled, left, term),
            }?;
        }
        Ok(term)
    }

    fn operand(&mut self) -> Step<Term> {
        match (self.next.kind, self.next.text) {
            (Kind::Number, _) => self.number(),
            (Kind::Symbol, "(") => self.bracketed(),
            (Kind::Word, word) if infix(word).is_none() => {
                let word = self.word("a name")?;
                if self.next.text == "(" { self.call(word) } else { self.bare_word(word) }
            }
            _ => Err(self.expected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Step<Term> {
        let token = self.take();
        let number = token.text.parse::<Num>().map_err(|error| {
            self.report(
                Problem::new(token.span(), format!("cannot read `{:.40}`: {error}", token.text))
                    .or_dice(token.text),
            );
        });
        self.leaf(number.ok().map(Expr::Const), Type::Number, token.start)
    }

    fn bracketed(&mut self) -> Step<Term> {
        self.descend()?;
        let start = self.take().start;
        let inner = self.expression()?;
        self.expect(")")?;
        self.depth -= 1;
        Ok(Term { span: start..self.end, ..inner })
    }
}
