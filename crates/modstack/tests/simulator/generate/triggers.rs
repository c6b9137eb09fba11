//! Random triggers and absorbs.

use super::effects::{Maker, attribute};
use super::formulas::{Place, tag, whole};
use super::scripts::Host;
use crate::content::formula::{Formula, Who};
use crate::content::script::Statement;
use crate::content::{Absorb, Recipient, Role, Theme, Trigger, Vocabulary};
use crate::dice::Dice;
use crate::fixed::Fixed;

/// The first four are all that content without reactions has.
const OCCASIONS: [&str; 12] = [
    "taken", "dealt", "depleted", "rise", "taking", "taking", "dealing", "dealing", "applied", "applies",
    "event", "event",
];

impl<'a> Maker<'a> {
    fn about_a_hit(&self) -> Place<'a> {
        let prefixes = &[Who::Own, Who::Own, Who::HitSource, Who::HitTarget];
        Place { prefixes, hit_tags: true, ..self.once() }
    }

    pub fn absorb(&self, dice: &mut Dice) -> Absorb {
        Absorb {
            attribute: attribute(dice, self.content, Role::is_meta),
            amount: if dice.percent(60) { whole(dice.between(1, 15)) } else { self.once().number(dice, 1) },
            when: dice.maybe(35, |dice| self.about_a_hit().condition(dice, 1)),
            priority: dice.pick(&[0, 0, 1]),
        }
    }

    pub fn triggers(&self, dice: &mut Dice, is_immune: bool) -> Vec<Trigger> {
        let (counts, occasions) = if self.reacts() {
            ([0, 0, 1, 1, 2, 3], &OCCASIONS[..])
        } else {
            ([0, 0, 0, 1, 1, 2], &OCCASIONS[..4])
        };
        let mut occasions: Vec<_> = (0..dice.pick(&counts)).map(|_| dice.pick(occasions)).collect();
        occasions.extend((is_immune && self.reacts() && dice.percent(70)).then_some("blocked"));
        occasions.extend((self.content.theme == Theme::Duel && dice.percent(50)).then_some("depleted"));
        if self.live.has(Vocabulary::Casts) {
            let likelihood = if self.content.theme == Theme::Caster { 70 } else { 25 };
            occasions.extend(dice.maybe(likelihood, |dice| dice.pick(&["using", "used", "used"])));
        }
        occasions.into_iter().filter_map(|on| self.trigger(dice, on)).collect()
    }

    fn trigger(&self, dice: &mut Dice, on: &'static str) -> Option<Trigger> {
        let (is_passing, has_passed) = (matches!(on, "taking" | "dealing"), matches!(on, "taken" | "dealt"));
        let role = if on == "depleted" { Role::is_pool } else { Role::is_meta };
        let attribute =
            (is_passing || has_passed || on == "depleted").then(|| attribute(dice, self.content, role));
        let mut words = self.live.words.to_vec();
        if let Some(Role::Meta { pools, .. }) =
            attribute.map(|attribute| &self.content.attributes[attribute].role)
        {
            words.extend([Formula::Amount, Formula::Amount]);
            words.extend(pools.iter().filter(|_| has_passed).map(|&pool| Formula::Moved(pool)));
        }
        let place = if on == "rise" { self.once() } else { Place { words: &words, ..self.about_a_hit() } };
        let mut trigger = Trigger {
            on,
            attribute,
            tag: (on == "event").then(|| tag(dice)),
            when: if on == "rise" {
                Some(self.live.switch(dice))
            } else {
                dice.maybe(35, |dice| place.lenient(dice))
            },
            chance: dice.maybe(25, |dice| place.likelihood(dice)),
            cooldown: dice
                .maybe(if is_passing { 20 } else { 50 }, |dice| self.once().time(dice, Fixed::ZERO)),
            priority: if is_passing { dice.pick(&[0, 0, 1, -1]) } else { 0 },
            ..Trigger::default()
        };
        if self.reacts() {
            let host = if is_passing { Host::Passing } else { Host::Trigger };
            trigger.run = dice.maybe(70, |dice| self.script(dice, &place, host)).unwrap_or_default();
            if self.content.theme == Theme::Duel && dice.percent(30) {
                // A pool that a trigger empties is announced later.
                let attribute = self::attribute(dice, self.content, Role::is_pool);
                trigger.run.push(Statement::Write {
                    who: Who::Target,
                    attribute,
                    sign: "-=",
                    value: whole(20),
                });
            }
            trigger.consume = dice.maybe(20, |dice| place.count(dice));
            trigger.apply = self.list(dice, &place, 40);
        } else {
            trigger.apply = vec![self.entry(dice, &place)?];
        }
        if !trigger.apply.is_empty() {
            trigger.args = place.args(dice);
            trigger.to = match dice.below(10) {
                0..4 if on != "rise" => Recipient::Other,
                4 | 5 if self.reacts() => Recipient::Who(self.aim(dice, &place)),
                _ => Recipient::Holder,
            };
        }
        (!trigger.apply.is_empty() || !trigger.run.is_empty() || trigger.consume.is_some()).then_some(trigger)
    }
}
