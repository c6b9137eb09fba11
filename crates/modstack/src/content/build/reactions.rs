//! Triggers and absorbs.

use super::Builder;
use crate::content::document::Node;
use crate::definitions::{AbsorbDef, Occasion, Recipient, TriggerDef};
use crate::formula::{Host, Place, Storage};
use crate::names::nearest;
use crate::{Table, limits};

impl Builder<'_> {
    pub(super) fn triggers(&mut self, effect: &Node) -> Vec<TriggerDef> {
        self.limited(effect, "triggers", limits::TRIGGERS)
            .iter()
            .filter_map(|node| self.trigger(node, effect))
            .collect()
    }

    fn trigger(&mut self, node: &Node, effect: &Node) -> Option<TriggerDef> {
        let host = match node.word("on") {
            Some("dealing" | "taking") => Host::PassingTrigger,
            Some("taken" | "dealt") | None => Host::AmountTrigger,
            Some(_) => Host::Trigger,
        };
        let (on, place) = (self.occasion(node, effect), host.place());
        let place_of_when = if node.word("on") == Some("rise") { Place::LiveCondition } else { place };
        if node.is_sound() && node.each("apply").is_empty() {
            if node.has("run") || node.has("consume") {
                self.forbid(node, &["args"], "a trigger that has no `apply`");
            } else {
                self.report.at_key(node, "a trigger needs `apply`, `run` or `consume`");
            }
        }
        let trigger = TriggerDef {
            on: on.unwrap_or(Occasion::Rise),
            apply: self.applications(node, "apply", host),
            when: self.condition_at(node, "when", place_of_when),
            chance: self.formula_at(node, "chance", place),
            cooldown: self.formula_at(node, "cooldown", place),
            args: self.args(node, place),
            to: node.get("to").and_then(|to| self.recipient(to, on, place)).unwrap_or(Recipient::Holder),
            run: node.get("run").and_then(|run| self.script_in_place(run, Some(host))),
            consume: self.formula_at(node, "consume", place),
            priority: node.whole("priority").unwrap_or(0),
        };
        on.map(|_| trigger)
    }

    fn recipient(&mut self, to: &Node, on: Option<Occasion>, place: Place) -> Option<Recipient> {
        match to.text()? {
            "self" => Some(Recipient::Holder),
            word @ ("other" | "hit.source" | "hit.target") if on == Some(Occasion::Rise) => {
                self.report.at_value(to, format!("a `rise` trigger has no `{word}` to apply an effect to"));
                None
            }
            "other" => Some(Recipient::Other),
            word => match nearest(word, ["self", "other"])
                .filter(|_| self.names.find(Table::Relations, word).is_none())
            {
                Some(meant) => {
                    self.report.at_value(to, format!("unknown recipient `{word}`; did you mean `{meant}`?"));
                    None
                }
                None => self.who(to, place).map(Recipient::Who),
            },
        }
    }

    fn occasion(&mut self, trigger: &Node, effect: &Node) -> Option<Occasion> {
        let on = trigger.word("on")?;
        let (key, idle): (_, &[_]) = match on {
            "dealing" | "taking" => ("attribute", &["tag"]),
            "taken" | "dealt" | "depleted" => ("attribute", &["tag", "priority"]),
            "event" => ("tag", &["attribute", "priority"]),
            "rise" => ("when", &["attribute", "tag", "priority"]),
            _ => ("on", &["attribute", "tag", "priority"]),
        };
        let article = if on.starts_with(['a', 'e']) { "an" } else { "a" };
        let Some(needed) = trigger.get(key) else {
            if trigger.is_sound() {
                self.report.at_key(trigger, format!("{article} `{on}` trigger needs `{key}`"));
            }
            return None;
        };
        self.forbid(trigger, idle, format_args!("{article} `{on}` trigger"));
        match on {
            "taken" => self.attribute_stored_as(Storage::Meta, needed).map(Occasion::Taken),
            "dealt" => self.attribute_stored_as(Storage::Meta, needed).map(Occasion::Dealt),
            "taking" => self.attribute_stored_as(Storage::Meta, needed).map(Occasion::Taking),
            "dealing" => self.attribute_stored_as(Storage::Meta, needed).map(Occasion::Dealing),
            "depleted" => self.attribute_stored_as(Storage::Pool, needed).map(Occasion::Depleted),
            "event" => self.id(needed).map(Occasion::Event),
            "applied" => Some(Occasion::Applied),
            "applies" => Some(Occasion::Applies),
            "using" => Some(Occasion::Using),
            "used" => Some(Occasion::Used),
            "blocked" => {
                if effect.is_sound() && effect.each("immune_to").is_empty() {
                    self.report.at_value(needed, format!("`{}` has no `immune_to`, so it never blocks anything; list the tags that it refuses", effect.key()));
                }
                Some(Occasion::Blocked)
            }
            _ => Some(Occasion::Rise),
        }
    }

    pub(super) fn absorb(&mut self, node: &Node) -> Option<AbsorbDef> {
        let attribute =
            node.get("attribute").and_then(|attribute| self.attribute_stored_as(Storage::Meta, attribute));
        let amount = self.formula_at(node, "amount", Place::Once);
        let when = self.condition_at(node, "when", Place::AbsorbWhen);
        Some(AbsorbDef {
            attribute: attribute?,
            amount: amount?,
            when,
            priority: node.whole("priority").unwrap_or(0),
        })
    }
}
