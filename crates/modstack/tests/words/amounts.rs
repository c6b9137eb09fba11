//! Amounts in words and ranges say nothing false.

use modstack::*;

use crate::rules;

fn lines(effect: &str) -> Vec<String> {
    let rules = rules(&format!("[effects.A]\n{effect}"));
    rules.describe(rules.effect("A").unwrap()).unwrap().lines_in("en").collect()
}

#[test]
fn worded_arithmetic_keeps_its_brackets() {
    for (formula, words) in [
        ("100 / (Power * 2)", "100 ÷ (2 × Power)"),
        ("100 / Power * 2", "2 × 100 ÷ Power"),
        ("100 / (Power * Armor)", "100 ÷ (Power × Armor)"),
        ("100 / (Power / Armor)", "100 ÷ (Power ÷ Armor)"),
        ("100 / (Power / 2)", "100 ÷ (50% of Power)"),
        ("Power * Armor + 1", "1 + Power × Armor"),
        ("Power * max(Armor, 3)", "Power × (Armor (at least 3))"),
        ("Power + min(Armor, 3)", "Power + (Armor (at most 3))"),
        ("min(Power + Armor, 3)", "(Power + Armor) (at most 3)"),
        ("min(2 * Armor, 3)", "(2 × Armor) (at most 3)"),
        ("2 * min(Armor, 3)", "2 × (Armor (at most 3))"),
        ("min(Armor, 3)", "Armor (at most 3)"),
        ("Power + floor(Armor / 2)", "Power + (50% of Armor, rounded down)"),
        ("floor(Power + Armor / 2)", "(Power + 50% of Armor), rounded down"),
        ("min(Power, Armor) - 1", "(the lesser of Power and Armor) - 1"),
    ] {
        let lines = lines(&format!("modifiers = [{{ attribute = 'Damage', add = '{formula}' }}]"));
        assert_eq!(lines, [format!("Deals Damage equal to {words}")], "{formula}");
    }
}

#[test]
fn a_roll_that_is_read_twice_has_its_true_range() {
    let rolled = "target.Damage += roll(1, 10)";
    for (hit, trigger, range) in [
        (rolled, "run = 'amount -= amount / 2'", "0.5–5"),
        (rolled, "when = 'amount > 5', run = 'amount = 5'", "1–5"),
        (rolled, "run = 'if amount == 4 { amount *= 5 }'", "1–20"),
        ("target.Damage += roll(2, 6) / 3 + 1", "when = 'amount > 3', run = 'amount -= 2'", "1.33–3"),
        ("let d = roll(1, 10); target.Damage += d - d * 0.5", "run = 'amount += 0'", "0.5–5"),
        // Too many outcomes to follow, so it is only sure to hold the truth.
        ("target.Damage += roll(1, 1000)", "when = 'amount > 5', run = 'amount = 5'", "1–1000"),
    ] {
        let rules = rules(&format!(
            "effects.Hit.run = '{hit}'
             effects.Guard = {{ duration = 9, triggers = [{{ on = 'taking', attribute = 'Damage', {trigger} }}] }}"
        ));
        let mut world = World::new(&rules).unwrap();
        let [hero, foe] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
        world.apply(Application::of(rules.effect("Guard").unwrap()), foe).unwrap();
        let tooltip = world.describe(Topic::of(rules.effect("Hit").unwrap()).by(hero).on(foe)).unwrap();
        assert_eq!(tooltip.lines_in("en").last().unwrap(), format!("Deals {range} Damage"), "{trigger}");
    }
}

