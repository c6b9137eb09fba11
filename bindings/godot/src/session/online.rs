//! A server and its clients, over the node's own multiplayer peer.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Instant;

use godot::prelude::*;
use modstack::{Entity, Num};
use modstack_named::{Error, Value};
use modstack_net::{Authority, MAX_PACKET, MAX_TARGETS, NetError, Replica, Settings};

use super::{Session, Side};
use crate::convert::invalid;
use crate::host::{self, Multiplayer};

/// The method of the world node that takes a packet.
const RECEIVE: &str = "_receive";

#[derive(Default)]
pub struct State {
    /// It is borrowed while the game's handler judges an order.
    pub(super) authority: RefCell<Option<Authority>>,
    pub(super) stand_in: RefCell<Option<modstack::World>>,
    peers: RefCell<BTreeSet<i64>>,
    /// Changes to who sees what, which wait until the authority is free.
    grants: RefCell<Vec<Grant>>,
    last_send: Cell<Option<Instant>>,
    has_failed: Cell<bool>,
    /// The server's rules that this client has been warned of lacking.
    lacked: Cell<Option<u64>>,
}

enum Grant {
    Shared(Entity),
    Relevant(i64, Entity, bool),
    Controlled(i64, Entity, bool),
}

impl Session {
    pub fn is_server(&self) -> bool {
        self.online.authority.try_borrow().map_or(true, |authority| authority.is_some())
    }

    pub fn is_client(&self) -> bool {
        self.side.try_borrow().is_ok_and(|side| matches!(*side, Side::Client(_)))
    }

    pub(super) fn refuse_within_order(&self) -> Result<(), Error> {
        let busy = |_| invalid("it cannot be done while an order is being judged; use `call_deferred`");
        self.online.authority.try_borrow_mut().map(drop).map_err(busy)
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
        self.online.authority.replace(Some(self.with_world(|world| Ok(Authority::new(world, settings)?))?));
        Multiplayer::allow(&mut node.upcast(), RECEIVE);
        Ok(Value::None)
    }

    pub fn join(&self) -> Result<Value, Error> {
        let replica = Replica::new(&self.first_rules()?);
        self.leave()?;
        *self.unstarted_side()? = Side::Client(Box::new(replica));
        // The handles that they had would name other entities on the server.
        self.forget_actors(|_, _| true);
        Multiplayer::allow(&mut self.living_node()?.upcast(), RECEIVE);
        Ok(Value::None)
    }

    pub fn leave(&self) -> Result<Value, Error> {
        self.refuse_within_order()?;
        self.keep_events();
        if self.is_client() {
            *self.unstarted_side()? = Side::Idle;
            self.forget_actors(|_, _| true);
        }
        self.online.authority.take();
        self.online.peers.take();
        self.online.grants.take();
        self.online.has_failed.set(false);
        Ok(Value::None)
    }

    pub(super) fn share(&self, entity: Entity) {
        if self.is_server() {
            self.online.grants.borrow_mut().push(Grant::Shared(entity));
        }
    }

    pub fn grant(&self, peer: i64, entity: Entity, is_control: bool, is_given: bool) -> Result<Value, Error> {
        if !self.is_server() {
            return Err(invalid("this world is no server; call `host` first"));
        }
        if !self.multiplayer().is_some_and(|mut multiplayer| multiplayer.peers().contains(&peer)) {
            return Err(invalid(format!("no peer {peer} is connected")));
        }
        self.with_world(|world| Ok(world.kind_of(entity)?))?;
        let grant = if is_control { Grant::Controlled } else { Grant::Relevant };
        self.online.grants.borrow_mut().push(grant(peer, entity, is_given));
        Ok(Value::None)
    }

    fn multiplayer(&self) -> Option<Multiplayer> {
        Multiplayer::of(&self.node()?.upcast())
    }

