//! What each command does to the world.

use modstack::*;

use super::names::Slot;
use super::script::{Action, Described, PendingApplication};
use super::settings::Settings;
use super::stage::{Refusal, Stage};

type Acted<T = ()> = Result<T, Refusal>;

impl Stage<'_> {
    /// Carries out an action that changes the world at once. The player sees to those that look or wait.
    pub(super) fn act(&mut self, action: &Action, settings: &Settings) -> Acted {
        let outcome = match *action {
            Action::Reload => return self.reload(settings),
            Action::Recorded(ref recorded) => return self.act_as_recorded(recorded),
            Action::Fire => return self.fire(),
            Action::Find { effect, entity, position, .. } => self.find(effect, entity, position)?,
            _ => {
                let Some(command) = self.command(action, settings)? else { return Ok(()) };
                self.execute(&command)?
            }
        };
        if let Some(name) = action.name() {
            self.bind(name, outcome);
        }
        if let Action::Use { name: Some(name), .. } = *action {
            self.await_prepared(name);
        }
        Ok(())
    }

    fn reload(&mut self, settings: &Settings) -> Acted {
        // A new world, so that nothing survives unless the save holds it.
        let mut world = settings.new_world(self.world.rules())?;
        world.load(&self.world.save(), Misfits::Refuse)?;
        self.world = world;
        Ok(())
    }

    fn fire(&mut self) -> Acted {
        let no_timer = || Refusal { kind: ErrorKind::Invalid, message: "no timer is set".to_owned() };
        let (time, fired) = (self.world.next_timer().ok_or_else(no_timer)?, self.world.timers_fired());
        match self.execute(&Command::AdvanceUntil { time, timer_limit: 1 }) {
            Err(error) if self.world.timers_fired() == fired => Err(error.into()),
            // The engine reports the other timers of that moment, which are meant to wait.
            _ => Ok(()),
        }
    }

    fn find(&self, effect: EffectId, entity: Slot, position: u32) -> Acted<Outcome> {
        let entity = self.entity(entity)?;
        let instances =
            || Ok::<_, Error>(self.world.effects(entity)?.filter(|active| active.effect == effect));
        if let Some(active) = instances()?.nth(position as usize) {
            return Ok(Outcome::Effect(active.handle));
        }
        let (holder, count, effect) = (self.entity_name(entity), instances()?.count(), self.name(effect));
        let message = format!("`{holder}` has {count} of `{effect}`, so none is at {}", position + 1);
        Err(Refusal { kind: ErrorKind::Invalid, message })
    }

    fn command(&self, action: &Action, settings: &Settings) -> Acted<Option<Command>> {
        Ok(Some(match *action {
            Action::Seed(seed) if settings.seed.is_none() => Command::SetSeed { seed },
            Action::Spawn { name, kind, ref bases, ref parents } => {
                let varied = settings.bases.iter().filter(|base| base.0 == name).map(|base| (base.1, base.2));
                let kept =
                    bases.iter().copied().filter(|base| varied.clone().all(|varied| varied.0 != base.0));
                let spawn = kind.map_or_else(Spawn::any, Spawn::of);
                let spawn = kept
                    .chain(varied.clone())
                    .fold(spawn, |spawn, (attribute, base)| spawn.base(attribute, base));
                let parents = parents.iter().map(|&(relation, parent)| Ok((relation, self.entity(parent)?)));
                match parents.collect::<Acted<Vec<_>>>()? {
                    parents if parents.is_empty() => Command::Spawn { spawn: Box::new(spawn) },
                    parents => Command::SpawnLinked { spawn: Box::new(spawn), parents },
                }
            }
            Action::Despawn(entity) => Command::Despawn { entity: self.entity(entity)? },
            Action::Link { child, relation, parent } => {
                Command::Link { child: self.entity(child)?, relation, parent: self.entity(parent)? }
            }
            Action::Unlink { child, relation } => Command::Unlink { child: self.entity(child)?, relation },
            Action::Set { entity, attribute, value } => {
                Command::SetBase { entity: self.entity(entity)?, attribute, base: value }
            }
            Action::Add { entity, attribute, amount } => {
                Command::AddBase { entity: self.entity(entity)?, attribute, amount }
            }
            Action::Tag { entity, tag, count } => {
                Command::AddTag { entity: self.entity(entity)?, tag, count }
            }
            Action::Untag { entity, tag, count } => {
                Command::RemoveTag { entity: self.entity(entity)?, tag, count }
            }
            Action::Modify { entity, modifier, .. } => {
                Command::AddModifier { entity: self.entity(entity)?, modifier }
            }
            Action::Apply { ref application, target, .. } => {
                Command::Apply { application: self.application(application)?, target: self.entity(target)? }
            }
            Action::Prepare { ref application, .. } => {
                Command::Prepare { application: self.application(application)? }
            }
            Action::Launch { prepared, target, .. } => {
                Command::Launch { prepared: self.prepared(prepared)?, target: self.entity(target)? }
            }
            Action::Release(prepared) => Command::Release { prepared: self.prepared(prepared)? },
            Action::Remove { handle, stacks } => match (self.thing(handle), stacks) {
                (Outcome::Modifier(modifier), None) => Command::RemoveModifier { modifier },
                (_, None) => Command::RemoveEffect { effect: self.effect(handle)? },
                (_, Some(stacks)) => Command::RemoveStacks { effect: self.effect(handle)?, stacks },
            },
            Action::Dispel { effect, entity } => Command::Dispel { entity: self.entity(entity)?, effect },
            Action::DispelOrigin { origin, entity: None } => Command::RemoveOrigin { origin },
            Action::DispelOrigin { origin, entity: Some(entity) } => {
                Command::RemoveOriginFrom { entity: self.entity(entity)?, origin }
            }
            Action::Remaining { handle, remaining } => {
                Command::SetRemaining { effect: self.effect(handle)?, remaining }
            }
            Action::Raise { entity, tag, source } => {
                let source = source.map(|source| self.entity(source)).transpose()?;
                Command::Raise { entity: self.entity(entity)?, tag, source }
            }
            Action::Level { handle, level } => Command::SetLevel { effect: self.effect(handle)?, level },
            Action::Give { ref new, owner, .. } => {
                Command::GiveItem { item: new.clone(), owner: self.entity(owner)? }
            }
            Action::Craft { item, ref craft } => craft.command(self.item(item)?),
            Action::Equip { item, host, position } => {
                let (item, host) = (self.item(item)?, host.map(|host| self.item(host)).transpose()?);
                match (host, position) {
                    (None, None) => Command::Equip { item },
                    (None, Some(position)) => Command::EquipAt { item, position },
                    (Some(host), None) => Command::Socket { item, host },
                    (Some(host), Some(position)) => Command::SocketAt { item, host, position },
                }
            }
            Action::Unequip(item) => Command::Unequip { item: self.item(item)? },
            Action::Hand { item, to } => Command::HandItem { item: self.item(item)?, to: self.entity(to)? },
            Action::Discard(item) => Command::DiscardItem { item: self.item(item)? },
            Action::Unlock { title, entity } => Command::UnlockTitle { entity: self.entity(entity)?, title },
            Action::Title { entity, title } => Command::ChooseTitle { entity: self.entity(entity)?, title },
            Action::Use { user, ability, ref targets, name } => {
                let targets = targets.iter().map(|&target| self.entity(target)).collect::<Acted<Vec<_>>>()?;
                let user = self.entity(user)?;
                match name {
                    None if targets.len() < 2 => {
                        Command::UseAbility { user, ability, target: targets.first().copied() }
                    }
                    _ => Command::UseAbilityOn {
                        user,
                        ability,
                        targets,
                        context: name.map_or(0, |_| self.next_use()),
                    },
                }
            }
            Action::Cancel { user, ability } => Command::CancelCast { user: self.entity(user)?, ability },
            Action::Cooldown { user, ability, time } => {
                Command::SetCooldown { user: self.entity(user)?, ability, time }
            }
            Action::Seed(_)
            | Action::Find { .. }
            | Action::Fire
            | Action::Reload
            | Action::Recorded(_)
            | Action::Wait(_)
            | Action::Expect(_)
            | Action::Print(_)
            | Action::Describe(_)
            | Action::ExplainHit { .. }
            | Action::Explain { .. } => return Ok(None),
        }))
    }

    fn application(&self, pending: &PendingApplication) -> Acted<Application> {
        let application = (*pending.application).clone();
        Ok(match pending.source {
            Some(source) => application.source(self.entity(source)?),
            None => application,
        })
    }

    pub(super) fn describe(&self, described: Described) -> Result<Description, Refusal> {
        let topic = match described {
            Described::Effect(slot) => Topic::of(self.effect(slot)?),
            Described::Item(slot) => Topic::of(self.item(slot)?),
            Described::Ability { user, ability, target } => {
                let target = target.map(|target| self.entity(target)).transpose()?;
                target.into_iter().fold(Topic::of(ability).by(self.entity(user)?), Topic::on)
            }
        };
        Ok(self.world.describe(topic)?)
    }

    fn effect(&self, slot: Slot) -> Acted<EffectHandle> {
        match self.thing(slot) {
            Outcome::Effect(handle) => Ok(handle),
            Outcome::Modifier(_) => Err(Refusal {
                kind: ErrorKind::Invalid,
                message: "a modifier made by `modify` has no level or stacks".to_owned(),
            }),
            _ => Err(self.stale(slot)),
        }
    }

    fn prepared(&self, slot: Slot) -> Acted<PreparedHandle> {
        match self.thing(slot) {
            Outcome::Prepared(handle) => Ok(handle),
            _ => Err(self.stale(slot)),
        }
    }

    fn item(&self, slot: Slot) -> Acted<ItemHandle> {
        match self.thing(slot) {
            Outcome::Item(handle) => Ok(handle),
            _ => Err(self.stale(slot)),
        }
    }
}
