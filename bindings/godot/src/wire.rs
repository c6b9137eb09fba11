//! What a server's world node and a client's say to each other, as RPCs.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::prelude::*;
use modstack::Num;
use modstack_net::MAX_PACKET;

/// The world node's two methods that take a message.
const RELIABLE: &str = "_tell";
const UNRELIABLE: &str = "_receive";

pub enum Message {
    /// A client has a new replica.
    Join,
    /// The server is ready for one.
    Welcome,
    /// How much of the server's time now passes in a second.
    Pace(Num),
    Packet(Vec<u8>),
}

impl Message {
    pub fn read(variant: &Variant) -> Option<Message> {
        match variant.get_type() {
            VariantType::NIL => Some(Message::Join),
            VariantType::BOOL => Some(Message::Welcome),
            VariantType::INT => Some(Message::Pace(Num::from_raw(variant.to()).max(Num::ZERO))),
            _ => {
                let packet: PackedByteArray = variant.try_to().ok()?;
                (packet.len() <= MAX_PACKET).then(|| Message::Packet(packet.to_vec()))
            }
        }
    }
}

/// A node and its `MultiplayerAPI`, while that is connected.
pub struct Wire {
    node: Gd<Node>,
    api: Gd<Object>,
}

fn api_and_peer(node: &Gd<Node>) -> Option<(Gd<Object>, Gd<Object>)> {
    let api: Gd<Object> = node.get("multiplayer").try_to().ok()?;
    let peer = api.get("multiplayer_peer").try_to().ok()?;
    Some((api, peer))
}

fn number(object: &mut Gd<Object>, method: &str) -> i64 {
    object.call(method, &[]).try_to().unwrap_or_default()
}

impl Wire {
    pub const SERVER: i64 = 1;
    const DISCONNECTED: i64 = 0;
    const CONNECTED: i64 = 2;

    /// Both sides must have the same RPCs before either calls one, so every world node has them from the start.
    pub fn configure(node: &mut Gd<Node>) {
        const ANY_PEER: i64 = 1;
        for (method, transfer_mode) in [(UNRELIABLE, 0), (RELIABLE, 2)] {
            node.rpc_config(
                method,
                &vdict! { "rpc_mode" => ANY_PEER, "transfer_mode" => transfer_mode }.to_variant(),
            );
        }
    }

    pub fn of(node: Gd<Node>) -> Option<Wire> {
        let (api, mut peer) = api_and_peer(&node)?;
        (number(&mut peer, "get_connection_status") == Wire::CONNECTED).then_some(Wire { node, api })
    }

    pub fn has_client_peer(node: &Gd<Node>) -> bool {
        api_and_peer(node).is_some_and(|(_, mut peer)| {
            number(&mut peer, "get_connection_status") != Wire::DISCONNECTED
                && number(&mut peer, "get_unique_id") != Wire::SERVER
        })
    }

    pub fn peers(&mut self) -> Vec<i64> {
        let peers: PackedInt32Array = self.api.call("get_peers", &[]).try_to().unwrap_or_default();
        peers.as_slice().iter().map(|&peer| peer.into()).collect()
    }

    pub fn sender(&mut self) -> i64 {
        number(&mut self.api, "get_remote_sender_id")
    }

    pub fn send(&mut self, peer: i64, message: Message) {
        let (method, variant) = match message {
            Message::Join => (RELIABLE, Variant::nil()),
            Message::Welcome => (RELIABLE, true.to_variant()),
            Message::Pace(pace) => (RELIABLE, pace.raw().to_variant()),
            Message::Packet(packet) => (UNRELIABLE, PackedByteArray::from(packet).to_variant()),
        };
        self.node.rpc_id(peer, method, &[variant]);
    }
}

#[derive(Default)]
pub struct Stopwatch(Cell<Option<Instant>>);

impl Stopwatch {
    /// The real time since this was last called.
    pub fn lap(&self) -> Duration {
        let now = Instant::now();
        now - self.0.replace(Some(now)).unwrap_or(now)
    }
}
