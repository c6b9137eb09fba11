use modstack::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::scene::*;

pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

#[test]
fn every_truncation_and_flipped_byte_is_an_error() {
    let Scene { mut world, .. } = scene();
    let (save, before) = (world.save(), world.state_hash());
    for position in 0..save.len() {
        let mut flipped = save.clone();
        flipped[position] ^= 0x10;
        for bytes in [&save[..position], &flipped] {
            assert_eq!(world.load(bytes, Misfits::Drop).unwrap_err().kind(), ErrorKind::Corrupt);
        }
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn other_sorts_and_later_formats_are_named() {
    let Scene { mut world, hero, .. } = scene();
    let error = world.load(&world.export(hero).unwrap(), Misfits::Drop).unwrap_err();
    assert_eq!(error.to_string(), "these bytes are an exported entity, not a save");
    let mut later = world.save();
    later[9] = 3;
    assert!(world.load(&resealed(later), Misfits::Drop).unwrap_err().to_string().contains("has format 3"));
    let mut later = world.save();
    later.splice(later.len() - 8..later.len() - 8, [120, 1, 0]);
    assert!(world.load(&resealed(later), Misfits::Drop).unwrap_err().to_string().contains("(section 120)"));
}

#[test]
fn a_worn_title_that_is_not_owned_is_refused() {
    let rules = Rules::parse("[titles.Hero]\n[titles.Sage]").unwrap();
    let mut world = World::new(&rules).unwrap();
    let (hero, titles) = (world.spawn(Spawn::any()).unwrap(), Vec::from_iter(rules.ids::<TitleId>()));
    titles.iter().for_each(|&title| world.unlock_title(hero, title).unwrap());
    world.choose_title(hero, Some(titles[1])).unwrap();
    let (exported, mut refusals) = (world.export(hero).unwrap(), Vec::new());
    // One of these turns the second owned title into the first.
    for position in 11..exported.len() - 8 {
        let mut bytes = exported.clone();
        bytes[position] = 0;
        refusals.extend(world.import(&resealed(bytes), Misfits::Drop).err().map(|it| it.to_string()));
        world.validate().unwrap();
    }
    assert!(refusals.contains(&"the stored state is damaged: a worn title is not owned".into()));
}

#[test]
fn altered_bytes_with_a_good_checksum_are_refused_or_give_a_sound_world() {
    let Scene { world, hero, .. } = scene();
    let (save, exported, rules) = (world.save(), world.export(hero).unwrap(), rules());
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..3_000 {
        let mut bytes = if round % 2 == 0 { save.clone() } else { exported.clone() };
        let position = random.usize(11..bytes.len() - 8);
        bytes[position] = if random.bool() { random.u8(..8) } else { random.u8(..) };
        let (bytes, mut world) = (resealed(bytes), World::new(&rules).unwrap());
        if world.load(&bytes, Misfits::Drop).is_ok() || world.import(&bytes, Misfits::Drop).is_ok() {
            accepted += 1;
            world.validate().unwrap();
            world.advance_until(world.now() + num!(40), 1_000).unwrap();
            assert_eq!(
                loaded(&rules, &world.save(), Misfits::Refuse).unwrap().0.diff(&world),
                None,
                "round {round}"
            );
            world
                .entities()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|entity| world.despawn(entity).unwrap());
        }
    }
    assert!(accepted > 300, "only {accepted} got past validation");
}
