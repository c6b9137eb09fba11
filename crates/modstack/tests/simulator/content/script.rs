//! Scripts as trees, and their text.

use std::fmt::{self, Display, Formatter};

use super::formula::{Formula, Who, joined, only_from};
use super::names::{self, ARGS, ATTRIBUTES, TAGS, VARIABLES};

/// One of `= += -= *= /=`.
pub type Sign = &'static str;

#[derive(Clone, Debug)]
pub enum Statement {
    Let(usize, Formula),
    Assign(usize, Sign, Formula),
    Write { who: Who, attribute: usize, sign: Sign, value: Formula },
    If(Formula, Vec<Statement>, Vec<Statement>),
    Cue(usize, Option<Formula>),
    Apply(Box<Order>),
    Return,
    SetVariable(usize, Sign, Formula),
    Remove { effect: usize, who: Who, stacks: Option<Formula>, from: Option<Who> },
    Dispel { tag: usize, who: Who, count: Option<Formula> },
    Retime { effect: usize, who: Who, from: Option<Who>, sign: Sign, value: Formula },
    SetCooldown { abilities: Abilities, who: Who, sign: Sign, value: Formula },
    Raise(usize, Who),
    TagHit(usize),
    SetAmount(Sign, Formula),
    Absorb(Formula),
    Redirect { who: Who, share: Formula, attribute: Option<usize> },
}

#[derive(Clone, Copy, Debug)]
pub enum Abilities {
    Named(usize),
    Tagged(usize),
}

/// What `apply(…)` says, in the order of its text.
#[derive(Clone, Debug)]
pub struct Order {
    pub effect: usize,
    pub who: Who,
    pub stacks: Option<Formula>,
    pub level: Option<Formula>,
    pub from: Option<Who>,
    pub args: Vec<(usize, Formula)>,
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
            | Statement::If(value, ..)
            | Statement::SetVariable(_, _, value)
            | Statement::Retime { value, .. }
            | Statement::SetCooldown { value, .. }
            | Statement::SetAmount(_, value)
            | Statement::Absorb(value)
            | Statement::Redirect { share: value, .. } => vec![value],
            Statement::Cue(_, value)
            | Statement::Remove { stacks: value, .. }
            | Statement::Dispel { count: value, .. } => value.iter().collect(),
            Statement::Apply(order) => {
                order.stacks.iter().chain(&order.level).chain(order.args.iter().map(|arg| &arg.1)).collect()
            }
            Statement::Return | Statement::Raise(..) | Statement::TagHit(_) => vec![],
        }
    }

    /// The entity that it does something to.
    pub fn aim(&self) -> Option<Who> {
        match *self {
            Statement::Write { who, .. }
            | Statement::Remove { who, .. }
            | Statement::Dispel { who, .. }
            | Statement::Retime { who, .. }
            | Statement::SetCooldown { who, .. }
            | Statement::Raise(_, who)
            | Statement::Redirect { who, .. } => Some(who),
            Statement::Apply(ref order) => Some(order.who),
            _ => None,
        }
    }
}

fn option(name: &str, value: Option<&Formula>) -> String {
    value.map(|value| format!(", {name} = {value}")).unwrap_or_default()
}

impl Display for Order {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (stacks, level) = (option("stacks", self.stacks.as_ref()), option("level", self.level.as_ref()));
        let args = joined(self.args.iter().map(|(arg, value)| option(ARGS[*arg], Some(value))), "");
        let (effect, from) = (names::effect(self.effect), only_from(self.from));
        write!(f, "apply({effect}, {}{stacks}{level}{from}{args})", self.who)
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Let(local, value) => write!(f, "let x{local} = {value}"),
            Statement::Assign(local, sign, value) => write!(f, "x{local} {sign} {value}"),
            Statement::Write { who, attribute, sign, value } => {
                write!(f, "{who}.{} {sign} {value}", ATTRIBUTES[*attribute])
            }
            Statement::If(test, then, otherwise) if otherwise.is_empty() => {
                write!(f, "if {test} {{ {} }}", joined(then, "; "))
            }
            Statement::If(test, then, otherwise) => {
                write!(f, "if {test} {{ {} }} else {{ {} }}", joined(then, "; "), joined(otherwise, "; "))
            }
            Statement::Cue(tag, None) => write!(f, "cue({})", TAGS[*tag]),
            Statement::Cue(tag, Some(amount)) => write!(f, "cue({}, {amount})", TAGS[*tag]),
            Statement::Apply(order) => write!(f, "{order}"),
            Statement::Return => write!(f, "return"),
            Statement::SetVariable(variable, sign, value) => {
                write!(f, "var({}) {sign} {value}", VARIABLES[*variable])
            }
            Statement::Remove { effect, who, stacks, from } => {
                let (effect, stacks) = (names::effect(*effect), option("stacks", stacks.as_ref()));
                write!(f, "remove({effect}, {who}{stacks}{})", only_from(*from))
            }
            Statement::Dispel { tag, who, count } => {
                write!(f, "dispel({}, {who}{})", TAGS[*tag], option("count", count.as_ref()))
            }
            Statement::Retime { effect, who, from, sign, value } => {
                write!(f, "{who}.remaining({}{}) {sign} {value}", names::effect(*effect), only_from(*from))
            }
            Statement::SetCooldown { abilities, who, sign, value } => match *abilities {
                Abilities::Named(ability) => {
                    write!(f, "{who}.cooldown({}) {sign} {value}", names::ability(ability))
                }
                Abilities::Tagged(tag) => write!(f, "{who}.cooldown(tag = {}) {sign} {value}", TAGS[tag]),
            },
            Statement::Raise(tag, who) => write!(f, "raise({}, {who})", TAGS[*tag]),
            Statement::TagHit(tag) => write!(f, "tag_hit({})", TAGS[*tag]),
            Statement::SetAmount(sign, value) => write!(f, "amount {sign} {value}"),
            Statement::Absorb(share) => write!(f, "absorb({share})"),
            Statement::Redirect { who, share, attribute } => {
                let attribute = attribute.map(|attribute| format!(", {}", ATTRIBUTES[attribute]));
                write!(f, "redirect({who}, {share}{})", attribute.unwrap_or_default())
            }
        }
    }
}
