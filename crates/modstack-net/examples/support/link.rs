//! One direction of a seeded, in-memory network.

use std::collections::BTreeMap;
use std::time::Duration;

/// How bad a link is. Jitter longer than a tick reorders packets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    pub latency: Duration,
    pub jitter: Duration,
    pub loss: f64,
    pub duplication: f64,
}

#[derive(Debug)]
pub struct Link {
    pub weather: Weather,
    /// All that was put in, lost or not.
    pub bytes: u64,
    /// A copy of each packet, while this is `Some`.
    pub tap: Option<Vec<Vec<u8>>>,
    dice: fastrand::Rng,
    sent: u64,
    in_flight: BTreeMap<(Duration, u64), Vec<u8>>,
}

impl Link {
    pub fn new(weather: Weather, seed: u64) -> Link {
        Link {
            weather,
            bytes: 0,
            tap: None,
            dice: fastrand::Rng::with_seed(seed),
            sent: 0,
            in_flight: BTreeMap::new(),
        }
    }

    pub fn send(&mut self, now: Duration, packet: Vec<u8>) {
        assert!(packet.len() <= modstack_net::MAX_PACKET, "a packet has {} bytes", packet.len());
        self.bytes += packet.len() as u64;
        self.tap.iter_mut().for_each(|tap| tap.push(packet.clone()));
        let Weather { latency, jitter, loss, duplication } = self.weather;
        let copies = if self.dice.f64() < loss { 0 } else { 1 + u32::from(self.dice.f64() < duplication) };
        for _ in 0..copies {
            self.sent += 1;
            self.in_flight
                .insert((now + latency + jitter.mul_f64(self.dice.f64()), self.sent), packet.clone());
        }
    }

    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.in_flight.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }
}
