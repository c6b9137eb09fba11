//! From an entity on the server to the facts that a client may have.

use super::fact::{BatchFact, EffectFact, Fact, ItemFact, KeeperFact, LineFact, Note};
use super::guesswork::Told;
use super::sight::{Sight, Viewer};
use crate::definitions::Role;
use crate::dense::NONE;
use crate::formula::{Expr, Read, truth};
use crate::read::{Scope, Standing};
use crate::state::{Instance, Keeper, Key, Marks, NO_GROUP, is_of_effect};
use crate::{Entity, Num, Replicate, World};

impl Sight {
    /// What an entity's owner, or anyone else, is told of it, in the order of the keys. `None` if it is gone.
    pub fn capture(&self, world: &World, entity: Entity, is_owned: bool) -> Option<Vec<Fact>> {
        let index = world.state.entities.find(entity)?;
        let kind = Some(world.state.entities[index].kind).filter(|&kind| kind != NONE);
        let mut facts = vec![Fact::Is { serial: entity.serial, kind, is_owned }];
        if is_owned {
            self.add_private(world, index, &mut facts);
        } else {
            self.add_outward(world, index, |audience| audience == Replicate::All, &mut facts);
        }
        facts.extend(Some(world.gear.wardrobe(index).title).filter(|&it| it != NONE).map(Fact::Title));
        facts.sort_unstable_by_key(Fact::key);
        facts.dedup();
        Some(facts)
    }

    /// The values, tags and cues that a game draws.
    pub(super) fn add_outward(
        &self,
        world: &World,
        entity: u32,
        wants: impl Fn(Replicate) -> bool,
        facts: &mut Vec<Fact>,
    ) {
        let (defs, state, mut reader) = (self.rules.defs(), &world.state, world.reader());
        let attributes = self.attributes(world, entity).filter(|&it| wants(self.audience(it)));
        facts.extend(attributes.map(|it| Fact::Value(it, reader.value(entity, it))));
        let tags = state.counters.tags.iter(entity).filter(|&(tag, _)| tag < defs.tags.count());
        facts.extend(tags.map(|(tag, count)| Fact::Tag(tag, count.total.try_into().unwrap_or(u32::MAX))));
        for (_, instance) in state.instances_on(entity).filter(|(_, it)| !it.is_inhibited()) {
            facts.extend(defs.effects[instance.effect].cues.iter().copied().map(Fact::Showing));
        }
    }

