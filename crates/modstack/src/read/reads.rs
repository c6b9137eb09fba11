//! The parts of a formula that have no operands: reads of entities, and the words of its context.

use super::{Context, Evaluator, Extra};
use crate::Num;
use crate::definitions::{Joins, StatOwner};
use crate::formula::{Expr, Measure, Read, What, Who, truth};
use crate::index::*;
use crate::state::{Capture, Instance, Tally};

fn count(count: u64) -> Num {
    Num::from_int(count.try_into().unwrap_or(i64::MAX))
}

impl<'w> Evaluator<'w> {
    #[inline(never)]
    pub(super) fn leaf(&mut self, leaf: &Expr, context: &Context<'_>) -> Num {
        let captured = |capture| self.state.captures.get(context.captures, capture).unwrap_or_default();
        match (leaf, context.extra) {
            (&Expr::Read(read), _) => self.read(read, context),
            (Expr::Stacks, _) => context.stacks.into(),
            (&Expr::Arg { arg, .. }, _) => captured(Capture::Arg(arg)),
            (&Expr::Snapshot(read), _) => {
                self.with_scoped(captured(Capture::Snapshot(read)), Joins::Snapshot(read), context)
            }
            (&Expr::Transient(name), _) => self.with_scoped(Num::ZERO, Joins::Transient(name), context),
            (&Expr::Roll(roll), _) => captured(Capture::Roll(roll)),
            (&Expr::HitHas(tag), _) => truth(context.hit.is_some_and(|hit| self.hit_has(hit, tag))),
            (Expr::Random, _) => self.draw(context, |dice| dice.random()),
            (Expr::Unshaped, Extra::Unshaped(value))
            | (Expr::Amount, Extra::Trigger { amount: value, .. }) => *value,
            (Expr::Moved(pool), Extra::Trigger { moved, .. }) => {
                moved.iter().find(|(moved, _)| moved == pool).map_or(Num::ZERO, |(_, amount)| *amount)
            }
            (Expr::Amount, Extra::Passing(passing)) => passing.amount,
            (&Expr::Variable(variable), _) => captured(Capture::Variable(variable)),
            (Expr::Same(both), _) => truth(self.are_same(both, context)),
            (Expr::Among(measure, parts), _) => self.among(*measure, parts, context),
            (Expr::Now, _) => self.state.clock.now,
            (&Expr::Cues(tag), Extra::Query { cues, .. }) => count(cues(self.plan.id(tag))),
            // The parser allows each of the remaining words only where its context has it.
            _ => Num::ZERO,
        }
    }

    #[inline(always)]
    pub fn whom(&self, who: Who, context: &Context<'_>) -> Option<EntityIx> {
        let named = |name: u16| {
            let Extra::Query { entities, reads_the_dead, .. } = context.extra else { return None };
            let entity = entities[usize::from(name)];
            reads_the_dead.set(reads_the_dead.get() || entity.is_none());
            entity
        };
        match who {
            Who::Target => context.target,
            Who::Source => context.source,
            Who::Global => Some(EntityIx::GLOBAL),
            Who::Parent(relation) => self.state.links.parent(context.target?, relation),
            Who::Heir => context.heir,
            Who::HitSource => context.hit?.source,
            Who::HitTarget => context.hit?.target,
            Who::Named(name) => named(name),
            Who::NamedParent(name, relation) => self.state.links.parent(named(name)?, relation),
        }
    }

    #[inline(never)]
    pub fn read(&mut self, read: Read, context: &Context<'_>) -> Num {
        let Some(entity) = self.whom(read.who, context) else {
            return match read.what {
                What::Value(attribute) | What::Base(attribute) => self.absent(attribute.into()),
                _ => Num::ZERO,
            };
        };
        let hit = context.hit_for(read.who);
        match read.what {
            What::Has(tag) => truth(self.has_tag(entity, tag)),
            What::Value(attribute) if hit.is_none() => self.value(entity, attribute),
            What::Value(attribute) => {
                self.value_in_hit(entity, attribute, hit, context.scoped(Joins::Read(read)))
            }
            What::Base(attribute) => self.base(entity, attribute, hit),
            What::Bonus(attribute) => {
                self.value_in_hit(entity, attribute, hit, Context::NOBODY.scoped(Joins::Read(read)))
                    - self.base(entity, attribute, hit)
            }
            What::Count(tag) => count(self.state.counters.tag(entity, tag).total),
            what if self.state.entities.is_alive(entity) => self.read_living(entity, what),
            _ => Num::ZERO,
        }
    }

