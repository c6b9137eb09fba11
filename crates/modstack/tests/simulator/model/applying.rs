//! Applying, stacking and ending effects.

use super::formulas::{Frame, Sight};
use super::*;
use crate::action::{Ending, Made, Refusal};
use crate::content::formula::{Formula, Statement, Who};
use crate::content::{Duration, Stacking};

const SHORTEST_PERIOD: Fixed = Fixed(1_000);

impl Cast {
    pub(super) fn plain(effect: Rc<Effect>, source: Option<Id>) -> Cast {
        Cast { effect, source, level: Fixed::ONE, args: Args::default(), extra_tag: None, frozen: vec![] }
    }

    fn lacks(&self) -> Option<Refusal> {
        let formulas = self.effect.formulas();
        let reads = |test: &dyn Fn(&Formula) -> bool| formulas.iter().any(|formula| formula.any(test));
        let reads_source = |part: &Formula| {
            matches!(part, Formula::Read(Read(Who::Source, _)) | Formula::Snapshot(Read(Who::Source, _)))
        };
        let acts_on_source = |statement: &Statement| {
            matches!(
                statement,
                Statement::Write { to_source: true, .. } | Statement::Apply { to_source: true, .. }
            )
        };
        if self.source.is_none()
            && (reads(&reads_source) || self.effect.statements().into_iter().any(acts_on_source))
        {
            return Some("missing_source");
        }
        reads(&|part| matches!(part, Formula::Arg(arg, None) if self.args[*arg].is_none()))
            .then_some("missing_arg")
    }
}

impl Model {
    pub(super) fn prepare(&self, request: &Request) -> Cast {
        let plain = Cast::plain(self.content.effects[request.effect].clone(), request.source);
        self.with_snapshots(
            Cast { level: request.level, args: request.args, extra_tag: request.tag, ..plain },
            None,
        )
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
        let draws = self.bodies[target].draws.get();
        let result = self.try_launch(request, cast, target);
        if result.is_err_and(|reason| reason != "chance" && reason != "overflow") {
            self.bodies[target].draws.set(draws);
        }
        result
    }

