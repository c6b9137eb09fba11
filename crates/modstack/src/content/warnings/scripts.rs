//! Scripts that read what they have just written. The read sees the old value, because writes come afterwards.

use std::collections::BTreeMap;

use crate::content::document::Node;
use crate::content::report::Report;
use crate::definitions::{Definitions, Role};
use crate::formula::{Execution, ExecutionBody, Expr, Read, Side, Statement, What, Who};
use crate::index::*;

/// Whose attribute, and which.
type Cell = (Who, AttributeIx);

struct Walk<'d> {
    defs: &'d Definitions,
    /// The writes on the paths that lead here, in order.
    written: Vec<Cell>,
    /// Each stale read, with the attribute whose write it misses.
    stale: BTreeMap<Cell, AttributeIx>,
}

pub(super) fn check(node: &Node, execution: &Execution, defs: &Definitions, report: &mut Report) {
    let ExecutionBody::Script { statements, .. } = &execution.body else { return };
    let mut walk = Walk { defs, written: Vec::new(), stale: BTreeMap::new() };
    walk.block(statements);
    for ((who, read), written) in walk.stale {
        let side = if who == Who::Source { "source" } else { "target" };
        let [read, written] = [read, written].map(|attribute| defs.names.of(attribute));
        let message = format!(
            "`{}` reads `{side}.{read}` after it has written `{side}.{written}`, but writes happen only when a script \
             ends, so it reads the old value; read it into a `let` before the write",
            node.key()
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
                Statement::Apply { args, .. } => args.iter().for_each(|(_, expr)| self.read(expr)),
                Statement::Write { side, attribute, magnitude, .. } => {
                    self.read(magnitude);
                    let cell = (if *side == Side::Source { Who::Source } else { Who::Target }, *attribute);
                    if !self.written.contains(&cell) {
                        self.written.push(cell);
                    }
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

    fn read(&mut self, expr: &Expr) {
        expr.live_reads(|Read { who, what }| {
            let (What::Value(read) | What::Base(read) | What::Bonus(read)) = what else { return };
            let changes_it = |&&(whose, written): &&Cell| {
                whose == who
                    && (written == read || matches!(&self.defs.attributes[written].role, Role::Meta(meta) if meta.pools.contains(&read)))
            };
            if let Some(&(_, written)) = self.written.iter().find(changes_it) {
                self.stale.entry((who, read)).or_insert(written);
            }
        });
    }
}
