//! The line of one modifier, stat or write.

use super::Tone;
use super::quantity::{Quantity, figure};
use super::scene::{Party, Scene, Viewpoint};
use super::span::Span;
use super::writer::Writer;
use crate::definitions::Role;
use crate::formula::{Binary, Expr, Formula, Read, Unary, What, Who};
use crate::index::*;
use crate::words::{Owner, Style, Unit};
use crate::{Figure, Num, Op, Phrase, PhraseValue};

fn is_multiplier(op: Op) -> bool {
    matches!(op, Op::MultiplyAdditive | Op::MultiplyCompound)
}

pub(super) fn form(amount: &Quantity) -> &'static str {
    if amount.terms.is_empty() { "number" } else { "words" }
}

/// A magnitude as its line has it: a multiplier of 1.2 is 20%.
fn change(op: Op, magnitude: &Quantity, style: Style) -> (Quantity, Style) {
    let (change, style) = match op {
        _ if is_multiplier(op) => (magnitude.binary(Binary::Subtract, &Num::ONE.into()), Style::SHARE),
        Op::DivideAdditive => (magnitude.clone(), Style::PLAIN),
        _ => (magnitude.clone(), style),
    };
    (if change.lacks_direction() { Quantity::based_on(&[&change]) } else { change }, style)
}

/// Tells a share of an attribute from points added to it, where both would have a percent sign.
pub(super) fn relative(op: Op, style: Style) -> Option<Phrase> {
    (is_multiplier(op) && style.unit != Unit::Number).then(|| Phrase::new("relative"))
}

