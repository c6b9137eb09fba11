//! Many clients playing the action RPG at random, while the dead are replaced and an aura and the fog come and go.

use std::error::Error;

use fastrand::Rng;
use modstack::{Application, Entity, World};
use modstack_net::{ReplicaEvent, Settings};

use super::link::Weather;
use super::session::Session;
use super::{arpg, compare::compare};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub confirmed: u64,
    pub rejected: u64,
    /// The most ticks in a row without a confirmed request.
    pub longest_lull: u64,
    lull: u64,
}

pub struct Brawl {
    pub session: Session,
    pub tallies: Vec<Tally>,
    pub deaths: u64,
    fighters: Vec<Entity>,
    /// For each client, the one fighter that it cannot see.
    fogged: Vec<usize>,
    warband: Entity,
    dice: Rng,
}

impl Brawl {
    pub fn new(clients: usize, weather: Weather, seed: u64) -> Fallible<Brawl> {
        let rules = arpg::rules()?;
        let mut world = World::builder(&rules).seed(seed).track_changes(true).build()?;
        let (warband, mut dice) = (world.spawn(rules.kind("warband")?)?, Rng::with_seed(seed));
        let fighters = (0..clients)
            .map(|_| arpg::spawn_fighter(&mut world, &mut dice))
            .collect::<Result<Vec<_>, _>>()?;
        let mut session = Session::new(world, Settings::default());
        session.seed = seed;
        for &fighter in &fighters {
            let client = session.join(fighter, weather);
            fighters.iter().for_each(|&other| session.show(client, other, other != fighter));
        }
        let (tallies, fogged) = (vec![Tally::default(); clients], (0..clients).collect());
        Ok(Brawl { session, tallies, deaths: 0, fighters, fogged, warband, dice })
    }

    /// One tick, in which each client tries something one time in ten.
    pub fn play(&mut self) -> Fallible {
        for (client, tally) in self.session.clients.iter_mut().zip(&mut self.tallies) {
            if self.dice.u32(..10) == 0
                && let Some(request) = arpg::whim(&client.replica, &mut self.dice)
            {
                _ = client.replica.request(request);
            }
            tally.lull += 1;
            tally.longest_lull = tally.longest_lull.max(tally.lull);
            for event in client.events.drain(..) {
                match event {
                    ReplicaEvent::Confirmed { .. } => {
                        (tally.confirmed, tally.lull) = (tally.confirmed + 1, 0)
                    }
                    ReplicaEvent::Refused { .. } => tally.rejected += 1,
                    _ => {}
                }
            }
        }
        if self.dice.u32(..50) == 0 {
            self.stir()?;
        }
        self.session.tick();
        self.replace_the_dead()
    }

    fn stir(&mut self) -> Fallible {
        let [client, other] = [(); 2].map(|()| self.dice.usize(..self.fighters.len()));
        let revealed = std::mem::replace(&mut self.fogged[client], other);
        self.session.show(client, self.fighters[revealed], true);
        self.session.show(client, self.fighters[other], false);

        let (world, fighter) = (&mut self.session.world, self.fighters[client]);
        let (party, aura) = (world.rules().relation("party")?, world.rules().effect("DevotionAura")?);
        match world.parent(fighter, party)? {
            Some(_) => world.unlink(fighter, party)?,
            None => world.link(fighter, party, self.warband)?,
        }
        if world.effects(self.warband)?.next().is_none() {
            world.apply(Application::of(aura).source(fighter), self.warband)?;
        }
        Ok(())
    }

    fn replace_the_dead(&mut self) -> Fallible {
        let dead = self.session.world.rules().tag("State.Dead")?;
        for place in 0..self.fighters.len() {
            if self.session.world.has_tag(self.fighters[place], dead)? {
                self.session.world.despawn(self.fighters[place])?;
                self.fighters[place] = arpg::spawn_fighter(&mut self.session.world, &mut self.dice)?;
                self.session.control(place, self.fighters[place], true);
                for (client, &fogged) in self.fogged.iter().enumerate() {
                    self.session.show(client, self.fighters[place], fogged != place);
                }
                self.deaths += 1;
            }
        }
        Ok(())
    }

    /// Lets every effect and cooldown run out, stops the clock until all packets are through, and compares views.
    pub fn settle(&mut self) -> Fallible {
        self.session.run(20);
        self.session.step = 0.into();
        self.session.run(20);
        for (place, client) in self.session.clients.iter().enumerate() {
            let mut others = self.fighters.clone();
            others.remove(self.fogged[place]);
            compare(&self.session.world, &client.replica, &[self.fighters[place]], &others)
                .map_err(|difference| format!("client {place}: {difference}"))?;
            if client.replica.open_requests() > 0 {
                return Err(format!("client {place} has requests that were never answered").into());
            }
        }
        Ok(())
    }
}
