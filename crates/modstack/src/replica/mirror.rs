//! A client's working copy of one entity that it owns.

use std::sync::Arc;

use super::fact::{Fact, ItemFact, cooldown_facts};
use super::install::{Originals, contradiction, kind_in};
use super::prediction::{PredictionRules, UNKNOWN_CHARGES};
use crate::error::Result;
use crate::index::*;

use crate::*;

/// An owned entity in a world of its own, on which requests are tried ahead of the server.
/// All handles that it takes and gives are the server's.
#[derive(Debug)]
pub struct Mirror {
    pub(super) prediction_rules: Arc<PredictionRules>,
    pub(super) world: World,
    pub(super) local: Entity,
    pub(super) original: Entity,
    pub(super) originals: Originals,
}

impl Mirror {
    /// Builds it from the facts that held at `now`: the entity's, and those of `global`. They must be in the
    /// order of their keys, and [fit](Fact::fits).
    pub fn new(
        prediction_rules: &Arc<PredictionRules>,
        now: Num,
        entity: Entity,
        facts: &[Fact],
        global: &[Fact],
    ) -> Result<Mirror> {
        let mut world = World::new(&prediction_rules.rules)?;
        world.advance_until(now, 0).map_err(|_| contradiction())?;
        let (local, originals) = world.outfit(|outfitter| {
            prediction_rules.install_public(&mut outfitter.engine, EntityIx::GLOBAL, global)?;
            let local = outfitter.engine.spawn(kind_in(facts), &[], &[])?;
            Ok::<_, Error>((local, prediction_rules.install_owned(outfitter, (local, entity), facts)?))
        })?;
        world.drain_events().for_each(drop);
        let local = world.state.entities.handle(local);
        Ok(Mirror { prediction_rules: prediction_rules.clone(), world, local, original: entity, originals })
    }

    /// Lets time pass up to `time`, if that lies ahead, spending `timers` on those that are due. Returns whether
    /// anything expired.
    pub fn advance_to(&mut self, time: Num, timers: &mut u64) -> bool {
        let fired = self.world.timers_fired();
        // Whatever is left undone here, the server's next update brings.
        _ = self.world.advance_until(time, *timers);
        self.world.drain_events().for_each(drop);
        *timers -= self.world.timers_fired() - fired;
        self.world.timers_fired() != fired
    }

    /// Whether a timer that is due by `time` has yet to fire.
    pub fn is_behind(&self, time: Num) -> bool {
        self.world.next_timer().is_some_and(|due| due <= time)
    }

    /// Tries a request, and tells `cue` of each tag, target and amount that it fires. `target` has the public
    /// facts of an ability's target. Returns whether the outcome could be foreseen.
    pub fn predict(
        &mut self,
        command: &Command,
        target: &[Fact],
        mut cue: impl FnMut(TagId, Entity, Num),
    ) -> Result<bool> {
        let (mut contact, prediction_rules) = (None, self.prediction_rules.clone());
        let outcome = match *command {
            Command::Equip { item } => self.equip(item, |world, item| world.equip(item)),
            Command::EquipAt { item, position } => {
                self.equip(item, |world, item| world.equip_at(item, position))
            }
            Command::Socket { item, host } => {
                let host = self.local_item(host)?;
                self.equip(item, |world, item| world.socket(item, host))
            }
            Command::SocketAt { item, host, position } => {
                let host = self.local_item(host)?;
                self.equip(item, |world, item| world.socket_at(item, host, position))
            }
            Command::Unequip { item } => self.world.unequip(self.local_item(item)?).map(|()| true),
            Command::ChooseTitle { title, .. } => self.world.choose_title(self.local, title).map(|()| true),
            Command::UseAbility { ability, target: other, .. } => {
                let cues = &prediction_rules.contact_cues[self.world.index(ability)?];
                contact = other.filter(|&other| other != self.original).zip(cues.as_ref());
                let facts = other.map(|other| (other != self.original).then_some(target));
                match cues {
                    Some(_) => self.use_ability(ability, facts).map(|()| true),
                    None => self.test_ability(ability, other.is_some()).map(|()| false),
                }
            }
            Command::CancelCast { ability, .. } => {
                let casts: Vec<_> =
                    self.casts().filter(|cast| ability.is_none_or(|it| it == cast.ability)).collect();
                // One may end with another.
                casts.iter().for_each(|cast| _ = self.world.remove_effect(cast.handle));
                Ok(true)
            }
            _ => Ok(false),
        };
        for event in self.world.drain_events() {
            match (event, contact) {
                (Event::CueFired { cue: tag, entity: target, amount, .. }, _) if target == self.local => {
                    cue(tag, self.original, amount);
                }
                // An amount on another entity rests on what this client cannot see of it.
                (Event::CueFired { cue: tag, amount: Num::ZERO, .. }, Some((other, cues)))
                    if cues.contains(&TagIx::new(tag.index)) =>
                {
                    cue(tag, other, Num::ZERO);
                }
                _ => {}
            }
        }
        outcome
    }