#[test]
fn a_vague_amount_has_a_direction_only_if_that_is_known() {
    for (size, verb, tone) in [
        ("multiply_compound = '1 - source.Power / 100'", "changed", Tone::Neutral),
        ("add = 'ln(source.Power)'", "changed", Tone::Neutral),
        ("add = 'source.Power * source.Power * source.Power * source.Power'", "increased", Tone::Good),
        ("add = '-(source.Power * source.Power * source.Power * source.Power)'", "reduced", Tone::Bad),
    ] {
        let rules = rules(&format!(
            "effects.Slow = {{ duration = 5, stacking = {{ limit = 3 }}, modifiers = [{{ attribute = 'Armor', {size} }}] }}
             abilities.Frost.target = [{{ effect = 'Slow', stacks = 2 }}]"
        ));
        let tooltip = rules.describe(rules.ability("Frost").unwrap()).unwrap();
        let line = tooltip.lines_in("en").nth(1).unwrap().replace(" (multiplicative)", "");
        assert_eq!(
            (line, tooltip.lines[1].tone),
            (format!("Armor {verb} by an amount based on your Power"), tone)
        );
    }
}

#[test]
fn a_share_of_a_percentage_differs_from_points() {
    let lines = lines(
        "duration = 1\nmodifiers = [{ attribute = 'Crit', add = 0.25 }, { attribute = 'Crit', percent = 25 }, { attribute = 'Power', percent = 25 }]",
    );
    assert_eq!(lines[..3], ["+25% Crit", "+25% Crit (of its value)", "+25% Power"]);
}

#[test]
fn a_modifier_that_can_change_nothing_has_no_line() {
    let rules = rules(
        "effects.A = { duration = 1, modifiers = [{ attribute = 'Power', add = 'level - 1' }, { attribute = 'Power', add = 'Armor' }] }",
    );
    let mut world = World::new(&rules).unwrap();
    let hero = world.spawn(Spawn::any()).unwrap();
    let tooltip = world.describe(Topic::of(rules.effect("A").unwrap()).on(hero)).unwrap();
    assert_eq!(tooltip.lines_in("en").collect::<Vec<_>>(), ["+0 Power", "Lasts 1 s"]);
}

#[test]
fn what_follows_an_early_return_is_the_other_case() {
    assert_eq!(
        lines("run = 'if has(Fire) { target.Damage += 1; target.Mana -= 1; return }; target.Damage += 2'"),
        ["If the bearer is Fire:", "Deals 1 Damage", "-1 Mana", "Otherwise:", "Deals 2 Damage"]
    );
    assert_eq!(
        lines("run = 'if has(Fire) { return }; target.Damage += 2'"),
        ["Deals 2 Damage if the bearer is not Fire"]
    );
}

#[test]
fn a_wait_on_a_clock_and_a_negative_cost_are_put_in_words() {
    let rules = rules(
        "tags = ['Turn.End']
         effects.Chant = { duration = 2, clock = 'Turn.End' }
         abilities.Rest = { cost = { Mana = -10 }, cooldown = 3, clock = 'Turn.End', cast = 'Chant' }
         abilities.Sip.cost = { Mana = -10 }",
    );
    assert_eq!(
        rules.describe(rules.ability("Rest").unwrap()).unwrap().lines_in("en").collect::<Vec<_>>(),
        ["Restores 10 Mana", "Cooldown: until the 3rd Turn End", "Cast time: until the 2nd Turn End"]
    );
    let (mut world, mana) = (World::new(&rules).unwrap(), rules.attribute("Mana").unwrap());
    let hero = world.spawn(Spawn::any()).unwrap();
    world.set_base(hero, mana, 5).unwrap();
    world.use_ability(hero, rules.ability("Sip").unwrap(), None).unwrap();
    assert_eq!(world.value(hero, mana).unwrap(), num!(15));
}

#[test]
fn a_native_calculation_gives_its_number_with_or_without_reads() {
    for reads in ["[]", "['Power']"] {
        let rules = rules(&format!(
            "calculations.Blow = {{ native = true, reads = {reads} }}
            effects.A.modifiers = [{{ attribute = 'Damage', add = 'calc(Blow)' }}]"
        ));
        let mut world =
            World::builder(&rules).calculation("Blow", |it| it.level() * num!(7)).build().unwrap();
        let hero = world.spawn(Spawn::any()).unwrap();
        let described = world.describe(Topic::of(rules.effect("A").unwrap()).by(hero).on(hero)).unwrap();
        assert_eq!(Vec::from_iter(described.lines_in("en")), ["Deals 7 Damage"], "{reads}");
    }
}
