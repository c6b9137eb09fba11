//! A check of all that a world's records promise one another.

use std::collections::BTreeMap;

use crate::definitions::Occasion;
use crate::engine::Search;
use crate::error::Result;
use crate::formula::Formula;
use crate::gear::Gear;
use crate::index::*;
use crate::read::{Context, Evaluator, Services, Standing};
use crate::rules::Plan;
use crate::rules::graph::Whose;
use crate::state::*;
use crate::store::Rewind;
use crate::{Error, ErrorKind, Num, World};

impl World {
    /// Checks the world's own records: every list, count, mask, sum, timer and cached value, against what the rules
    /// and the stored state imply. An error means a fault in modstack, or a native that does not keep to its inputs.
    ///
    /// It visits and copies the whole world, so it is for tests.
    pub fn validate(&self) -> Result<()> {
        let (plan, mut copy) = (self.rules.plan(), State::empty(self.rules.plan(), &Sizes::default()));
        // Reads fill caches, so they are made on a copy, and checking hides nothing from the next check.
        copy.copy_from(&self.state);
        let services = Services::new(self.services.extensions.clone(), &Sizes::default());
        let mut check = || {
            ensure(self.work.is_at_rest(), "work is left over from a command")?;
            self.state.validate(plan)?;
            self.gear.validate(&plan.defs, &self.state)?;
            ensure(
                !Search::new(plan, &Sizes::default()).finds_cycle(plan, &copy),
                "a value depends on itself",
            )?;
            let cached = cached_values(plan, &self.state);
            self.state.entities.living().for_each(|entity| copy.forget_values(plan, entity));
            let mut checker = Checker {
                plan,
                state: &copy,
                gear: &self.gear,
                evaluator: Evaluator::new(plan, &copy, &services),
            };
            checker.modifiers()?;
            checker.counts()?;
            checker.instances()?;
            checker.held_effects()?;
            checker.values(&cached)
        };
        check().map_err(|flaw| Error::text(ErrorKind::Corrupt, format!("the world is unsound: {flaw}")))
    }
}

/// What a read would give without recomputing.
fn cached_values(plan: &Plan, state: &State) -> Vec<(EntityIx, Node, Num)> {
    let mut cached = Vec::new();
    for entity in state.entities.living() {
        let location = state.entities.location(entity);
        for &node in &plan.layouts.of(state.entities[entity].kind).cells {
            let is_good = |at| at == state.cells.epoch(node) || !state.is_outdated(plan, entity, node, at);
            let cell =
                state.cells.find(location, node).filter(|cell| cell.stamp().epoch().is_some_and(is_good));
            cached.extend(cell.map(|cell| (entity, node, cell.value())));
        }
    }
    cached
}

/// Its state has nothing cached to begin with.
struct Checker<'a> {
    plan: &'a Plan,
    state: &'a State,
    gear: &'a Gear,
    evaluator: Evaluator<'a>,
}

