//! Applying, preparing, removing and listing effects.

use std::borrow::Borrow;

use super::{Command, World, stale};
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::{Capture, CaptureList, Request};
use crate::{
    Application, ArgId, EffectHandle, EffectId, EndReason, Entity, Error, ErrorKind, Num, Origin,
    PreparedHandle,
};

/// An instance of an effect, as a buff bar shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// Its handle.
    pub handle: EffectHandle,
    /// Its definition.
    pub effect: EffectId,
    /// The entity that it is on.
    pub target: Entity,
    /// The source of its latest application, which may have despawned.
    pub source: Option<Entity>,
    /// Its level.
    pub level: Num,
    /// Its stacks.
    pub stacks: u32,
    /// The time until it, or its last independent stack, expires. With a `clock`, it counts raisings.
    /// `None` if it is infinite.
    pub remaining: Option<Num>,
    /// The duration of its latest application.
    pub duration: Option<Num>,
    /// Whether its `while` is false.
    pub inhibited: bool,
    /// Whether a kind, an item, a set bonus or a title holds it, so that nothing else can remove it.
    pub held: bool,
    /// What its absorb has left, if it has one.
    pub absorb: Option<Num>,
    /// The whole length of a bar for `remaining`: `duration`, or more if the instance has been given more time.
    pub total_duration: Option<Num>,
    /// The origin of the stack that would be dropped last.
    pub origin: Option<Origin>,
}

impl World {
    /// Applies an effect. Returns the instance that it started or joined, or `None` if it is instant.
    /// The instance may have ended again by the time the call returns.
    #[inline]
    pub fn apply(
        &mut self,
        application: impl Borrow<Application>,
        target: Entity,
    ) -> Result<Option<EffectHandle>> {
        self.record(|| Command::Apply { application: application.borrow().clone(), target });
        let target = self.living(target)?;
        let mut request = self.request(application.borrow())?;
        self.apply_request(&mut request, target)
    }

    #[inline(never)]
    fn apply_request(&mut self, request: &mut Request, target: EntityIx) -> Result<Option<EffectHandle>> {
        self.try_command(|engine| Ok(engine.apply(request, target, false)?.map(|it| engine.last_handle(it))))
    }

    /// Takes an effect's `source.` snapshots now, for a projectile or a trap. [`release`](Self::release) it
    /// when it can hit nothing more.
    pub fn prepare(&mut self, application: impl Borrow<Application>) -> Result<PreparedHandle> {
        self.record(|| Command::Prepare { application: application.borrow().clone() });
        let request = self.request(application.borrow())?;
        self.command(|engine| engine.prepare(request))
    }

    /// Applies a prepared effect, which stays prepared.
    #[inline]
    pub fn launch(&mut self, prepared: PreparedHandle, target: Entity) -> Result<Option<EffectHandle>> {
        self.record(|| Command::Launch { prepared, target });
        let (request, target) = (self.prepared(prepared)?, self.living(target)?);
        self.try_command(|engine| engine.launch(&request, target))
    }

    /// Launches a prepared effect at each target in turn, and tells `outcome` what came of each. One target's
    /// refusal does not stop the others.
    pub fn launch_all(
        &mut self,
        prepared: PreparedHandle,
        targets: &[Entity],
        mut outcome: impl FnMut(Entity, Result<Option<EffectHandle>>),
    ) -> Result<()> {
        let request = self.prepared(prepared)?;
        if self.is_recording() {
            targets.iter().for_each(|&target| outcome(target, self.launch(prepared, target)));
            return Ok(());
        }
        self.command(|engine| {
            for &target in targets {
                let index = engine.state.entities.find(target).ok_or_else(|| stale(super::GONE));
                let launched = index.and_then(|index| engine.launch(&request, index));
                engine.finish();
                outcome(target, launched);
            }
        });
        Ok(())
    }

