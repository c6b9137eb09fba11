//! Many clients playing the action RPG at random, while the dead drop loot and are replaced, and an aura and the fog
//! come and go. The server records it all.

use std::error::Error;

use fastrand::Rng;
use modstack::{Application, Entity, Event, Misfits, Replay, Rules, World};
use modstack_net::{Replica, ReplicaEvent, Settings};

use super::arpg;
use super::compare::{compare, compare_items, compare_others, is_worn};
use super::link::Weather;
use super::session::{STEP, Session};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// It changes numbers, what is public, and with a new name every id.
const PATCH: &str = "
    attributes.Acumen = { base = 3, replicate = 'all' }
    patch.attributes.MoveSpeed.base = { plus = 1 }
    patch.attributes.Stamina.replicate = 'all'
    patch.abilities.Smash.cooldown = 2
    patch.effects.Ablaze.replicate = 'all'
";
const HOARD_SIZE: usize = 20;
const COMMANDS_BETWEEN_HASHES: u32 = 200;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub hits_logged: u64,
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
    pub casts: u64,
    pub pickups: u64,
    /// The first, and each that the server has reloaded to.
    rules: Vec<Rules>,
    hoard: Entity,
    hoard_size: usize,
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
        world.start_recording(COMMANDS_BETWEEN_HASHES);
        let hoard = world.spawn(rules.kind("hoard")?)?;
        let (warband, mut dice) = (world.spawn(rules.kind("warband")?)?, Rng::with_seed(seed));
        let fighters = (0..clients)
            .map(|_| arpg::spawn_fighter(&mut world, &mut dice))
            .collect::<Result<Vec<_>, _>>()?;
        let mut session =
            Session::new(world, Settings::default().target_limit(arpg::CROWD as u32).patch_clients(true));
        session.seed = seed;
        session.decide = Some(arpg::decide);
        for &fighter in &fighters {
            let client = session.join(fighter, weather);
            fighters.iter().for_each(|&other| session.show(client, other, other != fighter));
            session.show(client, hoard, true);
        }
        let (tallies, fogged) = (vec![Tally::default(); clients], (0..clients).collect());
        Ok(Brawl {
            session,
            tallies,
            deaths: 0,
            casts: 0,
            pickups: 0,
            rules: vec![rules],
            hoard,
            hoard_size: 0,
            fighters,
            fogged,
            warband,
            dice,
        })
    }

    /// One tick, in which each client tries something one time in ten.
    pub fn play(&mut self) -> Fallible {
        for (client, tally) in self.session.clients.iter_mut().zip(&mut self.tallies) {
            if self.dice.u32(..10) == 0
                && let Some(order) = arpg::rich_whim(&client.replica, &mut self.dice)
            {
                _ = client.replica.submit(order);
            }
            follow_patch(&mut client.replica)?;
            tally.hits_logged += client.replica.drain_hits().len() as u64;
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
        self.casts +=
            self.session.events.iter().filter(|it| matches!(it, Event::CastFinished { .. })).count() as u64;
        self.pickups += (self.hoard_size - self.session.world.items(self.hoard)?.count()) as u64;
        self.replace_the_dead()?;
        self.hoard_size = self.session.world.items(self.hoard)?.count();
        Ok(())
    }

    /// Reloads the server, and has it send its clients what they need to follow.
    pub fn patch(&mut self) -> Fallible {
        let rules = arpg::patched_rules(PATCH.as_bytes())?;
        self.session.authority.offer_content(&rules, PATCH)?;
        self.session.world.reload(&rules, Misfits::Refuse)?;
        self.rules.push(rules);
        Ok(())
    }

    /// Hands the hoard a few of a fighter's items, for which its oldest make room.
    fn drop_loot(&mut self, fighter: Entity) -> Fallible {
        let world = &mut self.session.world;
        let dropped = self.dice.choose_multiple(world.items(fighter)?, 4);
        for item in dropped {
            // A socketed one may have gone with its host.
            if world.item(item.handle)?.owner == fighter {
                world.hand_item(item.handle, self.hoard)?;
            }
        }
        while world.items(self.hoard)?.count() > HOARD_SIZE {
            let oldest = world.items(self.hoard)?.next().ok_or("the hoard is empty")?;
            world.discard_item(oldest.handle)?;
        }
        Ok(())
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
                self.drop_loot(self.fighters[place])?;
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

    /// Compares views twice: in the thick of it, and when every effect and cooldown has run out. A client shows its own
    /// fighter ahead of the server, so that is compared only the second time.
    pub fn settle(&mut self) -> Fallible {
        for (seconds, is_calm) in [(2, false), (20, true)] {
            self.session.step = STEP;
            self.run(seconds)?;
            // With the clock stopped, all packets get through.
            self.session.step = 0.into();
            self.run(20)?;
            for place in 0..self.fighters.len() {
                self.compare(place, is_calm).map_err(|difference| format!("client {place}: {difference}"))?;
            }
        }
        Ok(())
    }

    fn run(&mut self, seconds: u32) -> Fallible {
        (0..seconds).try_for_each(|_| {
            self.session.run(1);
            self.session.clients.iter_mut().try_for_each(|client| follow_patch(&mut client.replica))
        })
    }

    fn compare(&self, place: usize, is_calm: bool) -> Fallible {
        let (world, replica) = (&self.session.world, &self.session.clients[place].replica);
        let is_other = |&(other, _): &(usize, _)| other != place && other != self.fogged[place];
        let mut others: Vec<_> =
            self.fighters.iter().copied().enumerate().filter(is_other).map(|it| it.1).collect();
        others.iter().try_for_each(|&other| compare_items(world, replica, other, |it| is_worn(world, it)))?;
        if replica.rules().fingerprint() != world.rules().fingerprint() {
            return Err("it has not followed the patch".into());
        }
        compare_items(world, replica, self.hoard, |_| true)?;
        others.push(self.hoard);
        if !is_calm {
            return compare_others(world, replica, &others);
        }
        compare(world, replica, &[self.fighters[place]], &others)?;
        if replica.open_requests() > 0 {
            Err("it has requests that were never answered".into())
        } else {
            Ok(())
        }
    }

    /// Plays the server's recording in a new world, which must end as the server's has. Returns its steps and bytes.
    pub fn replay(&mut self) -> Fallible<(usize, usize)> {
        let bytes = self.session.world.recording().ok_or("the server has not recorded")?;
        let (replay, mut world) = (Replay::from_bytes(&bytes)?, World::new(&self.rules[0])?);
        if let Some(divergence) = replay.run_with_reloads(&mut world, &self.rules)? {
            return Err(divergence.to_string().into());
        }
        if world.state_hash() != self.session.world.state_hash() {
            return Err("the replay ends in another state than the server has".into());
        }
        Ok((replay.commands().len(), bytes.len()))
    }
}

fn follow_patch(replica: &mut Replica) -> Fallible {
    let Some(needed) = replica.needed_rules() else { return Ok(()) };
    let patch = needed.content.as_deref().ok_or("the server sent no content")?;
    Ok(replica.reload(&arpg::patched_rules(patch)?)?)
}
