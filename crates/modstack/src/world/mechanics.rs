//! Raising events, reading variables, and setting the time that an effect has left.

use super::{Command, World};
use crate::error::Result;
use crate::state::{Capture, Countdown};
use crate::{EffectHandle, Entity, Error, ErrorKind, Num, TagId};

impl World {
    /// Says that something has happened to `entity`, such as the start of its turn. The clocks that count `tag`, or a
    /// tag above it, move on by 1, and its `event` triggers fire with `source` as whoever raised it.
    pub fn raise(&mut self, entity: Entity, tag: TagId, source: Option<Entity>) -> Result<()> {
        self.record(|| Command::Raise { entity, tag, source });
        let (entity, tag, source) = (self.living(entity)?, self.index(tag)?, self.living_or_none(source)?);
        self.command(|engine| engine.raise(entity, tag, source));
        Ok(())
    }

    /// Sets what a timed instance has left, or each of its independent stacks. With 0 it expires at once.
    pub fn set_remaining(&mut self, effect: EffectHandle, remaining: impl Into<Num>) -> Result<()> {
        let remaining = remaining.into();
        self.record(|| Command::SetRemaining { effect, remaining });
        let index = self.applied(effect)?;
        if remaining < Num::ZERO {
            return Err(Error::new(ErrorKind::Invalid, "the time left cannot be negative"));
        }
        if self.state.left(&self.state.instances[index], Countdown::Expiry).is_none() {
            return Err(Error::new(
                ErrorKind::Invalid,
                "the effect is infinite, so it has no time left to set",
            ));
        }
        self.command(|engine| {
            engine.change_remaining(index, |_| remaining);
            // Only content that acts mid-step looks for what is due at the end of every command.
            engine.apply_follow_ups();
        });
        Ok(())
    }

    /// One of an instance's `vars`.
    pub fn variable(&self, effect: EffectHandle, name: &str) -> Result<Num> {
        let found = self.variables(effect)?.find(|variable| variable.0 == name);
        let effect = self.state.instances[self.instance(effect)?].effect;
        let unknown =
            || Error::named(ErrorKind::UnknownName, "{} has no variable of that name", &self.rules, effect);
        found.map(|(_, value)| value).ok_or_else(unknown)
    }

    /// All of an instance's `vars`, in the order of their names.
    pub fn variables(&self, effect: EffectHandle) -> Result<impl Iterator<Item = (&str, Num)>> {
        let (defs, instance) = (self.rules.defs(), &self.state.instances[self.instance(effect)?]);
        Ok(defs.effects[instance.effect].variables.iter().map(|&(variable, _)| {
            let value = self.state.captures.get(instance.captures, Capture::Variable(variable));
            (defs.names.variables.name(variable), value.unwrap_or_default())
        }))
    }
}
