//! What an application must bring or take before an effect's formulas can run.

use crate::formula::{Execution, Expr, Read, Side, Statement, What, Who};
use crate::index::*;

#[derive(Clone, Debug, Default)]
pub(crate) struct Needs {
    pub source: bool,
    pub args: Vec<ArgIx>,
    pub source_snapshots: Vec<Read>,
    pub other_snapshots: Vec<Read>,
    /// The effects whose `stacks(…)` are read.
    pub(super) counted: Vec<EffectIx>,
}

impl Needs {
    pub(super) fn of_execution(execution: &Execution) -> Needs {
        let mut needs = Needs::default();
        execution.exprs(|expr| needs.note(expr));
        needs.source |= execution.acts.iter().any(|act| act.aim() == Some(Who::Source));
        execution.statements(|statement| {
            needs.source |= matches!(
                statement,
                Statement::Write { side: Side::Source, .. } | Statement::Apply { side: Side::Source, .. }
            );
        });
        needs.tidy()
    }

    pub(super) fn note(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| match *expr {
            Expr::Read(read) | Expr::Snapshot(read) => {
                self.source |= read.who == Who::Source && read.what != What::Exists;
                if let What::Stacks(effect) = read.what {
                    self.counted.push(effect);
                }
                match (expr, read.who) {
                    (Expr::Read(_), _) => {}
                    (_, Who::Source) => self.source_snapshots.push(read),
                    _ => self.other_snapshots.push(read),
                }
            }
            Expr::Arg { arg, default: None } => self.args.push(arg),
            _ => {}
        });
    }

    pub(super) fn add(&mut self, other: &Needs) {
        let Needs { source, args, source_snapshots, other_snapshots, counted: _ } = other;
        self.source |= source;
        self.args.extend(args);
        self.source_snapshots.extend(source_snapshots);
        self.other_snapshots.extend(other_snapshots);
    }

    pub(super) fn tidy(mut self) -> Self {
        for reads in [&mut self.source_snapshots, &mut self.other_snapshots] {
            reads.sort_unstable();
            reads.dedup();
        }
        self.args.sort_unstable();
        self.args.dedup();
        self
    }

    pub fn snapshots(&self) -> u32 {
        (self.source_snapshots.len() + self.other_snapshots.len()) as u32
    }
}
