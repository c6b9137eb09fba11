//! Each event, in the order raised, and the buffer that holds them.

use modstack::{EndReason, Entity, Event, Modifier, Origin, World, num};

use crate::{Names, spawn, start};

const CONTENT: &str = r#"
tags = ["State.Burning", "State.Wet", "Debuff", "Cue.Hit", "Cue.Burn", "Shrine"]
slots = { Ring = 2 }
items.Band = { slot = "Ring", effects = ["Glow"] }
titles = { Hero = {}, Sage = {} }
abilities.Strike = { target = ["Hit"], cues = ["Cue.Burn"] }

[attributes]
Armor = 0
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"], cue = "Cue.Hit" }

[effects]
Hit = { modifiers = [{ attribute = "Damage", add = "30 * level" }] }
Combo = { on_apply = ["Hit"] }
Slip = { modifiers = [{ attribute = "Health", add = "1 / Armor" }] }
Glow = { duration = "infinite" }
Hex = { duration = 5, tags = ["Debuff"], until = "has(State.Wet)" }
Cure = { removes = ["Debuff"] }
Ward = { duration = 5, absorbs = { attribute = "Damage", amount = 20 } }
Frail = { duration = 5, stacking = { limit = 1, at_limit = "clear" } }
Venom = { duration = 5, stacking = { limit = 3 } }
Burning = { duration = 5, while = "not has(State.Wet)", grants = ["State.Burning"], cues = ["Cue.Burn"] }
"#;

/// Asserts that the unread events match these patterns, and that there are no others.
macro_rules! assert_events {
    ($world:expr, [$($pattern:pat $(if $guard:expr)?),* $(,)?]) => {{
        let all: Vec<Event> = $world.drain_events().collect();
        let mut events = all.iter().copied();
        $(assert!(matches!(events.next(), Some($pattern) $(if $guard)?), "no {} in {all:#?}", stringify!($pattern));)*
        assert_eq!(events.next(), None, "in {all:#?}");
    }};
}

#[test]
fn a_hit_reports_its_amount_what_absorbs_took_its_cue_and_the_depletion() {
    let (mut world, names, [hero, orc]) = start(CONTENT);
    let ward = world.apply(names.effect("Ward"), hero).unwrap().unwrap();
    world.drain_events().for_each(drop);
    world.apply(names.effect("Hit").source(orc).level(5).context(77), hero).unwrap();
    assert_events!(
        world,
        [
            Event::EffectApplied { entity: target, effect, source, handle: None, stacks: 1, .. }
            if (target, effect, source) == (hero, names.id("Hit"), Some(orc)),
            Event::AmountPassed { entity, attribute, amount, absorbed, moved, source, effect, context: 77, .. }
            if (entity, attribute, amount, absorbed) == (hero, names.id("Damage"), num!(150), num!(20))
                && (moved, source, effect) == (num!(100), Some(orc), Some(names.id("Hit"))),
            Event::CueFired { cue, entity: target, source, amount, context: 77, .. }
            if (cue, target, source, amount) == (names.id("Cue.Hit"), hero, Some(orc), num!(150)),
            Event::Depleted { entity, attribute, source, effect, context: 77, .. }
            if (entity, attribute, source, effect) == (hero, names.id("Health"), Some(orc), Some(names.id("Hit"))),
            Event::EffectEnded { handle, reason: EndReason::Absorbed, .. } if handle == ward,
        ]
    );
}

#[test]
fn a_pool_is_depleted_only_from_above_and_a_set_names_no_source() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.set_base(hero, names.id("Health"), 0).unwrap();
    assert_events!(world, [Event::Depleted { source: None, .. }]);
    world.set_base(hero, names.id("Damage"), 5).unwrap();
    assert_events!(world, [Event::AmountPassed { source: None, effect: None, .. }, Event::CueFired { .. }]);
}

