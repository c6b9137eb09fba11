//! Applying, stacking and ending effects.

use super::formulas::{Frame, Sight};
use super::triggers::News;
use super::*;
use crate::action::{Ending, Made, Refusal};
use crate::content::formula::{Formula, Who};
use crate::content::{Duration, Stacking};

const SHORTEST_PERIOD: Fixed = Fixed(1_000);

/// An application that has passed its tests.
pub(super) struct Admitted {
    pub request: Request,
    pub cast: Cast,
    pub duration: Option<Fixed>,
}

impl Cast {
    pub(super) fn plain(effect: Rc<Effect>, source: Option<Id>) -> Cast {
        let (tags, variables) = Default::default();
        Cast {
            args: effect.args,
            effect,
            source,
            level: Fixed::ONE,
            tags,
            frozen: vec![],
            variables,
            usage: None,
        }
    }
}

impl Model {
    pub(super) fn prepare(&self, request: &Request) -> Cast {
        let plain = Cast::plain(self.content.effects[request.effect].clone(), request.source);
        let args = std::array::from_fn(|arg| request.args[arg].or(plain.args[arg]));
        self.with_snapshots(Cast { level: request.level, args, tags: request.tags, ..plain }, None)
    }

    /// The cast comes with the values from before, and `stacks` is the count afterwards.
    pub(super) fn with_variables(&mut self, cast: Cast, target: Id, stacks: u32) -> Cast {
        let Some(formulas) = &cast.effect.variables else { return cast };
        let frame = Frame { hit: Some(cast.hit(Some(target))), ..Frame::of_cast(&cast, target, stacks) };
        let variables = formulas.each_ref().map(|formula| self.once(formula, &frame));
        Cast { variables, ..cast }
    }

    /// Takes the `source.` snapshots when there is no target, and the others when there is.
    pub(super) fn with_snapshots(&self, mut cast: Cast, target: Option<Id>) -> Cast {
        let hit = Some(cast.hit(target));
        let frame =
            Frame { hit, sight: Sight::Everyone, ..Frame::of_cast(&cast, target.unwrap_or(GLOBAL), 1) };
        let mut frozen = vec![];
        for formula in cast.effect.formulas() {
            formula.walk(&mut |part| match *part {
                Formula::Snapshot(read) if (read.0 == Who::Source) == target.is_none() => {
                    frozen.push((read, self.read(read, &frame)));
                }
                _ => {}
            });
        }
        cast.frozen.extend(frozen);
        cast
    }

    pub(super) fn launch(&mut self, request: &Request, cast: Cast, target: Id) -> Result<Made, Refusal> {
        self.minding_draws(&cast.effect.clone(), target, |model| model.try_launch(request, cast, target))
    }

    /// Gives back the draws of an attempt whose refusal does not keep them.
    pub(super) fn minding_draws<T>(
        &mut self,
        effect: &Effect,
        target: Id,
        attempt: impl FnOnce(&mut Model) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let draws = self.bodies[target].draws.get();
        let rolls_duration = matches!(&effect.duration, Duration::Timed(duration) if duration.draws());
        attempt(self).inspect_err(|&reason| {
            self.refusal_leaves_traces = match reason {
                "chance" | "overflow" => true,
                "no_duration" | "cycle" => rolls_duration,
                _ => self.refusal_leaves_traces,
            };
            if matches!(reason, "no_duration" | "cycle") && !rolls_duration {
                self.bodies[target].draws.set(draws);
            }
        })
    }

    /// The oldest instance that is immune to the cast.
    pub(super) fn ward_against(&self, cast: &Cast, target: Id) -> Option<Age> {
        let blocks = |ward: &&Instance| !ward.inhibited && cast.is_tagged(&ward.cast.effect.immune_to);
        self.instances_on(target).find(blocks).map(|ward| ward.age)
    }

    /// Says whether an immunity refuses the cast, and tells the oldest that does.
    fn is_blocked(&mut self, cast: &Cast, target: Id) -> bool {
        let Some(oldest) = self.ward_against(cast, target) else { return false };
        let news =
            News { on: "blocked", other: cast.source, hit: Some(cast.hit(Some(target))), ..News::default() };
        self.refusal_leaves_traces =
            self.listeners(target, &news).iter().any(|listener| listener.0 == oldest);
        self.tell(target, news, |age| age == oldest);
        true
    }

