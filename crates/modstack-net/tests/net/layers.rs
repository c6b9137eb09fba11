//! Two sides whose rules differ learn which layers are the cause.

use modstack::Content;
use modstack_net::LayerDifference::{self, *};
use modstack_net::{Authority, MAX_PACKET, NetError};

use super::*;

/// A base, and for each pair a layer of that name that scales and shifts one number.
fn rules(base: u32, layers: &[(&str, u32)]) -> Rules {
    let layer = |&(name, plus): &(&str, u32)| {
        Content::new()
            .root(name)
            .file("a.toml", format!("patch.attributes.A = {{ times = 1.01, plus = {plus} }}"))
    };
    layers
        .iter()
        .map(layer)
        .fold(Content::new().file("a.toml", format!("attributes.A = {base}")), Content::layer)
        .compile()
        .unwrap()
}

/// Lets the two greet one another, passing only the packets that `passes` allows.
fn meet(server: &Rules, client: &Rules, passes: fn(&[u8]) -> bool) -> (Authority, Replica) {
    let world = World::builder(server).track_changes(true).build().unwrap();
    let (mut authority, mut replica) =
        (Authority::new(&world, Settings::default()).unwrap(), Replica::new(client));
    let passes = |packet: &[u8]| packet.len() <= MAX_PACKET && passes(packet);
    authority.connect(0);
    for _ in 0..30 {
        let tick = Duration::from_millis(100);
        replica.send(tick, |packet| _ = passes(&packet).then(|| authority.receive(0, &packet)));
        authority
            .send(&world, tick, |_, packet| _ = passes(&packet).then(|| replica.receive(&packet)))
            .unwrap();
    }
    (authority, replica)
}

#[track_caller]
fn differences(server: &Rules, client: &Rules) -> Vec<LayerDifference> {
    let (authority, replica) = meet(server, client, |_| true);
    assert_eq!(replica.is_connected(), server.fingerprint() == client.fingerprint());
    assert_eq!(authority.layer_differences(0), replica.layer_differences());
    replica.layer_differences()
}

#[test]
fn both_sides_are_told_which_layers_differ() {
    let (plain, modded) = (rules(1, &[]), rules(1, &[("a", 1), ("b", 2)]));
    assert_eq!(differences(&modded, &modded), []);
    assert_eq!(differences(&plain, &rules(2, &[])), []);
    assert_eq!(differences(&modded, &plain), [OnlyOnServer("a".into()), OnlyOnServer("b".into())]);
    assert_eq!(differences(&plain, &rules(1, &[("c", 1)])), [OnlyOnClient("c".into())]);
    assert_eq!(differences(&modded, &rules(1, &[("a", 1), ("b", 3)])), [Changed("b".into())]);
    assert_eq!(differences(&modded, &rules(2, &[("a", 1), ("b", 2)])), [Changed("base".into())]);
    assert_eq!(differences(&modded, &rules(1, &[("b", 2), ("a", 1)])), [OutOfOrder("a".into())]);
}

#[test]
fn a_list_too_long_for_a_packet_says_so_and_blames_no_layer_wrongly() {
    let names: Vec<_> = (0..200).map(|index| format!("a-mod-called-{index}")).collect();
    let layers: Vec<_> = names.iter().map(|name| (name.as_str(), 1)).collect();
    assert_eq!(differences(&rules(1, &layers), &rules(1, &layers[..199])), [TooMany]);
}

#[test]
fn a_side_that_knows_only_the_plain_packets_is_still_refused() {
    let (_, replica) = meet(&rules(1, &[("a", 1)]), &rules(1, &[("b", 2)]), |packet| packet[0] == 0);
    assert!(matches!(replica.failure(), Some(NetError::Rules { .. })));
}
