//! Building a world.

use std::sync::Arc;

use super::{Capacity, World};
use crate::engine::{Allowance, Journal, Work};
use crate::error::Result;
use crate::event::Events;
use crate::extensions::{Extensions, Hooks, Registry};
use crate::gear::Gear;
use crate::index::*;
use crate::read::Services;
use crate::state::{Sizes, State};
use crate::{
    AfterWrite, AttributeId, AttributeWrite, Error, ErrorKind, NativeInputs, NativeOutputs, Num, Rules,
    Verdict,
};

/// How a world was built, which holds for the worlds that replace it on a load or a reload.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    registry: Registry,
    capacity: Option<Capacity>,
    kind_names: Option<Vec<String>>,
    event_limit: Option<u32>,
    allowance: Allowance,
    is_tracing: bool,
    tracks_changes: bool,
    pub sizes: Sizes,
}

/// A world's options. Made by [`World::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    rules: Rules,
    seed: u64,
    setup: Setup,
    /// Builders cannot fail, so `build` reports this.
    error: Option<Error>,
}

impl World {
    /// Starts to build a world with a seed, a fixed capacity, natives or hooks.
    pub fn builder(rules: &Rules) -> WorldBuilder {
        let setup = Setup {
            registry: Registry::default(),
            capacity: None,
            kind_names: None,
            event_limit: None,
            allowance: Allowance::default(),
            is_tracing: false,
            tracks_changes: false,
            sizes: Sizes::default(),
        };
        WorldBuilder { rules: rules.clone(), seed: 0, setup, error: None }
    }

    /// A world without even `global`.
    pub(crate) fn blank(rules: &Rules, setup: &Setup) -> Result<World> {
        let sizes =
            setup.capacity.as_ref().map(|capacity| capacity.sizes(rules, setup.kind_names.as_deref()));
        let setup = Setup { sizes: sizes.transpose()?.unwrap_or_default(), ..setup.clone() };
        Ok(World::assemble(rules, setup.registry.resolve(rules)?, setup))
    }

    pub(super) fn assemble(rules: &Rules, extensions: Extensions, setup: Setup) -> World {
        let (plan, sizes, is_fixed) = (rules.plan(), &setup.sizes, setup.capacity.is_some());
        let event_limit = setup.event_limit.unwrap_or(if is_fixed { 1 << 14 } else { 1 << 20 });
        let events = Events::new(event_limit as usize, is_fixed);
        let journal = Journal::new(setup.tracks_changes, sizes.entities);
        let mut work = Work::new(plan, sizes, events, journal, setup.allowance);
        work.raises_trace_events = setup.is_tracing;
        work.note_tracing();
        World {
            attribute_ids: (plan.id(AttributeIx::new(0)).to_bits(), plan.defs.attributes.count().into()),
            rules: rules.clone(),
            state: State::empty(plan, sizes),
            gear: Gear::new(sizes),
            work,
            services: Box::new(Services::new(extensions, sizes)),
            setup,
            #[cfg(feature = "save")]
            tape: None,
        }
    }
}

impl WorldBuilder {
    /// Seeds the random generator. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes a world that reserves all its memory now and never allocates in play.
    pub fn capacity(mut self, capacity: Capacity) -> Self {
        match capacity.kind_names(&self.rules) {
            Ok(names) => (self.setup.capacity, self.setup.kind_names) = (Some(capacity), names),
            Err(error) => self.error = Some(error),
        }
        self
    }

    /// How many events wait to be read before later ones are dropped. The default is 1,048,576, or 16,384 in
    /// a fixed-capacity world.
    pub fn event_limit(mut self, limit: u32) -> Self {
        self.setup.event_limit = Some(limit);
        self
    }

    /// How much work one command or timer may set off, besides 64 for each entity. Past it, the rest is dropped
    /// with a [`Fault`](crate::Fault). The default is [`limits::WORK`](crate::limits::WORK).
    pub fn work_limit(mut self, limit: u64) -> Self {
        self.setup.allowance.work = limit;
        self
    }

