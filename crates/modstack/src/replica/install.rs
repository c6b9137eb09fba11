//! From facts to an entity in a mirror's world.

use std::collections::BTreeMap;

use super::fact::{EffectFact, Fact, ItemFact, KeeperFact, LineFact, Note, origin_key};
use super::guesswork::{Guesswork, Told};
use crate::dense::NONE;
use crate::engine::{Engine, LooseModifier};
use crate::error::Result;
use crate::gear::{Item, Outfitter};
use crate::rules::Recipe;
use crate::state::{Carrier, Instance, Keeper, Key, NO_GROUP, OriginKey, Request, STALE, Status};
use crate::{Entity, Error, ErrorKind, ItemHandle, Num, Op};

/// What a mirror's records stand for on the server.
#[derive(Debug, Default)]
pub(super) struct Originals {
    /// The server's handle of each item, by its index here.
    pub items: Vec<ItemHandle>,
    /// The sources that are other entities, by the age of the instance here.
    pub sources: BTreeMap<u64, Entity>,
    /// Each line, with its modifier here if it counts.
    pub lines: Vec<(Option<u32>, LineFact)>,
    /// The attributes whose values are the server's.
    pub pinned: Vec<u32>,
}

impl Originals {
    pub fn item(&self, handle: ItemHandle) -> Option<u32> {
        self.items.binary_search(&handle).ok().map(|index| index as u32)
    }
}

pub(super) fn contradiction() -> Error {
    Error::new(ErrorKind::Corrupt, "the server's facts about an entity contradict each other")
}

pub(super) fn kind_in(facts: &[Fact]) -> u32 {
    match facts.first() {
        Some(&Fact::Is { kind: Some(kind), .. }) => kind,
        _ => NONE,
    }
}

fn add_modifier(engine: &mut Engine<'_>, entity: u32, modifier: &LooseModifier) -> Result<u32> {
    engine.check_modifier(modifier)?;
    let index = engine.state.modifiers.records.of_code.insert(modifier.record(engine.state.clock.next_age()));
    engine.install_modifier(index, entity, modifier);
    Ok(index)
}

impl Guesswork {
    fn pin(&self, engine: &mut Engine<'_>, entity: u32, attribute: u32, magnitude: Num) -> Result<()> {
        let (op, group, priority, origin) = (Op::Override, NO_GROUP, i32::MAX, OriginKey::NONE);
        let pin = LooseModifier {
            attribute,
            op,
            magnitude,
            group,
            priority,
            inherit: false,
            origin,
            duration: None,
        };
        add_modifier(engine, entity, &pin)?;
        engine.add_tag(entity, self.pinned_tag(attribute), 1)
    }

    /// Gives a fresh entity another's public values and tags, for formulas to read.
    pub(super) fn install_public(&self, engine: &mut Engine<'_>, entity: u32, facts: &[Fact]) -> Result<()> {
        // Children come first, so that each tag is given only what they have not counted.
        for fact in facts.iter().rev() {
            if let Fact::Tag(tag, count) = *fact {
                let counted = engine.state.counters.tag(entity, tag).total;
                engine.add_tag(entity, tag, u64::from(count).saturating_sub(counted) as u32)?;
            }
        }
        engine.settle();
        // Its bounds may read what is not public, so the values go straight into the cells that reads look at.
        for fact in facts {
            if let Fact::Value(attribute, value) = *fact
                && let Some(address) = engine.state.address(engine.plan, entity, attribute)
            {
                let epoch = engine.state.cells.epochs[attribute];
                let cell = &mut engine.state.cells[address];
                cell.base = value;
                cell.store(value, epoch);
            }
        }
        Ok(())
    }

