//! The wording of evaluated tooltips.

use modstack::*;

use crate::rules;

struct Duel {
    rules: Rules,
    world: World,
    hero: Entity,
    foe: Entity,
}

fn duel(text: &str) -> Duel {
    let rules = rules(text);
    let mut world = World::new(&rules).unwrap();
    let [hero, foe] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
    Duel { rules, world, hero, foe }
}

#[track_caller]
fn reads(tooltip: Result<Description, Error>, lines: &[&str]) {
    let text = tooltip.unwrap().to_string();
    assert_eq!(text.lines().skip(1).map(|line| &line[2..]).collect::<Vec<_>>(), lines);
}

#[test]
fn what_is_not_known_is_put_in_words() {
    let Duel { rules, mut world, hero, foe } = duel(
        r#"
        effects.Bolt.modifiers = [{ attribute = "Damage", add = "(roll(2, 6) + source.Power / 2) * 100 / (100 + Armor)" }]
        abilities.Zap = { cost = { Mana = "20 + 5 * level" }, cooldown = 1.5, requires = "not has(State.Stunned)", target = ["Bolt"] }
        "#,
    );
    let zap = Topic::of(rules.ability("Zap").unwrap());
    world.set_base(foe, rules.attribute("Armor").unwrap(), 100).unwrap();
    world.add_tag(hero, rules.tag("State.Stunned").unwrap(), 1).unwrap();
    let damage = |topic| world.describe(topic).unwrap().lines_in("en").last().unwrap();
    assert_eq!(damage(zap.clone().by(hero).on(foe)), "Deals 3.5–8.5 Damage");
    reads(
        world.describe(zap.clone().by(hero).level(2)),
        &[
            "Level 2",
            "Costs 30 Mana",
            "Cooldown: 1.5 s",
            "Not while Stunned (not met)",
            "Deals 7–17 Damage (modified by the target's Armor)",
        ],
    );
    assert_eq!(
        damage(zap),
        "Deals Damage equal to 2–12 + 50% of your Power (modified by the target's Armor)"
    );
}

#[test]
fn an_active_effect_has_its_snapshots_stacks_and_time() {
    let Duel { rules, mut world, hero, foe } = duel(
        r#"
        [effects.Shell]
        duration = 10
        stacking = { limit = 3 }
        absorbs = { attribute = "Damage", amount = 40 }
        modifiers = [
          { attribute = "Armor", add = "floor(1395 * (1 + snapshot(source.Crit)))" },
          { attribute = "Crit", add = 0.25, when = "hit.target.has(Race.Ogre)" },
          { attribute = "Power", percent = -10, when = "Health < 500 and not has(Fire)" },
        ]
        "#,
    );
    world.apply(Application::of(rules.effect("Shell").unwrap()).source(hero).stacks(2), foe).unwrap();
    world.set_base(hero, rules.attribute("Crit").unwrap(), 1).unwrap();
    world.add_base(foe, rules.attribute("Damage").unwrap(), 15).unwrap();
    world.advance(4).unwrap();
    let shell = world.describe(world.effects(foe).unwrap().next().unwrap().handle);
    let looks: Vec<_> =
        shell.as_ref().unwrap().lines[..3].iter().map(|line| (line.tone, line.active)).collect();
    assert_eq!(looks, [(Tone::Good, true), (Tone::Good, true), (Tone::Bad, false)]);
    reads(
        shell,
        &[
            "+2928 Armor",
            "+50% Crit against Ogre targets",
            "-20% Power while Health is below 500 and the bearer is not Fire (inactive)",
            "Absorbs up to 25 Damage",
            "2 stacks",
            "Stacks up to 3 times",
            "6 s left",
        ],
    );
}

#[test]
fn a_trigger_says_its_share() {
    let rules = rules(
        r#"
        effects.Mend.modifiers = [{ attribute = "Healing", add = "arg(Size)" }]
        [effects.Leech]
        duration = "infinite"
        triggers = [
          { on = "dealt", attribute = "Damage", chance = 0.3, cooldown = 2, apply = "Mend", args = { Size = "amount * 0.2" } },
          { on = "taking", attribute = "Damage", when = "hit.has(Fire)", run = "amount = floor(amount * 1.5); amount -= 2" },
        ]
        "#,
    );
    reads(
        rules.describe(rules.effect("Leech").unwrap()),
        &[
            "After dealing Damage (30% chance), at most once every 2 s:",
            "  Restores Health equal to 20% of the Damage",
            "When taking Damage (Fire):",
            "  +50% Damage, rounded down",
            "  -2 Damage",
        ],
    );
}

