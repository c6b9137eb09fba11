//! Snapshots, clones and previews.

use std::panic::{AssertUnwindSafe, catch_unwind};

use modstack::*;

use crate::battle::{self, chaos::Chaos};
use crate::{Names, refusal, spawn, start};

/// A battle that has been going for a while.
fn underway(seed: u64, capacity: Option<Capacity>) -> (World, Chaos) {
    let builder = battle::builder(&battle::rules()).seed(seed).trace(true);
    let mut world = capacity.into_iter().fold(builder, WorldBuilder::capacity).build().unwrap();
    let mut chaos = Chaos::new(seed, 6);
    future(&mut world, &mut chaos, 400);
    (world, chaos)
}

type Step = (Result<Outcome, ErrorKind>, Vec<Event>);

fn future(world: &mut World, chaos: &mut Chaos, steps: u32) -> (Vec<Step>, Vec<Num>, u64) {
    let step = |_| (chaos.step(world).map_err(|error| error.kind()), world.drain_events().collect());
    ((0..steps).map(step).collect(), values(world), world.state_hash())
}

fn values(world: &World) -> Vec<Num> {
    let of = |entity| world.rules().ids().map(move |attribute| world.value(entity, attribute).unwrap());
    world.entities().flat_map(of).collect()
}

#[test]
fn a_restored_world_and_a_clone_give_the_same_handles_rolls_and_events() {
    let mut snapshot = Snapshot::default();
    for seed in 0..6 {
        let (mut world, chaos) = underway(seed, (seed % 2 == 0).then(|| Capacity::new(12)));
        world.snapshot(&mut snapshot);
        let mut clone = world.clone();
        let expected = future(&mut world, &mut chaos.clone(), 300);
        assert!(future(&mut clone, &mut chaos.clone(), 300) == expected, "seed {seed}");
        world.restore(&snapshot).unwrap();
        future(&mut world, &mut Chaos::new(99, 9), 300);
        world.restore(&snapshot).unwrap();
        assert!(future(&mut world, &mut chaos.clone(), 300) == expected, "seed {seed}");
    }
}

#[test]
fn a_fixed_world_with_room_plays_as_a_growing_one_does() {
    let [fixed, growing] = [Some(Capacity::new(64).follow_ups(20_000)), None].map(|capacity| {
        let (mut world, mut chaos) = underway(8, capacity);
        future(&mut world, &mut chaos, 1_000)
    });
    assert!(fixed == growing);
}

#[test]
fn reading_changes_nothing() {
    let ((mut unread, mut chaos), (mut read, mut twin)) = (underway(4, None), underway(4, None));
    let (expected, ..) = future(&mut unread, &mut chaos, 500);
    let steps: Vec<_> = (0..500).flat_map(|_| future(&mut read, &mut twin, 1).0).collect();
    assert!(steps == expected && values(&read) == values(&unread));
}

#[test]
fn a_restore_drops_unread_events_and_refuses_an_empty_or_foreign_snapshot() {
    let (mut world, names, [hero]) = start("effects.Spark = {}");
    let mut snapshot = Snapshot::default();
    assert_eq!(refusal(world.restore(&snapshot)), ErrorKind::Invalid);
    world.snapshot(&mut snapshot);
    world.apply(names.effect("Spark"), hero).unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!(world.drain_events().next(), None);

    let (mut other, _, [resident]) = start("effects.Spark = { duration = 1 }");
    assert_eq!(refusal(other.restore(&snapshot)), ErrorKind::Invalid);
    assert!(other.contains(resident));
}

#[test]
fn what_if_agrees_with_doing_it_and_leaves_no_trace() {
    let mut changed = 0;
    for seed in 0..4 {
        let (mut world, mut chaos) = underway(seed, (seed % 2 == 0).then(|| Capacity::new(12)));
        let mut untried = world.clone();
        for step in 0..250 {
            let Some(entity) = world.entities().last() else { break };
            let commands = [(); 3].map(|()| chaos.command(&world));
            let mut done = world.clone();
            let expected =
                commands.iter().try_for_each(|command| done.execute(command).map(drop)).and_then(|()| {
                    let compare = |id| Ok((id, untried.value(entity, id)?, done.value(entity, id)?));
                    let all: Result<Vec<_>, Error> = untried.attributes_of(entity)?.map(compare).collect();
                    Ok(all?.into_iter().filter(|(_, before, after)| before != after).collect::<Vec<_>>())
                });
            let changes = world.what_if(entity, &commands).map_err(|error| error.kind());
            let changes =
                changes.map(|all| all.iter().map(|it| (it.attribute, it.before, it.after)).collect());
            assert_eq!(changes, expected.map_err(|error| error.kind()), "seed {seed}, step {step}");
            changed += changes.map_or(0, |changes| changes.len());
            let expected = future(&mut untried, &mut chaos.clone(), 2);
            assert!(future(&mut world, &mut chaos, 2) == expected, "seed {seed}, step {step}: {commands:?}");
        }
    }
    assert!(changed > 200, "only {changed} changes were foreseen");
}

