//! From an entity on the server to the facts that a client may have.

use std::collections::BTreeMap;

use super::fact::{BatchFact, EffectFact, Fact, ItemFact, KeeperFact, LineFact, ToldCapture, cooldown_facts};
use super::prediction::Supplied;
use super::sight::{Sight, Viewer};
use crate::definitions::{Role, StatList};
use crate::formula::{Expr, Read, truth};
use crate::index::*;
use crate::read::{Context, Standing};
use crate::state::{Capture, Countdown, Instance, Keeper, ModifierRef};
use crate::{Entity, ItemHandle, Num, Replicate, World};

impl Sight {
    /// What an entity's owner, or anyone else, is told of it, in the order of the keys. `None` if it is gone.
    pub fn capture(&self, world: &World, entity: Entity, is_owned: bool) -> Option<Vec<Fact>> {
        let index = world.state.entities.find(entity)?;
        let kind = world.state.entities[index].kind.map(Ix::get);
        let mut facts = vec![Fact::Is { serial: entity.serial, kind, is_owned }];
        if is_owned {
            self.add_private(world, index, &mut facts);
        } else {
            self.add_values_tags_and_cues(world, index, |audience| audience == Replicate::All, &mut facts);
            self.add_bounds(world, index, |pool| self.shows_bounds(pool, Viewer::STRANGER), &mut facts);
            self.add_public_effects(world, index, &mut facts);
            self.add_public_items(world, index, &mut facts);
        }
        facts.extend(world.gear.title(index).map(|title| Fact::Title(title.get())));
        facts.sort_unstable_by_key(Fact::key);
        facts.dedup();
        Some(facts)
    }

    /// The values, tags and cues that a game draws.
    pub(super) fn add_values_tags_and_cues(
        &self,
        world: &World,
        entity: EntityIx,
        wants: impl Fn(Replicate) -> bool,
        facts: &mut Vec<Fact>,
    ) {
        let (defs, state, mut evaluator) = (self.rules.defs(), &world.state, world.evaluator());
        let attributes = self.attributes(world, entity).filter(|&it| wants(self.audience(it)));
        facts.extend(attributes.map(|it| Fact::Value(it.get(), evaluator.value(entity, it))));
        let tags = state.counters.tags(entity).filter(|&(tag, _)| tag.get() < defs.tags.count());
        facts.extend(
            tags.map(|(tag, count)| Fact::Tag(tag.get(), count.total.try_into().unwrap_or(u32::MAX))),
        );
        for (_, instance) in state.instances_on(entity).filter(|(_, it)| !it.is_inhibited()) {
            facts.extend(defs.effects[instance.effect].cues.iter().map(|cue| Fact::Showing(cue.get())));
        }
    }

    pub(super) fn add_bounds(
        &self,
        world: &World,
        entity: EntityIx,
        wants: impl Fn(AttributeIx) -> bool,
        facts: &mut Vec<Fact>,
    ) {
        let (plan, state) = (world.rules.plan(), &world.state);
        for attribute in self.attributes(world, entity) {
            if let Some(pool) = plan.cell(attribute).pool().filter(|_| wants(attribute))
                && let Some(address) = state.address(entity, attribute)
            {
                let bounds = state.cells.bounds(pool, address);
                facts.push(Fact::Bounds(attribute.get(), bounds.min, bounds.max));
            }
        }
    }

    /// The tags that code or the kind gave, and the tags and cues of the effects that are hidden from the owner.
    fn add_direct_tags(&self, world: &World, entity: EntityIx, facts: &mut Vec<Fact>) {
        let state = &world.state;
        let direct = state.counters.tags(entity).map(|(tag, count)| (tag, count.direct));
        let mut given: BTreeMap<_, _> = direct.filter(|&(_, count)| count > 0).collect();
        let active = state.instances_on(entity).filter(|(_, it)| !it.is_inhibited());
        for (_, instance) in active.filter(|(_, it)| self.hides_effect(it.effect)) {
            let def = &self.rules.defs().effects[instance.effect];
            facts.extend(def.cues.iter().map(|cue| Fact::Showing(cue.get())));
            for grant in &def.grants {
                let count = given.entry(grant.tag).or_default();
                *count = count.saturating_add(state.granted_count(instance, grant) as u32);
            }
        }
        facts.extend(given.into_iter().map(|(tag, count)| Fact::DirectTag(tag.get(), count)));
    }

