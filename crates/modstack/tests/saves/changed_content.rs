use modstack::*;

use crate::scene::*;

#[test]
fn added_and_rebalanced_content_needs_no_consent() {
    let Scene { world, hero, ring, .. } = scene();
    let rules = edited(&[
        ("[attributes]", "[attributes]\nAgility = 3\nAir = { pool = true, max = 8, base = \"Agility\" }"),
        ("\"Power\", \"Damage\"", "\"Agility\", \"Air\", \"Power\", \"Damage\""),
        ("Vitality * 10", "Vitality * 20"),
        ("add = 2 }", "add = 4 }"),
        ("add = [1, 9]", "add = [5, 9]"),
    ]);
    let (world, report) = loaded(&rules, &world.save(), Misfits::Refuse).unwrap();
    assert_eq!(report.misfits(), []);
    assert_eq!((value(&world, hero, "Agility"), value(&world, hero, "Air")), (num!(3), num!(3)));
    assert_eq!(value(&world, hero, "Health"), num!(390), "it keeps its ratio");
    assert_eq!(value(&world, hero, "Power"), num!(41));
    assert_eq!(world.item_rolls(ring).unwrap().next(), Some(num!(4)));
}

#[test]
fn renamed_things_keep_their_state() {
    let Scene { world: old, hero, guild, burning, bolt, .. } = scene();
    let renames = "[renames]\nattributes.Power = \"Force\"\neffects.Burning = \"Ablaze\"\nitems.Band = \"Hoop\"\n[relations]";
    let rules = edited(&[
        ("Power", "Force"),
        ("effects.Burning", "effects.Ablaze"),
        ("Band", "Hoop"),
        ("[relations]", renames),
    ]);
    let (mut world, _) = loaded(&rules, &old.save(), Misfits::Refuse).unwrap();
    assert_eq!(value(&world, hero, "Force"), num!(31.4));
    assert_eq!(world.effect(burning).unwrap().effect, rules.effect("Ablaze").unwrap());
    let before = value(&world, guild, "Health");
    world.launch(bolt, guild).unwrap();
    assert_eq!(before - value(&world, guild, "Health"), num!(20));
}

#[test]
fn rolls_follow_their_stats_when_those_are_reordered() {
    let Scene { world, hero, ring, .. } = scene();
    let first = "  { attribute = \"Vitality\", add = [1, 9] },\n";
    let last = "count = [1, 3] },\n";
    let rules = edited(&[
        (first, ""),
        (last, &format!("{last}{first}{{ attribute = \"Vitality\", add_final = [0, 5] }}")),
    ]);
    let (world, _) = loaded(&rules, &world.save(), Misfits::Refuse).unwrap();
    assert_eq!(world.item_rolls(ring).unwrap().collect::<Vec<_>>(), [20, 1, 4, 0].map(Num::from));
    assert_eq!(value(&world, hero, "Vitality"), num!(20));
}

#[test]
fn dropping_anything_needs_consent_and_is_reported() {
    let cases: [(&[(&str, &str)], &str); 9] = [
        (&[("effects.Burning", "effects.Other")], "the effect `Burning` is no longer defined"),
        (&[("items.Band", "items.Other")], "the item `Band` is no longer defined (3 times)"),
        (
            &[("Ring = 2", "Ring = 1")],
            "the item `Band` no longer has a place to be worn, and is only carried",
        ),
        (
            &[("count = [1, 3]", "count = 1")],
            "the item `Band` no longer has a stat that was rolled (3 times)",
        ),
        (&[("limit = 5", "limit = 2")], "the effect `Frenzy` now has a lower stack limit"),
        (
            &[("Vitality = 10", "Vitality = \"5 + 5\"")],
            "the attribute `Vitality` no longer has a stored base (3 times)",
        ),
        (&[("arg(Bonus, 0)", "arg(Other)")], "the effect `Burning` now needs an arg that it was not given"),
        (&[("guild", "clan")], "the relation `guild` is no longer defined"),
        (&[("titles.Hero", "titles.Other")], "the title `Hero` is no longer defined"),
    ];
    let save = scene().world.save();
    for (edits, message) in cases {
        let rules = edited(edits);
        let error = loaded(&rules, &save, Misfits::Refuse).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Incompatible);
        assert!(error.to_string().contains(message), "{error}");
        let (mut world, report) = loaded(&rules, &save, Misfits::Drop).unwrap();
        assert_eq!(report.to_string(), message);
        world.advance(50).unwrap();
        assert_eq!(loaded(&rules, &world.save(), Misfits::Refuse).unwrap().0.diff(&world), None);
    }
}