impl Writer<'_> {
    /// The `$amount` of a designer's line for this modifier, which has no sign, since the words give that.
    pub fn size(&self, subject: Owner, op: Op, magnitude: &Quantity) -> PhraseValue {
        let (change, style) = change(op, magnitude, self.style(subject));
        if change.is_negative() && op != Op::Override { change.unary(Unary::Negate) } else { change }
            .shown(style)
    }

    pub fn range(&self, subject: Owner, op: Op, range: Span) -> PhraseValue {
        let (change, style) = change(op, &range.into(), self.style(subject));
        change.shown(style)
    }

    pub fn stat(&mut self, subject: Owner, op: Op, magnitude: &Quantity) {
        if self.is_hidden(subject) {
            return;
        }
        let (change, style) = change(op, magnitude, self.style(subject));
        let (key, form, amount) = match (op, change.number()) {
            (Op::DivideAdditive, _) => ("divided", form(&change), change.shown(style)),
            (Op::Override, _) => ("overridden", form(&change), change.shown(style)),
            (_, Some(span)) => ("stat", "number", Figure { is_signed: true, ..figure(span, style) }.into()),
            _ if change.lacks_direction() => ("changed", "words", change.shown(style)),
            _ if change.is_negative() => ("stat", "negated", change.unary(Unary::Negate).shown(style)),
            _ => ("stat", "words", change.shown(style)),
        };
        let (tone, relative) = (self.tone(subject, op, magnitude), relative(op, self.style(subject)));
        let phrase = Phrase::new(key).with("amount", amount).with("attribute", self.name(subject));
        let line = self.line(phrase.with("form", form));
        line.tone = tone;
        line.remarks.extend(relative.into_iter().chain(magnitude.remark()));
    }

    /// Whether a modifier that now has `size` changes nothing, and would not in any other state of the world.
    pub fn is_idle(&mut self, op: Op, size: &Quantity, formula: Option<&Formula>, scene: &Scene) -> bool {
        op != Op::Override
            && size.exact() == Some(op.neutral())
            && formula
                .is_none_or(|it| self.estimate(&it.expr, scene, Viewpoint::Rule).exact() == size.exact())
    }

    /// The same for a modifier that lasts, whose place among the others matters.
    pub fn lasting_stat(&mut self, subject: Owner, op: Op, magnitude: &Quantity, is_grouped: bool) {
        let start = self.lines.len();
        self.stat(subject, op, magnitude);
        let order = match op {
            Op::MultiplyCompound => Some("compounding"),
            Op::AddFinal => Some("after-multipliers"),
            _ => None,
        };
        order
            .into_iter()
            .chain(is_grouped.then_some("grouped"))
            .for_each(|key| self.remark_from(start, Phrase::new(key)));
    }

    /// Adds a remark to the line at `position`, if one has been written.
    pub fn remark_from(&mut self, position: usize, remark: Phrase) {
        if let Some(line) = self.lines.get_mut(position) {
            line.remarks.push(remark);
        }
    }

    pub fn tone(&self, subject: Owner, op: Op, magnitude: &Quantity) -> Tone {
        let change = magnitude.binary(Binary::Subtract, &op.neutral().into());
        let (falls, rises) = (change.is_negative(), change.unary(Unary::Negate).is_negative());
        let is_better_lower = self.defs.words.entry(subject).is_some_and(|entry| entry.is_better_lower);
        match op {
            _ if op == Op::Override || falls == rises || change.lacks_direction() => Tone::Neutral,
            _ if rises ^ is_better_lower ^ (op == Op::DivideAdditive) => Tone::Good,
            _ => Tone::Bad,
        }
    }

    /// What an execution does to an attribute of `party`.
    pub fn write(&mut self, party: Party, attribute: AttributeIx, op: Op, size: &Quantity, scene: &Scene) {
        let start = self.lines.len();
        let remark = match &self.defs.attributes[attribute].role {
            _ if self.is_hidden(attribute) => return,
            _ if op != Op::Override && size.exact() == Some(op.neutral()) => return,
            Role::Meta(meta) if !meta.pools.is_empty() => {
                if is_multiplier(op) || op == Op::DivideAdditive {
                    return;
                }
                let (key, named) = if meta.fills { ("restore", meta.pools[0]) } else { ("deal", attribute) };
                let phrase = Phrase::new(key)
                    .with("amount", size.shown(self.style(attribute)))
                    .with("form", form(size));
                let line = self.line(phrase.with("attribute", self.name(named)));
                line.tone = if meta.fills { Tone::Good } else { Tone::Bad };
                line.remarks.extend(size.remark());
                (party.role != scene.usual || !meta.fills && party.role == "you").then_some("to")
            }
            role => {
                self.stat(attribute.into(), op, size);
                if matches!(role, Role::Stored(_)) {
                    self.remark_from(start, Phrase::new("permanently"));
                }
                (party.role != scene.usual).then_some("on")
            }
        };
        remark.into_iter().for_each(|key| self.remark_from(start, self.about(key, party)));
    }

    /// Writes a line that has a `when`, greyed out if that is false now. `key` is `when` or `if`.
    pub fn conditional(
        &mut self,
        key: &'static str,
        when: Option<&Formula>,
        scene: &Scene,
        write: impl FnOnce(&mut Self),
    ) {
        match when.map(|when| (when, self.settled(&when.expr, scene))) {
            None | Some((_, Some(true))) => write(self),
            Some((_, Some(false))) => {}
            Some((when, None)) => {
                let (start, is_active) = (self.lines.len(), self.now(when, scene).truth() != Some(false));
                self.provided(is_active, write);
                // A designer's line says its own condition.
                if self.lines.get(start).is_some_and(|line| !line.phrase.is_designers()) {
                    let proviso = self.proviso(key, &when.expr, scene);
                    self.remark_from(start, proviso);
                }
                if !is_active {
                    self.remark_from(start, Phrase::new("inactive"));
                }
            }
        }
    }

    /// An attribute's value, if its holder is known, and its description.
    pub fn attribute(&mut self, attribute: AttributeIx, scene: &Scene) {
        let read = Expr::Read(Read { who: Who::Target, what: What::Value(attribute) });
        let value = self.estimate(&read, scene, Viewpoint::Now);
        let shown = value.shown(self.style(attribute));
        if value.exact().is_some() && !self.defs.attributes[attribute].is_meta() {
            self.line(
                Phrase::new("value").with("attribute", self.name(attribute)).with("amount", shown.clone()),
            );
        }
        if let Some(text) = self.defs.words.entry(attribute).and_then(|entry| entry.description.as_ref()) {
            self.text(attribute.into(), text, scene, Some(shown));
        }
    }
}
