//! Whether an application is accepted, and the snapshots that it takes on the way.

use super::{Engine, NO_DETAILS, no_room};
use crate::ErrorKind;
use crate::error::Result;
use crate::formula::Read;
use crate::index::*;
use crate::read::{Context, Hit};
use crate::rules::Plan;
use crate::state::{Capture, Request, State, Tally};

impl State {
    pub fn is_immune(&self, plan: &Plan, request: &Request, target: EntityIx) -> bool {
        let tags = plan.defs.effects[request.effect]
            .tags
            .iter()
            .copied()
            .chain(self.captures.tags(request.captures));
        (tags.flat_map(|tag| plan.defs.tag_and_parents(tag)))
            .any(|tag| self.counters.tally(target, Tally::ImmuneTo(tag)) > 0)
    }
}

impl Engine<'_> {
    /// The checks that come before the duration, in the order in which they refuse.
    #[inline(always)]
    pub(super) fn admit(&mut self, request: &mut Request, target: EntityIx, is_prepared: bool) -> Result<()> {
        let plan = &self.plan.effects[request.effect];
        if plan.needs.source && request.source.is_none() {
            let message = "{} reads or writes its source, and was given none";
            return Err(self.refusal(ErrorKind::MissingSource, message, request.effect));
        }
        if plan.has_checks || self.state.entities[target].has_immunities() {
            return self.check_fully(request, target, is_prepared);
        }
        Ok(())
    }

    #[inline(never)]
    fn check_fully(&mut self, request: &mut Request, target: EntityIx, is_prepared: bool) -> Result<()> {
        let effect = request.effect;
        let (def, needs) = (&self.plan.defs.effects[effect], &self.plan.effects[effect].needs);
        self.supply_args(request)?;
        if let Some(arg) = self.missing_arg(request) {
            let message = "the effect reads the arg {}, which was not given and has no default";
            return Err(self.refusal(ErrorKind::MissingArg, message, arg));
        }
        if self.state.entities[target].has_immunities() && self.state.is_immune(self.plan, request, target) {
            self.tell_of_block(request, target);
            return Err(self.refusal(ErrorKind::Immune, "the target is immune to {}", effect));
        }
        if !is_prepared {
            self.take_source_snapshots(request)?;
        }
        self.take_snapshots(request, Some(target), &needs.other_snapshots)?;

        let hit = Hit::of(request, Some(target));
        let context = Context::applying(request, Some(target)).seeing(Some(&hit));
        if !self.allows(&def.requires, &context) {
            return Err(self.refusal(ErrorKind::Requirement, "the `requires` of {} is false", effect));
        }
        if self.plan.effects[effect].tests_until
            && def.until.as_ref().is_some_and(|until| self.evaluator().holds(&until.code, &context))
        {
            return Err(self.refusal(ErrorKind::Requirement, "the `until` of {} is true already", effect));
        }
        if let Some(chance) = &def.chance {
            let probability = self.once(chance, &context);
            self.touch(target);
            if !self.roll(target, |dice| dice.chance(probability)) {
                return Err(self.refusal(ErrorKind::Chance, "{} failed its `chance` roll", effect));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn missing_arg(&self, request: &Request) -> Option<ArgIx> {
        let mut needed = self.plan.effects[request.effect].needs.args.iter().copied();
        needed.find(|&arg| self.state.captures.get(request.captures, Capture::Arg(arg)).is_none())
    }

    /// These are taken before there is a target.
    #[inline]
    pub fn take_source_snapshots(&mut self, request: &mut Request) -> Result<()> {
        self.take_snapshots(request, None, &self.plan.effects[request.effect].needs.source_snapshots)
    }

    #[inline]
    pub fn take_snapshots(
        &mut self,
        request: &mut Request,
        target: Option<EntityIx>,
        reads: &[Read],
    ) -> Result<()> {
        if !self.state.captures.has_room(reads.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        for &read in reads {
            let (hit, mut evaluator) = (Hit::of(request, target), self.evaluator());
            let value =
                evaluator.read(read, &evaluator.within(Context::applying(request, target), Some(&hit)));
            self.state.captures.push(&mut request.captures, Capture::Snapshot(read), value);
        }
        Ok(())
    }
}
