//! A formula's reads of entities.

use super::{Extra, Hit, Reader, Scope, ScopedTerm, Term};
use crate::Num;
use crate::definitions::Joins;
use crate::dense::NONE;
use crate::formula::{Read, What, Who, truth};
use crate::state::{GLOBAL, Instance, Tally};

pub(super) fn count(count: u64) -> Num {
    Num::from_int(count.try_into().unwrap_or(i64::MAX))
}

pub(super) fn joining(scoped: &[ScopedTerm], joins: Joins) -> impl Iterator<Item = Term> + Clone {
    scoped.iter().filter(move |scoped| scoped.joins == joins).map(|scoped| scoped.term)
}

impl<'w> Reader<'w> {
    pub fn whom(&self, who: Who, scope: &Scope<'_>) -> u32 {
        let named = |name: u16| match scope.extra {
            Extra::Query { entities, reads_the_dead, .. } => {
                let entity = entities[usize::from(name)];
                reads_the_dead.set(reads_the_dead.get() || entity == NONE);
                entity
            }
            _ => NONE,
        };
        match who {
            Who::Target => scope.target,
            Who::Source => scope.source,
            Who::Global => GLOBAL,
            Who::Parent(relation) => self.state.links.parent(scope.target, relation),
            Who::Heir => scope.heir,
            Who::HitSource => scope.hit.map_or(NONE, |hit| hit.source),
            Who::HitTarget => scope.hit.map_or(NONE, |hit| hit.target),
            Who::Named(name) => named(name),
            Who::NamedParent(name, relation) => match named(name) {
                NONE => NONE,
                child => self.state.links.parent(child, relation),
            },
        }
    }

    #[inline(never)]
    pub fn look(&mut self, read: Read, scope: &Scope<'_>) -> Num {
        let entity = self.whom(read.who, scope);
        if entity == NONE {
            return match read.what {
                What::Value(attribute) | What::Base(attribute) => self.absent(attribute),
                _ => Num::ZERO,
            };
        }
        // A hit flows through an attribute's own formulas only on the same entity.
        let is_attribute_formula = scope.effect == NONE;
        let hit = scope.hit.filter(|_| scope.in_hit && (!is_attribute_formula || read.who == Who::Target));
        match read.what {
            What::Has(tag) => truth(self.has_tag(entity, tag)),
            What::Value(attribute) if hit.is_none() => self.value(entity, attribute),
            What::Value(attribute) => {
                self.value_in_hit(entity, attribute, hit, joining(scope.scoped(), Joins::Read(read)))
            }
            What::Base(attribute) => self.base(entity, attribute, hit),
            What::Bonus(attribute) => {
                let none = joining(&[], Joins::Read(read));
                let value = match hit {
                    Some(_) => self.value_in_hit(entity, attribute, hit, none),
                    None => self.value(entity, attribute),
                };
                value - self.base(entity, attribute, hit)
            }
            What::Count(tag) => count(self.state.counters.tag(entity, tag).total),
            what if self.state.entities.is_alive(entity) => self.look_at_living(entity, what),
            _ => Num::ZERO,
        }
    }

    /// What a source that is only remembered no longer has.
    fn look_at_living(&mut self, entity: u32, what: What) -> Num {
        let (plan, state) = (self.plan, self.state);
        match what {
            What::Exists => Num::ONE,
            What::Stacks(effect) if plan.effects[effect].is_counted => {
                count(state.counters.tally(entity, Tally::Stacks(effect)))
            }
            What::Stacks(effect) => {
                count(self.instances_of(entity, effect).map(|it| u64::from(it.stacks)).sum())
            }
            What::WearsItem(item) => truth(state.counters.tally(entity, Tally::WearsItem(item)) > 0),
            What::WearsTitle(title) => truth(state.counters.tally(entity, Tally::WearsTitle(title)) > 0),
            What::Linked(relation) => truth(state.links.parent(entity, relation) != NONE),
            What::Children(relation) => state.links.child_count(entity, relation).into(),
            What::Sum(relation, attribute) => {
                match plan.nodes[attribute].sums.iter().find(|(by, _)| *by == relation) {
                    Some(&(_, cell)) => self.value(entity, cell),
                    None => self.sum(entity, relation, attribute),
                }
            }
            What::Remaining(effect) => {
                let left = |instance| self.time_left(instance).unwrap_or(Num::MAX);
                self.instances_of(entity, effect).map(left).max().unwrap_or_default()
            }
            What::Showing(tag) => truth(state.instances_on(entity).any(|(_, instance)| {
                let cues = &plan.defs.effects[instance.effect].cues;
                !instance.is_inhibited() && cues.iter().any(|&cue| plan.defs.tag_is_within(cue, tag))
            })),
            What::Value(_) | What::Base(_) | What::Bonus(_) | What::Has(_) | What::Count(_) => Num::ZERO,
        }
    }

    fn instances_of(&self, entity: u32, effect: u32) -> impl Iterator<Item = &'w Instance> + use<'w> {
        let state = self.state;
        // An effect that stacks on its target has at most one instance there, which needs no search.
        let is_single =
            self.plan.defs.effects[effect].stacking.as_ref().is_some_and(|stacking| !stacking.by_source);
        let single = is_single.then(|| state.instances.joinable.get((entity, effect, NONE))).flatten();
        let searched = (!is_single).then(|| state.instances_on(entity).map(|(_, instance)| instance));
        (single.map(|index| &state.instances[index]).into_iter())
            .chain(searched.into_iter().flatten().filter(move |instance| instance.effect == effect))
    }

    /// `None` if the instance is infinite.
    pub fn time_left(&self, instance: &Instance) -> Option<Num> {
        let end = self.state.end_of(instance, self.plan.effects[instance.effect].is_independent)?;
        Some(end - self.state.clock.now)
    }

    #[inline]
    pub fn has_tag(&self, entity: u32, tag: u32) -> bool {
        match self.plan.tags[tag].bit {
            0 => self.state.counters.tag(entity, tag).total > 0,
            bit => self.state.entities[entity].tag_bits & bit != 0,
        }
    }

    pub(super) fn hit_has(&self, hit: &Hit<'_>, tag: u32) -> bool {
        let defs = &self.plan.defs;
        let own = if hit.effect == NONE { &[][..] } else { &defs.effects[hit.effect].tags };
        let added = self.state.notes.tags(hit.notes).chain(hit.tags.iter().map(|tag| tag.index));
        own.iter().copied().chain(added).any(|carried| defs.tag_is_within(carried, tag))
    }
}