#[test]
fn a_comparison_tooltip_lists_what_a_swap_would_change() {
    let (mut world, names, [hero]) = start(
        r#"
        attributes = { Might = 10, Speed = 5, Attack = "Might * 2" }
        slots.Hand = 1
        items.Axe = { slot = "Hand", stats = [{ attribute = "Might", add = [1, 9] }, { attribute = "Speed", add = -1 }] }
        "#,
    );
    let [worn, item] =
        [num!(2), num!(7)].map(|roll| world.make_item(names.id("Axe"), hero, &[roll]).unwrap());
    world.equip(worn).unwrap();
    let changes = world.what_if(hero, &[Command::Equip { item }]).unwrap();
    let changes: Vec<_> = changes.iter().map(|it| (it.attribute, it.before, it.after)).collect();
    assert_eq!(changes, [(names.id("Attack"), num!(24), num!(34)), (names.id("Might"), num!(12), num!(17))]);
    assert_eq!(world.item(worn).unwrap().position, Some(0));
    assert!(matches!(world.drain_events().collect::<Vec<_>>()[..], [Event::Equipped { .. }]));
}

#[test]
fn a_panic_while_looking_at_a_preview_leaves_no_trace() {
    let names = Names::of("attributes = { Might = 10, Attack = 'Might * 2' }");
    let mut world = World::builder(&names.0).track_changes(true).build().unwrap();
    let ([entity], attack) = (spawn(&mut world), names.id("Attack"));
    let (commands, revision) =
        ([Command::SetBase { entity, attribute: names.id("Might"), base: num!(1) }], world.revision());
    let look = |world: &World| std::panic::resume_unwind(Box::new(world.value(entity, attack).unwrap()));
    let seen = catch_unwind(AssertUnwindSafe(|| world.preview::<()>(&commands, look))).unwrap_err();
    assert_eq!(seen.downcast_ref(), Some(&num!(2)));
    assert_eq!((world.value(entity, attack).unwrap(), world.revision()), (num!(20), revision));
}

#[test]
fn a_hook_that_panics_in_a_preview_leaves_no_trace() {
    let names = Names::of(
        r#"
        attributes = { Might = 10, Rage = 0, Health = { pool = true, max = 100 }, Damage = { drains = ["Health"] } }
        effects.Enrage.modifiers = [{ attribute = "Rage", add = 1 }]
        effects.Temper = { duration = "infinite", triggers = [{ on = "taken", attribute = "Damage", apply = "Enrage" }] }
        effects.Train.run = "let gain = level * 2; target.Might += gain"
        effects.Blow.run = "target.Damage += 1; target.Might -= 1; target.Damage += 1""#,
    );
    let builder = World::builder(&names.0).track_changes(true).after_write(names.id("Might"), |_, after| {
        if after.result() < num!(10) {
            std::panic::resume_unwind(Box::new(()));
        }
    });
    let mut world = builder.build().unwrap();
    let [entity] = spawn(&mut world);
    world.apply(names.effect("Temper"), entity).unwrap();
    let mut untouched = world.clone();
    let blow = Command::Apply { application: names.effect("Blow").source(entity), target: entity };
    catch_unwind(AssertUnwindSafe(|| world.preview(&[blow], |_| ()))).unwrap_err();
    for world in [&mut world, &mut untouched] {
        world.apply(names.effect("Train"), entity).unwrap();
        world.validate().unwrap();
    }
    assert_eq!(world.diff(&untouched), None);
    assert_eq!(world.value(entity, names.id("Rage")).unwrap(), num!(0));
}

#[test]
fn a_copy_taken_during_a_preview_is_a_world_of_its_own() {
    let (mut world, names, [entity]) = start("attributes = { Might = 10, Attack = 'Might * 2' }");
    let set = |base| [Command::SetBase { entity, attribute: names.id("Might"), base }];
    let attack = |world: &World| world.value(entity, names.id("Attack")).unwrap();
    let mut copy = world.preview(&set(num!(1)), World::clone).unwrap();
    assert_eq!(copy.preview(&set(num!(3)), attack).unwrap(), num!(6));
    assert_eq!([attack(&world), attack(&copy)], [num!(20), num!(2)]);
}