    pub(super) fn admit(&mut self, request: &Request, cast: Cast, target: Id) -> Result<Admitted, Refusal> {
        if cast.source.is_none() && cast.effect.needs_a_source() {
            return Err("missing_source");
        }
        if cast.effect.lacks_an_arg(&cast.args) {
            return Err("missing_arg");
        }
        if self.is_blocked(&cast, target) {
            return Err("immune");
        }
        let cast = self.with_snapshots(cast, Some(target));
        let effect = cast.effect.clone();
        let frame =
            Frame { hit: Some(cast.hit(Some(target))), ..Frame::of_cast(&cast, target, request.stacks) };
        let until =
            effect.until.as_ref().filter(|until| !until.any(|part| matches!(part, Formula::Variable(_))));
        if !self.passes(&effect.requires, &frame) || until.is_some_and(|until| self.holds(until, &frame)) {
            return Err("requirement");
        }
        let chance = effect.chance.as_ref().map_or(Fixed::ONE, |chance| self.once(chance, &frame));
        if !self.roll_chance(target, chance) {
            return Err("chance");
        }
        let duration = match &effect.duration {
            Duration::Timed(duration) => Some(self.once(duration, &frame)),
            Duration::Instant | Duration::Infinite => None,
        };
        if duration.is_some_and(|duration| duration <= Fixed::ZERO) {
            return Err("no_duration");
        }
        Ok(Admitted { request: *request, cast, duration })
    }

    fn try_launch(&mut self, request: &Request, cast: Cast, target: Id) -> Result<Made, Refusal> {
        let Admitted { cast, duration, .. } = self.admit(request, cast, target)?;
        let effect = cast.effect.clone();
        if matches!(effect.duration, Duration::Instant) {
            self.happenings.push(Happening::Applied { target, effect: request.effect });
            let hit = self.execute(&cast, target, request.stacks, request.origin, None);
            self.conclude(&cast, target, request.stacks, request.origin, None);
            self.tell_of_application(hit, target, None);
            return Ok(Made::Nothing);
        }
        let joined = effect.stacking.as_ref().and_then(|stacking| {
            let shares =
                |instance: &Instance| stacking.by != Some("source") || instance.cast.source == cast.source;
            let same =
                |instance: &Instance| instance.target == target && instance.cast.effect.name == effect.name;
            Some((self.instances.iter().position(|instance| same(instance) && shares(instance))?, stacking))
        });
        let (age, hit) = match joined {
            Some((position, stacking)) => self.join(position, stacking, request, cast.clone(), duration)?,
            None => {
                self.check_for_cycle(&cast, target)?;
                self.start(request, cast.clone(), target, duration)
            }
        };
        self.finish_application(request, &cast, target, age, hit);
        Ok(Made::Instance(age))
    }

    pub(super) fn finish_application(
        &mut self,
        request: &Request,
        cast: &Cast,
        target: Id,
        age: Age,
        hit: Option<Hit>,
    ) {
        self.conclude(cast, target, request.stacks, request.origin, Some(age));
        self.tell_of_application(hit.unwrap_or(cast.hit(Some(target))), target, Some(age));
    }

    /// Refuses a new instance that would close one.
    pub(super) fn check_for_cycle(&mut self, cast: &Cast, target: Id) -> Result<(), Refusal> {
        self.add_instance(cast.clone(), target, None, vec![Stack { origin: None, ends: None }]);
        let has_cycle = self.has_cycle();
        self.instances.pop();
        if has_cycle { Err("cycle") } else { Ok(()) }
    }

    pub(super) fn add_instance(
        &mut self,
        cast: Cast,
        target: Id,
        held_by: Option<Holder>,
        stacks: Vec<Stack>,
    ) -> Age {
        let (age, triggers) = (self.next_age, vec![TriggerState::default(); cast.effect.triggers.len()]);
        self.next_age += 1;
        self.instances.push(Instance {
            age,
            target,
            cast,
            held_by,
            duration: stacks[0].ends.map(|ends| ends.minus(self.now)),
            stacks,
            next_tick: None,
            inhibited: false,
            resumed: false,
            absorb: None,
            triggers,
            due: [None; 2],
        });
        age
    }

