//! The modstack world as a resource, addressed by Bevy entities.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_ecs::resource::Resource;
use modstack::*;

use modstack_net::{Order, Request};

use crate::StatsError;
use crate::side::Side;

type Result<T> = std::result::Result<T, StatsError>;

/// The modstack world, and which Bevy entity is which of its own. The resource exists once content has loaded.
///
/// The common calls are here with Bevy entities. For the others, use [`world`](Self::world) and
/// [`handle`](Self::handle).
///
/// On a [client](crate::ModstackClientPlugin), reads give what it is told and predicts. Using an ability, cancelling a cast,
/// equipping, unequipping, socketing and choosing a title are requests, and other changes are refused.
#[derive(Resource, Debug)]
pub struct Modstack {
    pub(crate) world: World,
    pub(crate) side: Side,
    handles: EntityHashMap<modstack::Entity>,
    actors: HashMap<modstack::Entity, Entity>,
    /// These stay in `actors` until the events of their despawning have gone out.
    departed: Vec<modstack::Entity>,
    /// Kept so that a use on several targets need not allocate.
    targets: Vec<modstack::Entity>,
}

impl Modstack {
    pub(crate) fn new(world: World, side: Side) -> Modstack {
        Modstack {
            world,
            side,
            handles: EntityHashMap::default(),
            actors: HashMap::new(),
            departed: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// The engine's world. A client's is empty; see [`replica`](Self::replica).
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The engine's world, to change. Leave its events for the plugin to drain.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    #[cfg(feature = "studio")]
    pub(crate) fn world_and_actors(&mut self) -> (&mut World, &HashMap<modstack::Entity, Entity>) {
        (&mut self.world, &self.actors)
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        self.replica().map_or(self.world.rules(), |replica| replica.rules())
    }

    /// Replaces the world's state with a save; see [`World::load`]. No Bevy entity is an actor afterwards, so the old
    /// ones can be despawned at any time, and [`Actor::existing`](crate::Actor::existing) takes over the loaded ones.
    pub fn load(&mut self, save: &[u8], misfits: Misfits) -> Result<LoadReport> {
        self.refuse_on_client()?;
        let report = self.world.load(save, misfits)?;
        self.authority_mut().into_iter().for_each(|authority| authority.revoke_all());
        self.handles.clear();
        self.actors.clear();
        self.departed.clear();
        Ok(report)
    }

    /// The modstack entity of an [`Actor`](crate::Actor).
    #[inline]
    pub fn handle(&self, entity: Entity) -> Result<modstack::Entity> {
        self.handles.get(&entity).copied().ok_or(StatsError::NotAnActor(entity))
    }

    /// The same for a call that needs the entity to be in this side's own world.
    #[inline]
    pub(crate) fn held(&self, entity: Entity) -> Result<modstack::Entity> {
        self.refuse_on_client()?;
        self.handle(entity)
    }

    pub(crate) fn tied(&self) -> impl Iterator<Item = modstack::Entity> + '_ {
        self.handles.values().copied()
    }

    /// The Bevy entity whose actor this is.
    pub fn entity(&self, handle: modstack::Entity) -> Option<Entity> {
        self.last_entity(handle).filter(|entity| self.handles.get(entity) == Some(&handle))
    }

    /// The same, for an actor that may have gone since events last went out.
    pub(crate) fn last_entity(&self, handle: modstack::Entity) -> Option<Entity> {
        self.actors.get(&handle).copied()
    }

    fn optional(&self, entity: Option<Entity>) -> Result<Option<modstack::Entity>> {
        entity.map(|entity| self.handle(entity)).transpose()
    }

    pub(crate) fn tie(&mut self, entity: Entity, handle: modstack::Entity) -> Result<()> {
        if let Some(other) = self.entity(handle) {
            return Err(StatsError::Taken(other));
        }
        self.handles.insert(entity, handle);
        self.actors.insert(handle, entity);
        Ok(())
    }

    pub(crate) fn untie(&mut self, entity: Entity) {
        if let Some(handle) = self.handles.remove(&entity) {
            // Refused only for `global`, and for an entity that the game has despawned itself.
            _ = self.world.despawn(handle);
            self.departed.push(handle);
        }
    }

    pub(crate) fn forget_the_departed(&mut self) {
        while let Some(handle) = self.departed.pop() {
            if self.entity(handle).is_none() {
                self.actors.remove(&handle);
            }
        }
    }

    /// See [`World::value`].
    pub fn value(&self, entity: Entity, attribute: AttributeId) -> Result<Num> {
        let entity = self.handle(entity)?;
        self.read(|world| world.value(entity, attribute), |replica| replica.value(entity, attribute))
    }

    /// See [`World::base`].
    pub fn base(&self, entity: Entity, attribute: AttributeId) -> Result<Num> {
        Ok(self.world.base(self.held(entity)?, attribute)?)
    }

    /// See [`World::pool_bounds`].
    pub fn pool_bounds(&self, entity: Entity, pool: AttributeId) -> Result<RangeInclusive<Num>> {
        let entity = self.handle(entity)?;
        self.read(|world| world.pool_bounds(entity, pool), |replica| replica.pool_bounds(entity, pool))
    }

    /// See [`World::explain`].
    pub fn explain(&self, entity: Entity, attribute: AttributeId) -> Result<Explanation> {
        let entity = self.handle(entity)?;
        self.read(|world| world.explain(entity, attribute), |replica| replica.explain(entity, attribute))
    }

    /// A player's tooltip of an id or a handle, for its user or wearer and its target. See [`World::describe`].
    #[cfg(feature = "fluent")]
    pub fn describe(
        &self,
        thing: impl Into<Topic>,
        by: Option<Entity>,
        on: Option<Entity>,
    ) -> Result<Description> {
        let mut topic = thing.into();
        if let Some(by) = by {
            topic = topic.by(self.handle(by)?);
        }
        if let Some(on) = on {
            topic = topic.on(self.handle(on)?);
        }
        self.read(|world| world.describe(topic.clone()), |replica| replica.describe(topic.clone()))
    }

    /// See [`World::has_tag`].
    pub fn has_tag(&self, entity: Entity, tag: TagId) -> Result<bool> {
        let entity = self.handle(entity)?;
        self.read(|world| world.has_tag(entity, tag), |replica| Some(replica.has_tag(entity, tag)))
    }

    /// See [`World::kind_of`].
    pub fn kind_of(&self, entity: Entity) -> Result<Option<KindId>> {
        let entity = self.handle(entity)?;
        self.read(|world| world.kind_of(entity), |replica| Some(replica.kind_of(entity)))
    }

    /// See [`World::effects`].
    pub fn effects(&self, entity: Entity) -> Result<impl Iterator<Item = ActiveEffect> + '_> {
        let entity = self.handle(entity)?;
        self.list(move |world| world.effects(entity), move |replica| Some(replica.active_effects(entity)))
    }

