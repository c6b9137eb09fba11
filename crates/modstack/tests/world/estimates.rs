//! Estimates of what an application or an ability would take.

use modstack::*;

use crate::{Names, refusal, start};

const CONTENT: &str = r#"
tags = ["Turn", "Dusk", "Warded", "Fire"]
relations.party = { inherit = true }

[attributes]
Power  = 10
Armor  = 0
Health = { pool = true, max = 1000 }
Shield = { pool = true, max = 50, base = 0 }
Mana   = { pool = true, max = 30 }
Damage = { drains = ["Shield", "Health"] }

[effects]
Jab     = { modifiers = [{ attribute = "Damage", add = "source.Power" }] }
Gamble  = { run = "target.Damage += if(chance(0.25), 30, 10)" }
Graze   = { chance = 0.5, modifiers = [{ attribute = "Damage", add = 8 }] }
Mend    = { modifiers = [{ attribute = "Health", add = 7 }] }
Burn    = { tags = ["Fire"], duration = 4, period = 1, execute_on_apply = false, modifiers = [{ attribute = "Damage", add = "10 - Armor" }] }
Forever = { duration = "infinite", period = 0.001, modifiers = [{ attribute = "Health", add = 1 }] }
Rot     = { duration = 3, period = 1, clock = "Turn", execute_on_apply = false, modifiers = [{ attribute = "Damage", add = 2 }] }
Curse   = { duration = 3, period = 1, clock = { tag = "Turn", of = "source" }, execute_on_apply = false, modifiers = [{ attribute = "Damage", add = "5 - Armor" }] }
Blight  = { duration = 9, period = 1, clock = "Turn", execute_on_apply = false, modifiers = [{ attribute = "Damage", add = "5 - Armor" }] }
Plating = { duration = 2, clock = "Dusk", modifiers = [{ attribute = "Armor", add = 4 }] }
Ward    = { duration = "infinite", immune_to = ["Fire"] }
Casting = { duration = 2 }
Arrow   = { modifiers = [{ attribute = "Damage", add = "snapshot(source.Power) * 3" }] }

[abilities]
Bolt = { cast = "Casting", cost = { Mana = 20 }, cooldown = 9, target = ["Jab", "Burn"] }
Shot = { cast = "Casting", prepare = ["Arrow"] }
"#;

fn taken(world: &mut World, names: &Names, attempt: Attempt, target: Entity) -> [Num; 3] {
    let hash = world.state_hash();
    world.drain_events().for_each(drop);
    let estimate = world.estimate(&attempt, target, names.id("Damage")).unwrap();
    assert_eq!((world.state_hash(), world.drain_events().len()), (hash, 0), "it changes nothing");
    world.validate().unwrap();
    [estimate.min, estimate.mean, estimate.max]
}

#[test]
fn it_gives_the_least_mean_and_most_whatever_the_real_rolls() {
    let (mut world, names, [ogre]) = start(CONTENT);
    let gamble = Attempt::applying(names.effect("Gamble")).samples(4_000);
    let [least, mean, most] = taken(&mut world, &names, gamble.clone(), ogre);
    assert_eq!((least, most), (num!(10), num!(30)));
    assert!((mean - num!(15)).abs() < num!(0.5), "{mean}");

    for seed in 1..20 {
        let once = gamble.clone().samples(1);
        let before = taken(&mut world, &names, once.clone(), ogre);
        world.set_seed(seed);
        assert_eq!(taken(&mut world, &names, once, ogre), before);
    }
    let [least, _, most] = taken(&mut world, &names, Attempt::applying(names.effect("Graze")), ogre);
    assert_eq!((least, most), (num!(0), num!(8)));
}

#[test]
fn a_meta_attribute_stands_for_its_pools_and_a_gift_is_negative() {
    let (mut world, names, [hero, ogre]) = start(CONTENT);
    world.set_base(ogre, names.id("Shield"), 4).unwrap();
    world.set_base(ogre, names.id("Health"), 500).unwrap();
    let jab = Attempt::applying(names.effect("Jab").source(hero));
    assert_eq!(world.estimate(&jab, ogre, names.id("Health")).unwrap().mean, num!(6));
    assert_eq!(taken(&mut world, &names, jab, ogre), [num!(10); 3]);
    assert_eq!(taken(&mut world, &names, Attempt::applying(names.effect("Mend")), ogre), [num!(-7); 3]);
}

#[test]
fn a_horizon_counts_its_ticks_and_not_those_that_would_come_anyway() {
    let (mut world, names, [party, ogre]) = start(CONTENT);
    world.link(ogre, names.id("party"), party).unwrap();
    world.apply(names.effect("Burn"), ogre).unwrap();
    world.add_modifier(party, Modifier::add(names.id("Armor"), 6).duration(num!(2.5))).unwrap();
    let burn = Attempt::applying(names.effect("Burn"));
    for (time, expected) in [(0, 0), (2, 8), (4, 28), (100, 28)] {
        assert_eq!(taken(&mut world, &names, burn.clone().over(time), ogre), [expected.into(); 3], "{time}");
    }
    let rot = Attempt::applying(names.effect("Rot")).raising(names.id("Turn"), 2);
    assert_eq!(taken(&mut world, &names, rot, ogre), [num!(4); 3]);
}

