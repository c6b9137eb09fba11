//! Casts, charges and several targets, in what scenarios cannot show.

use modstack::*;

use crate::{Names, faults, refusal, spawn, start};

const MAGIC: &str = "
    tags = ['Casting', 'Cue', 'Shrine', 'Turn']
    attributes = { Power = 4, Mana = { pool = true, max = 50 }, Health = { pool = true, max = 100 } }
    effects.Focus = { duration = 2, requires = 'not has(Casting)', grants = ['Casting'] }
    effects.Hit = { cues = ['Cue'], modifiers = [{ attribute = 'Health', add = '-arg(Size)' }] }
    effects.Glow = { duration = 3, args = { Hue = 1 }, stacking = { duration = 'extend' }, modifiers = [{ attribute = 'Power', add = 'arg(Size) * arg(Hue)' }] }
    abilities.Pyre = { cast = 'Focus', cost = { Mana = '5 * Power' }, cooldown = 6, args = { Size = 'Power + 1' }, target = ['Hit'] }
    abilities.Mend = { cast = 'Focus', pay = 'end', cost = { Mana = 30 } }
    abilities.Dash = { charges = 3, cooldown = 'Power' }
    abilities.Lob = { args = { Size = 1 }, prepare = ['Hit'], lifetime = 1 }
";

/// The time of each event of a use, and the first word of what it is.
fn story(world: &mut World) -> Vec<String> {
    let is_told = |event: &Event| {
        !matches!(event, Event::TagGained { .. } | Event::TagLost { .. } | Event::EffectApplied { .. })
    };
    let tell = |(time, event)| format!("{time} {}", format!("{event:?}").split(' ').next().unwrap());
    world.drain_timed_events().filter(|(_, event)| is_told(event)).map(tell).collect()
}

#[test]
fn events_come_in_order_with_their_times() {
    let (mut world, names, [mage, imp]) = start(MAGIC);
    world.use_ability_on(mage, names.id("Pyre"), &[imp], 0).unwrap();
    world.advance(num!(0.5)).unwrap();
    ["Dash", "Lob"].iter().for_each(|it| world.use_ability(mage, names.id(it), None).unwrap());
    world.advance(10).unwrap();
    world.use_ability(mage, names.id("Pyre"), None).unwrap();
    world.despawn(mage).unwrap();
    let expected = "0 AbilityUsed, 0 AbilityTarget, 0 AbilityArg, 0 CastStarted, 0.5 AbilityUsed, 0.5 AbilityUsed, \
        0.5 EffectPrepared, 1.5 PreparedExpired, 2 EffectEnded, 2 CastFinished, 2 CueFired, 4.5 ChargeRegained, \
        10.5 AbilityUsed, 10.5 CastStarted, 10.5 EffectEnded, 10.5 CastInterrupted";
    assert_eq!(story(&mut world).join(", "), expected);
}

#[test]
fn a_context_reaches_the_events_of_a_use_and_its_effects_through_a_save() {
    let (mut world, names, [mage, imp, rat]) = start(MAGIC);
    world.use_ability_on(mage, names.id("Pyre"), &[imp, rat], 77).unwrap();
    let events: Vec<_> = world.drain_events().collect();
    assert!(matches!(events[0], Event::AbilityUsed { context: 77, .. }));
    let told = events.into_iter().find_map(|event| match event {
        Event::AbilityArg { arg, value, context, .. } => Some((arg, value, context)),
        _ => None,
    });
    assert_eq!(told, Some((names.id("Size"), num!(5), 77)));
    world.load(&world.save(), Misfits::Refuse).unwrap();
    world.advance(2).unwrap();
    let carried = world.drain_events().filter_map(|event| match event {
        Event::CastFinished { entity, context, .. } | Event::CueFired { entity, context, .. } => {
            Some((entity, context))
        }
        _ => None,
    });
    assert_eq!(carried.collect::<Vec<_>>(), [(mage, 77), (imp, 77), (rat, 77)]);
}

#[test]
fn a_status_has_what_a_button_shows() {
    let (mut world, names, [mage]) = start(MAGIC);
    let (dash, pyre) = (names.id("Dash"), names.id("Pyre"));
    [dash, dash, pyre].iter().for_each(|&it| world.use_ability(mage, it, None).unwrap());
    world.set_base(mage, names.id("Power"), 30).unwrap();
    world.advance(1).unwrap();
    let status = world.ability_status(mage, dash, None).unwrap();
    assert_eq!((status.refusal, status.charges, status.max_charges), (None, 1, 3));
    assert_eq!((status.cooldown, status.total_cooldown, status.cast), (num!(3), num!(4), None));
    let cast = world.ability_status(mage, pyre, None).unwrap().cast.unwrap();
    assert_eq!((cast.remaining, cast.duration), (num!(1), num!(2)));
    assert_eq!(
        world.ability_costs(mage, pyre, None).unwrap().collect::<Vec<_>>(),
        [(names.id("Mana"), num!(150))]
    );
    assert_eq!(
        world.ability_args(mage, pyre, None).unwrap().collect::<Vec<_>>(),
        [(names.id("Size"), num!(31))]
    );
    assert_eq!(
        world.ability_status(mage, names.id("Mend"), None).unwrap().refusal,
        Some(ErrorKind::Requirement)
    );

    assert_eq!([Some(dash), None, None].map(|it| world.cancel_cast(mage, it).unwrap()), [0, 1, 0]);
    assert_eq!(world.ability_status(mage, names.id("Mend"), None).unwrap().refusal, None);
}

