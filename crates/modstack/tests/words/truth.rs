//! On random content, the numbers in a tooltip are those that using or applying the thing then gives.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use modstack::*;

const CASES: u64 = 150;

/// A formula over `leaves`, which is rarely negative or huge.
fn formula(rng: &mut Rng, leaves: &[&str], depth: u32) -> String {
    if depth == 0 || rng.u32(..5) == 0 {
        return if rng.u32(..4) == 0 {
            format!("{}", f64::from(rng.u32(1..40)) / 4.0)
        } else {
            leaves[rng.usize(..leaves.len())].into()
        };
    }
    let [a, b, c] = [(); 3].map(|()| formula(rng, leaves, depth - 1));
    match rng.u32(..13) {
        0 | 1 => format!("({a} + {b})"),
        2 => format!("abs({a} - {b})"),
        3 => format!("({a} * {b} / 7)"),
        4 => format!("({a} / (1 + {b}))"),
        5 => format!("min({a}, {b})"),
        6 => format!("max({a}, {b})"),
        7 => format!("floor({a})"),
        8 => format!("if({a} > {b}, {c}, 3)"),
        9 => format!("curve(Hill, {a})"),
        10 => format!("calc(Blend, {a}, {b})"),
        11 => format!("mod({a}, 5)"),
        _ => format!("sqrt({a})"),
    }
}

/// An ability whose first effect deals damage, past triggers of both sides, and whose second lasts and ticks.
fn game(rng: &mut Rng) -> String {
    let lasting =
        ["source.Power", "snapshot(source.Power)", "snapshot(Power)", "Power", "level", "arg(Size)"];
    let dice: &[_] = if rng.bool() { &["roll(2, 6)", "random()", "if(chance(0.5), 2, 9)"] } else { &[] };
    let executed = [&lasting[..], dice, &["if(hit.has(Fire), 5, 1)"]].concat();
    let [cost, cooldown, size] = [(); 3].map(|()| formula(rng, &["Power", "target.Power", "level"], 2));
    let [duration, magnitude, shield] = [(); 3].map(|()| formula(rng, &lasting, 3));
    let [first, second, tick] = [(); 3].map(|()| formula(rng, &executed, 3));
    let [boost, guard] =
        [(); 2].map(|()| formula(rng, &["amount", "Power", "hit.source.Power", "stacks"], 2));
    let blow = match rng.u32(..3) {
        0 => format!("modifiers = [{{ attribute = 'Damage', add = '1 + {first}' }}]"),
        1 => format!(
            "run = 'let x = 1 + {first}; if {second} > 6 {{ x *= 2 }} else {{ x += 1 }}; target.Damage += x'"
        ),
        _ => format!(
            "run = 'target.Damage += 1 + {first}'\nscoped = [{{ read = 'source.Power', percent = 50 }}]"
        )
        .replace("+= 1 +", "+= source.Power +"),
    };
    let op = ["add", "add_final", "multiply_additive", "multiply_compound", "divide_additive", "override"]
        [rng.usize(..6)];
    let [stacks, priority] = [rng.u32(1..4), rng.u32(..3)];
    let (tag, chance) = (["Fire", "Race"][rng.usize(..2)], ["1", "0.5"][rng.usize(..2)]);
    format!(
        r#"
        curves.Hill = [[0, 1], [5, 12], [20, 4]]
        calculations.Blend = {{ takes = ["a", "b"], formula = "(a + 2 * b) / 3" }}
        [abilities.Cast]
        tags = ["{tag}"]
        level = "Power / 3"
        cost = {{ Mana = "min(1 + {cost}, 90)" }}
        cooldown = "{cooldown}"
        args = {{ Size = "{size}" }}
        target = ["Blow", {{ effect = "Hex", stacks = {stacks}, level = "level + 1" }}]
        [effects.Blow]
        {blow}
        [effects.Hex]
        duration = "2 + {duration}"
        period = 1
        execute_on_apply = false
        stacking = {{ limit = 4 }}
        absorbs = {{ attribute = "Healing", amount = "1 + arg(Size) + {shield}" }}
        modifiers = [{{ attribute = "Armor", {op} = "{magnitude}", lasting = true }}, {{ attribute = "Damage", add = "1 + {tick}" }}]
        [effects.Fury]
        duration = "infinite"
        modifiers = [{{ attribute = "Power", add = 3, when = "hit.has(Fire)" }}]
        triggers = [{{ on = "dealing", attribute = "Damage", priority = 1, chance = {chance}, run = "amount += {boost}" }}]
        [effects.Guard]
        duration = "infinite"
        triggers = [{{ on = "taking", attribute = "Damage", priority = {priority}, when = "hit.has(Fire)", run = "absorb({guard}); amount *= 1.5" }}]
        [items.Ring]
        slot = "Hand"
        stats = [{{ attribute = "Armor", add = [1, 9] }}, {{ attribute = "Armor", add = "level * Power / {stacks}" }}]
        "#
    )
}

#[derive(Default)]
struct Tally {
    exact: u32,
    ranges: u32,
    worded: u32,
}

