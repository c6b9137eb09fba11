//! A server and a client that fight a duel over UDP, with renet and netcode's secure connect tokens.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, OpenOptions};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use modstack::{Entity, Event, Num, World};
use modstack_net::renet::Channel;
use modstack_net::{Authority, ClientId, Replica, ReplicaEvent, Request, Settings};
use renet::{ConnectionConfig, RenetClient, RenetServer, ServerEvent};
use renet_netcode::{
    ClientAuthentication, ConnectToken, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig, generate_random_bytes,
};

use super::arpg;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const CHANNEL: Channel = Channel::new(0);
const GAME: u64 = u64::from_le_bytes(*b"modstack");
const TICK: Duration = Duration::from_millis(16);
pub const PLAYERS: u64 = 2;

/// What both ends must agree on, and how long each goes on.
#[derive(Debug, clap::Args)]
pub struct Duel {
    /// The folder through which the server hands out connect tokens
    #[arg(long, default_value = "target/duel-tokens")]
    pub tokens: PathBuf,
    /// How many game seconds pass in a real one
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    pub speed: u32,
    /// Give up after this many real seconds
    #[arg(long, default_value_t = 300)]
    pub seconds: u32,
}

impl Duel {
    fn token(&self, player: u64) -> PathBuf {
        self.tokens.join(format!("player-{player}.token"))
    }

    /// Calls `tick` with the real and the game time since the last call, until it returns true.
    fn run(&self, mut tick: impl FnMut(Duration, Num) -> Fallible<bool>) -> Fallible {
        let (start, mut last) = (Instant::now(), Duration::ZERO);
        while last.as_secs() < self.seconds.into() {
            sleep(TICK);
            let now = start.elapsed();
            let elapsed = now - std::mem::replace(&mut last, now);
            if tick(elapsed, Num::from_raw((elapsed * self.speed).as_micros().try_into()?))? {
                return Ok(());
            }
        }
        Err(format!("the duel was not over after {} s", self.seconds).into())
    }
}

fn config() -> ConnectionConfig {
    let channels = vec![CHANNEL.config()];
    ConnectionConfig {
        server_channels_config: channels.clone(),
        client_channels_config: channels,
        ..Default::default()
    }
}

fn unix_time() -> Fallible<Duration> {
    Ok(SystemTime::UNIX_EPOCH.elapsed()?)
}

/// A real game's login service holds the key too, and hands each player a token over HTTPS.
fn write_token(path: &Path, player: u64, server: SocketAddr, key: &[u8; 32]) -> Fallible {
    let token = ConnectToken::generate(unix_time()?, GAME, 600, player, 15, vec![server], None, key)?;
    let (unfinished, mut options) = (path.with_extension("part"), OpenOptions::new());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    token.write(&mut options.write(true).create(true).truncate(true).open(&unfinished)?)?;
    Ok(fs::rename(unfinished, path)?)
}

