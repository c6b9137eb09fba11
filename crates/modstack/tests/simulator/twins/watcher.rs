//! A world that is known only through its events, as a game's interface might know it.

use std::collections::BTreeSet;

use modstack::{AttributeId, EffectHandle, Entity, Event, Num, Rules, TagId};

use super::{Step, Twin, builder};
use crate::action::entity_name;
use crate::content::Content;
use crate::content::names::{ATTRIBUTES, TAGS};
use crate::coverage::Feature;
use crate::engine::compare::agree;
use crate::engine::{Subject, fixed, num, place_of};

const MOST_WATCHES: usize = 6;

pub struct Watcher {
    subject: Subject,
    told: Told,
}

/// What the events so far add up to.
#[derive(Default)]
struct Told {
    values: Vec<(Entity, AttributeId, Num)>,
    tags: BTreeSet<(Entity, TagId)>,
    cues: BTreeSet<(EffectHandle, TagId)>,
}

impl Watcher {
    pub fn new(rules: &Rules, content: &Content) -> Watcher {
        let world = builder(rules).trace(true).track_changes(true).build().unwrap();
        Watcher { subject: Subject::new("watched", world, content), told: Told::default() }
    }

    fn compare(&self, step: &Step) {
        let (subject, Step { model, handles, .. }) = (&self.subject, step);
        for &(entity, attribute, value) in &self.told.values {
            let (id, attribute) = (handles.id(entity), place_of(&subject.ids.attributes, attribute));
            let name = format_args!("{}.{} by its events", entity_name(id), ATTRIBUTES[attribute]);
            agree!(subject, fixed(value), model.value(id, attribute, None), "{name}");
        }
    }

    fn compare_tags_and_cues(&self, step: &Step) {
        let (subject, Step { model, handles, .. }) = (&self.subject, step);
        for &id in &model.living {
            for (index, &tag) in subject.ids.tags.iter().enumerate() {
                let told = self.told.tags.contains(&(handles.entities[id], tag));
                agree!(
                    subject,
                    told,
                    model.tag_count(id, index) > 0,
                    "{}.has({}) by its events",
                    entity_name(id),
                    TAGS[index]
                );
            }
        }
        let showing = model.instances.iter().filter(|instance| !instance.inhibited).flat_map(|instance| {
            instance
                .cast
                .effect
                .cues
                .iter()
                .map(|&cue| (handles.instances[&instance.age], subject.ids.tags[cue]))
        });
        agree!(subject, self.told.cues, showing.collect::<BTreeSet<_>>(), "the cues shown");
    }

    fn change_a_watch(&mut self, step: &mut Step) {
        let (world, values) = (&mut self.subject.world, &mut self.told.values);
        if values.len() == MOST_WATCHES {
            let (entity, attribute, _) = values.swap_remove(step.dice.below(MOST_WATCHES));
            return world.unwatch(entity, attribute).unwrap();
        }
        let (id, index) = (step.dice.pick(&step.model.living), step.dice.below(ATTRIBUTES.len()));
        let (entity, attribute) = (step.handles.entities[id], self.subject.ids.attributes[index]);
        if step.model.bodies[id].has[index]
            && !values.iter().any(|value| (value.0, value.1) == (entity, attribute))
        {
            world.watch(entity, attribute).unwrap();
            values.push((entity, attribute, num(step.model.value(id, index, None))));
        }
    }
}

impl Told {
    fn hear(&mut self, event: Event) {
        let makes_sense = match event {
            Event::ValueChanged { entity, attribute, before: from, after: to, .. } => {
                let watched = self.values.iter_mut().find(|value| (value.0, value.1) == (entity, attribute));
                from != to && watched.is_some_and(|watched| std::mem::replace(&mut watched.2, to) == from)
            }
            Event::TagGained { entity, tag, .. } => self.tags.insert((entity, tag)),
            Event::TagLost { entity, tag, .. } => self.tags.remove(&(entity, tag)),
            Event::CueShown { cue, handle, .. } => self.cues.insert((handle, cue)),
            Event::CueHidden { cue, handle, .. } => self.cues.remove(&(handle, cue)),
            _ => true,
        };
        assert!(makes_sense, "{event:?} does not follow from the events before it");
    }
}

impl Twin for Watcher {
    fn follow(&mut self, step: &mut Step) {
        step.repeat(&mut self.subject, |event| {
            step.seen.saw_if(matches!(event, Event::ValueChanged { .. }), Feature::WatchedChange);
            self.told.hear(event);
        });
        self.told.values.retain(|value| self.subject.world.contains(value.0));
        self.compare(step);
        if step.dice.percent(15) {
            self.compare_tags_and_cues(step);
            self.change_a_watch(step);
        }
    }
}