#[test]
fn a_follow_up_carries_the_context() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.apply(names.effect("Combo").context(u64::MAX), hero).unwrap();
    assert_events!(
        world,
        [
            Event::EffectApplied { .. },
            Event::EffectApplied { .. },
            Event::AmountPassed { context: u64::MAX, .. },
            Event::CueFired { context: u64::MAX, .. },
        ]
    );
}

/// What happens to an instance, its cues and its tags, sorted, since the contract leaves their order open.
fn presence(world: &mut World, names: &Names) -> Vec<String> {
    let name = |tag| names.0.name::<modstack::TagId>(tag).unwrap();
    let describe = |event| match event {
        Event::EffectApplied { handle: Some(_), .. } => "applied".to_owned(),
        Event::EffectInhibited { .. } => "inhibited".to_owned(),
        Event::EffectResumed { .. } => "resumed".to_owned(),
        Event::EffectEnded { reason, .. } => format!("ended {reason:?}"),
        Event::CueShown { cue, .. } => format!("shown {}", name(cue)),
        Event::CueHidden { cue, .. } => format!("hidden {}", name(cue)),
        Event::TagGained { tag, .. } => format!("+{}", name(tag)),
        Event::TagLost { tag, .. } => format!("-{}", name(tag)),
        other => format!("{other:?}"),
    };
    let mut lines: Vec<_> = world.drain_events().map(describe).collect();
    lines.sort();
    lines
}

#[test]
fn tags_and_cues_come_and_go_with_an_instance_and_its_inhibition() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.apply(names.effect("Burning"), hero).unwrap();
    assert_eq!(presence(&mut world, &names), ["+State", "+State.Burning", "applied", "shown Cue.Burn"]);
    world.add_tag(hero, names.id("State.Wet"), 2).unwrap();
    assert_eq!(
        presence(&mut world, &names),
        ["+State.Wet", "-State.Burning", "hidden Cue.Burn", "inhibited"]
    );
    world.remove_tag(hero, names.id("State.Wet"), 1).unwrap();
    assert_events!(world, []);
    world.remove_tag(hero, names.id("State.Wet"), 1).unwrap();
    let resumed = ["+State", "+State.Burning", "-State", "-State.Wet", "resumed", "shown Cue.Burn"];
    assert_eq!(presence(&mut world, &names), resumed);
    world.advance(5).unwrap();
    assert_eq!(
        presence(&mut world, &names),
        ["-State", "-State.Burning", "ended Expired", "hidden Cue.Burn"]
    );
}

#[test]
fn an_instance_that_starts_inhibited_shows_and_hides_nothing() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.add_tag(hero, names.id("State.Wet"), 1).unwrap();
    world.drain_events().for_each(drop);
    world.apply(names.effect("Burning"), hero).unwrap();
    world.advance(5).unwrap();
    assert_eq!(presence(&mut world, &names), ["applied", "ended Expired", "inhibited"]);
}

#[test]
fn stacks_are_reported_as_they_come_and_go() {
    let (mut world, names, [hero]) = start(CONTENT);
    let venom = world.apply(names.effect("Venom").stacks(2), hero).unwrap().unwrap();
    world.apply(names.effect("Venom").stacks(2), hero).unwrap();
    world.apply(names.effect("Venom"), hero).unwrap();
    world.remove_stacks(venom, 2).unwrap();
    world.remove_stacks(venom, 2).unwrap();
    assert_events!(
        world,
        [
            Event::EffectApplied { handle, stacks: 2, .. } if handle == Some(venom),
            Event::EffectStacked { before: 2, after: 3, handle, entity: target, .. } if (handle, target) == (venom, hero),
            Event::EffectStacked { before: 3, after: 3, .. },
            Event::EffectStacked { before: 3, after: 1, .. },
            Event::EffectEnded { reason: EndReason::Removed, .. },
        ]
    );
}

