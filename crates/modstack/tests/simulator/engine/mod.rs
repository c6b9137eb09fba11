//! The engine's side: a world, and the translation between the model's numbering and its ids and handles.

mod abilities;
mod batch;
mod calls;
pub mod compare;
mod loot;

use std::collections::BTreeMap;

use modstack::*;

use crate::action::{Age, Ending, Happening, Id, Made};
use crate::content::Content;
use crate::content::names::{self, ARGS, ATTRIBUTES, RELATIONS, TAGS};
use crate::fixed::Fixed;
use crate::model::MaskBits;

/// A world under test.
#[derive(Clone)]
pub struct Subject {
    pub name: &'static str,
    pub world: World,
    pub ids: Ids,
}

#[derive(Clone)]
pub struct Ids {
    pub attributes: Vec<AttributeId>,
    pub tags: Vec<TagId>,
    relations: Vec<RelationId>,
    args: Vec<ArgId>,
    groups: Vec<GroupId>,
    kinds: Vec<KindId>,
    effects: Vec<EffectId>,
    items: Vec<ItemId>,
    affixes: Vec<AffixId>,
    pools: Vec<AffixPoolId>,
    sets: Vec<SetId>,
    titles: Vec<TitleId>,
    abilities: Vec<AbilityId>,
}

/// The same for every world that has had the same actions.
#[derive(Default)]
pub struct Handles {
    pub entities: Vec<Entity>,
    pub instances: BTreeMap<Age, EffectHandle>,
    pub modifiers: BTreeMap<Age, ModifierHandle>,
    prepared: Vec<PreparedHandle>,
    pub copies: Vec<ItemHandle>,
}

pub fn num(number: Fixed) -> Num {
    Num::from_raw(number.0)
}

pub fn fixed(number: Num) -> Fixed {
    Fixed(number.raw())
}

pub fn place_of<T: PartialEq>(list: &[T], wanted: T) -> usize {
    list.iter()
        .position(|entry| *entry == wanted)
        .expect("the engine names something that the model never made")
}

impl Ids {
    pub fn new(rules: &Rules, content: &Content) -> Ids {
        fn named<I: modstack::Id>(rules: &Rules, names: &[&str]) -> Vec<I> {
            names.iter().map(|name| rules.id(name).unwrap()).collect()
        }
        fn numbered<I: modstack::Id, T>(rules: &Rules, all: &[T], name: fn(usize) -> String) -> Vec<I> {
            (0..all.len()).map(|index| rules.id(&name(index)).unwrap()).collect()
        }
        Ids {
            attributes: named(rules, &ATTRIBUTES),
            tags: named(rules, &TAGS),
            relations: named(rules, &RELATIONS),
            args: named(rules, &ARGS),
            groups: numbered(rules, &content.groups, names::group),
            kinds: numbered(rules, &content.kinds, names::kind),
            effects: numbered(rules, &content.effects, names::effect),
            items: numbered(rules, &content.items, names::item),
            affixes: numbered(rules, &content.affixes, names::affix),
            pools: if content.has_loot() { named(rules, &names::POOLS) } else { vec![] },
            sets: numbered(rules, &content.sets, names::set),
            titles: numbered(rules, &content.titles, names::title),
            abilities: numbered(rules, &content.abilities, names::ability),
        }
    }

    pub fn mask_bits(&self) -> MaskBits {
        MaskBits {
            attributes: self.attributes.iter().map(|id| id.to_bits() % 64).collect(),
            tags: self.tags.iter().map(|id| id.to_bits() % 64).collect(),
        }
    }
}

impl Handles {
    /// Notes a new handle, or checks one that is known. False if the reply is not what the model made.
    pub fn learn(&mut self, made: Made, reply: Outcome) -> bool {
        fn add<T: PartialEq>(list: &mut Vec<T>, handle: T) -> bool {
            let is_new = !list.contains(&handle);
            list.push(handle);
            is_new
        }
        match (made, reply) {
            (Made::Nothing, Outcome::Done) => true,
            (Made::Entity(_), Outcome::Entity(entity)) => add(&mut self.entities, entity),
            (Made::Instance(age), Outcome::Effect(handle)) => {
                *self.instances.entry(age).or_insert(handle) == handle
            }
            (Made::Modifier(age), Outcome::Modifier(handle)) => self.modifiers.insert(age, handle).is_none(),
            (Made::Prepared(_), Outcome::Prepared(handle)) => add(&mut self.prepared, handle),
            (Made::Copy(_), Outcome::Item(handle)) => add(&mut self.copies, handle),
            (Made::Replaced(copy), Outcome::Item(handle)) => self.copies[copy] == handle,
            (Made::Count(expected), Outcome::Count(count)) => expected == count,
            _ => false,
        }
    }

    pub fn id(&self, entity: Entity) -> Id {
        place_of(&self.entities, entity)
    }
}

impl Subject {
    pub fn validate(&self) {
        self.world.validate().unwrap_or_else(|error| panic!("the {} world is unsound: {error}", self.name));
    }

    pub fn new(name: &'static str, world: World, content: &Content) -> Subject {
        Subject { name, ids: Ids::new(world.rules(), content), world }
    }

    /// Drains the events. Each also goes to `hear` as it is, since it may say more than the model predicts.
    pub fn happenings(&mut self, handles: &Handles, mut hear: impl FnMut(Event)) -> Vec<Happening> {
        let ids = &self.ids;
        let translate = |event| {
            hear(event);
            let id = |entity| handles.id(entity);
            Some(match event {
                Event::EffectApplied { entity: target, effect, .. } => {
                    Happening::Applied { target: id(target), effect: place_of(&ids.effects, effect) }
                }
                Event::EffectEnded { entity: target, effect, reason, .. } => Happening::Ended {
                    target: id(target),
                    effect: place_of(&ids.effects, effect),
                    reason: ending(reason),
                },
                Event::CueFired { cue, entity: target, source, amount, .. } => Happening::Cue {
                    tag: place_of(&ids.tags, cue),
                    target: id(target),
                    source: source.map(id),
                    amount: fixed(amount),
                },
                Event::AmountPassed { entity, attribute, amount, absorbed, .. } => Happening::Passed {
                    entity: id(entity),
                    attribute: place_of(&ids.attributes, attribute),
                    amount: fixed(amount),
                    absorbed: fixed(absorbed),
                },
                Event::Depleted { entity, attribute, source, .. } => Happening::Depleted {
                    entity: id(entity),
                    attribute: place_of(&ids.attributes, attribute),
                    source: source.map(id),
                },
                Event::Fault(_) => Happening::Fault,
                _ => ids.happening_of_ability(event, handles)?,
            })
        };
        self.world.drain_events().filter_map(translate).collect()
    }
}

fn ending(reason: EndReason) -> Ending {
    match reason {
        EndReason::Expired => Ending::Expired,
        EndReason::Removed => Ending::Removed,
        EndReason::Dispelled => Ending::Dispelled,
        EndReason::Until => Ending::Until,
        EndReason::Absorbed => Ending::Absorbed,
        EndReason::Overflow => Ending::Overflow,
        EndReason::Origin => Ending::Origin,
        EndReason::Unequipped => Ending::Unequipped,
        EndReason::Despawned => Ending::Despawned,
        _ => panic!("the model does not know the reason {reason:?}"),
    }
}
