//! Cycles are refused, and endless chains cut, with their paths.

use modstack::{Error, ErrorKind, Event, World, limits, num};

use crate::{faults, start};

const CONTENT: &str = r#"
tags = ["Mighty"]
relations = { liege = {}, region = {}, ally = { inherit = false } }
attributes = { Might = 10, Wit = 10, Fame = "Might + 1", Aid = "ally.Aid + 1", Levy = "sum(liege, Wit)" }
slots.Ring = 1
items.Band = { slot = "Ring", stats = [{ attribute = "Might", add = "Wit" }] }
titles.Sage = { stats = [{ attribute = "Might", add = "Wit" }] }
[effects]
Brawn = { duration = "infinite", modifiers = [{ attribute = "Might", add = "Wit" }] }
Renown = { duration = "infinite", modifiers = [{ attribute = "Wit", add = "Fame" }] }
Pride = { duration = "infinite", while = "Might > 50", grants = ["Mighty"] }
Swagger = { duration = "infinite", modifiers = [{ attribute = "Might", add = 1, when = "has(Mighty)" }] }
Tribute = { duration = "infinite", modifiers = [{ attribute = "Wit", add = "Levy" }] }
"#;

/// The distinct names on the path, sorted, since it may start anywhere.
#[track_caller]
fn path(error: Error) -> Vec<String> {
    assert_eq!(error.kind(), ErrorKind::Cycle, "{error}");
    let message = error.to_string();
    let mut names: Vec<_> = message.split_once(": ").unwrap().1.split(" → ").map(str::to_owned).collect();
    assert_eq!(names.pop().as_ref(), names.first(), "{message}");
    names.sort();
    names
}

#[test]
fn an_effect_item_or_title_that_would_close_a_cycle_names_it() {
    let (mut world, names, [hero, other]) = start(CONTENT);
    let renown = world.apply(names.effect("Renown"), hero).unwrap().unwrap();
    let band = world.roll_item(names.id("Band"), hero).unwrap();
    world.unlock_title(hero, names.id("Sage")).unwrap();
    let errors = [
        world.apply(names.effect("Brawn"), hero).unwrap_err(),
        world.equip(band).unwrap_err(),
        world.choose_title(hero, Some(names.id("Sage"))).unwrap_err(),
    ];
    assert_eq!(errors.map(path), [["Fame", "Might", "Wit"]; 3]);
    assert_eq!(world.value(hero, names.id("Wit")).unwrap(), num!(21));

    world.apply(names.effect("Brawn"), other).unwrap();
    world.remove_effect(renown).unwrap();
    world.equip(band).unwrap();
    assert_eq!(world.value(hero, names.id("Fame")).unwrap(), num!(21));
}

#[test]
fn a_cycle_through_a_tag_counts_even_while_inhibited() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.apply(names.effect("Pride"), hero).unwrap();
    let path = path(world.apply(names.effect("Swagger"), hero).unwrap_err()).join(" ");
    assert!(["Might", "Mighty", "Pride"].iter().all(|name| path.contains(name)), "{path}");
}

#[test]
fn a_link_that_would_close_a_cycle_names_it() {
    let (mut world, names, [king, duke]) = start(CONTENT);
    world.link(king, names.id("ally"), duke).unwrap();
    assert!(path(world.link(duke, names.id("ally"), king).unwrap_err()).contains(&"Aid".to_owned()));

    world.apply(names.effect("Tribute"), king).unwrap();
    let path = path(world.link(duke, names.id("liege"), king).unwrap_err()).join(" ");
    assert!(["Levy", "Wit", "liege"].iter().all(|name| path.contains(name)), "{path}");
    assert_eq!(world.parent(duke, names.id("liege")).unwrap(), None);
}

#[test]
fn an_entity_cannot_become_its_own_ancestor_by_any_mix_of_relations() {
    let (mut world, names, [king, duke, baron]) = start(CONTENT);
    world.link(duke, names.id("liege"), king).unwrap();
    world.link(baron, names.id("region"), duke).unwrap();
    for parent in [king, duke, baron] {
        let error = world.link(king, names.id("region"), parent).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cycle);
        assert!(error.to_string().contains("`region`"), "{error}");
    }
}

fn applications(world: &World) -> usize {
    world.clone().drain_events().filter(|event| matches!(event, Event::EffectApplied { .. })).count()
}

#[test]
fn an_endless_exchange_of_triggers_ends_with_a_fault_that_names_it() {
    let (mut world, names, [first, second]) = start(
        r#"
        attributes = { Health = { pool = true, max = 1000 }, Damage = { drains = ["Health"] } }
        [effects]
        Jab = { modifiers = [{ attribute = "Damage", add = 1 }] }
        Riposte = { modifiers = [{ attribute = "Damage", add = 1 }] }
        Duellist = { duration = 9, triggers = [{ on = "taken", attribute = "Damage", apply = "Riposte", to = "other" }] }
        Boxer = { duration = 9, triggers = [{ on = "taken", attribute = "Damage", apply = "Jab", to = "other" }] }
        "#,
    );
    world.apply(names.effect("Boxer"), first).unwrap();
    world.apply(names.effect("Duellist"), second).unwrap();
    world.apply(names.effect("Jab").source(first), second).unwrap();
    let health = [first, second].map(|entity| world.value(entity, names.id("Health")).unwrap());
    assert_eq!(health, [num!(984), num!(983)]);
    let [fault] = &faults(&mut world)[..] else { panic!("one fault is expected") };
    assert!(fault.contains("depth 32: Riposte → ") && fault.contains("Jab → Riposte → Jab"), "{fault}");
}

#[test]
fn a_chain_that_fans_out_is_cut_by_its_count() {
    let (mut world, names, [hero]) =
        start(r#"effects = { Seed = { on_apply = ["Split"] }, Split = { on_apply = ["Split", "Split"] } }"#);
    world.apply(names.effect("Seed"), hero).unwrap();
    assert_eq!(applications(&world), 2 + limits::FOLLOW_UPS as usize);
    assert!(matches!(&faults(&mut world)[..], [fault] if fault.contains("10000 follow-ups: Split")));
}

#[test]
fn a_reload_drops_what_would_close_a_cycle_before_a_new_snapshot_reads_it() {
    let content = |aid, loan, extra| {
        format!(
            "relations.ally = {{ inherit = false }}\nattributes = {{ Aid = '{aid}', Gold = 1, Fame = 0 }}\n\
             effects.Loan = {{ duration = 9, modifiers = [{{ attribute = 'Gold', add = '{loan}' }}] }}\n\
             effects.Pride = {{ duration = 9, modifiers = [{{ attribute = 'Fame', add = '{extra}' }}] }}"
        )
    };
    for extra in ["1", "snapshot(Gold) + snapshot(Aid)"] {
        let (mut world, names, [king, duke]) = start(&content("Gold", "1", "1"));
        for (one, other) in [(king, duke), (duke, king)] {
            world.link(one, names.id("ally"), other).unwrap();
            world.apply(names.effect("Loan").source(other), one).unwrap();
        }
        world.apply(names.effect("Pride"), duke).unwrap();
        let knotted = crate::Names::of(&content("ally.Aid + 1", "source.Gold", extra));
        let report = world.reload(&knotted.0, modstack::Misfits::Drop).unwrap();
        let misfits: Vec<_> = report.misfits().iter().map(|misfit| (&*misfit.name, misfit.count)).collect();
        assert_eq!(misfits, [("Loan", 1), ("ally", 1)]);
        let read = |name| world.value(king, knotted.id(name)).unwrap();
        assert_eq!([read("Aid"), read("Gold")], [num!(2); 2]);
    }
}
