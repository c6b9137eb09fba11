//! What each command does to the world.

use modstack::*;

use super::names::Slot;
use super::play::{Settings, new_world};
use super::script::{Action, Cast};
use super::stage::{Refusal, Stage, Thing};

type Acted<T = ()> = Result<T, Refusal>;

impl Stage<'_> {
    /// Carries out a command that changes the world at once. The player sees to those that look or wait.
    pub(super) fn act(&mut self, action: &Action, settings: &Settings) -> Acted {
        match *action {
            Action::Seed(seed) if settings.seed.is_none() => self.world.set_seed(seed),
            Action::Spawn { name, kind, ref bases } => {
                let varied = settings.base.filter(|base| base.0 == name).map(|base| (base.1, base.2));
                let kept =
                    bases.iter().copied().filter(|base| varied.is_none_or(|varied| varied.0 != base.0));
                let spawn = kind.map_or_else(Spawn::any, Spawn::of);
                let spawn =
                    kept.chain(varied).fold(spawn, |spawn, (attribute, base)| spawn.base(attribute, base));
                let entity = self.world.spawn(spawn)?;
                self.bind(name, Some(Thing::Entity(entity)));
            }
            Action::Despawn(entity) => self.world.despawn(self.entity(entity)?)?,
            Action::Link { child, relation, parent } => {
                self.world.link(self.entity(child)?, relation, self.entity(parent)?)?
            }
            Action::Unlink { child, relation } => self.world.unlink(self.entity(child)?, relation)?,
            Action::Set { entity, attribute, value } => {
                self.world.set_base(self.entity(entity)?, attribute, value)?
            }
            Action::Tag { entity, tag, count } => self.world.add_tag(self.entity(entity)?, tag, count)?,
            Action::Untag { entity, tag, count } => {
                self.world.remove_tag(self.entity(entity)?, tag, count)?
            }
            Action::Modify { entity, modifier, name } => {
                let handle = self.world.add_modifier(self.entity(entity)?, modifier)?;
                self.bind_if_named(name, Some(Thing::Modifier(handle)));
            }
            Action::Apply { ref cast, target, name } => {
                let handle = self.world.apply(self.application(cast)?, self.entity(target)?)?;
                self.bind_if_named(name, handle.map(Thing::Effect));
            }
            Action::Prepare { ref cast, name } => {
                let handle = self.world.prepare(self.application(cast)?)?;
                self.bind(name, Some(Thing::Prepared(handle)));
            }
            Action::Launch { prepared, target, name } => {
                let handle = self.world.launch(self.prepared(prepared)?, self.entity(target)?)?;
                self.bind_if_named(name, handle.map(Thing::Effect));
            }
            Action::Release(prepared) => self.world.release(self.prepared(prepared)?)?,
            Action::Remove { handle, stacks: Some(stacks) } => {
                self.world.remove_stacks(self.effect(handle)?, stacks)?
            }
            Action::Remove { handle, stacks: None } => match self.thing(handle) {
                Some(Thing::Modifier(modifier)) => self.world.remove_modifier(modifier)?,
                _ => self.world.remove_effect(self.effect(handle)?)?,
            },
            Action::Dispel { effect, entity } => _ = self.world.dispel(self.entity(entity)?, effect)?,
            Action::DispelOrigin { origin, entity: None } => _ = self.world.remove_origin(origin)?,
            Action::DispelOrigin { origin, entity: Some(entity) } => {
                self.world.remove_origin_from(self.entity(entity)?, origin)?;
            }
            Action::Level { handle, level } => self.world.set_level(self.effect(handle)?, level)?,
            Action::Give { item, owner, ref rolls, name } => {
                let owner = self.entity(owner)?;
                let handle = match rolls {
                    Some(rolls) => self.world.make_item(item, owner, rolls)?,
                    None => self.world.roll_item(item, owner)?,
                };
                self.bind(name, Some(Thing::Item(handle)));
            }
            Action::Equip { item, position: None } => _ = self.world.equip(self.item(item)?)?,
            Action::Equip { item, position: Some(position) } => {
                _ = self.world.equip_at(self.item(item)?, position)?
            }
            Action::Unequip(item) => self.world.unequip(self.item(item)?)?,
            Action::Hand { item, to } => self.world.hand_item(self.item(item)?, self.entity(to)?)?,
            Action::Discard(item) => self.world.discard_item(self.item(item)?)?,
            Action::Unlock { title, entity } => self.world.unlock_title(self.entity(entity)?, title)?,
            Action::Title { entity, title } => self.world.choose_title(self.entity(entity)?, title)?,
            Action::Use { user, ability, target } => {
                let target = target.map(|target| self.entity(target)).transpose()?;
                self.world.use_ability(self.entity(user)?, ability, target)?;
            }
            Action::Reload => {
                // A new world, so that nothing survives unless the save holds it.
                let mut world = new_world(self.world.rules(), settings)?;
                world.load(&self.world.save(), Misfits::Refuse)?;
                self.world = world;
            }
            Action::Seed(_)
            | Action::Wait(_)
            | Action::Expect(_)
            | Action::Print(_)
            | Action::Explain { .. } => {}
        }
        Ok(())
    }

    fn bind_if_named(&mut self, name: Option<Slot>, thing: Option<Thing>) {
        if let Some(name) = name {
            self.bind(name, thing);
        }
    }

    fn application(&self, cast: &Cast) -> Acted<Application> {
        let application = (*cast.application).clone();
        Ok(match cast.source {
            Some(source) => application.source(self.entity(source)?),
            None => application,
        })
    }

    fn effect(&self, slot: Slot) -> Acted<EffectHandle> {
        match self.thing(slot) {
            Some(Thing::Effect(handle)) => Ok(handle),
            Some(Thing::Modifier(_)) => Err(Refusal {
                kind: ErrorKind::Invalid,
                message: "a modifier made by `modify` has no level or stacks".to_owned(),
            }),
            _ => Err(self.stale(slot)),
        }
    }

    fn prepared(&self, slot: Slot) -> Acted<PreparedHandle> {
        match self.thing(slot) {
            Some(Thing::Prepared(handle)) => Ok(handle),
            _ => Err(self.stale(slot)),
        }
    }

    fn item(&self, slot: Slot) -> Acted<ItemHandle> {
        match self.thing(slot) {
            Some(Thing::Item(handle)) => Ok(handle),
            _ => Err(self.stale(slot)),
        }
    }
}
