//! State follows what a thing is when a patch moves it, and is whole before anything reads it.

use modstack::*;

use crate::scene::{effect_names, loaded, value};

pub fn start(content: &str) -> (World, Entity) {
    let mut world = World::new(&Rules::parse(content).unwrap()).unwrap();
    let kind = world.rules().ids::<KindId>().next();
    let hero = world.spawn(kind.map_or(Spawn::any(), Spawn::of)).unwrap();
    (world, hero)
}

pub fn apply(world: &mut World, effect: &str, source: Entity, target: Entity) {
    world.apply(Application::of(world.rules().effect(effect).unwrap()).source(source), target).unwrap();
}

fn wear(world: &mut World, wearer: Entity, item: &str, rolls: &[i32]) -> ItemHandle {
    let rolls: Vec<_> = rolls.iter().map(|&roll| Num::from(roll)).collect();
    let copy = world.make_item(world.rules().item(item).unwrap(), wearer, &rolls).unwrap();
    world.equip(copy).unwrap();
    copy
}

fn values<const N: usize>(world: &World, entity: Entity, names: [&str; N]) -> [i64; N] {
    names.map(|name| value(world, entity, name).to_int())
}

/// Reloads, and checks that a load agrees and that the world opens its own save. Returns the misfits.
fn patch(world: &mut World, content: &str) -> String {
    let rules = Rules::parse(content).unwrap();
    let (by_load, _) = loaded(&rules, &world.save(), Misfits::Drop).unwrap();
    let report = world.reload(&rules, Misfits::Drop).unwrap();
    world.validate().unwrap();
    assert_eq!(by_load.diff(world), None);
    assert_eq!(loaded(&rules, &world.save(), Misfits::Refuse).unwrap().0.diff(world), None);
    report.to_string()
}

const MIGHT: &str = "attributes = { Might = 10, Attack = 10, Luck = 1 }\nslots.Hand = 2
    effects.Fury = { duration = 60, modifiers = [{ attribute = 'Attack', add = 'Might * 0.5' }] }\n";

#[test]
fn a_cycle_beside_a_new_snapshot_is_a_misfit() {
    let content = |add| {
        format!(
            "{MIGHT}effects.Focus = {{ duration = 60, modifiers = [{{ attribute = 'Might', add = {add} }}] }}"
        )
    };
    let (mut world, hero) = start(&content("5"));
    ["Fury", "Focus"].into_iter().for_each(|effect| apply(&mut world, effect, hero, hero));
    let report = patch(&mut world, &content("'Attack * 0.1 + snapshot(Luck)'"));
    assert!(report.starts_with("the effect `Focus` cannot stay"), "{report}");
    assert_eq!(values(&world, hero, ["Might", "Attack"]), [10, 15]);
}

#[test]
fn what_holds_an_effect_that_would_close_a_cycle_is_taken_off() {
    let cases = [
        ("items.Axe = { slot = 'Hand', stats = [STAT] }\ntitles.Sir = {}", "the item `Axe` is taken off"),
        ("items.Axe.slot = 'Hand'\ntitles.Sir.stats = [STAT]", "the title `Sir` is taken off"),
        (
            "items.Axe = { slot = 'Hand', set = 'War' }\ntitles.Sir = {}\nsets.War.bonuses = [{ pieces = 1, stats = [STAT] }]",
            "the item `Axe` is taken off",
        ),
    ];
    for (gear, message) in cases {
        let content = |add| {
            MIGHT.to_owned() + &gear.replace("STAT", &format!("{{ attribute = 'Might', add = {add} }}"))
        };
        let (mut world, hero) = start(&content("5"));
        apply(&mut world, "Fury", hero, hero);
        let (axe, sir) = (wear(&mut world, hero, "Axe", &[]), world.rules().title("Sir").unwrap());
        world.unlock_title(hero, sir).unwrap();
        world.choose_title(hero, Some(sir)).unwrap();
        let exported = world.export(hero).unwrap();
        let report = patch(&mut world, &content("'Attack * 0.5'"));
        assert!(report.starts_with(message), "{report}");
        assert_eq!(world.item(axe).unwrap().position.is_none(), message.contains("Axe"));
        assert_eq!(world.title(hero).unwrap().is_none(), message.contains("Sir"));
        let (twin, on_import) = world.import(&exported, Misfits::Drop).unwrap();
        assert_eq!(on_import.to_string(), report);
        assert_eq!([hero, twin].map(|it| values(&world, it, ["Might", "Attack"])), [[10, 15]; 2]);
        world.validate().unwrap();
    }
}