    /// Frees a prepared effect.
    pub fn release(&mut self, prepared: PreparedHandle) -> Result<()> {
        self.record(|| Command::Release { prepared });
        self.prepared(prepared)?;
        self.command(|engine| engine.release(PreparedIx::new(prepared.index)));
        Ok(())
    }

    #[inline]
    fn prepared(&self, handle: PreparedHandle) -> Result<Request> {
        let found = self
            .state
            .prepared
            .get(PreparedIx::new(handle.index))
            .and_then(|slot| slot.filter(|it| it.serial == handle.serial));
        found.map(|prepared| prepared.request).ok_or_else(|| stale("the prepared effect has been released"))
    }

    /// Checks an application and stores its args and tags.
    #[inline(always)]
    fn request(&mut self, application: &Application) -> Result<Request> {
        let mut request = Request {
            effect: self.index(application.effect)?,
            source: self.living_or_none(application.source)?,
            level: application.level,
            stacks: application.stacks,
            captures: CaptureList::EMPTY,
            origin: application.origin.map(|origin| self.origin_key(origin)).transpose()?,
            context: application.context,
        };
        if request.stacks == 0 {
            return Err(Error::new(ErrorKind::Invalid, "an application brings at least one stack"));
        }
        if !application.args.is_empty() || !application.tags.is_empty() {
            request.captures = self.captures_of(application)?;
        }
        Ok(request)
    }

    #[inline(never)]
    fn captures_of(
        &mut self,
        Application { args, tags, is_overfull, .. }: &Application,
    ) -> Result<CaptureList> {
        args.iter().try_for_each(|&(arg, _)| self.index(arg).map(drop))?;
        tags.iter().try_for_each(|&tag| self.index(tag).map(drop))?;
        if *is_overfull {
            return Err(no_room(
                "an application takes at most `limits::APPLICATION_EXTRAS` args, and as many tags",
            ));
        }
        if !self.state.captures.has_room((args.len() + tags.len()) as u32) {
            return Err(no_room(NO_DETAILS));
        }
        let mut captures = CaptureList::EMPTY;
        args.iter().for_each(|&(arg, value)| {
            self.state.captures.set(&mut captures, Capture::Arg(ArgIx::new(arg.index)), value)
        });
        tags.iter().for_each(|tag| {
            self.state.captures.set(&mut captures, Capture::Tag(TagIx::new(tag.index)), Num::ZERO)
        });
        Ok(captures)
    }

    /// Ends an instance.
    pub fn remove_effect(&mut self, effect: EffectHandle) -> Result<()> {
        self.remove_stacks(effect, u32::MAX)
    }

    /// Drops an instance's oldest stacks, or its independent ones nearest their end. Dropping the last ends it.
    pub fn remove_stacks(&mut self, effect: EffectHandle, stacks: u32) -> Result<()> {
        self.record(|| Command::RemoveStacks { effect, stacks });
        let index = self.applied(effect)?;
        self.command(|engine| engine.drop_stacks(index, stacks, EndReason::Removed));
        Ok(())
    }

    /// Changes an instance's level. Its timers stay as they are.
    pub fn set_level(&mut self, effect: EffectHandle, level: impl Into<Num>) -> Result<()> {
        let level = level.into();
        self.record(|| Command::SetLevel { effect, level });
        let index = self.applied(effect)?;
        self.command(|engine| engine.set_level(index, level));
        Ok(())
    }

    pub(crate) fn instance(&self, handle: EffectHandle) -> Result<InstanceIx> {
        let is_named = |&index: &InstanceIx| {
            self.rules.defs().effects[self.state.instances[index].effect].generated_for.is_none()
        };
        self.state.instances.find(handle).filter(is_named).ok_or_else(|| stale("the effect has ended"))
    }

    pub(super) fn applied(&self, handle: EffectHandle) -> Result<InstanceIx> {
        let index = self.instance(handle)?;
        match self.state.instances[index].keeper {
            None => Ok(index),
            Some(_) => Err(Error::new(
                ErrorKind::Invalid,
                "the effect is held by a kind, item, set or title and goes only with it",
            )),
        }
    }

