//! The server's side.

mod inbox;
mod interest;
mod lead;
mod peer;
mod settings;

use std::collections::BTreeMap;
use std::time::Duration;

use modstack::replica::{CueCursor, Sight, Tracker};
use modstack::{Entity, Error, Event, Num, Rules, World};

use self::interest::{FactCache, Interest, Subject};
use self::peer::Peer;
pub use self::settings::Settings;
use crate::wire::{self, Terms};
use crate::{LayerDifference, MAX_CONTENT, NetError, Order, Request};

/// The game's, or its transport's, number for a client.
pub type ClientId = u64;

/// Stands beside the server's [`World`]: carries out clients' requests on it, and tells each what it may see.
///
/// In each tick, [`receive`](Self::receive) packets, [`advance`](Self::advance) in place of `World::advance`, run the
/// game, and [`send`](Self::send).
#[derive(Debug)]
pub struct Authority {
    settings: Settings,
    sight: Sight,
    tracker: Tracker,
    cues: CueCursor,
    peers: BTreeMap<ClientId, Peer>,
    sessions: u32,
    /// The world's time when it was last seen.
    now: Num,
    /// What clients that need the rules of this fingerprint are sent.
    offer: Option<(u64, Vec<u8>)>,
}

impl Authority {
    /// An authority for `world`, which must [track changes](modstack::WorldBuilder::track_changes).
    pub fn new(world: &World, settings: Settings) -> Result<Authority, Error> {
        Ok(Authority {
            settings,
            sight: Sight::new(world.rules()),
            tracker: Tracker::new(world)?,
            cues: CueCursor::new(world),
            peers: BTreeMap::new(),
            sessions: 0,
            now: world.now(),
            offer: None,
        })
    }

    /// Expects a new [`Replica`](crate::Replica) under this id. If the client is connected already, this is a
    /// reconnection: it keeps what it sees and controls, and its open requests are dropped.
    pub fn connect(&mut self, client: ClientId) {
        let mut interest = self.peers.remove(&client).map_or_else(Interest::default, |peer| peer.interest);
        interest.change(Entity::GLOBAL, |global| global.is_relevant = true);
        interest.forget_told();
        self.sessions = self.sessions.wrapping_add(1);
        self.peers.insert(client, Peer::new(self.sessions, interest, &self.settings));
    }

    /// Forgets a client, with what it saw and controlled. Its entities stay in the world.
    pub fn disconnect(&mut self, client: ClientId) {
        self.peers.remove(&client);
    }

    /// Says whether a client is told an entity's public attributes, tags, cues and title, and may target it.
    /// `global` always is relevant, and a despawned entity never.
    pub fn set_relevant(
        &mut self,
        world: &World,
        client: ClientId,
        entity: Entity,
        is_relevant: bool,
    ) -> Result<(), NetError> {
        self.change(world, client, entity, |subject| subject.is_relevant = is_relevant)
    }

    /// Says whether a client owns an entity: is told all but its hidden attributes, and may make requests for it.
    /// Nobody controls `global` or a despawned entity.
    pub fn set_controlled(
        &mut self,
        world: &World,
        client: ClientId,
        entity: Entity,
        is_controlled: bool,
    ) -> Result<(), NetError> {
        self.change(world, client, entity, |subject| subject.is_controlled = is_controlled)
    }

    /// Takes from every client all that it sees and controls. Call it after loading another game's save, in which
    /// the same handles name other entities, and then say again who sees and controls what.
    pub fn revoke_all(&mut self) {
        self.peers.values_mut().for_each(|peer| peer.interest.revoke_all());
    }

    fn change(
        &mut self,
        world: &World,
        client: ClientId,
        entity: Entity,
        change: impl FnOnce(&mut Subject),
    ) -> Result<(), NetError> {
        let peer = self.peers.get_mut(&client).ok_or(NetError::UnknownClient)?;
        if entity != Entity::GLOBAL && world.contains(entity) {
            peer.interest.change(entity, change);
        }
        Ok(())
    }