#[test]
fn an_ability_has_its_charges_and_its_channel() {
    let Duel { rules, world, hero, .. } = duel(
        r#"
        effects.Hold = { duration = "arg(Time)", period = 0.5, execute_on_apply = false }
        effects.Hit.modifiers = [{ attribute = "Damage", add = "source.Power" }]
        abilities.Beam = { charges = "Power / 4", cooldown = 8, cast = "Hold", args = { Time = 3 }, pulse = [{ effect = "Hit", repeat = 2 }] }
        "#,
    );
    reads(
        world.describe(Topic::of(rules.ability("Beam").unwrap()).by(hero)),
        &["Cooldown: 8 s", "2 charges", "Channelled for 3 s", "Every 0.5 s:", "  Deals 10 Damage twice"],
    );
}

#[test]
fn a_copy_has_its_level_rolls_affixes_and_sockets() {
    let Duel { rules, mut world, hero, .. } = duel(
        r#"
        items.Ruby = { slot = "Gem", stats = [{ attribute = "Armor", add = "3 * level" }] }
        affixes.Keen = { pool = "Prefix", stats = [{ attribute = "Power", percent = [20, 20], local = true }] }
        [items.Axe]
        slot = "Hand"
        requires = "Power >= 4 * level"
        affixes = { Prefix = 1 }
        sockets = { Gem = 2 }
        stats = [{ attribute = "Power", add = [5, 9] }]
        "#,
    );
    let [axe, ruby] = ["Axe", "Ruby"].map(|name| rules.item(name).unwrap());
    reads(
        rules.describe(axe),
        &[
            "Hand",
            "Requires Power 4",
            "+5–9 Power",
            "1 random Prefix affix",
            "Empty Gem socket",
            "Empty Gem socket",
        ],
    );
    let axe = world.give_item(NewItem::of(axe).level(3).rolls([num!(8)]), hero).unwrap();
    let ruby = world.give_item(NewItem::of(ruby).level(2), hero).unwrap();
    world.socket(ruby, axe).unwrap();
    reads(
        world.describe(axe),
        &[
            "Hand",
            "Level 3",
            "Requires Power 12 (not met)",
            "+8 Power (5–9)",
            "Keen:",
            "  +20% Power on this item",
            "Ruby (Gem socket):",
            "  +6 Armor",
            "Empty Gem socket",
        ],
    );
}

#[test]
fn an_explanation_is_put_in_words() {
    let Duel { rules, mut world, hero, .. } = duel(
        r#"effects.Focus = { duration = 1, modifiers = [{ attribute = "Crit", add = 0.1 }, { attribute = "Crit", percent = 50, when = "has(Fire)" }] }"#,
    );
    world.apply(Application::of(rules.effect("Focus").unwrap()), hero).unwrap();
    let crit = world.explain(hero, rules.attribute("Crit").unwrap()).map(|it| it.describe());
    reads(crit, &["Crit: 15%", "Base: 5%", "Focus: +10%", "Focus: +50% (of its value) (inactive)"]);
}

#[test]
fn what_cannot_be_described_is_refused() {
    let Duel { rules, mut world, hero, .. } = duel("effects.A = {}");
    let topic = Topic::of(rules.effect("A").unwrap()).on(hero);
    assert_eq!(rules.describe(topic.clone()).unwrap_err().kind(), ErrorKind::Invalid);
    world.despawn(hero).unwrap();
    assert_eq!(world.describe(topic).unwrap_err().kind(), ErrorKind::Stale);
    assert!(crate::rules("effects.B = {}").describe(rules.effect("A").unwrap()).is_err());
}

#[test]
fn effects_that_apply_each_other_end_in_an_ellipsis() {
    let effect = |nth: usize| {
        let next = format!("\"E{}\", ", (nth + 1) % 6).repeat(20);
        format!("effects.E{nth} = {{ duration = 1, on_expire = [{next}] }}\n")
    };
    let rules = rules(&(0..6).map(effect).collect::<String>());
    let lines = rules.describe(rules.effect("E0").unwrap()).unwrap().lines;
    assert_eq!((lines.len(), lines[lines.len() - 1].phrase.key()), (limits::TOOLTIP_LINES + 1, "ellipsis"));
}

#[test]
fn the_deepest_formula_is_described() {
    let sum = vec!["Power"; limits::FORMULA_HEIGHT / 2].join(" - ");
    let rules = rules(&format!("effects.A.modifiers = [{{ attribute = 'Damage', add = '{sum}' }}]"));
    reads(rules.describe(rules.effect("A").unwrap()), &["Deals Damage equal to an amount based on Power"]);
}

#[test]
fn scripts_that_nest_within_each_other_end_in_an_ellipsis() {
    let effect = |nth: usize| {
        let [opening, closing] = ["if level > 0 { ", " }"].map(|it| it.repeat(limits::NESTING - 4));
        format!("effects.E{nth}.run = '{opening}apply(E{}, target){closing}'\n", nth + 1)
    };
    let rules = rules(&((0..4).map(effect).collect::<String>() + "effects.E4 = {}"));
    reads(rules.describe(rules.effect("E0").unwrap()), &["…"]);
}
