//! Holds the events and statuses of abilities against the model.

use modstack::Event;

use super::compare::agree;
use super::{Handles, Ids, Subject, ending, fixed, place_of};
use crate::action::{Happening, Id, OfAbility, entity_name};
use crate::content::names;
use crate::model::{Model, Status};

impl Ids {
    pub(super) fn happening_of_ability(&self, event: Event, handles: &Handles) -> Option<Happening> {
        let (ability_of, effect_of) = (|id| place_of(&self.abilities, id), |id| place_of(&self.effects, id));
        let news = match event {
            Event::CastStarted { ability, duration, context, .. } => {
                OfAbility::CastStarted { ability: ability_of(ability), duration: fixed(duration), context }
            }
            Event::CastFinished { ability, context, .. } => {
                OfAbility::CastFinished { ability: ability_of(ability), context }
            }
            Event::CastInterrupted { ability, reason, context, .. } => {
                OfAbility::CastInterrupted { ability: ability_of(ability), reason: ending(reason), context }
            }
            Event::ChargeRegained { ability, charges, .. } => {
                OfAbility::ChargeRegained { ability: ability_of(ability), charges }
            }
            Event::EffectPrepared { effect, context, .. } => {
                OfAbility::Prepared { effect: effect_of(effect), context }
            }
            Event::PreparedExpired { effect, .. } => OfAbility::Released { effect: effect_of(effect) },
            _ => return None,
        };
        Some(Happening::Ability(handles.id(event.entity()?), news))
    }
}

impl Handles {
    /// Notes the effects that these events hand to the game.
    pub fn learn_shots(&mut self, events: Vec<Event>) {
        for event in events {
            if let Event::EffectPrepared { handle, .. } = event {
                self.prepared.push(handle);
            }
        }
    }
}

impl Subject {
    pub fn compare_abilities(&self, model: &Model, handles: &Handles, user: Id, target: Option<Id>) {
        let (entity, aim) = (handles.entities[user], target.map(|target| handles.entities[target]));
        for (index, &ability) in self.ids.abilities.iter().enumerate() {
            let status = self.world.ability_status(entity, ability, aim).unwrap();
            let costs = self.world.ability_costs(entity, ability, aim).unwrap();
            let status = Status {
                refusal: status.refusal.map(|kind| kind.as_str()),
                level: fixed(status.level),
                costs: costs
                    .map(|(pool, cost)| (place_of(&self.ids.attributes, pool), fixed(cost)))
                    .collect(),
                cooldown: fixed(status.cooldown),
                total_cooldown: fixed(status.total_cooldown),
                charges: status.charges,
                most_charges: status.max_charges,
                cast: status.cast.map(|cast| (fixed(cast.remaining), cast.context)),
            };
            let name = format_args!("{} of {} on {target:?}", names::ability(index), entity_name(user));
            agree!(self, status, model.status(user, index, target), "the status of {name}");
        }
    }
}
