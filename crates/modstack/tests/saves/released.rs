//! Each release's example games as they were, with a save, an export and a replay that it wrote, and what it read in them.

use std::fs;
use std::path::Path;

use modstack::*;

use crate::census::now_and_later;

#[test]
fn what_each_release_wrote_opens_and_gives_the_same_values() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut games = 0;
    for release in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../released")) {
        for game in entries(&release.join("games")) {
            let stem = release.join("played").join(game.file_name().unwrap());
            let read = |extension| fs::read(stem.with_extension(extension)).unwrap();
            let rules = Rules::load(&game).unwrap();
            let [mut loaded, mut imported, mut replayed] = [(); 3].map(|()| World::new(&rules).unwrap());
            loaded.load(&read("save"), Misfits::Refuse).unwrap();
            imported.import(&read("entity"), Misfits::Refuse).unwrap();
            let replay = Replay::from_bytes(&read("replay")).unwrap();
            assert_eq!(replay.fingerprint(), rules.fingerprint(), "{game:?}");
            assert_eq!(replay.run(&mut replayed).unwrap(), None, "{game:?}");
            assert_eq!(replayed.diff(&loaded), None, "{game:?}");
            let found = now_and_later(loaded) + &now_and_later(imported);
            for (found, expected) in found.split('\n').zip(str::from_utf8(&read("txt")).unwrap().split('\n'))
            {
                assert_eq!(found, expected, "{game:?}");
            }
            games += 1;
        }
    }
    assert!(games >= 3);
}