    /// Tells the authority who has come and gone, and what each may see.
    pub(super) fn meet_peers(&self) {
        let (Ok(mut authority), Ok(side)) = (self.online.authority.try_borrow_mut(), self.unstarted_side())
        else {
            return;
        };
        let (Some(authority), Side::Own(world)) = (&mut *authority, &*side) else { return };
        let shares = self.node().is_some_and(|node| node.bind().share_actors);
        let peers = BTreeSet::from_iter(self.multiplayer().into_iter().flat_map(|mut it| it.peers()));
        let known = self.online.peers.replace(peers.clone());
        known.difference(&peers).for_each(|peer| authority.disconnect(peer.cast_unsigned()));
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
        for grant in grants.into_iter().chain(self.online.grants.take()) {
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
    pub fn receive(&self, packet: &Variant) {
        let (Ok(packet), Some(mut multiplayer)) = (packet.try_to::<PackedByteArray>(), self.multiplayer())
        else {
            return;
        };
        let (sender, packet) = (multiplayer.sender(), &packet.as_slice()[..packet.len().min(MAX_PACKET + 1)]);
        if let Ok(Some(authority)) = self.online.authority.try_borrow_mut().as_deref_mut() {
            _ = authority.receive(sender.cast_unsigned(), packet);
        } else if let (Multiplayer::SERVER, Ok(Side::Client(replica))) =
            (sender, self.unstarted_side().as_deref_mut())
        {
            _ = replica.receive(packet);
        }
    }

    pub(super) fn send_packets(&self) {
        let Some(mut node) = self.node().filter(|_| self.is_server() || self.is_client()) else { return };
        self.meet_peers();
        self.follow_the_servers_rules();
        let now = Instant::now();
        let elapsed = now - self.online.last_send.replace(Some(now)).unwrap_or(now);
        let (Some(_), Ok(mut side), Ok(mut authority)) =
            (self.multiplayer(), self.unstarted_side(), self.online.authority.try_borrow_mut())
        else {
            return;
        };
        let mut packets = Vec::new();
        match (&mut *side, &mut *authority) {
            (Side::Own(world), Some(authority)) => {
                let queue = |peer: u64, packet| packets.push((peer.cast_signed(), packet));
                if let Err(error) = authority.send(world, elapsed, queue) {
                    host::report(&format!("modstack: {error}"));
                }
            }
            (Side::Client(replica), _) => {
                replica.send(elapsed, |packet| packets.push((Multiplayer::SERVER, packet)));
                if let Some(failure) = replica.failure().filter(|_| !self.online.has_failed.replace(true)) {
                    self.tell_of_failure(failure, replica);
                }
            }
            _ => {}
        }
        drop((side, authority));
        for (peer, packet) in packets {
            node.rpc_id(peer, RECEIVE, &[PackedByteArray::from(packet).to_variant()]);
        }
    }

    fn tell_of_failure(&self, failure: NetError, replica: &Replica) {
        let differences = replica.layer_differences().into_iter().map(|difference| format!("; {difference}"));
        let message = format!("{failure}{}", String::from_iter(differences));
        host::report(&format!("modstack: the server has refused this client: {message}"));
        self.announce("join_failed", [("message", Value::Text(message))]);
    }

    /// A client that the server has asked for other rules takes them once its own files give them.
    pub(super) fn follow_the_servers_rules(&self) {
        let needed = match self.unstarted_side().as_deref() {
            Ok(Side::Client(replica)) => replica.needed_rules().map(|needed| needed.fingerprint),
            _ => None,
        };
        let Some(needed) = needed else { return };
        if self.online.lacked.replace(Some(needed)) != Some(needed) {
            self.reload_if_changed();
            if self.latest_rules().is_none_or(|rules| rules.fingerprint() != needed) {
                host::warn(
                    "modstack: the server has other content, and this client waits until its files match",
                );
            }
        }
        if let Some(rules) = self.latest_rules().filter(|rules| rules.fingerprint() == needed) {
            self.keep_events();
            if let Ok(Side::Client(replica)) = self.unstarted_side().as_deref_mut() {
                // It has the rules that it asked for, or has taken them already.
                _ = replica.reload(&rules);
            }
        }
    }
}
