//! Being a client of the world at the same path on the server.

use std::cell::Cell;

use modstack::Num;
use modstack_named::{Error, Value};
use modstack_net::{NetError, Replica};

use super::{Session, Side};
use crate::convert::invalid;
use crate::host;
use crate::wire::{Message, Stopwatch, Wire};

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Connecting,
    /// It has asked to join, and sends no packet until the server is ready for a new replica.
    Waiting,
    Welcomed,
    Failed,
}

#[derive(Default)]
pub struct State {
    stage: Cell<Stage>,
    pace: Cell<Num>,
    since_send: Stopwatch,
    /// The server's rules that this client has been warned of lacking.
    lacked: Cell<Option<u64>>,
}

impl Session {
    pub fn is_client(&self) -> bool {
        self.side.try_borrow().is_ok_and(|side| matches!(*side, Side::Client(_)))
    }

    /// A client's time passes as the server's does, whatever its own pause and time scale.
    pub(super) fn servers_pace(&self) -> Option<Num> {
        self.is_client().then(|| self.client.pace.get())
    }

    pub fn join(&self) -> Result<Value, Error> {
        if !Wire::has_client_peer(&self.living_node()?.upcast()) {
            return Err(invalid(
                "it needs to be in the tree, with a client's peer as `multiplayer.multiplayer_peer`",
            ));
        }
        let replica = Replica::new(&self.first_rules()?);
        self.leave()?;
        self.keep_events();
        *self.unstarted_side()? = Side::Client(Box::new(replica));
        self.forget_actors();
        self.client.stage.set(Stage::Connecting);
        self.client.pace.take();
        Ok(Value::None)
    }

    pub(super) fn stop_being_a_client(&self) -> Result<(), Error> {
        if self.is_client() {
            self.keep_events();
            *self.unstarted_side()? = Side::Idle;
            self.forget_actors();
        }
        Ok(())
    }

    pub(super) fn hear_from_server(&self, message: Message) {
        self.keep_events();
        let Ok(mut side) = self.unstarted_side() else { return };
        let Side::Client(replica) = &mut *side else { return };
        match message {
            Message::Welcome => {
                **replica = Replica::new(&self.latest_rules().unwrap_or_else(|| replica.rules().clone()));
                self.client.stage.set(Stage::Welcomed);
            }
            Message::Pace(pace) => self.client.pace.set(pace),
            // An error is kept as the replica's failure.
            Message::Packet(packet) if self.client.stage.get() == Stage::Welcomed => {
                _ = replica.receive(&packet)
            }
            Message::Packet(_) | Message::Join => {}
        }
    }

    pub(super) fn send_to_server(&self) {
        let Some(mut wire) = self.is_client().then(|| self.wire()).flatten() else { return };
        self.follow_the_servers_rules();
        let (mut messages, elapsed) = (Vec::new(), self.client.since_send.lap());
        match (self.client.stage.get(), self.unstarted_side().as_deref_mut()) {
            (Stage::Connecting, _) => {
                messages.push(Message::Join);
                self.client.stage.set(Stage::Waiting);
            }
            (Stage::Welcomed, Ok(Side::Client(replica))) => {
                replica.send(elapsed, |packet| messages.push(Message::Packet(packet)));
                if let Some(failure) = replica.failure() {
                    self.client.stage.set(Stage::Failed);
                    self.tell_of_failure(failure, replica);
                }
            }
            _ => {}
        }
        messages.into_iter().for_each(|message| wire.send(Wire::SERVER, message));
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
        if self.client.lacked.replace(Some(needed)) != Some(needed) {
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