/// Runs until a fighter has died and both players have left.
pub fn serve(duel: &Duel, address: SocketAddr) -> Fallible {
    let rules = arpg::rules()?;
    let mut world = World::builder(&rules)
        .seed(u64::from_le_bytes(generate_random_bytes()))
        .track_changes(true)
        .build()?;
    let mut authority = Authority::new(&world, Settings::default())?;
    let mut fighters = BTreeMap::<ClientId, Entity>::new();

    let (socket, private_key) = (UdpSocket::bind(address)?, generate_random_bytes());
    let address = socket.local_addr()?;
    let netcode = ServerConfig {
        current_time: unix_time()?,
        max_clients: PLAYERS as usize,
        protocol_id: GAME,
        public_addresses: vec![address],
        authentication: ServerAuthentication::Secure { private_key },
    };
    let (mut server, mut transport) =
        (RenetServer::new(config()), NetcodeServerTransport::new(netcode, socket)?);
    fs::create_dir_all(&duel.tokens)?;
    (1..=PLAYERS).try_for_each(|player| write_token(&duel.token(player), player, address, &private_key))?;
    println!("listening on {address}, with tokens in {}", duel.tokens.display());

    let (warrior, sword, dead) =
        (rules.kind("warrior")?, rules.item("Iron_Sword")?, rules.tag("State.Dead")?);
    let mut is_decided = false;
    let outcome = duel.run(|elapsed, time| {
        server.update(elapsed);
        transport.update(elapsed, &mut server)?;
        while let Some(event) = server.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id: player } => {
                    println!("player {player} joined");
                    if let std::collections::btree_map::Entry::Vacant(place) = fighters.entry(player) {
                        let fighter = *place.insert(world.spawn(warrior)?);
                        world.roll_item(sword, fighter)?;
                    }
                    authority.connect(player);
                    authority.set_controlled(&world, player, fighters[&player], true)?;
                }
                ServerEvent::ClientDisconnected { client_id: player, .. } => authority.disconnect(player),
            }
        }
        for player in server.clients_id() {
            fighters
                .values()
                .try_for_each(|&fighter| authority.set_relevant(&world, player, fighter, true))?;
        }
        CHANNEL.receive_from_clients(&mut server, &mut authority, |player, error| {
            eprintln!("player {player}: {error}")
        });
        authority.advance(&mut world, time, |_, _, _| Ok(()))?;
        for event in authority.drain_events(&mut world) {
            if let Event::TagGained { entity, tag, .. } = event
                && tag == dead
            {
                fighters
                    .iter()
                    .filter(|it| *it.1 == entity)
                    .for_each(|(player, _)| println!("player {player} fell"));
                is_decided = true;
            }
        }
        CHANNEL.send_to_clients(&mut server, &mut authority, &world, elapsed)?;
        transport.send_packets(&mut server);
        Ok(is_decided && !server.has_connections())
    });
    transport.disconnect_all(&mut server);
    (1..=PLAYERS).try_for_each(|player| fs::remove_file(duel.token(player)))?;
    outcome
}

/// Draws a sword and swings it until a fighter has died.
pub fn fight(duel: &Duel, player: u64) -> Fallible {
    let (rules, path) = (arpg::rules()?, duel.token(player));
    let bytes =
        fs::read(&path).map_err(|error| format!("{}: {error}; start the server first", path.display()))?;
    let connect_token = ConnectToken::read(&mut &bytes[..])?;
    let local = match connect_token.server_addresses[0].ok_or("the token names no server")?.ip() {
        ip if ip.is_loopback() => ip,
        ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
        _ => Ipv6Addr::UNSPECIFIED.into(),
    };
    let authentication = ClientAuthentication::Secure { connect_token };
    let mut transport =
        NetcodeClientTransport::new(unix_time()?, authentication, UdpSocket::bind((local, 0))?)?;
    let (mut client, mut replica) = (RenetClient::new(config()), Replica::new(&rules));

    let (slash, health, dead) =
        (rules.ability("Slash")?, rules.attribute("Health")?, rules.tag("State.Dead")?);
    let outcome = duel.run(|elapsed, time| {
        client.update(elapsed);
        transport.update(elapsed, &mut client)?;
        CHANNEL.receive_from_server(&mut client, &mut replica)?;
        replica.advance(time);
        let me = replica.controlled().next();
        let foe = replica.entities().find(|&entity| Some(entity) != me);
        if let (Some(entity), Some(_)) = (me, foe) {
            let sheathed = replica.items(entity).find(|item| item.position.is_none());
            // A swing that is not ready is refused here, and costs no packet.
            _ = replica.request(match sheathed {
                Some(item) => Request::Equip { entity, item: item.handle, position: None },
                None => Request::UseAbility { entity, ability: slash, target: foe },
            });
        }
        CHANNEL.send_to_server(&mut client, &mut replica, elapsed);
        transport.send_packets(&mut client)?;
        for event in replica.drain_events() {
            match event {
                ReplicaEvent::ValueChanged { entity, attribute, after: to, .. } if attribute == health => {
                    println!(
                        "{} health is {}",
                        if Some(entity) == me { "my" } else { "the foe's" },
                        to.ceil()
                    );
                }
                ReplicaEvent::Refused { refusal, .. } => println!("rejected: {refusal}"),
                _ => {}
            }
        }
        let fallen = replica.entities().find(|&entity| replica.has_tag(entity, dead));
        Ok(fallen
            .inspect(|_| println!("player {player} {}", if fallen == me { "lost" } else { "won" }))
            .is_some())
    });
    transport.disconnect();
    outcome
}
