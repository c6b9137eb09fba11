//! Reading, setting, modifying and watching attributes.

use std::ops::RangeInclusive;

use super::{Command, World, stale};
use crate::engine::no_room;
use crate::error::Result;
use crate::index::*;
use crate::read::{self, Context, Extra};
use crate::rules::foreign_id;
use crate::state::{CaptureList, NewModifier};
use crate::{
    AttributeId, Entity, Error, ErrorKind, Explanation, Hit, Modifier, ModifierHandle, Num, Query, TagId,
};

impl World {
    /// An attribute's value, or a pool's amount. One that the entity's kind lacks reads as its `absent`.
    #[inline(always)]
    pub fn value(&self, entity: Entity, attribute: AttributeId) -> Result<Num> {
        let attribute = self.attribute(attribute)?;
        if let Some(location) = self.state.entities.locate(entity)
            && let Some(value) = self.state.cells.cached(&location, attribute.into())
        {
            return Ok(value);
        }
        self.computed(entity, attribute).ok_or_else(|| stale(super::GONE))
    }

    /// One comparison checks both the id's brand and its index.
    #[inline(always)]
    fn attribute(&self, id: AttributeId) -> Result<AttributeIx> {
        let (first, count) = self.attribute_ids;
        if id.to_bits().wrapping_sub(first) < count {
            Ok(AttributeIx::new(id.index))
        } else {
            Err(foreign_id())
        }
    }

    /// Cold, so that a caller's loop keeps its registers for the cached case.
    #[cold]
    #[inline(never)]
    fn computed(&self, entity: Entity, attribute: AttributeIx) -> Option<Num> {
        Some(self.evaluator().value(self.state.entities.find(entity)?, attribute))
    }

    /// Reads one attribute of many entities into `values`, which must be as long as `entities`.
    /// After an error, some of `values` may have been written.
    pub fn values(&self, entities: &[Entity], attribute: AttributeId, values: &mut [Num]) -> Result<()> {
        let attribute = self.attribute(attribute)?;
        if entities.len() != values.len() {
            return Err(Error::new(ErrorKind::Invalid, "`entities` and `values` differ in length"));
        }
        self.evaluator().values(entities, attribute, values).ok_or_else(|| stale(super::GONE))
    }

    /// An attribute before its modifiers.
    pub fn base(&self, entity: Entity, attribute: AttributeId) -> Result<Num> {
        Ok(self.evaluator().base(self.living(entity)?, self.attribute(attribute)?, None))
    }

    /// Sets a stored base or a pool's amount, or passes an amount through a meta attribute.
    #[inline]
    pub fn set_base(&mut self, entity: Entity, attribute: AttributeId, base: impl Into<Num>) -> Result<()> {
        let base = base.into();
        self.record(|| Command::SetBase { entity, attribute, base });
        let (entity, attribute) = (self.living(entity)?, self.attribute(attribute)?);
        self.try_command(|engine| engine.set_base(entity, attribute, base))
    }

    /// Adds to a stored base or a pool's amount, as when gold is earned or spent. Unlike setting the base to
    /// [`value`](Self::value) plus `amount`, this keeps modifiers out of the base.
    pub fn add_base(&mut self, entity: Entity, attribute: AttributeId, amount: impl Into<Num>) -> Result<()> {
        self.set_base(entity, attribute, self.base(entity, attribute)? + amount.into())
    }

    /// A pool's min and max now, for drawing its bar. Without them they are 0 and [`Num::MAX`].
    pub fn pool_bounds(&self, entity: Entity, pool: AttributeId) -> Result<RangeInclusive<Num>> {
        let (entity, pool, plan) = (self.living(entity)?, self.attribute(pool)?, self.rules.plan());
        let Some((address, plan)) = self.state.address(entity, pool).zip(plan.cell(pool).pool()) else {
            let message = "{} is not one of the entity's pools";
            return Err(Error::named(ErrorKind::Invalid, message, &self.rules, pool));
        };
        let bounds = self.state.cells.bounds(plan, address);
        Ok(bounds.min..=bounds.max)
    }

    /// An attribute as an effect would read it during `hit`, with the hit-gated modifiers that apply.
    pub fn value_for_hit(&self, entity: Entity, attribute: AttributeId, hit: &Hit) -> Result<Num> {
        let (entity, attribute, hit) =
            (self.living(entity)?, self.attribute(attribute)?, self.checked_hit(hit)?);
        Ok(self.evaluator().value_in_hit(entity, attribute, Some(&hit), std::iter::empty()))
    }

