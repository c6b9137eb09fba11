//! Carries out what a script has listed, if it has acts or is a trigger's.

use super::Engine;
use super::execute::leading_args;
use super::follow_ups::Task;
use super::write::Cause;
use crate::definitions::EffectDef;
use crate::extensions::Output;
use crate::fault::Trouble;
use crate::formula::{Act, Execution, Who};
use crate::index::*;
use crate::read::{Context, Hit};
use crate::state::{Capture, CaptureList, Instance, Request};
use crate::{EndReason, Num, Side};

/// On whose behalf a script acts.
pub(super) struct Actor {
    /// Its source is that of the script's writes and applications, and its captures have the tags of their hit.
    pub request: Request,
    pub target: EntityIx,
    pub own: Option<InstanceIx>,
    /// How many stacks scale its writes.
    pub scale: u32,
}

/// A hit that a `dealing` or `taking` script can change.
pub(super) struct Intercepted {
    /// Its captures have the tags that it has been given.
    pub request: Request,
    pub amount: Num,
    pub absorbed: Num,
}

/// What the acts in front of an application have said about it.
#[derive(Default)]
struct Options {
    to: Option<Who>,
    from: Option<Who>,
    stacks: Option<u32>,
    level: Option<Num>,
}

impl Engine<'_> {
    /// Runs the executions of an effect of which some have acts.
    #[inline(never)]
    pub(super) fn run_with_acts(
        &mut self,
        def: &EffectDef,
        request: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        let mut actor = Actor {
            request: *request,
            target,
            own,
            scale: if def.ignores_stacks { 1 } else { request.stacks },
        };
        for &execution in &def.executions {
            let (execution, hit) =
                (&self.plan.defs.executions[execution], Hit::of(&actor.request, Some(target)));
            let context =
                self.evaluator().within(Context::applying(&actor.request, Some(target)), Some(&hit));
            self.run_execution(def, execution, target, &context);
            let mut outputs = std::mem::take(&mut self.work.script.outputs);
            self.perform(execution, &outputs, &mut actor, &context, None);
            outputs.clear();
            self.work.script.outputs = outputs;
        }
        self.free_hit_tags();
        self.work.mid_step.tagged = Some([actor.request.captures, request.captures]);
    }

    pub(super) fn perform(
        &mut self,
        script: &Execution,
        outputs: &[Output],
        actor: &mut Actor,
        context: &Context<'_>,
        mut passing: Option<&mut Intercepted>,
    ) {
        let who_is = |side| if side == Side::Target { Who::Target } else { Who::Source };
        let mut options = Options::default();
        for (position, &output) in outputs.iter().enumerate() {
            let (act, size) = match output {
                Output::Act { act, size } => (script.acts[act as usize], size),
                Output::Write { side, attribute, op, magnitude } => {
                    (Act::Write { who: who_is(side), attribute, op }, magnitude)
                }
                Output::Cue { tag, amount } => {
                    self.fire_cue(tag, actor.target, actor.request.source, amount, actor.request.context);
                    continue;
                }
                Output::Apply { effect, side } => {
                    options.to.get_or_insert(who_is(side));
                    self.apply_for(
                        actor,
                        effect,
                        std::mem::take(&mut options),
                        &outputs[position + 1..],
                        context,
                    );
                    continue;
                }
                Output::Arg { .. } => continue,
            };
            match (act, passing.as_deref_mut()) {
                (Act::ApplyTo(who), _) => options.to = Some(who),
                (Act::ApplyFrom(who), _) => options.from = Some(who),
                (Act::ApplyStacks, _) => options.stacks = Some(size.to_count()),
                (Act::ApplyLevel, _) => options.level = Some(size),
                (Act::TagHit(tag), Some(passing)) => self.tag_hit(&mut passing.request, tag),
                (Act::TagHit(tag), None) => self.tag_hit(&mut actor.request, tag),
                (Act::Absorb, Some(passing)) => passing.absorbed += size,
                (Act::Redirect { who, attribute }, Some(passing)) => {
                    if let Some(to) =
                        self.evaluator().redirected(who, attribute, context).filter(|_| size > Num::ZERO)
                    {
                        let task = Task::Share { attribute: to.attribute, amount: size, share: to.share };
                        self.queue_task(task, &passing.request, to.entity);
                    }
                }
                (Act::SetVariable(variable, assign), _) => {
                    if let Some(own) = actor.own.filter(|&own| !self.has_ended(own)) {
                        self.set_variable(own, variable, assign, size);
                    }
                }
                _ => {
                    if let Some(entity) = act.aim().and_then(|who| self.evaluator().somebody(who, context)) {
                        self.act_on(entity, act, size, actor, context);
                    }
                }
            }
        }
    }

    /// Puts a tag in front of captures that are another's.
    fn tag_hit(&mut self, hit: &mut Request, tag: TagIx) {
        let is_new = self.state.captures.get(hit.captures, Capture::Tag(tag)).is_none();
        if is_new && self.capture(hit, Capture::Tag(tag), Num::ZERO).is_err() {
            self.fault(Trouble::Capacity { effect: hit.effect.get() });
        }
    }

    /// `after` starts with its args.
    fn apply_for(
        &mut self,
        actor: &Actor,
        effect: EffectIx,
        options: Options,
        after: &[Output],
        context: &Context<'_>,
    ) {
        let (evaluator, stacks) = (self.evaluator(), options.stacks.unwrap_or(1));
        let Some(target) = options.to.and_then(|who| evaluator.somebody(who, context)).filter(|_| stacks > 0)
        else {
            return;
        };
        let source = options.from.map_or(actor.request.source, |who| evaluator.somebody(who, context));
        let from = Request { source, level: options.level.unwrap_or(actor.request.level), ..actor.request };
        self.follow_with(effect, stacks, &from, target, leading_args(after));
    }

    fn act_on(&mut self, entity: EntityIx, act: Act, size: Num, actor: &Actor, context: &Context<'_>) {
        let (defs, mut left) = (&self.plan.defs, size.to_count());
        let source = match act {
            Act::Remove { from, .. } | Act::Retime { from, .. } => {
                from.map(|who| self.evaluator().somebody(who, context))
            }
            _ => None,
        };
        let is_of = |instance: &Instance, effect| {
            instance.effect == effect
                && source.is_none_or(|source| source.is_some() && source == instance.source)
        };
        match act {
            Act::Write { attribute, op, .. } => {
                let (hit, size) =
                    (Hit::of(&actor.request, Some(actor.target)), op.stacked(size, actor.scale));
                if self.work.mid_step.firing.is_some() && defs.attributes[attribute].is_meta() {
                    return self.queue_task(Task::Write { attribute, op, size }, &actor.request, entity);
                }
                self.execute_write(
                    entity,
                    attribute,
                    op,
                    size,
                    &Cause { hit: Some(&hit), context: actor.request.context },
                );
            }
            Act::Raise { tag, .. } => {
                self.queue_task(
                    Task::Raise(tag),
                    &Request { captures: CaptureList::EMPTY, ..actor.request },
                    entity,
                );
            }
            Act::Remove { effect, .. } => self.for_each_applied(entity, |engine, index, instance| {
                if is_of(instance, effect) {
                    let taken = left.min(instance.stacks());
                    // All of them may be more than a count can say.
                    left -= if size == Num::MAX { 0 } else { taken };
                    engine.drop_stacks(index, taken, EndReason::Removed);
                }
            }),
            Act::Dispel { tag, .. } => self.for_each_applied(entity, |engine, index, instance| {
                let def = &defs.effects[instance.effect];
                let own_tags = def.tags.iter().copied().chain(def.grants.iter().map(|grant| grant.tag));
                let matches = own_tags
                    .chain(engine.state.captures.tags(instance.captures))
                    .any(|it| defs.tag_is_within(it, tag));
                if matches && left > 0 && Some(index) != actor.own {
                    left -= 1;
                    engine.end(index, EndReason::Dispelled);
                }
            }),
            Act::Recharge { abilities, assign, .. } => {
                let changed = self.change_cooldowns(entity, abilities, |old| assign.applied(old, size));
                if changed.is_err() {
                    self.fault(Trouble::Capacity { effect: actor.request.effect.get() });
                }
            }
            Act::Retime { effect, assign, .. } => self.for_each_applied(entity, |engine, index, instance| {
                if is_of(instance, effect) {
                    engine.change_remaining(index, |old| assign.applied(old, size));
                }
            }),
            _ => {}
        }
    }

    /// Visits an entity's applied instances, oldest first, less any that end before their turn.
    fn for_each_applied(
        &mut self,
        entity: EntityIx,
        mut visit: impl FnMut(&mut Self, InstanceIx, &Instance),
    ) {
        let mut next = self.state.applied_on(entity).next().map(|(first, _)| first);
        while let Some(index) = next {
            // One that has ended still leads on to those that were younger.
            let instance = self.state.instances[index];
            next = instance.next();
            self.work.budget.spend(1);
            if !self.has_ended(index) {
                visit(self, index, &instance);
            }
        }
    }
}
