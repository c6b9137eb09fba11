use super::*;
use crate::{Op, num};

fn statements(text: &str) -> Vec<Statement> {
    match script(text) {
        Ok(ExecutionBody::Script { statements, .. }) => statements,
        other => panic!("{other:?}"),
    }
}

#[test]
fn assignments_become_operations() {
    let text = "target.Armor += 2; target.Armor -= 2\r\n\r\nsource.Health *= 2 # twice\ntarget.Armor /= 2; target.Armor = 2";
    let writes = statements(text).into_iter().map(|statement| match statement {
        Statement::Write { side, attribute, op, magnitude: Expr::Const(by) } => {
            (side, attribute.get(), op, by)
        }
        other => panic!("{other:?}"),
    });
    let expected = [
        (Side::Target, ARMOR, Op::Add, num!(2)),
        (Side::Target, ARMOR, Op::Add, num!(-2)),
        (Side::Source, HEALTH, Op::MultiplyCompound, num!(2)),
        (Side::Target, ARMOR, Op::DivideAdditive, num!(2)),
        (Side::Target, ARMOR, Op::Override, num!(2)),
    ];
    assert_eq!(writes.collect::<Vec<_>>(), expected);
}

#[test]
fn branches_cues_and_applications() {
    let parsed = statements(
        "let hit = chance(0.5)
        if (hit) { cue(Big); return }
        else if hit.has(Big) { cue(State, 2) } else {
            apply(Burning, source,
                Base = 1 +
                    2)
        }",
    );
    let [
        Statement::SetLocal(0, Expr::Chance(_)),
        Statement::If { condition: Expr::Local(0), then, otherwise },
    ] = &parsed[..]
    else {
        panic!("{parsed:?}")
    };
    assert!(matches!(then[..], [Statement::Cue { tag, amount: None }, Statement::Return] if tag == ix(0)));
    let [Statement::If { condition: Expr::HitHas(asked), then, otherwise }] = &otherwise[..] else {
        panic!("{parsed:?}")
    };
    assert_eq!(*asked, ix(0));
    assert!(matches!(then[..], [Statement::Cue { tag, amount: Some(_) }] if tag == ix(1)));
    let [Statement::Apply { effect, side: Side::Source, args, .. }] = &otherwise[..] else {
        panic!("{parsed:?}")
    };
    assert_eq!(*effect, ix(0));
    assert_eq!(args[..], [(ix(1), Expr::Const(num!(3)))]);
}

#[test]
fn a_local_lasts_to_the_end_of_its_block() {
    let parsed = statements("let amount = 1; if true { let amount = true }; amount *= 2");
    let doubled = Expr::Binary(Binary::Multiply, Box::new([Expr::Local(0), Expr::Const(num!(2))]));
    assert!(matches!(&parsed[2], Statement::SetLocal(0, value) if *value == doubled));
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("target.MaxHealth += 1", "derived"),
        ("Armor += 1", "`target.Armor`"),
        ("onwer.Armor = 1", "cannot assign"),
        ("hit.source.Armor = 1", "cannot be used in"),
        ("remaining(Burning) += 1", "say whose"),
        ("remove(Burning, target, count = 1)", "`stacks = …`"),
        ("var(Burning, X) = 1", "own scripts"),
        ("apply(Burning, target, level = 1, level = 2)", "twice"),
        ("target.Armor = true", "expected a number"),
        ("let dealt = 1; delt += 1", "did you mean `dealt`"),
        ("if true { let inner = 1 }\ntarget.Armor = inner", "unknown attribute `inner`"),
        ("let crit = true; crit = 1", "expected a condition"),
        ("let crit = true; crit += 1", "expected a number"),
        ("let source = 1", "cannot name a local"),
        ("let a = 1 let b = 2", "a new line"),
        ("if Armor { return }", "expected a condition"),
        ("if true { return", "expected `}`"),
        ("return }", "expected a statement"),
        ("aply(Burning, target)", "did you mean `apply`"),
        ("apply(Burning, onwer)", "did you mean `owner`"),
        ("apply(Burning, target, Amont = 1)", "did you mean `Amount`"),
        ("apply(Burning, target, Base = 1, Base = 2)", "twice"),
    ] {
        assert_refused(script(text), words);
    }
}
