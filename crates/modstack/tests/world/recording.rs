//! A world that records all that is done to it.
#![cfg(feature = "save")]

use modstack::*;

use crate::battle::{self, chaos::Chaos};
use crate::melee::{self, Melee};

/// Returns the recording, which must lead `twin` to where `world` is.
fn replayed(world: &mut World, mut twin: World, reloaded: &[Rules]) -> Replay {
    let replay = Replay::from_bytes(&world.recording().unwrap()).unwrap();
    assert_eq!(replay.run_with_reloads(&mut twin, reloaded).unwrap(), None);
    assert_eq!(world.diff(&twin), None);
    replay
}

#[test]
fn every_call_is_recorded() {
    let rules = battle::rules();
    let new = || battle::builder(&rules).build().unwrap();
    let (mut world, mut chaos) = (new(), Chaos::new(1, 6));
    world.start_recording(1);
    (0..1500).for_each(|_| _ = chaos.step(&mut world));
    replayed(&mut world, new(), &[]);

    let (rules, mut melee) = (melee::casting_rules(), Melee(1));
    let mut world = World::new(&rules).unwrap();
    world.start_recording(1);
    (0..1500).for_each(|_| _ = world.execute(&melee.command(&world)));
    replayed(&mut world, World::new(&rules).unwrap(), &[]);
}

#[test]
fn loads_restores_imports_and_reloads_are_recorded_and_previews_and_clones_are_not() {
    let [rules, patched] =
        ["attributes.Gold = 1", "attributes = { Age = 2, Gold = 1 }"].map(|it| Rules::parse(it).unwrap());
    let (mut world, gold) = (World::new(&rules).unwrap(), rules.attribute("Gold").unwrap());
    let (entity, mut snapshot) = (world.spawn(Spawn::any()).unwrap(), Snapshot::default());
    let (save, exported) = (world.save(), world.export(entity).unwrap());
    world.start_recording(1);
    world.add_base(entity, gold, 1).unwrap();
    world.load(&save, Misfits::Refuse).unwrap();
    world.snapshot(&mut snapshot);
    world.add_base(entity, gold, 2).unwrap();
    world.restore(&snapshot).unwrap();
    world.preview(&[Command::AddBase { entity, attribute: gold, amount: num!(3) }], |_| ()).unwrap();
    assert!(world.is_recording() && !world.clone().is_recording());
    let (imported, _) = world.import(&exported, Misfits::Refuse).unwrap();
    world.reload(&patched, Misfits::Refuse).unwrap();
    world.add_base(imported, patched.attribute("Age").unwrap(), 4).unwrap();

    let replay = replayed(&mut world, World::new(&rules).unwrap(), std::slice::from_ref(&patched));
    assert_eq!((replay.commands().len(), replay.first_break()), (3, Some(1)));
    let error = replay.run(&mut World::new(&rules).unwrap()).unwrap_err();
    assert!(error.to_string().contains(&format!("{:016x}", patched.fingerprint())), "{error}");
    assert!(world.stop_recording().is_some() && world.recording().is_none());
}

#[test]
fn crafting_and_imported_items_are_recorded() {
    let rules = Rules::parse(
        "slots = { Hand = 1, Gem = 0 }
        attributes.Might = 1
        affixes.Keen = { pool = 'Prefix', stats = [{ attribute = 'Might', add = [1, 900] }] }
        items.Axe = { slot = 'Hand', affixes.Prefix = [1, 1], sockets = { Gem = 2 } }
        items.Ruby.slot = 'Gem'",
    )
    .unwrap();
    let (keen, prefix) = (rules.affix("Keen").unwrap(), rules.affix_pool("Prefix").unwrap());
    let mut world = World::new(&rules).unwrap();
    world.start_recording(1);
    let owner = world.spawn(Spawn::any()).unwrap();
    let [item, ruby] =
        ["Axe", "Ruby"].map(|it| world.give_item(NewItem::of(rules.item(it).unwrap()), owner).unwrap());
    let remove = Command::RemoveAffix { item, affix: keen };
    let commands = [
        Command::UpgradeItem { item, level: num!(9) },
        remove.clone(),
        Command::AddAffix { item, affix: keen },
        remove.clone(),
        Command::AddAffixWithRolls { item, affix: keen, rolls: vec![num!(5)] },
        remove,
        Command::AddRandomAffix { item, pool: prefix },
        Command::RerollStats { item },
        Command::RerollItem { item, affixes: vec![(prefix, 1)] },
        Command::Socket { item: ruby, host: item },
        Command::Unequip { item: ruby },
        Command::SocketAt { item: ruby, host: item, position: 1 },
    ];
    commands.iter().for_each(|command| _ = world.execute(command).unwrap());
    world.import_item(&world.export_item(item).unwrap(), owner, Misfits::Refuse).unwrap();
    let replay = replayed(&mut world, World::new(&rules).unwrap(), &[]);
    assert!(replay.commands().skip(3).eq(&commands));
}
