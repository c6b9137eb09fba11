//! Formulas and scripts as trees, and their text.

use std::fmt::{self, Display, Formatter};

use super::names::{self, ARGS, ATTRIBUTES, RELATIONS, TAGS, TRANSIENT};
use crate::fixed::Fixed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    /// No prefix.
    Own,
    /// `target.`, which differs from no prefix only in an ability.
    Target,
    Source,
    Global,
    Parent(usize),
    Heir,
    HitSource,
    HitTarget,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    Value(usize),
    Base(usize),
    Bonus(usize),
    Has(usize),
    Count(usize),
    Stacks(usize),
    WearsItem(usize),
    WearsTitle(usize),
    /// Relation, attribute.
    Sum(usize, usize),
    Children(usize),
    Remaining(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Read(pub Who, pub What);

#[derive(Clone, Debug)]
pub enum Formula {
    Number(Fixed),
    Truth(bool),
    Read(Read),
    Snapshot(Read),
    SourceExists,
    Linked(usize),
    Level,
    Stacks,
    Arg(usize, Option<Fixed>),
    /// `value` in a shape.
    Unshaped,
    HitHas(usize),
    Amount,
    Moved(usize),
    Local(usize),
    Transient,
    /// An operator or a function, by its spelling.
    Call(&'static str, Vec<Formula>),
    Curve(usize, Box<Formula>),
    /// A named calculation, with a copy of its formula.
    Calc(usize, Box<Formula>),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Let(usize, Formula),
    /// A local, and one of `= += -= *= /=`.
    Assign(usize, &'static str, Formula),
    Write {
        to_source: bool,
        attribute: usize,
        sign: &'static str,
        value: Formula,
    },
    If(Formula, Vec<Statement>, Vec<Statement>),
    Cue(usize, Option<Formula>),
    Apply {
        effect: usize,
        to_source: bool,
        args: Vec<(usize, Formula)>,
    },
    Return,
}

pub fn call<const N: usize>(function: &'static str, operands: [Formula; N]) -> Formula {
    Formula::Call(function, operands.into())
}

impl Formula {
    pub fn walk(&self, visit: &mut impl FnMut(&Formula)) {
        visit(self);
        match self {
            Formula::Call(_, operands) => operands.iter().for_each(|operand| operand.walk(visit)),
            Formula::Curve(_, inner) | Formula::Calc(_, inner) => inner.walk(visit),
            _ => {}
        }
    }

    pub fn any(&self, test: impl Fn(&Formula) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    pub fn mentions_hit(&self) -> bool {
        self.any(|part| {
            matches!(part, Formula::HitHas(_) | Formula::Read(Read(Who::HitSource | Who::HitTarget, _)))
        })
    }

    /// How tightly its outermost operator binds.
    fn precedence(&self) -> u8 {
        match self {
            Formula::Call("or", _) => 1,
            Formula::Call("and", _) => 2,
            Formula::Call("not", _) => 3,
            Formula::Call("==" | "!=" | "<" | "<=" | ">" | ">=" | "~=", _) => 4,
            Formula::Call("+" | "-", _) => 5,
            Formula::Call("*" | "/", _) => 6,
            Formula::Call("negate", _) | Formula::Number(Fixed(..0)) => 7,
            _ => 8,
        }
    }

    /// Its text, in brackets only if it binds less tightly than `precedence`.
    fn operand(&self, precedence: u8) -> String {
        if self.precedence() < precedence { format!("({self})") } else { self.to_string() }
    }
}

impl Statement {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        visit(self);
        if let Statement::If(_, then, otherwise) = self {
            then.iter().chain(otherwise).for_each(|inner| inner.walk(visit));
        }
    }

    /// Those of this statement alone, without the statements inside it.
    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Statement::Let(_, value)
            | Statement::Assign(_, _, value)
            | Statement::Write { value, .. }
            | Statement::If(value, ..) => vec![value],
            Statement::Cue(_, amount) => amount.iter().collect(),
            Statement::Apply { args, .. } => args.iter().map(|(_, value)| value).collect(),
            Statement::Return => vec![],
        }
    }
}

pub fn joined<T: Display>(parts: impl IntoIterator<Item = T>, separator: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator)
}