    /// Ends every instance of `effect` on an entity, but for held ones. Returns how many.
    pub fn dispel(&mut self, entity: Entity, effect: EffectId) -> Result<u32> {
        self.record(|| Command::Dispel { entity, effect });
        let (entity, effect) = (self.living(entity)?, self.index(effect)?);
        Ok(self.command(|engine| {
            engine.end_applied(entity, EndReason::Dispelled, |_, _, instance| instance.effect == effect)
        }))
    }

    /// Removes every modifier and stack that carries `origin`, at the cost of those alone. Returns how many
    /// modifiers and instances that touched.
    pub fn remove_origin(&mut self, origin: Origin) -> Result<u32> {
        self.record(|| Command::RemoveOrigin { origin });
        let origin = self.origin_key(origin)?;
        Ok(self.command(|engine| engine.remove_origin(origin, None)))
    }

    /// The same on one entity.
    pub fn remove_origin_from(&mut self, entity: Entity, origin: Origin) -> Result<u32> {
        self.record(|| Command::RemoveOriginFrom { entity, origin });
        let (entity, origin) = (self.living(entity)?, self.origin_key(origin)?);
        Ok(self.command(|engine| engine.remove_origin(origin, Some(entity))))
    }

    /// An entity's active effects, oldest first. The stats of its items, sets and title are not among them.
    pub fn effects(&self, entity: Entity) -> Result<impl Iterator<Item = ActiveEffect> + '_> {
        let entity = self.living(entity)?;
        let (mut held, mut applied) =
            (self.state.held_on(entity).peekable(), self.state.applied_on(entity).peekable());
        let by_age = std::iter::from_fn(move || {
            held.next_if(|(_, held)| applied.peek().is_none_or(|(_, applied)| held.age < applied.age))
                .or_else(|| applied.next())
        });
        let named =
            by_age.filter(|(_, instance)| self.rules.defs().effects[instance.effect].generated_for.is_none());
        Ok(named.map(|(index, _)| self.active_effect(index)))
    }

    /// One active effect.
    pub fn effect(&self, handle: EffectHandle) -> Result<ActiveEffect> {
        Ok(self.active_effect(self.instance(handle)?))
    }

    /// The args of an instance's latest application, with the effect's own defaults, in the order of their names.
    pub fn effect_args(&self, handle: EffectHandle) -> Result<impl Iterator<Item = (ArgId, Num)> + '_> {
        let captures = self.state.instances[self.instance(handle)?].captures;
        let first_after = move |last: Option<ArgIx>| {
            let args = self.state.captures.iter(captures).filter_map(|(capture, value)| match capture {
                Capture::Arg(arg) if Some(arg) > last => Some((arg, value)),
                _ => None,
            });
            args.min()
        };
        let sorted = std::iter::successors(first_after(None), move |&(last, _)| first_after(Some(last)));
        Ok(sorted.map(|(arg, value)| (self.rules.id_at(arg), value)))
    }

    fn active_effect(&self, index: InstanceIx) -> ActiveEffect {
        let instance = &self.state.instances[index];
        let details = self.state.instances.details(instance);
        let remaining = self.evaluator().time_left(instance);
        let duration = remaining
            .map(|_| self.state.instances.duration(&self.rules.plan().effects[instance.effect], instance));
        ActiveEffect {
            handle: self.state.instances.handle(index),
            effect: self.rules.id_at(instance.effect),
            target: self.state.entities.handle(instance.target),
            source: self.state.entities.optional_handle(instance.source),
            level: details.level,
            stacks: instance.stacks(),
            remaining,
            duration,
            total_duration: duration.max(remaining),
            origin: self
                .state
                .last_origin(instance)
                .map(|it| Origin::new(self.rules.id_at(it.tag), it.number)),
            inhibited: instance.is_inhibited(),
            held: instance.keeper.is_some(),
            absorb: self.rules.defs().effects[instance.effect].absorbs.as_ref().map(|_| details.absorb),
        }
    }
}
