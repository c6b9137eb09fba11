//! One client's requests, from their arrival to their answer.

use std::collections::VecDeque;
use std::time::Duration;

use modstack::{ErrorKind, Num, World};

use super::Settings;
use super::interest::Interest;
use crate::wire::{self, OPEN_REQUESTS, Timed};
use crate::{Refusal, Request};

/// A request costs a whole second's nanoseconds of an allowance that gains the rate for each nanosecond.
const PRICE: u128 = Duration::from_secs(1).as_nanos();

#[derive(Debug)]
struct Waiting {
    due: Num,
    request: Result<Request, Refusal>,
    has_waited_for_cooldown: bool,
}

#[derive(Debug, Default)]
pub(super) struct Inbox {
    waiting: VecDeque<Waiting>,
    pub answers: Vec<Option<Refusal>>,
    /// How much of its allowance the client has used.
    spent: u128,
}

impl Inbox {
    /// A client that takes no answers gets no more requests in.
    pub fn has_room(&self) -> bool {
        self.waiting.len() + self.answers.len() < OPEN_REQUESTS
    }

    pub fn refill(&mut self, elapsed: Duration, settings: &Settings) {
        self.spent =
            self.spent.saturating_sub(elapsed.as_nanos().saturating_mul(settings.requests_per_second.into()));
    }

    pub fn admit(&mut self, message: &[u8], now: Num, settings: &Settings) {
        let timed = if self.spent + PRICE > PRICE * u128::from(settings.burst) {
            Err(Refusal::RateLimited)
        } else {
            self.spent += PRICE;
            wire::decode::<Timed>(message).map_err(|_| Refusal::Rules(ErrorKind::Invalid))
        };
        // A client can put a request off a little, and can never date it back.
        let due = timed.as_ref().map_or(now, |timed| timed.at.min(now + settings.patience));
        self.waiting.push_back(Waiting {
            due,
            request: timed.map(|it| it.request),
            has_waited_for_cooldown: false,
        });
    }

    pub fn go_back(&mut self, by: Num) {
        self.waiting.iter_mut().for_each(|waiting| waiting.due -= by);
    }

    pub fn next_due(&self) -> Option<Num> {
        self.waiting.front().map(|waiting| waiting.due)
    }

    /// Carries out or refuses the first request, or else puts it off. Returns its place among the answers.
    pub fn serve(
        &mut self,
        world: &mut World,
        interest: &Interest,
        settings: &Settings,
        veto: impl FnOnce(&World, &Request) -> Result<(), u32>,
    ) -> Option<u32> {
        let waiting = self.waiting.front_mut()?;
        let request = waiting.request.and_then(|request| check_rights(world, interest, request));
        // A request that a loss made late starts its cooldown late. That must not cost the client its next use.
        if let Ok(Request::UseAbility { entity, ability, target }) = request
            && !std::mem::replace(&mut waiting.has_waited_for_cooldown, true)
            && let Ok(status) = world.ability_status(entity, ability, target)
            && status.refusal == Some(ErrorKind::Cooldown)
            && status.cooldown <= settings.patience
        {
            waiting.due = world.now() + status.cooldown;
            return None;
        }
        self.waiting.pop_front();
        let outcome = request.and_then(|request| {
            veto(world, &request).map_err(Refusal::Vetoed)?;
            Ok(world.execute(&request.command())?)
        });
        self.answers.push(outcome.err());
        Some(self.answers.len() as u32 - 1)
    }
}

/// No answer here tells a client whether something that it cannot see exists.
fn check_rights(world: &World, interest: &Interest, request: Request) -> Result<Request, Refusal> {
    let entity = request.entity();
    if !interest.controls(entity) || !world.contains(entity) {
        return Err(Refusal::NotControlled);
    }
    if request.target().is_some_and(|target| !interest.sees(target) || !world.contains(target)) {
        return Err(Refusal::UnknownTarget);
    }
    if request.item().is_some_and(|item| !world.item(item).is_ok_and(|copy| copy.owner == entity)) {
        return Err(Refusal::Rules(ErrorKind::NotOwned));
    }
    Ok(request)
}