#[test]
fn each_way_of_ending_gives_its_reason() {
    type Ending = fn(&mut World, &Names, Entity);
    let endings: [(&str, EndReason, Ending); 9] = [
        ("Hex", EndReason::Expired, |world, _, _| world.advance(5).unwrap()),
        ("Hex", EndReason::Removed, |world, _, hero| {
            let hex = world.effects(hero).unwrap().next().unwrap();
            world.remove_effect(hex.handle).unwrap();
        }),
        ("Hex", EndReason::Dispelled, |world, names, hero| {
            assert_eq!(world.dispel(hero, names.id("Hex")).unwrap(), 1);
        }),
        ("Hex", EndReason::Dispelled, |world, names, hero| {
            _ = world.apply(names.effect("Cure"), hero).unwrap()
        }),
        ("Hex", EndReason::Until, |world, names, hero| {
            world.add_tag(hero, names.id("State.Wet"), 1).unwrap()
        }),
        ("Ward", EndReason::Absorbed, |world, names, hero| {
            world.set_base(hero, names.id("Damage"), 20).unwrap()
        }),
        ("Frail", EndReason::Overflow, |world, names, hero| {
            _ = world.apply(names.effect("Frail"), hero).unwrap_err()
        }),
        ("Hex", EndReason::Origin, |world, names, _| {
            assert_eq!(world.remove_origin(Origin::new(names.id("Shrine"), 7)).unwrap(), 1);
        }),
        ("Hex", EndReason::Despawned, |world, _, hero| world.despawn(hero).unwrap()),
    ];
    for (name, expected, end) in endings {
        let (mut world, names, [hero]) = start(CONTENT);
        let application = names.effect(name).origin(Origin::new(names.id("Shrine"), 7));
        let instance = world.apply(application, hero).unwrap().unwrap();
        end(&mut world, &names, hero);
        let ends = world.drain_events().filter_map(|event| match event {
            Event::EffectEnded { entity: target, effect, handle, reason, .. } => {
                Some((target, effect, handle, reason))
            }
            _ => None,
        });
        assert_eq!(ends.collect::<Vec<_>>(), [(hero, names.id(name), instance, expected)]);
    }
}

#[test]
fn a_swap_reports_both_items_and_the_effects_that_they_hold() {
    let (mut world, names, [hero]) = start(CONTENT);
    let [old, new] = [(); 2].map(|()| world.roll_item(names.id("Band"), hero).unwrap());
    world.equip_at(old, 1).unwrap();
    world.drain_events().for_each(drop);
    assert_eq!(world.equip_at(new, 1).unwrap(), Some(old));
    let (gear, effects): (Vec<_>, Vec<_>) = world
        .drain_events()
        .partition(|event| matches!(event, Event::Equipped { .. } | Event::Unequipped { .. }));
    assert!(matches!(gear[..], [
        Event::Unequipped { item: off, position: 1, .. }, Event::Equipped { entity, item: on, position: 1, .. }
    ] if (entity, off, on) == (hero, old, new)));
    assert!(
        matches!(
            effects[..],
            [Event::EffectApplied { .. }, Event::EffectEnded { reason: EndReason::Unequipped, .. }]
        ),
        "{effects:#?}"
    );
}

#[test]
fn a_nameplate_hears_of_each_change_of_title() {
    let (mut world, names, [hero]) = start(CONTENT);
    let [first, second] = ["Hero", "Sage"].map(|name| Some(names.id(name)));
    let mut worn = None;
    for title in [first, second, None] {
        title.into_iter().for_each(|title| world.unlock_title(hero, title).unwrap());
        world.choose_title(hero, title).unwrap();
        assert_events!(
            world,
            [
                Event::TitleChanged { entity, before: from, after: to, .. } if (entity, from, to) == (hero, worn, title),
            ]
        );
        assert_eq!(world.title(hero).unwrap(), title);
        worn = title;
        world.advance(1).unwrap();
    }
}

