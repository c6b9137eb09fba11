//! Casts and channels: instances that stand for a use under way.

use super::abilities::Usage;
use super::applying::Admitted;
use super::formulas::Frame;
use super::*;
use crate::action::{Ending, OfAbility, Refusal};
use crate::content::formula::Formula;

impl Model {
    pub fn casts_of(&self, user: Id) -> impl Iterator<Item = (&Instance, &Usage)> + Clone {
        self.instances_on(user).filter_map(|instance| Some((instance, instance.cast.usage.as_deref()?)))
    }

    /// `None` if the use has no cast, or goes on as if it had none.
    pub(super) fn admit_cast(&mut self, usage: &Rc<Usage>) -> Result<Option<Admitted>, Refusal> {
        let Some(effect) = self.content.abilities[usage.ability].cast else { return Ok(None) };
        let request = self.request_of(usage, effect);
        let cast = Cast { usage: Some(usage.clone()), ..self.prepare(&request) };
        let admitted = self.minding_draws(&cast.effect.clone(), usage.user, |model| {
            let admitted = model.admit(&request, cast, usage.user)?;
            model.check_for_cycle(&admitted.cast, usage.user).map(|()| admitted)
        });
        match admitted {
            Err("no_duration") => {
                self.seen.saw(Feature::CastOfNoTime);
                Ok(None)
            }
            admitted => admitted.inspect_err(|_| self.seen.saw(Feature::CastRefused)).map(Some),
        }
    }

    pub(super) fn start_cast(&mut self, admitted: Admitted, usage: &Usage) -> Age {
        let (age, &Usage { user, ability, context, .. }) = (self.next_age, usage);
        let (request, duration) = (admitted.request, admitted.duration.unwrap_or_default());
        self.happenings.push(Happening::Ability(user, OfAbility::CastStarted { ability, duration, context }));
        let cast = admitted.cast;
        let (_, hit) = self.start(&request, cast.clone(), user, Some(duration));
        self.finish_application(&request, &cast, user, age, hit);
        age
    }

    /// What a status tells without applying anything.
    pub(super) fn foreseen_refusal_of_cast(&self, usage: &Usage) -> Option<Refusal> {
        let cast = self.prepare(&self.request_of(usage, self.content.abilities[usage.ability].cast?));
        if self.ward_against(&cast, usage.user).is_some() {
            return Some("immune");
        }
        let frame = Frame { hit: Some(cast.hit(Some(usage.user))), ..Frame::of_cast(&cast, usage.user, 1) };
        let is_captured =
            |part: &Formula| matches!(part, Formula::Arg(..) | Formula::Snapshot(_) | Formula::Variable(_));
        let holds = |test: &Option<Formula>| {
            test.as_ref().filter(|test| !test.any(is_captured)).map(|test| self.holds(test, &frame))
        };
        (holds(&cast.effect.requires) == Some(false) || holds(&cast.effect.until) == Some(true))
            .then_some("requirement")
    }

    /// Removes a cast that has no target left, and says whether it did.
    pub(super) fn abandons_cast(&mut self, position: usize) -> bool {
        let usage = self.instances[position].cast.usage.as_ref();
        let is_pointless = usage.is_some_and(|usage| self.targets_of(usage).is_empty());
        if is_pointless {
            self.seen.saw(Feature::CastAbandoned);
            self.end(position, Ending::Removed);
        }
        is_pointless
    }

    pub(super) fn pulse(&mut self, usage: &Usage) {
        let content = self.content.clone();
        let pulse = &content.abilities[usage.ability].pulse;
        self.seen.saw_if(!pulse.is_empty(), Feature::Pulse);
        self.queue_for_targets(pulse, usage);
    }

    /// Follows the end of a cast's instance, and returns the reason that counts for it.
    pub(super) fn end_cast(&mut self, usage: &Usage, mut reason: Ending) -> Ending {
        let &Usage { user, ability, context, .. } = usage;
        if reason == Ending::Expired && self.content.abilities[ability].pay == Some("end") {
            match self.late_price(usage) {
                Some(price) => self.pay(price, usage),
                None => reason = Ending::Removed,
            }
            self.seen.saw(if reason == Ending::Expired { Feature::PaidAtEnd } else { Feature::UnpaidAtEnd });
        }
        if reason == Ending::Expired {
            self.seen.saw(Feature::CastFinished);
            self.seen.saw_if(self.targets_of(usage).len() < usage.targets.len(), Feature::TargetSkipped);
            self.happenings.push(Happening::Ability(user, OfAbility::CastFinished { ability, context }));
            self.go_through(usage);
        } else {
            self.seen.saw(Feature::CastInterrupted);
            self.happenings
                .push(Happening::Ability(user, OfAbility::CastInterrupted { ability, reason, context }));
        }
        reason
    }

    pub(super) fn cancel_casts(&mut self, user: Id, ability: Option<usize>) -> u32 {
        self.end_all(Ending::Removed, |instance| {
            let usage = instance.cast.usage.as_ref().filter(|_| instance.target == user);
            usage.is_some_and(|usage| ability.is_none_or(|ability| ability == usage.ability))
        })
    }
}
