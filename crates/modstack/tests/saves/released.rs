//! Each release's example games as they were, with a save, an export and a replay that it wrote, and what it read in them.
//! With `MODSTACK_BLESS` set, a game that has none of these gets them.

use std::path::Path;
use std::{env, fs};

use modstack::*;

use crate::census::now_and_later;
use crate::chaos::Chaos;

fn opened(rules: &Rules, save: &[u8], export: &[u8]) -> [World; 2] {
    let [mut loaded, mut imported] = [(); 2].map(|()| World::new(rules).unwrap());
    loaded.load(save, Misfits::Refuse).unwrap();
    imported.import(export, Misfits::Refuse).unwrap();
    [loaded, imported]
}

fn play_and_keep(rules: &Rules, stem: &Path) {
    let (mut world, mut chaos) = (World::new(rules).unwrap(), Chaos::new(1, 6));
    world.start_recording(20);
    for _ in 0..600 {
        _ = chaos.step(&mut world);
    }
    let replay = world.stop_recording().unwrap();
    let busiest = world.entities().max_by_key(|&entity| world.effects(entity).unwrap().count()).unwrap();
    let (save, export) = (world.save(), world.export(busiest).unwrap());
    let text = opened(rules, &save, &export).map(now_and_later).concat();
    for (extension, bytes) in [("save", save), ("entity", export), ("replay", replay), ("txt", text.into())] {
        fs::write(stem.with_extension(extension), bytes).unwrap();
    }
}

#[test]
fn what_each_release_wrote_opens_and_gives_the_same_values() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut games = 0;
    for release in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../released")) {
        for game in entries(&release.join("games")) {
            let stem = release.join("played").join(game.file_name().unwrap());
            let read = |extension| fs::read(stem.with_extension(extension)).unwrap();
            let rules = Rules::load(&game).unwrap();
            if env::var_os("MODSTACK_BLESS").is_some() && !stem.with_extension("save").exists() {
                play_and_keep(&rules, &stem);
            }
            let worlds = opened(&rules, &read("save"), &read("entity"));
            let (replay, mut replayed) =
                (Replay::from_bytes(&read("replay")).unwrap(), World::new(&rules).unwrap());
            assert_eq!(replay.fingerprint(), rules.fingerprint(), "{game:?}");
            assert_eq!(replay.run(&mut replayed).unwrap(), None, "{game:?}");
            assert_eq!(replayed.diff(&worlds[0]), None, "{game:?}");
            let found = worlds.map(now_and_later).concat();
            for (found, expected) in found.split('\n').zip(str::from_utf8(&read("txt")).unwrap().split('\n'))
            {
                assert_eq!(found, expected, "{game:?}");
            }
            games += 1;
        }
    }
    assert!(games >= 3);
}
