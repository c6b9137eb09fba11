//! What the loader works out that no name or error shows: defaults, and generated effects.

use crate::definitions::{Definitions, GrantCount, StackDuration};
use crate::formula::{Binary, Expr, Read, What};
use crate::index::*;
use crate::{Num, Op, Rules};

fn evaluate(expr: &Expr, rolls: &[Num], tags: &[u32]) -> Num {
    let inner = |expr| evaluate(expr, rolls, tags);
    match expr {
        Expr::Const(number) => *number,
        Expr::Roll(roll) => rolls[*roll as usize],
        Expr::Read(Read { what: What::Has(tag), .. }) => Num::from_int(tags.contains(&tag.get()).into()),
        Expr::If(parts) => inner(&parts[if inner(&parts[0]) == Num::ZERO { 2 } else { 1 }]),
        Expr::Binary(Binary::Add, parts) => inner(&parts[0]) + inner(&parts[1]),
        Expr::Binary(Binary::Multiply, parts) => inner(&parts[0]) * inner(&parts[1]),
        Expr::Binary(Binary::Divide, parts) => inner(&parts[0]) / inner(&parts[1]),
        other => panic!("a generated effect holds {other:?}"),
    }
}

/// The attribute, operation and magnitude of each of the first item's modifiers that counts.
fn worn(defs: &Definitions, rolls: &[Num], tags: &[u32]) -> Vec<(u32, Op, Num)> {
    let modifiers = defs.effects[defs.items[ItemIx::new(0)].gives.generated].lasting.iter();
    modifiers
        .filter(|modifier| modifier.when.iter().all(|when| evaluate(&when.expr, rolls, tags) == Num::ONE))
        .map(|modifier| {
            (modifier.attribute.get(), modifier.op, evaluate(&modifier.magnitude.expr, rolls, tags))
        })
        .collect()
}

#[test]
fn a_slot_comes_to_what_its_stats_would_apart() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let (mut stats, mut rolls, mut apart) = (String::new(), Vec::new(), Vec::new());
        for _ in 0..random.usize(1..16) {
            let (attribute, op) = (random.u32(0..2), Op::ALL[random.usize(0..5)]);
            let size = Num::from_raw(random.i64(-200..200) * 10_000);
            let is_percent = op == Op::MultiplyAdditive && random.bool();
            let key = if is_percent { "percent" } else { op.as_str() };
            let is_rolled = random.bool();
            rolls.extend(is_rolled.then_some(size));
            let written = if is_rolled { "[-2, 2], step = 0.01".to_owned() } else { size.to_string() };
            stats += &format!("{{ attribute = 'A{attribute}', {key} = {written} }},");
            apart.push((attribute, op, if is_percent { Num::ONE + size / Num::from_int(100) } else { size }));
        }
        let text = format!(
            "attributes = {{ A0 = 0, A1 = 0 }}\nslots.S = 1\nitems.I = {{ slot = 'S', stats = [{stats}] }}"
        );
        let slots = worn(Rules::parse(&text).unwrap().defs(), &rolls, &[]);

        apart.sort();
        let runs: Vec<_> = apart.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).collect();
        assert_eq!(slots.len(), runs.len(), "{text}");
        for ((attribute, op, found), run) in slots.into_iter().zip(runs) {
            assert_eq!((attribute, op), (run[0].0, run[0].1));
            let sizes = run.iter().map(|stat| stat.2);
            if op == Op::MultiplyCompound {
                let product = sizes.fold(Num::ONE, |product, size| product * size);
                assert!((found - product).raw().abs() <= 1 << run.len(), "{text}");
            } else {
                assert_eq!(
                    found,
                    sizes.fold(op.neutral(), |total, size| total + size - op.neutral()),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_trait_stat_counts_once_on_each_attribute_of_the_wearers_classes() {
    let rules = Rules::parse(
        "tags = ['C0', 'C1', 'C2', 'Day']
        attributes = { A0 = 0, A1 = 0 }
        traits.T = { C0 = 'A0', C1 = 'A0', C2 = 'A1' }
        slots.S = 1
        items.I.slot = 'S'
        items.I.stats = [{ trait = 'T', add = 2 }, { trait = 'T', add = 3 }, { trait = 'T', add = 9, when = 'has(Day)' }]",
    )
    .unwrap();
    let adds = |attribute, size| (attribute, Op::Add, Num::from_int(size));
    assert_eq!(worn(rules.defs(), &[], &[3]), []);
    assert_eq!(worn(rules.defs(), &[], &[0, 1]), [adds(0, 5)]);
    assert_eq!(worn(rules.defs(), &[], &[1, 2]), [adds(0, 5), adds(1, 5)]);
    assert_eq!(worn(rules.defs(), &[], &[2, 3]), [adds(1, 5), adds(1, 9)]);
}

#[test]
fn tag_stats_and_the_sets_tag_are_granted_and_steps_have_defaults() {
    let rules = Rules::parse(
        "tags = ['T0', 'T1']
        attributes.A = 0
        slots.S = 1
        sets.Set.tag = 'T1'
        [items.I]
        slot = 'S'
        set = 'Set'
        stats = [{ attribute = 'A', add = [1, 1.5] }, { tag = 'T0', count = [1, 3] }, { tag = 'T0' }]",
    )
    .unwrap();
    let item = &rules.defs().items[ItemIx::new(0)];
    let grants: Vec<_> = rules.defs().effects[item.gives.generated]
        .grants
        .iter()
        .map(|grant| (grant.tag.get(), grant.count))
        .collect();
    assert!(matches!(
        grants[..],
        [(0, GrantCount::Rolled(1)), (0, GrantCount::Fixed(1)), (1, GrantCount::Fixed(1))]
    ));
    assert_eq!(item.gives.rolls.iter().map(|roll| roll.step.raw()).collect::<Vec<_>>(), [10_000, 1_000_000]);
}

#[test]
fn joining_executes_by_default_only_if_it_resets_a_period_that_starts_with_an_execution() {
    for (keys, executes) in [
        ("stacking = {}", false),
        ("stacking.period = 'reset'", true),
        ("stacking.period = 'reset'\nexecute_on_apply = false", false),
        ("stacking = { period = 'reset', execute = false }", false),
        ("stacking.execute = true", true),
    ] {
        let rules = Rules::parse(&format!("[effects.E]\nduration = 2\nperiod = 1\n{keys}")).unwrap();
        let stacking = rules.defs().effects[EffectIx::new(0)].stacking.as_ref().unwrap();
        assert_eq!((stacking.executes, stacking.duration), (executes, StackDuration::Refresh), "{keys}");
    }
}

#[test]
fn a_kind_adds_to_its_parents_lists_and_replaces_its_bases() {
    let rules = Rules::parse(
        "tags = ['T0', 'T1']
        attributes = { A0 = 0, A1 = 0 }
        kinds.child = { extends = 'parent', tags = ['T0'], base = { A1 = 3 } }
        kinds.parent = { tags = ['T1'], base = { A0 = 1, A1 = 2 } }",
    )
    .unwrap();
    let child = &rules.defs().kinds[KindIx::new(0)];
    assert_eq!(child.attributes, [0, 1].map(AttributeIx::new));
    assert_eq!(child.tags, [1, 0].map(TagIx::new));
    assert_eq!(child.bases, [(AttributeIx::new(0), Num::ONE), (AttributeIx::new(1), Num::from_int(3))]);
}