    fn stack_limit(&mut self, cast: &Cast, target: Id, stacks: u32) -> usize {
        let limit = cast.effect.stacking.as_ref().and_then(|stacking| stacking.limit.as_ref());
        limit.map_or(usize::MAX, |limit| {
            self.once(limit, &Frame::of_cast(cast, target, stacks)).count().max(1) as usize
        })
    }

    /// Returns the instance, and its hit if it has executed.
    pub(super) fn start(
        &mut self,
        request: &Request,
        cast: Cast,
        target: Id,
        duration: Option<Fixed>,
    ) -> (Age, Option<Hit>) {
        let stack = Stack { origin: request.origin, ends: duration.map(|duration| self.now.plus(duration)) };
        let age = self.add_instance(cast.clone(), target, None, vec![stack]);
        let mut instance = self.instances.pop().expect("it was just added");
        instance.stacks =
            vec![stack; self.stack_limit(&cast, target, request.stacks).min(request.stacks as usize)];
        let executes = cast.effect.execute_on_apply != Some(false);
        instance.cast = self.with_variables(cast, target, instance.count());
        self.instances.push(instance);
        self.happenings.push(Happening::Applied { target, effect: request.effect });
        self.settle();
        (age, self.begin(age, true, executes))
    }

    /// What an instance does once it has been added or joined, unless that write has ended it. Returns its hit.
    pub(super) fn begin(&mut self, age: Age, starts_period: bool, executes: bool) -> Option<Hit> {
        let position = self.position(age)?;
        self.fill_absorb(position);
        if starts_period {
            self.schedule_tick(position, self.now);
        }
        self.instances[position].next_tick.filter(|_| executes).and_then(|_| self.execute_instance(position))
    }

    fn join(
        &mut self,
        position: usize,
        stacking: &Stacking,
        request: &Request,
        cast: Cast,
        duration: Option<Fixed>,
    ) -> Result<(Age, Option<Hit>), Refusal> {
        let before = self.instances[position].clone();
        let (cast, target) = (Cast { variables: before.cast.variables, ..cast }, before.target);
        let limit = self.stack_limit(&cast, target, request.stacks).max(before.stacks.len());
        let overflow = if limit == before.stacks.len() { &stacking.overflow[..] } else { &[] };
        self.seen.saw_if(!overflow.is_empty(), Feature::OverflowFollowUp);
        if limit == before.stacks.len() && matches!(stacking.at_limit, Some("deny" | "clear")) {
            self.queue_own(overflow, &cast, target, before.count(), request.origin);
            if stacking.at_limit == Some("clear") {
                self.end(position, Ending::Overflow);
            }
            return Err("overflow");
        }
        self.instances[position].cast = cast.clone();
        let has_cycle = self.has_cycle();
        self.instances[position].cast = before.cast.clone();
        if has_cycle {
            return Err("cycle");
        }
        let stacks = self.restacked(&before, (stacking, limit), request, duration);
        let count = stacks.len() as u32;
        let cast = self.with_variables(cast, target, count);
        self.seen.saw_if(cast.effect.variables.is_some(), Feature::VariableKept);
        let instance = &mut self.instances[position];
        (instance.cast, instance.stacks, instance.duration) = (cast.clone(), stacks, duration);
        instance.triggers.iter_mut().for_each(|trigger| trigger.risen = false);
        let emptied = self.follow();
        self.queue_own(overflow, &cast, target, count, request.origin);
        self.announce(emptied, None);

        let resets = stacking.period == Some("reset");
        let executes = stacking.execute.unwrap_or(resets && cast.effect.execute_on_apply != Some(false));
        self.seen.saw_if(stacking.by == Some("source"), Feature::BySource);
        self.seen.saw_if(resets, Feature::PeriodReset);
        self.seen.saw_if(executes, Feature::ExecuteOnJoin);
        Ok((before.age, self.begin(before.age, resets, executes)))
    }

