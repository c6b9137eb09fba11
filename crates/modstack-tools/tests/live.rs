//! The studio on a running game. `studio/test` drives its page in a browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use modstack::{Application, Entity, Event, Rules, Spawn, World, num};
use modstack_tools::Studio;
use serde_json::{Value, json};

const CONTENT: &str = r#"
attributes = { Might = 10, Power = "Might * 2", Health = { pool = true, max = 100 } }
kinds.ogre.attributes = ["Might", "Power", "Health"]
effects.Blow = { name = "Heavy blow", run = "target.Health -= source.Power" }
"#;

struct Game {
    world: World,
    studio: Studio,
    ogres: Vec<Entity>,
}

impl Game {
    fn new(ogres: usize, allows_commands: bool) -> Game {
        let rules = Rules::parse(CONTENT).unwrap();
        let mut world = World::new(&rules).unwrap();
        let ogres =
            (0..ogres).map(|_| world.spawn(Spawn::of(rules.kind("ogre").unwrap())).unwrap()).collect();
        Game { world, studio: Studio::attach(0).unwrap().allow_commands(allows_commands), ogres }
    }

    /// Plays frames until the answer comes, and gives its status and text.
    fn request(&mut self, question: &str, headers: &str, body: Value) -> (u16, String) {
        let (address, body, boss) = (self.studio.address(), body.to_string(), self.ogres[0]);
        let request = format!(
            "POST /api/{question} HTTP/1.1\r\nHost: {address}\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let page = std::thread::spawn(move || {
            let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
            stream.write_all(request.as_bytes()).unwrap();
            stream.read_to_string(&mut response).unwrap();
            (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
        });
        while !page.is_finished() {
            self.studio.answer_with_names(&mut self.world, |it| (it == boss).then(|| "Big Grug".to_owned()));
            std::thread::yield_now();
        }
        page.join().unwrap()
    }

    fn ask(&mut self, question: &str, body: Value) -> Value {
        let (status, text) = self.request(question, "", body);
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    fn refusal(&mut self, command: &str) -> String {
        let (status, text) = self.request("command", "", json!({ "command": command }));
        assert_eq!(status, 422, "{text}");
        text
    }
}

#[test]
fn a_search_reaches_every_entity_by_its_name_or_kind() {
    let mut game = Game::new(1_500, false);
    game.world.despawn(game.ogres[499]).unwrap();
    assert_eq!(game.ask("entities", json!({ "search": "grug" })), json!(["Big_Grug_1"]));
    assert_eq!(game.ask("entities", json!({ "search": "500" })), json!(["ogre_1500"]));
    assert_eq!(game.ask("entities", json!({ "search": "_501" })), json!(["ogre_501"]));
    assert_eq!(game.ask("entities", json!({})).as_array().unwrap().len(), 40);
    assert_eq!(game.ask("moment", json!({ "entity": "ogre_500" })), Value::Null);
    assert_eq!(game.ask("moment", json!({ "entity": "ogre_1500" }))["kind"], "ogre");
}

#[test]
fn the_chosen_entitys_hits_are_logged_and_explained_and_the_game_is_left_as_it_was() {
    let mut game = Game::new(3, false);
    let mut unwatched = game.world.clone();
    let watched = json!({ "also": ["ogre_2"] });
    game.ask("timeline", watched.clone());
    let blow = Application::of(game.world.rules().effect("Blow").unwrap()).source(game.ogres[0]);
    for world in [&mut game.world, &mut unwatched] {
        game.ogres[1..].iter().for_each(|&target| _ = world.apply(&blow, target).unwrap());
    }
    let logs = std::iter::repeat_with(|| game.ask("timeline", watched.clone())["log"].take());
    let log = logs.take(100_000).find(|log| *log != json!([])).unwrap();
    assert_eq!(
        json!([log[0]["text"], log[1]]),
        json!(["Heavy blow on ogre_2 from Big_Grug_1, Health 100 → 80", null])
    );
    let read = &game.ask("hit", json!({ "hit": log[0]["hit"] }))[0]["lines"][2];
    assert_eq!(json!([read["text"], read["explanation"]["formula"]]), json!(["source.Power", "Might * 2"]));

    assert_eq!(game.world.state_hash(), unwatched.state_hash());
    assert!(game.world.drain_events().eq(unwatched.drain_events()));
}

#[test]
fn commands_need_the_games_leave_and_cannot_move_its_time() {
    assert!(Game::new(1, false).refusal("set Big_Grug_1.Might 1").contains("does not allow"));

    let mut game = Game::new(2, true);
    let before = game.world.state_hash();
    assert!(game.refusal("set ogre_2.Might 1\nwait 1").contains("wait 1"));
    assert!(game.refusal("set ogre_2.Might 1\nset ogre_3.Might 1").contains("unknown entity `ogre_3`"));
    assert!(game.refusal("apply Blow to ogre_2 as blow\ndescribe blow").contains("takes only `print`"));
    assert!(game.refusal("set ogre_2.Power 1").contains("`derived`"));
    assert_eq!(game.world.state_hash(), before);

    game.ask("command", json!({ "command": "spawn giant ogre Might=20" }));
    game.ask("command", json!({ "command": "apply Blow to ogre_2 from giant" }));
    let health = game.world.rules().attribute("Health").unwrap();
    assert_eq!(game.world.value(game.ogres[1], health).unwrap(), num!(60));
    assert!(game.world.drain_events().any(|event| matches!(event, Event::EffectApplied { .. })));
}

#[test]
fn it_keeps_the_guards_and_one_game_at_a_time_has_its_port() {
    let mut game = Game::new(1, true);
    assert!(game.studio.address().ip().is_loopback());
    assert_eq!(game.request("project", "Origin: null\r\n", json!(null)).0, 403);
    let port = game.studio.address().port();
    assert!(Studio::attach(port).unwrap_err().to_string().contains("cannot listen on port"));

    let version = game.ask("version", json!(null));
    game.world.reload(&Rules::parse(&CONTENT.replace("* 2", "* 3")).unwrap(), Default::default()).unwrap();
    assert_ne!(game.ask("version", json!(null)), version);
}

#[test]
fn a_port_can_be_attached_to_again() {
    let mut game = Game::new(1, false);
    let port = game.studio.address().port();
    game.studio = Studio::attach(0).unwrap();
    game.studio = Studio::attach(port).unwrap();
    assert_eq!(game.ask("entities", json!({})), json!(["Big_Grug_1", "global"]));
}
