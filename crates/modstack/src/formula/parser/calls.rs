//! Functions.

use super::reads::{READ_FUNCTIONS, last_segment};
use super::{Parser, Step, Stop, Term};
use crate::formula::calculations::Expansion;
use crate::formula::lexer::Token;
use crate::formula::operators::PLACES;
use crate::formula::place::Need;
use crate::formula::{Binary, Expr, Place, Problem, Read, Storage, Type, Unary, Who};
use crate::index::*;
use crate::{Num, limits};

#[derive(Clone, Copy)]
enum Function {
    Maths(Maths),
    Curve,
    Arg,
    Snapshot,
    Chance,
    Same,
    Named(Named),
}

/// The functions whose arguments are all formulas.
#[derive(Clone, Copy)]
enum Maths {
    Unary(Unary),
    Extreme(Binary),
    Pow,
    Mod,
    Round,
    Roll,
    Clamp,
    If,
}

/// The functions with no formula among their arguments.
#[derive(Clone, Copy)]
enum Named {
    Calc,
    Random,
    Transient,
    Moved,
    Cues,
}

const FUNCTIONS: [(&str, Function); 24] = [
    ("mod", Function::Maths(Maths::Mod)),
    ("roll", Function::Maths(Maths::Roll)),
    ("same", Function::Same),
    ("abs", Function::Maths(Maths::Unary(Unary::Abs))),
    ("floor", Function::Maths(Maths::Unary(Unary::Floor))),
    ("ceil", Function::Maths(Maths::Unary(Unary::Ceil))),
    ("round", Function::Maths(Maths::Round)),
    ("sqrt", Function::Maths(Maths::Unary(Unary::Sqrt))),
    ("exp", Function::Maths(Maths::Unary(Unary::Exp))),
    ("ln", Function::Maths(Maths::Unary(Unary::Ln))),
    ("min", Function::Maths(Maths::Extreme(Binary::Min))),
    ("max", Function::Maths(Maths::Extreme(Binary::Max))),
    ("pow", Function::Maths(Maths::Pow)),
    ("clamp", Function::Maths(Maths::Clamp)),
    ("if", Function::Maths(Maths::If)),
    ("curve", Function::Curve),
    ("arg", Function::Arg),
    ("snapshot", Function::Snapshot),
    ("chance", Function::Chance),
    ("calc", Function::Named(Named::Calc)),
    ("random", Function::Named(Named::Random)),
    ("transient", Function::Named(Named::Transient)),
    ("moved", Function::Named(Named::Moved)),
    ("cues", Function::Named(Named::Cues)),
];

pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|entry| entry.0).chain(READ_FUNCTIONS)
}

