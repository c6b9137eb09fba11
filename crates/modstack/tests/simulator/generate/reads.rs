//! Random things to read.

use super::formulas::tag;
use crate::action::Id;
use crate::content::names::{ATTRIBUTES, RELATIONS};
use crate::dice::Dice;
use crate::model::{Hit, Model};

/// One attribute of many entities.
pub struct Batch {
    pub attribute: usize,
    /// May repeat an entity, or name one that is despawned.
    pub entities: Vec<Id>,
}

impl Batch {
    pub fn pick(dice: &mut Dice, model: &Model) -> Batch {
        let mut entities = vec![];
        for _ in 0..dice.below(4) + usize::from(dice.percent(97)) {
            let (one, relation) = (dice.pick(&model.living), dice.below(RELATIONS.len()));
            match (dice.below(4), model.bodies[one].parents[relation]) {
                (0, _) => entities.extend(&model.living),
                (_, Some(parent)) => entities.extend(model.children(parent, relation)),
                _ => entities.push(one),
            }
        }
        entities.extend(dice.maybe(5, |dice| dice.below(model.bodies.len())));
        if dice.percent(30) {
            dice.shuffle(&mut entities);
        }
        Batch { attribute: attribute(dice, model, false), entities }
    }

    /// Of an attribute in which the models differ, if there is one.
    pub fn of_a_change(dice: &mut Dice, before: &Model, after: &Model) -> Batch {
        let batch = Batch::pick(dice, after);
        let differs = |&of: &usize| {
            after.living.iter().any(|&id| before.value(id, of, None) != after.value(id, of, None))
        };
        Batch {
            attribute: dice.among((0..ATTRIBUTES.len()).filter(differs)).unwrap_or(batch.attribute),
            ..batch
        }
    }
}

/// Half of the time one that a modifier is on, with a hit's gate or without.
pub fn attribute(dice: &mut Dice, model: &Model, gated: bool) -> usize {
    let modifiers = model.instances.iter().flat_map(|instance| &instance.cast.effect.lasting);
    let modifier = dice.maybe(50, |dice| dice.among(modifiers.filter(|one| one.is_hit_gated() == gated)));
    modifier.flatten().map_or_else(|| dice.below(ATTRIBUTES.len()), |modifier| modifier.attribute)
}

pub fn hit(dice: &mut Dice, model: &Model) -> Hit {
    Hit {
        effect: dice.maybe(70, |dice| dice.below(model.content.effects.len())),
        tags: dice.maybe(50, tag).into_iter().collect(),
        source: dice.maybe(80, |dice| dice.pick(&model.living)),
        target: dice.maybe(80, |dice| dice.pick(&model.living)),
    }
}
