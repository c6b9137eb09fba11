//! Reading one attribute of many entities, in runs of those that are alike.

use super::Evaluator;
use super::combine::{add_sums, apply_sums};
use super::gather::Subject;
use crate::index::*;
use crate::rules::{Limits, Recipe};
use crate::state::{Cell, Location, Parents};
use crate::{Entity, Num};

impl Evaluator<'_> {
    /// Fills `values`. Returns `None` at an entity that is not alive.
    pub fn values(
        &mut self,
        mut entities: &[Entity],
        attribute: AttributeIx,
        mut values: &mut [Num],
    ) -> Option<()> {
        while let Some(&first) = entities.first() {
            let mut done = self.cached_run(entities, attribute, values);
            if done == 0 {
                done = self.sibling_run(entities, attribute, values).unwrap_or(0);
            }
            if done == 0 {
                (values[0], done) = (self.value(self.state.entities.find(first)?, attribute), 1);
            }
            (entities, values) = (&entities[done..], &mut values[done..]);
        }
        Some(())
    }

    /// Reads the first entities for as long as they are of one kind and their values are cached. Returns how many.
    #[inline(never)]
    fn cached_run(&self, entities: &[Entity], attribute: AttributeIx, values: &mut [Num]) -> usize {
        let epoch = self.state.cells.epoch(attribute.into());
        self.run_of_a_kind(entities, attribute, values, |_, cell| cell.cached(epoch))
    }

    /// The same for the children of one parent and a stored attribute, adding up once what they all inherit.
    fn sibling_run(&self, entities: &[Entity], attribute: AttributeIx, values: &mut [Num]) -> Option<usize> {
        let plan = self.plan.cell(attribute);
        match (&plan.recipe, plan.limits) {
            (Recipe::Stored, Limits::None) => self.read_siblings(entities, attribute, values, |value| value),
            (Recipe::Stored, Limits::Constant(bounds)) => {
                self.read_siblings(entities, attribute, values, |value| bounds.fit(value))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn read_siblings(
        &self,
        entities: &[Entity],
        attribute: AttributeIx,
        values: &mut [Num],
        limited: impl Fn(Num) -> Num,
    ) -> Option<usize> {
        let state = self.state;
        let entity = state.entities.find(*entities.first()?).filter(|_| !self.services.on_trial)?;
        let (lineage, epoch) = (state.entities.location(entity).lineage, state.cells.epoch(attribute.into()));
        let Parents::One(_) = lineage.parents() else { return None };
        // A term's condition may differ from heir to heir, so none is added.
        let subject = Subject { entity, attribute, own: None };
        let inherited =
            self.afresh().plain_sums(subject, lineage, |_, sums, bucket| add_sums(sums, bucket))?;
        Some(self.run_of_a_kind(entities, attribute, values, |location, cell| {
            let value = limited(match cell.bucket() {
                _ if location.lineage != lineage => return None,
                None => apply_sums(cell.base(), &inherited),
                Some(own) => apply_sums(cell.base(), &add_sums(inherited, &state.modifiers[own])?),
            });
            cell.cache(value, epoch);
            Some(value)
        }))
    }

    #[inline(always)]
    fn run_of_a_kind(
        &self,
        entities: &[Entity],
        attribute: AttributeIx,
        values: &mut [Num],
        read: impl Fn(Location, &Cell) -> Option<Num>,
    ) -> usize {
        let Some(first) = entities.first().and_then(|&entity| self.state.entities.locate(entity)) else {
            return 0;
        };
        let cells = self.state.cells.column(&first, attribute.into());
        let (locations, count) = (self.state.entities.locations(), entities.len().min(values.len()));
        // A plain loop, since a chain of iterators is not always inlined and then keeps its state in memory.
        for index in 0..count {
            if let Some(location) = locations.of(entities[index])
                && location.layout == first.layout
                && let Some(cell) = cells.get(location.row.as_usize())
                && let Some(value) = read(location, cell)
            {
                values[index] = value;
            } else {
                return index;
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use crate::index::*;
    use crate::{Modifier, Num, Rules, Spawn, World};

    #[test]
    fn the_strategy_games_provinces_are_read_in_runs() {
        let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/strategy")).unwrap();
        let (mut world, defense) = (World::new(&rules).unwrap(), rules.attribute("Defense").unwrap());
        let mut spawn = |kind| world.spawn(Spawn::of(rules.id(kind).unwrap())).unwrap();
        let (country, provinces) = (spawn("country"), ["province"; 5].map(&mut spawn));
        for province in provinces {
            world.link(province, rules.id("owner").unwrap(), country).unwrap();
        }
        world.add_modifier(country, Modifier::add(defense, 2)).unwrap();

        let (evaluator, defense, mut values) =
            (world.evaluator(), AttributeIx::new(defense.index), [Num::ZERO; 5]);
        assert_eq!(evaluator.cached_run(&provinces, defense, &mut values), 0);
        assert_eq!(evaluator.sibling_run(&provinces, defense, &mut values), Some(5));
        assert_eq!(evaluator.cached_run(&provinces, defense, &mut values), 5);
        assert_eq!(values, [Num::from_int(12); 5]);
    }
}
