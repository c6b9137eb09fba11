//! The studio's server. `studio/test` drives the page itself in a browser.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde_json::{Value, json};

use crate::support::*;

struct Studio {
    port: u16,
    _running: Running,
}

impl Studio {
    fn start(folder: &Folder) -> Studio {
        Studio::start_on(folder, ".")
    }

    fn start_on(folder: &Folder, content: &str) -> Studio {
        let running = folder.start(&format!("studio {content} --port 0"));
        let line = running.line_with("http://127.0.0.1:");
        let port = line.split_once("127.0.0.1:").unwrap().1.split_once('/').unwrap().0.parse().unwrap();
        Studio { port, _running: running }
    }

    fn request(&self, target: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let length = body.len();
        write!(
            stream,
            "{target} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    /// Asks about the scenario called `it`.
    fn ask(&self, question: &str, mut body: Value) -> Value {
        (body["scenario"], body["console"]) = (json!("it"), json!(""));
        let (status, text) = self.request(&format!("POST /api/{question}"), &self.host(), &body.to_string());
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }
}

#[test]
fn it_shows_what_layers_add() {
    let folder = Folder::new();
    folder.write("mod.toml", "items.GreatAxe.extends = 'Axe'");
    let project = Studio::start_on(&folder, "rules.toml --layer mod.toml").ask("project", json!({}));
    assert!(project["content"].to_string().contains("GreatAxe"), "{project}");
}

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let folder = Folder::new();
    let studio = Studio::start(&folder);
    let (host, port) = (studio.host(), studio.port);
    for (headers, status) in [
        (host.clone(), 200),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), 200),
        (format!("Host: other.test:{port}"), 403),
        (format!("Host: localhost.other.test:{port}"), 403),
        ("Host: 127.0.0.1".to_owned(), 403),
        (format!("{host}\r\nOrigin: http://other.test"), 403),
        (format!("{host}\r\nOrigin: http://127.0.0.1"), 403),
        (format!("{host}\r\nOrigin: null"), 403),
    ] {
        for target in ["GET /", "POST /api/project"] {
            assert_eq!(studio.request(target, &headers, "").0, status, "{target} with {headers}");
        }
    }
}

#[test]
fn no_file_is_served_and_bad_requests_are_refused() {
    let folder = Folder::new();
    let studio = Studio::start(&folder);
    for target in ["GET /rules.toml", "GET /../rules.toml", "GET /api/project", "POST /api/nothing"] {
        assert_eq!(studio.request(target, &studio.host(), "").0, 404, "{target}");
    }
    assert_eq!(studio.request("POST /api/timeline", &studio.host(), "{").0, 422);
    assert_eq!(studio.request("POST /api/timeline", &studio.host(), &" ".repeat(2 << 20)).0, 413);
}

#[test]
fn a_port_in_use_is_named() {
    let folder = Folder::new();
    let studio = Studio::start(&folder);
    folder.run(&format!("studio . --port {}", studio.port)).exits(2).says(&["choose another with --port"]);
}

#[test]
fn a_long_scenario_is_cut_and_says_so() {
    let folder = Folder::with_scenario("apply Ticking to global\nwait 1000000");
    assert_eq!(Studio::start(&folder).ask("timeline", json!({}))["cuts"], json!(["the first 5000 steps"]));
}

#[test]
fn a_sheet_shows_the_level_affixes_and_gems_of_a_worn_copy() {
    let folder = Folder::with_scenario(
        "spawn imp\ngive Tiara to imp level=4 as tiara\ngive Pearl to imp as pearl\nequip pearl in tiara\nequip tiara",
    );
    folder.write(
        "loot.toml",
        "slots = { Brow = 1, Gem = 0 }\naffixes.Gilt.pool = 'Prefix'\nitems.Pearl.slot = 'Gem'\n\
         items.Tiara = { slot = 'Brow', affixes.Prefix = 1, sockets.Gem = 1 }",
    );
    let sheet = Studio::start(&folder).ask("moment", json!({ "frame": 99, "entity": "imp" }));
    let shown = ["name", "level", "affixes", "socketed"].map(|key| &sheet["worn"][0][key]);
    assert_eq!(json!(shown), json!(["Tiara", 4, ["Gilt"], ["Pearl"]]));
}

