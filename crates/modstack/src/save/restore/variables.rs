//! Restores an instance's variables.

use super::Restorer;
use super::findings::{Stage, Taker};
use super::roster::Entry;
use crate::Num;
use crate::error::Result;
use crate::index::*;
use crate::read::Context;
use crate::state::{Capture, Request};

impl Restorer<'_, '_> {
    pub(super) fn lacks_variables(&self, entry: &Entry<'_>) -> bool {
        let mut variables = self.plan.defs.effects[entry.effect].variables.iter();
        variables.any(|&(variable, _)| self.stored_variable(entry, variable).is_none())
    }

    fn stored_variable(&self, entry: &Entry<'_>, variable: VariableIx) -> Option<Num> {
        let wanted = self.plan.defs.names.variables.name(variable);
        let stored = self.image.sections.variables.get(&entry.record?.index)?;
        stored.iter().find(|(name, _)| self.names.text(*name).is_ok_and(|name| name == wanted)).map(|it| it.1)
    }

    /// One that the image lacks is evaluated when new snapshots are taken, and sees the stored ones.
    pub(super) fn restore_variables(&mut self, entry: &Entry<'_>, request: &mut Request) -> Result<()> {
        let (mut missing, taker) = (Vec::new(), Taker::Instance(entry.place));
        for (variable, formula) in &self.plan.defs.effects[entry.effect].variables {
            match self.stored_variable(entry, *variable) {
                Some(value) => self.outfitter.engine.capture(request, Capture::Variable(*variable), value)?,
                None => missing.push((Capture::Variable(*variable), formula)),
            }
        }
        let stacks = entry.record.map_or(1, |record| record.batches.iter().map(|batch| batch.count).sum());
        let context = Context::applying(&Request { stacks, ..*request }, Some(entry.target));
        for (capture, formula) in &missing {
            if self.findings.stage == Stage::TakingSnapshots {
                let value = self.outfitter.engine.once(formula, &context);
                self.findings.snapshots.get_or_insert_default().insert((taker, *capture), value);
            }
        }
        missing.into_iter().try_for_each(|(capture, _)| self.capture_found(taker, request, capture))
    }
}
