use super::*;
use crate::{Num, num};

#[test]
fn constants_fold_with_the_usual_precedence() {
    for (text, value) in [
        ("1 + 2 * 3 - 8 / 4 / 2", num!(6)),
        ("10 - 3 - 2", num!(5)),
        ("-(1 + 2) * --2", num!(-6)),
        ("1_000 * 2.5e-3 + .5 # a comment\n + 1e1", num!(13)),
        ("min(4, 3, 2, 1) + max(1, 2)", num!(3)),
        ("clamp(5, 9, 1)", num!(9)),
        ("abs(-1) + floor(1.5) + ceil(1.5) + round(-1.5)", num!(2)),
        ("sqrt(9) + pow(2, 10) + exp(0) + ln(1)", num!(1028)),
        ("if(true or false and false, 1, 2)", num!(1)),
        ("if(not 1 > 2 and false, 1, 2)", num!(2)),
        ("if(1 ~= 1.001 and not 1 ~= 1.001001, 1, 2)", num!(1)),
        ("if(1 <= 1 and 1 >= 1 and 1 != 2 and 1 < 2 and (1 == 1) == true, 1, 2)", num!(1)),
    ] {
        assert_eq!(number(text), Ok(Expr::Const(value)), "{text}");
    }
}

#[test]
fn folding_keeps_reads_args_and_faults() {
    let armor = read(Who::Target, What::Value(ix(ARMOR)));
    for text in ["0 * Armor", "if(true, 1, Armor)", "if(false and Armor > 0, 1, 2)"] {
        assert!(number(text).unwrap().any(&|expr| *expr == armor), "{text}");
    }
    for text in ["1 / 0", "sqrt(-1)", "ln(0)", "pow(-1, 0.5)", "if(true, 1, arg(Base))"] {
        assert!(!matches!(number(text).unwrap(), Expr::Const(_)), "{text}");
    }
}

#[test]
fn reads_say_whose_and_what() {
    for (text, ty, who, what) in [
        ("target.Stat.Power", Type::Number, Who::Target, What::Value(ix(3))),
        ("sum", Type::Number, Who::Target, What::Value(ix(4))),
        ("global.Сила", Type::Number, Who::Global, What::Value(ix(5))),
        ("शक्ति", Type::Number, Who::Target, What::Value(ix(6))),
        ("base(source.Armor)", Type::Number, Who::Source, What::Base(ix(ARMOR))),
        ("owner.bonus(Armor)", Type::Number, Who::Parent(ix(0)), What::Bonus(ix(ARMOR))),
        ("heir.count(Big)", Type::Number, Who::Heir, What::Count(ix(0))),
        ("hit.source.stacks(Burning)", Type::Number, Who::HitSource, What::Stacks(ix(0))),
        ("owner.sum(owner, Health)", Type::Number, Who::Parent(ix(0)), What::Sum(ix(0), ix(HEALTH))),
        ("children(owner)", Type::Number, Who::Target, What::Children(ix(0))),
        ("hit.target.has(State.Stunned)", Type::Condition, Who::HitTarget, What::Has(ix(2))),
        ("wears(Ring)", Type::Condition, Who::Target, What::WearsItem(ix(0))),
        ("wears(Slayer)", Type::Condition, Who::Target, What::WearsTitle(ix(0))),
        ("exists(source)", Type::Condition, Who::Source, What::Exists),
        ("exists(owner)", Type::Condition, Who::Target, What::Linked(ix(0))),
    ] {
        assert_eq!(formula(text, Place::LastingWhen, ty), Ok(read(who, what)), "{text}");
    }
}

