//! Builds a tooltip line by line.

use super::{Amount, Stat, StatSubject, Tooltip, TooltipFact, TooltipLine};
use crate::definitions::Subject;
use crate::formula::{Expr, Formula};
use crate::index::*;
use crate::{Op, Rules};

pub(super) struct Writer<'a> {
    pub rules: &'a Rules,
    tooltip: Tooltip,
    depth: u32,
    /// Whether the lines now being written are in force.
    pub active: bool,
}

impl<'a> Writer<'a> {
    /// The tooltip of one definition, whose lines `write` adds.
    pub fn tooltip(rules: &'a Rules, index: impl Named, write: impl FnOnce(&mut Self)) -> Tooltip {
        let tooltip = Tooltip { name: rules.defs().names.display_of(index).into(), lines: Vec::new() };
        let mut writer = Self { rules, tooltip, depth: 0, active: true };
        write(&mut writer);
        writer.tooltip
    }

    pub fn line(&mut self, text: String, fact: TooltipFact) {
        self.tooltip.lines.push(TooltipLine { text, fact, depth: self.depth, active: self.active });
    }

    pub fn note(&mut self, text: String) {
        self.line(text, TooltipFact::Note);
    }

    /// Puts the lines that `write` adds beneath the last one.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    pub fn name(&self, index: impl Named) -> &'a str {
        self.rules.defs().names.display_of(index)
    }

    /// The formula as written, on one line.
    pub fn source(&self, formula: &Formula) -> String {
        self.rules.defs().sites[formula.site].text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn amount(&self, formula: &Formula) -> Amount {
        match formula.expr {
            Expr::Const(value) => Amount::Fixed(value),
            _ => Amount::Formula(self.source(formula)),
        }
    }

    pub fn requires(&mut self, condition: Option<&Formula>) {
        if let Some(condition) = condition.map(|condition| self.source(condition)) {
            self.line(format!("Requires {condition}"), TooltipFact::Requires(condition));
        }
    }

    pub fn stat(&mut self, subject: Subject, op: Op, amount: Amount, when: Option<&Formula>) {
        self.worded_stat(subject, op, amount, when, None);
    }

    /// A stat whose magnitude is a formula, which may be a constant.
    pub fn formula_stat(&mut self, subject: Subject, op: Op, magnitude: &Formula, when: Option<&Formula>) {
        let is_percent = self.rules.defs().sites[magnitude.site].key.ends_with(".percent");
        match self.amount(magnitude) {
            Amount::Formula(text) if is_percent => {
                self.worded_stat(
                    subject,
                    op,
                    Amount::Formula(format!("1 + ({text}) / 100")),
                    when,
                    Some(&text),
                );
            }
            amount => self.stat(subject, op, amount, when),
        }
    }

    fn worded_stat(
        &mut self,
        subject: Subject,
        op: Op,
        amount: Amount,
        when: Option<&Formula>,
        percent: Option<&str>,
    ) {
        let rules = self.rules;
        let (name, subject) = match subject {
            Subject::Attribute(index) => (self.name(index), StatSubject::Attribute(rules.id_at(index))),
            Subject::Tag(index) => (self.name(index), StatSubject::Tag(rules.id_at(index))),
            Subject::Trait(index) => {
                let def = &rules.defs().traits[index];
                let name = def.display.as_deref().unwrap_or(&def.name);
                let classes =
                    def.classes.iter().map(|&(tag, attribute)| (rules.id_at(tag), rules.id_at(attribute)));
                (name, StatSubject::Trait { name: name.into(), classes: classes.collect() })
            }
        };
        let stat = Stat { subject, op, amount, when: when.map(|when| self.source(when)), is_local: false };
        self.line(stat.text(name, percent), TooltipFact::Stat(stat));
    }

    pub fn make_last_stat_local(&mut self) {
        if let Some(TooltipLine { text, fact: TooltipFact::Stat(stat), .. }) = self.tooltip.lines.last_mut() {
            stat.is_local = true;
            text.push_str(", on this item");
        }
    }

    /// Names an effect and says what it does. Those that it leads to are only named, since they may lead back.
    pub fn effect_in_full(&mut self, label: &str, effect: EffectIx) {
        self.effect_by_name(label, effect);
        self.nested(|writer| writer.effect(effect));
    }

    pub fn effect_by_name(&mut self, label: &str, effect: EffectIx) {
        let text = format!("{label}: {}", self.name(effect));
        self.line(text, TooltipFact::Effect(self.rules.id_at(effect)));
    }
}
