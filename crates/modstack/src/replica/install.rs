//! From facts to an entity in a mirror's world.

use std::collections::BTreeMap;

use super::fact::{BatchFact, EffectFact, Fact, ItemFact, KeeperFact, LineFact, ToldCapture, origin_key};
use super::prediction::{PredictionRules, Supplied};
use crate::engine::Engine;
use crate::error::Result;
use crate::gear::{Choice, Item, Outfitter};
use crate::index::*;
use crate::state::{Batch, Capture, CaptureList, Keeper, NewInstance, NewModifier, Recharge, Request};
use crate::{EffectHandle, Entity, Error, ErrorKind, ItemHandle, Num, Op};

/// What a mirror's records stand for on the server.
#[derive(Debug, Default)]
pub(super) struct Originals {
    /// The server's handle of each item, by its index here.
    pub items: Vec<ItemHandle>,
    /// The sources that are other entities, by the age of the instance here.
    pub sources: BTreeMap<u64, Entity>,
    /// Each line, with its modifier here if it counts.
    pub lines: Vec<(Option<AddedIx>, LineFact)>,
    /// The attributes whose values are the server's.
    pub pinned: Vec<AttributeIx>,
    /// The facts that a view has just as the server told them.
    pub told: Vec<Fact>,
    /// The instances here that are casts, oldest first. Their going through is left to the server.
    pub casts: Vec<(EffectHandle, AbilityIx)>,
}

impl Originals {
    pub fn item(&self, handle: ItemHandle) -> Option<CopyIx> {
        self.items.binary_search(&handle).ok().map(|index| CopyIx::new(index as u32))
    }

    fn install_items(
        &mut self,
        Outfitter { engine, gear }: &mut Outfitter<'_>,
        owner: EntityIx,
        facts: &[Fact],
    ) -> Result<()> {
        let items =
            facts.iter().filter_map(|fact| if let Fact::Item(item) = fact { Some(&**item) } else { None });
        for ItemFact { handle, item, position, rolls, level, affixes, socket: _ } in items.clone() {
            let (serial, position) =
                (engine.state.clock.next_age() as u32, position.map(|position| position as u16));
            let item = Item::new(serial, ItemIx::new(*item), owner, position, captured_rolls(engine, rolls));
            let copy = gear.add_item(None, item.at_level(*level));
            for (affix, rolls) in affixes {
                gear.restore_affix(copy, AffixIx::new(*affix), captured_rolls(engine, rolls));
            }
            self.items.push(*handle);
        }
        let defs = &engine.plan.defs;
        for (copy, fact) in (0..).map(CopyIx::new).zip(items) {
            let Some((host, position)) = fact.socket else { continue };
            let (def, host) = (&defs.items[gear.item(copy).def], self.item(host).ok_or_else(contradiction)?);
            if position >= defs.items[gear.item(host).def].sockets_fitting(def)
                || gear.in_socket(defs, host, def.slot, position as u16).is_some()
            {
                return Err(contradiction());
            }
            gear.fill_socket(defs, copy, host, position as u16);
        }
        Ok(())
    }
}

pub(super) fn contradiction() -> Error {
    Error::new(ErrorKind::Corrupt, "the server's facts about an entity contradict each other")
}

pub(super) fn kind_in(facts: &[Fact]) -> Option<KindIx> {
    match facts.first() {
        Some(&Fact::Is { kind, .. }) => kind.map(KindIx::new),
        _ => None,
    }
}

impl PredictionRules {
    fn pin(
        &self,
        engine: &mut Engine<'_>,
        entity: EntityIx,
        attribute: AttributeIx,
        magnitude: Num,
    ) -> Result<()> {
        let (op, group, priority, origin) = (Op::Override, None, i32::MAX, None);
        let pin =
            NewModifier { attribute, op, magnitude, group, priority, inherit: false, origin, duration: None };
        engine.add_modifier(entity, &pin)?;
        engine.add_tag(entity, self.pinned_tag(attribute), 1)
    }

