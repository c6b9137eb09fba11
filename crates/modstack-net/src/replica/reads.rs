//! What a client's game draws from. What the client may not see reads as `None` or as nothing, never as 0.

use std::ops::RangeInclusive;

use modstack::replica::{Fact, Key, id_at};
use modstack::{
    AbilityId, AbilityStatus, ActiveCast, ActiveEffect, AttributeId, EffectId, Entity, Explanation, Hit, Id,
    KindId, Num, Rules, TagId, TitleId,
};

use super::updates::view_of;
use super::{Replica, events, facts_of};
use crate::delta;

/// An effect, as a buff bar shows it. It has no handle, since it may be only predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplicaEffect {
    /// Its definition.
    pub effect: EffectId,
    /// The source of its latest application, which the client may not know. On an entity that the client does not
    /// control, `None` unless it does.
    pub source: Option<Entity>,
    /// Its level.
    pub level: Num,
    /// Its stacks.
    pub stacks: u32,
    /// The time from [`Replica::now`] until it, or its last independent stack, expires. `None` if it is infinite.
    pub remaining: Option<Num>,
    /// The duration of its latest application.
    pub duration: Option<Num>,
    /// Whether its `while` is false.
    pub inhibited: bool,
    /// Whether a kind, an item, a set bonus or a title holds it.
    pub held: bool,
    /// What its absorb has left, if it has one and the client controls its target.
    pub absorb: Option<Num>,
}

impl Replica {
    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The server's time at which a request made now is expected to happen. Controlled entities are shown as of
    /// this moment, and the others as of the latest update.
    pub fn now(&self) -> Num {
        self.clock.predicted
    }

