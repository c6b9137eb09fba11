//! Effects' variables.

use std::collections::BTreeSet;

use super::Builder;
use crate::content::document::{Document, Node};
use crate::formula::{Act, Expr, Formula, Place};
use crate::index::*;
use crate::limits;
use crate::names::Variables;

pub(super) fn declare(document: &Document) -> Variables {
    let effects = (0..).map(EffectIx::new).zip(document.section("effects"));
    let all = effects.flat_map(|(effect, node)| node.each("vars").iter().map(move |it| (effect, it.key())));
    let names: BTreeSet<_> = all.clone().map(|(_, name)| name).collect();
    let mut variables = Variables { names: names.into_iter().map(Box::from).collect(), kept: Vec::new() };
    variables.kept = all.filter_map(|(effect, name)| Some((effect, variables.find(name)?))).collect();
    variables
}

fn note_variables(expr: &Expr, used: &mut BTreeSet<VariableIx>) {
    expr.walk(&mut |expr| {
        if let Expr::Variable(variable) = *expr {
            used.insert(variable);
        }
    });
}

impl Builder<'_> {
    pub(super) fn variables(&mut self, effect: &Node) -> Vec<(VariableIx, Formula)> {
        let nodes = self.limited(effect, "vars", limits::VARIABLES);
        let variable =
            |node: &Node| Some((self.names.variables.find(node.key())?, self.formula(node, Place::Variable)));
        nodes.iter().filter_map(variable).collect()
    }

    pub(super) fn check_variables_read(&mut self, node: &Node, expr: &Expr) {
        let mut used = BTreeSet::new();
        note_variables(expr, &mut used);
        self.check_variables(node, used);
    }

    /// `node` is the script, or the name by which the effect runs it.
    pub(super) fn check_variables_of_script(&mut self, node: &Node, execution: ExecutionIx) {
        if self.names.variables.names.is_empty() {
            return;
        }
        let (script, mut used) = (&self.defs.executions[execution], BTreeSet::new());
        script.exprs(|expr| note_variables(expr, &mut used));
        for act in &script.acts {
            if let Act::SetVariable(variable, _) = *act {
                used.insert(variable);
            }
        }
        self.check_variables(node, used);
    }

    fn check_variables(&mut self, node: &Node, used: BTreeSet<VariableIx>) {
        let (Some(effect), variables) = (self.owner, &self.names.variables) else { return };
        for variable in used.into_iter().filter(|&variable| !variables.is_kept_by(variable, effect)) {
            let (effect, name) = (self.names.of(effect), variables.name(variable));
            let message = format!(
                "`{effect}` has no variable `{name}`; add it to its `vars`, or read another effect's with `var(Effect, {name})`"
            );
            self.report.at_value(node, message);
        }
    }
}
