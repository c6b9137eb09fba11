//! Lasting, executed and scoped modifiers.

use super::Builder;
use super::effects::Timing;
use crate::content::document::Node;
use crate::definitions::{Joins, Local, ModifierDef, ScopedDef};
use crate::formula::{Binary, Expr, Formula, Place, Read, Storage, What};
use crate::index::*;
use crate::operation::percent_as_multiplier;
use crate::{Num, Op, limits};

pub(super) const OPERATIONS: &[&str] =
    &["add", "percent", "multiply_additive", "divide_additive", "multiply_compound", "add_final", "override"];

/// The keys that say when and how a modifier counts.
#[derive(Clone)]
pub(super) struct Qualifiers {
    pub when: Option<Formula>,
    pub priority: i32,
    pub group: Option<GroupIx>,
    pub inherit: bool,
}

impl Qualifiers {
    pub const NONE: Qualifiers = Qualifiers { when: None, priority: 0, group: None, inherit: true };

    pub fn modifier(self, attribute: AttributeIx, op: Op, magnitude: Formula) -> ModifierDef {
        let Qualifiers { when, priority, group, inherit } = self;
        ModifierDef { attribute, op, magnitude, when, priority, group, inherit, local: Local::No }
    }
}

pub(super) fn binary(operator: Binary, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new([left, right]))
}

pub(super) fn hundredths(percent: Expr) -> Expr {
    binary(Binary::Divide, percent, Expr::Const(Num::from_int(100)))
}

pub(super) fn multiplier(percent: Expr) -> Expr {
    match percent {
        Expr::Const(percent) => Expr::Const(percent_as_multiplier(percent)),
        percent => binary(Binary::Add, Expr::Const(Num::ONE), hundredths(percent)),
    }
}