    pub(super) fn local_item(&self, item: ItemHandle) -> Result<ItemHandle> {
        let index = self.originals.item(item);
        let not_owned = || Error::new(ErrorKind::NotOwned, "the entity has no such item");
        index.map(|index| self.world.gear.handle(index)).ok_or_else(not_owned)
    }

    fn equip(
        &mut self,
        item: ItemHandle,
        put: impl FnOnce(&mut World, ItemHandle) -> Result<Option<ItemHandle>>,
    ) -> Result<bool> {
        let (item, sight) = (self.local_item(item)?, &self.prediction_rules.sight);
        let requires = &sight.rules.defs().items[self.world.gear.item(CopyIx::new(item.index)).def].requires;
        match requires {
            Some(requires) if !sight.knows(requires, true) => Ok(false),
            _ => put(&mut self.world, item).map(|_| true),
        }
    }

    /// `target` is `Some(None)` for the entity itself.
    fn use_ability(&mut self, ability: AbilityId, target: Option<Option<&[Fact]>>) -> Result<()> {
        let stand_in = target
            .flatten()
            .map(|facts| stand_in(&self.prediction_rules, &mut self.world, facts))
            .transpose()?;
        let outcome = self.world.use_ability(self.local, ability, stand_in.or(target.map(|_| self.local)));
        let (state, user) = (&mut self.world.state, EntityIx::new(self.local.index));
        for (index, cast) in Vec::from_iter(state.abilities.casts.iter(user)) {
            self.originals.casts.push((state.instances.handle(index), cast.ability));
            state.free_cast(cast);
        }
        state.abilities.casts.clear(user);
        stand_in.map_or(Ok(()), |stand_in| self.world.despawn(stand_in)).and(outcome)
    }

    /// Refuses a use that is not predicted, if it lacks a target or a charge.
    fn test_ability(&self, ability: AbilityId, has_target: bool) -> Result<()> {
        let refusal =
            self.world.ability_status(self.local, ability, has_target.then_some(self.local))?.refusal;
        refusal.map_or(Ok(()), |kind| Err(Error::new(kind, "the ability lacks a target or a charge")))
    }

    /// Its casts that are under way, oldest first. Their handles mean nothing outside this mirror.
    pub fn casts(&self) -> impl Iterator<Item = ActiveCast> {
        self.originals.casts.iter().filter_map(|&(handle, ability)| {
            Some(self.world.describe_cast(self.world.state.instances.find(handle)?, ability))
        })
    }

    /// What the game sees of it now, in the order of the keys: values, tags, cues, title, cooldowns and items.
    pub fn view(&self) -> Vec<Fact> {
        let (world, entity, mut facts) = (&self.world, EntityIx::new(self.local.index), Vec::new());
        self.prediction_rules.sight.add_values_tags_and_cues(
            world,
            entity,
            |audience| audience != Replicate::None,
            &mut facts,
        );
        let sight = &self.prediction_rules.sight;
        sight.add_bounds(world, entity, |pool| sight.shows(pool) && sight.knows_limits(pool), &mut facts);
        let is_news = |told: &&Fact| facts.iter().all(|fact| fact.key() != told.key());
        let told: Vec<_> = self.originals.told.iter().filter(is_news).cloned().collect();
        facts.extend(told);
        facts.extend(world.title(self.local).ok().flatten().map(|title| Fact::Title(title.index)));
        facts.extend(cooldown_facts(world, entity));
        facts.extend(world.gear.owned(entity).map(|(index, _)| {
            let fact = self.prediction_rules.sight.item(world, index);
            let (handle, socket) =
                (self.originals.items[index.as_usize()], self.original_socket(fact.socket));
            Fact::Item(Box::new(ItemFact { handle, socket, ..fact }))
        }));
        facts.sort_unstable_by_key(Fact::key);
        facts.dedup();
        facts
    }

    fn original_socket(&self, socket: Option<(ItemHandle, u32)>) -> Option<(ItemHandle, u32)> {
        socket.map(|(host, position)| (self.originals.items[host.index as usize], position))
    }

