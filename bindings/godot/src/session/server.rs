//! Serving a world to the peers of the node's own multiplayer.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use godot::prelude::*;
use modstack::{Entity, Num};
use modstack_named::{Error, Value};
use modstack_net::{Authority, MAX_TARGETS, Settings};

use super::{Session, Side};
use crate::convert::invalid;
use crate::host;
use crate::wire::{Message, Stopwatch, Wire};

#[derive(Default)]
pub struct State {
    /// It is borrowed while the game's handler judges an order.
    pub(super) authority: RefCell<Option<Authority>>,
    pub(super) stand_in: RefCell<Option<modstack::World>>,
    /// Those that the authority knows.
    peers: RefCell<BTreeSet<i64>>,
    /// Those that have asked to join, also before this world was served.
    joined: RefCell<BTreeSet<i64>>,
    /// Those of them whose replica belongs to the authority's present connection.
    welcomed: RefCell<BTreeSet<i64>>,
    /// Changes to who sees what, which wait until the authority is free.
    grants: RefCell<Vec<Grant>>,
    told_pace: Cell<Num>,
    since_send: Stopwatch,
}

enum Grant {
    Shared(Entity),
    Relevant(i64, Entity, bool),
    Controlled(i64, Entity, bool),
}

impl Session {
    pub fn is_server(&self) -> bool {
        self.server.authority.try_borrow().map_or(true, |authority| authority.is_some())
    }

    pub(super) fn refuse_within_order(&self) -> Result<(), Error> {
        let busy = |_| invalid("it cannot be done while an order is being judged; use `call_deferred`");
        self.server.authority.try_borrow_mut().map(drop).map_err(busy)
    }

    pub fn host(&self) -> Result<Value, Error> {
        if self.is_server() {
            return Ok(Value::None);
        }
        let node = self.living_node()?;
        let targets = node.bind().target_limit.clamp(1, MAX_TARGETS as i64) as u32;
        let mut settings = Settings::default().target_limit(targets).patch_clients(node.bind().reloads());
        if node.bind().speed().is_none() {
            settings = settings.margin(Num::ZERO).patience(Num::ZERO);
        }
        self.rebuild(true)?;
        self.server.authority.replace(Some(self.with_world(|world| Ok(Authority::new(world, settings)?))?));
        Ok(Value::None)
    }

    pub fn leave(&self) -> Result<Value, Error> {
        self.refuse_within_order()?;
        self.stop_being_a_client()?;
        self.server.authority.take();
        self.server.peers.take();
        self.server.welcomed.take();
        self.server.grants.take();
        Ok(Value::None)
    }

    pub(super) fn share(&self, entity: Entity) {
        if self.is_server() {
            self.server.grants.borrow_mut().push(Grant::Shared(entity));
        }
    }

    pub fn grant(&self, peer: i64, entity: Entity, is_control: bool, is_given: bool) -> Result<Value, Error> {
        if !self.is_server() {
            return Err(invalid("this world is no server; call `host` first"));
        }
        if !self.wire().is_some_and(|mut wire| wire.peers().contains(&peer)) {
            return Err(invalid(format!("no peer {peer} is connected")));
        }
        self.with_world(|world| Ok(world.kind_of(entity)?))?;
        let grant = if is_control { Grant::Controlled } else { Grant::Relevant };
        self.server.grants.borrow_mut().push(grant(peer, entity, is_given));
        Ok(Value::None)
    }

    pub(super) fn wire(&self) -> Option<Wire> {
        Wire::of(self.node()?.upcast())
    }

    /// Tells the authority who has come and gone, and what each may see.
    pub(super) fn meet_peers(&self) {
        let (Ok(mut authority), Ok(side)) = (self.server.authority.try_borrow_mut(), self.unstarted_side())
        else {
            return;
        };
        let (Some(authority), Side::Own(world)) = (&mut *authority, &*side) else { return };
        let shares = self.node().is_some_and(|node| node.bind().share_actors);
        let peers = BTreeSet::from_iter(self.wire().into_iter().flat_map(|mut it| it.peers()));
        let known = self.server.peers.replace(peers.clone());
        known.difference(&peers).for_each(|peer| authority.disconnect(peer.cast_unsigned()));
        for clients in [&self.server.joined, &self.server.welcomed] {
            clients.borrow_mut().retain(|client| peers.contains(client));
        }
        let mut grants = Vec::new();
        for &peer in peers.difference(&known) {
            authority.connect(peer.cast_unsigned());
            grants.extend(
                self.actor_entities()
                    .into_iter()
                    .filter(|_| shares)
                    .map(|it| Grant::Relevant(peer, it, true)),
            );
        }
        // A grant fails only if its peer has left since.
        for grant in grants.into_iter().chain(self.server.grants.take()) {
            _ = match grant {
                Grant::Relevant(peer, entity, is) => {
                    authority.set_relevant(world, peer.cast_unsigned(), entity, is)
                }
                Grant::Controlled(peer, entity, is) => {
                    authority.set_controlled(world, peer.cast_unsigned(), entity, is)
                }
                Grant::Shared(entity) => (peers.iter().filter(|_| shares))
                    .try_for_each(|peer| authority.set_relevant(world, peer.cast_unsigned(), entity, true)),
            };
        }
    }

    /// Takes what a peer has sent, which may be anything. A bad packet does no harm, and is not worth a line in the log.
    pub fn receive(&self, message: &Variant) {
        let (Some(message), Some(sender)) =
            (Message::read(message), self.wire().map(|mut wire| wire.sender()))
        else {
            return;
        };
        match message {
            _ if sender == Wire::SERVER => self.hear_from_server(message),
            Message::Join => {
                self.server.joined.borrow_mut().insert(sender);
                self.server.welcomed.borrow_mut().remove(&sender);
            }
            Message::Packet(packet) => {
                if let Ok(Some(authority)) = self.server.authority.try_borrow_mut().as_deref_mut() {
                    _ = authority.receive(sender.cast_unsigned(), &packet);
                }
            }
            Message::Welcome | Message::Pace(_) => {}
        }
    }

    pub(super) fn send_to_clients(&self, pace: Num) {
        let Some(mut wire) = self.is_server().then(|| self.wire()).flatten() else { return };
        self.meet_peers();
        let mut messages = Vec::new();
        if let (Ok(Side::Own(world)), Ok(Some(authority))) =
            (self.unstarted_side().as_deref(), self.server.authority.try_borrow_mut().as_deref_mut())
        {
            let has_new_pace = self.server.told_pace.replace(pace) != pace;
            for &client in self.server.joined.borrow().iter() {
                let is_new = self.server.welcomed.borrow_mut().insert(client);
                if is_new {
                    authority.connect(client.cast_unsigned());
                    messages.push((client, Message::Welcome));
                }
                messages.extend((is_new || has_new_pace).then_some((client, Message::Pace(pace))));
            }
            let queue = |client: u64, packet| messages.push((client.cast_signed(), Message::Packet(packet)));
            if let Err(error) = authority.send(world, self.server.since_send.lap(), queue) {
                host::report(&format!("modstack: {error}"));
            }
        }
        messages.into_iter().for_each(|(client, message)| wire.send(client, message));
    }
}