impl Display for Read {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let who = match self.0 {
            Who::Own => "",
            Who::Target => "target.",
            Who::Source => "source.",
            Who::Global => "global.",
            Who::Parent(relation) => &format!("{}.", RELATIONS[relation]),
            Who::Heir => "heir.",
            Who::HitSource => "hit.source.",
            Who::HitTarget => "hit.target.",
        };
        match self.1 {
            What::Value(attribute) => write!(f, "{who}{}", ATTRIBUTES[attribute]),
            What::Base(attribute) => write!(f, "base({who}{})", ATTRIBUTES[attribute]),
            What::Bonus(attribute) => write!(f, "bonus({who}{})", ATTRIBUTES[attribute]),
            What::Has(tag) => write!(f, "{who}has({})", TAGS[tag]),
            What::Count(tag) => write!(f, "{who}count({})", TAGS[tag]),
            What::Stacks(effect) => write!(f, "{who}stacks({})", names::effect(effect)),
            What::WearsItem(item) => write!(f, "{who}wears({})", names::item(item)),
            What::WearsTitle(title) => write!(f, "{who}wears({})", names::title(title)),
            What::Sum(relation, of) => write!(f, "{who}sum({}, {})", RELATIONS[relation], ATTRIBUTES[of]),
            What::Children(relation) => write!(f, "{who}children({})", RELATIONS[relation]),
            What::Remaining(effect) => write!(f, "{who}remaining({})", names::effect(effect)),
        }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Formula::Number(number) => write!(f, "{number}"),
            Formula::Truth(truth) => write!(f, "{truth}"),
            Formula::Read(read) => write!(f, "{read}"),
            Formula::Snapshot(read) => write!(f, "snapshot({read})"),
            Formula::SourceExists => write!(f, "exists(source)"),
            Formula::Linked(relation) => write!(f, "exists({})", RELATIONS[*relation]),
            Formula::Level => write!(f, "level"),
            Formula::Stacks => write!(f, "stacks"),
            Formula::Arg(arg, None) => write!(f, "arg({})", ARGS[*arg]),
            Formula::Arg(arg, Some(default)) => write!(f, "arg({}, {default})", ARGS[*arg]),
            Formula::Unshaped => write!(f, "value"),
            Formula::HitHas(tag) => write!(f, "hit.has({})", TAGS[*tag]),
            Formula::Amount => write!(f, "amount"),
            Formula::Moved(pool) => write!(f, "moved({})", ATTRIBUTES[*pool]),
            Formula::Local(local) => write!(f, "x{local}"),
            Formula::Transient => write!(f, "transient({TRANSIENT})"),
            Formula::Curve(curve, x) => write!(f, "curve({}, {x})", names::curve(*curve)),
            Formula::Calc(calculation, _) => write!(f, "calc({})", names::calculation(*calculation)),
            Formula::Call("not", operands) => write!(f, "not {}", operands[0].operand(3)),
            Formula::Call("negate", operands) => write!(f, "-{}", operands[0].operand(8)),
            Formula::Call(function, operands) => match self.precedence() {
                8 => write!(f, "{function}({})", joined(operands, ", ")),
                own => write!(f, "{} {function} {}", operands[0].operand(own), operands[1].operand(own + 1)),
            },
        }
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let side = |to_source: &bool| if *to_source { "source" } else { "target" };
        match self {
            Statement::Let(local, value) => write!(f, "let x{local} = {value}"),
            Statement::Assign(local, sign, value) => write!(f, "x{local} {sign} {value}"),
            Statement::Write { to_source, attribute, sign, value } => {
                write!(f, "{}.{} {sign} {value}", side(to_source), ATTRIBUTES[*attribute])
            }
            Statement::If(test, then, otherwise) if otherwise.is_empty() => {
                write!(f, "if {test} {{ {} }}", joined(then, "; "))
            }
            Statement::If(test, then, otherwise) => {
                write!(f, "if {test} {{ {} }} else {{ {} }}", joined(then, "; "), joined(otherwise, "; "))
            }
            Statement::Cue(tag, None) => write!(f, "cue({})", TAGS[*tag]),
            Statement::Cue(tag, Some(amount)) => write!(f, "cue({}, {amount})", TAGS[*tag]),
            Statement::Apply { effect, to_source, args } => {
                let args = joined(args.iter().map(|(arg, value)| format!(", {} = {value}", ARGS[*arg])), "");
                write!(f, "apply({}, {}{args})", names::effect(*effect), side(to_source))
            }
            Statement::Return => write!(f, "return"),
        }
    }
}
