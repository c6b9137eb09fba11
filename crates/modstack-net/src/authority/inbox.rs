//! One client's requests, from their arrival to their answer.

use std::collections::VecDeque;
use std::time::Duration;

use modstack::{ErrorKind, Num, World};

use super::Settings;
use super::interest::Interest;
use crate::wire::{self, OPEN_REQUESTS, Timed};
use crate::{Order, Refusal, Request};

/// A request costs a whole second's nanoseconds of an allowance that gains the rate for each nanosecond.
const PRICE: u128 = Duration::from_secs(1).as_nanos();

#[derive(Debug)]
struct Waiting {
    due: Num,
    order: Result<Order, Refusal>,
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
            let timed = wire::decode::<Timed>(message).map_err(|_| Refusal::Rules(ErrorKind::Invalid));
            timed.and_then(|timed| timed.order.check(settings.target_limit as usize).map(|()| timed))
        };
        // A client can put a request off a little, and can never date it back.
        let due = timed.as_ref().map_or(now, |timed| timed.at.min(now + settings.patience));
        self.waiting.push_back(Waiting {
            due,
            order: timed.map(|it| it.order),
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
        decide: impl FnOnce(&mut World, &mut Order) -> Result<(), u32>,
    ) -> Option<u32> {
        let waiting = self.waiting.pop_front()?;
        let order = waiting.order.and_then(|order| check_rights(world, interest, &order).map(|()| order));
        // A request that a loss made late starts its cooldown late. That must not cost the client its next use.
        if !waiting.has_waited_for_cooldown
            && let Some(cooldown) = order.as_ref().ok().and_then(|order| cooldown_in_the_way(world, order))
            && cooldown <= settings.patience
        {
            self.waiting.push_front(Waiting {
                due: world.now() + cooldown,
                order,
                has_waited_for_cooldown: true,
            });
            return None;
        }
        let outcome = order.and_then(|mut order| {
            decide(world, &mut order).map_err(Refusal::Vetoed)?;
            Ok(order.command()?.map(|command| world.execute(&command)).transpose()?)
        });
        self.answers.push(outcome.err());
        Some(self.answers.len() as u32 - 1)
    }
}

fn cooldown_in_the_way(world: &World, order: &Order) -> Option<Num> {
    let Request::UseAbility { entity, ability, target } = order.request() else { return None };
    let status = world.ability_status(entity, ability, target).ok()?;
    // Without its target, a use may be refused for that before its charges are looked at.
    let is_cooling = if order.has_open_targets() {
        status.charges == 0
    } else {
        status.refusal == Some(ErrorKind::Cooldown)
    };
    is_cooling.then_some(status.cooldown)
}

/// No answer here tells a client whether something that it cannot see exists.
fn check_rights(world: &World, interest: &Interest, order: &Order) -> Result<(), Refusal> {
    let (request, entity) = (order.request(), order.request().entity());
    if !interest.controls(entity) || !world.contains(entity) {
        return Err(Refusal::NotControlled);
    }
    if order.targets().any(|target| !interest.sees(target) || !world.contains(target)) {
        return Err(Refusal::UnknownTarget);
    }
    let is_at_hand = |item| {
        world.item(item).is_ok_and(|copy| {
            copy.owner == entity
                || Some(copy.owner) == request.target() && interest.has_told(copy.owner, item)
        })
    };
    if request.items().all(is_at_hand) { Ok(()) } else { Err(Refusal::Rules(ErrorKind::NotOwned)) }
}
