//! A server and its clients in one process, in simulated time.

use std::time::Duration;

use modstack::{Entity, Event, Num, World, num};
use modstack_net::{Authority, ClientId, Order, Replica, ReplicaEvent, Request, Settings};

use super::link::{Link, Weather};

pub const TICK: Duration = Duration::from_millis(20);
pub const STEP: Num = num!(0.02);

pub type Decide = fn(&mut World, ClientId, &mut Order) -> Result<(), u32>;

pub struct Client {
    pub replica: Replica,
    pub up: Link,
    pub down: Link,
    /// The replica's events, until someone takes them.
    pub events: Vec<ReplicaEvent>,
}

/// A client's id is its place in `clients`.
pub struct Session {
    pub world: World,
    pub authority: Authority,
    pub clients: Vec<Client>,
    /// The world's events of the latest tick.
    pub events: Vec<Event>,
    pub veto: fn(&World, ClientId, &Request) -> Result<(), u32>,
    /// Takes the place of `veto`.
    pub decide: Option<Decide>,
    /// The game time of a tick. With 0, only the network moves.
    pub step: Num,
    pub seed: u64,
    now: Duration,
}

impl Session {
    pub fn new(world: World, settings: Settings) -> Session {
        Session {
            authority: Authority::new(&world, settings).expect("the world tracks changes"),
            world,
            clients: Vec::new(),
            events: Vec::new(),
            veto: |_, _, _| Ok(()),
            decide: None,
            step: STEP,
            seed: 0,
            now: Duration::ZERO,
        }
    }

    /// Adds a client that controls `hero`.
    pub fn join(&mut self, hero: Entity, weather: Weather) -> usize {
        let client = self.clients.len();
        let [up, down] = [0, 1].map(|way| Link::new(weather, self.seed << 32 ^ (2 * client as u64 + way)));
        self.clients.push(Client { replica: Replica::new(self.world.rules()), up, down, events: Vec::new() });
        self.authority.connect(client as ClientId);
        self.control(client, hero, true);
        client
    }

    pub fn control(&mut self, client: usize, entity: Entity, is_controlled: bool) {
        self.authority
            .set_controlled(&self.world, client as ClientId, entity, is_controlled)
            .expect("it has joined");
    }

    pub fn show(&mut self, client: usize, entity: Entity, is_relevant: bool) {
        self.authority
            .set_relevant(&self.world, client as ClientId, entity, is_relevant)
            .expect("it has joined");
    }

    /// Sends what the clients have asked since the last tick, then lets one tick pass on both sides.
    pub fn tick(&mut self) {
        for (id, Client { replica, up, .. }) in (0..).zip(&mut self.clients) {
            replica.send(TICK, |packet| up.send(self.now, packet));
            while let Some(packet) = up.receive(self.now) {
                _ = self.authority.receive(id, &packet);
            }
        }
        let outcome = match self.decide {
            Some(decide) => self.authority.advance_with(&mut self.world, self.step, decide),
            None => self.authority.advance(&mut self.world, self.step, self.veto),
        };
        outcome.expect("time goes forwards");
        self.events = self.authority.drain_events(&mut self.world).collect();
        self.now += TICK;
        let send = |client: ClientId, packet| self.clients[client as usize].down.send(self.now, packet);
        self.authority.send(&self.world, TICK, send).expect("the world tracks changes");
        for Client { replica, down, events, .. } in &mut self.clients {
            replica.advance(self.step);
            while let Some(packet) = down.receive(self.now) {
                _ = replica.receive(&packet);
            }
            events.extend(replica.drain_events());
        }
    }

    pub fn run(&mut self, seconds: u32) {
        (0..seconds * 50).for_each(|_| self.tick());
    }
}
