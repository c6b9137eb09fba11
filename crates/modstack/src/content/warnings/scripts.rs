//! Scripts that read what they have just written. The read sees the old value, because writes come afterwards.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::document::Node;
use crate::content::report::Report;
use crate::definitions::{Definitions, Role};
use crate::formula::{Act, Execution, ExecutionBody, Expr, Read, Side, Statement, What, Who};
use crate::index::*;

/// Whose attribute, and which.
type Cell = (Who, AttributeIx);

#[derive(Clone, Copy, PartialEq)]
enum Written {
    Cell(Cell),
    Variable(VariableIx),
}

struct Walk<'d> {
    defs: &'d Definitions,
    /// The writes on the paths that lead here, in order.
    written: Vec<Written>,
    /// Each stale read, with the attribute whose write it misses.
    stale: BTreeMap<Cell, AttributeIx>,
    stale_variables: BTreeSet<VariableIx>,
}

pub(super) fn check(node: &Node, execution: &Execution, defs: &Definitions, report: &mut Report) {
    let ExecutionBody::Script { statements, .. } = &execution.body else { return };
    let mut walk =
        Walk { defs, written: Vec::new(), stale: BTreeMap::new(), stale_variables: BTreeSet::new() };
    walk.block(statements);
    for name in walk.stale_variables.into_iter().map(|variable| defs.names.variables.name(variable)) {
        let message = format!(
            "`{}` reads `var({name})` after it has written it, but writes happen only when a script ends, so it reads \
             the old value; work the new one out in a `let`, and use that for both",
            execution.name
        );
        report.warn(node, message);
    }
    for ((who, read), written) in walk.stale {
        let side = if who == Who::Source { "source" } else { "target" };
        let [read, written] = [read, written].map(|attribute| defs.names.of(attribute));
        let message = format!(
            "`{}` reads `{side}.{read}` after it has written `{side}.{written}`, but writes happen only when a script \
             ends, so it reads the old value; read it into a `let` before the write",
            execution.name
        );
        report.warn(node, message);
    }
}

impl Walk<'_> {
    /// Returns whether what follows the block can be reached.
    fn block(&mut self, statements: &[Statement]) -> bool {
        for statement in statements {
            match statement {
                Statement::SetLocal(_, expr) | Statement::Cue { amount: Some(expr), .. } => self.read(expr),
                Statement::Cue { amount: None, .. } => {}
                Statement::Apply { args, options, .. } => options
                    .iter()
                    .map(|it| &it.1)
                    .chain(args.iter().map(|it| &it.1))
                    .for_each(|expr| self.read(expr)),
                Statement::Act(act, size) => {
                    self.read(size);
                    if let Act::SetVariable(variable, _) = *act {
                        self.write(Written::Variable(variable));
                    }
                }
                Statement::Write { side, attribute, magnitude, .. } => {
                    self.read(magnitude);
                    let cell = (if *side == Side::Source { Who::Source } else { Who::Target }, *attribute);
                    self.write(Written::Cell(cell));
                }
                Statement::If { condition, then, otherwise } => {
                    self.read(condition);
                    let before = self.written.len();
                    let branches = [then, otherwise]
                        .map(|branch| self.block(branch).then_some(self.written.split_off(before)));
                    if branches.iter().all(Option::is_none) {
                        return false;
                    }
                    self.written.extend(branches.into_iter().flatten().flatten());
                }
                Statement::Return => return false,
            }
        }
        true
    }

    fn write(&mut self, written: Written) {
        if !self.written.contains(&written) {
            self.written.push(written);
        }
    }

    fn read(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| match *expr {
            Expr::Variable(it) if self.written.contains(&Written::Variable(it)) => {
                _ = self.stale_variables.insert(it)
            }
            _ => {}
        });
        expr.live_reads(|Read { who, what }| {
            let (What::Value(read) | What::Base(read) | What::Bonus(read)) = what else { return };
            let changes_it = |&(whose, written): &Cell| {
                whose == who
                    && (written == read || matches!(&self.defs.attributes[written].role, Role::Meta(meta) if meta.pools.contains(&read)))
            };
            let mut cells = self.written.iter().filter_map(|it| if let Written::Cell(cell) = *it { Some(cell) } else { None });
if let Some((_, written)) = cells.find(changes_it) {
                self.stale.entry((who, read)).or_insert(written);
            }
        });
    }
}
