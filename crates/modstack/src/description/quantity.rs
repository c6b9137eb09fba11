//! What is known of a number: a value, a range, or a sum of things that can only be named.

use super::brackets::{Binding, bracketed_for};
use super::outcomes::{MOST_PAIRS, distinct};
use super::span::Span;
use crate::formula::{Binary, Unary};
use crate::words::{Style, Unit};
use crate::{Figure, Num, Op, Phrase, PhraseValue};

/// An amount that would name more things than this is only said to be based on them.
const MOST_NAMED: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Quantity {
    /// The part that is a number.
    pub span: Span,
    /// Each value that it can have, if it is a range that has few.
    outcomes: Vec<Num>,
    pub terms: Vec<Term>,
    /// The first few reads that the terms rest on.
    causes: Vec<PhraseValue>,
    /// What the terms and the number come to while every attribute that they read is 0.
    at_zero: Option<Num>,
    /// Unknown attributes that scale it, which it takes to be 0.
    modified_by: Vec<PhraseValue>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term {
    pub factor: Span,
    pub what: PhraseValue,
    /// Roughly how long it is to read.
    size: u32,
    /// Whether `what` is sure not to be negative while the things that it reads are not.
    is_positive: bool,
}

impl From<Span> for Quantity {
    fn from(span: Span) -> Quantity {
        Quantity {
            span,
            outcomes: Vec::new(),
            terms: Vec::new(),
            causes: Vec::new(),
            at_zero: span.exact(),
            modified_by: Vec::new(),
        }
    }
}

impl From<Num> for Quantity {
    fn from(number: Num) -> Quantity {
        Span::from(number).into()
    }
}

fn join(all: &mut Vec<PhraseValue>, more: &[PhraseValue]) {
    for cause in more {
        if all.len() < MOST_NAMED as usize && !all.contains(cause) {
            all.push(cause.clone());
        }
    }
}

pub(super) fn pair(
    key: &'static str,
    first: impl Into<PhraseValue>,
    second: impl Into<PhraseValue>,
) -> Phrase {
    Phrase::new(key).with("first", first).with("second", second)
}

fn listed(things: &[PhraseValue]) -> Option<PhraseValue> {
    let (last, others) = things.split_last()?;
    let others = others.iter().cloned().reduce(|first, second| pair("list", first, second).into());
    Some(others.map_or_else(|| last.clone(), |others| pair("both", others, last.clone()).into()))
}

pub(super) fn figure(span: Span, style: Style) -> Figure {
    Figure::new(span.min, span.max, style)
}

impl Quantity {
    pub fn named(what: impl Into<PhraseValue>) -> Quantity {
        let what = what.into();
        Quantity { causes: vec![what.clone()], ..Quantity::worded(what, 1, &[]) }
    }

    /// An attribute, which is 0 on an entity that has nothing special about it.
    pub fn attribute(what: impl Into<PhraseValue>) -> Quantity {
        Quantity { at_zero: Some(Num::ZERO), ..Quantity::named(what) }
    }

    /// Something that follows from `parts` in a way that words would not make clear.
    pub fn based_on(parts: &[&Quantity]) -> Quantity {
        let mut vague = Quantity::worded(Phrase::new("varying").into(), MOST_NAMED + 1, parts);
        if let Some(causes) = listed(&vague.causes) {
            vague.terms[0].what = Phrase::new("based-on").with("what", causes).into();
        }
        vague.terms[0].is_positive = false;
        vague
    }

    /// The same for their sum, or for one of them, which has the sign that they agree on.
    fn vaguely_among(parts: &[&Quantity]) -> Quantity {
        let mut vague = Quantity::based_on(parts);
        let [rises, falls] = [Num::ONE, -Num::ONE].map(|sign| parts.iter().all(|part| part.has_sign(sign)));
        vague.terms[0].is_positive = rises || falls;
        vague.terms[0].factor = if falls { (-Num::ONE).into() } else { Span::ONE };
        vague
    }

    /// Whether none of its parts goes against `sign`.
    fn has_sign(&self, sign: Num) -> bool {
        let mut parts = self.terms.iter().map(|term| term.factor).chain([self.span]);
        self.terms.iter().all(|term| term.is_positive)
            && parts.all(|part| part.map(|it| it * sign).min >= Num::ZERO)
    }

    /// Whether it is too vague to tell if it adds or takes away.
    pub fn lacks_direction(&self) -> bool {
        self.terms.iter().any(|term| term.size > MOST_NAMED)
            && !self.has_sign(Num::ONE)
            && !self.has_sign(-Num::ONE)
    }

    fn worded(what: PhraseValue, size: u32, parts: &[&Quantity]) -> Quantity {
        let is_positive = parts.iter().all(|part| part.has_sign(Num::ONE));
        let terms = vec![Term { factor: Span::ONE, what, size, is_positive }];
        Quantity { terms, at_zero: None, ..Span::ZERO.into() }.resting_on(parts)
    }

    fn resting_on(mut self, parts: &[&Quantity]) -> Quantity {
        for part in parts {
            join(&mut self.causes, &part.causes);
            join(&mut self.modified_by, &part.modified_by);
        }
        self
    }

    fn size(&self) -> u32 {
        self.terms.iter().map(|term| term.size).sum()
    }

    /// `words`, unless they would be too long.
    fn composed(parts: &[&Quantity], words: impl FnOnce() -> Phrase) -> Quantity {
        match 1 + parts.iter().map(|part| part.size()).sum::<u32>() {
            size if size > MOST_NAMED && parts.iter().all(|part| part.has_sign(Num::ONE)) => {
                Quantity::vaguely_among(parts)
            }
            size if size > MOST_NAMED => Quantity::based_on(parts),
            size => Quantity::worded(words().into(), size, parts),
        }
    }

    /// Its number, which may be [modified](Self::remark).
    pub fn number(&self) -> Option<Span> {
        self.terms.is_empty().then_some(self.span)
    }

    /// Each value that its number can have, or none if they are many.
    pub fn outcomes(&self) -> &[Num] {
        match self.number() {
            Some(span) if span.exact().is_some() => std::slice::from_ref(&self.span.min),
            Some(_) => &self.outcomes,
            None => &[],
        }
    }

    /// Gives a range the values that it can have.
    pub fn with_outcomes(mut self, outcomes: impl FnOnce() -> Vec<Num>) -> Quantity {
        let is_range = self.number().is_some_and(|span| span.exact().is_none());
        self.outcomes = if is_range { outcomes() } else { Vec::new() };
        self
    }

    /// The range that it is sure to lie in.
    pub fn bounds(&self) -> Option<Span> {
        self.number().filter(|_| self.modified_by.is_empty())
    }

    pub fn exact(&self) -> Option<Num> {
        self.bounds()?.exact()
    }

    /// Whether it holds, if it is a condition and that is sure.
    pub fn truth(&self) -> Option<bool> {
        self.exact().map(|number| number != Num::ZERO)
    }

    /// Another number that follows from these, if they are numbers.
    pub fn derived(parts: &[&Quantity], span: Option<Span>) -> Quantity {
        span.map_or_else(|| Quantity::based_on(parts), |span| Quantity::from(span).resting_on(parts))
    }

    /// The factor of one of its terms, modified as it is.
    pub fn factor(&self, factor: Span) -> Quantity {
        Quantity { modified_by: self.modified_by.clone(), ..factor.into() }
    }

    /// One or the other.
    pub fn or(&self, other: &Quantity) -> Quantity {
        let mut pairs = self.terms.iter().zip(&other.terms);
        if self.terms.len() != other.terms.len() || pairs.any(|(mine, theirs)| mine.what != theirs.what) {
            return Quantity::vaguely_among(&[self, other]);
        }
        let mut either = self.clone().resting_on(&[other]);
        (either.span, either.at_zero) =
            (self.span.or(other.span), self.at_zero.filter(|_| self.at_zero == other.at_zero));
        either.terms.iter_mut().zip(&other.terms).for_each(|(mine, theirs)| {
            mine.factor = mine.factor.or(theirs.factor);
            mine.is_positive &= theirs.is_positive;
        });
        either.with_outcomes(|| match (self.outcomes(), other.outcomes()) {
            ([], _) | (_, []) => Vec::new(),
            (mine, theirs) => distinct(mine.iter().chain(theirs).copied()),
        })
    }

    /// As the engine takes a count of stacks or repeats.
    pub fn counted(self) -> Quantity {
        self.number().map_or(self.clone(), |span| {
            Quantity::derived(&[&self], Some(span.map(|it| it.to_count().into())))
        })
    }

    /// With the least that the engine allows, which words need not mention.
    pub fn at_least(self, least: Num) -> Quantity {
        if self.terms.is_empty() { self.binary(Binary::Max, &least.into()) } else { self }
    }

    /// What `stacks` stacks of this magnitude come to.
    pub fn stacked(self, op: Op, stacks: &Quantity) -> Quantity {
        match (self.number(), stacks.number(), op) {
            (_, Some(Span::ONE), _) | (.., Op::Override) => self,
            (Some(size), Some(count), _) => {
                let stacked = |size, count: Num| op.stacked(size, count.to_count());
                Quantity::derived(&[&self, stacks], Some(size.corners(count, stacked)))
                    .with_outcomes(|| self.paired(stacks, stacked))
            }
            (.., Op::MultiplyCompound) => Quantity::based_on(&[&self, stacks]),
            _ => {
                let neutral = &op.neutral().into();
                self.binary(Binary::Subtract, neutral)
                    .binary(Binary::Multiply, stacks)
                    .binary(Binary::Add, neutral)
            }
        }
    }

    /// What `function` makes of each outcome of this with each of `other`.
    fn paired(&self, other: &Quantity, function: impl Fn(Num, Num) -> Num + Copy) -> Vec<Num> {
        if self.outcomes().len() * other.outcomes().len() > MOST_PAIRS {
            return Vec::new();
        }
        let with_each = |&left| other.outcomes().iter().map(move |&right| function(left, right));
        distinct(self.outcomes().iter().flat_map(with_each))
    }

    pub fn unary(&self, operator: Unary) -> Quantity {
        let rounded = |how| {
            Quantity::composed(&[self], || {
                Phrase::new("rounded").with("how", how).with("line", self.operand(Binding::Product))
            })
        };
        match (self.number(), operator) {
            (Some(span), _) => Quantity::derived(&[self], span.unary(operator)).with_outcomes(|| {
                distinct(self.outcomes().iter().map(|&it| operator.apply(it).unwrap_or_default()))
            }),
            (_, Unary::Negate) => self.binary(Binary::Multiply, &(-Num::ONE).into()),
            (_, Unary::Floor) => rounded("down"),
            (_, Unary::Ceil) => rounded("up"),
            (_, Unary::Round) => rounded("nearest"),
            _ => Quantity::based_on(&[self]),
        }
    }

    pub fn binary(&self, operator: Binary, other: &Quantity) -> Quantity {
        use Binary::*;
        let both = &[self, other];
        if matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | Near) {
            let bounds = self.bounds().zip(other.bounds());
            return bounds
                .and_then(|(left, right)| left.binary(operator, right))
                .unwrap_or(Span::EITHER)
                .into();
        }
        if let Some((left, right)) = self.number().zip(other.number()) {
            let apply = |left, right| operator.apply(left, right).unwrap_or_default();
            return Quantity::derived(both, left.binary(operator, right))
                .with_outcomes(|| self.paired(other, apply));
        }
        let scales =
            |it: &Quantity| !it.terms.is_empty() && it.at_zero.is_some_and(|at_zero| at_zero != Num::ZERO);
        let is_factor = |it: &Quantity| scales(it) && it.at_zero == Some(Num::ONE);
        let second = if operator == Divide { Binding::Single } else { Binding::Product };
        let worded = |key| {
            Quantity::composed(both, || pair(key, self.operand(Binding::Product), other.operand(second)))
        };
        let bound = |key, what: &Quantity, limit: &Quantity| {
            Quantity::composed(both, || {
                Phrase::new(key).with("what", what.operand(Binding::Single)).with("limit", limit.plain())
            })
        };
        let mut result = match (operator, self.terms.is_empty(), other.terms.is_empty()) {
            (Multiply, ..) if is_factor(other) => return self.binary(Multiply, &other.unmodified()),
            (Multiply, ..) if is_factor(self) => return self.unmodified().binary(Multiply, other),
            (Divide, ..) if scales(other) => return self.binary(Divide, &other.unmodified()),
            (Add, ..) => self.plus(other),
            (Subtract, ..) => self.plus(&other.scaled(Multiply, Span::from(-Num::ONE))),
            (Multiply, true, _) => other.scaled(Multiply, self.span).resting_on(both),
            (Multiply | Divide, _, true) => self.scaled(operator, other.span).resting_on(both),
            (Multiply, ..) => worded("product"),
            (Divide, ..) => worded("ratio"),
            (Min, _, true) => bound("at-most", self, other),
            (Min, true, _) => bound("at-most", other, self),
            (Min, ..) => worded("lesser"),
            (Max, _, true) => bound("at-least", self, other),
            (Max, true, _) => bound("at-least", other, self),
            (Max, ..) => worded("greater"),
            _ => Quantity::based_on(both),
        };
        result.at_zero =
            self.at_zero.zip(other.at_zero).and_then(|(left, right)| operator.apply(left, right));
        result
    }

    /// Its value while the attributes that it reads are 0.
    fn unmodified(&self) -> Quantity {
        let mut number = Quantity::from(self.at_zero.unwrap_or_default());
        [&self.modified_by, &self.causes]
            .into_iter()
            .for_each(|causes| join(&mut number.modified_by, causes));
        number
    }

    fn plus(&self, other: &Quantity) -> Quantity {
        let add = |left: Span, right: Span| Span { min: left.min + right.min, max: left.max + right.max };
        let mut sum = Quantity { span: add(self.span, other.span), outcomes: Vec::new(), ..self.clone() }
            .resting_on(&[other]);
        for term in &other.terms {
            // Two vague amounts may read alike and still differ.
            match sum.terms.iter_mut().find(|it| it.size == 1 && it.what == term.what) {
                Some(same) => same.factor = add(same.factor, term.factor),
                None => sum.terms.push(term.clone()),
            }
        }
        sum.terms.retain(|term| term.factor != Span::ZERO);
        if sum.terms.len() > 1 && sum.size() > MOST_NAMED { Quantity::vaguely_among(&[&sum]) } else { sum }
    }

    fn scaled(&self, operator: Binary, by: Span) -> Quantity {
        let Some(span) = self.span.binary(operator, by) else { return Quantity::based_on(&[self]) };
        let mut scaled = Quantity { span, outcomes: Vec::new(), ..self.clone() };
        for term in &mut scaled.terms {
            term.factor = term.factor.binary(operator, by).unwrap_or(Span::ZERO);
            // A share of something vague is as vague.
            if term.size > MOST_NAMED && term.factor != Span::ZERO {
                term.is_positive &= term.factor.min >= Num::ZERO || term.factor.max <= Num::ZERO;
                term.factor = if term.factor.min < Num::ZERO { (-Num::ONE).into() } else { Span::ONE };
            }
        }
        scaled.terms.retain(|term| term.factor != Span::ZERO);
        scaled
    }

    /// Whether all its parts take away.
    pub fn is_negative(&self) -> bool {
        let mut parts = self.terms.iter().map(|term| term.factor).chain([self.span]);
        parts.clone().all(|part| part.max <= Num::ZERO) && parts.any(|part| part.min < Num::ZERO)
    }

    /// What a line that shows it has to add.
    pub fn remark(&self) -> Option<Phrase> {
        Some(Phrase::new("modified").with("what", listed(&self.modified_by)?))
    }

    pub fn plain(&self) -> PhraseValue {
        self.shown(Style::PLAIN)
    }

    fn operand(&self, needed: Binding) -> PhraseValue {
        bracketed_for(self.plain(), needed)
    }

    pub fn shown(&self, style: Style) -> PhraseValue {
        let mut text = (self.span != Span::ZERO).then(|| figure(self.span, style).into());
        let leads = self.span.max > Num::ZERO || self.terms.is_empty();
        let trailing =
            text.take_if(|_| !leads).map(|_| (true, figure(self.span.map(|it| -it), style).into()));
        for (is_taken, part) in self.terms.iter().map(|term| term.shown(style)).chain(trailing) {
            text = Some(match text {
                Some(first) => pair(
                    if is_taken { "minus" } else { "plus" },
                    bracketed_for(first, Binding::Sum),
                    bracketed_for(part, Binding::Product),
                )
                .into(),
                None if is_taken => {
                    Phrase::new("negative").with("what", bracketed_for(part, Binding::Product)).into()
                }
                None => part,
            });
        }
        text.unwrap_or_else(|| figure(self.span, style).into())
    }
}

impl Term {
    /// Whether it is taken away, and its size.
    fn shown(&self, style: Style) -> (bool, PhraseValue) {
        let is_taken = self.factor.max <= Num::ZERO;
        let (factor, what) = (self.factor.map(|it| if is_taken { -it } else { it }), self.what.clone());
        let phrase = match factor.exact() {
            Some(Num::ONE) => return (is_taken, what),
            _ if style.unit != Unit::Number => Phrase::new("per-point").with("amount", figure(factor, style)),
            Some(whole) if whole == whole.floor() => Phrase::new("multiple").with("factor", whole),
            _ => Phrase::new("share").with("share", figure(factor, Style::SHARE)),
        };
        let needed = if phrase.key() == "per-point" { Binding::Single } else { Binding::Product };
        (is_taken, phrase.with("what", bracketed_for(what, needed)).into())
    }
}
