//! The client's side.

mod clock;
mod connection;
mod events;
mod items;
mod log;
mod patches;
mod reads;
mod updates;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use modstack::replica::{Fact, Key, Mirror, PredictionRules, id_at};
use modstack::{AttributeRole, Entity, ErrorKind, Num, Rules, TagId};

use self::clock::Clock;
use self::connection::Connection;
use self::events::Events;
pub use self::events::ReplicaEvent;
pub use self::log::LoggedHit;
pub use self::patches::NeededRules;
pub use self::reads::ReplicaEffect;
use crate::layers::{LayerDifference, LayerList};
use crate::wire::{self, OPEN_REQUESTS, Timed};
use crate::{MAX_TARGETS, NetError, Order, Refusal, Request, RequestId, delta};

/// The default for one entity. A replica may play the same stretch of time again with each update.
const TIMER_LIMIT: u64 = 10_000;

/// What the server has said of an entity.
#[derive(Debug)]
struct Known {
    entity: Entity,
    facts: Vec<Fact>,
}

/// A controlled entity: the server's facts, with the open requests played on top.
#[derive(Debug)]
struct Owned {
    mirror: Mirror,
    view: Vec<Fact>,
}

/// A request that has no answer yet.
#[derive(Debug)]
struct Open {
    id: RequestId,
    timed: Timed,
    is_predicted: bool,
    /// What the prediction changed, pools aside, and the cues that it fired.
    touched: Vec<Key>,
    cues: Vec<(TagId, Entity)>,
}

/// What one client knows of the server's world, with its own requests predicted. One replica serves one
/// connection; to reconnect, make another.
///
/// In each frame, [`receive`](Self::receive) packets, [`advance`](Self::advance), make [`request`](Self::request)s,
/// [`send`](Self::send), and draw from the reads and [`drain_events`](Self::drain_events). Entities and items have the
/// server's handles.
#[derive(Debug)]
pub struct Replica {
    rules: Rules,
    prediction_rules: Arc<PredictionRules>,
    connection: Connection,
    failure: Option<NetError>,
    clock: Clock,
    /// By the entity's index.
    known: BTreeMap<u32, Known>,
    owned: BTreeMap<Entity, Owned>,
    open: VecDeque<Open>,
    requests: u64,
    mispredictions: u64,
    timer_limit: u64,
    events: Events,
    log: VecDeque<LoggedHit>,
    needed: Option<NeededRules>,
    /// The rules of the next update, if they are new.
    coming: Option<Rules>,
}

impl Replica {
    /// A replica that knows nothing yet. `rules` must be the server's, unless it
    /// [patches clients](crate::Settings::patch_clients). Their natives need no code here.
    pub fn new(rules: &Rules) -> Replica {
        Replica {
            rules: rules.clone(),
            prediction_rules: Arc::new(PredictionRules::new(rules)),
            connection: Connection::new(rules),
            failure: None,
            clock: Clock::default(),
            known: BTreeMap::new(),
            owned: BTreeMap::new(),
            open: VecDeque::new(),
            requests: 0,
            mispredictions: 0,
            timer_limit: TIMER_LIMIT,
            events: Events::default(),
            log: VecDeque::new(),
            needed: None,
            coming: None,
        }
    }

    /// Sets the most timers that one controlled entity fires in one [`advance`](Self::advance), request or update.
    /// The default is 10,000. Past it comes [`ReplicaEvent::TimerLimitReached`].
    pub fn set_timer_limit(&mut self, limit: u64) {
        self.timer_limit = limit;
    }

