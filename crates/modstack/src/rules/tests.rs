//! The example games take the short cuts that plans provide.

use super::Recipe;
use crate::Rules;
use crate::definitions::Occasion;
use crate::formula::Code;
use crate::index::*;

fn arpg() -> Rules {
    Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg")).unwrap()
}

#[test]
fn simple_bases_and_conditions_need_no_program() {
    let rules = arpg();
    let (plan, power) = (rules.plan(), AttributeIx::new(rules.attribute("AttackPower").unwrap().index));
    let base = match plan.cell(power).recipe {
        Recipe::DerivedThrough(base) => base,
        _ => power.into(),
    };
    assert!(matches!(
        plan.cells[base].recipe,
        Recipe::Derived(Code::Scaled(_)) | Recipe::Base(Code::Scaled(_))
    ));
    let enrage = &plan.defs.effects[EffectIx::new(rules.effect("Enrage").unwrap().index)];
    assert!(matches!(enrage.active_while.as_ref().unwrap().code, Code::Compared(..)));
}

#[test]
fn a_farm_needs_neither_a_program_nor_full_totals() {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/strategy")).unwrap();
    let (plan, farm) = (rules.plan(), EffectIx::new(rules.effect("Farm").unwrap().index));
    assert!(matches!(plan.defs.effects[farm].lasting[0].when.as_ref().unwrap().code, Code::Lacks(_)));
    assert!(plan.effects[farm].lasting[0].is_simple);
}

#[test]
fn thorns_are_looked_at_for_a_swing_and_not_for_poison() {
    let rules = arpg();
    let sorts = |name| rules.plan().hit_sorts[EffectIx::new(rules.effect(name).unwrap().index)];
    let damage = AttributeIx::new(rules.attribute("Damage").unwrap().index);
    let answers = |hit, occasion| sorts("Thorns").answers.could_answer(sorts(hit).hits, occasion);
    assert!(answers("SwordSwing", Occasion::Taken(damage)));
    assert!(!answers("SwordSwing", Occasion::Dealt(damage)));
    assert!(!answers("Poison", Occasion::Taken(damage)));
}

#[test]
fn venom_fires_during_the_walk_although_the_game_has_casts() {
    let rules = arpg();
    let (plan, venomous) = (rules.plan(), EffectIx::new(rules.effect("Venomous").unwrap().index));
    assert!(plan.acts_mid_step && plan.effects[venomous].only_queues);
}
