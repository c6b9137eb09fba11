//! Triggers in words.

use super::conditions::with_chance;
use super::quantity::Quantity;
use super::scene::{Party, Scene, Viewpoint};
use super::writer::Writer;
use crate::definitions::{EffectDef, Occasion, Recipient, TriggerDef};
use crate::index::*;
use crate::words::Part;
use crate::{Num, Phrase};

impl<'a> Writer<'a> {
    pub fn triggers(&mut self, effect: EffectIx, scene: &Scene<'a>) {
        let def = &self.defs.effects[effect];
        for (position, trigger) in def.triggers.iter().enumerate() {
            if !self.afford(1) {
                return;
            }
            let (mut scene, other) = self.firing(trigger, scene);
            let never_fires =
                trigger.when.as_ref().is_some_and(|when| self.settled(&when.expr, &scene) == Some(false));
            if !never_fires && !self.replaced(effect.into(), Part::Trigger(position), &scene, None) {
                self.occasion(def, trigger, &scene);
                self.under_heading(|it| it.reaction(trigger, &mut scene, other));
            }
        }
    }

    /// The scene of a firing that is yet to come, and its other party.
    fn firing(&self, trigger: &TriggerDef, scene: &Scene<'a>) -> (Scene<'a>, Party) {
        use Occasion::*;
        let (mut scene, own) = (scene.awaiting_hit(), scene.target);
        let other = match trigger.on {
            Dealt(_) | Dealing(_) | Applies | Using | Used => "target",
            Taken(_) | Taking(_) | Depleted(_) => "attacker",
            Applied | Blocked | Event(_) | Rise => "other",
        };
        let other = Party::of(None, other);
        (scene.hit_source, scene.hit_target) =
            if other.role == "target" { (own, other) } else { (other, own) };
        (scene.giver, scene.viewpoint, scene.is_repeated) = (own, Viewpoint::Later, true);
        if let Taken(attribute) | Dealt(attribute) | Taking(attribute) | Dealing(attribute) = trigger.on {
            let amount = Quantity::named(Phrase::new("the-amount").with("attribute", self.name(attribute)));
            scene.passing = Some((attribute, amount));
        }
        (scene, other)
    }

    fn occasion(&mut self, def: &EffectDef, trigger: &TriggerDef, scene: &Scene) {
        let of = |key, attribute: AttributeIx| Phrase::new(key).with("attribute", self.name(attribute));
        let mut when = trigger.when.as_ref().map(|when| &when.expr);
        let heading = match trigger.on {
            Occasion::Taken(attribute) => of("on-taken", attribute),
            Occasion::Dealt(attribute) => of("on-dealt", attribute),
            Occasion::Taking(attribute) => of("on-taking", attribute),
            Occasion::Dealing(attribute) => of("on-dealing", attribute),
            Occasion::Depleted(attribute) => of("on-depleted", attribute),
            Occasion::Applied => Phrase::new("on-applied"),
            Occasion::Applies => Phrase::new("on-applies"),
            Occasion::Blocked => Phrase::new("on-blocked"),
            Occasion::Using => Phrase::new("on-using"),
            Occasion::Used => Phrase::new("on-used"),
            Occasion::Event(tag) => Phrase::new("on-event").with("tag", self.name(tag)),
            Occasion::Rise => {
                let condition = when.take().map(|when| self.condition(when, scene));
                Phrase::new("on-rise")
                    .with("condition", condition.unwrap_or_else(|| Phrase::new("certain-conditions")))
            }
        };
        let mut remarks = Vec::new();
        if let Some(when) = when.filter(|when| self.settled(when, scene).is_none()) {
            remarks.push(self.proviso("if", when, scene));
        }
        if trigger.chance.is_some() || trigger.cooldown.is_some() {
            let now = &Scene { viewpoint: Viewpoint::Now, ..scene.clone() };
            if let Some(chance) = &trigger.chance {
                remarks.push(with_chance("with-chance", self.chance(&chance.expr, true, now)));
            }
            if let Some(cooldown) = &trigger.cooldown {
                let cooldown = self.now(cooldown, now).at_least(Num::ZERO);
                let wait = self.wait(&cooldown, self.clock(def));
                let key = if wait.key() == "until-event" { "resting-until" } else { "resting" };
                remarks.push(Phrase::new(key).with("time", wait));
            }
        }
        self.line(heading).remarks = remarks;
    }

    fn reaction(&mut self, trigger: &TriggerDef, scene: &mut Scene<'a>, other: Party) {
        let recipient = match trigger.to {
            Recipient::Holder => scene.target,
            Recipient::Other => other,
            Recipient::Who(who) => self.party(who, scene),
        };
        let args: Vec<_> = trigger.args.iter().map(|(arg, value)| (*arg, self.now(value, scene))).collect();
        self.applications(&trigger.apply, scene, recipient, &args, &[]);
        if let Some(script) = trigger.run {
            scene.can_change_amount = matches!(trigger.on, Occasion::Taking(_) | Occasion::Dealing(_));
            self.script(script, scene, &Num::ONE.into());
        }
        if let Some(count) = &trigger.consume {
            let count = self.now(count, scene).counted();
            let key = if count.terms.is_empty() { "consume" } else { "consume-worded" };
            self.line_with(Phrase::new(key), "count", &count);
        }
    }
}
