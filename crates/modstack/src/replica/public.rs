//! The effects and items that clients are told of, beside those of the entities that they own.

use serde::{Deserialize, Serialize};

use super::fact::{Fact, ItemFact};
use super::sight::Sight;
use crate::definitions::PublicItems;
use crate::index::*;
use crate::{ActiveEffect, EffectHandle, Entity, ItemCopy, Num, Replicate, Rules, World};

/// An instance as a buff bar shows it. It has nothing of its args, variables, absorb or magnitudes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "as in `ActiveEffect`")]
pub struct PublicEffectFact {
    pub(super) age: u64,
    pub effect: u32,
    pub source: Option<Entity>,
    pub level: Num,
    pub stacks: u32,
    /// With the duration of its latest application.
    timing: Option<(Ending, Num)>,
    pub inhibited: bool,
    pub held: bool,
}

/// Neither changes as time passes, so a running timer costs no update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    At(Num),
    /// It is paused, or counts raisings.
    After(Num),
}

impl PublicEffectFact {
    /// As [`World::effects`] gives it at `now`, with a handle that names nothing. It must [fit](Fact::fits).
    pub fn describe(&self, rules: &Rules, target: Entity, now: Num) -> ActiveEffect {
        let PublicEffectFact { effect, source, level, stacks, timing, inhibited, held, age: _ } = *self;
        let remaining = timing.map(|(ending, _)| match ending {
            Ending::At(end) => (end - now).max(Num::ZERO),
            Ending::After(left) => left,
        });
        ActiveEffect {
            handle: EffectHandle::from_bits(0),
            effect: rules.id_at(EffectIx::new(effect)),
            target,
            source,
            level,
            stacks,
            remaining,
            duration: timing.map(|(_, duration)| duration),
            inhibited,
            held,
            absorb: None,
            total_duration: remaining.max(timing.map(|(_, duration)| duration)),
            origin: None,
        }
    }

    /// Whether it is for the owner of its source alone.
    pub fn is_for_source(&self, rules: &Rules) -> bool {
        rules.defs().effects[EffectIx::new(self.effect)].replicate == Replicate::Involved
    }
}

impl ItemFact {
    /// As [`World::item`] gives it. It must [fit](Fact::fits).
    pub fn describe(&self, rules: &Rules, owner: Entity) -> ItemCopy {
        let ItemFact { handle, item, position, level, socket, .. } = *self;
        ItemCopy { handle, item: rules.id_at(ItemIx::new(item)), owner, position, level, socket }
    }
}

impl Sight {
    /// Adds each instance that any client but the owner may see. The server sifts them for each client.
    pub(super) fn add_public_effects(&self, world: &World, entity: EntityIx, facts: &mut Vec<Fact>) {
        let (plan, state, evaluator) = (self.rules.plan(), &world.state, world.evaluator());
        for (_, instance) in state.instances_on(entity) {
            if !matches!(plan.defs.effects[instance.effect].replicate, Replicate::All | Replicate::Involved) {
                continue;
            }
            let effect = &plan.effects[instance.effect];
            let ending = evaluator.time_left(instance).map(|left| match effect.is_off_time(instance) {
                true => Ending::After(left),
                false => Ending::At(world.now() + left),
            });
            facts.push(Fact::PublicEffect(Box::new(PublicEffectFact {
                age: instance.age,
                effect: instance.effect.get(),
                source: state.entities.optional_handle(instance.source),
                level: state.instances.details(instance).level,
                stacks: instance.stacks(),
                timing: ending.map(|ending| (ending, state.instances.duration(effect, instance))),
                inhibited: instance.is_inhibited(),
                held: instance.keeper.is_some(),
            })));
        }
    }

    pub(super) fn add_public_items(&self, world: &World, entity: EntityIx, facts: &mut Vec<Fact>) {
        let kind = world.state.entities[entity].kind;
        let public = kind.map_or(PublicItems::None, |kind| self.rules.defs().kinds[kind].public_items);
        if public != PublicItems::None {
            let items = world.gear.owned(entity);
            let shown = items.filter(|&(index, _)| public == PublicItems::All || world.gear.counts(index));
            facts.extend(shown.map(|(index, _)| Fact::Item(Box::new(self.item(world, index)))));
        }
    }
}
