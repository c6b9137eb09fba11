use super::Calculation::{Native, Text};
use super::*;

#[test]
fn a_calculation_is_checked_against_each_place_of_use() {
    let entries = [("Outer", Text("calc(Inner) + 1")), ("Inner", Text("source.Armor")), ("Spare", Text("1"))];
    with_calculations(&entries, |compiler, problems| {
        assert!(problems.is_empty());
        assert_eq!(compiler.unused_calculations(), [0, 1, 2]);
        assert_eq!(
            compiler.formula("2 * calc(Outer)", Place::Once, Type::Number),
            number("2 * (source.Armor + 1)")
        );
        assert_refused(
            compiler.formula("calc(Outer)", Place::Attribute, Type::Number),
            "`Outer` reads `source`",
        );
        assert_refused(compiler.formula("calc(Outr)", Place::Once, Type::Number), "did you mean `Outer`");
        assert_eq!(compiler.unused_calculations(), [2]);
    });
}

#[test]
fn a_bad_calculation_is_reported_once() {
    with_calculations(&[("User", Text("calc(Luck)")), ("Luck", Text("now * 10"))], |compiler, problems| {
        assert!(
            matches!(&problems[..], [only] if only.calculation == 1 && only.problem.message.contains("now"))
        );
        assert_eq!(compiler.formula("calc(User)", Place::Execution, Type::Number), Err(Vec::new()));
    });
}

#[test]
fn a_cycle_is_named() {
    let entries = [("A", Text("calc(B)")), ("B", Text("calc(C)")), ("C", Text("1 + calc(B)"))];
    with_calculations(&entries, |_, problems| {
        assert_refused::<()>(Err(problems.into_iter().map(|found| found.problem).collect()), ": B → C → B");
    });
}

#[test]
fn an_ability_tells_its_user_from_its_target() {
    with_calculations(&[("Gap", Text("target.Armor - Armor"))], |compiler, _| {
        let gap = |who| {
            let operands = [who, Who::Target].map(|who| read(who, What::Value(ix(ARMOR))));
            Ok(Expr::Binary(Binary::Subtract, Box::new(operands)))
        };
        for text in ["calc(Gap)", "target.Armor - Armor"] {
            assert_eq!(compiler.formula(text, Place::Ability, Type::Number), gap(Who::HitTarget));
            assert_eq!(compiler.formula(text, Place::Executed, Type::Number), gap(Who::Target));
        }
    });
}

#[test]
fn a_native_carries_its_reads() {
    let entries = [
        ("Good", Native { native: ix(7), reads: vec!["source.Armor", "level"] }),
        ("Bad", Native { native: ix(8), reads: vec!["Armor", "Armor + 1"] }),
    ];
    with_calculations(&entries, |compiler, problems| {
        assert!(matches!(&problems[..], [CalculationProblem { calculation: 1, read: Some(1), .. }]));
        let reads = vec![read(Who::Source, What::Value(ix(ARMOR))), Expr::Level];
        let call = Expr::Native(Box::new(NativeCall { native: ix(7), reads }));
        assert_eq!(compiler.formula("calc(Good)", Place::Once, Type::Number), Ok(call));
    });
}
