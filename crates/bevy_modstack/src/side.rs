//! Whether the game is alone, a server or a client, and the calls that only one of those has.

use bevy_ecs::entity::Entity;
use bevy_ecs::resource::Resource;
use modstack::{Rules, World};
use modstack_net::{Authority, ClientId, Order, Replica, RequestId, Settings};

use crate::client::Client;
use crate::server::Server;
use crate::{Modstack, ModstackPlugin, StatsError};

type Result<T> = std::result::Result<T, StatsError>;

/// Which side the game is to be, once its content has loaded.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) enum Role {
    #[default]
    Alone,
    Server(Settings),
    Client,
}

#[derive(Debug)]
pub(crate) enum Side {
    Alone,
    Server(Box<Server>),
    Client(Box<Client>),
}

impl Role {
    pub fn take_on(self, app: &mut bevy_app::App) {
        assert!(
            !app.world().contains_resource::<Role>(),
            "an app is a modstack server or a client, not both"
        );
        app.insert_resource(self);
    }

    pub fn start(
        self,
        rules: &Rules,
        options: &ModstackPlugin,
    ) -> std::result::Result<Modstack, modstack::Error> {
        let builder = || (options.configure)(World::builder(rules));
        let empty = || World::new(&Rules::parse("").expect("no content is valid content"));
        Ok(match self {
            Role::Alone => Modstack::new(builder().build()?, Side::Alone),
            Role::Server(settings) => {
                let world = builder().track_changes(true).build()?;
                let authority = Authority::new(&world, settings.timer_limit(options.timer_limit))?;
                Modstack::new(world, Side::Server(Box::new(Server { authority, spare: empty()? })))
            }
            Role::Client => Modstack::new(empty()?, Side::Client(Box::new(Client::new(rules)))),
        })
    }
}

impl Modstack {
    /// A server's authority. Leave its `receive`, `advance` and `send` to the plugin.
    pub fn authority_mut(&mut self) -> Option<&mut Authority> {
        if let Side::Server(server) = &mut self.side { Some(&mut server.authority) } else { None }
    }

    fn serving(&mut self) -> Result<(&mut Authority, &World)> {
        match &mut self.side {
            Side::Server(server) => Ok((&mut server.authority, &self.world)),
            _ => Err(StatsError::NoAuthority),
        }
    }

    /// See [`Authority::connect`].
    pub fn connect(&mut self, client: ClientId) -> Result<()> {
        self.serving().map(|(authority, _)| authority.connect(client))
    }

    /// See [`Authority::disconnect`].
    pub fn disconnect(&mut self, client: ClientId) -> Result<()> {
        self.serving().map(|(authority, _)| authority.disconnect(client))
    }

    /// See [`Authority::set_relevant`].
    pub fn set_relevant(&mut self, client: ClientId, entity: Entity, is_relevant: bool) -> Result<()> {
        let (entity, (authority, world)) = (self.handle(entity)?, self.serving()?);
        authority.set_relevant(world, client, entity, is_relevant).map_err(StatsError::Net)
    }

    /// See [`Authority::set_controlled`].
    pub fn set_controlled(&mut self, client: ClientId, entity: Entity, is_controlled: bool) -> Result<()> {
        let (entity, (authority, world)) = (self.handle(entity)?, self.serving()?);
        authority.set_controlled(world, client, entity, is_controlled).map_err(StatsError::Net)
    }

    /// A client's replica, for the reads that are not here.
    #[inline]
    pub fn replica(&self) -> Option<&Replica> {
        if let Side::Client(client) = &self.side { Some(&client.replica) } else { None }
    }

    pub(crate) fn client_mut(&mut self) -> Option<&mut Client> {
        if let Side::Client(client) = &mut self.side { Some(client) } else { None }
    }

    /// The actors that this client controls.
    pub fn controlled(&self) -> impl Iterator<Item = Entity> + '_ {
        self.replica().into_iter().flat_map(Replica::controlled).filter_map(|handle| self.entity(handle))
    }

    /// See [`Replica::submit`]. If the server refuses it, [`Refused`](crate::Refused) follows.
    pub fn request(&mut self, order: impl Into<Order>) -> Result<RequestId> {
        self.client_mut().ok_or(StatsError::OnlyOnClient)?.submit(order.into()).map_err(StatsError::Request)
    }

    /// Starts a client's connection anew, for a server that calls [`connect`](Self::connect) again. Its actors are
    /// despawned, and the server's are spawned afresh.
    pub fn reconnect(&mut self) -> Result<()> {
        let tied = self.tied().collect();
        self.client_mut().ok_or(StatsError::OnlyOnClient).map(|client| client.start_again(tied))
    }

    #[inline]
    pub(crate) fn refuse_on_client(&self) -> Result<()> {
        self.replica().map_or(Ok(()), |_| Err(StatsError::OnlyOnServer))
    }

    #[inline]
    pub(crate) fn read<'a, T>(
        &'a self,
        own: impl FnOnce(&'a World) -> std::result::Result<T, modstack::Error>,
        told: impl FnOnce(&'a Replica) -> Option<T>,
    ) -> Result<T> {
        match self.replica() {
            None => Ok(own(&self.world)?),
            Some(replica) => told(replica).ok_or(StatsError::NotTold),
        }
    }

    pub(crate) fn list<'a, Own: Iterator, Told: IntoIterator<Item = Own::Item>>(
        &'a self,
        own: impl FnOnce(&'a World) -> std::result::Result<Own, modstack::Error>,
        told: impl FnOnce(&'a Replica) -> Option<Told>,
    ) -> Result<impl Iterator<Item = Own::Item>> {
        let (own, told) =
            self.read(|world| Ok((Some(own(world)?), None)), |replica| Some((None, Some(told(replica)?))))?;
        Ok(own.into_iter().flatten().chain(told.into_iter().flatten()))
    }
}