    /// What a source that is only remembered no longer has.
    #[inline(never)]
    fn read_living(&mut self, entity: EntityIx, what: What) -> Num {
        let (plan, state) = (self.plan, self.state);
        let wears = |owner| {
            state.held_on(entity).any(|(_, it)| plan.defs.effects[it.effect].generated_for == Some(owner))
        };
        match what {
            What::Exists => Num::ONE,
            What::Stacks(effect) if plan.effects[effect].is_counted => {
                count(state.counters.tally(entity, Tally::Stacks(effect)))
            }
            What::Stacks(effect) => {
                count(self.instances_of(entity, effect).map(|it| u64::from(it.stacks())).sum())
            }
            What::WearsItem(item) => truth(wears(StatOwner::Item(item))),
            What::WearsTitle(title) => truth(wears(StatOwner::Title(title))),
            What::Linked(relation) => truth(state.links.parent(entity, relation).is_some()),
            What::Children(relation) => state.links.child_count(entity, relation).into(),
            What::Sum(relation, attribute) => {
                match plan.nodes[attribute.into()].sums.iter().find(|(by, _)| *by == relation) {
                    Some(&(_, cell)) => self.value(entity, cell),
                    None => self.sum(entity, relation, attribute),
                }
            }
            What::Remaining(effect) => self.measure(Measure::Remaining, self.instances_of(entity, effect)),
            What::AbsorbLeft(effect) => self.measure(Measure::AbsorbLeft, self.instances_of(entity, effect)),
            What::Cooldown(ability) => state.missing_charges(plan, entity, ability).left,
            What::Charges(ability) => self.charges(entity, ability).into(),
            What::Showing(tag) => truth(state.instances_on(entity).any(|(_, instance)| {
                let cues = &plan.defs.effects[instance.effect].cues;
                !instance.is_inhibited() && cues.iter().any(|&cue| plan.defs.tag_is_within(cue, tag))
            })),
            What::Value(_) | What::Base(_) | What::Bonus(_) | What::Has(_) | What::Count(_) => Num::ZERO,
        }
    }

    pub(super) fn instances_of(
        &self,
        entity: EntityIx,
        effect: EffectIx,
    ) -> impl Iterator<Item = &'w Instance> + use<'w> {
        let state = self.state;
        // An effect that stacks on its target has at most one instance there, which needs no search.
        let is_single = self.plan.defs.effects[effect].stacking.as_ref().is_some_and(|it| !it.by_source);
        let single = is_single.then(|| state.instances.joinable((entity, effect, None))).flatten();
        let searched = (!is_single).then(|| state.instances_on(entity).map(|(_, instance)| instance));
        (single.map(|index| &state.instances[index]).into_iter())
            .chain(searched.into_iter().flatten().filter(move |instance| instance.effect == effect))
    }

    /// `None` if the instance is infinite.
    pub fn time_left(&self, instance: &Instance) -> Option<Num> {
        let plan = &self.plan.effects[instance.effect];
        if plan.is_off_time(instance) {
            return self.state.count_left(plan, instance);
        }
        let end = self.state.end_of(instance, plan.is_independent)?;
        Some(end - self.state.clock.now)
    }

    #[inline(always)]
    pub fn has_tag(&self, entity: EntityIx, tag: TagIx) -> bool {
        match self.plan.tags[tag].bit {
            0 => self.has_tag_without_bit(entity, tag),
            bit => self.state.entities[entity].has_tag_bit(bit),
        }
    }

    #[inline(never)]
    fn has_tag_without_bit(&self, entity: EntityIx, tag: TagIx) -> bool {
        self.state.counters.tag(entity, tag).total > 0
    }
}