#[test]
fn a_kinds_new_effect_outranks_an_applied_one() {
    let content = |held| {
        format!("{MIGHT}kinds.hero.effects = [{held}]
            effects.Born = {{ duration = 'infinite', modifiers = [{{ attribute = 'Might', add = 'Attack' }}] }}")
    };
    let (mut world, hero) = start(&content(""));
    apply(&mut world, "Fury", hero, hero);
    assert!(patch(&mut world, &content("'Born'")).starts_with("the effect `Fury` cannot stay"));
    assert_eq!(effect_names(&world, hero), ["Born"]);
}

#[test]
fn a_depleted_trigger_sees_the_duration_and_the_absorb_that_the_same_patch_adds() {
    let content = |keys| {
        format!(
            "attributes = {{ Most = 10, Seen = 0, Hp = {{ pool = true, max = 'Most' }}, Damage.drains = ['Hp'] }}
            effects.Note.modifiers = [{{ attribute = 'Seen', add = 'arg(Left)' }}]
            [effects.Ward]
            {keys}
            [[effects.Ward.triggers]]
            on = 'depleted'
            attribute = 'Hp'
            apply = 'Note'
            args.Left = 'remaining(Ward) + absorb_left(Ward)'"
        )
    };
    let (mut world, hero) = start(&content("duration = 'infinite'"));
    apply(&mut world, "Ward", hero, hero);
    let keys = "duration = 3
        absorbs = { attribute = 'Damage', amount = 40 }
        modifiers = [{ attribute = 'Most', override = 0 }]";
    patch(&mut world, &content(keys));
    assert_eq!(values(&world, hero, ["Hp", "Seen"]), [0, 43]);
}

#[test]
fn stacks_get_a_new_duration_even_if_the_patch_sets_off_a_trigger_that_spends_one() {
    let content = |keys| {
        format!(
            "tags = ['Turn']\nattributes = {{ Most = 10, Hp = {{ pool = true, max = 'Most' }} }}
            effects.Ward = {{ {keys}, triggers = [{{ on = 'depleted', attribute = 'Hp', consume = 1 }}] }}"
        )
    };
    let timed =
        "duration = 3, stacking.duration = 'independent', modifiers = [{ attribute = 'Most', override = 0 }]";
    for keys in [timed.to_owned(), format!("{timed}, clock = 'Turn'")] {
        let (mut world, hero) = start(&content("duration = 'infinite', stacking = {}".to_owned()));
        (0..3).for_each(|_| apply(&mut world, "Ward", hero, hero));
        patch(&mut world, &content(keys));
        let ward = world.effects(hero).unwrap().next().unwrap();
        assert_eq!((ward.stacks, ward.remaining), (2, Some(num!(3))));
    }
}

#[test]
fn a_new_snapshot_reads_the_whole_world() {
    let content = |power, boost| {
        format!("attributes = {{ Power = 10, Luck = 5, Hp = {{ pool = true, max = 1000 }} }}\nslots.Hand = 1
            items.Staff = {{ slot = 'Hand', stats = [{{ attribute = 'Power', add = 65 }}] }}
            effects.Trance = {{ duration = 60, while = 'Luck > 0', modifiers = [{{ attribute = 'Power', add = 20 }}] }}
            effects.Boost = {{ duration = 60, modifiers = [{{ attribute = 'Power', add = '{boost}' }}] }}
            [effects.Burn]\nduration = 60\nperiod = 1\nexecute_on_apply = false
            modifiers = [{{ attribute = 'Hp', add = '-{power}' }}]")
    };
    let (mut world, first) = start(&content("source.Power", "Luck"));
    let [mage, second] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
    [first, second].into_iter().for_each(|victim| apply(&mut world, "Burn", mage, victim));
    wear(&mut world, mage, "Staff", &[]);
    ["Trance", "Boost"].into_iter().for_each(|effect| apply(&mut world, effect, mage, mage));
    assert_eq!(patch(&mut world, &content("snapshot(source.Power)", "snapshot(Luck)")), "");
    world.advance(1).unwrap();
    assert_eq!([first, second].map(|victim| value(&world, victim, "Hp")), [num!(900); 2]);
}

#[test]
fn a_pool_follows_only_the_max_that_it_ends_up_with() {
    let content = |add| {
        format!(
            "attributes = {{ MaxHp = 100, Hp = {{ pool = 'clamp', max = 'MaxHp' }} }}
            effects.Giant = {{ duration = 60, modifiers = [{{ attribute = 'MaxHp', add = '{add}' }}] }}"
        )
    };
    let (mut world, hero) = start(&content("100"));
    apply(&mut world, "Giant", hero, hero);
    world.set_base(hero, world.rules().attribute("Hp").unwrap(), 180).unwrap();
    patch(&mut world, &content("snapshot(MaxHp)"));
    assert_eq!(values(&world, hero, ["MaxHp", "Hp"]), [200, 180]);
}

fn passive(triggers: &[&str]) -> String {
    format!("attributes = {{ Level = 20, Gold = 0, Gems = 0, Hp = {{ pool = true, max = 100 }}, Dmg.drains = ['Hp'] }}
        effects.Hit.modifiers = [{{ attribute = 'Dmg', add = 1 }}]
        effects.Pay.modifiers = [{{ attribute = 'Gold', add = 1 }}]
        effects.Gem.modifiers = [{{ attribute = 'Gems', add = 1 }}]
        effects.Passive = {{ duration = 'infinite', triggers = [{}] }}", triggers.join(", "))
}

#[test]
fn a_cooldown_stays_with_its_trigger() {
    let taken = |apply, cooldown| {
        format!("{{ on = 'taken', attribute = 'Dmg', apply = '{apply}', cooldown = {cooldown} }}")
    };
    let (pay, slower, gem, quick) = (taken("Pay", 600), taken("Pay", 900), taken("Gem", 1), taken("Pay", 1));
    let cases: [(&[&str], _); 4] = [
        (&[&gem, &pay], [1, 1]),
        (&[&gem, &slower], [1, 1]),
        (&[&gem], [1, 1]),
        (&[&quick, &slower], [2, 0]),
    ];
    for (after, expected) in cases {
        let (mut world, hero) = start(&passive(&[&pay]));
        ["Passive", "Hit"].into_iter().for_each(|effect| apply(&mut world, effect, hero, hero));
        assert_eq!(patch(&mut world, &passive(after)), "");
        world.advance(5).unwrap();
        apply(&mut world, "Hit", hero, hero);
        assert_eq!(values(&world, hero, ["Gold", "Gems"]), expected, "{after:?}");
    }
}

#[test]
fn a_rise_that_has_fired_does_not_fire_again() {
    let rise = |apply, level| format!("{{ on = 'rise', when = 'Level >= {level}', apply = '{apply}' }}");
    let (pay, far, gem, moved, far_moved) =
        (rise("Pay", 10), rise("Pay", 50), rise("Gem", 15), rise("Pay", 12), rise("Pay", 55));
    let cases: [(&[&str], _); 4] = [
        (&[&gem, &pay], [1, 1]),
        (&[&far, &pay], [1, 0]),
        (&[&far_moved, &moved], [1, 0]),
        (&[&moved, &far, &pay], [2, 0]),
    ];
    for (after, expected) in cases {
        let (mut world, hero) = start(&passive(&[&pay, &far]));
        apply(&mut world, "Passive", hero, hero);
        assert_eq!(patch(&mut world, &passive(after)), "");
        assert_eq!(values(&world, hero, ["Gold", "Gems"]), expected, "{after:?}");
    }
}

#[test]
fn triggers_are_found_through_renames() {
    let rise = |when| format!("{{ on = 'rise', when = '{when} > 5', apply = 'Pay' }}");
    let (mut world, hero) = start(&passive(&[&rise("Level"), &rise("Gems")]));
    apply(&mut world, "Passive", hero, hero);
    let renamed = passive(&[&rise("Gems"), &rise("Level")])
        .replace("Level", "Rank")
        .replace("Gems", "Jade")
        .replace("Pay", "Wage");
    let renames = "\n[renames]\nattributes = { Level = 'Rank', Gems = 'Jade' }\neffects.Pay = 'Wage'";
    assert_eq!(patch(&mut world, &(renamed + renames)), "");
    assert_eq!(value(&world, hero, "Gold"), num!(1));
}

#[test]
fn a_roll_stays_with_its_stat_whatever_its_range_becomes() {
    let content = |stats: &[&str]| {
        let stats: Vec<_> =
            stats.iter().map(|stat| format!("{{ attribute = 'Might', add = {stat} }}")).collect();
        format!("{MIGHT}items.Axe = {{ slot = 'Hand', stats = [{}] }}", stats.join(", "))
    };
    let (small, large) = ("[1, 10]", "[100, 200], when = 'Luck > 5'");
    let cases: [(&[&str], &[i32]); 5] = [
        (&[large, small], &[150, 7]),
        (&["[100, 120], when = 'Luck > 6'", "[1, 5]"], &[150, 7]),
        (&["[100, 200]", "[1, 10], when = 'Luck > 5'"], &[150, 7]),
        (&["[20, 30]", small, large], &[20, 7, 150]),
        (&[large], &[150]),
    ];
    for (after, expected) in cases {
        let (mut world, hero) = start(&content(&[small, large]));
        let axe = wear(&mut world, hero, "Axe", &[7, 150]);
        assert_eq!(patch(&mut world, &content(after)).is_empty(), after.len() > 1);
        assert!(world.item_rolls(axe).unwrap().eq(expected.iter().map(|&it| Num::from(it))), "{after:?}");
    }
}

#[test]
fn a_set_bonus_keeps_its_effects_wherever_it_is_listed() {
    let content = |bonuses| {
        let rise = "{ on = 'rise', when = 'Level > 1', apply = 'Pay' }";
        passive(&[rise])
            + &format!(
                "\nslots.Hand = 2\nitems.Axe = {{ slot = 'Hand', set = 'War' }}\nsets.War.bonuses = [{bonuses}]"
            )
    };
    let stat = "stats = [{ attribute = 'Level', add = 1 }]";
    for after in [
        format!("{{ pieces = 2, {stat} }}, {{ pieces = 1, effects = ['Passive'] }}"),
        format!("{{ pieces = 2, {stat}, effects = ['Passive'] }}, {{ pieces = 1, effects = [] }}"),
    ] {
        let (mut world, hero) =
            start(&content(format!("{{ pieces = 1, effects = ['Passive'] }}, {{ pieces = 2, {stat} }}")));
        (0..2).for_each(|_| _ = wear(&mut world, hero, "Axe", &[]));
        assert_eq!(patch(&mut world, &content(after)), "");
        assert_eq!(values(&world, hero, ["Gold", "Level"]), [1, 21]);
    }
}

#[test]
fn a_kinds_tags_are_the_same_by_any_road() {
    let (mut world, hero) = start("tags = ['Old', 'Gone', 'New']\nkinds.hero.tags = ['Old', 'Gone']");
    ["Old", "New"]
        .into_iter()
        .for_each(|tag| world.add_tag(hero, world.rules().tag(tag).unwrap(), 2).unwrap());
    let exported = world.export(hero).unwrap();
    assert_eq!(patch(&mut world, "tags = ['Old', 'New']\nkinds.hero.tags = ['New']"), "");
    let (twin, _) = world.import(&exported, Misfits::Refuse).unwrap();
    let counts = |it| ["Old", "New"].map(|tag| world.tag_count(it, world.rules().tag(tag).unwrap()).unwrap());
    assert_eq!([hero, twin].map(counts), [[2, 3]; 2]);
}