    /// See [`World::ability_status`].
    pub fn ability_status(
        &self,
        user: Entity,
        ability: AbilityId,
        target: Option<Entity>,
    ) -> Result<AbilityStatus> {
        let (user, target) = (self.handle(user)?, self.optional(target)?);
        self.read(
            |world| world.ability_status(user, ability, target),
            |replica| match target {
                Some(target) => replica.ability_status_on(user, ability, target),
                None => replica.ability_status(user, ability),
            },
        )
    }

    /// See [`World::ability_costs`].
    pub fn ability_costs(
        &self,
        user: Entity,
        ability: AbilityId,
        target: Option<Entity>,
    ) -> Result<impl Iterator<Item = (AttributeId, Num)> + '_> {
        let (user, target) = (self.handle(user)?, self.optional(target)?);
        self.list(
            move |world| world.ability_costs(user, ability, target),
            move |replica| replica.ability_costs(user, ability, target),
        )
    }

    /// See [`World::casts`].
    pub fn casts(&self, user: Entity) -> Result<impl Iterator<Item = ActiveCast> + '_> {
        let user = self.handle(user)?;
        self.list(move |world| world.casts(user), move |replica| Some(replica.casts(user)))
    }

    /// Applies an effect that comes from `source`.
    pub fn apply_from(
        &mut self,
        source: Entity,
        application: Application,
        target: Entity,
    ) -> Result<Option<EffectHandle>> {
        self.apply(application.source(self.held(source)?), target)
    }

    /// See [`World::apply`].
    pub fn apply(
        &mut self,
        application: impl Borrow<Application>,
        target: Entity,
    ) -> Result<Option<EffectHandle>> {
        Ok(self.world.apply(application, self.held(target)?)?)
    }

    /// See [`World::launch`].
    pub fn launch(&mut self, prepared: PreparedHandle, target: Entity) -> Result<Option<EffectHandle>> {
        Ok(self.world.launch(prepared, self.held(target)?)?)
    }

    /// See [`World::dispel`].
    pub fn dispel(&mut self, entity: Entity, effect: EffectId) -> Result<u32> {
        Ok(self.world.dispel(self.held(entity)?, effect)?)
    }

    /// See [`World::raise`].
    pub fn raise(&mut self, entity: Entity, tag: TagId, source: Option<Entity>) -> Result<()> {
        Ok(self.world.raise(self.held(entity)?, tag, self.optional(source)?)?)
    }

    /// See [`World::use_ability`].
    pub fn use_ability(&mut self, user: Entity, ability: AbilityId, target: Option<Entity>) -> Result<()> {
        let (entity, target) = (self.handle(user)?, self.optional(target)?);
        if self.replica().is_some() {
            return self.request(Request::UseAbility { entity, ability, target }).map(drop);
        }
        Ok(self.world.use_ability(entity, ability, target)?)
    }

    /// See [`World::use_ability_on`].
    pub fn use_ability_on(
        &mut self,
        user: Entity,
        ability: AbilityId,
        targets: &[Entity],
        context: u64,
    ) -> Result<()> {
        let mut handles = std::mem::take(&mut self.targets);
        handles.clear();
        let listed =
            targets.iter().try_for_each(|&target| self.handle(target).map(|handle| handles.push(handle)));
        self.targets = handles;
        listed?;
        let entity = self.handle(user)?;
        if self.replica().is_some() {
            let order = Order::from(Request::UseAbility { entity, ability, target: None });
            return self.request(order.with_targets(&self.targets)).map(drop);
        }
        Ok(self.world.use_ability_on(entity, ability, &self.targets, context)?)
    }

    /// See [`World::cancel_cast`].
    pub fn cancel_cast(&mut self, user: Entity, ability: Option<AbilityId>) -> Result<u32> {
        let entity = self.handle(user)?;
        if let Some(replica) = self.replica() {
            let count =
                replica.casts(entity).filter(|cast| ability.is_none_or(|it| it == cast.ability)).count();
            return self.request(Request::CancelCast { entity, ability }).map(|_| count as u32);
        }
        Ok(self.world.cancel_cast(entity, ability)?)
    }

    /// See [`World::set_base`].
    pub fn set_base(&mut self, entity: Entity, attribute: AttributeId, base: impl Into<Num>) -> Result<()> {
        Ok(self.world.set_base(self.held(entity)?, attribute, base)?)
    }

    /// See [`World::add_base`].
    pub fn add_base(&mut self, entity: Entity, attribute: AttributeId, amount: impl Into<Num>) -> Result<()> {
        Ok(self.world.add_base(self.held(entity)?, attribute, amount)?)
    }

    /// See [`World::add_modifier`].
    pub fn add_modifier(&mut self, entity: Entity, modifier: Modifier) -> Result<ModifierHandle> {
        Ok(self.world.add_modifier(self.held(entity)?, modifier)?)
    }

    /// See [`World::add_tag`].
    pub fn add_tag(&mut self, entity: Entity, tag: TagId, count: u32) -> Result<()> {
        Ok(self.world.add_tag(self.held(entity)?, tag, count)?)
    }

    /// See [`World::remove_tag`].
    pub fn remove_tag(&mut self, entity: Entity, tag: TagId, count: u32) -> Result<()> {
        Ok(self.world.remove_tag(self.held(entity)?, tag, count)?)
    }

    /// See [`World::link`].
    pub fn link(&mut self, child: Entity, relation: RelationId, parent: Entity) -> Result<()> {
        Ok(self.world.link(self.held(child)?, relation, self.held(parent)?)?)
    }

    /// See [`World::unlink`].
    pub fn unlink(&mut self, child: Entity, relation: RelationId) -> Result<()> {
        Ok(self.world.unlink(self.held(child)?, relation)?)
    }

    /// See [`World::watch`].
    pub fn watch(&mut self, entity: Entity, attribute: AttributeId) -> Result<()> {
        Ok(self.world.watch(self.held(entity)?, attribute)?)
    }
}