    fn try_launch(&mut self, request: &Request, cast: Cast, target: Id) -> Result<Made, Refusal> {
        if let Some(reason) = cast.lacks() {
            return Err(reason);
        }
        if self
            .instances_on(target)
            .any(|ward| !ward.inhibited && cast.is_tagged(&ward.cast.effect.immune_to))
        {
            return Err("immune");
        }
        let cast = self.with_snapshots(cast, Some(target));
        let effect = cast.effect.clone();
        let frame =
            Frame { hit: Some(cast.hit(Some(target))), ..Frame::of_cast(&cast, target, request.stacks) };
        if !self.passes(&effect.requires, &frame)
            || effect.until.as_ref().is_some_and(|until| self.holds(until, &frame))
        {
            return Err("requirement");
        }
        let chance = effect.chance.as_ref().map_or(Fixed::ONE, |chance| self.once(chance, &frame));
        if !self.roll_chance(target, chance) {
            return Err("chance");
        }
        let duration = match &effect.duration {
            Duration::Instant => {
                self.happenings.push(Happening::Applied { target, effect: request.effect });
                self.execute(&cast, target, request.stacks, request.origin);
                self.finish_application(&cast, target, request.origin, None);
                return Ok(Made::Nothing);
            }
            Duration::Timed(duration) => Some(self.once(duration, &frame)),
            Duration::Infinite => None,
        };
        if duration.is_some_and(|duration| duration <= Fixed::ZERO) {
            return Err("no_duration");
        }
        let joined = effect.stacking.as_ref().and_then(|stacking| {
            let shares =
                |instance: &Instance| stacking.by != Some("source") || instance.cast.source == cast.source;
            let same =
                |instance: &Instance| instance.target == target && instance.cast.effect.name == effect.name;
            Some((self.instances.iter().position(|instance| same(instance) && shares(instance))?, stacking))
        });
        match joined {
            Some((position, stacking)) => self.join(position, stacking, request, cast, duration),
            None => self.start(request, cast, target, duration),
        }
        .map(Made::Instance)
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
        });
        age
    }

    fn start(
        &mut self,
        request: &Request,
        cast: Cast,
        target: Id,
        duration: Option<Fixed>,
    ) -> Result<Age, Refusal> {
        let limit = cast.effect.stacking.as_ref().and_then(|stacking| stacking.limit).unwrap_or(usize::MAX);
        let stack = Stack { origin: request.origin, ends: duration.map(|duration| self.now.plus(duration)) };
        let age = self.add_instance(cast, target, None, vec![stack; limit.min(request.stacks as usize)]);
        if self.has_cycle() {
            self.instances.pop();
            return Err("cycle");
        }
        self.settle();
        self.begin(age);
        Ok(age)
    }

    /// All that a new instance does once it is in place.
    pub(super) fn begin(&mut self, age: Age) {
        let position = self.position(age).expect("it has only just been added");
        let Instance { cast, target, .. } = self.instances[position].clone();
        self.happenings.extend(cast.effect.name.map(|effect| Happening::Applied { target, effect }));
        self.fill_absorb(position);
        if cast.effect.period.is_some() {
            self.schedule_tick(position);
            if cast.effect.execute_on_apply != Some(false) {
                self.execute_instance(position);
            }
        }
        self.finish_application(&cast, target, self.instances[position].origin(), Some(age));
    }

    fn join(
        &mut self,
        position: usize,
        stacking: &Stacking,
        request: &Request,
        cast: Cast,
        duration: Option<Fixed>,
    ) -> Result<Age, Refusal> {
        let before = self.instances[position].clone();
        let overflows = stacking.limit == Some(before.stacks.len());
        let refused = overflows && matches!(stacking.at_limit, Some("deny" | "clear"));
        if !refused {
            let stacks = self.restacked(&before, stacking, request, duration);
            let instance = &mut self.instances[position];
            (instance.cast, instance.stacks, instance.duration) = (cast.clone(), stacks, duration);
            instance.triggers.iter_mut().for_each(|trigger| trigger.risen = false);
            if self.has_cycle() {
                self.instances[position] = before;
                return Err("cycle");
            }
        }
        for &effect in stacking.overflow.iter().filter(|_| overflows) {
            self.seen.saw(Feature::OverflowFollowUp);
            self.queue(cast.follow_up(effect, request.origin), before.target);
        }
        if refused {
            if stacking.at_limit == Some("clear") {
                self.end(position, Ending::Overflow);
            }
            return Err("overflow");
        }
        self.seen.saw_if(stacking.by == Some("source"), Feature::BySource);
        self.settle();
        self.fill_absorb(position);
        let resets = stacking.period == Some("reset");
        if resets {
            self.seen.saw(Feature::PeriodReset);
            self.schedule_tick(position);
        }
        if stacking.execute.unwrap_or(resets && cast.effect.execute_on_apply != Some(false)) {
            self.seen.saw(Feature::ExecuteOnJoin);
            self.execute_instance(position);
        }
        self.finish_application(&cast, before.target, request.origin, Some(before.age));
        Ok(before.age)
    }

    fn restacked(
        &self,
        old: &Instance,
        stacking: &Stacking,
        request: &Request,
        duration: Option<Fixed>,
    ) -> Vec<Stack> {
        let (mut stacks, limit) = (old.stacks.clone(), stacking.limit.unwrap_or(usize::MAX));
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

    pub(super) fn schedule_tick(&mut self, position: usize) {
        let instance = self.instances[position].clone();
        if let Some(period) = &instance.cast.effect.period {
            let period = self.once(period, &Frame::of(&instance)).max(SHORTEST_PERIOD);
            self.instances[position].next_tick = Some(self.now.plus(period));
        }
    }

    fn finish_application(&mut self, cast: &Cast, target: Id, origin: Option<Origin>, own: Option<Age>) {
        let removes = &cast.effect.removes;
        let removed = self.end_all(Ending::Dispelled, |other| {
            let matches =
                || other.cast.is_tagged(removes) || matches_any(other.cast.effect.grants.iter(), removes);
            other.target == target && Some(other.age) != own && matches()
        });
        self.seen.saw_if(removed > 0, Feature::Removes);
        cast.effect.on_apply.iter().for_each(|&effect| self.queue(cast.follow_up(effect, origin), target));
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
        self.after_end(&instance, reason);
        self.settle();
    }

    pub(super) fn after_end(&mut self, instance: &Instance, reason: Ending) {
        let Instance { ref cast, target, .. } = *instance;
        let Some(effect) = cast.effect.name else { return };
        self.seen.saw_ending(reason);
        self.happenings.push(Happening::Ended { target, effect, reason });
        let follow_ups = match reason {
            Ending::Despawned => return,
            Ending::Expired => &cast.effect.on_expire,
            _ => &cast.effect.on_remove,
        };
        let origin = instance.origin().filter(|_| reason != Ending::Origin);
        follow_ups.iter().for_each(|&effect| self.queue(cast.follow_up(effect, origin), target));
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