#[test]
fn a_round_passes_for_the_source_too_and_once_for_each() {
    let (mut world, names, [witch, ogre]) = start(CONTENT);
    for (effect, source) in [("Curse", witch), ("Curse", ogre), ("Blight", witch), ("Blight", ogre)] {
        let attempt = Attempt::applying(names.effect(effect).source(source)).raising(names.id("Turn"), 2);
        assert_eq!(taken(&mut world, &names, attempt, ogre), [num!(10); 3], "{effect}");
    }
}

#[test]
fn a_turns_tags_are_raised_in_their_order_round_by_round() {
    let (mut world, names, [ogre]) = start(CONTENT);
    world.apply(names.effect("Plating"), ogre).unwrap();
    // A tick takes 1 until the second dusk, and 5 after it.
    for (raisings, expected) in
        [([("Turn", 3), ("Dusk", 3)], 7), ([("Dusk", 3), ("Turn", 3)], 11), ([("Dusk", 1), ("Turn", 3)], 3)]
    {
        let raise = |attempt: Attempt, &(tag, count): &(&str, u32)| attempt.raising(names.id(tag), count);
        let attempt = raisings.iter().fold(Attempt::applying(names.effect("Blight")), raise);
        assert_eq!(taken(&mut world, &names, attempt, ogre), [expected.into(); 3], "{raisings:?}");
    }
}

#[test]
fn an_ability_is_taken_as_ready_and_its_projectile_hits() {
    let (mut world, names, [hero, ogre]) = start(CONTENT);
    world.set_base(hero, names.id("Mana"), 3).unwrap();
    world.set_cooldown(hero, names.id("Bolt"), 5).unwrap();
    let bolt = Attempt::using(hero, names.id("Bolt"));
    assert_eq!(taken(&mut world, &names, bolt.clone().over(1), ogre), [num!(0); 3]);
    assert_eq!(taken(&mut world, &names, bolt.over(6), ogre), [num!(50); 3]);
    assert_eq!(
        taken(&mut world, &names, Attempt::using(hero, names.id("Shot")).over(2), ogre),
        [num!(30); 3]
    );
}

#[test]
fn bystanders_timers_are_not_fired() {
    let (mut world, names, [ogre, bystander]) = start(CONTENT);
    world.apply(names.effect("Forever"), bystander).unwrap();
    // The bystander has 10¹² ticks in this horizon.
    let burn = Attempt::applying(names.effect("Burn")).over(1_000_000_000);
    assert_eq!(taken(&mut world, &names, burn.clone(), ogre), [num!(40); 3]);

    let hash = world.state_hash();
    assert_eq!(refusal(world.estimate(&burn, bystander, names.id("Damage"))), ErrorKind::Capacity);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_refusal_or_a_senseless_request_is_an_error() {
    let (mut world, names, [ogre, gone]) = start(CONTENT);
    world.apply(names.effect("Ward"), ogre).unwrap();
    world.despawn(gone).unwrap();
    let mend = Attempt::applying(names.effect("Mend"));
    for (attempt, reason) in [
        (Attempt::applying(names.effect("Burn")), ErrorKind::Immune),
        (Attempt::using(gone, names.id("Bolt")), ErrorKind::Stale),
        (mend.clone().samples(0), ErrorKind::Invalid),
        (mend.clone().samples(limits::SAMPLES + 1), ErrorKind::Invalid),
        (mend.clone().over(-1), ErrorKind::Invalid),
        (mend.clone().over(Num::MAX), ErrorKind::Capacity),
        (mend.raising(names.id("Turn"), u32::MAX), ErrorKind::Capacity),
    ] {
        assert_eq!(refusal(world.estimate(&attempt, ogre, names.id("Damage"))), reason, "{attempt:?}");
    }
}

/// The real thing is played in copies of the world, under the seeds of a second sample.
#[test]
fn it_agrees_with_real_play_in_the_example_game() {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg")).unwrap();
    let mut world = World::new(&rules).unwrap();
    let [mage, ogre] =
        ["mage", "ogre"].map(|kind| world.spawn(Spawn::of(rules.kind(kind).unwrap())).unwrap());
    let (ability, health) = (rules.ability("Pyroblast").unwrap(), rules.attribute("Health").unwrap());
    let real = (0..400).map(|seed| {
        let mut copy = world.clone();
        copy.set_seed(seed);
        copy.use_ability(mage, ability, Some(ogre)).unwrap();
        copy.advance(10).unwrap();
        (world.value(ogre, health).unwrap() - copy.value(ogre, health).unwrap()).to_f64()
    });
    let real = real.sum::<f64>() / 400.0;
    let estimate =
        world.estimate(&Attempt::using(mage, ability).over(10).samples(400), ogre, health).unwrap();
    assert!(real > 20.0 && (estimate.mean.to_f64() / real - 1.0).abs() < 0.02, "{estimate:?} against {real}");
}
