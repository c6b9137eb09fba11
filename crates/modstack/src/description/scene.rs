//! Who and what a tooltip's formulas are about, as far as that is known.

use std::borrow::Cow;

use super::quantity::Quantity;
use super::span::Span;
use super::writer::Writer;
use crate::definitions::Joins;
use crate::formula::{Expr, Read, Who};
use crate::index::*;
use crate::read::{Context, Hit, ScopedTerm};
use crate::state::{Capture, CaptureList, Instance};
use crate::{Num, Phrase, TagId, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Party {
    pub entity: Option<EntityIx>,
    /// A known party that has no entity is nobody.
    pub is_known: bool,
    /// A variant of the message `party`.
    pub role: &'static str,
    relation: Option<RelationIx>,
}

impl Party {
    /// Without an entity it is unknown.
    pub fn of(entity: Option<EntityIx>, role: &'static str) -> Party {
        Party { entity, is_known: entity.is_some(), role, relation: None }
    }

    pub fn called(self, role: &'static str) -> Party {
        Party { role, relation: None, ..self }
    }
}

/// How much of the world a formula is taken to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Viewpoint {
    /// As a hit does, with hit-gated and scoped modifiers.
    InHit,
    Now,
    /// It will be evaluated at some other time, so what it reads live is put in words.
    Later,
    /// As a rule that holds at any time, so its own stacks are put in words too.
    Rule,
}

#[derive(Clone)]
pub(super) struct Scene<'a> {
    pub target: Party,
    pub source: Party,
    pub hit_source: Party,
    pub hit_target: Party,
    /// The source of what it applies.
    pub giver: Party,
    /// The role that a line is about unless it says otherwise.
    pub usual: &'static str,
    /// The least that its formulas leave open.
    pub viewpoint: Viewpoint,
    pub effect: Option<EffectIx>,
    pub instance: Option<&'a Instance>,
    pub level: Quantity,
    pub stacks: Quantity,
    /// The stacks that an application brings, which may join others.
    pub brought: Option<Quantity>,
    pub args: Vec<(ArgIx, Quantity)>,
    pub variables: Vec<(VariableIx, Quantity)>,
    /// The effect that is hitting, and the tags that have been added to the hit, surely or perhaps.
    pub hitting: Option<EffectIx>,
    pub tags: Vec<TagId>,
    pub possible_tags: Vec<TagId>,
    /// Whether the hit is one of several, so that an earlier one may have used something up.
    pub is_repeated: bool,
    pub scoped: Vec<ScopedTerm>,
    /// The reads that a scoped modifier joins whose size is not known.
    pub unsure_reads: Vec<Joins>,
    /// A script's locals, each with the formula that it still stands for.
    pub locals: Vec<(Quantity, Option<&'a Expr>)>,
    /// In a trigger, the attribute that it hears of, and `amount`.
    pub passing: Option<(AttributeIx, Quantity)>,
    pub can_change_amount: bool,
}

impl<'a> Scene<'a> {
    /// For an entity's own attributes and gear.
    pub fn of_holder(holder: Option<EntityIx>, level: Num) -> Scene<'a> {
        let own = Party::of(holder, "own");
        Scene {
            target: own,
            source: own,
            hit_source: Party::of(None, "attacker"),
            hit_target: Party::of(None, "target"),
            giver: own,
            usual: "own",
            viewpoint: Viewpoint::Now,
            effect: None,
            instance: None,
            level: level.into(),
            stacks: Span::ONE.into(),
            brought: None,
            args: Vec::new(),
            variables: Vec::new(),
            hitting: None,
            tags: Vec::new(),
            possible_tags: Vec::new(),
            is_repeated: false,
            scoped: Vec::new(),
            unsure_reads: Vec::new(),
            locals: Vec::new(),
            passing: None,
            can_change_amount: false,
        }
    }

    pub fn of_instance(world: &'a World, instance: &'a Instance) -> Scene<'a> {
        let request = world.state.instances.request(instance, None);
        let mut scene = Scene::of_holder(Some(instance.target), request.level);
        scene.source = Party { is_known: true, ..Party::of(request.source, "source") };
        (scene.instance, scene.stacks) = (Some(instance), Num::from(request.stacks).into());
        for (capture, value) in world.state.captures.iter(instance.captures) {
            match capture {
                Capture::Arg(arg) => scene.args.push((arg, value.into())),
                Capture::Variable(variable) => scene.variables.push((variable, value.into())),
                Capture::Tag(tag) => scene.tags.push(world.rules.id_at(tag)),
                _ => {}
            }
        }
        scene.of_effect(instance.effect)
    }

    /// Makes it the scene of `effect` as it hits the target.
    pub fn of_effect(self, effect: EffectIx) -> Scene<'a> {
        let (effect, Scene { source, target, .. }) = (Some(effect), &self);
        Scene { effect, hitting: effect, hit_source: *source, hit_target: *target, giver: *source, ..self }
    }

    /// The same with a hit of which nothing is known.
    pub fn awaiting_hit(&self) -> Scene<'a> {
        let (hit_source, hit_target) = (Party::of(None, "attacker"), Party::of(None, "target"));
        Scene { hit_source, hit_target, hitting: None, ..self.clone() }
    }

    /// As the formulas see it that are evaluated before an application joins an instance.
    pub fn arriving(&self) -> Cow<'_, Scene<'a>> {
        match self.brought.as_ref().filter(|brought| **brought != self.stacks) {
            Some(brought) => Cow::Owned(Scene { stacks: brought.clone(), ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    pub fn give(&mut self, arg: ArgIx, value: Quantity) {
        self.args.retain(|given| given.0 != arg);
        self.args.push((arg, value));
    }

    pub fn hit(&self) -> Hit<'_> {
        let (source, target) = (self.hit_source.entity, self.hit_target.entity);
        Hit { effect: self.hitting, captures: CaptureList::EMPTY, source, target, tags: &self.tags }
    }

    pub fn context<'h>(&self) -> Context<'h> {
        let mut context = Context::NOBODY;
        (context.target, context.source, context.effect) =
            (self.target.entity, self.source.entity, self.effect);
        context
    }
}

impl Writer<'_> {
    pub fn party(&self, who: Who, scene: &Scene) -> Party {
        match who {
            Who::Target => scene.target,
            Who::Source => scene.source,
            Who::HitSource => scene.hit_source,
            Who::HitTarget => scene.hit_target,
            Who::Global => Party::of(self.world.map(|_| EntityIx::GLOBAL), "global"),
            Who::Parent(relation) => self.parent(scene.target, relation),
            Who::Heir | Who::Named(_) | Who::NamedParent(..) => Party::of(None, "heir"),
        }
    }

    pub fn can_read(&self, read: Read, scene: &Scene) -> bool {
        let party = self.party(read.who, scene);
        party.is_known
            && self.is_told.is_none_or(|is_told| party.entity.is_some_and(|it| is_told(it, read.what)))
    }

    pub fn parent(&self, child: Party, relation: RelationIx) -> Party {
        let entity =
            self.world.zip(child.entity).and_then(|(world, child)| world.state.links.parent(child, relation));
        Party {
            entity,
            is_known: child.is_known && self.is_told.is_none(),
            role: "relation",
            relation: Some(relation),
        }
    }

    /// A phrase that speaks of `party`.
    pub fn about(&self, key: &'static str, party: Party) -> Phrase {
        let phrase = Phrase::new(key).with("who", party.role);
        party
            .relation
            .into_iter()
            .fold(phrase, |phrase, relation| phrase.with("relation", self.name(relation)))
    }
}
