//! The client's plugin.

mod effects;
mod events;

use std::collections::BTreeMap;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use modstack::Rules;
use modstack_net::{NetError, Order, Refusal, Replica, RequestId};

pub(crate) use self::events::send_events;
pub use self::events::{ClientEvent, RulesNeeded};
use crate::events::announce;
use crate::side::Role;
use crate::{Modstack, ModstackSystems};

/// Makes the app of a [`ModstackPlugin`](crate::ModstackPlugin) a client of an online game. It spawns an
/// [`Actor`](crate::Actor) for each entity that the server tells it of, and despawns it when that leaves.
///
/// The transport writes [`FromServer`] before [`ModstackSystems::Receive`], and reads [`ToServer`] after
/// [`ModstackSystems::Send`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ModstackClientPlugin;

/// A packet that the transport has got from the server.
#[derive(Message, Clone, Debug)]
pub struct FromServer(pub Vec<u8>);

/// A packet for the transport to send. It may be lost, repeated or reordered.
#[derive(Message, Clone, Debug)]
pub struct ToServer(pub Vec<u8>);

/// The server has refused this client, or sent what makes no sense. Nothing more passes until
/// [`reconnect`](Modstack::reconnect).
#[derive(Event, Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ConnectionFailed {
    /// Why.
    pub error: NetError,
}

#[derive(Debug)]
pub(crate) struct Client {
    pub replica: Replica,
    /// The latest content that has loaded here, for when the server has it too.
    pub next_rules: Option<Rules>,
    /// The entity of each request that has no answer yet.
    open: BTreeMap<RequestId, modstack::Entity>,
    /// The entities whose actors are to be despawned, once all that happened to them has been told.
    leaving: Vec<modstack::Entity>,
    /// The names of the rules that the game's ids are from, if the replica has been given others at its start.
    former_names: Option<u32>,
    effects: effects::Seen,
}

impl Client {
    pub fn new(rules: &Rules) -> Client {
        let replica = Replica::new(rules);
        Client {
            replica,
            next_rules: None,
            open: BTreeMap::new(),
            leaving: Vec::new(),
            former_names: None,
            effects: Default::default(),
        }
    }

    pub fn submit(&mut self, order: Order) -> Result<RequestId, Refusal> {
        let entity = order.request().entity();
        self.replica.submit(order).inspect(|&request| _ = self.open.insert(request, entity))
    }

    /// A server that does not patch its clients takes only one that starts with its content.
    pub fn start_again(&mut self, leaving: Vec<modstack::Entity>) {
        let (current, next) = (self.replica.rules(), self.next_rules.take());
        let is_new = next.as_ref().is_some_and(|next| next.fingerprint() != current.fingerprint());
        let former_names = self.former_names.or(is_new.then(|| current.names_hash()));
        *self = Client { leaving, former_names, ..Client::new(next.as_ref().unwrap_or(current)) };
    }
}

impl Plugin for ModstackClientPlugin {
    fn build(&self, app: &mut App) {
        Role::Client.take_on(app);
        app.add_message::<FromServer>()
            .add_message::<ToServer>()
            .add_message::<ClientEvent>()
            .add_message::<RulesNeeded>()
            .add_message::<ConnectionFailed>()
            .add_systems(PreUpdate, (receive, send_events).chain().in_set(ModstackSystems::Receive))
            .add_systems(PostUpdate, send.in_set(ModstackSystems::Send));
    }
}

fn receive(mut stats: If<ResMut<Modstack>>, mut packets: MessageReader<FromServer>, mut commands: Commands) {
    if !packets.is_empty() {
        stats.set_changed();
    }
    let Some(Client { replica, next_rules, .. }) = stats.bypass_change_detection().client_mut() else {
        return;
    };
    let was_sound = replica.failure().is_none();
    // A bad packet does no harm unless it ends the connection.
    packets.read().for_each(|FromServer(packet)| _ = replica.receive(packet));
    if let Some(error) = replica.failure().filter(|_| was_sound) {
        log::error!("the connection has failed: {error}");
        commands.queue(move |world: &mut World| announce(world, ConnectionFailed { error }));
    }
    next_rules.take_if(|rules| replica.needed_rules().is_some() && replica.reload(rules).is_ok());
}

fn send(mut stats: If<ResMut<Modstack>>, time: Res<Time<Real>>, mut packets: MessageWriter<ToServer>) {
    if let Some(client) = stats.bypass_change_detection().client_mut() {
        client.replica.send(time.delta(), |packet| _ = packets.write(ToServer(packet)));
    }
}