#[test]
fn a_sheet_shows_missing_charges_and_a_cast_under_way() {
    let folder = Folder::with_scenario("spawn imp\nuse imp Flare\nwait 1");
    folder.write(
        "flare.toml",
        "abilities = { Flare = { cast = 'Rage', charges = 3, cooldown = 8 }, Idle = {} }",
    );
    let sheet = Studio::start(&folder).ask("moment", json!({ "frame": 99, "entity": "imp" }));
    let [flare] = &sheet["abilities"].as_array().unwrap()[..] else { panic!("{sheet}") };
    let shown = ["name", "charges", "max_charges", "cooldown", "casting"].map(|key| &flare[key]);
    assert_eq!(json!(shown), json!(["Flare", 2, 3, 7, 4]));
}

#[test]
fn a_wait_is_logged_at_the_time_that_it_begins() {
    let folder = Folder::with_scenario("wait 2\nwait 3");
    let timeline = Studio::start(&folder).ask("timeline", json!({}));
    assert_eq!(json!([timeline["log"][1]["time"], timeline["times"]]), json!([2, [2, 5]]));
}

#[test]
fn the_history_of_a_pool_leaves_out_what_a_preview_undid() {
    let folder =
        Folder::with_scenario("spawn imp\npreview\napply Burning to imp\nend\napply Burning to imp\nwait 1");
    let explained =
        Studio::start(&folder).ask("explain", json!({ "frame": 99, "entity": "imp", "attribute": "Health" }));
    assert_eq!(
        explained["writes"],
        json!([{ "label": "Burning", "source": null, "count": 2, "total": -20, "since": 3 }])
    );
}

fn texts(entries: &Value, key: &str) -> Vec<String> {
    entries.as_array().unwrap().iter().map(|entry| entry[key].to_string().replace('"', "")).collect()
}

#[test]
fn each_line_of_a_hit_leads_to_that_hit() {
    let folder = Folder::with_scenario("spawn imp\napply Burning to imp\napply Burning to imp\nwait 1");
    let studio = Studio::start(&folder);
    let mut log = studio.ask("timeline", json!({}))["log"].take();
    log.as_array_mut().unwrap().retain(|entry| entry["frame"] == 3);
    assert_eq!(texts(&log, "hit"), ["null", "3", "3", "3", "3", "4", "4", "4", "4"], "{log}");
    let hit = studio.ask("hit", json!({ "frame": 3, "hit": 4 }));
    assert_eq!(texts(&hit[0]["lines"], "outcome"), ["10", "+10", "10", "70 → 60"]);
}

#[test]
fn a_false_expectation_is_marked_and_play_goes_on() {
    let folder = Folder::with_scenario("spawn imp\nexpect imp.Health == 1\nwait 1");
    let timeline = Studio::start(&folder).ask("timeline", json!({}));
    assert_eq!(texts(&timeline["log"], "kind"), ["command", "failed", "command"]);
    assert_eq!(json!([timeline["mismatches"][0]["frame"], timeline["failure"]]), json!([0, null]));
}

#[test]
fn lines_that_look_alike_have_their_own_steps_and_a_pool_its_causes() {
    let folder = Folder::with_scenario(
        "spawn imp\nmodify imp.Attack add=1 as first\nmodify imp.Attack add=2\nmodify imp.Attack add=2\nremove first\n\
         set imp.Health 50\nadd imp.Health 5",
    );
    let studio = Studio::start(&folder);
    let explain =
        |attribute| studio.ask("explain", json!({ "frame": 99, "entity": "imp", "attribute": attribute }));
    assert_eq!(texts(&explain("Attack")["trails"], "since"), ["2", "3"]);
    assert_eq!(texts(&explain("Health")["writes"], "label"), ["set imp.Health 50", "add imp.Health 5"]);
}

