//! Variables, clocks and triggers with scripts, in what scenarios cannot show.

use std::collections::BTreeSet;

use modstack::*;

use crate::melee::{self, Melee};
use crate::{Names, faults, refusal, start};

/// Set it to play more.
fn seeds() -> u64 {
    std::env::var("MODSTACK_MELEES").map_or(4, |count| count.parse().unwrap())
}

#[test]
fn a_world_stays_sound_and_agrees_with_one_that_is_loaded_previewed_and_rewound() {
    stays_sound(melee::rules());
}

#[test]
fn so_does_one_with_charges_and_casts() {
    stays_sound(melee::casting_rules());
}

fn stays_sound(rules: Rules) {
    let mut applied = BTreeSet::new();
    for seed in 0..seeds() {
        let mut world = World::builder(&rules).seed(seed).build().unwrap();
        let (mut twin, mut melee, mut snapshot) = (world.clone(), Melee(seed), Snapshot::default());
        for step in 0..1_000 {
            let command = melee.command(&world);
            let place = format!("seed {seed}, step {step}: {command:?}");
            match step % 4 {
                0 => _ = twin.load(&twin.save(), Misfits::Refuse).expect(&place),
                1 => _ = twin.preview(&[melee.command(&world)], |_| ()),
                2 => {
                    twin.snapshot(&mut snapshot);
                    _ = twin.execute(&melee.command(&world));
                    twin.restore(&snapshot).unwrap();
                }
                _ => {}
            }
            twin.drain_events().for_each(drop);
            let [first, second] = [&mut world, &mut twin].map(|world| {
                let outcome = world.execute(&command).map_err(|error| error.kind());
                world.validate().expect(&place);
                (outcome, world.drain_events().collect::<Vec<_>>(), world.state_hash())
            });
            assert_eq!(first, second, "{place}");
            applied.extend(first.1.iter().filter_map(|it| {
                if let Event::EffectApplied { effect, .. } = it { Some(*effect) } else { None }
            }));
            if let Some(entity) = world.entities().next().filter(|_| step % 25 == 0) {
                let mut elsewhere = World::new(&rules).unwrap();
                elsewhere.advance(7).unwrap();
                elsewhere.import(&world.export(entity).unwrap(), Misfits::Refuse).expect(&place);
                elsewhere.validate().expect(&place);
            }
        }
    }
    assert_eq!(applied, rules.ids().collect());
}

#[test]
fn a_cramped_world_stays_sound() {
    let all = [melee::rules(), melee::casting_rules()];
    for (rules, seed) in all.iter().flat_map(|rules| (0..seeds()).map(move |seed| (rules, seed))) {
        let roomy = Capacity::new(8);
        let capacity = match seed % 4 {
            0 => roomy.effects(12),
            1 => roomy.details(40),
            2 => roomy.follow_ups(2),
            _ => roomy,
        };
        let builder = World::builder(rules).capacity(capacity);
        let (mut world, mut melee) =
            (builder.work_limit(if seed % 4 == 3 { 0 } else { limits::WORK }).build().unwrap(), Melee(seed));
        for step in 0..1_000 {
            let command = melee.command(&world);
            _ = world.execute(&command);
            world.drain_events().for_each(drop);
            world.validate().unwrap_or_else(|error| panic!("seed {seed}, step {step}: {command:?}: {error}"));
        }
    }
}

const DEBT: &str = "
tags = ['Turn']
attributes.Trace = 0
effects.Debt = { duration = 3, clock = 'Turn', vars = { Owed = '5 * level' }, modifiers = [{ attribute = 'Trace', add = 'var(Owed)' }] }
effects.Aura = { duration = 'infinite', export = false }
effects.Glow = { duration = 4 }
";

#[test]
fn the_game_reads_variables_and_sets_what_is_left() {
    let (mut world, names, [hero]) = start(DEBT);
    let debt = world.apply(names.effect("Debt").level(2), hero).unwrap().unwrap();
    assert_eq!(world.variable(debt, "Owed").unwrap(), num!(10));
    assert_eq!(refusal(world.variable(debt, "Owing")), ErrorKind::UnknownName);
    world.set_remaining(debt, 1).unwrap();
    assert_eq!(refusal(world.set_remaining(debt, -1)), ErrorKind::Invalid);
    world.raise(hero, names.id("Turn"), None).unwrap();
    assert_eq!(refusal(world.variable(debt, "Owed")), ErrorKind::Stale);
    let aura = world.apply(names.effect("Aura"), hero).unwrap().unwrap();
    assert_eq!(refusal(world.set_remaining(aura, 1)), ErrorKind::Invalid);
}

#[cfg(feature = "save")]
#[test]
fn the_longest_countdowns_are_saved_as_they_are() {
    let (mut world, names, [hero]) = start(
        "tags = ['Turn', 'Awake']
        effects.Curse = { duration = 9e12, clock = 'Turn', triggers = [{ on = 'event', tag = 'Turn', cooldown = 9e12, apply = 'Dose' }] }
        effects.Dose = { duration = 9e12, clock = 'Turn', stacking.duration = 'independent' }
        effects.Nap = { duration = 9e12, while = 'has(Awake)', pause = true }
        abilities.Wish = { cooldown = 9e12, clock = 'Turn' }",
    );
    let [curse, _] = ["Curse", "Nap"].map(|name| world.apply(names.effect(name), hero).unwrap().unwrap());
    world.use_ability(hero, names.id("Wish"), None).unwrap();
    world.raise(hero, names.id("Turn"), None).unwrap();
    world.set_remaining(curse, Num::MAX).unwrap();
    world.advance_until(limits::TIME, u64::MAX).unwrap();
    let left: Vec<_> = world.effects(hero).unwrap().map(|it| it.remaining).collect();
    assert_eq!(left, [Some(limits::COUNTDOWN); 3]);
    let mut again = World::new(world.rules()).unwrap();
    again.load(&world.save(), Misfits::Refuse).unwrap();
    assert_eq!(again.diff(&world), None);
}