    /// How many instances of one effect follow-ups may pile up on one entity. The default is
    /// [`limits::PILED_INSTANCES`](crate::limits::PILED_INSTANCES).
    pub fn pile_limit(mut self, limit: u32) -> Self {
        self.setup.allowance.instances = limit;
        self
    }

    /// Raises [`EffectExecuted`](crate::Event::EffectExecuted) and [`BaseWritten`](crate::Event::BaseWritten) too, for a combat log.
    pub fn trace(mut self, is_on: bool) -> Self {
        self.setup.is_tracing = is_on;
        self
    }

    /// Keeps what [`World::changed_since`] needs to cost only the entities that have changed.
    pub fn track_changes(mut self, is_on: bool) -> Self {
        self.setup.tracks_changes = is_on;
        self
    }

    /// Gives the code for a calculation declared `native = true`. It must depend on its inputs alone.
    pub fn calculation(
        mut self,
        name: &str,
        code: impl Fn(&NativeInputs<'_>) -> Num + Send + Sync + 'static,
    ) -> Self {
        self.expect_native(name, false);
        self.setup.registry.calculations.insert(name.to_owned(), Arc::new(code));
        self
    }

    /// Gives the code for an execution declared `native = true`. It must depend on its inputs and draws alone.
    pub fn execution(
        mut self,
        name: &str,
        code: impl Fn(&NativeInputs<'_>, &mut NativeOutputs<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.expect_native(name, true);
        self.setup.registry.executions.insert(name.to_owned(), Arc::new(code));
        self
    }

    /// Adds a hook that may adjust or veto each write that an effect executes on `attribute`.
    pub fn before_write(
        mut self,
        attribute: AttributeId,
        hook: impl Fn(&AttributeWrite) -> Verdict + Send + Sync + 'static,
    ) -> Self {
        self.hook(attribute, |hooks| hooks.before.push(Arc::new(hook)));
        self
    }

    /// Adds a hook that runs after each write that an effect executes on `attribute`. It may write to the same
    /// entity, which is how a game gives meaning to a bare meta attribute.
    pub fn after_write(
        mut self,
        attribute: AttributeId,
        hook: impl Fn(&AttributeWrite, &mut AfterWrite<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.hook(attribute, |hooks| hooks.after.push(Arc::new(hook)));
        self
    }

    /// Builds the world. It fails if a declared native has no code, or code was given for no such native.
    pub fn build(self) -> Result<World> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.setup.capacity.is_some() && self.setup.event_limit.is_some_and(|limit| limit > 1 << 24) {
            return Err(Error::new(ErrorKind::Capacity, "a fixed world reserves at most 16,777,216 events"));
        }
        let mut world = World::blank(&self.rules, &self.setup)?;
        world.set_seed(self.seed);
        world.command(|engine| engine.spawn_unchecked(None, &[], &[]));
        Ok(world)
    }

    fn hook(&mut self, attribute: AttributeId, add: impl FnOnce(&mut Hooks)) {
        match self.rules.name(attribute) {
            Ok(name) => add(self.setup.registry.hooks.entry(name.to_owned()).or_default()),
            Err(error) => self.error = Some(error),
        }
    }

    fn expect_native(&mut self, name: &str, is_execution: bool) {
        let natives = self.rules.defs().natives.iter().filter(|native| native.is_execution == is_execution);
        let mut names = natives.map(|native| &*native.name);
        let nearest = crate::names::nearest(name, names.clone());
        if !names.any(|declared| declared == name) {
            let sort = if is_execution { "execution" } else { "calculation" };
            let hint = nearest.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            let message = format!("the content declares no native {sort} `{name}`{hint}");
            self.error = Some(Error::text(ErrorKind::UnknownName, message));
        }
    }
}