    /// Every known entity but `global`, by index.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        self.known.values().map(|known| known.entity).filter(|&entity| entity != Entity::GLOBAL)
    }

    /// The entities that this client controls, by index.
    pub fn controlled(&self) -> impl Iterator<Item = Entity> + '_ {
        self.owned.keys().copied()
    }

    /// Whether an entity is known.
    pub fn contains(&self, entity: Entity) -> bool {
        facts_of(&self.known, entity).is_some()
    }

    fn view(&self, entity: Entity) -> &[Fact] {
        view_of(&self.known, &self.owned, entity).unwrap_or_default()
    }

    pub(super) fn told(&self, entity: Entity, key: Key) -> Option<&Fact> {
        delta::find(facts_of(&self.known, entity)?, key)
    }

    /// `id`, unless it comes from other rules.
    pub(super) fn checked<I: Id>(&self, id: I) -> Option<I> {
        self.rules.name(id).ok().map(|_| id)
    }

    /// The kind that an entity was spawned as.
    pub fn kind_of(&self, entity: Entity) -> Option<KindId> {
        if let Fact::Is { kind, .. } = *self.told(entity, Key::Is)? {
            id_at(&self.rules, kind?)
        } else {
            None
        }
    }

    /// An attribute's value, or a pool's amount. `None` if the entity lacks it, or this client may not see it.
    pub fn value(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        let fact = delta::find(self.view(entity), Key::Value(self.checked(attribute)?.index()))?;
        if let Fact::Value(_, value) = *fact { Some(value) } else { None }
    }

    /// A pool's min and max, for drawing its bar. `None` if this client may not see the pool, or what they read.
    pub fn pool_bounds(&self, entity: Entity, pool: AttributeId) -> Option<RangeInclusive<Num>> {
        let fact = delta::find(self.view(entity), Key::Bounds(self.checked(pool)?.index()))?;
        if let Fact::Bounds(_, min, max) = *fact { Some(min..=max) } else { None }
    }

    /// A controlled entity's attribute during `hit`, with those of its own hit-gated modifiers that this client can
    /// evaluate. `None` if the hit names an unknown entity, or the attribute has a hidden modifier or bound.
    pub fn value_for_hit(&self, entity: Entity, attribute: AttributeId, hit: &Hit) -> Option<Num> {
        self.value(entity, attribute)?;
        self.owned.get(&entity)?.mirror.value_for_hit(attribute, hit, |other| facts_of(&self.known, other))
    }

    /// Whether an entity holds this tag or one beneath it.
    pub fn has_tag(&self, entity: Entity, tag: TagId) -> bool {
        self.tag_count(entity, tag) > 0
    }

    /// How often an entity holds this tag and those beneath it.
    pub fn tag_count(&self, entity: Entity, tag: TagId) -> u32 {
        match self.checked(tag).and_then(|tag| delta::find(self.view(entity), Key::Tag(tag.index()))) {
            Some(&Fact::Tag(_, count)) => count,
            _ => 0,
        }
    }

    /// An entity's tags with their counts, implied parents included, in the order of their names.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = (TagId, u32)> + '_ {
        self.view(entity).iter().filter_map(|fact| match *fact {
            Fact::Tag(tag, count) => Some((id_at(&self.rules, tag)?, count)),
            _ => None,
        })
    }

    /// The cues that an entity's lasting effects show, in the order of their names.
    pub fn showing(&self, entity: Entity) -> impl Iterator<Item = TagId> + '_ {
        events::shown(&self.rules, self.view(entity))
    }

    /// The title or knowledge that an entity wears.
    pub fn title(&self, entity: Entity) -> Option<TitleId> {
        if let Fact::Title(title) = *delta::find(self.view(entity), Key::Title)? {
            id_at(&self.rules, title)
        } else {
            None
        }
    }

    /// Whether a controlled entity has unlocked a title or a knowledge.
    pub fn owns_title(&self, entity: Entity, title: TitleId) -> bool {
        self.checked(title).is_some_and(|title| self.told(entity, Key::Unlocked(title.index())).is_some())
    }

    /// Nothing for a controlled entity.
    pub(super) fn public_facts(&self, entity: Entity) -> &[Fact] {
        facts_of(&self.known, entity).filter(|_| !self.owned.contains_key(&entity)).unwrap_or_default()
    }

    /// The effects on an entity whose `replicate` includes this client, oldest first.
    pub fn effects(&self, entity: Entity) -> impl Iterator<Item = ReplicaEffect> + '_ {
        self.active_effects(entity).map(
            |ActiveEffect {
                 effect,
                 source,
                 level,
                 stacks,
                 remaining,
                 duration,
                 inhibited,
                 held,
                 absorb,
                 ..
             }| {
                ReplicaEffect { effect, source, level, stacks, remaining, duration, inhibited, held, absorb }
            },
        )
    }

    /// The same as [`World::effects`](modstack::World::effects) gives them, for code that serves both sides. Their
    /// handles name nothing.
    pub fn active_effects(&self, entity: Entity) -> impl Iterator<Item = ActiveEffect> + '_ {
        let public = self.public_facts(entity).iter().filter_map(move |fact| match fact {
            Fact::PublicEffect(effect) => Some(effect.describe(&self.rules, entity, self.now())),
            _ => None,
        });
        self.owned.get(&entity).into_iter().flat_map(|owned| owned.mirror.effects()).chain(public)
    }

    /// Whether a controlled entity can use an ability with no target now, with its charges, cooldown and cast. Of an
    /// ability that is not predicted, only those three are known. If its number of charges rests on what this client
    /// cannot see, it is taken to have one.
    pub fn ability_status(&self, entity: Entity, ability: AbilityId) -> Option<AbilityStatus> {
        self.owned.get(&entity)?.mirror.ability_status(ability, None).ok()
    }

    /// As [`ability_status`](Self::ability_status), for a use on `target`. `None` if the target is not known, too.
    pub fn ability_status_on(
        &self,
        entity: Entity,
        ability: AbilityId,
        target: Entity,
    ) -> Option<AbilityStatus> {
        let facts = Some(facts_of(&self.known, target)?).filter(|_| target != entity);
        self.owned.get(&entity)?.mirror.ability_status(ability, Some(facts)).ok()
    }

    /// What a use would take from each of a controlled entity's pools. `None` if the ability is not predicted, or the
    /// target is not known.
    pub fn ability_costs(
        &self,
        entity: Entity,
        ability: AbilityId,
        target: Option<Entity>,
    ) -> Option<Vec<(AttributeId, Num)>> {
        let facts = Some(facts_of(&self.known, target.unwrap_or(entity))?).filter(|_| target != Some(entity));
        self.owned.get(&entity)?.mirror.ability_costs(ability, target.map(|_| facts))
    }

    /// A controlled entity's casts that are under way, oldest first. Their handles and contexts are not the server's.
    pub fn casts(&self, entity: Entity) -> impl Iterator<Item = ActiveCast> + '_ {
        self.owned.get(&entity).into_iter().flat_map(|owned| owned.mirror.casts())
    }

    /// How a controlled entity's attribute comes by its value. All that rests on hidden values is one last line, of
    /// the kind [`Hidden`](modstack::LineKind::Hidden). Lines carry no effect handles.
    pub fn explain(&self, entity: Entity, attribute: AttributeId) -> Option<Explanation> {
        self.owned.get(&entity)?.mirror.explain(attribute)
    }
}
