//! The server's plugin.

use std::sync::Mutex;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, SystemId};
use bevy_time::{Real, Time};
use modstack::Num;
use modstack_net::{Authority, ClientId, NetError, Order, Settings};

use crate::events::announce;
use crate::side::{Role, Side};
use crate::{Modstack, ModstackSystems};

type Question = In<(ClientId, Order)>;
type Answer = Result<Order, u32>;

/// Makes the app of a [`ModstackPlugin`](crate::ModstackPlugin) the server of an online game.
///
/// The transport writes [`FromClient`] before [`ModstackSystems::Receive`], and reads [`ToClient`] after
/// [`ModstackSystems::Send`].
#[derive(Default)]
#[must_use]
pub struct ModstackServerPlugin {
    settings: Settings,
    /// `build` takes it out.
    decide: Mutex<Option<BoxedSystem<Question, Answer>>>,
}

/// A packet that the transport has got from a client.
#[derive(Message, Clone, Debug)]
pub struct FromClient {
    /// Who sent it.
    pub client: ClientId,
    /// Its bytes.
    pub packet: Vec<u8>,
}

/// A packet for the transport to send. It may be lost, repeated or reordered.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ToClient {
    /// Who is to get it.
    pub client: ClientId,
    /// Its bytes.
    pub packet: Vec<u8>,
}

/// A client's packet was ignored. The game decides whether to drop the client.
#[derive(Event, Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PacketRefused {
    /// Who sent it.
    pub client: ClientId,
    /// Why.
    pub error: NetError,
}

#[derive(Debug)]
pub(crate) struct Server {
    pub authority: Authority,
    /// Takes the world's place in the resource while the authority has that.
    pub spare: modstack::World,
}

#[derive(Resource)]
struct Decider(SystemId<Question, Answer>);

impl ModstackServerPlugin {
    /// A server with these settings. The timer limit is the [plugin's](crate::ModstackPlugin::timer_limit).
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Runs a system for each order, as [`Authority::advance_with`] runs its closure. It returns the order, perhaps with
    /// other targets, or the game's number for a veto. It may read and change anything but who is connected and sees what.
    pub fn decide<M>(self, system: impl IntoSystem<Question, Answer, M>) -> Self {
        Self { decide: Mutex::new(Some(Box::new(IntoSystem::into_system(system)))), ..self }
    }
}

impl Plugin for ModstackServerPlugin {
    fn build(&self, app: &mut App) {
        Role::Server(self.settings).take_on(app);
        if let Some(system) = self.decide.lock().ok().and_then(|mut system| system.take()) {
            let id = app.world_mut().register_boxed_system(system);
            app.insert_resource(Decider(id));
        }
        app.add_message::<FromClient>()
            .add_message::<ToClient>()
            .add_message::<PacketRefused>()
            .add_systems(PreUpdate, receive.in_set(ModstackSystems::Receive))
            .add_systems(PostUpdate, send.in_set(ModstackSystems::Send));
    }
}

impl std::fmt::Debug for ModstackServerPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ModstackServerPlugin").field("settings", &self.settings).finish_non_exhaustive()
    }
}

fn receive(mut stats: If<ResMut<Modstack>>, mut packets: MessageReader<FromClient>, mut commands: Commands) {
    let Some(authority) = stats.bypass_change_detection().authority_mut() else { return };
    for &FromClient { client, ref packet } in packets.read() {
        if let Err(error) = authority.receive(client, packet) {
            commands.queue(move |world: &mut World| announce(world, PacketRefused { client, error }));
        }
    }
}

fn send(
    mut stats: If<ResMut<Modstack>>,
    time: Res<Time<Real>>,
    mut packets: MessageWriter<ToClient>,
) -> Result {
    if let Modstack { world, side: Side::Server(server), .. } = stats.bypass_change_detection() {
        server
            .authority
            .send(world, time.delta(), |client, packet| _ = packets.write(ToClient { client, packet }))?;
    }
    Ok(())
}

pub(crate) fn advance(app: &mut World, time: Num) -> Result<(), modstack::Error> {
    let swap = |app: &mut World, world: &mut modstack::World| {
        std::mem::swap(&mut app.resource_mut::<Modstack>().world, world);
    };
    let decider = app.get_resource::<Decider>().map(|decider| decider.0);
    let mut side = std::mem::replace(&mut app.resource_mut::<Modstack>().side, Side::Alone);
    let Side::Server(server) = &mut side else { unreachable!("only a server advances through an authority") };
    let Server { authority, spare: world } = &mut **server;
    swap(app, world);
    let outcome = authority.advance_with(world, time, |world, client, order| {
        let Some(decider) = decider else { return Ok(()) };
        // The game's system finds the world where it always is.
        swap(app, world);
        let answer = app.run_system_with(decider, (client, order.clone()));
        swap(app, world);
        *order = answer.unwrap_or_else(|error| {
            log::error!("`decide` could not run, so the order is vetoed with {}: {error}", u32::MAX);
            Err(u32::MAX)
        })?;
        Ok(())
    });
    swap(app, world);
    app.resource_mut::<Modstack>().side = side;
    outcome
}
