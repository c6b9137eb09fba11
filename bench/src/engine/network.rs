//! A server's update for one client, when 50 of the entities that it sees have each changed one attribute.

use std::time::Duration;

use modstack::{AttributeId, Entity, Num, Spawn, World, num};
use modstack_net::{Authority, Replica, Settings};

use crate::job::ATTRIBUTES;
use crate::measure::{Meter, Runner};

const CHANGES: usize = 50;
const TICK: Duration = Duration::from_millis(20);

struct Server {
    world: World,
    authority: Authority,
    replica: Replica,
    entities: Vec<Entity>,
    power: AttributeId,
    round: usize,
}

impl Server {
    /// With a client that has joined, and has every entity.
    fn new(count: usize) -> Server {
        let public = |index| format!("Public{index} = {{ base = 10, replicate = 'all' }}");
        let attributes: Vec<_> = (0..ATTRIBUTES).map(public).collect();
        let rules = super::rules(&attributes.iter().map(String::as_str).collect::<Vec<_>>(), "");
        let mut world = World::builder(&rules).track_changes(true).build().unwrap();
        let entities: Vec<_> = (0..count).map(|_| world.spawn(Spawn::any()).unwrap()).collect();
        let mut authority = Authority::new(&world, Settings::default()).unwrap();
        authority.connect(0);
        entities.iter().for_each(|&entity| authority.set_relevant(&world, 0, entity, true).unwrap());
        let (replica, power) = (Replica::new(&rules), rules.attribute("Public7").unwrap());
        let mut server = Server { world, authority, replica, entities, power, round: 0 };
        while server.exchange(&mut Meter::default()) > 0 {}
        assert_eq!(server.replica.entities().count(), count);
        server
    }

    /// One tick, of which the server's sending is measured. Returns the bytes that it sent.
    fn exchange(&mut self, meter: &mut Meter) -> usize {
        let mut packets = Vec::new();
        self.replica.send(TICK, |packet| self.authority.receive(0, &packet).unwrap());
        self.authority.advance(&mut self.world, num!(0.02), |_, _, _| Ok(())).unwrap();
        meter.time(|| self.authority.send(&self.world, TICK, |_, packet| packets.push(packet)).unwrap());
        self.replica.advance(num!(0.02));
        packets.iter().for_each(|packet| self.replica.receive(packet).unwrap());
        self.replica.drain_events().for_each(drop);
        packets.iter().map(Vec::len).sum()
    }

    fn update(&mut self, meter: &mut Meter) -> usize {
        self.round += 1;
        let (gap, value) =
            (self.entities.len() / CHANGES, num!(1234.567891) + Num::from_int(self.round as i64));
        let changed: Vec<_> = self.entities.iter().copied().skip(self.round % gap).step_by(gap).collect();
        changed.iter().for_each(|&entity| self.world.set_base(entity, self.power, value).unwrap());
        let bytes = self.exchange(meter);
        assert!(changed.iter().all(|&entity| self.replica.value(entity, self.power) == Some(value)));
        bytes
    }
}

/// The bytes of one update among 1,000 entities, headers included.
pub fn update_bytes() -> Runner {
    Runner::Weighed(Server::new(1_000).update(&mut Meter::default()) as f64)
}

/// The server's time for one update among `count` entities.
pub fn update(count: usize) -> Runner {
    let mut server = Server::new(count);
    Runner::staged(move |meter| _ = server.update(meter))
}
