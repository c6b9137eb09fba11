//! What a server hears from a client, or a client from a server.
//!
//! The input is a series of parts, one to a tick. The first is `>` for a server to hear the others, and anything else
//! for a client. Each of those is a packet; or after an `M` it is a message, which gets the packets that it needs.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use modstack::{AbilityId, Entity, Hit, Num, Rules, World};
use modstack_fuzz::duel::{self, Duel};
use modstack_fuzz::{bundle, seeds};
use modstack_net::{Authority, Replica, Request, Settings};

const BETWEEN_PARTS: &[u8] = b"\n---\n";
const MOST_PARTS: usize = 40;
/// How many requests the fixture's server answers, which a client must have made.
const ANSWERS: usize = 8;
const TICK: Duration = Duration::from_millis(20);
const STEP: Num = modstack::num!(0.1);
const SEGMENT_BYTES: usize = 1080;

// The wire's own types are private. These are stored as they are.
type Segment = (u64, bool, Vec<u8>);
type Frame = (u64, u64, Vec<Segment>);
type ToServer = (u32, u32, u32, Num, Frame);
type ToClient = (u32, u32, Frame);
type Hello = (u32, u32, u64, [u8; 4]);
const WELCOME: u8 = 1;
const DATA_TO_SERVER: u32 = 1;
const DATA_TO_CLIENT: u32 = 2;
const SESSION: u32 = 1;

static DUEL: LazyLock<Duel> = LazyLock::new(|| {
    duel::duel(World::builder(&duel::rules()).track_changes(true).build().unwrap()).unwrap()
});
static HOTFIXED: LazyLock<Rules> = LazyLock::new(duel::hotfixed_rules);

/// The fixture's conversation, as its packets and as its messages.
fn write_seeds() {
    let byte = |hex| u8::from_str_radix(str::from_utf8(hex).unwrap(), 16).unwrap();
    for way in [">", "<"] {
        let lines = include_str!("../../crates/modstack-net/tests/net/fixtures/protocol-2.txt").lines();
        let packets = lines.filter_map(|line| line.strip_prefix(way));
        let packets =
            Vec::from_iter(packets.map(|hex| Vec::from_iter(hex.trim().as_bytes().chunks(2).map(byte))));
        let frames = packets.iter().filter_map(|packet| match way {
            ">" => postcard::from_bytes(packet)
                .ok()
                .filter(|it: &ToServer| it.0 == DATA_TO_SERVER)
                .map(|it| it.4),
            _ => postcard::from_bytes(packet)
                .ok()
                .filter(|it: &ToClient| it.0 == DATA_TO_CLIENT)
                .map(|it| it.2),
        });
        let segments = std::collections::BTreeSet::from_iter(frames.flat_map(|frame| frame.2));
        let messages = segments.into_iter().map(|segment| [b"M", &segment.2[..]].concat());
        let messages = Vec::from_iter(packets[..1].iter().cloned().chain(messages));
        for (sort, parts) in [("packets", packets), ("messages", messages)] {
            for length in 1..=parts.len() {
                let input = [way.as_bytes(), &parts[..length].join(BETWEEN_PARTS)].join(BETWEEN_PARTS);
                seeds::write("packets", &format!("{}-{sort}-{length}", way.as_bytes()[0]), input);
            }
        }
    }
}

fn packets_of(part: &[u8], is_to_server: bool, segments: &mut u64) -> Vec<Vec<u8>> {
    let Some(message) = part.strip_prefix(b"M") else { return vec![part.to_vec()] };
    let chunks = message.chunks(SEGMENT_BYTES);
    let count = chunks.len();
    let wrap = |(place, bytes): (usize, &[u8])| {
        let frame: Frame = (0, 0, vec![(*segments, place + 1 == count, bytes.to_vec())]);
        *segments += 1;
        match is_to_server {
            true => postcard::to_allocvec::<ToServer>(&(DATA_TO_SERVER, SESSION, 0, Num::ZERO, frame)),
            false => postcard::to_allocvec::<ToClient>(&(DATA_TO_CLIENT, SESSION, frame)),
        }
    };
    chunks.enumerate().map(wrap).map(Result::unwrap).collect()
}

