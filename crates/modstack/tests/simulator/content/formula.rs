//! Formulas as trees, and their text.

use std::fmt::{self, Display, Formatter, Write};

use super::names::{self, ARGS, ATTRIBUTES, FUNCTION, PARAMETERS, RELATIONS, TAGS, TRANSIENT, VARIABLES};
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
    AbsorbLeft(usize),
    /// Effect, variable.
    Variable(usize, usize),
    Cooldown(usize),
    Charges(usize),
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
    /// The calculation that takes numbers: those, and a copy of its formula.
    Function(Box<[Formula; PARAMETERS.len()]>, Box<Formula>),
    Parameter(usize),
    Variable(usize),
    Same(Who, Who),
    /// A read of instances that counts only those from one entity.
    From(Read, Who),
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
            Formula::Function(given, inner) => given.iter().chain([&**inner]).for_each(|it| it.walk(visit)),
            _ => {}
        }
    }

    pub fn any(&self, test: impl Fn(&Formula) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    /// The entity that it reads, if it is a read.
    pub fn whose(&self) -> Option<Who> {
        match self {
            Formula::Read(read) | Formula::Snapshot(read) | Formula::From(read, _) => Some(read.0),
            _ => None,
        }
    }

    pub fn mentions(&self, who: Who) -> bool {
        self.any(|part| part.names(who))
    }

    fn names(&self, who: Who) -> bool {
        match *self {
            Formula::Same(one, other) => one == who || other == who,
            _ => self.whose() == Some(who),
        }
    }

    pub fn mentions_hit(&self) -> bool {
        self.any(|part| {
            matches!(part, Formula::HitHas(_)) || part.names(Who::HitSource) || part.names(Who::HitTarget)
        })
    }

    pub fn reads_level(&self) -> bool {
        self.any(|part| matches!(part, Formula::Level))
    }

    pub fn draws(&self) -> bool {
        self.any(|part| matches!(part, Formula::Call("random" | "chance" | "roll", _)))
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
    fn operand(&self, precedence: u8) -> impl Display {
        fmt::from_fn(
            move |f| if self.precedence() < precedence { write!(f, "({self})") } else { self.fmt(f) },
        )
    }
}

pub fn joined<T: Display>(parts: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut text = String::new();
    for (index, part) in parts.into_iter().enumerate() {
        write!(text, "{}{part}", if index == 0 { "" } else { separator }).unwrap();
    }
    text
}

/// The last argument of a read or a statement that can keep to one source's instances.
pub fn only_from(who: Option<Who>) -> String {
    who.map(|who| format!(", from = {who}")).unwrap_or_default()
}

impl Display for Who {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Who::Own | Who::Target => "target",
            Who::Source => "source",
            Who::Global => "global",
            Who::Parent(relation) => RELATIONS[relation],
            Who::Heir => "heir",
            Who::HitSource => "hit.source",
            Who::HitTarget => "hit.target",
        })
    }
}

impl Display for Read {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let who = if self.0 == Who::Own { String::new() } else { format!("{}.", self.0) };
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
            What::Cooldown(ability) => write!(f, "{who}cooldown({})", names::ability(ability)),
            What::Charges(ability) => write!(f, "{who}charges({})", names::ability(ability)),
            What::AbsorbLeft(effect) => write!(f, "{who}absorb_left({})", names::effect(effect)),
            What::Variable(effect, variable) => {
                write!(f, "{who}var({}, {})", names::effect(effect), VARIABLES[variable])
            }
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
            Formula::Function(given, _) => write!(f, "calc({FUNCTION}, {})", joined(&**given, ", ")),
            Formula::Parameter(parameter) => f.write_str(PARAMETERS[*parameter]),
            Formula::Variable(variable) => write!(f, "var({})", VARIABLES[*variable]),
            Formula::Same(one, other) => write!(f, "same({one}, {other})"),
            Formula::From(read, who) => {
                write!(f, "{}{})", read.to_string().trim_end_matches(')'), only_from(Some(*who)))
            }
            Formula::Call("not", operands) => write!(f, "not {}", operands[0].operand(3)),
            Formula::Call("negate", operands) => write!(f, "-{}", operands[0].operand(8)),
            Formula::Call(function, operands) => match self.precedence() {
                8 => write!(f, "{function}({})", joined(operands, ", ")),
                own => write!(f, "{} {function} {}", operands[0].operand(own), operands[1].operand(own + 1)),
            },
        }
    }
}
