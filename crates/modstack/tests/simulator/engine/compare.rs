//! Reads a world and holds what it says against the model.

use modstack::{Application, Event, Hit};

use super::{Handles, Subject, fixed, place_of};
use crate::action::{Id, entity_name};
use crate::content::names::{ATTRIBUTES, TAGS};
use crate::fixed::Fixed;
use crate::model::{self, Model};

/// Panics, naming the world and the thing, unless the engine's answer is the model's.
macro_rules! agree {
    ($subject:expr, $engine:expr, $model:expr, $($thing:tt)*) => {
        match (&$engine, &$model) {
            (engine, model) => assert!(
                engine == model,
                "{}: the {} world has {engine:?}, the model {model:?}", format_args!($($thing)*), $subject.name
            ),
        }
    };
}
pub(crate) use agree;

#[derive(Debug, PartialEq)]
struct Seen {
    effect: usize,
    source: Option<Id>,
    level: Fixed,
    stacks: u32,
    remaining: Option<Fixed>,
    inhibited: bool,
    held: bool,
    absorb: Option<Fixed>,
    variables: Vec<Fixed>,
}

impl Subject {
    pub fn compare_all(&self, model: &Model, handles: &mut Handles) {
        agree!(self, fixed(self.world.now()), model.now, "the time");
        agree!(self, self.world.entities().count() + 1, model.living.len(), "the number of entities");
        for &entity in &model.living {
            self.compare_instances(model, handles, entity);
            (0..TAGS.len()).for_each(|tag| self.compare_tag(model, handles, entity, tag));
            (0..ATTRIBUTES.len())
                .for_each(|attribute| self.compare_attribute(model, handles, entity, attribute));
        }
        agree!(
            self,
            self.world.next_timer().map(fixed),
            model.next_timer().map(|timer| timer.0),
            "the next timer"
        );
    }

    pub fn compare_attribute(&self, model: &Model, handles: &Handles, id: Id, attribute: usize) {
        let (entity, read, name) =
            (handles.entities[id], self.ids.attributes[attribute], ATTRIBUTES[attribute]);
        let (value, base) = (self.world.value(entity, read).unwrap(), self.world.base(entity, read).unwrap());
        agree!(self, fixed(base), model.base(id, attribute, None), "base({}.{name})", entity_name(id));
        let explanation = || self.world.explain(entity, read).unwrap();
        agree!(
            self,
            fixed(value),
            model.value(id, attribute, None),
            "{}\n{}.{name}",
            explanation(),
            entity_name(id)
        );
    }

    pub fn compare_in_hit(
        &self,
        model: &Model,
        handles: &Handles,
        id: Id,
        attribute: usize,
        hit: model::Hit,
    ) {
        let (entity, read) = (handles.entities[id], self.ids.attributes[attribute]);
        let value = fixed(self.world.value_for_hit(entity, read, &self.hit(hit, handles)).unwrap());
        let expected = model.value(id, attribute, Some(hit));
        agree!(self, value, expected, "{}.{} with {hit:?}", entity_name(id), ATTRIBUTES[attribute]);
    }

    pub fn compare_tag(&self, model: &Model, handles: &Handles, id: Id, tag: usize) {
        let count = self.world.tag_count(handles.entities[id], self.ids.tags[tag]).unwrap();
        agree!(self, count, model.tag_count(id, tag), "{}.count({})", entity_name(id), TAGS[tag]);
    }

    /// Also learns the handles of instances that follow-ups have made.
    fn compare_instances(&self, model: &Model, handles: &mut Handles, id: Id) {
        let mut actives = self.world.effects(handles.entities[id]).unwrap();
        for instance in model.instances_on(id) {
            let Some(effect) = instance.cast.effect.name else { continue };
            let expected = Seen {
                effect,
                source: instance.cast.source,
                level: instance.cast.level,
                stacks: instance.count(),
                remaining: instance.ends().map(|ends| ends.minus(model.now)),
                inhibited: instance.inhibited,
                held: instance.held_by.is_some(),
                absorb: instance.absorb,
                variables: instance
                    .cast
                    .effect
                    .variables
                    .iter()
                    .flat_map(|_| instance.cast.variables)
                    .collect(),
            };
            let active = actives.next();
            let seen = active.as_ref().map(|active| Seen {
                effect: place_of(&self.ids.effects, active.effect),
                source: active.source.map(|source| handles.id(source)),
                level: fixed(active.level),
                stacks: active.stacks,
                remaining: active.remaining.map(fixed),
                inhibited: active.inhibited,
                held: active.held,
                absorb: active.absorb.map(fixed),
                variables: self
                    .world
                    .variables(active.handle)
                    .unwrap()
                    .map(|(_, value)| fixed(value))
                    .collect(),
            });
            agree!(self, seen, Some(expected), "h{} on {}", instance.age, entity_name(id));
            let handle = active.expect("it was seen").handle;
            agree!(
                self,
                handle,
                *handles.instances.entry(instance.age).or_insert(handle),
                "h{}",
                instance.age
            );
        }
        let extra = actives.next();
        assert!(extra.is_none(), "the {} world has {extra:?}, and the model does not", self.name);
    }