    /// Takes one packet from the server. One that gives an error is ignored, unless it sets [`failure`](Self::failure).
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        self.failure.map_or(Ok(()), Err)?;
        self.failure = match self.connection.receive(packet) {
            Ok(()) => self.take_updates().err(),
            Err(refusal @ (NetError::Version { .. } | NetError::Rules { .. })) => Some(refusal),
            Err(error) => return Err(error),
        };
        self.failure.map_or(Ok(()), Err)
    }

    /// Why this connection has ended, if it has: the server refused it, or sent an update that makes no sense.
    pub fn failure(&self) -> Option<NetError> {
        self.failure
    }

    /// After a [`failure`](Self::failure) of [`NetError::Rules`], or while it [needs](Self::needed_rules) rules, how
    /// the two sides' layers differ. Otherwise, and if neither has more than its first, nothing.
    pub fn layer_differences(&self) -> Vec<LayerDifference> {
        if self.needed.is_none() && !matches!(self.failure, Some(NetError::Rules { .. })) {
            return Vec::new();
        }
        LayerList::differences(&self.connection.server_layers, &self.connection.layers)
    }

    /// Whether the server has accepted this client and begun to send it entities. Only the transport can tell that a
    /// connection has been lost since.
    pub fn is_connected(&self) -> bool {
        self.connection.has_update && self.failure.is_none()
    }

    /// Lets game time pass, at the server's pace, so that cooldowns run down and own effects expire. Negative
    /// time counts as none.
    pub fn advance(&mut self, time: impl Into<Num>) {
        self.clock.advance(time.into().max(Num::ZERO));
        for (&entity, owned) in &mut self.owned {
            let mut timers = self.timer_limit;
            if owned.mirror.advance_to(self.clock.predicted, &mut timers) {
                let old = std::mem::replace(&mut owned.view, owned.mirror.view());
                self.events.changed(&self.rules, entity, &old, &owned.view);
            }
            if owned.mirror.is_behind(self.clock.predicted) {
                self.events.push(ReplicaEvent::TimerLimitReached { entity });
            }
        }
    }

    /// Asks the server for something, and shows at once what can be foreseen of it. A request that is sure to be
    /// refused, as far as this client knows, is refused here and not sent. Otherwise a
    /// [`Confirmed`](ReplicaEvent::Confirmed) or [`Refused`](ReplicaEvent::Refused) event follows.
    pub fn request(&mut self, request: Request) -> Result<RequestId, Refusal> {
        self.submit(request.into())
    }

    /// The same for a request with several targets or a payload. It is predicted as a use on its first target.
    pub fn submit(&mut self, order: Order) -> Result<RequestId, Refusal> {
        order.check(MAX_TARGETS)?;
        let entity = order.request().entity();
        let owned =
            self.owned.get_mut(&entity).filter(|_| self.failure.is_none()).ok_or(Refusal::NotControlled)?;
        if self.open.len() == OPEN_REQUESTS {
            return Err(Refusal::RateLimited);
        }
        if order.targets().any(|target| facts_of(&self.known, target).is_none()) {
            return Err(Refusal::UnknownTarget);
        }
        let (mut cues, mut timers) = (Vec::new(), self.timer_limit);
        owned.mirror.advance_to(self.clock.predicted, &mut timers);
        let outcome = predict(&mut owned.mirror, &self.known, &order, |cue, target, amount| {
            cues.push((cue, target));
            self.events.push(ReplicaEvent::CueFired {
                cue,
                entity: target,
                source: Some(entity),
                amount,
                context: 0,
            });
        });
        let is_predicted = outcome?;
        let old = std::mem::replace(&mut owned.view, owned.mirror.view());
        self.events.changed(&self.rules, entity, &old, &owned.view);

        let is_pool = |index| {
            id_at(&self.rules, index)
                .is_some_and(|it| matches!(self.rules.attribute_role(it), Ok(AttributeRole::Pool)))
        };
        let touched = delta::differences(&old, &owned.view).map(|(key, ..)| key);
        let touched = touched.filter(|&key| !matches!(key, Key::Value(index) if is_pool(index))).collect();
        let (id, timed) = (RequestId(self.requests), Timed { at: self.clock.predicted, order });
        self.requests += 1;
        self.connection.request(&timed);
        self.open.push_back(Open { id, timed, is_predicted, touched, cues });
        Ok(id)
    }

    /// Gives `send` each packet that should go to the server now. `elapsed` is the real time since the last call.
    pub fn send(&mut self, elapsed: Duration, mut send: impl FnMut(Vec<u8>)) {
        if self.failure.is_none() {
            self.connection
                .packets(elapsed, self.clock.local)
                .iter()
                .for_each(|packet| send(wire::encode(packet)));
        }
    }

    /// Takes the events raised since the last call, oldest first.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = ReplicaEvent> + '_ {
        self.events.drain()
    }

    /// How many requests have no answer yet.
    pub fn open_requests(&self) -> usize {
        self.open.len()
    }

    /// How many predicted requests the server has rejected, or has answered with another value, tag, cooldown, item
    /// or title than was shown. Pools are not compared, since regeneration and damage move them meanwhile.
    pub fn mispredictions(&self) -> u64 {
        self.mispredictions
    }
}

/// Tries an order on its entity's mirror. Returns whether the outcome could be foreseen.
fn predict(
    mirror: &mut Mirror,
    known: &BTreeMap<u32, Known>,
    order: &Order,
    mut cue: impl FnMut(TagId, Entity, Num),
) -> Result<bool, Refusal> {
    let (request, entity) = (order.request(), order.request().entity());
    if !order.has_open_targets() {
        let target = facts_of(known, request.target().unwrap_or(entity)).ok_or(Refusal::UnknownTarget)?;
        return Ok(request.command().map_or(Ok(false), |command| mirror.predict(&command, target, cue))?);
    }
    // An entity of which nothing is known stands in for whoever the server chooses.
    let Some(command) = request.aimed_at(Some(Entity::GLOBAL)).and_then(|it| it.command()) else {
        return Ok(false);
    };
    let outcome = mirror.predict(&command, &[], |tag, target, amount| {
        if target == entity {
            cue(tag, target, amount);
        }
    });
    match outcome {
        // Requirements and costs may be otherwise for the real target.
        Err(error) if matches!(error.kind(), ErrorKind::Requirement | ErrorKind::Cost) => Ok(false),
        outcome => Ok(outcome?),
    }
}

fn facts_of(known: &BTreeMap<u32, Known>, entity: Entity) -> Option<&[Fact]> {
    known.get(&entity.index()).filter(|known| known.entity == entity).map(|known| &known.facts[..])
}