impl Tally {
    /// The `nth` line with one of `keys` has `actual` as its number called `name`.
    #[track_caller]
    fn check(&mut self, tooltip: &Description, (keys, nth): (&[&str], usize), name: &str, actual: Num) {
        let mut phrases =
            tooltip.lines.iter().map(|line| &line.phrase).filter(|phrase| keys.contains(&phrase.key()));
        let Some(figure) =
            phrases.nth(nth).unwrap_or_else(|| panic!("no {keys:?} in\n{tooltip}")).number(name)
        else {
            self.worded += 1;
            return;
        };
        // A percentage is how far a multiplier is from 1.
        let actual = if figure.is_percent() { (actual - Num::ONE) * num!(100) } else { actual };
        assert!((figure.min()..=figure.max()).contains(&actual), "{keys:?} came to {actual}, but\n{tooltip}");
        *if figure.min() == figure.max() { &mut self.exact } else { &mut self.ranges } += 1;
    }

    /// A modifier may go without a line only if it changes nothing.
    #[track_caller]
    fn check_modifier(&mut self, tooltip: &Description, actual: &ExplanationLine) {
        let keys = ["stat", "changed", "divided", "overridden"];
        if actual.change != Num::ZERO || tooltip.lines.iter().any(|line| keys.contains(&line.phrase.key())) {
            self.check(tooltip, (&keys, 0), "amount", actual.magnitude);
        } else {
            let is_added = matches!(actual.kind, LineKind::Modifier(Op::Add | Op::AddFinal));
            assert_ne!(actual.kind, LineKind::Modifier(Op::Override), "{tooltip}");
            assert_eq!(actual.magnitude, if is_added { Num::ZERO } else { Num::ONE }, "{tooltip}");
        }
    }
}

fn damage(world: &mut World) -> Num {
    let amount = |event| if let Event::AmountPassed { amount, .. } = event { Some(amount) } else { None };
    world.drain_events().filter_map(amount).sum()
}

fn play(rng: &mut Rng, rules: &Rules, tally: &mut Tally) -> Result<(), Error> {
    let [power, armor, mana] = ["Power", "Armor", "Mana"].map(|name| rules.attribute(name).unwrap());
    let (cast, hex, mut world) = (rules.ability("Cast")?, rules.effect("Hex")?, World::new(rules)?);
    world.set_seed(rng.u64(..));
    let (hero, foe) = (world.spawn(Spawn::any())?, world.spawn(Spawn::any())?);
    for (entity, effect) in [(hero, "Fury"), (foe, "Guard")] {
        world.set_base(entity, power, rng.i32(1..20))?;
        if rng.bool() {
            world.apply(Application::of(rules.effect(effect)?), entity)?;
        }
    }
    // The second use joins the instance of the first.
    for _ in 0..2 {
        world.set_cooldown(hero, cast, 0)?;
        world.set_base(hero, mana, 100)?;
        let (hash, tooltip) = (world.state_hash(), world.describe(Topic::of(cast).by(hero).on(foe))?);
        assert_eq!(world.state_hash(), hash);
        world.use_ability(hero, cast, Some(foe))?;
        let active = world.effects(foe)?.find(|active| active.effect == hex).unwrap();
        tally.check(&tooltip, (&["cost"], 0), "amount", num!(100) - world.value(hero, mana)?);
        tally.check(&tooltip, (&["cooldown"], 0), "time", world.ability_status(hero, cast, None)?.cooldown);
        tally.check(&tooltip, (&["deal"], 0), "amount", damage(&mut world));
        tally.check(&tooltip, (&["lasts"], 0), "time", active.remaining.unwrap());
        tally.check(&tooltip, (&["absorb"], 0), "amount", active.absorb.unwrap());
        tally.check_modifier(&tooltip, &world.explain(foe, armor)?.lines[0]);

        world.set_base(hero, power, rng.i32(1..20))?;
        let tooltip = world.describe(active.handle)?;
        tally.check_modifier(&tooltip, &world.explain(foe, armor)?.lines[0]);
        world.advance(1)?;
        tally.check(&tooltip, (&["deal"], 0), "amount", damage(&mut world));
    }
    let ring = world.give_item(NewItem::of(rules.item("Ring")?).level(rng.i32(1..9)), hero)?;
    let tooltip = world.describe(ring)?;
    world.equip(ring)?;
    for (nth, line) in world.explain(hero, armor)?.lines.iter().enumerate() {
        tally.check(&tooltip, (&["stat"], nth), "amount", line.magnitude);
    }
    Ok(())
}

#[test]
fn the_numbers_in_a_tooltip_are_those_that_the_game_then_gives() {
    let mut tally = Tally::default();
    for seed in 0..CASES {
        let mut rng = Rng::with_seed(seed);
        let text = game(&mut rng);
        let outcome =
            catch_unwind(AssertUnwindSafe(|| play(&mut rng, &crate::rules(&text), &mut tally).unwrap()));
        assert!(outcome.is_ok(), "with seed {seed}:{text}");
    }
    // A range or words would agree with nearly anything.
    let Tally { exact, ranges, worded } = tally;
    println!("{exact} exact, {ranges} ranges, {worded} in words");
    assert!(exact > 5 * ranges && ranges > 100 && worded < ranges / 10);
}