#[test]
fn an_effect_that_would_now_close_a_cycle_is_a_misfit() {
    let rules = edited(&[("add = 2 }", "add = \"guild.Might\" }")]);
    let (_, report) = loaded(&rules, &scene().world.save(), Misfits::Drop).unwrap();
    let [misfit] = report.misfits() else { panic!("{report}") };
    assert_eq!(misfit.name, "Frenzy");
    assert!(misfit.message.contains("sum(guild, Power)"), "{misfit}");
}

#[test]
fn a_reload_rebuilds_generated_effects_and_keeps_live_state() {
    let Scene { mut world, hero, guild, burning, .. } = scene();
    let (power, left) = (world.rules().attribute("Power").unwrap(), world.effect(burning).unwrap().remaining);
    world.set_base(guild, power, 1).unwrap();
    let rules = edited(&[
        ("Power = 10", "Power = 12"),
        ("add = 3 }] }]", "add = 5 }] }, { pieces = 1, effects = [\"Regeneration\"] }]"),
        ("tags = [\"Class.Mage\"]", "tags = [\"Class.Mage\", \"Event\"]"),
    ]);
    world.reload(&rules, Misfits::Refuse).unwrap();
    assert_eq!(world.value(hero, power).unwrap(), num!(37.8), "(12 + 5 + 6) × 1.6 + 1");
    assert_eq!(world.base(guild, power).unwrap(), num!(1));
    assert_eq!(world.effect(burning).unwrap().remaining, left);
    assert_eq!(effect_names(&world, hero), ["Regeneration", "Burning", "Frenzy", "Regeneration"]);
    assert!(world.has_tag(hero, rules.tag("Event").unwrap()).unwrap());
    assert!(
        world
            .drain_events()
            .any(|event| matches!(event, Event::ValueChanged { after: to, .. } if to == num!(37.8)))
    );
}

#[test]
fn a_reload_that_changes_names_makes_old_ids_errors_and_says_so() {
    let Scene { mut world, hero, .. } = scene();
    let power = world.rules().attribute("Power").unwrap();
    world.reload(&edited(&[("[attributes]", "[attributes]\nLuck = 1")]), Misfits::Refuse).unwrap();
    assert_eq!(world.value(hero, power).unwrap_err().kind(), ErrorKind::ForeignId);
    assert!(matches!(world.drain_events().next(), Some(Event::RulesReloaded { ids_changed: true, .. })));
}

#[test]
fn a_refused_reload_leaves_the_old_rules_in_force() {
    let Scene { mut world, .. } = scene();
    let before = (world.rules().fingerprint(), world.state_hash());
    let native = "[calculations]\nLuck = { native = true, reads = [] }\n[relations]";
    for (edit, kind) in [
        (("titles.Hero", "titles.Other"), ErrorKind::Incompatible),
        (("[relations]", native), ErrorKind::MissingNative),
    ] {
        assert_eq!(world.reload(&edited(&[edit]), Misfits::Refuse).unwrap_err().kind(), kind);
        assert_eq!((world.rules().fingerprint(), world.state_hash()), before);
    }
}

#[test]
fn an_effect_gets_the_clocks_that_it_has_gained() {
    let content = |keys: &str| {
        let text = format!(
            "attributes.Gold = 0\n[effects.Tax]\n{keys}\nmodifiers = [{{ attribute = \"Gold\", add = 1 }}]"
        );
        Rules::parse(&text).unwrap()
    };
    let mut world = World::new(&content("duration = \"infinite\"")).unwrap();
    let tax =
        world.apply(Application::of(world.rules().effect("Tax").unwrap()), Entity::GLOBAL).unwrap().unwrap();
    world.reload(&content("duration = 3\nperiod = 1"), Misfits::Refuse).unwrap();
    world.advance(10).unwrap();
    assert_eq!(value(&world, Entity::GLOBAL, "Gold"), num!(3));
    assert_eq!(world.effect(tax).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn a_full_event_queue_still_tells_of_each_reload() {
    let rules = Rules::parse("effects.Ping = {}").unwrap();
    let mut world = World::builder(&rules).event_limit(2).build().unwrap();
    let hero = world.spawn(Spawn::any()).unwrap();
    for (pings, content) in [(5, "effects.Ping = {}"), (1, "effects = { Ping = {}, Pong = {} }")] {
        (0..pings)
            .for_each(|_| _ = world.apply(Application::of(rules.effect("Ping").unwrap()), hero).unwrap());
        world.reload(&Rules::parse(content).unwrap(), Misfits::Refuse).unwrap();
    }
    let events: Vec<_> = world.drain_events().collect();
    let is_right = matches!(
        events[..],
        [
            Event::EffectApplied { .. },
            Event::EffectApplied { .. },
            Event::RulesReloaded { ids_changed: false, .. },
            Event::RulesReloaded { ids_changed: true, .. },
            Event::Dropped { count: 4, .. },
        ]
    );
    assert!(is_right, "{events:?}");
}
