//! The fight that `tests/c/fight.c` and `tests/csharp/Fight.cs` play too, through the engine's own API.
//! `.ci/bindings` compares what they print with the transcript that this test writes.

use std::fmt::Write as _;
use std::path::Path;

use modstack::*;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn load(path: &str) -> Fallible<Rules> {
    Ok(Rules::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))?)
}

/// Returns how many events there were.
fn log_events(world: &mut World, log: &mut String) -> Fallible<usize> {
    let events: Vec<_> = world.drain_events().collect();
    for event in &events {
        match event {
            Event::AmountPassed { entity, amount, context, .. } => {
                writeln!(log, "passed {} {} {context}", entity.to_bits(), amount.raw())?;
            }
            Event::CueFired { cue, amount, .. } => writeln!(log, "cue {} {}", cue.to_bits(), amount.raw())?,
            _ => {}
        }
    }
    Ok(events.len())
}

fn brawl(log: &mut String) -> Fallible {
    let rules = load("../../games/arpg")?;
    let (health, armor, slash) =
        (rules.attribute("Health")?, rules.attribute("Armor")?, rules.ability("Slash")?);
    let mut world = World::builder(&rules).seed(42).capacity(Capacity::new(8)).build()?;
    let knight = world.spawn(Spawn::of(rules.kind("warrior")?).base(rules.attribute("Level")?, 3))?;
    let witch = world.spawn(rules.kind("mage")?)?;
    let ogre = world.spawn(rules.kind("ogre")?)?;
    let band = world.spawn(rules.kind("warband")?)?;

    world.link(knight, rules.relation("party")?, band)?;
    world.apply(Application::of(rules.effect("DevotionAura")?).source(knight), band)?;
    let sword = world.roll_item(rules.item("Knight_Longsword")?, knight)?;
    world.equip(sword)?;
    world.unlock_title(knight, rules.title("OgreHunter")?)?;
    world.choose_title(knight, Some(rules.title("OgreHunter")?))?;
    let blessing = Origin::new(rules.tag("Buff")?, 7);
    world.add_modifier(knight, Modifier::add(armor, num!(12.5)).duration(3).origin(blessing))?;
    let fireball =
        world.prepare(Application::of(rules.effect("FireballHit")?).source(witch).level(2).context(9))?;
    writeln!(log, "{}", world.explain(knight, armor)?)?;

    for round in 0..12 {
        let swung = [(knight, ogre), (ogre, knight)]
            .map(|(user, foe)| world.use_ability(user, slash, Some(foe)).is_ok());
        if round == 2 {
            world.launch(fireball, ogre)?;
            world.release(fireball)?;
        }
        world.advance(num!(0.5))?;
        let events = log_events(&mut world, log)?;
        let [own, foe] = [world.value(knight, health)?.raw(), world.value(ogre, health)?.raw()];
        writeln!(log, "round {} {} {events} {own} {foe}", u8::from(swung[0]), u8::from(swung[1]))?;
    }
    assert!(world.value(ogre, health)? < world.value(ogre, rules.attribute("MaxHealth")?)?);
    Ok(writeln!(log, "hash {:016x}", world.state_hash())?)
}

fn shootout(log: &mut String) -> Fallible {
    let rules = load("tests/natives.toml")?;
    let (health, force, splinter) =
        (rules.attribute("Health")?, rules.arg("Force")?, rules.effect("Splinter")?);
    let (fire, crit) = (rules.tag("Element.Fire")?, rules.tag("Cue.Crit")?);
    let mut world = World::builder(&rules)
        .seed(5)
        .calculation("Ballistics", |inputs| inputs.reads()[0] * inputs.level() / inputs.reads()[1])
        .execution("Ricochet", move |inputs, outputs| {
            let damage = inputs.reads()[0] * outputs.random() + inputs.arg(force).unwrap_or_default();
            outputs.write(Side::Target, health, Op::Add, -damage);
            if inputs.has_tag(fire) && outputs.chance(num!(0.5)) {
                outputs.cue(crit, damage);
                outputs.apply(splinter, Side::Source, &[(force, damage)]);
            }
        })
        .build()?;
    let (archer, dummy) = (world.spawn(Spawn::any())?, world.spawn(Spawn::any())?);
    world.apply(Application::of(rules.effect("Shot")?).source(archer).level(2), dummy)?;
    assert_eq!(world.value(dummy, health)?, num!(991.428571));
    let volley = Application::of(rules.effect("Volley")?).source(archer);
    world.apply(&volley, dummy)?;
    for _ in 0..8 {
        world.apply(volley.clone().tag(fire).arg(force, 3), dummy)?;
    }
    assert!(world.value(archer, health)? < num!(1000), "some volley should have splintered");
    log_events(&mut world, log)?;
    Ok(writeln!(log, "hash {:016x}", world.state_hash())?)
}

#[test]
fn the_fight_is_the_same_each_time() -> Fallible {
    let mut logs = [String::new(), String::new()];
    for log in &mut logs {
        brawl(log)?;
        shootout(log)?;
    }
    assert_eq!(logs[0], logs[1]);
    Ok(std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("fight.txt"), &logs[0])?)
}