impl<'p> Parser<'p, '_> {
    /// Parses from the `(` after `word`.
    pub(super) fn call(&mut self, word: Token<'p>) -> Step<Term> {
        self.descend()?;
        self.take();
        let term = match FUNCTIONS.iter().find(|entry| entry.0 == word.text).map(|entry| entry.1) {
            Some(Function::Maths(function)) => {
                self.arguments().and_then(|arguments| self.maths(function, word, arguments))
            }
            Some(Function::Same) => self.same(word),
            Some(Function::Curve) => self.curve(word),
            Some(Function::Arg) => self.arg(word),
            Some(Function::Snapshot) => self.snapshot(word),
            Some(Function::Chance) => self.chance(word),
            Some(Function::Named(function)) => self.named(function, word),
            None if READ_FUNCTIONS.contains(&last_segment(word).text) => self.read_function(word),
            None => Err(self.unknown_function(word)),
        };
        self.depth -= 1;
        term
    }

    fn unknown_function(&mut self, word: Token) -> Stop {
        let name = last_segment(word);
        if function_names().any(|known| known == name.text) {
            return self.stop(Problem::new(word.span(), format!("`{}` takes no prefix", name.text)));
        }
        self.unknown("function", name, function_names());
        Stop
    }

    fn arguments(&mut self) -> Step<Vec<Term>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            arguments.push(self.expression()?);
            if !self.eat(",") && self.next.text != ")" {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(arguments)
    }

    fn maths(&mut self, function: Maths, word: Token, arguments: Vec<Term>) -> Step<Term> {
        let (count, start) = (arguments.len(), word.start);
        let mut rest = arguments.into_iter();
        let term = match (function, rest.next(), rest.next(), rest.next()) {
            (Maths::Unary(op), Some(x), None, _) => self.unary(op, x, start),
            (Maths::Round, Some(x), None, _) => self.unary(Unary::Round, x, start),
            (Maths::Round, Some(x), Some(places), None) => self.round_to(x, places),
            (Maths::Mod, Some(x), Some(y), None) => self.binary(Binary::Remainder, x, y),
            (Maths::Roll, Some(count), Some(sides), None) => self.dice(word, count, sides),
            (Maths::Pow, Some(x), Some(y), None) => self.binary(Binary::Pow, x, y),
            (Maths::Extreme(op), Some(first), Some(second), third) => {
                [second].into_iter().chain(third).chain(rest).try_fold(first, |a, b| self.binary(op, a, b))
            }
            (Maths::Clamp, Some(x), Some(low), Some(high)) if count == 3 => {
                self.binary(Binary::Min, x, high).and_then(|capped| self.binary(Binary::Max, capped, low))
            }
            (Maths::If, Some(test), Some(a), Some(b)) if count == 3 => self.choice(test, a, b, start),
            _ => {
                let wanted = match function {
                    Maths::Unary(_) => "1 argument",
                    Maths::Round => "1 or 2 arguments",
                    Maths::Pow | Maths::Mod | Maths::Roll => "2 arguments",
                    Maths::Extreme(_) => "2 or more arguments",
                    Maths::Clamp | Maths::If => "3 arguments",
                };
                self.report(Problem::new(
                    start..self.end,
                    format!("`{}` takes {wanted}, not {count}", word.text),
                ));
                self.leaf(None, Type::Number, start)
            }
        }?;
        Ok(Term { span: start..self.end, ..term })
    }

    fn round_to(&mut self, x: Term, places: Term) -> Step<Term> {
        if matches!(places.expr, Expr::Const(places) if places < Num::ZERO || places > Num::from_int(PLACES))
        {
            self.report(Problem::new(
                places.span.clone(),
                format!("`round` keeps from 0 to {PLACES} places"),
            ));
        }
        self.binary(Binary::RoundTo, x, places)
    }

    fn dice(&mut self, word: Token, count: Term, sides: Term) -> Step<Term> {
        self.need(Need::Dice, "roll", word.span());
        self.require(&count, Type::Number);
        self.require(&sides, Type::Number);
        let height = count.height.max(sides.height) + 1;
        self.term(Expr::Dice(Box::new([count.expr, sides.expr])), Some(Type::Number), height, word.start)
    }

    /// Parses a call's last argument and its `)`.
    fn last_number(&mut self) -> Step<(Box<Expr>, usize)> {
        let term = self.typed(Type::Number)?;
        self.expect(")")?;
        Ok((Box::new(term.expr), term.height + 1))
    }

    fn curve(&mut self, word: Token) -> Step<Term> {
        let curve = self.name()?.unwrap_or(CurveIx::new(0));
        self.expect(",")?;
        let (x, height) = self.last_number()?;
        self.term(Expr::Curve(curve, x), Some(Type::Number), height, word.start)
    }

    fn arg(&mut self, word: Token) -> Step<Term> {
        self.need(Need::Arg, "arg", word.span());
        let name = self.word("the arg's name")?;
        let arg = if self.place.supplies(Need::Arg) { self.find(name) } else { None };
        let (default, height) = if self.eat(",") {
            self.last_number().map(|(default, height)| (Some(default), height))?
        } else {
            self.expect(")").map(|()| (None, 0))?
        };
        self.term(
            Expr::Arg { arg: arg.unwrap_or(ArgIx::new(0)), default },
            Some(Type::Number),
            height,
            word.start,
        )
    }

    fn chance(&mut self, word: Token) -> Step<Term> {
        self.need(Need::Dice, "chance", word.span());
        let (probability, height) = self.last_number()?;
        self.term(Expr::Chance(probability), Some(Type::Condition), height, word.start)
    }

    fn snapshot(&mut self, word: Token) -> Step<Term> {
        self.need(Need::Snapshot, "snapshot", word.span());
        let outer = std::mem::replace(&mut self.in_snapshot, true);
        let inner = self.expression()?;
        self.in_snapshot = outer;
        self.expect(")")?;
        let frozen = match inner.expr {
            Expr::Read(Read { who: Who::Heir | Who::HitSource | Who::HitTarget, .. }) => None,
            Expr::Read(read) => Some(Expr::Snapshot(read)),
            _ => None,
        };
        if frozen.is_none() && inner.ty.is_some() && self.place.supplies(Need::Snapshot) {
            let message = "`snapshot` takes one read of the source, the target, a parent or `global`";
            self.report(
                Problem::new(inner.span, message)
                    .help("freeze each read by itself: `snapshot(source.Attack) * 2`"),
            );
        }
        self.leaf(frozen, inner.ty.unwrap_or(Type::Number), word.start)
    }

    fn named(&mut self, function: Named, word: Token) -> Step<Term> {
        let expr = match function {
            Named::Calc => return self.calculation(word),
            Named::Random => {
                self.need(Need::Dice, "random", word.span());
                Some(Expr::Random)
            }
            Named::Transient => {
                self.need(Need::Transient, "transient", word.span());
                let name = self.word("the transient's name")?;
                Some(Expr::Transient(self.vocabulary.transient(name.text)))
            }
            Named::Moved => {
                self.need(Need::Moved, "moved", word.span());
                let name = self.next;
                let pool = self.name()?;
                if pool.and_then(|pool| self.storage(pool)).is_some_and(|storage| storage != Storage::Pool) {
                    self.report(Problem::new(
                        name.span(),
                        format!("`moved` takes a pool, and `{}` is not one", name.text),
                    ));
                }
                pool.map(Expr::Moved)
            }
            Named::Cues => {
                self.need(Need::Scenario, "cues", word.span());
                self.name()?.map(Expr::Cues)
            }
        };
        self.expect(")")?;
        self.leaf(expr, Type::Number, word.start)
    }

    pub(super) fn storage(&self, attribute: AttributeIx) -> Option<Storage> {
        self.vocabulary.storage.get(attribute.as_usize()).copied()
    }

    fn calculation(&mut self, word: Token) -> Step<Term> {
        let name = self.word("the calculation's name")?;
        let mut given = Vec::new();
        while self.eat(",") {
            given.push(self.typed(Type::Number)?);
        }
        self.expect(")")?;
        let span = word.start..self.end;
        let Some(&index) = self.vocabulary.calculations.get(name.text) else {
            if self.place == Place::Query {
                self.report(Problem::new(span, "`calc` cannot be used in a formula about named entities"));
            } else {
                let vocabulary = &mut *self.vocabulary;
                let nearest =
                    vocabulary.suggester.nearest(name.text, vocabulary.calculations.keys().copied());
                self.report(
                    Problem::new(name.span(), format!("unknown calculation `{}`", name.text))
                        .suggest(nearest),
                );
            }
            return self.leaf(None, Type::Number, word.start);
        };
        self.vocabulary.used[index] |= self.place != Place::Calculation;
        let within_budget = self.vocabulary.expanded_terms <= limits::EXPANDED_TERMS;
        let Some(expansion) = self.vocabulary.expansions[index].as_ref().filter(|_| within_budget) else {
            self.uses_broken = true;
            return self.leaf(None, Type::Number, word.start);
        };
        let (mut expr, needs) = (expansion.expr.clone(), expansion.needs.clone());
        let Expansion { terms, mut height, ty, parameters, .. } = *expansion;
        if given.len() != parameters {
            let numbers = if parameters == 1 { "number" } else { "numbers" };
            let message =
                format!("the calculation `{}` takes {parameters} {numbers}, not {}", name.text, given.len());
            self.report(Problem::new(span, message).help("give one for each name in its `takes`"));
            return self.leaf(None, ty, word.start);
        }
        self.vocabulary.expanded_terms += terms;
        if self.vocabulary.expanded_terms > limits::EXPANDED_TERMS {
            let limit = limits::EXPANDED_TERMS;
            let message =
                format!("the content's uses of `calc` come to more than the limit of {limit} terms");
            return Err(self.stop(Problem::new(span, message)));
        }
        for (need, used) in needs {
            if !self.note_need(need, used) {
                let place = self.place.noun();
                let message =
                    format!("calculation `{}` reads `{used}`, which cannot be used in {place}", name.text);
                self.report(Problem::new(span.clone(), message).help(need.help()));
            }
        }
        self.settle_targets(&mut expr);
        // `term` counts the outermost one.
        self.count_terms(terms - 1, span)?;
        if parameters > 0 {
            // Each number waits in a register, as the left side of an operation does.
            height = parameters + given.iter().map(|term| term.height).fold(height, usize::max);
            expr = Expr::Call(given.into_iter().map(|term| term.expr).chain([expr]).collect());
        }
        self.term(expr, Some(ty), height, word.start)
    }
}