#[test]
fn a_server_that_is_started_again_has_another_version() {
    let folder = Folder::new();
    let [first, second] = [(); 2].map(|()| Studio::start(&folder).ask("version", json!({})));
    assert_ne!(first, second);
}

#[test]
fn it_opens_a_save_or_a_replay_and_says_where_that_differs() {
    let folder = Folder::with_scenario("spawn imp\nwait 1\nwait 1\napply Burning to imp\nwait 1");
    folder.run("run . it --record fight.replay").exits(0);
    let opened = |file: &str| {
        let studio = Studio::start_on(&folder, &format!(". --open {file}"));
        let body = json!({ "scenario": file, "console": "print entity_1.Health" }).to_string();
        let timeline = studio.request("POST /api/timeline", &studio.host(), &body).1;
        let mut log = serde_json::from_str::<Value>(&timeline).expect(&timeline)["log"].take();
        log.as_array_mut().unwrap().retain(|entry| entry["kind"] == "command" || entry["kind"] == "print");
        (texts(&log, "text"), studio.ask("project", json!({}))["content"]["warnings"][0].to_string())
    };
    let (log, warning) = opened("fight.replay");
    let commands = [
        "open fight.replay",
        "spawn entity_1",
        "advance until 2",
        "apply Burning to entity_1",
        "advance until 3",
    ];
    assert_eq!((&log[..5], &*log[5]), (&commands.map(String::from)[..], "entity_1.Health = 80"));
    assert!(!warning.contains("differs"));

    let mut world = modstack::World::new(&modstack::Rules::load(folder.path()).unwrap()).unwrap();
    let bytes = std::fs::read(folder.path().join("fight.replay")).unwrap();
    modstack::Replay::from_bytes(&bytes).unwrap().run(&mut world).unwrap();
    std::fs::write(folder.path().join("fight.save"), world.save()).unwrap();
    assert_eq!(opened("fight.save").0, ["open fight.save", "entity_1.Health = 80"]);

    folder.write("rules.toml", folder.read("rules.toml").replace("add = 10", "add = 20"));
    let (log, warning) = opened("fight.replay");
    assert_eq!(log[5], "entity_1.Health = 60");
    assert!(warning.contains("step 4 differs"), "{warning}");

    std::fs::write(folder.path().join("cut.replay"), &bytes[..40]).unwrap();
    folder
        .run("studio . --port 0 --open cut.replay")
        .exits(2)
        .says(&["cannot open cut.replay", "a replay is truncated"]);
    folder.run("studio . --port 0 --open rules.toml").exits(2).says(&["not a save"]);
    folder.run("studio . --port 0 --open missing").exits(2).says(&["cannot open missing"]);
}

#[test]
fn of_a_replay_only_a_base_can_be_varied() {
    let folder = Folder::with_scenario("spawn imp");
    folder.run("run . it --record fight.replay").exits(0);
    let studio = Studio::start_on(&folder, ". --open fight.replay");
    let vary = "effects.Rage.duration=1..2";
    let body = json!({ "scenario": "fight.replay", "console": "print now", "runs": 1, "vary": vary });
    let answer = studio.request("POST /api/simulate", &studio.host(), &body.to_string()).1;
    assert!(answer.contains("only NAME.Attr can be varied"), "{answer}");
}

#[test]
fn a_share_on_the_edge_of_rounding_is_given_as_the_command_prints_it() {
    let folder = Folder::with_scenario("repeat 2000\nwait 1\nprint now <= 1001\nend");
    let results = Studio::start(&folder).ask("simulate", json!({ "runs": 1 }));
    assert_eq!(results["prints"][0]["rows"][0]["mean_percentage"], "50.0%");
    folder.run("sim . it --runs 1").exits(0).says(&["true 50.0%"]);
}