fn serve(ticks: impl Iterator<Item = Vec<Vec<u8>>>, patches_clients: bool) {
    let (mut world, settings) = (DUEL.world.clone(), Settings::default().target_limit(2));
    let mut authority = Authority::new(&world, settings.patch_clients(patches_clients)).unwrap();
    authority.connect(0);
    authority.set_controlled(&world, 0, DUEL.hero, true).unwrap();
    authority.set_relevant(&world, 0, DUEL.foe, true).unwrap();
    // The last ticks let the requests that wait fall due.
    for packets in ticks.chain([const { Vec::new() }; 6]) {
        packets.iter().for_each(|packet| _ = authority.receive(0, packet).map_err(|it| it.to_string()));
        authority.layer_differences(0).iter().for_each(|it| drop(it.to_string()));
        authority.advance(&mut world, STEP, |_, _, _| Ok(())).unwrap();
        authority.send(&world, TICK, |_, packet| assert!(packet.len() <= modstack_net::MAX_PACKET)).unwrap();
    }
    world.validate().unwrap();
}

fn listen(ticks: impl Iterator<Item = Vec<Vec<u8>>>) {
    let (mut replica, mut nonce) = (Replica::new(DUEL.world.rules()), [0; 4]);
    replica.send(TICK, |hello| nonce = postcard::from_bytes::<Hello>(&hello).unwrap().3);
    for (tick, packets) in ticks.enumerate() {
        for mut packet in packets {
            if let [WELCOME, echoed @ .., _] = &mut packet[..]
                && echoed == [0; 4]
            {
                echoed.copy_from_slice(&nonce);
            }
            _ = replica.receive(&packet).map_err(|error| error.to_string());
        }
        _ = replica.reload(&HOTFIXED);
        for place in (0..2 * ANSWERS).filter(|_| tick == 1) {
            if replica.open_requests() < ANSWERS {
                ask(&mut replica, place);
            }
        }
        replica.advance(STEP);
        replica.send(TICK, drop);
        replica.drain_events().for_each(drop);
    }
    replica.advance(20);
    (0..ANSWERS).for_each(|place| ask(&mut replica, place));
    replica.layer_differences().iter().for_each(|it| drop(it.to_string()));
    replica.drain_hits().for_each(drop);
    replica.entities().take(4).for_each(|entity| read(&replica, entity));
}

fn ask(replica: &mut Replica, place: usize) {
    let (entity, item, host) = (DUEL.hero, DUEL.ruby, DUEL.axe);
    _ = replica.request(match (replica.rules().ids().nth(place), place) {
        (Some(ability), _) => Request::UseAbility { entity, ability, target: Some(DUEL.foe) },
        (_, 3) => Request::Unequip { entity, item: host },
        (_, 4) => Request::Socket { entity, item, host, position: None },
        (_, 5) => Request::Equip { entity, item: host, position: None },
        (_, 6) => Request::CancelCast { entity, ability: None },
        _ => Request::Game { entity, action: 0, target: None, item: None },
    });
}

fn read(replica: &Replica, entity: Entity) {
    for attribute in replica.rules().ids() {
        _ = (replica.value(entity, attribute), replica.pool_bounds(entity, attribute));
        _ = replica.value_for_hit(entity, attribute, &Hit::new().source(entity));
        _ = replica.explain(entity, attribute).map(|it| it.to_string());
    }
    for ability in replica.rules().ids::<AbilityId>() {
        _ = replica.ability_status(entity, ability);
        _ = replica.describe(modstack::Topic::of(ability).by(entity)).map(|it| it.to_string());
    }
    for item in replica.items(entity) {
        _ = replica.compare_item(DUEL.hero, entity, item.handle);
        _ = replica.describe(item.handle).map(|it| it.to_string());
    }
    _ = (replica.kind_of(entity), replica.title(entity), replica.tags(entity).count());
    _ = (replica.showing(entity).count(), replica.casts(entity).count());
    _ = (replica.effects(entity).count(), replica.active_effects(entity).count());
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    let (parts, mut segments) = (bundle::split(bytes, BETWEEN_PARTS), 0);
    let is_to_server = parts[0].starts_with(b">");
    let ticks = parts[1..].iter().take(MOST_PARTS).map(|part| packets_of(part, is_to_server, &mut segments));
    if is_to_server { serve(ticks, parts[0].len() > 1) } else { listen(ticks) }
});