    /// Its items, by handle.
    pub fn items(&self) -> impl Iterator<Item = ItemCopy> {
        (0..).zip(&self.originals.items).filter_map(|(index, &handle)| {
            let copy = self.world.item(self.world.gear.handle(CopyIx::new(index))).ok()?;
            Some(ItemCopy { handle, owner: self.original, socket: self.original_socket(copy.socket), ..copy })
        })
    }

    /// Its effects, oldest first, with handles that name nothing.
    pub fn effects(&self) -> impl Iterator<Item = ActiveEffect> {
        let all = self.world.effects(self.local).into_iter().flatten();
        all.filter(|it| !self.prediction_rules.sight.hides_effect(EffectIx::new(it.effect.index))).map(
            |effect| {
                let foreign = self
                    .originals
                    .sources
                    .get(&self.world.state.instances[InstanceIx::new(effect.handle.index)].age);
                let source = effect.source.map(|_| self.original).or(foreign.copied());
                ActiveEffect { handle: EffectHandle::from_bits(0), target: self.original, source, ..effect }
            },
        )
    }

    /// As [`World::ability_status`]. A target comes with its public facts, or with `None` if it is the entity itself.
    pub fn ability_status(
        &self,
        ability: AbilityId,
        target: Option<Option<&[Fact]>>,
    ) -> Result<AbilityStatus> {
        let mut status =
            self.ask(target, |world, target| world.ability_status(self.local, ability, target))?;
        if status.max_charges == UNKNOWN_CHARGES {
            (status.charges, status.max_charges) = (1, UNKNOWN_CHARGES - status.charges + 1);
        }
        Ok(AbilityStatus { cast: self.casts().find(|cast| cast.ability == ability), ..status })
    }

    /// As [`World::ability_costs`], with a target as above. `None` if the ability is not predicted.
    pub fn ability_costs(
        &self,
        ability: AbilityId,
        target: Option<Option<&[Fact]>>,
    ) -> Option<Vec<(AttributeId, Num)>> {
        self.prediction_rules.contact_cues[self.world.index(ability).ok()?].as_ref()?;
        self.ask(target, |world, target| Ok(world.ability_costs(self.local, ability, target)?.collect())).ok()
    }

    fn ask<T>(
        &self,
        target: Option<Option<&[Fact]>>,
        question: impl FnOnce(&World, Option<Entity>) -> Result<T>,
    ) -> Result<T> {
        let Some(Some(facts)) = target else { return question(&self.world, target.map(|_| self.local)) };
        let mut world = self.world.clone();
        let stand_in = stand_in(&self.prediction_rules, &mut world, facts)?;
        question(&world, Some(stand_in))
    }

    /// As [`World::value_for_hit`], given the public facts of other entities. `None` if one of them is not known, or
    /// the attribute's value is the server's, which it works out for no hit.
    pub fn value_for_hit<'a>(
        &self,
        attribute: AttributeId,
        hit: &Hit,
        facts_of: impl Fn(Entity) -> Option<&'a [Fact]>,
    ) -> Option<Num> {
        if self.originals.pinned.contains(&self.world.index(attribute).ok()?) {
            return None;
        }
        let mut hit = hit.clone();
        let world = self.with_stand_ins([&mut hit.source, &mut hit.target], facts_of)?;
        world.value_for_hit(self.local, attribute, &hit).ok()
    }

    /// A copy of its world that has these entities too, whose handles become that copy's. `None` if one is not known.
    pub(super) fn with_stand_ins<'a>(
        &self,
        entities: [&mut Option<Entity>; 2],
        facts_of: impl Fn(Entity) -> Option<&'a [Fact]>,
    ) -> Option<World> {
        let mut world = self.world.clone();
        for entity in entities.into_iter().flatten() {
            *entity = match *entity {
                own if own == self.original => self.local,
                other => stand_in(&self.prediction_rules, &mut world, facts_of(other)?).ok()?,
            };
        }
        Some(world)
    }

    /// As [`World::compare_item`], for one of its own items and the attributes that it can work out.
    pub fn compare_item(&mut self, item: ItemHandle) -> Result<Vec<ValueChange>> {
        let mut changes = self.world.compare_item(self.local, self.local_item(item)?)?;
        changes.retain(|change| self.prediction_rules.sight.shows(AttributeIx::new(change.attribute.index)));
        Ok(changes)
    }
}

/// Spawns what a client knows of another entity.
fn stand_in(prediction_rules: &PredictionRules, world: &mut World, facts: &[Fact]) -> Result<Entity> {
    world.command(|engine| {
        let index = engine.spawn(kind_in(facts), &[], &[])?;
        prediction_rules.install_public(engine, index, facts).map(|()| engine.state.entities.handle(index))
    })
}