    fn attributes<'a>(&self, world: &'a World, entity: u32) -> impl Iterator<Item = u32> + 'a {
        let plan = world.rules.plan();
        let cells = &plan.layouts.of(world.state.entities[entity].kind).cells;
        cells.iter().copied().take_while(|&cell| cell < plan.defs.attributes.count())
    }

    fn add_private(&self, world: &World, entity: u32, facts: &mut Vec<Fact>) {
        let (state, gear, mut reader) = (&world.state, &world.gear, world.reader());
        for attribute in self.attributes(world, entity).filter(|&it| self.shows(it)) {
            if self.tells_base(attribute) {
                facts.push(Fact::Base(attribute, reader.base(entity, attribute, None)));
            }
            // Of hidden lines nothing is sent but the value that they lead to.
            if matches!(self.rules.defs().attributes[attribute].role, Role::Pool { .. })
                || self.add_lines(world, entity, attribute, facts)
                || !self.knows_limits(attribute)
            {
                facts.push(Fact::Value(attribute, reader.value(entity, attribute)));
            }
        }
        let loose = state.counters.tags.iter(entity).filter(|(_, count)| count.loose > 0);
        facts.extend(loose.map(|(tag, count)| Fact::Loose(tag, count.loose)));
        facts.extend(gear.cooldowns.iter(entity).map(|(ability, end)| Fact::Cooldown(ability, end)));
        facts.extend(gear.titles.iter(entity).map(|(title, ())| Fact::Unlocked(title)));
        facts.extend(gear.wardrobe(entity).title_chosen_at.map(Fact::TitleChosen));
        facts.extend(gear.owned(entity).map(|(index, _)| Fact::Item(Box::new(self.item(world, index)))));
        facts
            .extend(state.instances_on(entity).map(|(_, it)| Fact::Effect(Box::new(self.effect(world, it)))));
    }

    pub(super) fn item(&self, world: &World, index: u32) -> ItemFact {
        let item = &world.gear.items[index];
        let roll = |roll| world.state.notes.get(item.rolls, Key::Roll(roll));
        let rolls = 0..self.rules.defs().items[item.def].rolls.len() as u32;
        ItemFact {
            handle: world.gear.handle(index),
            item: item.def,
            position: Some(item.position).filter(|&position| position != NONE),
            rolls: rolls.map(|it| roll(it).filter(|_| !self.hides_roll(item.def, it))).collect(),
        }
    }

    /// Adds the modifiers that come from no instance on the entity. Returns whether any modifier is hidden.
    fn add_lines(&self, world: &World, entity: u32, attribute: u32, facts: &mut Vec<Fact>) -> bool {
        let (plan, state, mut reader) = (self.rules.plan(), &world.state, world.reader());
        let (own, mut has_hidden) = (state.bucket(plan, entity, attribute), false);
        world.reader().for_each_bucket(entity, attribute, own, |bucket| {
            let is_holder = bucket == own;
            for (index, record) in state.modifiers.all_in(bucket) {
                if !is_holder && record.marks.contains(Marks::LOCAL) {
                    continue;
                }
                if is_of_effect(index) {
                    let instance = &state.instances[record.owner];
                    let def =
                        &plan.defs.effects[instance.effect].lasting[usize::from(record.position_or_group)];
                    let is_hidden =
                        self.hides_modifier(def, Viewer { is_holder, is_source: instance.source == entity });
                    has_hidden |= is_hidden;
                    if is_hidden || is_holder {
                        continue;
                    }
                }
                let line = crate::explain::line_of(&mut reader, index, record, entity);
                let term = reader.term(index, record);
                let (priority, age, position) = term.precedence;
                facts.push(Fact::Line(Box::new(LineFact {
                    age,
                    position,
                    attribute,
                    op: term.op,
                    magnitude: term.magnitude,
                    group: Some(term.group).filter(|&group| group != NO_GROUP),
                    priority,
                    counts: reader.standing(index, record, entity, None) == Standing::Counts,
                    status: line.status,
                    label: line.label,
                    holder: line.holder,
                    origin: line.origin.map(|origin| (origin.tag.index, origin.number)),
                    stacks: line.stacks,
                })));
            }
        });
        has_hidden
    }

    fn effect(&self, world: &World, instance: &Instance) -> EffectFact {
        let state = &world.state;
        let batches = state.stacks.list(instance.batches).map(|(_, batch)| BatchFact {
            count: batch.count,
            ends: Some(batch.ends).filter(|&ends| ends != Num::MAX),
            origin: (batch.origin.tag != NONE).then_some((batch.origin.tag, batch.origin.number)),
        });
        EffectFact {
            age: instance.age,
            effect: instance.effect,
            source: state.entities.optional_handle(instance.source),
            level: instance.level,
            batches: batches.collect(),
            timing: state.end_of(instance, false).map(|end| (end, instance.duration)),
            absorb: instance.absorb,
            keeper: instance.keeper.map(|keeper| match keeper {
                Keeper::Kind => KeeperFact::Kind,
                Keeper::Item { copy, .. } => KeeperFact::Item(world.gear.handle(copy)),
                Keeper::Bonus { set, bonus } => KeeperFact::Bonus { set, bonus },
                Keeper::Title(title) => KeeperFact::Title(title),
            }),
            notes: self.notes(world, instance),
        }
    }

    pub(super) fn snapshots(&self, effect: u32) -> impl Iterator<Item = Read> {
        let needs = &self.rules.plan().effects[effect].needs;
        needs.source_snapshots.iter().chain(&needs.other_snapshots).copied()
    }

    fn notes(&self, world: &World, instance: &Instance) -> Vec<(Note, Num)> {
        let (store, def) = (&world.state.notes, &self.rules.defs().effects[instance.effect]);
        let is_source = instance.source == instance.target;
        let mut notes = Vec::new();
        // Only what a mirror will read is sent: an arg that the game passes to an execution stays here.
        let lasting =
            def.lasting.iter().filter(|it| self.shows(it.attribute) && self.knows_modifier(it, is_source));
        let conditions = def.until.iter().chain(&def.active_while).filter(|it| self.knows(it, is_source));
        for formula in lasting.flat_map(|modifier| modifier.formulas()).chain(conditions) {
            formula.expr.walk(&mut |expr| {
                let (note, key) = match *expr {
                    Expr::Arg { arg, .. } => (Note::Arg(arg), Key::Arg(arg)),
                    Expr::Snapshot(read) => {
                        let place = self.snapshots(instance.effect).take_while(|&it| it != read).count();
                        (Note::Snapshot(place as u32), Key::Snapshot(read))
                    }
                    _ => return,
                };
                if notes.iter().all(|&(noted, _)| noted != note) {
                    notes.extend(store.get(instance.notes, key).map(|value| (note, value)));
                }
            });
        }
        let mut tell = |told: Told, value| notes.push((Note::Told(told.number()), value));
        if def.active_while.as_ref().is_some_and(|condition| !self.knows(condition, is_source)) {
            tell(Told::While, truth(!instance.is_inhibited()));
        }
        let (scope, mut reader) = (Scope::of_instance(instance), world.reader());
        for (position, modifier) in (0..).zip(&def.lasting) {
            if self.shows(modifier.attribute)
                && !self.knows_modifier(modifier, is_source)
                && !self.hides_modifier(modifier, Viewer { is_holder: true, is_source })
            {
                tell(Told::Magnitude(position), reader.eval(&modifier.magnitude.expr, &scope));
                tell(
                    Told::When(position),
                    truth(modifier.when.iter().all(|it| reader.holds(&it.expr, &scope))),
                );
            }
        }
        notes
    }
}
