//! What the `dealing` and `taking` triggers that are there now would make of an amount.

use std::cmp::Reverse;

use super::quantity::Quantity;
use super::scene::{Party, Scene, Viewpoint};
use super::script::AMOUNT;
use super::span::Span;
use super::writer::Writer;
use crate::definitions::{AbsorbDef, Occasion, Recipient, TriggerDef};
use crate::formula::{Act, Binary, ExecutionBody, Statement};
use crate::index::*;
use crate::read::{Extra, Passing, Share};
use crate::state::{Capture, Instance};
use crate::{Num, World};

#[derive(Clone, Copy)]
enum Interceptor<'a> {
    Trigger(u32, &'a TriggerDef),
    Absorb(&'a AbsorbDef),
}

/// An amount on its way. What is left of it is the scene's local [`AMOUNT`].
#[derive(Clone)]
struct Flow<'a> {
    scene: Scene<'a>,
    absorbed: Quantity,
    /// What is left and what has been absorbed. As a sum of two ranges it would be wider than it is.
    total: Quantity,
}

impl<'a> Flow<'a> {
    fn left(&self) -> &Quantity {
        &self.scene.locals[AMOUNT as usize].0
    }

    fn set_left(&mut self, left: Quantity) {
        self.total = left.clone().at_least(Num::ZERO).binary(Binary::Add, &self.absorbed);
        self.scene.locals[AMOUNT as usize].0 = left;
    }

    /// Returns what it takes.
    fn take(&mut self, wanted: &Quantity) -> Quantity {
        let taken = wanted.binary(Binary::Min, self.left()).at_least(Num::ZERO);
        self.scene.locals[AMOUNT as usize].0 =
            self.left().binary(Binary::Subtract, &taken).at_least(Num::ZERO);
        taken
    }

    fn absorb(&mut self, wanted: &Quantity) {
        self.absorbed = self.take(wanted).binary(Binary::Add, &self.absorbed);
    }

    fn or(mut self, other: Flow<'a>) -> Flow<'a> {
        self.scene.merge(other.scene);
        Flow { absorbed: self.absorbed.or(&other.absorbed), total: self.total.or(&other.total), ..self }
    }
}

fn either<'a>(first: Option<Flow<'a>>, second: Option<Flow<'a>>) -> Option<Flow<'a>> {
    first.into_iter().chain(second).reduce(Flow::or)
}

impl<'a> Writer<'a> {
    /// The amount that an event would report for a write of `size`, which counts what is absorbed.
    pub fn intercepted(
        &mut self,
        party: Party,
        attribute: AttributeIx,
        size: Quantity,
        hit: &Scene<'a>,
    ) -> Quantity {
        if !self.defs.attributes[attribute].is_meta() {
            return size;
        }
        let size = size.at_least(Num::ZERO);
        let is_intercepted =
            self.rules.plan().cell(attribute).is_intercepted && hit.viewpoint == Viewpoint::InHit;
        let Some(world) = self.world.filter(|_| is_intercepted && size.number().is_some()) else {
            return size;
        };
        let interceptors = self.interceptors(world, [hit.source, party], attribute);
        // What is absorbed still counts, so only a trigger changes the amount.
        if !interceptors.iter().any(|(_, interceptor)| matches!(interceptor, Interceptor::Trigger(..))) {
            return size;
        }
        self.by_outcome(&size, |it, size| {
            it.after_interceptors(world, &interceptors, (party, attribute), size, hit)
        })
    }

    fn after_interceptors(
        &mut self,
        world: &'a World,
        interceptors: &[(&'a Instance, Interceptor<'a>)],
        (party, attribute): (Party, AttributeIx),
        size: Quantity,
        hit: &Scene<'a>,
    ) -> Quantity {
        let mut flow = Flow { scene: hit.clone(), absorbed: Span::ZERO.into(), total: size.clone() };
        (flow.scene.locals, flow.scene.hit_target) = (vec![(size, None)], party);
        for &(instance, interceptor) in interceptors {
            let Some(left) = flow.left().number().filter(|left| left.max > Num::ZERO && self.afford(1))
            else {
                break;
            };
            let Scene { hit_source, hit_target, hitting, tags, possible_tags, .. } = flow.scene.clone();
            let own = Scene {
                hit_source,
                hit_target,
                hitting,
                tags,
                possible_tags,
                ..Scene::of_instance(world, instance)
            };
            let passing = Some((attribute, flow.left().clone()));
            flow.scene =
                Scene { passing, can_change_amount: true, locals: vec![(flow.left().clone(), None)], ..own };
            let (happens, after) = self.meet(world, instance, interceptor, flow.clone(), hit.is_repeated);
            flow = match happens {
                Some(false) => flow,
                // Nothing fires for an amount of 0.
                Some(true) if left.min > Num::ZERO => after,
                _ => flow.or(after),
            };
            flow.scene.locals[AMOUNT as usize].0 = flow.left().clone().at_least(Num::ZERO);
        }
        flow.total
    }

