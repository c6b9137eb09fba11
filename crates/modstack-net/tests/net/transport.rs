//! Over renet: in memory, and as separate processes on loopback.

use std::process::{Child, Command, Stdio};

use modstack_net::Authority;
use modstack_net::renet::Channel;
use renet::{ConnectionConfig, RenetServer};

use super::support::session::{STEP, TICK};
use super::support::udp::{self, Duel};
use super::*;

#[test]
fn a_join_state_past_renets_limits_arrives() {
    let attributes = (0..200).map(|n| format!("A{n} = {{ base = 9000000000000, replicate = 'all' }}\n"));
    let mut world = world_of(&format!("[attributes]\n{}", attributes.collect::<String>()));
    let crowd: Vec<_> = (0..2200).map(|_| world.spawn(Spawn::any()).unwrap()).collect();
    let (mut authority, mut replica) =
        (Authority::new(&world, Settings::default()).unwrap(), Replica::new(world.rules()));
    authority.connect(1);
    crowd.iter().for_each(|&entity| authority.set_relevant(&world, 1, entity, true).unwrap());

    let (channel, mut server) = (Channel::new(0), RenetServer::new(ConnectionConfig::default()));
    let (mut client, mut bytes) = (server.new_local_client(1), 0);
    for _ in 0..300 {
        channel.send_to_server(&mut client, &mut replica, TICK);
        client.get_packets_to_send().iter().for_each(|packet| server.process_packet_from(packet, 1).unwrap());
        channel.receive_from_clients(&mut server, &mut authority, |_, error| panic!("{error}"));
        authority.advance(&mut world, STEP, |_, _, _| Ok(())).unwrap();
        channel.send_to_clients(&mut server, &mut authority, &world, TICK).unwrap();
        for packet in server.get_packets_to_send(1).unwrap() {
            bytes += packet.len();
            client.process_packet(&packet);
        }
        channel.receive_from_server(&mut client, &mut replica).unwrap();
        server.update(TICK);
        client.update(TICK);
        replica.advance(STEP);
    }
    assert!(bytes > 5 << 20, "{bytes}");
    let last = world.rules().attribute("A99").unwrap();
    assert!(crowd.iter().all(|&entity| replica.value(entity, last) == world.value(entity, last).ok()));
}

/// Ends its process if the test fails first.
struct Process(Option<Child>);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill().and_then(|()| child.wait()));
    }
}

impl Process {
    fn output(mut self) -> String {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{text}");
        text
    }
}

/// The test starts its own program three more times, in which it plays one part each.
#[test]
fn a_server_and_two_clients_fight_over_udp() {
    if let (Ok(part), Some(tokens)) = (std::env::var("DUEL_PART"), std::env::var_os("DUEL_TOKENS")) {
        let duel = Duel { tokens: tokens.into(), speed: 10, seconds: 60 };
        return match part.parse().unwrap() {
            0 => udp::serve(&duel, ([127, 0, 0, 1], 0).into()).unwrap(),
            player => udp::fight(&duel, player).unwrap(),
        };
    }
    let tokens = tempfile::tempdir().unwrap();
    let start = |part: &str| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "transport::a_server_and_two_clients_fight_over_udp", "--nocapture"]);
        Process(Some(
            command
                .env("DUEL_PART", part)
                .env("DUEL_TOKENS", tokens.path())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        ))
    };
    let server = start("0");
    let mut waits = (0..1500).inspect(|_| std::thread::sleep(TICK));
    assert!(waits.any(|_| tokens.path().join("player-2.token").exists()));
    let clients = [start("1"), start("2")].map(Process::output);
    let server = server.output();
    assert!(server.contains("listening on 127.0.0.1:") && server.contains("fell"), "{server}");
    for (player, client) in (1..).zip(clients) {
        assert!(client.contains("my health is") && client.contains("the foe's health is"), "{client}");
        let ending = if server.contains(&format!("player {player} fell")) { "lost" } else { "won" };
        assert!(client.contains(&format!("player {player} {ending}")), "{server}{client}");
    }
}