    /// Takes one packet from a client. A packet that gives an error has done no harm, and the game may log it
    /// or drop the client. After a different version or rules, the next [`send`](Self::send) tells the client why.
    pub fn receive(&mut self, client: ClientId, packet: &[u8]) -> Result<(), NetError> {
        let peer = self.peers.get_mut(&client).ok_or(NetError::UnknownClient)?;
        peer.receive(packet, Terms::of(self.sight.rules()), self.now)
    }

    /// For a client that is refused with [`NetError::Rules`], how its layers differ from the server's. For any other,
    /// and if neither side has more than its first, nothing.
    pub fn layer_differences(&self, client: ClientId) -> Vec<LayerDifference> {
        self.peers.get(&client).map(|peer| peer.layer_differences(self.sight.rules())).unwrap_or_default()
    }

    /// Has `content` sent to each client that [needs](Settings::patch_clients) `rules`, in place of any earlier offer.
    /// It is whatever the game's clients can make those rules from, such as a pack, in at most [`MAX_CONTENT`] bytes.
    /// Offer it before the first [`send`](Self::send) under those rules.
    pub fn offer_content(&mut self, rules: &Rules, content: impl Into<Vec<u8>>) -> Result<(), NetError> {
        let content = Some(content.into()).filter(|content| content.len() <= MAX_CONTENT);
        self.offer = Some((rules.fingerprint(), content.ok_or(NetError::ContentTooLong)?));
        Ok(())
    }

    /// Advances the world by `time`, and carries out each request at the moment that its client predicted, or at
    /// once if that has passed.
    ///
    /// `veto` is asked about each request that its client has the right to make, before the rules are. It refuses
    /// one with a number of the game's own, which the client gets as [`Refusal::Vetoed`](crate::Refusal::Vetoed).
    /// Of an order with several targets it is asked once for each.
    ///
    /// If more timers are due than the [limit](Settings::timer_limit), the tick ends after the last that fits, with
    /// an [`ErrorKind::Capacity`](modstack::ErrorKind::Capacity) that names the next one's effect. The world is sound,
    /// and the next tick carries on from its time, with the requests that were left.
    pub fn advance(
        &mut self,
        world: &mut World,
        time: impl Into<Num>,
        mut veto: impl FnMut(&World, ClientId, &Request) -> Result<(), u32>,
    ) -> Result<(), Error> {
        self.advance_with(world, time, |world, client, order| {
            let others = order.targets().skip(1).filter_map(|target| order.request().aimed_at(Some(target)));
            [order.request()].into_iter().chain(others).try_for_each(|request| veto(world, client, &request))
        })
    }

    /// The same with a closure that does more than veto. It sees each order's payload, may choose its targets, and
    /// carries out the [game's own](Request::Game) requests, each in its turn among the rest. What it has done to the
    /// world stays done if the order is then refused.
    pub fn advance_with(
        &mut self,
        world: &mut World,
        time: impl Into<Num>,
        decide: impl FnMut(&mut World, ClientId, &mut Order) -> Result<(), u32>,
    ) -> Result<(), Error> {
        self.follow(world)?;
        let (terms, end) = (Terms::of(world.rules()), world.now() + time.into());
        if end < world.now() || end > modstack::limits::TIME {
            return world.advance_until(end, 0);
        }
        self.peers.values_mut().for_each(|peer| peer.admit_requests(terms, world.now(), &self.settings));
        let outcome = self.play_until(world, end, decide);
        self.note_cues(world, None);
        self.now = world.now();
        outcome
    }