#[test]
fn with_no_time_left_an_effect_of_plain_content_expires_at_once() {
    let (mut world, names, [hero]) =
        start("effects.Glow = { duration = 4, on_expire = ['Ash'] }\neffects.Ash.duration = 9");
    let glow = world.apply(names.effect("Glow"), hero).unwrap().unwrap();
    world.set_remaining(glow, 0).unwrap();
    assert_eq!(world.effects(hero).unwrap().map(|it| it.effect).collect::<Vec<_>>(), [names.id("Ash")]);
    world.validate().unwrap();
}

#[test]
fn a_total_of_variables_saturates_only_at_its_end() {
    let (mut world, names, [hero]) = start(
        "attributes.Total = 0
         effects.Debt = { duration = 9, vars = { Owed = 'level * 9000000000000' } }
         effects.Count.run = 'target.Total = var(Debt, Owed)'",
    );
    for level in [1, 1, -1] {
        world.apply(names.effect("Debt").level(level), hero).unwrap();
    }
    world.apply(names.effect("Count"), hero).unwrap();
    assert_eq!(world.value(hero, names.id("Total")).unwrap(), num!(9000000000000));
}

#[test]
fn an_export_keeps_variables_and_turns_and_leaves_an_aura_behind() {
    let (mut world, names, [hero]) = start(DEBT);
    for effect in ["Debt", "Aura"] {
        world.apply(names.effect(effect).level(3), hero).unwrap();
    }
    world.raise(hero, names.id("Turn"), None).unwrap();
    let exported = world.export(hero).unwrap();
    world.advance(50).unwrap();
    let (copy, _) = world.import(&exported, Misfits::Refuse).unwrap();
    let [debt] = world.effects(copy).unwrap().collect::<Vec<_>>()[..] else { panic!("the aura came along") };
    assert_eq!((debt.remaining, world.variable(debt.handle, "Owed").unwrap()), (Some(num!(2)), num!(15)));
}

#[test]
fn a_reload_keeps_what_is_left_across_clocks_and_evaluates_new_variables() {
    let (mut world, names, [hero]) = start(DEBT);
    let [debt, glow] =
        ["Debt", "Glow"].map(|effect| world.apply(names.effect(effect), hero).unwrap().unwrap());
    world.advance(1).unwrap();
    let edited = DEBT
        .replace("clock = 'Turn', vars = { Owed = '5 * level'", "vars = { Fee = 'var(Owed) + 1', Owed = 99")
        .replace("duration = 4", "duration = 4, clock = 'Turn'");
    world.reload(&Names::of(&edited).0, Misfits::Refuse).unwrap();
    world.advance(1).unwrap();
    assert_eq!([debt, glow].map(|it| world.effect(it).unwrap().remaining), [Some(num!(2)), Some(num!(3))]);
    assert_eq!(world.variables(debt).unwrap().collect::<Vec<_>>(), [("Fee", num!(6)), ("Owed", num!(5))]);
    world.validate().unwrap();
}

#[test]
fn each_sort_of_loop_ends_in_a_fault_that_names_it() {
    for keys in [
        "triggers = [{ on = 'event', tag = 'Turn', run = 'raise(Turn, target); raise(Turn, target)' }]",
        "period = 1\nclock = 'Turn'\nexecute_on_apply = false\nrun = 'raise(Turn, target)'",
        "triggers = [{ on = 'event', tag = 'Turn', run = 'target.Harm += 1' }, { on = 'taking', attribute = 'Harm', run = 'target.Harm += 1' }]",
        "triggers = [{ on = 'event', tag = 'Turn', run = 'target.X = 1' }, { on = 'rise', when = 'X > 0', run = 'target.X = -1' },
                     { on = 'rise', when = 'X < 0', run = 'target.X = 1' }]",
    ] {
        let content = format!("tags = ['Turn']\nattributes = {{ X = 0, Harm.meta = true }}\n[effects.Whirl]\nduration = 'infinite'\n{keys}");
        let (mut world, names, [hero]) = start(&content);
        world.apply(names.effect("Whirl"), hero).unwrap();
        world.raise(hero, names.id("Turn"), None).unwrap();
        let faults = faults(&mut world);
        assert!(matches!(&faults[..], [only] if only.contains("Whirl")), "{keys}: {faults:?}");
        world.validate().unwrap();
    }
}

#[test]
fn an_instance_that_ends_as_it_is_applied_keeps_the_handle_of_its_events() {
    let (mut world, names, [hero]) =
        start("effects.Spark = { duration = 2, period = 1, run = 'remove(Spark, target)' }");
    let prepared = world.prepare(names.effect("Spark")).unwrap();
    let returned = [world.apply(names.effect("Spark"), hero), world.launch(prepared, hero)];
    let ended = world.drain_events().filter_map(|event| match event {
        Event::EffectEnded { handle, .. } => Some(Some(handle)),
        _ => None,
    });
    assert_eq!(ended.collect::<Vec<_>>(), returned.map(Result::unwrap));
}