#[test]
fn a_cast_that_cannot_pay_ends_as_removed() {
    let (mut world, names, [mage]) = start(MAGIC);
    world.use_ability(mage, names.id("Mend"), None).unwrap();
    world.set_base(mage, names.id("Mana"), 29).unwrap();
    world.advance(2).unwrap();
    let reasons = world.drain_events().filter_map(|event| match event {
        Event::EffectEnded { reason, .. } | Event::CastInterrupted { reason, .. } => Some(reason),
        _ => None,
    });
    assert_eq!(reasons.collect::<Vec<_>>(), [EndReason::Removed; 2]);
}

#[test]
fn a_pool_that_ends_with_a_cast_is_announced_last_whenever_it_pays() {
    for pay in ["start", "end"] {
        let (mut world, names, [mage]) = start(&format!(
            "attributes = {{ Guard = 0, Ward = {{ pool = true, max = 'Guard' }}, Mana = {{ pool = true, max = 50 }} }}
            effects.Focus = {{ duration = 2, modifiers = [{{ attribute = 'Guard', add = 5 }}] }}
            abilities.Mend = {{ cast = 'Focus', pay = '{pay}', cost = {{ Mana = 30 }} }}"
        ));
        world.use_ability(mage, names.id("Mend"), None).unwrap();
        world.set_base(mage, names.id("Ward"), 5).unwrap();
        world.drain_events().for_each(drop);
        world.advance(2).unwrap();
        assert_eq!(story(&mut world), ["2 EffectEnded", "2 CastFinished", "2 Depleted"], "{pay}");
    }
}

#[test]
fn a_refused_use_changes_nothing() {
    let names = Names::of(MAGIC);
    let mut world =
        World::builder(&names.0).capacity(Capacity::new(3).effects(1).prepared(0)).build().unwrap();
    let [mage, imp, gone] = spawn(&mut world);
    world.despawn(gone).unwrap();
    world.use_ability(imp, names.id("Mend"), None).unwrap();
    world.drain_events().for_each(drop);
    let before = world.state_hash();
    for (user, ability, targets, reason) in [
        (mage, "Dash", vec![imp, gone], ErrorKind::Stale),
        (mage, "Dash", vec![imp; limits::TARGETS + 1], ErrorKind::Capacity),
        (mage, "Pyre", vec![imp], ErrorKind::Capacity),
        (mage, "Lob", vec![], ErrorKind::Capacity),
        (imp, "Pyre", vec![mage], ErrorKind::Requirement),
    ] {
        assert_eq!(refusal(world.use_ability_on(user, names.id(ability), &targets, 0)), reason, "{ability}");
        assert_eq!((world.state_hash(), world.drain_events().len()), (before, 0));
        world.validate().unwrap();
    }
}

#[test]
fn an_export_keeps_charges_and_a_cast_on_itself_and_loses_other_targets() {
    for (is_on_itself, health) in [(true, 95), (false, 100)] {
        let (mut world, names, [mage, imp]) = start(MAGIC);
        world.use_ability(mage, names.id("Pyre"), Some(if is_on_itself { mage } else { imp })).unwrap();
        (0..2).for_each(|_| world.use_ability(mage, names.id("Dash"), None).unwrap());
        let exported = world.export(mage).unwrap();
        world.cancel_cast(mage, None).unwrap();
        world.advance(50).unwrap();
        let (copy, _) = world.import(&exported, Misfits::Refuse).unwrap();
        world.advance(5).unwrap();
        let status = world.ability_status(copy, names.id("Dash"), None).unwrap();
        assert_eq!((status.charges, status.cooldown), (2, num!(3)));
        assert_eq!(
            [copy, imp].map(|it| world.value(it, names.id("Health")).unwrap()),
            [health, 100].map(Num::from)
        );
    }
}

