//! What the tools read: a scenario with its formulas; a save or a replay that the studio opens; or a request to the
//! studio, on content and on a running game. That is a line `/QUESTION BODY`, and then the console's commands.
#![no_main]
#![allow(dead_code, unused_imports, unexpected_cfgs, reason = "the command uses more of the tools' modules")]

#[path = "../../crates/modstack-tools/src/best/mod.rs"]
mod best;
#[path = "../../crates/modstack-tools/src/output.rs"]
mod output;
#[path = "../../crates/modstack-tools/src/project.rs"]
mod project;
#[path = "../../crates/modstack-tools/src/report/mod.rs"]
mod report;
#[path = "../../crates/modstack-tools/src/scenario/mod.rs"]
mod scenario;
#[path = "../../crates/modstack-tools/src/sim/mod.rs"]
mod sim;
#[path = "../../crates/modstack-tools/src/studio/mod.rs"]
mod studio;
#[path = "../../crates/modstack-tools/src/tools.rs"]
mod tools;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use modstack::{Rules, World};
use modstack_fuzz::stored::{is_brief, sealed, unsealed};
use modstack_fuzz::{battle, duel, seeds};
use scenario::{Limits, Opened, Script, Settings, Source, play};
use serde_json::Value;
use studio::{Studio, Workbench};
use tools::{ToolError, Tools};

const LIMITS: Limits = Limits { max_steps: 200, max_timers: 200 };
/// A simulation may rightly take minutes, so after this long it is stopped, as the page would.
const PATIENCE: Duration = Duration::from_millis(100);
const SCENARIO: &str = "scenarios.it = '''
spawn a hero
spawn b hero
give Axe to a as axe
apply Bolt to b from a
print b.Health
'''";

static GAMES: LazyLock<[Rules; 2]> =
    LazyLock::new(|| [Rules::parse(battle::CONTENT).unwrap(), duel::rules()]);
static WORKBENCH: LazyLock<SocketAddr> = LazyLock::new(|| {
    let workbench = Workbench::new("duel".to_owned(), Settings::new(LIMITS));
    let project = project::Project::check(&duel::content(duel::BASE).file("scenario.toml", SCENARIO));
    assert!(project.is_ok());
    workbench.update(project);
    studio::serve(Arc::new(workbench), 0).unwrap()
});
static LIVE_PORT: LazyLock<u16> = LazyLock::new(|| Studio::attach(0).unwrap().address().port());

fn write_seeds() {
    for (name, bytes) in seeds::files_in("crates/modstack/tests/saves/fixtures") {
        if let "format-2.save" | "format-2.replay" = &name[..] {
            seeds::write("scenario", &name, unsealed(&bytes));
        }
    }
}

fn run(rules: &Rules, script: &Script) {
    let played = play(rules, script, &Settings::new(LIMITS), &mut ()).unwrap();
    drop(played.failure.map(|failure| failure.to_string()));
}

fn send(address: SocketAddr, question: &str, body: &str) -> TcpStream {
    let (mut stream, length) = (TcpStream::connect(address).unwrap(), body.len());
    let head = format!("Host: {address}\r\nConnection: close\r\nContent-Length: {length}");
    stream.write_all(format!("POST /api/{question} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes()).unwrap();
    stream
}

/// Calls `meanwhile` until the answer has come.
fn ask(address: SocketAddr, question: &str, body: &str, mut meanwhile: impl FnMut()) {
    let (mut stream, mut response) = (send(address, question, body), Vec::new());
    stream.set_nonblocking(true).unwrap();
    while stream.read_to_end(&mut response).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    {
        meanwhile();
        std::thread::sleep(Duration::from_micros(100));
    }
    assert!(matches!(response.get(9..12), Some(b"200" | b"404" | b"422")), "{}", response.escape_ascii());
}

fn ask_both(request: &str) {
    let (heading, console) = request.split_once('\n').unwrap_or((request, ""));
    let (question, body) = heading.split_once(' ').unwrap_or((heading, ""));
    if question.len() > 20 || !question.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        return;
    }
    let body = match serde_json::from_str(body) {
        Ok(Value::Object(mut fields)) => {
            fields.extend(["console", "command"].map(|key| (key.to_owned(), console.into())));
            Value::Object(fields).to_string()
        }
        _ => body.to_owned(),
    };
    let mut since = Instant::now();
    ask(*WORKBENCH, question, &body, || {
        if since.elapsed() > PATIENCE {
            ask(*WORKBENCH, "stop", "", || ());
            since = Instant::now();
        }
    });
    let mut world = duel::duel(World::new(&GAMES[1]).unwrap()).unwrap().world;
    let mut studio = Studio::attach(*LIVE_PORT).unwrap().allow_commands(true);
    ask(studio.address(), question, &body, || studio.answer(&mut world));
    world.validate().unwrap();
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    if bytes.starts_with(b"MODSTACK") {
        let bytes = sealed(bytes);
        if modstack::Replay::from_bytes(&bytes).ok().is_none_or(|replay| is_brief(&replay))
            && let Ok(opened) = Opened::new("fuzzed", &bytes, &GAMES[1], &Settings::new(LIMITS), 8)
        {
            run(&GAMES[1], &opened.script);
        }
        return;
    }
    let Ok(text) = str::from_utf8(bytes) else { return };
    if let Some(request) = text.strip_prefix('/') {
        return ask_both(request);
    }
    for rules in &*GAMES {
        match Script::new("fuzzed").extended(rules, Source { file: "fuzzed", first_line: 1, text }) {
            Ok(script) => run(rules, &script),
            Err(problems) => problems.iter().for_each(|problem| drop(problem.to_string())),
        }
    }
});