    fn play_until(
        &mut self,
        world: &mut World,
        end: Num,
        mut decide: impl FnMut(&mut World, ClientId, &mut Order) -> Result<(), u32>,
    ) -> Result<(), Error> {
        let last_timer = world.timers_fired().saturating_add(self.settings.timer_limit);
        while let Some((due, client)) = self.next_request().filter(|&(due, _)| due <= end) {
            world.advance_until(due.max(world.now()), last_timer.saturating_sub(world.timers_fired()))?;
            self.note_cues(world, None);
            let answer = self.peers.get_mut(&client).and_then(|peer| {
                peer.inbox
                    .serve(world, &peer.interest, &self.settings, |world, order| decide(world, client, order))
            });
            self.note_cues(world, answer.map(|answer| (client, answer)));
        }
        world.advance_until(end.max(world.now()), last_timer.saturating_sub(world.timers_fired()))
    }

    fn next_request(&self) -> Option<(Num, ClientId)> {
        self.peers.iter().filter_map(|(&client, peer)| Some((peer.inbox.next_due()?, client))).min()
    }

    fn note_cues(&mut self, world: &World, cause: Option<(ClientId, u32)>) {
        let (rules, terms) = (world.rules(), Terms::of(world.rules()));
        // A cue from before a reload may have an id that means nothing now.
        let is_current =
            |event: &Event| matches!(*event, Event::CueFired { cue, .. } if rules.name(cue).is_ok());
        for event in self.cues.take(world).into_iter().filter(is_current) {
            for (&client, peer) in &mut self.peers {
                peer.note(terms, &event, cause.filter(|cause| cause.0 == client).map(|cause| cause.1));
            }
        }
        // After a reload that it has yet to follow, its sight would judge by the old rules.
        if rules.fingerprint() == self.sight.rules().fingerprint() {
            for passage in self.cues.take_passages() {
                self.peers.values_mut().for_each(|peer| peer.note_passage(&self.sight, &passage));
            }
        }
    }

    /// The same as [`World::drain_events`]. Clients get their cues whichever of the two the game calls.
    pub fn drain_events<'w>(
        &mut self,
        world: &'w mut World,
    ) -> impl ExactSizeIterator<Item = Event> + use<'w> {
        self.note_cues(world, None);
        world.drain_events()
    }

    /// Catches up with a restore, a load or a reload. Clients that have the old rules are then refused or patched.
    fn follow(&mut self, world: &World) -> Result<(), Error> {
        let last = std::mem::replace(&mut self.now, world.now());
        if self.now < last {
            self.peers.values_mut().for_each(|peer| peer.go_back(last - self.now));
        }
        if world.rules().fingerprint() != self.sight.rules().fingerprint() {
            (self.tracker, self.sight) = (Tracker::new(world)?, Sight::new(world.rules()));
            // The old tracker's changes are gone, and a client needs them if its rules come back.
            self.peers.values_mut().for_each(|peer| peer.interest.mark_where(|_| true));
        }
        Ok(())
    }

    /// Gives `send` each packet that should go out now, with its client. `elapsed` is the real time since the
    /// last call. The cost follows what has changed, not how many entities there are.
    ///
    /// It fails only if `world` does not track changes.
    pub fn send(
        &mut self,
        world: &World,
        elapsed: Duration,
        mut send: impl FnMut(ClientId, Vec<u8>),
    ) -> Result<(), Error> {
        self.follow(world)?;
        self.note_cues(world, None);
        let (changed, terms) = (self.tracker.changed(world), Terms::of(world.rules()));
        let mut cache = FactCache::new(world, &self.sight);
        let offer =
            self.offer.as_ref().filter(|offer| offer.0 == terms.fingerprint).map(|offer| &offer.1[..]);
        for (&client, peer) in &mut self.peers {
            changed.iter().for_each(|&index| peer.interest.mark(index));
            // A restore or a load changes `global`, and may have taken entities away without a trace.
            if changed.contains(&Entity::GLOBAL.index()) {
                peer.interest.mark_where(|entity| !world.contains(entity));
            }
            peer.inbox.refill(elapsed, &self.settings);
            peer.patch(world.rules(), offer);
            peer.update(terms, self.now, &mut cache, &self.settings);
            peer.packets(world.rules(), elapsed).iter().for_each(|packet| send(client, wire::encode(packet)));
        }
        Ok(())
    }
}
