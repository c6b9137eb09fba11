//! Explanations, as data and as a table.

use modstack::{Entity, Explanation, Hit, LineKind, LineStatus, Modifier, Num, Op, Origin, num};

use crate::battle::{self, chaos::Chaos};
use crate::start;

#[track_caller]
fn summary(explanation: &Explanation) -> Vec<(&str, LineStatus, Num)> {
    let changes: Num = explanation.lines.iter().map(|line| line.change).sum();
    assert_eq!(explanation.base + changes, explanation.value, "{explanation}");
    explanation.lines.iter().map(|line| (&*line.label, line.status, line.change)).collect()
}

const REALM: &str = r#"
tags = ["Building", "War"]
relations.owner = {}
attributes = { People = 5, Production = { base = "People * 2", max = 17 } }
[effects]
Farm = { duration = "infinite", modifiers = [{ attribute = "Production", percent = 25 }] }
Guilds = { duration = "infinite", name = "Craft guilds", modifiers = [{ attribute = "Production", percent = "People * 6" }] }
Levy = { duration = "infinite", modifiers = [{ attribute = "Production", add = -2, when = "has(War)" }] }
"#;

#[test]
fn lines_give_label_size_holder_and_origin() {
    let (mut world, names, [paris, france]) = start(REALM);
    let farm_origin = Origin::new(names.id("Building"), 7);
    world.link(paris, names.id("owner"), france).unwrap();
    let farm = world.apply(names.effect("Farm").stacks(2).origin(farm_origin), paris).unwrap();
    let guilds = world.apply(names.effect("Guilds"), france).unwrap();
    let levy = world.apply(names.effect("Levy"), Entity::GLOBAL).unwrap();

    let explanation = world.explain(paris, names.id("Production")).unwrap();
    assert_eq!((explanation.base, explanation.value), (num!(10), num!(17)));
    assert_eq!(explanation.formula.as_deref(), Some("People * 2"));
    assert_eq!(explanation.reads, [(paris, names.id("People"))]);
    assert_eq!(explanation.totals, [(Op::MultiplyAdditive, num!(1.8))]);
    let percent = LineKind::Modifier(Op::MultiplyAdditive);
    let lines = explanation
        .lines
        .iter()
        .map(|it| (it.kind, it.magnitude, it.holder, it.origin, it.effect, it.stacks));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            (LineKind::Modifier(Op::Add), num!(-2), Entity::GLOBAL, None, levy, 1),
            (percent, num!(1.5), paris, Some(farm_origin), farm, 2),
            (percent, num!(1.3), france, None, guilds, 1),
            (LineKind::Max, num!(17), paris, None, None, 1),
        ]
    );
    assert_eq!(explanation.lines[2].reads, [(france, names.id("People"))]);
    assert_eq!(
        explanation.named(|_| "France".to_owned()).to_string().lines().collect::<Vec<_>>(),
        [
            "Production 17",
            "  Base                   10  People * 2",
            "  Levy               -2      from global, inactive: its condition is false",
            "  Production +80%",
            "    Farm ×2        +50%  +5  Building:7",
            "    Craft guilds   +30%  +3  from France",
            "  At most            17  -1",
        ]
    );
}