    /// What seldom changes: links, items, titles and abilities.
    pub fn compare_belongings(&self, model: &Model, handles: &Handles) {
        for &id in &model.living {
            let (entity, body, name) = (handles.entities[id], &model.bodies[id], entity_name(id));
            for (&relation, parent) in self.ids.relations.iter().zip(body.parents) {
                let linked = self.world.parent(entity, relation).unwrap();
                agree!(self, linked.map(|parent| handles.id(parent)), parent, "a parent of {name}");
            }
            for (index, &set) in self.ids.sets.iter().enumerate() {
                let pieces = self.world.pieces_worn(entity, set).unwrap();
                agree!(self, pieces as usize, model.pieces_worn(id, index), "the pieces that {name} wears");
            }
            self.compare_abilities(model, handles, id, None);
            let title = self.world.title(entity).unwrap().map(|title| place_of(&self.ids.titles, title));
            agree!(self, title, body.title, "the title of {name}");
        }
        self.compare_copies(model, handles);
    }

    /// A draw too many or too few would otherwise show only much later, if at all.
    pub fn compare_draws(&self, model: &Model, handles: &Handles) {
        let probe = Application::of(self.world.rules().effect("ShowsNextDraw").unwrap());
        for &id in &model.living {
            // A trigger that hears of the probe may spend the draws of others.
            let mut copy = self.world.clone();
            copy.apply(&probe, handles.entities[id]).unwrap();
            let drawn = copy.drain_events().find_map(|event| match event {
                Event::CueFired { amount, .. } => Some(fixed(amount)),
                _ => None,
            });
            agree!(self, drawn, Some(model.next_random(id)), "the next draw of {}", entity_name(id));
        }
    }

    /// Compares a value, plain or in a hit, and checks that its explanation adds up to it.
    pub fn compare_explained(
        &self,
        model: &Model,
        handles: &Handles,
        id: Id,
        attribute: usize,
        hit: Option<model::Hit>,
    ) {
        let (entity, read) = (handles.entities[id], self.ids.attributes[attribute]);
        let (value, explanation) = match hit.map(|hit| self.hit(hit, handles)) {
            Some(hit) => {
                (self.world.value_for_hit(entity, read, &hit), self.world.explain_for_hit(entity, read, &hit))
            }
            None => (self.world.value(entity, read), self.world.explain(entity, read)),
        };
        let (expected, explanation) = (model.value(id, attribute, hit), explanation.unwrap());
        let name = format_args!("{}.{} with {hit:?}", entity_name(id), ATTRIBUTES[attribute]);
        agree!(self, fixed(value.unwrap()), expected, "{explanation}\n{name}");
        agree!(self, fixed(explanation.value), expected, "{explanation}\nthe explained value of {name}");
        let changes = || explanation.lines.iter().map(|line| fixed(line.change));
        // A change from one end of the range to the other is too large to be a number.
        if changes().all(|change| change.wide().abs() < Fixed::LARGEST.wide()) {
            let total = fixed(explanation.base).wide() + changes().map(Fixed::wide).sum::<i128>();
            agree!(self, total, expected.wide(), "{explanation}\nbase plus changes of {name}");
        }
    }

    fn hit(&self, hit: model::Hit, handles: &Handles) -> Hit {
        let built =
            hit.effect.into_iter().fold(Hit::new(), |built, effect| built.effect(self.ids.effects[effect]));
        let built = hit.tags.iter().fold(built, |built, tag| built.tag(self.ids.tags[tag]));
        let built =
            hit.source.into_iter().fold(built, |built, source| built.source(handles.entities[source]));
        hit.target.into_iter().fold(built, |built, target| built.target(handles.entities[target]))
    }
}
