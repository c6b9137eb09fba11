//! Applying an effect: executing it, starting an instance, or joining one.

use super::cycles::{Holding, Proposal};
use super::instance::Room;
use super::{Engine, NO_DETAILS, no_room};
use crate::definitions::{AtLimit, Duration, EffectDef, StackDuration, Stacking};
use crate::dense::NONE;
use crate::error::Result;
use crate::read::Scope;
use crate::state::{Carrier, Request, StackKey};
use crate::{EndReason, ErrorKind, Event, Num, limits};

pub(crate) fn stack_key(stacking: &Stacking, effect: u32, target: u32, source: u32) -> StackKey {
    (target, effect, if stacking.by_source { source } else { NONE })
}

impl Engine<'_> {
    /// Returns the instance, or `NONE` for an instant effect. Takes over the request's notes.
    #[inline(always)]
    pub fn apply(&mut self, request: Request, target: u32, is_prepared: bool) -> Result<u32> {
        if self.only_executes(&request, target) {
            self.announce_applied(&request, target, NONE);
            self.execute(&request, target);
            return Ok(NONE);
        }
        self.apply_fully(request, target, is_prepared)
    }

    /// Whether an application cannot be refused, and does nothing but execute.
    #[inline(always)]
    pub(super) fn only_executes(&self, request: &Request, target: u32) -> bool {
        let plan = &self.plan.effects[request.effect];
        plan.only_executes
            && request.notes == NONE
            && (request.source != NONE || !plan.needs.source)
            && (!plan.is_tagged || self.state.entities[target].immunities == 0)
    }

    #[inline(never)]
    fn apply_fully(&mut self, mut request: Request, target: u32, is_prepared: bool) -> Result<u32> {
        let def = &self.plan.defs.effects[request.effect];
        if !def.is_instant() {
            return self.apply_lasting(request, target, is_prepared);
        }
        let outcome = self.admit(&mut request, target, is_prepared);
        if outcome.is_ok() {
            self.announce_applied(&request, target, NONE);
            self.execute(&request, target);
            self.conclude(def, &request, target, NONE);
        }
        self.state.notes.free(request.notes);
        outcome.map(|()| NONE)
    }

    #[inline(always)]
    pub(super) fn announce_applied(&mut self, request: &Request, target: u32, instance: u32) {
        self.emit(Event::EffectApplied {
            entity: self.state.entities.handle(target),
            effect: self.plan.id(request.effect),
            source: self.state.entities.optional_handle(request.source),
            handle: self.state.instances.optional_handle(instance),
            stacks: request.stacks,
        });
    }

    /// What every accepted application ends with.
    #[inline(always)]
    pub(super) fn conclude(&mut self, def: &EffectDef, request: &Request, target: u32, instance: u32) {
        if !def.removes.is_empty() {
            self.remove_matching(target, &def.removes, instance);
        }
        self.follow(&def.on_apply, request, target);
    }

    #[inline(never)]
    fn apply_lasting(&mut self, mut request: Request, target: u32, is_prepared: bool) -> Result<u32> {
        let draws = self.state.entities[target].draws;
        let outcome =
            self.admit(&mut request, target, is_prepared).and_then(|()| self.start_or_join(&request, target));
        if let Err(refusal) = &outcome {
            self.state.notes.free(request.notes);
            if !matches!(refusal.kind(), ErrorKind::Chance | ErrorKind::Overflow) {
                self.state.entities[target].draws = draws;
            }
        }
        outcome
    }

    fn start_or_join(&mut self, request: &Request, target: u32) -> Result<u32> {
        let def = &self.plan.defs.effects[request.effect];
        let duration = match &def.duration {
            Duration::Timed(formula) => Some(self.once(formula, &Scope::applying(request, target))),
            _ => None,
        };
        if duration.is_some_and(|duration| duration <= Num::ZERO) {
            return Err(self.refusal(
                ErrorKind::NoDuration,
                "the duration of {} is 0 or less",
                request.effect,
            ));
        }
        let joined = def.stacking.as_ref().and_then(|stacking| {
            let key = stack_key(stacking, request.effect, target, request.source);
            Some((stacking, self.state.instances.joinable.get(key)?))
        });
        let index = match joined {
            Some((stacking, index)) => self.join(index, stacking, request, duration)?,
            None => self.start(request, target, duration)?,
        };
        self.conclude(def, request, target, index);
        Ok(index)
    }

    fn start(&mut self, request: &Request, target: u32, duration: Option<Num>) -> Result<u32> {
        let def = &self.plan.defs.effects[request.effect];
        self.check_cycle(request, target, NONE)?;
        let stacks = self.stacks_after(request, 0)?;
        self.check_room(&Room::default().and(self.plan, request.effect))?;
        let index = self.create(&Request { stacks, ..*request }, target, None, duration);
        self.settle();
        let executes = def.periodic.as_ref().is_some_and(|periodic| periodic.execute_on_apply);
        self.begin(index, true, executes);
        Ok(index)
    }

    /// What follows the write that adds or stacks an instance.
    pub(super) fn begin(&mut self, index: u32, starts_period: bool, executes: bool) {
        let effect = self.state.instances[index].effect;
        let def = &self.plan.defs.effects[effect];
        if let Some(absorb) = &def.absorbs {
            let scope = Scope::of_instance(&self.state.instances[index]);
            self.state.instances[index].absorb = self.once(&absorb.amount, &scope);
        }
        if self.plan.effects[effect].has_chores {
            self.queue_chore(index);
        }
        if let Some(periodic) = &def.periodic {
            if starts_period {
                self.schedule_period(index, periodic);
            }
            if executes {
                self.execute_instance(index);
            }
        }
    }

    fn join(
        &mut self,
        index: u32,
        stacking: &Stacking,
        request: &Request,
        duration: Option<Num>,
    ) -> Result<u32> {
        let instance = self.state.instances[index];
        let (target, is_at_limit) =
            (instance.target, stacking.limit.is_some_and(|limit| instance.stacks >= limit));
        if is_at_limit && stacking.at_limit != AtLimit::Refresh {
            self.follow(&stacking.overflow, request, target);
            if stacking.at_limit == AtLimit::Clear {
                self.end(index, EndReason::Overflow);
            }
            return Err(self.refusal(ErrorKind::Overflow, "{} is at its stack limit", request.effect));
        }
        let has_new_source = instance.source != request.source;
        if has_new_source {
            self.check_cycle(request, target, index)?;
        }
        let stacks = self.stacks_after(request, instance.stacks)?;
        let readers = if has_new_source { self.plan.effects[request.effect].readers } else { 0 };
        if !self.state.stacks.has_room(1) || !self.state.readers.has_room(readers) {
            return Err(no_room(NO_DETAILS));
        }
        if is_at_limit {
            self.follow(&stacking.overflow, request, target);
        }

        self.state.count_if_tagged(index, -1);
        self.state.notes.free(instance.notes);
        let joined = &mut self.state.instances[index];
        (joined.level, joined.notes, joined.context, joined.risen) =
            (request.level, request.notes, request.context, 0);
        self.state.count_if_tagged(index, 1);
        if has_new_source {
            self.change_source(index, request.source);
        }
        self.add_stacks(index, request, stacks - instance.stacks, duration);
        if let Some(duration) = duration {
            let left = self.state.timers.time(instance.expiry_timer) - self.state.clock.now;
            match stacking.duration {
                StackDuration::Refresh => self.schedule_expiry(index, duration),
                StackDuration::Extend => self.schedule_expiry(index, left + duration),
                StackDuration::Keep | StackDuration::Independent => {}
            }
        }
        self.restack(index, stacks);
        self.begin(index, stacking.resets_period, stacking.executes);
        Ok(index)
    }

    /// How many stacks an instance that has `present` will have.
    fn stacks_after(&self, request: &Request, present: u32) -> Result<u32> {
        let limit =
            self.plan.defs.effects[request.effect].stacking.as_ref().and_then(|stacking| stacking.limit);
        let stacks = (u64::from(present) + u64::from(request.stacks)).min(limit.map_or(u64::MAX, u64::from));
        let most = if self.plan.effects[request.effect].is_independent {
            limits::INDEPENDENT_STACKS
        } else {
            u32::MAX
        };
        let too_many = || {
            self.refusal(
                ErrorKind::Capacity,
                "{} would have more stacks than an instance can hold",
                request.effect,
            )
        };
        stacks.try_into().ok().filter(|&stacks| stacks <= most).ok_or_else(too_many)
    }

    /// Records the request's stacks, of which `arriving` fit under the limit.
    pub(super) fn add_stacks(&mut self, index: u32, request: &Request, arriving: u32, duration: Option<Num>) {
        let (stacks, carrier) = (&mut self.state.stacks, Carrier::Instance(index));
        let instance = &mut self.state.instances[index];
        instance.duration = duration.unwrap_or(Num::MAX);
        let Some(duration) = duration.filter(|_| self.plan.effects[request.effect].is_independent) else {
            if arriving > 0 {
                instance.batches = stacks.add(instance.batches, carrier, arriving, request.origin, Num::MAX);
            }
            return;
        };
        // Past the limit, each replaces the stack nearest its end. Once that is a new one, nothing more changes.
        let (ends, surplus) = (self.state.clock.now + duration, request.stacks - arriving);
        let sooner = stacks.list(instance.batches).take_while(|(_, batch)| batch.ends <= ends);
        let mut replaceable = 0u32;
        for (_, batch) in sooner {
            replaceable += batch.count;
            if replaceable >= surplus {
                break;
            }
        }
        let replaced = surplus.min(replaceable.max(u32::from(arriving == 0)));
        instance.batches = stacks.drop_first(instance.batches, replaced);
        instance.batches = stacks.add(instance.batches, carrier, arriving + replaced, request.origin, ends);
    }

    pub fn check_cycle(&mut self, request: &Request, holder: u32, replaced: u32) -> Result<()> {
        if !self.plan.effects[request.effect].may_cycle {
            return Ok(());
        }
        let coming = [Holding { effect: request.effect, holder, source: request.source }];
        self.check_proposal(&Proposal {
            coming: &coming,
            is_leaving: &|index, _| index == replaced,
            ..Proposal::NOTHING
        })
    }
}
