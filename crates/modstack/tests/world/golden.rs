//! The golden hash on this platform. `.ci/targets` checks it on the others.

use std::collections::BTreeSet;

use crate::battle;

#[test]
fn the_battle_ends_in_the_committed_hashes() {
    let report = battle::golden::report().unwrap();
    assert!(
        report.lines().eq(include_str!("../battle/golden.txt").lines()),
        "the battle went otherwise. If that is meant, put this in tests/battle/golden.txt:\n{report}"
    );
}

#[test]
fn the_script_alone_executes_or_applies_every_effect() {
    let rules = battle::rules();
    let mut world = battle::builder(&rules).seed(battle::golden::SEED).build().unwrap();
    battle::script::fight(&mut world, |_| {}).unwrap();
    let mut unused: BTreeSet<modstack::EffectId> = rules.ids().collect();
    for event in world.drain_events() {
        if let modstack::Event::EffectApplied { effect, .. } = event {
            unused.remove(&effect);
        }
    }
    assert_eq!(unused.into_iter().map(|effect| rules.name(effect).unwrap()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_melee_ends_in_the_committed_hashes() {
    let report = crate::melee_golden::report().unwrap();
    assert!(
        report.lines().eq(include_str!("../melee/golden.txt").lines()),
        "the melee went otherwise. If that is meant, put this in tests/melee/golden.txt:\n{report}"
    );
}
