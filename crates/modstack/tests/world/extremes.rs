//! The ends of every range neither panic nor spoil a world.

use modstack::{Command, Misfits};

use crate::battle::{self, chaos::Chaos};

#[test]
fn extreme_numbers_leave_a_world_that_agrees_with_its_own_save() {
    let rules = battle::rules();
    for seed in 0..10 {
        let (mut world, mut chaos) =
            (battle::builder(&rules).build().unwrap(), Chaos::new(seed, 5).extreme());
        for round in 0..10 {
            let mut loaded = world.clone();
            loaded
                .load(&world.save(), Misfits::Refuse)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            for _ in 0..100 {
                // A period may have become the shortest.
                let command = match chaos.command(&world) {
                    Command::Advance { time } => {
                        Command::AdvanceUntil { time: world.now() + time, timer_limit: 20 }
                    }
                    command => command,
                };
                let [outcome, twin] =
                    [&mut world, &mut loaded].map(|it| it.execute(&command).map_err(|it| it.kind()));
                assert_eq!(outcome, twin, "seed {seed}, round {round}: {command:?}");
                assert!(
                    world.drain_events().eq(loaded.drain_events()),
                    "seed {seed}, round {round}: {command:?}"
                );
                outcome.into_iter().for_each(|outcome| chaos.remember(outcome));
            }
            assert_eq!(world.diff(&loaded).map(|it| it.to_string()), None, "seed {seed}, round {round}");
            for (entity, attribute) in
                world.entities().flat_map(|entity| rules.ids().map(move |it| (entity, it)))
            {
                let explanation = loaded.explain(entity, attribute).unwrap();
                assert_eq!(
                    world.value(entity, attribute).unwrap(),
                    explanation.value,
                    "seed {seed}: {explanation}"
                );
            }
        }
    }
}
