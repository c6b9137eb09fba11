//! Triggers whose firing can change the world at once.
//!
//! They never nest: whatever a firing does that could set off another waits in the follow-up queue.

use super::Engine;
use super::acts::{Actor, Intercepted};
use super::follow_ups::Task;
use super::mid_step::Firing;
use super::tracing::execute_noted;
use super::write::Cause;
use crate::definitions::{EffectDef, Occasion, Recipient, TriggerDef};
use crate::fault::Trouble;
use crate::index::*;
use crate::read::{Context, Evaluator, Extra, Hit};
use crate::state::{Instance, Request};
use crate::{EndReason, Event, Num, limits};

/// Something that triggers may hear of.
#[derive(Clone, Copy)]
pub(super) struct News<'a> {
    pub occasion: Occasion,
    pub other: Option<EntityIx>,
    pub hit: Option<&'a Hit<'a>>,
    pub extra: &'a Extra<'a>,
}

impl<'a> News<'a> {
    pub fn of(occasion: Occasion, other: Option<EntityIx>, hit: Option<&'a Hit<'a>>) -> Self {
        News { occasion, other, hit, extra: &Extra::Nothing }
    }
}

impl Engine<'_> {
    /// Fires the triggers of the holder's instances that `hears` picks, oldest first.
    #[inline(never)]
    pub(super) fn tell(
        &mut self,
        holder: EntityIx,
        news: &News<'_>,
        hears: impl Fn(InstanceIx, &Instance) -> bool,
    ) {
        let bit = self.plan.occasion_bit(news.occasion);
        if !self.state.entities[holder].may_listen_for(bit) {
            return;
        }
        self.for_each_listener(holder, |engine, index| {
            let instance = &engine.state.instances[index];
            if engine.plan.effects[instance.effect].listens_for & bit != 0 && hears(index, instance) {
                engine.work.mid_step.instances.push(index);
            }
        });
        self.tell_listed(news);
    }

    /// Fires the triggers of the instances that have been listed, and empties the list.
    #[inline(never)]
    pub(super) fn tell_listed(&mut self, news: &News<'_>) {
        let mut hearers = std::mem::take(&mut self.work.mid_step.instances);
        hearers.drain(..).for_each(|index| self.tell_instance(index, news));
        self.work.mid_step.instances = hearers;
    }

    fn tell_instance(&mut self, index: InstanceIx, news: &News<'_>) {
        let defs = &self.plan.defs;
        for (position, trigger) in (0..).zip(&defs.effects[self.state.instances[index].effect].triggers) {
            let is_for_it = match (trigger.on, news.occasion) {
                (Occasion::Event(awaited), Occasion::Event(raised)) => defs.tag_is_within(raised, awaited),
                (on, occasion) => on == occasion,
            };
            if is_for_it {
                self.fire(index, position, news, None);
            }
        }
    }

    /// Fires `applied` and `applies` for an application that has been accepted.
    #[inline(never)]
    pub(super) fn tell_of_application(
        &mut self,
        request: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        let captures = self.work.mid_step.tagged.map_or(request.captures, |[tagged, _]| tagged);
        let (hit, is_another) =
            (Hit { captures, ..Hit::of(request, Some(target)) }, |index, _: &Instance| Some(index) != own);
        self.tell(target, &News::of(Occasion::Applied, request.source, Some(&hit)), is_another);
        if let Some(source) = request.source {
            self.tell(source, &News::of(Occasion::Applies, Some(target), Some(&hit)), is_another);
        }
    }

    /// Fires `blocked` on the oldest instance that is immune to an application.
    #[inline(never)]
    pub(super) fn tell_of_block(&mut self, request: &Request, target: EntityIx) {
        if !self.state.entities[target].may_listen_for(self.plan.occasion_bit(Occasion::Blocked)) {
            return;
        }
        let (defs, state) = (&self.plan.defs, &*self.state);
        let refuses = |&immunity: &TagIx| {
            let own = defs.effects[request.effect].tags.iter().copied();
            own.chain(state.captures.tags(request.captures)).any(|tag| defs.tag_is_within(tag, immunity))
        };
        let immune = (state.instances_on(target))
            .filter(|(_, it)| !it.is_inhibited() && defs.effects[it.effect].immune_to.iter().any(refuses));
        if let Some((oldest, _)) = immune.min_by_key(|(_, instance)| instance.age) {
            let hit = Hit::of(request, Some(target));
            self.tell_instance(oldest, &News::of(Occasion::Blocked, request.source, Some(&hit)));
        }
    }

    /// Announces the depletions that a firing has caused, and queues their triggers.
    #[inline(never)]
    pub(super) fn put_off_depletions(&mut self, firing: Firing, cause: &Cause<'_>) {
        let ((effect, source), context) = (self.named(cause), cause.context);
        for position in firing.depleted..self.work.reactions.depleted.len() {
            let (holder, pool) = self.work.reactions.depleted[position];
            let entity = self.state.entities.handle(holder);
            self.emit(Event::Depleted { entity, attribute: self.plan.id(pool), source, effect, context });
            if self.first_to_listen(holder, Occasion::Depleted(pool)).is_some() {
                let task =
                    Task::Depleted { pool, is_hit: cause.hit.is_some(), last_age: self.state.clock.age };
                self.queue_task(task, &cause.request(firing.effect), holder);
            }
        }
        self.work.reactions.depleted.truncate(firing.depleted);
    }

    /// The effect of the oldest instance that has such a trigger.
    ///
    /// The entity's mask may have bits too many, and those must not change what is queued.
    pub(super) fn first_to_listen(&mut self, holder: EntityIx, occasion: Occasion) -> Option<EffectIx> {
        let mut first = None;
        if self.state.entities[holder].may_listen_for(self.plan.occasion_bit(occasion)) {
            self.for_each_listener(holder, |engine, index| {
                let effect = engine.state.instances[index].effect;
                if engine.plan.defs.effects[effect].triggers.iter().any(|trigger| trigger.on == occasion) {
                    first.get_or_insert(effect);
                }
            });
        }
        first
    }

    /// Tests all of an instance's `rise` conditions, and only then fires those that have turned true.
    #[inline(always)]
    pub(super) fn fire_rises(&mut self, def: &EffectDef, index: InstanceIx) {
        let (instance, mut risen) = (&self.state.instances[index], 0);
        if !instance.is_inhibited() {
            let context = Context::of_instance(self.state, instance);
            for (position, trigger) in (0..).zip(&def.triggers) {
                if let (Occasion::Rise, Some(when)) = (trigger.on, &trigger.when) {
                    risen |= u64::from(self.evaluator().holds(&when.code, &context)) << position;
                }
            }
        }
        if risen != self.state.instances.details(instance).risen {
            self.fire_risen(def, index, risen);
        }
    }

    #[inline(never)]
    fn fire_risen(&mut self, def: &EffectDef, index: InstanceIx, risen: u64) {
        let instance = self.state.instances[index];
        let before = std::mem::replace(&mut self.state.instances.details_mut(index).risen, risen);
        self.touch(instance.target);
        for position in
            (0..def.triggers.len() as u32).filter(|position| (risen & !before) >> position & 1 == 1)
        {
            let earlier = self.work.mid_step.rises.get((index, position)).unwrap_or(0);
            // Only what acts at once can turn a condition back within a step.
            if self.plan.acts_mid_step {
                self.work.mid_step.rises.insert((index, position), earlier + 1);
            }
            if earlier < limits::RISES {
                self.fire(index, position, &News::of(Occasion::Rise, None, None), None);
            } else if earlier == limits::RISES {
                self.fault(Trouble::Rises { effect: instance.effect.get() });
            }
        }
    }

    /// Fires an instance's nth trigger, if it may.
    pub(super) fn fire(
        &mut self,
        index: InstanceIx,
        position: u32,
        news: &News<'_>,
        mut passing: Option<&mut Intercepted>,
    ) {
        let Some(context) = self.hearer(index) else { return };
        let (context, instance) = (context.seeing(news.hit).with(news.extra), self.state.instances[index]);
        let (holder, effect) = (instance.target, instance.effect);
        let trigger = &self.plan.defs.effects[effect].triggers[position as usize];
        let recipient = match trigger.to {
            Recipient::Holder => Some(holder),
            Recipient::Other => news.other.filter(|&other| self.state.entities.is_alive(other)),
            Recipient::Who(who) => self.evaluator().somebody(who, &context),
        };
        let Some(recipient) = self.admit_firing(index, position, trigger, recipient, &context) else {
            return;
        };

        self.work.mid_step.firing = Some(Firing { effect, depleted: self.work.reactions.depleted.len() });
        let request = Request { source: Some(holder), ..self.state.instances.request(&instance, None) };
        let amount = |passing: &Option<&mut Intercepted>| passing.as_ref().map(|passing| passing.amount);
        let noted =
            self.work.hits.is_on().then(|| self.open_trigger(trigger, &request, holder, amount(&passing)));
        self.queue_for_trigger(trigger, &request, recipient, &context);
        if let Some(script) = trigger.run {
            self.run_for_trigger(
                script,
                Actor { request, target: holder, own: Some(index), scale: 1 },
                &context,
                passing.as_deref_mut(),
            );
        }
        if let Some(count) = trigger.consume.as_ref().filter(|_| !self.has_ended(index)) {
            let count =
                self.once(count, &self.context_of(index).seeing(news.hit).with(news.extra)).to_count();
            self.drop_stacks(index, count, EndReason::Removed);
        }
        self.work.mid_step.firing = None;
        if let Some(noted) = noted {
            self.close_trigger(noted, amount(&passing));
        }
    }

    fn queue_for_trigger(
        &mut self,
        trigger: &TriggerDef,
        request: &Request,
        recipient: EntityIx,
        context: &Context<'_>,
    ) {
        let Some(captures) = trigger.apply.first().and_then(|&first| self.args_of(trigger, first, context))
        else {
            return;
        };
        self.follow_within(&trigger.apply, &[], &Request { captures, ..*request }, recipient, context);
        self.state.captures.free(captures);
    }

    fn run_for_trigger(
        &mut self,
        script: ExecutionIx,
        mut actor: Actor,
        context: &Context<'_>,
        mut passing: Option<&mut Intercepted>,
    ) {
        let (script, mut outputs) =
            (&self.plan.defs.executions[script], std::mem::take(&mut self.work.mid_step.outputs));
        self.work.budget.spend(script.code.steps() as u32 / 4);
        let registers = &mut self.work.script.registers;
        if let Some(passing) = &passing {
            registers[0] = passing.amount;
        }
        let mut evaluator = Evaluator::new(self.plan, self.state, self.services);
        let hits = &mut self.work.hits;
        match hits.is_writing() {
            true => {
                execute_noted((self.rules, hits), &mut evaluator, script, context, registers, &mut outputs)
            }
            false => evaluator.execute(&script.code, context, registers, &mut outputs),
        };
        if let Some(passing) = &mut passing {
            passing.amount = registers[0].max(Num::ZERO);
        }
        let Evaluator { draws, fault, .. } = evaluator;
        self.spend_draws(actor.target, draws);
        if fault {
            self.fault(Trouble::Formula { site: script.site.get() });
        }
        self.perform(script, &outputs, &mut actor, context, passing);
        outputs.clear();
        self.work.mid_step.outputs = outputs;
    }
}
