//! A save, an exported entity or item, or a replay, without its checksum. It gets the right one, so that the loader
//! itself is reached; whatever loads is then played on.
#![no_main]

use std::sync::LazyLock;

use modstack::{Capacity, Command, Entity, Misfits, Num, Recorder, Replay, Rules, World};
use modstack_fuzz::stored::{is_brief, sealed, unsealed};
use modstack_fuzz::{battle, duel, inspect, play, seeds};

/// For each of two games, a growing world and a fixed one. What one game wrote is changed content to the other.
static WORLDS: LazyLock<[[World; 2]; 2]> = LazyLock::new(|| {
    [battle::builder(&battle::rules()), World::builder(&duel::rules())].map(|builder| {
        [builder.clone(), builder.capacity(Capacity::new(8)).event_limit(64)].map(|it| it.build().unwrap())
    })
});
static HOTFIXED: LazyLock<Rules> = LazyLock::new(duel::hotfixed_rules);

fn write_seeds() {
    for (name, bytes) in seeds::files_in("crates/modstack/tests/saves/fixtures") {
        if bytes.starts_with(b"MODSTACK") {
            seeds::write("save", &name, unsealed(&bytes));
        }
    }
    for seed in 1..12 {
        let mut world = WORLDS[0][0].clone();
        play(&mut world, seed.into(), seed * seed * 5);
        let mut recorder = Recorder::new(&world);
        recorder.execute(&mut world, &Command::Advance { time: Num::ONE }).unwrap();
        let exported = world.entities().take(1).map(|entity| world.export(entity).unwrap());
        for (sort, bytes) in [world.save(), recorder.to_bytes()].into_iter().chain(exported).enumerate() {
            seeds::write("save", &format!("{seed}-{sort}"), unsealed(&bytes));
        }
    }
}

fn open(mut world: World, roomy: &World, bytes: &[u8], seed: u64) {
    let before = world.state_hash();
    let opened = (world.load(bytes, Misfits::Drop))
        .or_else(|_| world.import(bytes, Misfits::Drop).map(|it| it.1))
        .or_else(|_| world.import_item(bytes, Entity::GLOBAL, Misfits::Drop).map(|it| it.1));
    let Ok(report) = opened else {
        return assert_eq!(world.state_hash(), before, "a refusal changed the world");
    };
    drop(report.to_string());
    world.validate().unwrap();
    inspect(&world);
    play(&mut world, seed, 25);
    roomy.clone().load(&world.save(), Misfits::Refuse).expect("a world's own save must open");
    for entity in world.entities().collect::<Vec<_>>() {
        world.despawn(entity).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    let (bytes, seed) = (sealed(input), xxhash_rust::xxh3::xxh3_64(input));
    let replay = Replay::from_bytes(&bytes).ok().filter(is_brief);
    for worlds in &*WORLDS {
        let mut world = worlds[seed as usize % 2].clone();
        match &replay {
            Some(replay) => {
                _ = replay.run_with_reloads(&mut world, std::slice::from_ref(&HOTFIXED));
                world.validate().unwrap();
            }
            None => open(world, &worlds[0], &bytes, seed),
        }
    }
});