#[test]
fn an_ability_is_reported_before_its_cues_and_effects() {
    let (mut world, names, [hero, orc]) = start(CONTENT);
    world.use_ability(hero, names.id("Strike"), Some(orc)).unwrap();
    assert_events!(
        world,
        [
            Event::AbilityUsed { entity, ability, target, .. } if (entity, ability, target) == (hero, names.id("Strike"), orc),
            Event::CueFired { cue, entity: target, .. } if (cue, target) == (names.id("Cue.Burn"), hero),
            Event::EffectApplied { entity: target, source, .. } if (target, source) == (orc, Some(hero)),
            Event::AmountPassed { .. },
            Event::CueFired { .. },
        ]
    );
}

#[test]
fn a_timed_modifier_reports_its_end() {
    let (mut world, names, [hero]) = start(CONTENT);
    let modifier = world.add_modifier(hero, Modifier::add(names.id("Armor"), 1).duration(2)).unwrap();
    world.advance(num!(1.999999)).unwrap();
    assert_events!(world, []);
    world.advance(num!(0.000001)).unwrap();
    assert_events!(
        world,
        [
            Event::ModifierExpired { entity, attribute, handle, .. }
        if (entity, attribute, handle) == (hero, names.id("Armor"), modifier),
        ]
    );
}

#[test]
fn a_fault_names_its_formula_and_place() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.apply(names.effect("Slip"), hero).unwrap();
    let line = 1 + CONTENT.lines().position(|line| line.starts_with("Slip")).unwrap();
    let [fault] = &crate::faults(&mut world)[..] else { panic!("one fault is expected") };
    assert!(fault.starts_with(&format!("content.toml:{line}: ")), "{fault}");
    assert!(fault.contains("Slip") && fault.contains("`1 / Armor`"), "{fault}");
}

#[test]
fn tracing_adds_executions_and_writes() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).trace(true).build().unwrap();
    let [hero, orc] = spawn(&mut world);
    world.apply(names.effect("Hit").source(orc), hero).unwrap();
    let traced = |event: &Event| matches!(event, Event::EffectExecuted { .. } | Event::BaseWritten { .. });
    let events: Vec<_> = world.drain_events().filter(traced).collect();
    assert!(matches!(events[..], [
        Event::EffectExecuted { entity: target, .. }, Event::BaseWritten { attribute, before: from, after: to, source, .. }
    ] if (target, attribute, from, to, source) == (hero, names.id("Health"), num!(100), num!(70), Some(orc))));
}

#[test]
fn a_full_buffer_keeps_the_oldest_events_and_counts_the_rest() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).event_limit(2).build().unwrap();
    let [hero] = spawn(&mut world);
    for _ in 0..2 {
        for stacks in 1..=5 {
            world.apply(names.effect("Glow").stacks(stacks), hero).unwrap();
        }
        assert_events!(
            world,
            [
                Event::EffectApplied { stacks: 1, .. },
                Event::EffectApplied { stacks: 2, .. },
                Event::Dropped { count: 3, .. },
            ]
        );
        assert_events!(world, []);
    }
    assert_eq!(world.effects(hero).unwrap().count(), 10);
}

#[test]
fn a_refused_follow_up_says_why() {
    let (mut world, names, [witch, monk]) = start(
        r#"
        tags = ["Curse"]
        effects.Calm = { duration = 5, immune_to = ["Curse"] }
        effects.Hex = { duration = 5, tags = ["Curse"] }
        abilities.Curse = { level = 3, target = ["Hex"] }
        "#,
    );
    world.apply(names.effect("Calm"), monk).unwrap();
    world.drain_events().for_each(drop);
    world.use_ability(witch, names.id("Curse"), Some(monk)).unwrap();
    assert_events!(
        world,
        [
            used @ Event::AbilityUsed { level, .. }
            if (used.entity(), used.source(), level) == (Some(witch), None, num!(3)),
            refused @ Event::EffectRefused { effect, reason: modstack::ErrorKind::Immune, .. }
            if (refused.entity(), refused.source(), effect) == (Some(monk), Some(witch), names.id("Hex")),
        ]
    );
}