    /// Makes a fresh entity what its owner's facts say, as one write.
    pub(super) fn install_owned(
        &self,
        outfitter: &mut Outfitter<'_>,
        (entity, original): (u32, Entity),
        facts: &[Fact],
    ) -> Result<Originals> {
        let mut originals = Originals::default();
        for fact in facts {
            let Outfitter { engine, gear } = outfitter;
            match *fact {
                Fact::Value(pool, amount) if matches!(engine.plan.cells[pool].recipe, Recipe::Pool(_)) => {
                    engine.queue_pool_start(entity, pool, Some(amount));
                }
                Fact::Value(attribute, _) => originals.pinned.push(attribute),
                Fact::Base(attribute, base) => {
                    let address =
                        engine.state.address(engine.plan, entity, attribute).ok_or_else(contradiction)?;
                    engine.state.cells[address].base = base;
                }
                Fact::Loose(tag, count) => engine.add_tag(entity, tag, count)?,
                Fact::Title(title) => gear.change_wardrobe(entity, |it, _| it.title = title),
                Fact::TitleChosen(at) => gear.change_wardrobe(entity, |it, _| it.title_chosen_at = Some(at)),
                Fact::Cooldown(ability, end) => _ = gear.cooldowns.set(entity, ability, end),
                Fact::Unlocked(title) => _ = gear.titles.set(entity, title, ()),
                Fact::Item(ref item) => {
                    install_item(outfitter, entity, item);
                    originals.items.push(item.handle);
                }
                Fact::Effect(ref effect) => {
                    self.install_effect(outfitter, (entity, original), effect, &mut originals)?;
                }
                Fact::Line(ref line) => {
                    let LineFact { attribute, op, magnitude, priority, .. } = **line;
                    let (group, origin) = (line.group.unwrap_or(NO_GROUP), origin_key(line.origin));
                    let modifier = LooseModifier {
                        attribute,
                        op,
                        magnitude,
                        group,
                        priority,
                        inherit: true,
                        origin,
                        duration: None,
                    };
                    let index = line.counts.then(|| add_modifier(engine, entity, &modifier)).transpose()?;
                    originals.lines.push((index, (**line).clone()));
                }
                Fact::Gone(_) | Fact::Is { .. } | Fact::Tag(..) | Fact::Showing(_) => {}
            }
        }
        let engine = &mut outfitter.engine;
        for fact in facts {
            match *fact {
                Fact::Value(it, value) if originals.pinned.contains(&it) => {
                    self.pin(engine, entity, it, value)?
                }
                _ => {}
            }
        }
        for &cell in &engine.plan.layouts.of(engine.state.entities[entity].kind).cells {
            if let Some(address) = engine.state.address(engine.plan, entity, cell) {
                *engine.state.cells[address].stamp() = STALE;
            }
        }
        engine.settle();
        Ok(originals)
    }

    fn install_effect(
        &self,
        Outfitter { engine, gear }: &mut Outfitter<'_>,
        (entity, original): (u32, Entity),
        fact: &EffectFact,
        originals: &mut Originals,
    ) -> Result<()> {
        let mut notes = NONE;
        let keeper = match fact.keeper {
            None => None,
            Some(KeeperFact::Kind) => Some(Keeper::Kind),
            Some(KeeperFact::Bonus { set, bonus }) => Some(Keeper::Bonus { set, bonus }),
            Some(KeeperFact::Title(title)) => Some(Keeper::Title(title)),
            Some(KeeperFact::Item(handle)) => {
                let copy = originals.item(handle).ok_or_else(contradiction)?;
                notes = engine.state.notes.copy(gear.items[copy].rolls, 0, |_| true).unwrap_or(NONE);
                Some(Keeper::Item { copy, item: gear.items[copy].def })
            }
        };
        for &(note, value) in &fact.notes {
            let key = match note {
                Note::Arg(arg) => Key::Arg(arg),
                Note::Told(number) => Key::Roll(Told::roll(number)),
                Note::Snapshot(place) => Key::Snapshot(
                    self.sight.snapshots(fact.effect).nth(place as usize).ok_or_else(contradiction)?,
                ),
            };
            engine.state.notes.push(&mut notes, key, value);
        }
        let source = if fact.source == Some(original) { entity } else { NONE };
        let request = Request { level: fact.level, notes, ..Request::of(fact.effect, source) };
        engine.check_cycle(&request, entity, NONE)?;

        let mut instance = Instance::new(engine.state.clock.next_age(), request, entity, keeper);
        (instance.stacks, instance.absorb) = (fact.stacks() as u32, fact.absorb);
        if engine.plan.effects[fact.effect].gate.is_none() {
            instance.status = Status::empty();
        }
        originals.sources.extend(fact.source.filter(|_| source == NONE).map(|source| (instance.age, source)));
        let index = engine.state.instances.records.insert(instance);
        for batch in &fact.batches {
            let (first, ends) = (engine.state.instances[index].batches, batch.ends.unwrap_or(Num::MAX));
            engine.state.instances[index].batches = engine.state.stacks.add(
                first,
                Carrier::Instance(index),
                batch.count,
                origin_key(batch.origin),
                ends,
            );
        }
        if let Some((end, duration)) = fact.timing {
            engine.state.instances[index].duration = duration;
            engine.schedule_expiry(index, (end - engine.state.clock.now).max(Num::ZERO));
        }
        engine.install(index);
        Ok(())
    }
}

fn install_item(Outfitter { engine, gear }: &mut Outfitter<'_>, owner: u32, fact: &ItemFact) {
    let mut rolls = NONE;
    for (position, roll) in (0..).zip(&fact.rolls) {
        engine.state.notes.push(&mut rolls, Key::Roll(position), roll.unwrap_or_default());
    }
    let (serial, position) = (engine.state.clock.next_age() as u32, fact.position.unwrap_or(NONE));
    let index = gear.items.insert(Item { serial, def: fact.item, owner, position, rolls, ..Item::VACANT });
    gear.enlist(index);
}
