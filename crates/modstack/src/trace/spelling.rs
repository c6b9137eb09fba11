//! The parts of a formula that have no operands, as content writes them.

use crate::definitions::Joins;
use crate::formula::{Expr, Measure, Read, What, Who};
use crate::names::Names;

/// The text, and whether it is a condition.
pub(super) fn spell(names: &Names, leaf: &Expr) -> (String, bool) {
    let text = match *leaf {
        Expr::Read(read) => return spell_read(names, read),
        Expr::Snapshot(read) => {
            let (text, is_condition) = spell_read(names, read);
            return (format!("snapshot({text})"), is_condition);
        }
        Expr::HitHas(tag) => return (format!("hit.has({})", names.of(tag)), true),
        Expr::Same(_) => return ("same(…)".to_owned(), true),
        Expr::Level => "level".to_owned(),
        Expr::Stacks => "stacks".to_owned(),
        Expr::Amount => "amount".to_owned(),
        Expr::Random => "random()".to_owned(),
        Expr::Transient(_) => "transient(…)".to_owned(),
        Expr::Arg { arg, .. } => format!("arg({})", names.of(arg)),
        Expr::Moved(pool) => format!("moved({})", names.of(pool)),
        Expr::Variable(variable) => format!("var({})", names.variables.name(variable)),
        Expr::Among(measure, ref parts) => among(names, measure, parts),
        _ => "value".to_owned(),
    };
    (text, false)
}

/// What a scoped modifier acts on.
pub(crate) fn spell_scoped(names: &Names, joins: Joins) -> String {
    let leaf = match joins {
        Joins::Read(read) => Expr::Read(read),
        Joins::Snapshot(read) => Expr::Snapshot(read),
        Joins::Transient(name) => Expr::Transient(name),
    };
    format!("scoped {}", spell(names, &leaf).0)
}

fn among(names: &Names, measure: Measure, parts: &[Expr]) -> String {
    let Some(&Expr::Read(Read { who, what: What::Stacks(effect) })) = parts.first() else {
        return "…".to_owned();
    };
    let (prefix, effect) = (prefix(names, who), names.of(effect));
    let from = if parts.len() > 1 { ", from = …" } else { "" };
    match measure {
        Measure::Stacks => format!("{prefix}stacks({effect}{from})"),
        Measure::Remaining => format!("{prefix}remaining({effect}{from})"),
        Measure::AbsorbLeft => format!("{prefix}absorb_left({effect}{from})"),
        Measure::Variable(variable) => {
            format!("{prefix}var({effect}, {}{from})", names.variables.name(variable))
        }
    }
}

fn prefix(names: &Names, who: Who) -> String {
    match who {
        Who::Target | Who::Named(_) => String::new(),
        Who::Source => "source.".to_owned(),
        Who::Global => "global.".to_owned(),
        Who::Heir => "heir.".to_owned(),
        Who::HitSource => "hit.source.".to_owned(),
        Who::HitTarget => "hit.target.".to_owned(),
        Who::Parent(relation) | Who::NamedParent(_, relation) => format!("{}.", names.of(relation)),
    }
}

fn spell_read(names: &Names, Read { who, what }: Read) -> (String, bool) {
    let prefix = prefix(names, who);
    let call = |function: &str, name: &str| format!("{prefix}{function}({name})");
    match what {
        What::Value(attribute) => (format!("{prefix}{}", names.of(attribute)), false),
        What::Base(attribute) => (format!("base({prefix}{})", names.of(attribute)), false),
        What::Bonus(attribute) => (format!("bonus({prefix}{})", names.of(attribute)), false),
        What::Has(tag) => (call("has", names.of(tag)), true),
        What::Count(tag) => (call("count", names.of(tag)), false),
        What::Stacks(effect) => (call("stacks", names.of(effect)), false),
        What::WearsItem(item) => (call("wears", names.of(item)), true),
        What::WearsTitle(title) => (call("wears", names.of(title)), true),
        What::Exists => (format!("exists({})", prefix.trim_end_matches('.')), true),
        What::Linked(relation) => (call("exists", names.of(relation)), true),
        What::Sum(by, attribute) => {
            (call("sum", &format!("{}, {}", names.of(by), names.of(attribute))), false)
        }
        What::Children(relation) => (call("children", names.of(relation)), false),
        What::Remaining(effect) => (call("remaining", names.of(effect)), false),
        What::Showing(tag) => (call("showing", names.of(tag)), true),
        What::AbsorbLeft(effect) => (call("absorb_left", names.of(effect)), false),
        What::Cooldown(ability) => (call("cooldown", names.of(ability)), false),
        What::Charges(ability) => (call("charges", names.of(ability)), false),
    }
}