#[test]
fn a_cast_and_charges_meet_edited_content() {
    let (mut world, names, [mage]) = start(MAGIC);
    ["Pyre", "Dash", "Dash"].iter().for_each(|it| world.use_ability(mage, names.id(it), None).unwrap());
    world.advance(1).unwrap();

    let recast = Names::of(&MAGIC.replace("Pyre = { cast = 'Focus',", "Pyre = {"));
    assert!(
        world
            .reload(&recast.0, Misfits::Refuse)
            .unwrap_err()
            .to_string()
            .contains("`Pyre` no longer has the `cast`")
    );

    let edited = MAGIC
        .replace(
            "cooldown = 6, args = { Size = 'Power + 1' }, target = ['Hit']",
            "pay = 'end', args = { Size = 99, Hue = 7 }, target = ['Hit', 'Glow']",
        )
        .replace("charges = 3,", "charges = 3, clock = 'Turn',");
    let names = Names::of(&edited);
    world.reload(&names.0, Misfits::Refuse).unwrap();
    world.advance(2).unwrap();
    let values = ["Mana", "Health", "Power"].map(|it| world.value(mage, names.id(it)).unwrap());
    assert_eq!(values, [30, 95, 39].map(Num::from));
    let status = world.ability_status(mage, names.id("Dash"), None).unwrap();
    assert_eq!((status.charges, status.cooldown), (1, num!(3)));
    world.validate().unwrap();
}

#[test]
fn a_prepared_effect_with_default_args_saves_and_opens_unchanged() {
    let (mut world, names, [mage, imp]) = start(
        "attributes.Health = { pool = true, max = 100 }
        effects.Dart = { args = { Size = 4, Edge = 2 }, modifiers = [{ attribute = 'Health', add = '-arg(Size) * arg(Edge)' }] }
        abilities.Flick = { args = { Edge = 3 }, prepare = ['Dart'] }",
    );
    let by_game = world.prepare(names.effect("Dart")).unwrap();
    world.use_ability(mage, names.id("Flick"), None).unwrap();
    let by_ability = world.drain_events().find_map(|event| match event {
        Event::EffectPrepared { handle, .. } => Some(handle),
        _ => None,
    });

    let (save, mut opened) = (world.save(), World::new(&names.0).unwrap());
    opened.load(&save, Misfits::Refuse).unwrap();
    assert_eq!((opened.diff(&world), opened.state_hash()), (None, world.state_hash()));
    assert!(opened.save() == save);
    for (prepared, health) in [(by_game, 92), (by_ability.unwrap(), 80)] {
        opened.launch(prepared, imp).unwrap();
        assert_eq!(opened.value(imp, names.id("Health")).unwrap(), Num::from(health));
    }
}

#[test]
fn charges_that_count_raisings_stay_on_the_beat() {
    let (mut world, names, [mage]) =
        start("tags = ['Turn']\nabilities.Roar = { charges = 2, cooldown = 1.5, clock = 'Turn' }");
    (0..2).for_each(|_| world.use_ability(mage, names.id("Roar"), None).unwrap());
    let charges = [(); 3].map(|()| {
        world.raise(mage, names.id("Turn"), None).unwrap();
        world.ability_status(mage, names.id("Roar"), None).unwrap().charges
    });
    assert_eq!(charges, [0, 1, 2]);
}

#[test]
fn an_active_effect_tells_its_origin_args_and_whole_length() {
    let (mut world, names, [mage]) = start(MAGIC);
    let shrine = Origin::new(names.id("Shrine"), 3);
    let glow = names.effect("Glow").arg(names.id("Size"), 2).origin(shrine);
    world.apply(&glow, mage).unwrap();
    let handle = world.apply(&glow, mage).unwrap().unwrap();
    let active = world.effect(handle).unwrap();
    assert_eq!(
        (active.origin, active.duration, active.total_duration),
        (Some(shrine), Some(num!(3)), Some(num!(6)))
    );
    let args: Vec<_> = world.effect_args(handle).unwrap().collect();
    assert_eq!(args, [(names.id("Hue"), num!(1)), (names.id("Size"), num!(2))]);
}

#[test]
fn a_channel_that_drives_its_own_clock_ends_in_a_fault_that_names_it() {
    let (mut world, names, [mage]) = start(
        "tags = ['Turn']
        effects.Chant = { duration = 1000, period = 1, clock = 'Turn' }
        effects.Hurry.run = 'raise(Turn, target)'
        abilities.Rite = { cast = 'Chant', pulse = ['Hurry'] }",
    );
    world.use_ability(mage, names.id("Rite"), None).unwrap();
    assert!(matches!(&faults(&mut world)[..], [only] if only.contains("Hurry")));
    world.validate().unwrap();
}

#[test]
fn keys_that_do_not_fit_together_say_what_to_write() {
    for (keys, advice) in [
        ("cast = 'Jab'", "give it a time as its `duration`"),
        ("pulse = ['Jab']", "`pulse` needs a `cast`"),
        ("pay = 'end'", "`pay` needs a `cast`"),
        ("lifetime = 2", "has no `prepare`"),
        ("prepare = ['Jab'], lifetime = 0", "must be above 0"),
        ("charges = 'level', level = 'charges(Move)'", "not even through `level`"),
        ("charges = 'calc(Left)'", "may not rest on `charges(…)`"),
        ("charges = 'target.X'", "drop the `target.`"),
    ] {
        let error =
            Rules::parse(&format!("attributes.X = 1\ncalculations.Left = 'charges(Move)'\neffects.Jab = {{}}\nabilities.Move = {{ {keys} }}"))
                .unwrap_err();
        assert!(error.to_string().contains(advice), "{keys}: {error}");
    }
}
