//! The action RPG under ggrs.

use std::net::{SocketAddr, UdpSocket};

use ggrs::{GgrsError, InputStatus, Message, PlayerType, SessionBuilder, SessionState};
use modstack::{AbilityId, Command, Event, num};
use modstack_net::ggrs::{Rollback, Saved};

use super::support::arpg;
use super::*;

#[derive(Debug)]
struct Duel;

impl ggrs::Config for Duel {
    /// An ability's place in the rules, or a greater number for none.
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Saved<u32>;
    type Address = SocketAddr;
}

const FRAME: Num = num!(0.1);

fn arena() -> World {
    let mut world = World::builder(&arpg::rules().unwrap()).seed(3).build().unwrap();
    let mut dice = fastrand::Rng::with_seed(3);
    (0..2).for_each(|_| _ = arpg::spawn_fighter(&mut world, &mut dice).unwrap());
    world.drain_events().for_each(drop);
    world
}

fn input(player: usize, frame: i32) -> u8 {
    fastrand::Rng::with_seed(frame as u64 * 2 + player as u64).u8(..12)
}

fn decide(world: &World, frames: &mut u32, inputs: &[(u8, InputStatus)], commands: &mut Vec<Command>) {
    let fighters: Vec<_> = world.entities().collect();
    for (player, &(input, _)) in inputs.iter().enumerate() {
        let ability = world.rules().ids::<AbilityId>().nth(input.into());
        let (user, target) = (fighters[player], Some(fighters[1 - player]));
        commands.extend(ability.map(|ability| Command::UseAbility { user, ability, target }));
    }
    *frames += 1;
}

/// The same inputs with no session: the state hash, and all events.
fn played_straight(frames: i32) -> (u64, Vec<Event>) {
    let mut world = arena();
    for frame in 0..frames {
        let mut commands = Vec::new();
        decide(
            &world,
            &mut 0,
            &[0, 1].map(|player| (input(player, frame), InputStatus::Confirmed)),
            &mut commands,
        );
        commands.iter().for_each(|command| _ = world.execute(command));
        world.advance(FRAME).unwrap();
    }
    (world.state_hash(), world.drain_events().collect())
}

fn sync_test(
    mut decide: impl FnMut(&World, &mut u32, &[(u8, InputStatus)], &mut Vec<Command>),
) -> Result<(u64, Vec<Event>), GgrsError> {
    let mut session = SessionBuilder::<Duel>::new().with_check_distance(4).start_synctest_session()?;
    let (mut world, mut rollback, mut frames, mut events) = (arena(), Rollback::new(FRAME), 0, Vec::new());
    for frame in 0..200 {
        (0..2).try_for_each(|player| session.add_local_input(player, input(player, frame)))?;
        rollback.handle(session.advance_frame()?, &mut world, &mut frames, &mut decide).unwrap();
        events.extend(world.drain_events());
    }
    assert!(frames == 200 && rollback.rollbacks() > 190);
    Ok((world.state_hash(), events))
}

#[test]
fn the_sync_test_passes_and_raises_each_event_once() {
    assert_eq!(sync_test(decide).unwrap(), played_straight(200));
}

#[test]
fn the_sync_test_catches_state_that_is_not_rolled_back() {
    let mut seed = 0;
    let outcome = sync_test(|_, _, _, commands| {
        seed += 1;
        commands.push(Command::SetSeed { seed });
    });
    assert!(matches!(outcome, Err(GgrsError::MismatchedChecksum { .. })));
}

/// The socket that comes with ggrs listens on every interface.
struct Loopback(UdpSocket);

impl ggrs::NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        self.0.send_to(&postcard::to_allocvec(message).unwrap(), address).unwrap();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let mut buffer = [0; 4096];
        let receive = || {
            let (length, from) = self.0.recv_from(&mut buffer).ok()?;
            Some((from, postcard::from_bytes(&buffer[..length]).unwrap()))
        };
        std::iter::from_fn(receive).collect()
    }
}

#[test]
fn two_peers_on_loopback_end_with_equal_hashes_after_rollbacks() {
    const FRAMES: i32 = 150;
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let addresses = sockets.each_ref().map(|socket| socket.local_addr().unwrap());
    let start = |(me, socket): (usize, UdpSocket)| {
        socket.set_nonblocking(true).unwrap();
        let builder = SessionBuilder::<Duel>::new().with_disconnect_timeout(Duration::from_secs(60));
        let builder = builder.add_player(PlayerType::Local, me).unwrap();
        let builder = builder.add_player(PlayerType::Remote(addresses[1 - me]), 1 - me).unwrap();
        (builder.start_p2p_session(Loopback(socket)).unwrap(), arena(), Rollback::new(FRAME))
    };
    let mut peers: Vec<_> = sockets.into_iter().enumerate().map(start).collect();
    // Each in turn runs ahead on guesses. The last frames have no input, so the guesses end up right.
    let last = FRAMES + 20;
    for _ in 0..5000 {
        for me in 0..2 {
            let ahead = last.min(peers[1 - me].0.current_frame() + 3);
            let (session, world, rollback) = &mut peers[me];
            session.poll_remote_clients();
            for _ in 0..6 {
                let frame = session.current_frame();
                if session.current_state() == SessionState::Running && frame < ahead {
                    session
                        .add_local_input(me, if frame < FRAMES { input(me, frame) } else { u8::MAX })
                        .unwrap();
                    rollback.handle(session.advance_frame().unwrap(), world, &mut 0, decide).unwrap();
                }
            }
        }
        if peers.iter().all(|(session, ..)| session.current_frame() == last) {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    for (session, _, rollback) in &peers {
        assert_eq!(session.current_frame(), last);
        assert!(rollback.rollbacks() > 10, "{rollback:?}");
    }
    assert_eq!(peers[0].1.state_hash(), peers[1].1.state_hash());
    assert_ne!(peers[0].1.state_hash(), arena().state_hash());
}