    /// In the engine's order: by priority, then dealing, taking and absorbs, then age.
    fn interceptors(
        &mut self,
        world: &'a World,
        [dealer, taker]: [Party; 2],
        attribute: AttributeIx,
    ) -> Vec<(&'a Instance, Interceptor<'a>)> {
        let mut interceptors = Vec::new();
        for (stage, holder, occasion) in
            [(0, dealer, Occasion::Dealing(attribute)), (1, taker, Occasion::Taking(attribute))]
        {
            let held = holder.entity.into_iter().flat_map(|holder| world.state.instances_on(holder));
            for (_, instance) in held.filter(|(_, instance)| !instance.is_inhibited()) {
                let def = &self.defs.effects[instance.effect];
                self.afford(1);
                for (position, trigger) in (0..).zip(&def.triggers).filter(|(_, it)| it.on == occasion) {
                    interceptors.push((
                        (Reverse(trigger.priority), stage, instance.age),
                        instance,
                        Interceptor::Trigger(position, trigger),
                    ));
                }
                if let Some(absorb) =
                    def.absorbs.as_ref().filter(|it| stage == 1 && it.attribute == attribute)
                {
                    interceptors.push((
                        (Reverse(absorb.priority), 2, instance.age),
                        instance,
                        Interceptor::Absorb(absorb),
                    ));
                }
            }
        }
        interceptors.sort_by_key(|interceptor| interceptor.0);
        interceptors.into_iter().map(|(_, instance, interceptor)| (instance, interceptor)).collect()
    }

    /// Whether the interceptor acts, if that is sure, and what it then leaves.
    fn meet(
        &mut self,
        world: &World,
        instance: &Instance,
        interceptor: Interceptor<'a>,
        mut flow: Flow<'a>,
        is_repeated: bool,
    ) -> (Option<bool>, Flow<'a>) {
        let details = world.state.instances.details(instance);
        let (Interceptor::Trigger(_, TriggerDef { when, .. }) | Interceptor::Absorb(AbsorbDef { when, .. })) =
            interceptor;
        let holds = when.as_ref().map_or(Some(true), |when| self.now(when, &flow.scene).truth());
        let Interceptor::Trigger(position, trigger) = interceptor else {
            flow.absorb(
                &Span { min: if is_repeated { Num::ZERO } else { details.absorb }, max: details.absorb }
                    .into(),
            );
            return (holds, flow);
        };
        let rests_until = world.state.captures.get(details.cooldowns, Capture::Cooldown(position));
        let is_resting =
            rests_until > Some(world.state.now_for_cooldowns(&self.rules.plan().effects[instance.effect]));
        let lacks_recipient = matches!(trigger.to, Recipient::Who(who) if matches!(self.party(who, &flow.scene), Party { is_known: true, entity: None, .. }));
        let chance =
            trigger.chance.as_ref().map_or(Some(Span::ONE), |chance| self.now(chance, &flow.scene).bounds());
        let body = trigger.run.map(|script| &self.defs.executions[script].body);
        let Some(ExecutionBody::Script { statements, locals, .. }) = body else { return (Some(false), flow) };
        if holds == Some(false)
            || is_resting
            || lacks_recipient
            || chance.is_some_and(|it| it.max <= Num::ZERO)
        {
            return (Some(false), flow);
        }
        let may_be_spent = is_repeated && (trigger.cooldown.is_some() || trigger.consume.is_some());
        if is_repeated && trigger.consume.is_some() {
            flow.scene.stacks = flow.scene.stacks.or(&Span::ONE.into());
        }
        flow.scene.start_script((*locals).max(1));
        let (before, mut returned) = (flow.clone(), None);
        let finished = self.follow(statements, flow, &mut returned);
        let is_sure = holds == Some(true) && !may_be_spent && chance.is_some_and(|it| it.min >= Num::ONE);
        (is_sure.then_some(true), either(finished, returned).unwrap_or(before))
    }

    /// The flow at the end of `statements`, unless all its ways have gone to `returned`.
    fn follow(
        &mut self,
        statements: &'a [Statement],
        mut flow: Flow<'a>,
        returned: &mut Option<Flow<'a>>,
    ) -> Option<Flow<'a>> {
        for statement in statements {
            if !self.afford(flow.scene.locals.len()) {
                break;
            }
            let mut of = |expr| self.in_hit(expr, &flow.scene);
            match statement {
                Statement::SetLocal(AMOUNT, value) => {
                    let left = of(value);
                    flow.set_left(left);
                }
                Statement::SetLocal(slot, value) => flow.scene.locals[*slot as usize].0 = of(value),
                Statement::If { condition, then, otherwise } => {
                    let holds = of(condition).truth();
                    let ways = [(then, true), (otherwise, false)].map(|(block, outcome)| {
                        (holds != Some(!outcome))
                            .then(|| self.follow(block, flow.clone(), returned))
                            .flatten()
                    });
                    flow = ways.into_iter().reduce(either).flatten()?;
                }
                Statement::Act(Act::Absorb, wanted) => {
                    let wanted = of(wanted);
                    flow.absorb(&wanted);
                }
                &Statement::Act(Act::Redirect { who, attribute }, ref wanted) => {
                    let (wanted, mut sent) = (of(wanted), flow.clone());
                    sent.take(&wanted);
                    sent.set_left(sent.left().clone());
                    flow = match self.can_redirect(who, attribute, &flow.scene) {
                        Some(true) => sent,
                        Some(false) => flow,
                        None => flow.or(sent),
                    };
                }
                Statement::Act(Act::TagHit(tag), _) => flow.scene.tags.push(self.rules.id_at(*tag)),
                Statement::Return => {
                    *returned = either(returned.take(), Some(flow));
                    return None;
                }
                _ => {}
            }
        }
        Some(flow)
    }

    fn can_redirect(&self, who: crate::formula::Who, to: Option<AttributeIx>, scene: &Scene) -> Option<bool> {
        let (entity, attribute) = (scene.hit_target.entity?, scene.passing.as_ref()?.0);
        let extra = Extra::Passing(Passing { entity, attribute, amount: Num::ZERO, share: Share::WHOLE });
        let (hit, evaluator) = (scene.hit(), self.world?.evaluator());
        let context = scene.context().seeing(Some(&hit)).with(&extra);
        self.party(who, scene).is_known.then(|| evaluator.redirected(who, to, &context).is_some())
    }
}