#[test]
fn each_line_changes_what_stands_at_its_place_in_the_formula() {
    let (mut world, names, [hero]) =
        start(r#"attributes.Speed = { base = 30, shape = "value - 60", min = 5 }"#);
    let speed = names.id("Speed");
    let acting = [
        (Op::Add, num!(10)),
        (Op::MultiplyAdditive, num!(4)),
        (Op::DivideAdditive, num!(2)),
        (Op::MultiplyCompound, num!(0.75)),
        (Op::AddFinal, num!(1)),
    ];
    for (op, magnitude) in acting.into_iter().rev() {
        world.add_modifier(hero, Modifier::new(speed, op, magnitude)).unwrap();
    }
    let explanation = world.explain(hero, speed).unwrap();
    let changes: Vec<_> = summary(&explanation).iter().map(|line| line.2.to_int()).collect();
    assert_eq!(changes, [10, 120, -80, -20, 1, -60, 4]);
    let kinds: Vec<_> = explanation.lines.iter().map(|line| line.kind.as_str()).collect();
    assert_eq!(kinds[3..], ["multiply_compound", "add_final", "shape", "min"]);
    assert_eq!(explanation.totals, acting);
}

#[test]
fn lines_that_do_not_count_say_why() {
    let (mut world, names, [hero]) = start(
        r#"
        tags = ["Wet", "Fire"]
        groups.Boon = { weights = [1, 0.5] }
        attributes = { Power = 100, Zero = 0 }
        [effects]
        Asleep = { duration = 1, while = "has(Wet)", modifiers = [{ attribute = "Power", add = 1 }] }
        Picky = { duration = 1, modifiers = [{ attribute = "Power", add = 2, when = "has(Wet)" }] }
        Fiery = { duration = 1, modifiers = [{ attribute = "Power", add = 3, when = "hit.has(Fire)" }] }
        Broken = { duration = 1, modifiers = [{ attribute = "Power", add = "4 + 1 / Zero" }] }
        Boon = { duration = 1, modifiers = [{ attribute = "Power", add_final = "level", group = "Boon" }] }
        Fixed = { duration = 1, modifiers = [{ attribute = "Power", override = "level" }] }
        "#,
    );
    for (name, level) in
        [("Asleep", 1), ("Picky", 1), ("Fiery", 1), ("Broken", 1), ("Boon", 6), ("Boon", 2), ("Boon", 8)]
    {
        world.apply(names.effect(name).level(level), hero).unwrap();
    }
    assert_eq!(
        summary(&world.explain(hero, names.id("Power")).unwrap()),
        [
            ("Asleep", LineStatus::Inhibited, num!(0)),
            ("Picky", LineStatus::Condition, num!(0)),
            ("Fiery", LineStatus::Hit, num!(0)),
            ("Broken", LineStatus::Fault, num!(4)),
            ("Boon", LineStatus::Active, num!(3)),
            ("Boon", LineStatus::Outranked, num!(0)),
            ("Boon", LineStatus::Active, num!(8)),
        ]
    );

    world.apply(names.effect("Fixed").level(9), hero).unwrap();
    world.apply(names.effect("Fixed").level(7), hero).unwrap();
    let explanation = world.explain(hero, names.id("Power")).unwrap();
    assert_eq!(
        summary(&explanation)[6..],
        [
            ("Boon", LineStatus::Overridden, num!(0)),
            ("Fixed", LineStatus::Overridden, num!(0)),
            ("Fixed", LineStatus::Active, num!(-93)),
        ]
    );
    for reason in ["inhibited", "condition is false", "certain hits", "outranked", "overridden"] {
        assert!(explanation.to_string().contains(reason), "no `{reason}` in\n{explanation}");
    }
}

#[test]
fn a_base_that_divides_by_zero_is_marked() {
    let (world, names, [hero]) = start(r#"attributes = { Zero = 0, Ratio = "2 + 1 / Zero" }"#);
    let explanation = world.explain(hero, names.id("Ratio")).unwrap();
    assert_eq!(summary(&explanation), [("base", LineStatus::Fault, num!(0))]);
    assert_eq!(explanation.value, num!(2));
}

#[test]
fn items_sets_and_titles_label_their_lines() {
    let (mut world, names, [hero]) = start(
        r#"
        attributes.Power = 0
        slots.Ring = 2
        effects.Warmth = { duration = "infinite", modifiers = [{ attribute = "Power", add_final = 8 }] }
        items.Band = { name = "Ember band", slot = "Ring", set = "Ember", stats = [{ attribute = "Power", add = 1 }] }
        sets.Ember = { bonuses = [{ pieces = 2, stats = [{ attribute = "Power", percent = 50 }] }] }
        titles.Slayer = { stats = [{ attribute = "Power", add = 4 }], effects = ["Warmth"] }
        "#,
    );
    for _ in 0..2 {
        let band = world.roll_item(names.id("Band"), hero).unwrap();
        world.equip(band).unwrap();
    }
    world.unlock_title(hero, names.id("Slayer")).unwrap();
    world.choose_title(hero, Some(names.id("Slayer"))).unwrap();
    assert_eq!(
        summary(&world.explain(hero, names.id("Power")).unwrap()),
        [
            ("Ember band", LineStatus::Active, num!(1)),
            ("Ember band", LineStatus::Active, num!(1)),
            ("Slayer", LineStatus::Active, num!(4)),
            ("Ember (2 pieces)", LineStatus::Active, num!(3)),
            ("Slayer: Warmth", LineStatus::Active, num!(8)),
        ]
    );
}

#[test]
fn a_hit_brings_in_the_modifiers_that_it_meets() {
    let (mut world, names, [mage, ghoul, wolf]) = start(
        r#"
        tags = ["Damage.Fire", "Undead"]
        attributes = { Power = 10, Spell = "Power * 2" }
        effects.Fireball = { tags = ["Damage.Fire"] }
        effects.Pyre = { duration = 1, modifiers = [{ attribute = "Power", add = 5, when = "hit.has(Damage.Fire)" }] }
        effects.Holy = { duration = 1, modifiers = [{ attribute = "Spell", percent = 50, when = "hit.target.has(Undead)" }] }
        "#,
    );
    world.add_tag(ghoul, names.id("Undead"), 1).unwrap();
    world.apply(names.effect("Pyre"), mage).unwrap();
    world.apply(names.effect("Holy"), mage).unwrap();
    let (spell, fireball) = (names.id("Spell"), Hit::new().effect(names.id("Fireball")).source(mage));
    for (hit, expected) in [
        (Hit::new(), num!(20)),
        (Hit::new().tag(names.id("Damage")), num!(20)),
        (Hit::new().tag(names.id("Damage.Fire")), num!(30)),
        (fireball.clone().target(wolf), num!(30)),
        (fireball.clone().target(ghoul), num!(45)),
    ] {
        assert_eq!(world.value_for_hit(mage, spell, &hit).unwrap(), expected, "{hit:?}");
        assert_eq!(world.explain_for_hit(mage, spell, &hit).unwrap().value, expected, "{hit:?}");
    }
    let explanation = world.explain_for_hit(mage, spell, &fireball.target(ghoul)).unwrap();
    assert_eq!(summary(&explanation), [("Holy", LineStatus::Active, num!(15))]);
    assert_eq!(world.value(mage, spell).unwrap(), num!(20));
}

#[test]
fn every_explanation_in_a_long_battle_adds_up_to_the_value() {
    let rules = battle::rules();
    let (mut world, mut chaos, mut lines) = (battle::builder(&rules).build().unwrap(), Chaos::new(3, 6), 0);
    for _ in 0..300 {
        (0..10).for_each(|_| _ = chaos.step(&mut world));
        // The lines of a value that saturates need not add up within a `Num`.
        let attributes = || rules.ids().filter(|&attribute| rules.name(attribute).unwrap() != "Huge");
        for (entity, attribute) in
            world.entities().flat_map(|entity| attributes().map(move |it| (entity, it)))
        {
            let explanation = world.explain(entity, attribute).unwrap();
            assert_eq!(explanation.value, world.value(entity, attribute).unwrap(), "{explanation}");
            lines += summary(&explanation).len();
        }
    }
    assert!(lines > 5_000, "only {lines} lines were seen");
}

#[test]
fn an_attribute_that_the_entity_lacks_is_said_to_be_absent() {
    let (mut world, names, [whole]) =
        start("attributes = { Hp = 1, Wit = { base = 5, absent = 2 } }\nkinds.rock.attributes = ['Hp']");
    let rock = world.spawn(names.id::<modstack::KindId>("rock")).unwrap();
    let [present, absent] = [whole, rock].map(|entity| world.explain(entity, names.id("Wit")).unwrap());
    assert_eq!((present.is_absent, absent.is_absent), (false, true));
    assert_eq!(absent.to_string(), "Wit 2\n  Absent    2  the entity lacks this attribute");
}
