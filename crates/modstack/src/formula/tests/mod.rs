mod calculations;
mod formulas;
mod limits;
mod queries;
mod scripts;

use super::*;
use crate::Table;
use crate::index::*;
use crate::names::{Name, Names};

/// The index at a position, of whatever sort is wanted.
fn ix<I: Ix>(position: u32) -> I {
    I::new(position)
}

const ARMOR: u32 = 0;
const HEALTH: u32 = 1;

fn names() -> Names {
    let mut names = Names::default();
    for (table, entries) in [
        (Table::Attributes, "Armor Health MaxHealth Stat.Power sum Сила शक्ति"),
        (Table::Tags, "Big State State.Stunned"),
        (Table::Effects, "Burning"),
        (Table::Relations, "owner"),
        (Table::Curves, "Tier"),
        (Table::Args, "Amount Base"),
        (Table::Items, "Ring"),
        (Table::Titles, "Slayer"),
    ] {
        names.set(table, entries.split(' ').map(|name| Name { name: name.into(), display: None }).collect());
    }
    names
}

fn with_calculations<T>(
    calculations: &[(&str, Calculation)],
    run: impl FnOnce(&mut Compiler, Vec<CalculationProblem>) -> T,
) -> T {
    let names = names();
    let mut storage = vec![Storage::Stored, Storage::Pool, Storage::Derived];
    storage.resize(names.table(Table::Attributes).len(), Storage::Stored);
    let (mut compiler, problems) = Compiler::new(&names, storage, calculations);
    run(&mut compiler, problems)
}

fn formula(text: &str, place: Place, ty: Type) -> Parsed<Expr> {
    with_calculations(&[], |compiler, _| compiler.formula(text, place, ty))
}

fn number(text: &str) -> Parsed<Expr> {
    formula(text, Place::Execution, Type::Number)
}

fn script(text: &str) -> Parsed<ExecutionBody> {
    with_calculations(&[], |compiler, _| compiler.script(text))
}

fn read(who: Who, what: What) -> Expr {
    Expr::Read(Read { who, what })
}

/// Asserts that there is just one problem, and that its message or help holds `words`.
#[track_caller]
fn assert_refused<T>(result: Parsed<T>, words: &str) {
    let problems = result.err().unwrap_or_default();
    let says = |problem: &Problem| format!("{} {:?}", problem.message, problem.help).contains(words);
    assert!(matches!(&problems[..], [only] if says(only)), "expected {words:?} in {problems:?}");
}