    /// Gives a fresh entity another's public values and tags, for formulas to read.
    pub(super) fn install_public(
        &self,
        engine: &mut Engine<'_>,
        entity: EntityIx,
        facts: &[Fact],
    ) -> Result<()> {
        // Children come first, so that each tag is given only what they have not counted.
        for fact in facts.iter().rev() {
            if let Fact::Tag(tag, count) = *fact {
                let tag = TagIx::new(tag);
                let counted = engine.state.counters.tag(entity, tag).total;
                engine.add_tag(entity, tag, u64::from(count).saturating_sub(counted) as u32)?;
            }
        }
        engine.settle();
        // Its bounds may read what is not public, so the values go straight into the cells that reads look at.
        for fact in facts {
            if let Fact::Value(attribute, value) = *fact
                && let attribute = AttributeIx::new(attribute)
                && let Some(address) = engine.state.address(entity, attribute)
            {
                let epoch = engine.state.cells.epoch(attribute.into());
                let cell = &mut engine.state.cells[address];
                if engine.plan.cell(attribute).pool().is_none() {
                    cell.set_base(value);
                }
                cell.cache(value, epoch);
            }
        }
        Ok(())
    }

    /// Makes a fresh entity what its owner's facts say, as one write.
    pub(super) fn install_owned(
        &self,
        outfitter: &mut Outfitter<'_>,
        (entity, original): (EntityIx, Entity),
        facts: &[Fact],
    ) -> Result<Originals> {
        let (mut originals, mut pins, mut instances) = (Originals::default(), Vec::new(), BTreeMap::new());
        originals.install_items(outfitter, entity, facts)?;
        for fact in facts {
            let Outfitter { engine, gear } = outfitter;
            match *fact {
                Fact::Value(attribute, value) => match AttributeIx::new(attribute) {
                    pool if engine.plan.cell(pool).pool().is_some() => {
                        engine.queue_pool_start(entity, pool, Some(value))
                    }
                    attribute => pins.push((attribute, value)),
                },
                Fact::Base(attribute, base) => {
                    let address = engine
                        .state
                        .address(entity, AttributeIx::new(attribute))
                        .ok_or_else(contradiction)?;
                    engine.state.cells[address].set_base(base);
                }
                Fact::DirectTag(tag, count) => engine.add_tag(entity, TagIx::new(tag), count)?,
                Fact::Title(title) => {
                    gear.set_choice(entity, Choice { title: Some(TitleIx::new(title)), at: Num::MIN })
                }
                Fact::TitleChosen(at) => gear.set_choice(entity, Choice { title: gear.title(entity), at }),
                Fact::Cooldown(ability, end) => engine.state.set_recharge(
                    engine.plan,
                    entity,
                    AbilityIx::new(ability),
                    Some(Recharge::until(end)),
                ),
                Fact::Charges { ability, end, missing, each } => engine.state.set_recharge(
                    engine.plan,
                    entity,
                    AbilityIx::new(ability),
                    Some(Recharge { end, missing, each }),
                ),
                Fact::Casting { age, ability } => originals
                    .casts
                    .push((*instances.get(&age).ok_or_else(contradiction)?, AbilityIx::new(ability))),
                Fact::Unlocked(title) => outfitter.unlock_title(entity, TitleIx::new(title))?,
                Fact::Effect(ref effect) => {
                    let handle =
                        self.install_effect(outfitter, (entity, original), effect, &mut originals)?;
                    instances.insert(effect.age, handle);
                }
                Fact::Line(ref line) => {
                    let LineFact { attribute, op, magnitude, priority, .. } = **line;
                    let (group, origin) =
                        (line.group.map(|group| GroupIx::new(group.into())), origin_key(line.origin));
                    let modifier = NewModifier {
                        attribute: AttributeIx::new(attribute),
                        op,
                        magnitude,
                        group,
                        priority,
                        inherit: true,
                        origin,
                        duration: None,
                    };
                    let index = line.counts.then(|| engine.add_modifier(entity, &modifier)).transpose()?;
                    originals.lines.push((index, (**line).clone()));
                }
                Fact::Gone(_) | Fact::Is { .. } | Fact::Item(_) | Fact::Tag(..) | Fact::PublicEffect(_) => {}
                Fact::Showing(_) | Fact::Bounds(..) => originals.told.push(fact.clone()),
            }
        }
        let engine = &mut outfitter.engine;
        for (attribute, value) in pins {
            self.pin(engine, entity, attribute, value)?;
            originals.pinned.push(attribute);
        }
        engine.state.forget_values(engine.plan, entity);
        engine.settle();
        Ok(originals)
    }

