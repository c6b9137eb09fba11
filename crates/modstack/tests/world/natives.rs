//! Calculations, executions and hooks written in Rust.

use std::sync::{Arc, Mutex};

use modstack::{
    AttributeId, ErrorKind, Event, NativeInputs, NativeOutputs, Num, Op, Side, Verdict, World, WorldBuilder,
    limits, num,
};

use crate::{Names, faults, refusal, spawn};

const CONTENT: &str = r#"
tags = ["Damage.Fire", "Holy", "Wet", "Cue.Crit"]
calculations.Rally = { native = true, reads = ["source.Power", "snapshot(source.Power)"] }
executions.Blow = { native = true, reads = ["source.Power", "Armor", "has(Wet)"] }
executions.Dice = "target.Armor = random(); if chance(0.5) { target.Power = random() }"

[attributes]
Power = 10
Armor = 3
Guard = "Armor * 2"
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"] }
Shove = { meta = true }

[effects]
Rally = { duration = 5, modifiers = [{ attribute = "Armor", add = "calc(Rally)" }] }
Blow = { tags = ["Damage.Fire"], execution = "Blow", scoped = [{ read = "source.Power", percent = 50 }] }
Dice = { execution = "Dice" }
Leech = { modifiers = [{ attribute = "Power", add = "arg(Amount) + arg(Extra, 0)" }] }
Cut = { modifiers = [{ attribute = "Damage", add = "level" }, { attribute = "Shove", add = 2 }] }
"#;

fn builder(
    names: &Names,
    blow: impl Fn(&NativeInputs<'_>, &mut NativeOutputs<'_>) + Send + Sync + 'static,
) -> WorldBuilder {
    World::builder(&names.0)
        .calculation("Rally", |inputs| inputs.reads()[0] * num!(100) + inputs.reads()[1] * inputs.level())
        .execution("Blow", blow)
}

#[test]
fn every_declared_native_needs_code_and_all_code_a_declaration() {
    let names = Names::of(CONTENT);
    let missing = World::builder(&names.0).calculation("Rally", |_| Num::ONE).build().unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::MissingNative);
    assert!(missing.to_string().contains("`Blow`"), "{missing}");
    let misspelt = builder(&names, |_, _| {}).calculation("Raly", |_| Num::ONE).build().unwrap_err();
    assert_eq!(misspelt.kind(), ErrorKind::UnknownName);
    assert!(misspelt.to_string().ends_with("did you mean `Rally`?"), "{misspelt}");
    assert_eq!(
        refusal(builder(&names, |_, _| {}).execution("Dice", |_, _| {}).build()),
        ErrorKind::UnknownName
    );
}

#[test]
fn a_native_calculation_follows_its_live_reads_and_level_but_not_its_snapshots() {
    let names = Names::of(CONTENT);
    let mut world = builder(&names, |_, _| {}).build().unwrap();
    let [captain, soldier] = spawn(&mut world);
    let rally = world.apply(names.effect("Rally").source(captain), soldier).unwrap().unwrap();
    assert_eq!(world.value(soldier, names.id("Armor")).unwrap(), num!(1013));
    world.set_base(captain, names.id("Power"), 20).unwrap();
    assert_eq!(world.value(soldier, names.id("Armor")).unwrap(), num!(2013));
    world.set_level(rally, 2).unwrap();
    assert_eq!(world.value(soldier, names.id("Armor")).unwrap(), num!(2023));
    assert_eq!(refusal(world.apply(names.effect("Rally"), soldier)), ErrorKind::MissingSource);
}

#[test]
fn a_native_execution_sees_its_reads_args_level_stacks_and_tags() {
    let (names, seen) = (Names::of(CONTENT), Arc::new(Mutex::new(None)));
    let (args, tags) =
        (["Amount", "Extra"].map(|it| names.id(it)), ["Damage", "Holy", "Wet"].map(|it| names.id(it)));
    let record = seen.clone();
    let blow = move |inputs: &NativeInputs<'_>, _: &mut NativeOutputs<'_>| {
        let (args, tags) = (args.map(|arg| inputs.arg(arg)), tags.map(|tag| inputs.has_tag(tag)));
        *record.lock().unwrap() =
            Some((inputs.reads().to_vec(), args, inputs.level(), inputs.stacks(), tags));
    };
    let mut world = builder(&names, blow).build().unwrap();
    let [hero, orc] = spawn(&mut world);
    world.add_tag(orc, names.id("Wet"), 2).unwrap();
    world
        .apply(names.effect("Blow").source(hero).level(4).stacks(2).tag(tags[1]).arg(args[1], 9), orc)
        .unwrap();
    let expected = (vec![num!(15), num!(3), num!(1)], [None, Some(num!(9))], num!(4), 2, [true, true, false]);
    assert_eq!(*seen.lock().unwrap(), Some(expected));
}