impl Checker<'_> {
    fn values(&mut self, cached: &[(EntityIx, Node, Num)]) -> Soundness {
        let (plan, state) = (self.plan, self.state);
        for &(entity, node, value) in cached {
            ensure(self.evaluator.value(entity, node) == value, "a cached value is stale")?;
            let Some(attribute) = plan.attribute_at(node) else { continue };
            if let Some((pool, address)) = plan.cells[node].pool().zip(state.address(entity, node)) {
                let bounds = self.evaluator.bounds(entity, attribute);
                ensure(state.cells.bounds(pool, address) == bounds, "a pool has not followed its bounds")?;
                ensure(bounds.fit(value) == value, "a pool lies outside its bounds")?;
            }
        }
        for subscription in state.entities.indices().flat_map(|entity| state.subscriptions.to_entity(entity))
        {
            if let Subscriber::Watch { last, .. } = subscription.subscriber {
                ensure(
                    self.evaluator.value(subscription.entity, subscription.node) == last,
                    "a watch has missed a change",
                )?;
            }
        }
        Ok(())
    }

    fn modifiers(&mut self) -> Soundness {
        let (plan, state, mut expected) = (self.plan, self.state, ExpectedBuckets::default());
        let mut note = |key, term: Option<TermIx>, share: Option<(Option<Summand>, Num)>| {
            expected.terms += u32::from(term.is_some());
            if let Some((Some(summand), magnitude)) = share {
                let bucket = expected.buckets.entry(key).or_default();
                bucket.sums[summand as usize] += summand.distance(magnitude);
                bucket.summed += 1;
            } else if let Some(term) =
                term.filter(|&it| !state.modifiers.term(it).marks.contains(Marks::TRACKED))
            {
                expected.buckets.entry(key).or_default().terms.push(term);
            }
        };
        for (_, added) in state.added.all() {
            let term = state.added.details(added).term;
            note(
                (added.holder, added.attribute),
                term,
                term.is_none().then_some((Summand::of(added.op), added.magnitude)),
            );
        }
        for (index, instance) in state.instances.all() {
            let mut next = state.instances.details(instance).terms;
            let lasting =
                plan.defs.effects[instance.effect].lasting.iter().zip(&plan.effects[instance.effect].lasting);
            for (position, (def, lasting)) in (0..).zip(lasting) {
                let modifier = ModifierRef::OfEffect(index, position);
                let counts = self.evaluator.standing(modifier, instance.target, None) == Standing::Counts;
                let magnitude = self.evaluator.term(modifier, None).magnitude;
                let term =
                    if lasting.is_summed { None } else { Some(next.ok_or("a modifier has no record")?) };
                let mut is_summed = lasting.is_summed;
                if let Some(record) = term.map(|term| state.modifiers.term(term)) {
                    (next, is_summed) = (record.sibling, record.marks.contains(Marks::TRACKED));
                    ensure(
                        record.owner == TermOwner::Modifier(modifier),
                        "a modifier's record is another's",
                    )?;
                    ensure(
                        record.marks.contains(Marks::INHIBITED) == instance.is_inhibited(),
                        "a modifier is marked wrongly",
                    )?;
                    ensure(
                        is_summed || lasting.is_live || record.magnitude == magnitude,
                        "a magnitude is stale",
                    )?;
                }
                note(
                    (instance.target, def.attribute),
                    term,
                    (is_summed && counts).then_some((Summand::of(def.op), magnitude)),
                );
            }
        }
        expected.buckets.values_mut().for_each(|bucket| bucket.terms.sort_unstable());
        state.validate_buckets(plan, &expected)
    }

    /// Tags and tallies.
    fn counts(&self) -> Soundness {
        let (plan, state, defs) = (self.plan, self.state, &self.plan.defs);
        for entity in state.entities.indices() {
            for (tag, tag_plan) in plan.tags.indexed().filter(|(_, tag_plan)| tag_plan.bit != 0) {
                let has = state.counters.tag(entity, tag).total > 0;
                ensure(state.entities[entity].has_tag_bit(tag_plan.bit) == has, "a tag's bit is wrong")?;
            }
        }
        for entity in state.entities.living() {
            let (mut tags, mut tallies) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
            let mut give =
                |tag, count| defs.tag_and_parents(tag).for_each(|tag| *tags.entry(tag).or_default() += count);
            state.kept_tags(entity).for_each(|(tag, count)| give(tag, count));
            for (_, instance) in state.instances_on(entity) {
                let (effect, def, plan) =
                    (instance.effect, &defs.effects[instance.effect], &plan.effects[instance.effect]);
                let mut count = |tally, by: u32| *tallies.entry(tally).or_default() += u64::from(by);
                count(Tally::Stacks(effect), if plan.is_counted { instance.stacks() } else { 0 });
                count(Tally::Instances(effect), plan.can_pile_up.into());
                if !instance.is_inhibited() {
                    def.immune_to.iter().for_each(|&tag| count(Tally::ImmuneTo(tag), 1));
                    def.grants
                        .iter()
                        .for_each(|grant| give(grant.tag, state.granted_count(instance, grant) as u64));
                }
            }
            tags.retain(|_, count| *count > 0);
            tallies.retain(|_, count| *count > 0);
            ensure(
                tags == state.counters.tags(entity).map(|(tag, it)| (tag, it.total)).collect(),
                "a tag is miscounted",
            )?;
            ensure(tallies == state.counters.tallies(entity).collect(), "a tally is wrong")?;
        }
        state.validate_promises(|entity| match state.entities.is_alive(entity) {
            true => (state.kept_tags(entity).map(|(tag, _)| defs.tag_depth(tag)))
                .chain(state.instances_on(entity).map(|(_, instance)| plan.effects[instance.effect].counters))
                .sum(),
            false => state.counters.tags(entity).count() as u32,
        })
    }

    /// Their timers, conditions, subscriptions and captures.
    fn instances(&mut self) -> Soundness {
        let (plan, state) = (self.plan, self.state);
        let length = |list| state.captures.iter(list).count();
        let ((mut timers, mut captures), mut subscriptions) = (state.validate_abilities(plan)?, 0);
        for (index, instance) in state.instances.all() {
            let (def, effect) = (&plan.defs.effects[instance.effect], &plan.effects[instance.effect]);
            let (details, context) =
                (state.instances.details(instance), Context::of_instance(state, instance));
            let alarms = [instance.period_timer, instance.expiry_timer]
                .map(|timer| timer.map(|it| state.timers.alarm(it)));
            let expected = [
                def.periodic.as_ref().map(|_| Alarm::Execute(index)),
                def.duration.formula().map(|_| Alarm::Expire(index)),
            ]
            .map(|alarm| alarm.filter(|_| !effect.is_off_time(instance)));
            ensure(!def.is_instant() && alarms == expected, "an instance has the wrong timers")?;
            let expiry =
                instance.expiry_timer.filter(|_| effect.is_independent).map(|timer| state.timers.time(timer));
            ensure(expiry.is_none_or(|time| time == state.first_end(instance)), "a stack's timer is wrong")?;
            timers += alarms.iter().flatten().count();

            let mut holds = |condition: &Option<Formula>| {
                condition.as_ref().map(|condition| self.evaluator.holds(&condition.code, &context))
            };
            ensure(
                holds(&def.active_while).unwrap_or(true) != instance.is_inhibited(),
                "a `while` has not been followed",
            )?;
            ensure(holds(&def.until) != Some(true), "an instance has outlived its `until`")?;
            ensure(
                def.absorbs.is_none() || details.absorb > Num::ZERO,
                "an instance has outlived its absorb",
            )?;
            for (position, trigger) in def.triggers.iter().enumerate() {
                let is_rise = trigger.on == Occasion::Rise && !instance.is_inhibited();
                let has_risen = is_rise && holds(&trigger.when) == Some(true);
                ensure(has_risen == (details.risen >> position & 1 == 1), "a `rise` has been missed")?;
            }
            let mask = if instance.keeper.is_some() { 0 } else { state.removable_mask(plan, instance) };
            let is_masked = |bit: u32| {
                mask & 1 << bit == 0 || state.entities[instance.target].may_have_removable(1 << bit)
            };
            ensure((0..u32::BITS).all(is_masked), "a mask of what can be removed lacks a bit")?;

            let inputs = effect
                .lasting
                .iter()
                .flat_map(|it| &it.inputs)
                .chain(&effect.gate_inputs)
                .chain(&effect.review_inputs);
            let wanted = inputs.rev().filter_map(|input| match input.whose {
                Whose::Holder => Some((instance.target, input.node)),
                Whose::Source => Some((instance.source?, input.node)),
                Whose::Heir => None,
            });
            let made = || state.subscriptions.siblings(details.subscriptions).map(|it| (it.entity, it.node));
            ensure(made().eq(wanted), "an instance has the wrong subscriptions")?;
            subscriptions += made().count();

            let snapshots = effect.needs.source_snapshots.iter().chain(&effect.needs.other_snapshots);
            let mut needed = snapshots
                .map(|&read| Capture::Snapshot(read))
                .chain(def.variables.iter().map(|&(variable, _)| Capture::Variable(variable)))
                .chain(effect.needs.args.iter().map(|&arg| Capture::Arg(arg)));
            ensure(
                needed.all(|it| state.captures.get(instance.captures, it).is_some()),
                "a snapshot, a variable or an arg is missing",
            )?;
            captures += length(instance.captures) + length(details.cooldowns);
        }
        timers += state.added.all().filter(|(_, added)| state.added.details(added).timer.is_some()).count();
        ensure(timers == state.timers.count() as usize, "a timer belongs to nothing")?;
        let all = state.entities.indices().flat_map(|entity| state.subscriptions.to_entity(entity));
        subscriptions += all.filter(|it| matches!(it.subscriber, Subscriber::Watch { .. })).count();
        ensure(subscriptions == state.subscriptions.count() as usize, "a subscription belongs to nothing")?;
        captures +=
            state.prepared_effects().map(|(_, prepared)| length(prepared.request.captures)).sum::<usize>();
        captures += state
            .entities
            .living()
            .flat_map(|it| self.gear.owned(it))
            .map(|(copy, item)| {
                length(item.rolls) + self.gear.affixes(copy).map(|it| length(it.1.rolls)).sum::<usize>()
            })
            .sum::<usize>();
        ensure(captures == state.captures.count() as usize, "a capture belongs to nothing")
    }

    /// Each entity holds just what its kind and its gear give.
    fn held_effects(&self) -> Soundness {
        for entity in self.state.entities.living() {
            let mut wanted: Vec<_> = self.gear.held_effects(&self.plan.defs, self.state, entity).collect();
            let mut held: Vec<_> =
                self.state.held_on(entity).filter_map(|(_, it)| Some((it.keeper?, it.effect))).collect();
            wanted.sort_unstable();
            held.sort_unstable();
            ensure(held == wanted, "an entity does not hold what its kind and gear give")?;
            for (_, instance) in self.state.held_on(entity) {
                let (captures, endowment) = (&self.state.captures, self.gear.endowment(instance.keeper));
                let (rolls, host) = endowment.share(self.plan, instance.effect);
                let is_endowed = self.state.instances.details(instance).level == endowment.level
                    && captures.get(instance.captures, Capture::Host) == host
                    && captures
                        .iter(rolls)
                        .all(|(roll, value)| captures.get(instance.captures, roll) == Some(value));
                ensure(is_endowed, "a held effect lacks its copy's level, rolls or host")?;
            }
        }
        Ok(())
    }
}
