//! Triggers and absorbs.

use super::Builder;
use crate::content::document::Node;
use crate::definitions::{AbsorbDef, Occasion, TriggerDef};
use crate::formula::{Place, Storage};
use crate::limits;

impl Builder<'_> {
    pub(super) fn triggers(&mut self, effect: &Node) -> Vec<TriggerDef> {
        self.limited(effect, "triggers", limits::TRIGGERS)
            .iter()
            .filter_map(|node| self.trigger(node))
            .collect()
    }

    fn trigger(&mut self, node: &Node) -> Option<TriggerDef> {
        let (place, place_of_when) = match node.word("on") {
            Some("rise") => (Place::Trigger, Place::LiveCondition),
            Some("depleted") => (Place::Trigger, Place::Trigger),
            _ => (Place::AmountTrigger, Place::AmountTrigger),
        };
        let (on, apply) = (self.occasion(node), self.id_at(node, "apply"));
        let when = self.condition_at(node, "when", place_of_when);
        let chance = self.formula_at(node, "chance", place);
        let cooldown = self.formula_at(node, "cooldown", place);
        let (args, to_other) = (self.args(node, place), node.word("to") == Some("other"));
        Some(TriggerDef { on: on?, when, chance, cooldown, apply: apply?, to_other, args })
    }

    fn occasion(&mut self, trigger: &Node) -> Option<Occasion> {
        let on = trigger.word("on")?;
        let key = if on == "rise" { "when" } else { "attribute" };
        let Some(needed) = trigger.get(key) else {
            if trigger.is_sound() {
                self.report.at_key(trigger, format!("a `{on}` trigger needs `{key}`"));
            }
            return None;
        };
        match on {
            "taken" => self.attribute_stored_as(Storage::Meta, needed).map(Occasion::Taken),
            "dealt" => self.attribute_stored_as(Storage::Meta, needed).map(Occasion::Dealt),
            "depleted" => self.attribute_stored_as(Storage::Pool, needed).map(Occasion::Depleted),
            _ => {
                self.forbid(trigger, &["attribute"], "a `rise` trigger");
                if let Some(to) = trigger.get("to").filter(|to| to.text() == Some("other")) {
                    self.report.at_value(to, "a `rise` trigger has no `other` to apply an effect to");
                }
                Some(Occasion::Rise)
            }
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
