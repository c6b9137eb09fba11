//! Tests over a seeded in-memory link, and over UDP on loopback.

mod abilities;
mod combat_log;
#[path = "../../../modstack/tests/saves/duel.rs"]
mod duel;
mod guards;
mod hosting;
#[cfg(feature = "ggrs")]
mod late_inputs;
mod layers;
mod loot;
mod mechanics;
#[path = "../../../modstack/tests/melee/mod.rs"]
mod melee;
mod orders;
mod others;
mod patches;
mod prediction;
mod protocol_2;
mod reads;
#[cfg(feature = "ggrs")]
mod rollback;
mod secrecy;
#[path = "../../examples/support/mod.rs"]
mod support;
#[cfg(feature = "renet")]
mod transport;
mod views;

use std::time::Duration;

use modstack::{Application, Entity, Num, Rules, Spawn, World};
use modstack_net::{Refusal, Replica, ReplicaEvent, Request, RequestId, Settings};
use support::link::Weather;
use support::session::Session;

fn delay(milliseconds: u64) -> Weather {
    Weather { latency: Duration::from_millis(milliseconds), ..Weather::default() }
}

fn storm() -> Weather {
    Weather { jitter: Duration::from_millis(60), loss: 0.2, duplication: 0.1, ..delay(150) }
}

fn world_of(content: &str) -> World {
    let rules = Rules::parse(content).unwrap_or_else(|error| panic!("{error}"));
    World::builder(&rules).track_changes(true).build().unwrap()
}

/// Client 0 controls `hero` and sees `foe`.
struct Game {
    session: Session,
    rules: Rules,
    hero: Entity,
    foe: Entity,
}

impl Game {
    fn new(content: &str, weather: Weather) -> Game {
        Game::of(world_of(content), weather, Settings::default())
    }

    fn of(mut world: World, weather: Weather, settings: Settings) -> Game {
        let [hero, foe] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
        let (rules, mut session) = (world.rules().clone(), Session::new(world, settings));
        session.join(hero, weather);
        session.show(0, foe, true);
        let mut game = Game { session, rules, hero, foe };
        game.session.run(3);
        game.events();
        game
    }

    fn replica(&mut self) -> &mut Replica {
        &mut self.session.clients[0].replica
    }

    fn events(&mut self) -> Vec<ReplicaEvent> {
        let client = &mut self.session.clients[0];
        client.events.drain(..).chain(client.replica.drain_events()).collect()
    }

    /// Waits for every answer, and returns the refusals among them.
    fn refusals(&mut self) -> Vec<Refusal> {
        self.session.run(2);
        assert_eq!(self.replica().open_requests(), 0);
        let refusal =
            |event| if let ReplicaEvent::Refused { refusal, .. } = event { Some(refusal) } else { None };
        self.events().into_iter().filter_map(refusal).collect()
    }

    fn cast(&mut self, ability: &str, target: Option<Entity>) -> Result<RequestId, Refusal> {
        let request =
            Request::UseAbility { entity: self.hero, ability: self.rules.ability(ability).unwrap(), target };
        self.replica().request(request)
    }

    fn shown(&self, entity: Entity, attribute: &str) -> Option<Num> {
        self.session.clients[0].replica.value(entity, self.rules.attribute(attribute).unwrap())
    }

    fn real(&self, entity: Entity, attribute: &str) -> Num {
        self.session.world.value(entity, self.rules.attribute(attribute).unwrap()).unwrap()
    }

    fn set(&mut self, entity: Entity, attribute: &str, base: impl Into<Num>) {
        self.session.world.set_base(entity, self.rules.attribute(attribute).unwrap(), base).unwrap();
    }

    fn apply(&mut self, effect: &str, source: Entity, target: Entity) {
        self.session
            .world
            .apply(Application::of(self.rules.effect(effect).unwrap()).source(source), target)
            .unwrap();
    }

    /// The names of the one-off cues among `events`, with their amounts.
    fn cues(&self, events: &[ReplicaEvent]) -> Vec<String> {
        let describe = |event: &ReplicaEvent| match *event {
            ReplicaEvent::CueFired { cue, amount, .. } => {
                Some(format!("{} {amount}", self.rules.name(cue).unwrap()))
            }
            _ => None,
        };
        events.iter().filter_map(describe).collect()
    }

    #[track_caller]
    fn assert_in_step(&mut self) {
        self.session.run(2);
        let replica = &self.session.clients[0].replica;
        support::compare::compare(&self.session.world, replica, &[self.hero], &[self.foe]).unwrap();
    }
}