#[test]
fn its_writes_scale_with_stacks_and_its_cues_and_args_do_not() {
    let names = Names::of(CONTENT);
    let (damage, health, crit) = (names.id("Damage"), names.id("Health"), names.id("Cue.Crit"));
    let (leech, amount) = (names.id("Leech"), names.id("Amount"));
    let blow = move |_: &NativeInputs<'_>, outputs: &mut NativeOutputs<'_>| {
        outputs.write(Side::Target, damage, Op::Add, 10);
        outputs.write(Side::Target, health, Op::MultiplyCompound, num!(0.5));
        outputs.cue(crit, 7);
        outputs.apply(leech, Side::Source, &[(amount, num!(3))]);
    };
    let mut world = builder(&names, blow).build().unwrap();
    let [hero, orc] = spawn(&mut world);
    world
        .apply(names.effect("Blow").source(hero).stacks(2).context(5).arg(names.id("Extra"), 1), orc)
        .unwrap();
    assert_eq!(world.value(orc, health).unwrap(), num!(20));
    assert_eq!(world.value(hero, names.id("Power")).unwrap(), num!(14));
    assert!(world.drain_events().any(|event| matches!(event,
        Event::CueFired { cue, entity: target, source, amount, context: 5, .. }
            if (cue, target, source, amount) == (crit, orc, Some(hero), num!(7)))));
}

#[test]
fn it_draws_what_a_script_would() {
    let names = Names::of(CONTENT);
    let (armor, power) = (names.id("Armor"), names.id("Power"));
    let blow = move |_: &NativeInputs<'_>, outputs: &mut NativeOutputs<'_>| {
        let first = outputs.random();
        outputs.write(Side::Target, armor, Op::Override, first);
        if outputs.chance(num!(0.5)) {
            let second = outputs.random();
            outputs.write(Side::Target, power, Op::Override, second);
        }
    };
    let mut world = builder(&names, blow).seed(11).build().unwrap();
    let [hero, orc] = spawn(&mut world);
    let rolls = |effect| {
        let mut world = world.clone();
        [(); 20].map(|()| {
            world.apply(names.effect(effect).source(hero), orc).unwrap();
            [armor, power].map(|attribute| world.value(orc, attribute).unwrap())
        })
    };
    assert_eq!(rolls("Blow"), rolls("Dice"));
    assert!(rolls("Blow").windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn unsound_outputs_are_dropped_with_one_fault() {
    let names = Names::of(CONTENT);
    let (armor, guard) = (names.id("Armor"), names.id("Guard"));
    let blow = move |inputs: &NativeInputs<'_>, outputs: &mut NativeOutputs<'_>| match inputs.level().to_int()
    {
        1 => outputs.write(Side::Target, guard, Op::Add, 1),
        2 => outputs.write(Side::Target, AttributeId::from_bits(u64::MAX), Op::Add, 1),
        _ => (0..100).for_each(|_| outputs.write(Side::Target, armor, Op::Add, 1)),
    };
    let mut world = builder(&names, blow).build().unwrap();
    let [hero, orc] = spawn(&mut world);
    for level in 1..=3 {
        world.apply(names.effect("Blow").source(hero).level(level), orc).unwrap();
        assert!(matches!(&faults(&mut world)[..], [fault] if fault.contains("Blow")));
    }
    assert_eq!(world.value(orc, armor).unwrap().to_int(), 3 + limits::NATIVE_OUTPUTS as i64);
}

#[test]
fn hooks_adjust_or_veto_a_write_in_the_order_given() {
    let (names, seen) = (Names::of(CONTENT), Arc::new(Mutex::new(Vec::new())));
    let (damage, health, record) = (names.id("Damage"), names.id("Health"), seen.clone());
    let mut world = builder(&names, |_, _| {})
        .before_write(damage, |write| Verdict::Adjust(write.magnitude - num!(2)))
        .before_write(damage, |write| if write.magnitude > num!(50) { Verdict::Veto } else { Verdict::Allow })
        .after_write(damage, move |write, after| {
            record.lock().unwrap().push((*write, after.result(), after.value(health).unwrap()));
        })
        .build()
        .unwrap();
    let [hero, orc] = spawn(&mut world);
    world.apply(names.effect("Cut").level(53), orc).unwrap();
    assert!(
        !world
            .drain_events()
            .any(|event| matches!(event, Event::AmountPassed { attribute, .. } if attribute == damage))
    );
    world.apply(names.effect("Cut").level(26).stacks(2).source(hero).context(8), orc).unwrap();
    world.set_base(orc, damage, 10).unwrap();
    assert_eq!(world.value(orc, health).unwrap(), num!(40));

    let [(write, result, left)] = seen.lock().unwrap()[..] else { panic!("one write is expected") };
    assert_eq!(
        (write.entity, write.source, write.effect, write.context),
        (orc, Some(hero), names.id("Cut"), 8)
    );
    assert_eq!((write.op, write.magnitude, result, left), (Op::Add, num!(50), num!(50), num!(50)));
}

#[test]
fn a_hook_gives_meaning_to_a_bare_meta_attribute_and_cannot_set_itself_off() {
    let names = Names::of(CONTENT);
    let [shove, armor, guard] = ["Shove", "Armor", "Guard"].map(|name| names.id(name));
    let mut world = builder(&names, |_, _| {})
        .after_write(shove, move |_, after| {
            assert_eq!(refusal(after.write(guard, Op::Add, 1)), ErrorKind::Derived);
            assert_eq!(refusal(after.value(AttributeId::from_bits(0))), ErrorKind::ForeignId);
            after.write(armor, Op::Add, -after.result()).unwrap();
            (1..limits::HOOK_WRITES).for_each(|_| after.write(shove, Op::Add, 1).unwrap());
            assert_eq!(refusal(after.write(armor, Op::Add, 1)), ErrorKind::Capacity);
        })
        .build()
        .unwrap();
    let [orc] = spawn(&mut world);
    world.apply(names.effect("Cut"), orc).unwrap();
    assert_eq!(world.value(orc, guard).unwrap(), num!(2));
}
