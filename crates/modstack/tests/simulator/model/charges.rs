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
    /// Once one is back, and with it those that take no time.
    fn less_one(self, now: Fixed) -> Option<Missing> {
        let rest = Missing { count: self.count - 1, back_at: now.plus(self.each), ..self };
        (rest.count > 0 && self.each > Fixed::ZERO).then_some(rest)
    }
}

impl Model {
    /// A charge counts as back from its moment on, even if others of that moment have yet to be announced.
    pub fn missing(&self, user: Id, ability: usize) -> Missing {
        let stored = self.bodies[user].missing.get(&ability).copied();
        let current =
            stored.and_then(|it| if it.back_at > self.now { Some(it) } else { it.less_one(self.now) });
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
        self.regain_due_charge(user, ability);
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
        self.regain_due_charge(user, ability);
        self.gave_up |= left > LONGEST;
        match self.bodies[user].missing.get_mut(&ability) {
            None => self.spend_charge(user, ability, left),
            Some(missing) if left > Fixed::ZERO => missing.back_at = self.now.plus(left),
            Some(_) => self.regain_charge(user, ability),
        }
    }

    fn regain_due_charge(&mut self, user: Id, ability: usize) {
        if self.bodies[user].missing.get(&ability).is_some_and(|missing| missing.back_at <= self.now) {
            self.regain_charge(user, ability);
        }
    }

    pub(super) fn regain_charge(&mut self, user: Id, ability: usize) {
        let missing = &mut self.bodies[user].missing;
        let rest = missing.remove(&ability).and_then(|missing| missing.less_one(self.now));
        missing.extend(rest.map(|rest| (ability, rest)));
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
            if counts && self.missing(user, ability).count > 0 {
                self.seen.saw(Feature::CooldownCounted);
                self.set_cooldown(user, ability, self.cooldown(user, ability).minus(Fixed::ONE));
            }
        }
    }
}
