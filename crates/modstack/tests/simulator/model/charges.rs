//! The charges that abilities are missing, and their coming back.

use super::clocks::LONGEST;
use super::formulas::Frame;
use super::*;
use crate::action::OfAbility;

#[derive(Clone, Copy)]
pub struct Missing {
    pub count: u32,
    /// When the next is back. With a clock, this moves on as the present does.
    back_at: Fixed,
    /// The time that each of the others will take.
    pub each: Fixed,
}

impl Missing {
    /// What is left once those that are due are back. Each begins when the one before it ends.
    fn at(mut self, now: Fixed) -> Option<Missing> {
        while self.count > 0 && self.back_at <= now {
            (self.count, self.back_at) = (self.count - 1, self.back_at.plus(self.each));
        }
        (self.count > 0).then_some(self)
    }
}

impl Model {
    /// A charge counts as back from its moment on, even if others of that moment have yet to be announced.
    pub fn missing(&self, user: Id, ability: usize) -> Missing {
        let current = self.bodies[user].missing.get(&ability).and_then(|missing| missing.at(self.now));
        current.unwrap_or(Missing { count: 0, back_at: self.now, each: Fixed::ZERO })
    }

    pub fn cooldown(&self, user: Id, ability: usize) -> Fixed {
        self.missing(user, ability).back_at.minus(self.now)
    }

    pub(super) fn most_charges(&self, user: Id, ability: usize, faulted: &mut bool) -> u32 {
        let definition = &self.content.abilities[ability];
        let Some(charges) = &definition.charges else { return 1 };
        let mut cast = Cast::plain(Rc::default(), Some(user));
        if let Some(level) = definition.level.as_ref().filter(|_| charges.reads_level()) {
            cast.level = self.evaluate(level, &Frame::of_cast(&cast, user, 1), faulted);
        }
        self.evaluate(charges, &Frame::of_cast(&cast, user, 1), faulted).count().max(1)
    }

    pub fn charges(&self, user: Id, ability: usize) -> u32 {
        self.most_charges(user, ability, &mut false).saturating_sub(self.missing(user, ability).count)
    }

    pub(super) fn spend_charge(&mut self, user: Id, ability: usize, cooldown: Fixed) {
        self.regain_due_charges(user, ability);
        let each = cooldown.max(Fixed::ZERO);
        if let Some(missing) = self.bodies[user].missing.get_mut(&ability) {
            self.seen.saw(Feature::SeveralChargesMissing);
            (missing.count, missing.each) = (missing.count + 1, each);
        } else if each > Fixed::ZERO {
            self.bodies[user]
                .missing
                .insert(ability, Missing { count: 1, back_at: self.now.plus(each), each });
        }
    }

    pub(super) fn set_cooldown(&mut self, user: Id, ability: usize, left: Fixed) {
        self.regain_due_charges(user, ability);
        self.gave_up |= left > LONGEST;
        match self.bodies[user].missing.get_mut(&ability) {
            None => self.spend_charge(user, ability, left),
            Some(missing) => {
                missing.back_at = self.now.plus(left.max(Fixed::ZERO));
                self.regain_due_charges(user, ability);
            }
        }
    }

    pub(super) fn regain_due_charges(&mut self, user: Id, ability: usize) {
        let missing = &mut self.bodies[user].missing;
        let Some(due) = missing.get(&ability).copied().filter(|it| it.back_at <= self.now) else { return };
        missing.remove(&ability);
        missing.extend(due.at(self.now).map(|rest| (ability, rest)));
        if self.content.abilities[ability].announces_charges() {
            self.seen.saw(Feature::ChargeRegained);
            let charges = self.charges(user, ability);
            self.happenings.push(Happening::Ability(user, OfAbility::ChargeRegained { ability, charges }));
        }
    }

    /// A cooldown that nobody hears of runs out without a timer.
    pub(super) fn charge_timers(&self) -> impl Iterator<Item = (Fixed, Timer)> + Clone {
        self.living.iter().flat_map(move |&user| {
            let body = &self.bodies[user];
            body.missing.iter().filter_map(move |(&ability, missing)| {
                let definition = &self.content.abilities[ability];
                let timer = Timer::Charge { rank: body.bits as u32, user, ability };
                (definition.charges.is_some() && definition.clock.is_none())
                    .then_some((missing.back_at, timer))
            })
        })
    }

    /// The present has just moved on by `passed`.
    pub(super) fn age_charges(&mut self, passed: Fixed) {
        for &user in &self.living {
            self.bodies[user].missing.retain(|&ability, missing| {
                let definition = &self.content.abilities[ability];
                if definition.clock.is_some() {
                    missing.back_at = missing.back_at.plus(passed);
                }
                definition.announces_charges() || self.now < missing.back_at
            });
        }
    }

    pub(super) fn count_raising_for_charges(&mut self, user: Id, tag: usize) {
        for ability in 0..self.content.abilities.len() {
            let counts = self.content.abilities[ability].clock.is_some_and(|clock| within(tag, clock));
            if let Some(missing) = self.bodies[user].missing.get_mut(&ability).filter(|_| counts) {
                self.seen.saw(Feature::CooldownCounted);
                missing.back_at = missing.back_at.minus(Fixed::ONE);
                self.regain_due_charges(user, ability);
            }
        }
    }
}
