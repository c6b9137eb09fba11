//! Carries the packets of an [`Authority`] and a [`Replica`] over one unreliable [renet] channel.
//!
//! The game keeps renet's server, client and transport, and its other channels. The protocol splits, orders and
//! repeats its own messages, so renet's limits on a message's size and a reliable channel's memory never apply.

use std::time::Duration;

use ::renet::{ChannelConfig, RenetClient, RenetServer, SendType};
use modstack::World;

use crate::{Authority, ClientId, NetError, Replica};

/// The renet channel that the protocol travels on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel(u8);

impl Channel {
    /// The channel with this id. renet's default configuration has a suitable one with the id 0.
    pub const fn new(id: u8) -> Channel {
        Channel(id)
    }

    /// Its entry for both lists of channels in renet's `ConnectionConfig`. renet panics on a channel that is missing
    /// from them.
    pub fn config(self) -> ChannelConfig {
        ChannelConfig {
            channel_id: self.0,
            max_memory_usage_bytes: 256 * 1024,
            send_type: SendType::Unreliable,
        }
    }

    /// Gives the authority all that clients have sent, and `on_error` each packet's error. Call
    /// [`Authority::connect`] and [`Authority::disconnect`] for renet's events first.
    pub fn receive_from_clients(
        self,
        server: &mut RenetServer,
        authority: &mut Authority,
        mut on_error: impl FnMut(ClientId, NetError),
    ) {
        for client in server.clients_id() {
            while let Some(packet) = server.receive_message(client, self.0) {
                authority.receive(client, &packet).unwrap_or_else(|error| on_error(client, error));
            }
        }
    }

    /// Hands renet the packets of [`Authority::send`].
    pub fn send_to_clients(
        self,
        server: &mut RenetServer,
        authority: &mut Authority,
        world: &World,
        elapsed: Duration,
    ) -> Result<(), modstack::Error> {
        authority.send(world, elapsed, |client, packet| {
            if server.is_connected(client) {
                server.send_message(client, self.0, packet);
            }
        })
    }

    /// Gives the replica all that the server has sent. The error is the replica's [failure](Replica::failure).
    pub fn receive_from_server(
        self,
        client: &mut RenetClient,
        replica: &mut Replica,
    ) -> Result<(), NetError> {
        while let Some(packet) = client.receive_message(self.0) {
            _ = replica.receive(&packet);
        }
        replica.failure().map_or(Ok(()), Err)
    }

    /// Hands renet the packets of [`Replica::send`], once it is connected.
    pub fn send_to_server(self, client: &mut RenetClient, replica: &mut Replica, elapsed: Duration) {
        if client.is_connected() {
            replica.send(elapsed, |packet| client.send_message(self.0, packet));
        }
    }
}
