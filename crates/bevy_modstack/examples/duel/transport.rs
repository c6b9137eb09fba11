//! Carries the plugins' packets over renet and UDP, on loopback.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_modstack::modstack_net::ClientId;
use bevy_modstack::prelude::*;
use bevy_modstack::{FromClient, FromServer, ToClient, ToServer};
use bevy_time::{Real, Time};
use renet::{ConnectionConfig, DefaultChannel::Unreliable, RenetClient, RenetServer, ServerEvent};
use renet_netcode::*;

const GAME: u64 = u64::from_le_bytes(*b"modstack");

/// A client has connected.
#[derive(Event)]
pub struct Joined(pub ClientId);

/// Hands out connect tokens, as a real game's login service does.
pub struct Login {
    address: SocketAddr,
    key: [u8; 32],
}

#[derive(Resource)]
struct Host(RenetServer, NetcodeServerTransport);

#[derive(Resource)]
struct Guest(RenetClient, NetcodeClientTransport);

fn unix_time() -> Result<Duration> {
    Ok(SystemTime::UNIX_EPOCH.elapsed()?)
}

pub fn listen(app: &mut App) -> Result<Login> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let login = Login { address: socket.local_addr()?, key: generate_random_bytes() };
    let config = ServerConfig {
        current_time: unix_time()?,
        max_clients: 2,
        protocol_id: GAME,
        public_addresses: vec![login.address],
        authentication: ServerAuthentication::Secure { private_key: login.key },
    };
    let transport = NetcodeServerTransport::new(config, socket)?;
    app.insert_resource(Host(RenetServer::new(ConnectionConfig::default()), transport))
        .add_systems(PreUpdate, receive_from_clients.before(ModstackSystems::Receive))
        .add_systems(PostUpdate, send_to_clients.after(ModstackSystems::Send));
    Ok(login)
}

pub fn connect(app: &mut App, Login { address, key }: &Login, client: ClientId) -> Result {
    let connect_token =
        ConnectToken::generate(unix_time()?, GAME, 600, client, 15, vec![*address], None, key)?;
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let transport =
        NetcodeClientTransport::new(unix_time()?, ClientAuthentication::Secure { connect_token }, socket)?;
    app.insert_resource(Guest(RenetClient::new(ConnectionConfig::default()), transport))
        .add_systems(PreUpdate, receive_from_server.before(ModstackSystems::Receive))
        .add_systems(PostUpdate, send_to_server.after(ModstackSystems::Send));
    Ok(())
}

fn receive_from_clients(
    host: ResMut<Host>,
    time: Res<Time<Real>>,
    mut stats: StatsMut,
    mut packets: MessageWriter<FromClient>,
    mut commands: Commands,
) -> Result {
    let Host(server, transport) = host.into_inner();
    server.update(time.delta());
    transport.update(time.delta(), server)?;
    while let Some(event) = server.get_event() {
        match event {
            ServerEvent::ClientConnected { client_id } => {
                stats.connect(client_id)?;
                commands.trigger(Joined(client_id));
            }
            ServerEvent::ClientDisconnected { client_id, .. } => stats.disconnect(client_id)?,
        }
    }
    for client in server.clients_id() {
        while let Some(packet) = server.receive_message(client, Unreliable) {
            packets.write(FromClient { client, packet: packet.into() });
        }
    }
    Ok(())
}

fn send_to_clients(host: ResMut<Host>, mut packets: MessageReader<ToClient>) {
    let Host(server, transport) = host.into_inner();
    packets.read().for_each(|sent| server.send_message(sent.client, Unreliable, sent.packet.clone()));
    transport.send_packets(server);
}

fn receive_from_server(
    guest: ResMut<Guest>,
    time: Res<Time<Real>>,
    mut packets: MessageWriter<FromServer>,
) -> Result {
    let Guest(client, transport) = guest.into_inner();
    client.update(time.delta());
    transport.update(time.delta(), client)?;
    while let Some(packet) = client.receive_message(Unreliable) {
        packets.write(FromServer(packet.into()));
    }
    Ok(())
}

fn send_to_server(guest: ResMut<Guest>, mut packets: MessageReader<ToServer>) -> Result {
    let Guest(client, transport) = guest.into_inner();
    packets.read().for_each(|ToServer(packet)| client.send_message(Unreliable, packet.clone()));
    if client.is_connected() {
        transport.send_packets(client)?;
    }
    Ok(())
}