    fn restacked(
        &self,
        old: &Instance,
        (stacking, limit): (&Stacking, usize),
        request: &Request,
        duration: Option<Fixed>,
    ) -> Vec<Stack> {
        let mut stacks = old.stacks.clone();
        let from = |start: Option<Fixed>| Some(start?.plus(duration?));
        let (feature, ends) = match stacking.duration {
            Some("keep") => (Feature::Keep, old.ends()),
            Some("extend") => (Feature::Extend, from(old.ends())),
            Some("independent") => (Feature::Independent, from(Some(self.now))),
            _ => (Feature::Refresh, from(Some(self.now))),
        };
        self.seen.saw(feature);
        let independent = stacking.duration == Some("independent");
        for _ in 0..request.stacks {
            if stacks.len() == limit && independent {
                self.seen.saw(Feature::StackReplaced);
                stacks.remove(0);
            }
            if stacks.len() < limit {
                stacks.push(Stack { origin: request.origin, ends });
            }
            if !independent {
                stacks.iter_mut().for_each(|stack| stack.ends = ends);
            }
            stacks.sort_by_key(|stack| stack.ends);
        }
        stacks
    }

    fn fill_absorb(&mut self, position: usize) {
        let effect = self.instances[position].cast.effect.clone();
        if let Some(absorb) = &effect.absorbs {
            let instance = self.instances[position].clone();
            self.instances[position].absorb = Some(self.once(&absorb.amount, &Frame::of(&instance)));
        }
    }

    pub(super) fn schedule_tick(&mut self, position: usize, from: Fixed) {
        let instance = self.instances[position].clone();
        if let Some(period) = &instance.cast.effect.period {
            let period = self.once(period, &Frame::of(&instance)).max(SHORTEST_PERIOD);
            self.instances[position].next_tick = Some(from.plus(period));
        }
    }

    /// What every accepted application ends with.
    pub(super) fn conclude(
        &mut self,
        cast: &Cast,
        target: Id,
        stacks: u32,
        origin: Option<Origin>,
        own: Option<Age>,
    ) {
        let removed = self.end_all(Ending::Dispelled, |other| {
            other.target == target && Some(other.age) != own && other.answers_to(&cast.effect.removes)
        });
        self.seen.saw_if(removed > 0, Feature::Removes);
        let own = own.map(|own| self.as_it_last_was(own).clone());
        let (cast, stacks) = own.as_ref().map_or((cast, stacks), |own| (&own.cast, own.count()));
        self.queue_own(&cast.effect.on_apply, cast, target, stacks, origin);
    }

    /// Ends those that pass the test and are not held, oldest first, and counts them.
    pub(super) fn end_all(&mut self, reason: Ending, test: impl Fn(&Instance) -> bool) -> u32 {
        let mut count = 0;
        while let Some(position) = self.instances.iter().position(|one| one.held_by.is_none() && test(one)) {
            self.end(position, reason);
            count += 1;
        }
        count
    }

    pub(super) fn end(&mut self, position: usize, reason: Ending) {
        let instance = self.instances.remove(position);
        self.after_ends(vec![instance], reason);
    }

    /// Finishes the write that has taken these instances away.
    pub(super) fn after_ends(&mut self, ended: Vec<Instance>, reason: Ending) {
        let emptied = self.follow();
        for instance in &ended {
            let Instance { ref cast, target, .. } = *instance;
            let Some(effect) = cast.effect.name else { continue };
            let reason = cast.usage.as_ref().map_or(reason, |usage| self.end_cast(usage, reason));
            self.seen.saw_ending(reason);
            self.happenings.push(Happening::Ended { target, effect, reason });
            let list = match reason {
                Ending::Despawned => continue,
                Ending::Expired => &cast.effect.on_expire,
                _ => &cast.effect.on_remove,
            };
            let origin = instance.origin().filter(|_| reason != Ending::Origin);
            self.queue_own(list, cast, target, instance.count(), origin);
        }
        self.ended.extend(ended);
        self.announce(emptied, None);
    }

    /// Drops the stacks that go first, and ends the instance if none would be left.
    pub(super) fn drop_stacks(&mut self, position: usize, count: usize, reason: Ending) {
        if count >= self.instances[position].stacks.len() {
            return self.end(position, reason);
        }
        self.instances[position].stacks.drain(..count);
        self.settle();
    }
}