    fn attributes<'a>(&self, world: &'a World, entity: EntityIx) -> impl Iterator<Item = AttributeIx> + 'a {
        world.state.attribute_cells(world.rules.plan(), entity).map(|(attribute, _)| attribute)
    }

    fn add_private(&self, world: &World, entity: EntityIx, facts: &mut Vec<Fact>) {
        let (state, gear, mut evaluator) = (&world.state, &world.gear, world.evaluator());
        for attribute in self.attributes(world, entity).filter(|&it| self.shows(it)) {
            if self.tells_base(attribute) {
                facts.push(Fact::Base(attribute.get(), evaluator.base(entity, attribute, None)));
            }
            // Of hidden lines nothing is sent but the value that they lead to.
            if matches!(self.rules.defs().attributes[attribute].role, Role::Pool { .. })
                || self.add_lines(world, entity, attribute, facts)
                || !self.knows_limits(attribute)
            {
                facts.push(Fact::Value(attribute.get(), evaluator.value(entity, attribute)));
            }
        }
        let is_told = |pool| !self.knows_limits(pool) && self.shows_bounds(pool, Viewer::BOTH);
        self.add_bounds(world, entity, is_told, facts);
        self.add_direct_tags(world, entity, facts);
        facts.extend(cooldown_facts(world, entity));
        let casts = state.abilities.casts.iter(entity);
        let casts = casts.filter(|&(index, _)| !self.hides_effect(state.instances[index].effect));
        facts.extend(casts.map(|(index, cast)| Fact::Casting {
            age: state.instances[index].age,
            ability: cast.ability.get(),
        }));
        facts.extend(gear.titles(entity).map(|title| Fact::Unlocked(title.get())));
        facts.extend(gear.choice(entity).map(|choice| Fact::TitleChosen(choice.at)));
        facts.extend(gear.owned(entity).map(|(index, _)| Fact::Item(Box::new(self.item(world, index)))));
        let shown = state.instances_on(entity).filter(|(_, it)| !self.hides_effect(it.effect));
        facts.extend(shown.map(|(_, it)| Fact::Effect(Box::new(self.effect(world, it)))));
    }

    pub(super) fn item(&self, world: &World, index: CopyIx) -> ItemFact {
        let (defs, gear, item) = (self.rules.defs(), &world.gear, world.gear.item(index));
        let rolls = |list: &StatList, rolls| {
            let rolled = list.rolled_stats().zip(world.state.captures.rolls(rolls, list.rolls.len()));
            rolled.map(|((_, stat, _), roll)| Some(roll).filter(|_| !self.hides_stat(stat))).collect()
        };
        let affixes =
            gear.affixes(index).map(|(_, it)| (it.def.get(), rolls(&defs.affixes[it.def].gives, it.rolls)));
        ItemFact {
            handle: gear.handle(index),
            item: item.def.get(),
            position: item.position.map(u32::from),
            rolls: rolls(&defs.items[item.def].gives, item.rolls),
            level: item.level,
            affixes: affixes.collect(),
            socket: item.socket.map(|socket| (gear.handle(socket.host), socket.position.into())),
        }
    }

    /// Adds the modifiers that come from no instance on the entity. Returns whether any modifier is hidden.
    fn add_lines(
        &self,
        world: &World,
        entity: EntityIx,
        attribute: AttributeIx,
        facts: &mut Vec<Fact>,
    ) -> bool {
        let (plan, state, mut evaluator) = (self.rules.plan(), &world.state, world.evaluator());
        let mut has_hidden = false;
        for (holder, modifier) in evaluator.modifiers_of(entity, attribute) {
            if let ModifierRef::OfEffect(instance, position) = modifier {
                let (instance, is_holder) = (&state.instances[instance], holder == entity);
                let def = &plan.defs.effects[instance.effect].lasting[usize::from(position)];
                let viewer = Viewer { is_holder, is_source: instance.source == Some(entity) };
                // What another's local stats come to rests on all the stats of its copy, which may be hidden.
                let is_hidden = self.hides_modifier(def, viewer)
                    || def.is_local() && !is_holder
                    || self.hides_effect(instance.effect);
                has_hidden |= is_hidden;
                if is_hidden || is_holder {
                    continue;
                }
            }
            let line = crate::explain::line_of(&mut evaluator, holder, modifier, entity);
            let term = evaluator.term(modifier, None);
            let (priority, age, position) = term.precedence;
            facts.push(Fact::Line(Box::new(LineFact {
                age,
                position,
                attribute: attribute.get(),
                op: term.op,
                magnitude: term.magnitude,
                group: term.group.map(|group| group.get() as u16),
                priority,
                counts: evaluator.standing(modifier, entity, None) == Standing::Counts,
                status: line.status,
                label: line.label,
                holder: line.holder,
                origin: line.origin.map(|origin| (origin.tag.index, origin.number)),
                stacks: line.stacks,
            })));
        }
        has_hidden
    }

    fn effect(&self, world: &World, instance: &Instance) -> EffectFact {
        let state = &world.state;
        let batches = state.batches(instance).map(|batch| BatchFact {
            count: batch.count,
            ends: Some(batch.ends).filter(|&ends| ends != Num::MAX),
            origin: batch.origin.map(|origin| (origin.tag.get(), origin.number)),
        });
        let (details, plan) =
            (state.instances.details(instance), &self.rules.plan().effects[instance.effect]);
        EffectFact {
            age: instance.age,
            effect: instance.effect.get(),
            source: state.entities.optional_handle(instance.source),
            level: details.level,
            batches: batches.collect(),
            timing: state
                .end_of(instance, false)
                .or_else(|| state.left(instance, Countdown::Expiry).map(|left| -left))
                .map(|end| (end, state.instances.duration(plan, instance))),
            absorb: details.absorb,
            keeper: instance.keeper.map(|keeper| match keeper {
                Keeper::Kind => KeeperFact::Kind,
                Keeper::Item(copy) => KeeperFact::Item(world.gear.handle(copy)),
                Keeper::Affix(index) => KeeperFact::Affix(
                    world
                        .gear
                        .copy_of(keeper)
                        .map_or(ItemHandle::from_bits(0), |copy| world.gear.handle(copy)),
                    world.gear.affixed(index).def.get(),
                ),
                Keeper::Bonus(generated) => {
                    let (set, bonus) = self.rules.defs().bonus_of(generated);
                    KeeperFact::Bonus { set: set.get(), bonus }
                }
                Keeper::Title(title) => KeeperFact::Title(title.get()),
            }),
            told_captures: self.told_captures(world, instance),
        }
    }

    pub(super) fn snapshots(&self, effect: EffectIx) -> impl Iterator<Item = Read> {
        let needs = &self.rules.plan().effects[effect].needs;
        needs.source_snapshots.iter().chain(&needs.other_snapshots).copied()
    }

    fn told_captures(&self, world: &World, instance: &Instance) -> Vec<(ToldCapture, Num)> {
        let (store, def) = (&world.state.captures, &self.rules.defs().effects[instance.effect]);
        let is_source = instance.source == Some(instance.target);
        let mut told_captures = Vec::new();
        // Only what a mirror will read is sent: an arg that the game passes to an execution stays here.
        let lasting =
            def.lasting.iter().filter(|it| self.shows(it.attribute) && self.knows_modifier(it, is_source));
        let conditions = def.until.iter().chain(&def.active_while).filter(|it| self.knows(it, is_source));
        for formula in lasting.flat_map(|modifier| modifier.formulas()).chain(conditions) {
            formula.expr.walk(&mut |expr| {
                let (told, key) = match *expr {
                    Expr::Arg { arg, .. } => (ToldCapture::Arg(arg.get()), Capture::Arg(arg)),
                    Expr::Snapshot(read) => {
                        let place = self.snapshots(instance.effect).take_while(|&it| it != read).count();
                        (ToldCapture::Snapshot(place as u32), Capture::Snapshot(read))
                    }
                    _ => return,
                };
                if told_captures.iter().all(|&(known, _)| known != told) {
                    told_captures.extend(store.get(instance.captures, key).map(|value| (told, value)));
                }
            });
        }
        let mut tell =
            |supplied: Supplied, value| told_captures.push((ToldCapture::Supplied(supplied.number()), value));
        if def.active_while.as_ref().is_some_and(|condition| !self.knows(condition, is_source)) {
            tell(Supplied::While, truth(!instance.is_inhibited()));
        }
        let (context, mut evaluator) = (Context::of_instance(&world.state, instance), world.evaluator());
        for (position, modifier) in (0..).zip(&def.lasting) {
            if self.shows(modifier.attribute)
                && !self.knows_modifier(modifier, is_source)
                && !self.hides_modifier(modifier, Viewer { is_holder: true, is_source })
            {
                tell(Supplied::Magnitude(position), evaluator.evaluate(&modifier.magnitude.code, &context));
                tell(
                    Supplied::When(position),
                    truth(modifier.when.iter().all(|it| evaluator.holds(&it.code, &context))),
                );
            }
        }
        told_captures
    }
}
