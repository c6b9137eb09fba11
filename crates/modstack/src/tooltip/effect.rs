//! Tooltips of effects.

use super::stat::percentage;
use super::writer::Writer;
use super::{Amount, Tooltip, TooltipFact};
use crate::definitions::{
    Duration, EffectDef, GrantCount, Joins, ModifierDef, Occasion, Recipient, Subject, TriggerDef,
};
use crate::error::Result;
use crate::formula::{Formula, Read, What, Who};
use crate::index::*;
use crate::{EffectId, Num, Op, Rules};

impl Rules {
    /// What one stack of `effect` does. A magnitude that depends on the world is shown as its formula.
    pub fn effect_tooltip(&self, effect: EffectId) -> Result<Tooltip> {
        let index = self.index_of(effect)?;
        Ok(Writer::tooltip(self, index, |writer| {
            match self.defs().effects[index].duration {
                Duration::Instant => writer.note("Instant".into()),
                Duration::Infinite => writer.note("Lasts until removed".into()),
                Duration::Timed(_) => {}
            }
            writer.effect(index);
        }))
    }
}

impl Writer<'_> {
    pub(super) fn effect(&mut self, index: EffectIx) {
        let def = &self.rules.defs().effects[index];
        self.conditions(def);
        self.modifiers(&def.lasting);
        for grant in &def.grants {
            if let GrantCount::Fixed(count) = grant.count {
                self.stat(Subject::Tag(grant.tag), Op::Add, Amount::Fixed(Num::from_int(count.into())), None);
            }
        }
        match &def.periodic {
            Some(periodic) => {
                let period = self.amount(&periodic.period);
                let start = if periodic.execute_on_apply { "At once, then every" } else { "Every" };
                self.line(format!("{start} {period}"), TooltipFact::Period(period));
                self.nested(|writer| writer.execution(def));
            }
            None => self.execution(def),
        }
        self.reactions(def);
    }

    fn conditions(&mut self, def: &EffectDef) {
        if let Duration::Timed(duration) = &def.duration {
            let duration = self.amount(duration);
            self.line(format!("Lasts {duration}"), TooltipFact::Duration(duration));
        }
        if let Some(clock) = def.clock {
            let whose = if clock.is_of_source { "its source" } else { "its target" };
            self.note(format!("Counts each {} of {whose}", self.name(clock.tag)));
        }
        if def.pauses {
            self.note("Stands still while inhibited".into());
        }
        for (variable, formula) in &def.variables {
            let name = self.rules.defs().names.variables.name(*variable);
            self.note(format!("Keeps {name}: {}", self.amount(formula)));
        }
        self.requires(def.requires.as_ref());
        if let Some(chance) = &def.chance {
            self.note(format!("Chance: {}", self.chance(chance)));
        }
        for (word, condition) in [("While", &def.active_while), ("Until", &def.until)] {
            if let Some(condition) = condition {
                self.note(format!("{word} {}", self.source(condition)));
            }
        }
        if let Some(stacking) = &def.stacking {
            let text = match stacking.limit {
                None => stacking.limit_formula.as_ref().map_or("Stacks without limit".into(), |limit| {
                    format!("Stacks up to {} times", self.source(limit))
                }),
                Some(1) => "Does not stack".into(),
                Some(limit) => format!("Stacks up to {limit} times"),
            };
            self.note(text + if stacking.by_source { ", for each source" } else { "" });
        }
    }

    fn chance(&self, chance: &Formula) -> String {
        match self.amount(chance) {
            Amount::Fixed(share) => format!("{}%", percentage(share)),
            formula => formula.to_string(),
        }
    }

    fn modifiers(&mut self, modifiers: &[ModifierDef]) {
        for ModifierDef { attribute, op, magnitude, when, .. } in modifiers {
            self.formula_stat(Subject::Attribute(*attribute), *op, magnitude, when.as_ref());
        }
    }

    fn execution(&mut self, def: &EffectDef) {
        self.modifiers(&def.executed);
        for &execution in &def.executions {
            self.note(format!("Runs {}", self.script(execution)));
        }
        for scoped in &def.scoped {
            let (Joins::Read(read) | Joins::Snapshot(read)) = scoped.joins else { continue };
            let Read { who, what: What::Value(attribute) } = read else { continue };
            let whose = match who {
                Who::Source => "the source",
                Who::Target => "the target",
                _ => continue,
            };
            self.note(format!("As if {whose} had"));
            let subject = Subject::Attribute(attribute);
            self.nested(|writer| {
                writer.formula_stat(subject, scoped.op, &scoped.magnitude, scoped.when.as_ref())
            });
        }
    }

    fn reactions(&mut self, def: &EffectDef) {
        if let Some(absorb) = &def.absorbs {
            let (amount, attribute) = (self.amount(&absorb.amount), self.name(absorb.attribute));
            let when = absorb.when.as_ref().map(|when| format!(" when {}", self.source(when)));
            self.note(format!("Absorbs {amount} {attribute}{}", when.unwrap_or_default()));
        }
        for (words, tags) in [("Immune to", &def.immune_to), ("Removes", &def.removes)] {
            let names: Vec<_> = tags.iter().map(|&tag| self.name(tag)).collect();
            if !names.is_empty() {
                self.note(format!("{words} {}", names.join(", ")));
            }
        }
        for trigger in &def.triggers {
            let occasion = self.occasion(trigger);
            self.applications(&occasion, &trigger.apply, Self::effect_by_name);
            if let Some(script) = trigger.run {
                self.note(format!("{occasion}: runs {}", self.script(script)));
            }
            if let Some(count) = &trigger.consume {
                self.note(format!("{occasion}: uses up {} of its stacks", self.amount(count)));
            }
        }
        let follow_ups = [
            ("Also applies", Some(&def.on_apply)),
            ("Past its stack limit", def.stacking.as_ref().map(|stacking| &stacking.overflow)),
            ("When it expires", Some(&def.on_expire)),
            ("When it is removed", Some(&def.on_remove)),
        ];
        for (label, list) in follow_ups {
            list.into_iter().for_each(|list| self.applications(label, list, Self::effect_by_name));
        }
    }

    /// Its name, or its text if it has none.
    fn script(&self, script: ExecutionIx) -> String {
        let (defs, script) = (self.rules.defs(), &self.rules.defs().executions[script]);
        let text =
            || format!("`{}`", defs.sites[script.site].text.split_whitespace().collect::<Vec<_>>().join(" "));
        if script.is_in_place { text() } else { script.name.to_string() }
    }

    fn occasion(&self, trigger: &TriggerDef) -> String {
        let name = |attribute: AttributeIx| self.name(attribute);
        let (mut text, other) = match trigger.on {
            Occasion::Taken(attribute) => (format!("On taking {}", name(attribute)), "its source"),
            Occasion::Dealt(attribute) => (format!("On dealing {}", name(attribute)), "its target"),
            Occasion::Depleted(attribute) => (format!("On running out of {}", name(attribute)), "the source"),
            Occasion::Taking(attribute) => (format!("Before taking {}", name(attribute)), "its source"),
            Occasion::Dealing(attribute) => (format!("Before dealing {}", name(attribute)), "its target"),
            Occasion::Applied => ("On receiving an effect".into(), "its source"),
            Occasion::Applies => ("On applying an effect".into(), "its target"),
            Occasion::Blocked => ("On blocking an effect".into(), "its source"),
            Occasion::Event(tag) => (format!("On {}", self.name(tag)), "whoever raised it"),
            Occasion::Using => ("On starting to use an ability".into(), "its target"),
            Occasion::Used => ("After using an ability".into(), "its target"),
            Occasion::Rise => ("Each time".into(), "nobody"),
        };
        if let Some(when) = &trigger.when {
            text +=
                &format!("{} {}", if trigger.on == Occasion::Rise { "" } else { " when" }, self.source(when));
        }
        if let Some(chance) = &trigger.chance {
            text += &format!(", with a chance of {}", self.chance(chance));
        }
        if let Some(cooldown) = &trigger.cooldown {
            text += &format!(", at most every {}", self.amount(cooldown));
        }
        match trigger.to {
            Recipient::Holder => {}
            Recipient::Other => text += &format!(", to {other}"),
            Recipient::Who(who) => text += &format!(", to {}", self.who(who)),
        }
        text
    }
}
