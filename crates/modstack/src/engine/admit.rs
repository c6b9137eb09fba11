//! Whether an application is accepted, and the snapshots that it takes on the way.

use super::{Engine, NO_DETAILS, no_room};
use crate::dense::NONE;
use crate::error::Result;
use crate::formula::Read;
use crate::read::{Hit, Scope};
use crate::state::{Key, Request, Tally};
use crate::{Error, ErrorKind, Table};

impl Engine<'_> {
    #[cold]
    pub(super) fn refusal(&self, kind: ErrorKind, message: &'static str, effect: u32) -> Error {
        Error::named(kind, message, self.rules, Table::Effects, effect)
    }

    /// The checks that come before the duration, in the order in which they refuse.
    #[inline(always)]
    pub(super) fn admit(&mut self, request: &mut Request, target: u32, is_prepared: bool) -> Result<()> {
        let plan = &self.plan.effects[request.effect];
        if plan.needs.source && request.source == NONE {
            let message = "{} reads or writes its source, and was given none";
            return Err(self.refusal(ErrorKind::MissingSource, message, request.effect));
        }
        let may_be_immune = plan.is_tagged || request.notes != NONE;
        if plan.has_checks || (may_be_immune && self.state.entities[target].immunities > 0) {
            return self.check_fully(request, target, is_prepared);
        }
        Ok(())
    }

    #[inline(never)]
    fn check_fully(&mut self, request: &mut Request, target: u32, is_prepared: bool) -> Result<()> {
        let effect = request.effect;
        let (def, needs) = (&self.plan.defs.effects[effect], &self.plan.effects[effect].needs);
        if let Some(&arg) =
            needs.args.iter().find(|&&arg| self.state.notes.get(request.notes, Key::Arg(arg)).is_none())
        {
            let message = "the effect reads the arg {}, which was not given and has no default";
            return Err(Error::named(ErrorKind::MissingArg, message, self.rules, Table::Args, arg));
        }
        if self.state.entities[target].immunities > 0 && self.is_immune(request, target) {
            return Err(self.refusal(ErrorKind::Immune, "the target is immune to {}", effect));
        }
        if !is_prepared {
            self.take_source_snapshots(request)?;
        }
        self.take_snapshots(request, target, &needs.other_snapshots)?;

        let hit = Hit::of(request, target);
        let scope = Scope::applying(request, target).seeing(Some(&hit));
        if !self.allows(&def.requires, &scope) {
            return Err(self.refusal(ErrorKind::Requirement, "the `requires` of {} is false", effect));
        }
        if def.until.as_ref().is_some_and(|until| self.reader().holds(&until.expr, &scope)) {
            return Err(self.refusal(ErrorKind::Requirement, "the `until` of {} is true already", effect));
        }
        if let Some(chance) = &def.chance {
            let probability = self.once(chance, &scope);
            self.touch(target);
            if !self.roll(target, |dice| dice.chance(probability)) {
                return Err(self.refusal(ErrorKind::Chance, "{} failed its `chance` roll", effect));
            }
        }
        Ok(())
    }

    fn is_immune(&self, request: &Request, target: u32) -> bool {
        let (defs, state) = (&self.plan.defs, &*self.state);
        let tags = defs.effects[request.effect].tags.iter().copied().chain(state.notes.tags(request.notes));
        (tags.flat_map(|tag| defs.tag_and_parents(tag)))
            .any(|tag| state.counters.tally(target, Tally::ImmuneTo(tag)) > 0)
    }

    /// These are taken before there is a target.
    pub fn take_source_snapshots(&mut self, request: &mut Request) -> Result<()> {
        self.take_snapshots(request, NONE, &self.plan.effects[request.effect].needs.source_snapshots)
    }

    #[inline]
    pub fn take_snapshots(&mut self, request: &mut Request, target: u32, reads: &[Read]) -> Result<()> {
        if !self.state.notes.has_room(reads.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        for &read in reads {
            let hit = Hit::of(request, target);
            let value = self.reader().look(read, &Scope::applying(request, target).within(Some(&hit)));
            self.state.notes.push(&mut request.notes, Key::Snapshot(read), value);
        }
        Ok(())
    }
}