    /// How an attribute comes by its value, modifier by modifier.
    pub fn explain(&self, entity: Entity, attribute: AttributeId) -> Result<Explanation> {
        Ok(crate::explain::explain(
            &self.rules,
            self.evaluator(),
            self.living(entity)?,
            self.attribute(attribute)?,
            None,
        ))
    }

    /// The same for [`value_for_hit`](Self::value_for_hit).
    pub fn explain_for_hit(&self, entity: Entity, attribute: AttributeId, hit: &Hit) -> Result<Explanation> {
        let (entity, attribute, hit) =
            (self.living(entity)?, self.attribute(attribute)?, self.checked_hit(hit)?);
        Ok(crate::explain::explain(&self.rules, self.evaluator(), entity, attribute, Some(&hit)))
    }

    fn checked_hit<'a>(&self, hit: &'a Hit) -> Result<read::Hit<'a>> {
        hit.tags.iter().try_for_each(|&tag| self.index(tag).map(drop))?;
        if hit.is_overfull {
            return Err(no_room("a hit takes at most `limits::APPLICATION_EXTRAS` tags"));
        }
        Ok(read::Hit {
            effect: self.index_or_none(hit.effect)?,
            captures: CaptureList::EMPTY,
            source: self.living_or_none(hit.source)?,
            target: self.living_or_none(hit.target)?,
            tags: &hit.tags,
        })
    }

    /// Evaluates a query, given an entity for each of its [names](Query::names) and the number of cues fired at
    /// or beneath a tag. A condition gives 1 or 0, and a division by zero is an error.
    pub fn evaluate(&self, query: &Query, entities: &[Entity], cues: &dyn Fn(TagId) -> u64) -> Result<Num> {
        if query.brand != self.rules.names_hash() {
            return Err(foreign_id());
        }
        if entities.len() != query.names {
            return Err(Error::new(ErrorKind::Invalid, "a query needs one entity for each of its names"));
        }
        let entities: Vec<_> = entities.iter().map(|&entity| self.state.entities.find(entity)).collect();
        let reads_the_dead = std::cell::Cell::new(false);
        let extra = Extra::Query { entities: &entities, cues, reads_the_dead: &reads_the_dead };
        let mut evaluator = self.evaluator();
        let value = evaluator.evaluate(&query.code, &Context::NOBODY.with(&extra));
        match (reads_the_dead.get(), evaluator.fault) {
            (true, _) => Err(stale(super::GONE)),
            (_, true) => Err(Error::new(
                ErrorKind::Invalid,
                "the formula divides by zero or leaves a function's domain",
            )),
            _ => Ok(value),
        }
    }

    /// Adds a lasting modifier that belongs to no effect.
    #[inline]
    pub fn add_modifier(&mut self, entity: Entity, modifier: Modifier) -> Result<ModifierHandle> {
        self.record(|| Command::AddModifier { entity, modifier });
        let entity = self.living(entity)?;
        let Modifier { op, magnitude, priority, inherit, duration, .. } = modifier;
        let modifier = NewModifier {
            attribute: self.attribute(modifier.attribute)?,
            group: self.index_or_none(modifier.group)?,
            origin: modifier.origin.map(|origin| self.origin_key(origin)).transpose()?,
            op,
            magnitude,
            priority,
            inherit,
            duration,
        };
        self.try_command(|engine| {
            let index = engine.add_modifier(entity, &modifier)?;
            engine.settle();
            Ok(engine.state.added.handle(index))
        })
    }

    /// Removes a modifier that [`add_modifier`](Self::add_modifier) added.
    #[inline]
    pub fn remove_modifier(&mut self, modifier: ModifierHandle) -> Result<()> {
        self.record(|| Command::RemoveModifier { modifier });
        let index = self.state.added.find(modifier).ok_or_else(|| stale("the modifier has ended"))?;
        self.command(|engine| engine.remove_modifier(index));
        Ok(())
    }

    /// Raises [`Event::ValueChanged`](crate::Event::ValueChanged) after each write that changes this value. Watching twice
    /// is watching once. Snapshots and saves keep watches; the state hash leaves them out.
    pub fn watch(&mut self, entity: Entity, attribute: AttributeId) -> Result<()> {
        self.record(|| Command::Watch { entity, attribute });
        let (entity, attribute) = (self.living(entity)?, self.attribute(attribute)?);
        self.command(|engine| engine.watch(entity, attribute))
    }

    /// Ends a watch. Having none is no error.
    pub fn unwatch(&mut self, entity: Entity, attribute: AttributeId) -> Result<()> {
        self.record(|| Command::Unwatch { entity, attribute });
        let (entity, attribute) = (self.living(entity)?, self.attribute(attribute)?);
        self.command(|engine| engine.unwatch(entity, attribute));
        Ok(())
    }
}
