use modstack::*;

use crate::scene::*;

#[test]
fn the_scene_has_the_numbers_worked_out_for_it() {
    let Scene { world, hero, guild, .. } = scene();
    assert_eq!(value(&world, hero, "Health"), num!(195));
    assert_eq!(value(&world, hero, "Power"), num!(31.4));
    assert_eq!(value(&world, guild, "Might"), num!(31.4));
    assert_eq!(effect_names(&world, hero), ["Regeneration", "Burning", "Frenzy"]);
}

#[test]
fn a_loaded_world_has_the_same_future() {
    let Scene { mut world, hero, guild, bolt, ring, burning, blessing, .. } = scene();
    let (mut twin, report) = loaded(world.rules(), &world.save(), Misfits::Refuse).unwrap();
    assert_eq!(report.misfits(), []);
    assert_eq!(world.diff(&twin), None);
    assert_eq!(twin.save(), world.save());
    assert_eq!(twin.drain_events().len(), 0);

    let (rules, spawn) = (world.rules().clone(), Box::new(Spawn::any()));
    let future = [
        Command::Launch { prepared: bolt, target: guild },
        Command::Advance { time: num!(3.5) },
        Command::Spawn { spawn },
        Command::RollItem { item: rules.item("Band").unwrap(), owner: hero },
        Command::Apply { application: Application::of(rules.effect("Ward").unwrap()), target: hero },
        Command::Unequip { item: ring },
        Command::RemoveStacks { effect: burning, stacks: 0 },
        Command::RemoveModifier { modifier: blessing },
        Command::Release { prepared: bolt },
        Command::Advance { time: num!(40) },
    ];
    for command in &future {
        assert_eq!(twin.execute(command).unwrap(), world.execute(command).unwrap());
        assert_eq!(
            twin.drain_events().collect::<Vec<_>>(),
            world.drain_events().collect::<Vec<_>>(),
            "{command:?}"
        );
        assert_eq!(twin.state_hash(), world.state_hash());
    }
}

#[test]
fn a_fixed_world_loads_what_fits_and_refuses_what_does_not() {
    let Scene { world, .. } = scene();
    let fixed = |capacity| World::builder(world.rules()).capacity(capacity).build().unwrap();
    let mut roomy = fixed(Capacity::new(4));
    roomy.load(&world.save(), Misfits::Refuse).unwrap();
    assert_eq!(roomy.state_hash(), world.state_hash());

    let roomy = || Capacity::new(4);
    for capacity in [
        Capacity::new(3),
        roomy().effects(3).modifiers(99),
        roomy().modifiers(2),
        roomy().items(2),
        roomy().details(5),
    ] {
        let mut cramped = fixed(capacity);
        let before = cramped.state_hash();
        assert_eq!(cramped.load(&world.save(), Misfits::Drop).unwrap_err().kind(), ErrorKind::Capacity);
        assert_eq!(cramped.state_hash(), before);
    }
}

#[test]
fn reloading_the_same_rules_changes_nothing() {
    let Scene { mut world, .. } = scene();
    let before = world.clone();
    world.reload(&rules(), Misfits::Refuse).unwrap();
    assert_eq!(world.diff(&before), None);
    let events: Vec<_> = world.drain_events().collect();
    assert!(matches!(events[..], [Event::RulesReloaded { ids_changed: false, .. }]), "{events:?}");
}

#[test]
fn a_replay_names_the_first_step_that_differs() {
    let Scene { world, recorder, .. } = scene();
    let replay = Replay::from_bytes(&recorder.to_bytes()).unwrap();
    let mut again = World::new(world.rules()).unwrap();
    assert_eq!(replay.run(&mut again).unwrap(), None);
    assert_eq!(again.state_hash(), world.state_hash());

    let mut rebalanced = World::new(&edited(&[("Mana = 10", "Mana = 11")])).unwrap();
    let divergence = replay.run(&mut rebalanced).unwrap().unwrap();
    assert!(matches!(divergence.command, Some(Command::UseAbility { .. })));
    assert_eq!(divergence.step, replay.commands().len() - 2);

    let mut renamed = World::new(&edited(&[("Zap", "Zip")])).unwrap();
    assert_eq!(replay.run(&mut renamed).unwrap_err().kind(), ErrorKind::Incompatible);
}

#[test]
fn a_change_that_goes_past_the_recorder_shows_at_the_next_hash() {
    let mut world = World::new(&rules()).unwrap();
    let mut recorder = Recorder::new(&world).hash_every(3);
    for step in 1..=6 {
        if step == 4 {
            world.set_seed(1);
        }
        recorder.execute(&mut world, &Command::Advance { time: num!(1) }).unwrap();
    }
    let divergence = Replay::from_bytes(&recorder.to_bytes()).unwrap().run(&mut world).unwrap();
    assert_eq!(divergence.unwrap().step, 6);
}
