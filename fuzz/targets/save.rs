//! The input is a save, an exported entity or a replay without its checksum. It gets the right one, so that the
//! loader itself is reached; whatever loads is then played on.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use modstack::{Capacity, Command, Misfits, Num, Recorder, Replay, World};
use modstack_fuzz::{battle, inspect, play};

/// A growing world and a fixed one.
static WORLDS: LazyLock<[World; 2]> = LazyLock::new(|| {
    let builder = battle::builder(&battle::rules());
    [builder.clone(), builder.capacity(Capacity::new(8)).event_limit(64)]
        .map(|builder| builder.build().unwrap())
});

/// Seeds are made afresh, since they follow the format and the battle's content.
fn write_seeds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/save");
    std::fs::create_dir_all(&folder).unwrap();
    for seed in 1..12 {
        let mut world = WORLDS[0].clone();
        play(&mut world, seed.into(), seed * seed * 5);
        let mut recorder = Recorder::new(&world);
        recorder.execute(&mut world, &Command::Advance { time: Num::ONE }).unwrap();
        let exported = world.entities().take(1).map(|entity| world.export(entity).unwrap());
        for (sort, bytes) in [world.save(), recorder.to_bytes()].into_iter().chain(exported).enumerate() {
            std::fs::write(folder.join(format!("seed-{seed}-{sort}")), &bytes[..bytes.len() - 8]).unwrap();
        }
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |unsealed: &[u8]| {
    let checksum = xxhash_rust::xxh3::xxh3_64(unsealed);
    let bytes = [unsealed, &checksum.to_le_bytes()].concat();
    _ = Replay::from_bytes(&bytes);
    let mut world = WORLDS[checksum as usize % 2].clone();
    let before = world.state_hash();
    let loaded = world.load(&bytes, Misfits::Drop).map(drop);
    if loaded.or_else(|_| world.import(&bytes, Misfits::Drop).map(drop)).is_err() {
        return assert_eq!(world.state_hash(), before, "a refusal changed the world");
    }
    inspect(&world);
    play(&mut world, checksum, 25);
    let mut reopened = WORLDS[0].clone();
    reopened.load(&world.save(), Misfits::Refuse).expect("a world's own save must open");
    for entity in world.entities().collect::<Vec<_>>() {
        world.despawn(entity).unwrap();
    }
});