impl Builder<'_> {
    /// The operation of a modifier, and the entry that holds its size.
    pub(super) fn operation<'n>(&mut self, modifier: &'n Node<'n>, noun: &str) -> Option<(Op, &'n Node<'n>)> {
        let size = self.one_of(modifier, OPERATIONS, noun)?;
        let op = Op::ALL.iter().find(|op| op.as_str() == size.key()).copied().unwrap_or(Op::MultiplyAdditive);
        if op == Op::Override {
            self.forbid(modifier, &["group"], "an `override`, which has no neutral value to be ranked from");
        }
        Some((op, size))
    }

    pub(super) fn magnitude(&mut self, size: &Node, place: Place) -> Formula {
        let formula = self.formula(size, place);
        if size.key() == "percent" { formula.map(multiplier) } else { formula }
    }

    pub(super) fn qualifiers(&mut self, modifier: &Node, place_of_when: Place) -> Qualifiers {
        Qualifiers {
            when: self.condition_at(modifier, "when", place_of_when),
            priority: modifier.whole("priority").unwrap_or(0),
            group: self.id_at(modifier, "group"),
            inherit: modifier.flag("inherit") != Some(false),
        }
    }

    /// The attribute that `node` names, which must be one that lasting modifiers can act on.
    pub(super) fn lasting_attribute(&mut self, node: &Node) -> Option<AttributeIx> {
        let (attribute, name) = (self.id::<AttributeIx>(node)?, node.text()?);
        let problem = match self.storage[attribute] {
            Some(Storage::Pool) => {
                "a pool, so it takes no lasting modifiers; modify an attribute that its `max` reads"
            }
            Some(Storage::Meta) => {
                "a meta attribute, so it takes no lasting modifiers; modify an attribute that the amount is worked out from"
            }
            _ => return Some(attribute),
        };
        self.report.at_value(node, format!("`{name}` is {problem}"));
        None
    }

    fn executed_attribute(&mut self, node: &Node) -> Option<AttributeIx> {
        let (attribute, name) = (self.id::<AttributeIx>(node)?, node.text()?);
        if self.storage[attribute] == Some(Storage::Derived) {
            let message = format!(
                "the base of `{name}` is derived from a formula, so a modifier cannot be executed on it; only lasting ones can change it"
            );
            self.report.at_value(node, message);
        }
        Some(attribute)
    }

    /// An effect's executed modifiers, and its lasting ones.
    pub(super) fn modifiers(
        &mut self,
        effect: &Node,
        timing: Timing,
    ) -> (Vec<ModifierDef>, Vec<ModifierDef>) {
        let (mut executed, mut lasting) = (Vec::new(), Vec::new());
        for node in self.limited(effect, "modifiers", limits::MODIFIERS) {
            let is_lasting = match node.flag("lasting") {
                Some(_) if timing.is_periodic == Some(false) => {
                    self.forbid(node, &["lasting"], format_args!("`{}`, which has no `period`", timing.name));
                    None
                }
                Some(true) => Some(true),
                _ if timing.is_periodic == Some(true) && !node.is_sound() => None,
                _ => timing.executes().map(|executes| !executes),
            };
            let modifier = self.modifier(node, is_lasting);
            if is_lasting == Some(true) { &mut lasting } else { &mut executed }.extend(modifier);
        }
        (executed, lasting)
    }

    fn modifier(&mut self, node: &Node, is_lasting: Option<bool>) -> Option<ModifierDef> {
        let attribute = node.get("attribute").and_then(|attribute| match is_lasting {
            Some(true) => self.lasting_attribute(attribute),
            Some(false) => self.executed_attribute(attribute),
            None => self.id::<AttributeIx>(attribute),
        });
        let (place, place_of_when) = match is_lasting {
            Some(true) => (Place::LastingMagnitude, Place::LastingWhen),
            Some(false) => {
                self.forbid(
                    node,
                    &["priority", "group", "inherit"],
                    "a modifier that is executed rather than lasting",
                );
                (Place::ExecutedSize, Place::Executed)
            }
            None => (Place::Calculation, Place::Calculation),
        };
        let qualifiers = self.qualifiers(node, place_of_when);
        let (op, size) = self.operation(node, "a modifier")?;
        let magnitude = self.magnitude(size, place);
        Some(qualifiers.modifier(attribute?, op, magnitude))
    }

    /// `executions` has `None` for each that is unknown.
    pub(super) fn scoped_modifiers(
        &mut self,
        effect: &Node,
        timing: Timing,
        executions: &[Option<ExecutionIx>],
    ) -> Vec<ScopedDef> {
        if !effect.has("execution")
            && !effect.has("run")
            && effect.is_sound()
            && timing.executes() != Some(false)
        {
            self.forbid(effect, &["scoped"], format_args!("`{}`, which has no `execution`", timing.name));
        }
        let has_executions =
            ["execution", "run"].iter().any(|key| effect.get(key).is_some_and(Node::is_sound));
        let nodes = self.limited(effect, "scoped", limits::SCOPED);
        let scoped = |node| {
            let joins = self.one_of(node, &["read", "transient"], "a scoped modifier").and_then(|subject| {
                let joins = self.joins(subject)?;
                let may_read = |execution: &Option<ExecutionIx>| {
                    let reads = execution.and_then(|execution| self.execution_reads[execution].as_ref());
                    reads.is_none_or(|reads| reads.includes(joins))
                };
                if has_executions && !executions.iter().any(may_read) {
                    let text = subject.text()?;
                    let read = if subject.key() == "read" { text.to_owned() } else { format!("transient({text})") };
                    self.report.at_value(subject, format!("the execution of `{}` never reads `{read}`, so this scoped modifier would do nothing", timing.name));
                }
                Some(joins)
            });
            let Qualifiers { when, priority, group, .. } = self.qualifiers(node, Place::Executed);
            let (op, size) = self.operation(node, "a scoped modifier")?;
            let magnitude = self.magnitude(size, Place::Executed);
            Some(ScopedDef { joins: joins?, op, magnitude, when, priority, group })
        };
        nodes.iter().filter_map(scoped).collect()
    }

    fn joins(&mut self, subject: &Node) -> Option<Joins> {
        if subject.key() == "transient" {
            return Some(Joins::Transient(self.compiler.transient(subject.text()?)));
        }
        match self.read(subject)? {
            Expr::Read(read @ Read { what: What::Value(_), .. }) => Some(Joins::Read(read)),
            Expr::Snapshot(read @ Read { what: What::Value(_), .. }) => Some(Joins::Snapshot(read)),
            _ => {
                self.report.at_value(
                    subject,
                    "a scoped modifier's `read` must be an attribute's value, or a `snapshot` of one",
                );
                None
            }
        }
    }
}