    fn install_effect(
        &self,
        Outfitter { engine, gear }: &mut Outfitter<'_>,
        (entity, original): (EntityIx, Entity),
        fact: &EffectFact,
        originals: &mut Originals,
    ) -> Result<EffectHandle> {
        let effect = EffectIx::new(fact.effect);
        let keeper = match fact.keeper {
            None => None,
            Some(KeeperFact::Kind) => Some(Keeper::Kind),
            Some(KeeperFact::Bonus { set, bonus }) => Some(Keeper::Bonus(
                engine.plan.defs.sets[SetIx::new(set)].bonuses[bonus as usize].1.generated,
            )),
            Some(KeeperFact::Title(title)) => Some(Keeper::Title(TitleIx::new(title))),
            Some(KeeperFact::Item(handle)) => {
                Some(Keeper::Item(originals.item(handle).ok_or_else(contradiction)?))
            }
            Some(KeeperFact::Affix(handle, affix)) => {
                let affixed =
                    originals.item(handle).and_then(|copy| gear.find_affix(copy, AffixIx::new(affix)));
                Some(Keeper::Affix(affixed.ok_or_else(contradiction)?))
            }
        };
        let mut captures = engine.endow(effect, gear.endowment(keeper)).unwrap_or(CaptureList::EMPTY);
        for &(told, value) in &fact.told_captures {
            let key = match told {
                ToldCapture::Arg(arg) => Capture::Arg(ArgIx::new(arg)),
                ToldCapture::Supplied(number) => Capture::Roll(Supplied::roll(number)),
                ToldCapture::Snapshot(place) => Capture::Snapshot(
                    self.sight.snapshots(effect).nth(place as usize).ok_or_else(contradiction)?,
                ),
            };
            engine.state.captures.push(&mut captures, key, value);
        }
        let source = (fact.source == Some(original)).then_some(entity);
        let request = Request { level: fact.level, captures, ..Request::of(effect, source) };
        engine.check_cycle(&request, entity, None)?;

        let (plan, age) = (&engine.plan.effects[effect], engine.state.clock.next_age());
        originals.sources.extend(fact.source.filter(|_| source.is_none()).map(|source| (age, source)));
        let new = NewInstance { slot: None, age, target: entity, keeper, status: plan.first_status() };
        let index = engine.state.add_instance(plan, &request, new);
        engine.state.instances.details_mut(index).absorb = fact.absorb;
        for &BatchFact { count, ends, origin } in &fact.batches {
            engine.state.add_stacks(
                index,
                Batch { count, origin: origin_key(origin), ends: ends.unwrap_or(Num::MAX) },
            );
        }
        if let Some((end, duration)) = fact.timing {
            engine.state.instances.set_duration(plan, index, duration);
            let (sent_at, end) =
                if end < Num::ZERO { (Num::ZERO, -end) } else { (engine.state.clock.now, end) };
            let now = engine.state.now_for(plan, &engine.state.instances[index]);
            if plan.is_independent && now != sent_at {
                engine.state.move_stack_ends(index, |ends| (ends - sent_at).max(Num::ZERO) + now);
            }
            engine.schedule_expiry(index, (end - sent_at).max(Num::ZERO));
        }
        engine.install(index);
        Ok(engine.state.instances.handle(index))
    }
}

fn captured_rolls(engine: &mut Engine<'_>, told: &[Option<Num>]) -> CaptureList {
    let mut rolls = CaptureList::EMPTY;
    // A hidden roll is left out, so that a tooltip gives its range.
    for (position, roll) in (0..).zip(told).filter_map(|(position, roll)| Some((position, (*roll)?))) {
        engine.state.captures.push(&mut rolls, Capture::Roll(position), roll);
    }
    rolls
}