#[test]
fn each_place_allows_only_what_it_can_supply() {
    for (text, allowed, refused) in [
        ("source.Armor", Place::LastingMagnitude, Place::Attribute),
        ("level", Place::Ability, Place::AbilityLevel),
        ("stacks", Place::Once, Place::StatMagnitude),
        ("arg(Base, 2)", Place::LiveCondition, Place::Ability),
        ("snapshot(Armor)", Place::Executed, Place::ItemRequires),
        ("remaining(Burning)", Place::Once, Place::LastingMagnitude),
        ("snapshot(remaining(Burning))", Place::LastingMagnitude, Place::Attribute),
        ("if(hit.has(Big), 1, 0)", Place::Requires, Place::LastingMagnitude),
        ("hit.target.Armor", Place::AbsorbWhen, Place::Execution),
        ("heir.count(Big)", Place::StatWhen, Place::LiveCondition),
        ("curve(Tier, value)", Place::Shape, Place::Attribute),
        ("amount", Place::AmountTrigger, Place::Trigger),
        ("moved(Health)", Place::AmountTrigger, Place::AbsorbWhen),
        ("random()", Place::Execution, Place::Executed),
        ("if(chance(0.5), 1, 0)", Place::Execution, Place::Once),
        ("transient(Bonus)", Place::Execution, Place::Run(Host::Trigger)),
        ("roll(2, 6)", Place::Duration, Place::Admission),
        ("absorb_left(Burning)", Place::Once, Place::LiveCondition),
        ("stacks(Burning, from = owner)", Place::Requires, Place::LastingWhen),
        ("moved(Health)", Place::Table(Host::AmountTrigger), Place::PassingTrigger),
        ("now", Place::Query, Place::Execution),
    ] {
        assert!(formula(text, allowed, Type::Number).is_ok(), "{text}");
        assert_refused(formula(text, refused, Type::Number), "cannot be used in");
    }
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("Armour * 10", "did you mean `Armor`"),
        ("levl", "did you mean `level`"),
        ("sorce.Armor", "did you mean `source`"),
        ("ownr.count(Big)", "did you mean `owner`"),
        ("source.owner.Armor", "cannot stand here"),
        ("count(State.Stuned)", "did you mean `State.Stunned`"),
        ("flor(1)", "did you mean `floor`"),
        ("Big", "has(Big)"),
        ("has(Big) + 1", "found a condition"),
        ("if(Armor, 1, 2)", "expected a condition"),
        ("if(true, 1, false)", "expected a number"),
        ("if(1 < 2 < 3, 1, 2)", "chained"),
        ("if(true && true, 1, 2)", "write `and`"),
        ("50%", "`20` under the key `percent`"),
        ("min(1)", "2 or more"),
        ("clamp(1, 2, 3, 4)", "not 4"),
        ("source.min(1, 2)", "no prefix"),
        ("snapshot(Armor + 1)", "one read"),
        ("1e15", "range"),
        ("2x", "cannot read `2x`"),
        ("(1 + 2", "expected `)`"),
        ("1 2", "expected an operator"),
        ("", "found the end"),
    ] {
        assert_refused(number(text), words);
    }
    assert_refused(formula("heir.Armor > 0", Place::LastingWhen, Type::Condition), "heir's tags");
    assert_refused(formula("moved(Armor)", Place::AmountTrigger, Type::Number), "pool");
}

#[test]
fn every_wrong_name_is_reported_at_its_place() {
    let text = "Сила + source.Armr * count(Bog)";
    let problems = number(text).unwrap_err();
    assert_eq!(problems.into_iter().map(|problem| &text[problem.span]).collect::<Vec<_>>(), ["Armr", "Bog"]);
}

#[test]
fn args_are_found_without_parsing() {
    assert_eq!(args_read("arg (A, arg(B.c)) + + target(C) # arg(D)\n arg("), ["A", "B.c"]);
}

/// Text with only the brackets that precedence needs, its precedence, and its value.
fn arithmetic(rng: &mut fastrand::Rng, depth: u32) -> (String, u8, Num) {
    if depth == 0 || rng.u8(..5) == 0 {
        let value = Num::from_raw(rng.i64(-9_000_000..9_000_000));
        return (value.to_string(), 2, value);
    }
    let [(left, left_rank, a), (right, right_rank, b)] = [(); 2].map(|()| arithmetic(rng, depth - 1));
    let (symbol, rank, value) = match rng.u8(..4) {
        0 if b != Num::ZERO => ('/', 1, a / b),
        1 => ('*', 1, a * b),
        2 => ('-', 0, a - b),
        _ => ('+', 0, a + b),
    };
    let wrap = |text, needed| if needed { format!("({text})") } else { text };
    (format!("{}{symbol}{}", wrap(left, left_rank < rank), wrap(right, right_rank <= rank)), rank, value)
}

#[test]
fn random_arithmetic_keeps_its_value() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..500 {
        let (text, _, value) = arithmetic(&mut rng, 5);
        assert_eq!(number(&text), Ok(Expr::Const(value)), "{text}");
    }
}

#[test]
fn any_text_compiles_or_has_a_problem_within_it() {
    let pieces: Vec<_> =
        "( ) ) , { } ; \n # . .. + - = += < 1 1e é → not and if else let x Armor Big owner owner. \
        source source. hit. has( base( min( arg( calc( exists( snapshot( sum( apply( cue( Burning"
            .split(' ')
            .chain([" "; 8])
            .collect();
    let mut rng = fastrand::Rng::with_seed(6);
    with_calculations(&[], |compiler, _| {
        for _ in 0..10_000 {
            let text: String = (0..rng.u8(1..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let as_formula = compiler.formula(&text, Place::LastingWhen, Type::Number).err();
            for problems in as_formula.into_iter().chain(compiler.script(&text).err()) {
                assert!(!problems.is_empty(), "{text:?}");
                assert!(problems.into_iter().all(|problem| text.get(problem.span).is_some()), "{text:?}");
            }
        }
    });
}
