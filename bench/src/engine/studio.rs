//! What the studio costs a game's frame while a page is open.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::Duration;

use modstack::{Application, Spawn, World};
use modstack_tools::Studio;

use super::{Clock, compile, game};
use crate::job::FRAMES;
use crate::measure::Runner;

const ENTITIES: usize = 100_000;
const TAKE: &str = r#"{ "also": ["ogre_2", "ogre_1"], "entity": "ogre_2", "attribute": "AttackPower" }"#;

fn ask(address: SocketAddr, question: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    let head = format!("Host: {address}\r\nConnection: close\r\nContent-Length: {}", TAKE.len());
    write!(stream, "POST /api/{question} HTTP/1.1\r\n{head}\r\n\r\n{TAKE}").unwrap();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    response
}

/// A round is one second of real time, in which the page polls as it does in a browser. Its entity takes a swing
/// in every tenth frame. Two worlds play alike, so that all that the studio adds to a frame is counted, tracing too.
pub fn frame() -> Runner {
    let rules = compile(&game("arpg"));
    let (mut world, mut clock) = (World::new(&rules).unwrap(), Clock::default());
    let ogre = Spawn::of(rules.kind("ogre").unwrap()).base(rules.attribute("Vitality").unwrap(), 1_000_000);
    let ogres: Vec<_> = (0..ENTITIES).map(|_| world.spawn(ogre.clone()).unwrap()).collect();
    let swing = Application::of(rules.effect("SwordSwing").unwrap()).source(ogres[0]);
    let (mut unwatched, mut its_clock) = (world.clone(), Clock::default());
    let mut studio = Studio::attach(0).unwrap();
    let address = studio.address();
    Runner::metered(FRAMES, move |rounds, meter| {
        for _ in 0..rounds {
            let page = thread::spawn(move || {
                let poll =
                    || ["version", "timeline", "entities", "moment", "explain"].map(|it| ask(address, it));
                let [.., last] = [(); 3].map(|()| (thread::sleep(Duration::from_millis(200)), poll()).1);
                assert!(last[1].contains("Sword swing on ogre_2"));
            });
            for frame in (0..).take_while(|&frame| frame < FRAMES || !page.is_finished()) {
                let play = |world: &mut World, clock: &mut Clock| {
                    clock.next_frame(world);
                    if frame % 10 == 0 {
                        world.apply(&swing, ogres[1]).unwrap();
                    }
                };
                meter.time(|| {
                    play(&mut world, &mut clock);
                    studio.answer(&mut world);
                });
                meter.deduct(|| play(&mut unwatched, &mut its_clock));
                thread::sleep(Duration::from_secs(1) / FRAMES as u32);
            }
            page.join().unwrap();
        }
    })
}
