//! A world that is forever rewound, saved, reloaded and asked what if, none of which may leave a trace.

use std::panic::{AssertUnwindSafe, catch_unwind};

use modstack::{Entity, Misfits, Num, Rules, Snapshot, World};

use super::{Step, Twin, builder};
use crate::action::{Action, BareModifier, GLOBAL};
use crate::content::Content;
use crate::content::names::ATTRIBUTES;
use crate::coverage::Feature;
use crate::engine::{Ids, Subject, num};
use crate::fixed::Fixed;
use crate::generate::actions;
use crate::generate::reads::Batch;
use crate::message_of;
use crate::model::Model;

/// A name in each of the main tables, unused, that sorts first and so moves every other id.
const PADDING: &str = r#"
tags = ["Aaa"]
attributes.Aaa = 1
relations.aaa = {}
groups.Aaa = { weights = [1] }
kinds.aaa = {}
effects.Aaa = { duration = "arg(Aaa)" }
slots.Aaa = 1
items.Aaa = { slot = "Aaa" }
affixes.Aaa = { pool = "Aaa", family = "Aaa" }
titles.Aab = {}
abilities.Aaa = {}
"#;

pub struct Restless {
    subject: Subject,
    snapshot: Snapshot,
    is_padded: bool,
}

/// A few actions that will be undone, cut short before one that sets off runaway content.
struct Detour {
    actions: Vec<Action>,
    /// The model after them, if it can tell.
    model: Option<Model>,
    is_refused: bool,
}

fn detour(step: &mut Step) -> Detour {
    let (mut scout, mut actions, mut is_refused) = (step.model.scout(), vec![], false);
    for action in step.dice.several(1, 3, |dice| actions::action(dice, step.model, step.handles)) {
        is_refused |= scout.perform(&action).is_err();
        if scout.gave_up {
            break;
        }
        actions.push(action);
    }
    // A new entity's draws depend on a handle that the scout was not told.
    let can_tell = !scout.gave_up && scout.bodies.len() == step.model.bodies.len();
    Detour { actions, model: can_tell.then_some(scout), is_refused }
}

/// An action that puts the same caches out of date, with other numbers.
fn variation(action: &Action) -> Option<Action> {
    let mut varied = action.clone();
    match &mut varied {
        Action::AddModifier(_, BareModifier { magnitude: number, .. })
        | Action::SetBase { base: number, .. }
        | Action::AddBase { amount: number, .. } => *number = number.plus(Fixed::ONE),
        Action::AddTag { count, .. } => *count += 1,
        Action::Link { parent, .. } => *parent = GLOBAL,
        _ => return None,
    }
    Some(varied)
}

fn read_in_batches(world: &World, ids: &Ids) {
    let entities: Vec<_> = world.entities().chain([Entity::GLOBAL]).collect();
    let mut values = vec![Num::ZERO; entities.len()];
    ids.attributes.iter().for_each(|&attribute| world.values(&entities, attribute, &mut values).unwrap());
}

impl Restless {
    pub fn new(rules: &Rules, content: &Content) -> Restless {
        let subject = Subject::new("restless", builder(rules).build().unwrap(), content);
        Restless { subject, snapshot: Snapshot::default(), is_padded: false }
    }

    /// Goes astray for a few actions, reading as it goes, and comes back.
    fn rewind(&mut self, step: &mut Step) {
        step.seen.saw(Feature::Restore);
        self.subject.world.snapshot(&mut self.snapshot);
        for action in detour(step).actions {
            // Refused or not, it is undone.
            self.subject.call(&action, step.handles).ok();
            for &entity in &step.model.living {
                let attribute = step.dice.pick(&self.subject.ids.attributes);
                self.subject.world.value(step.handles.entities[entity], attribute).ok();
            }
        }
        self.subject.world.restore(&self.snapshot).unwrap();
    }

    /// Tries a few actions that never happen, and reads some values or all while they are in force.
    fn preview(&mut self, step: &mut Step) {
        let (Subject { world, ids, .. }, Detour { actions, model, is_refused }) =
            (&mut self.subject, detour(step));
        let commands: Vec<_> = actions.iter().map(|action| ids.command(action, step.handles)).collect();
        let batches = model.as_ref().map_or(vec![], |after| {
            step.dice.several(1, 4, |dice| Batch::of_a_change(dice, step.model, after))
        });
        let look = |world: &World| {
            if let Some(model) = &model {
                step.seen.saw(Feature::BatchInPreview);
                for batch in &batches {
                    batch.compare("previewed", world, ids, model, step.handles, step.seen);
                }
            }
            if step.dice.percent(50) {
                let reads = world
                    .entities()
                    .flat_map(|entity| ids.attributes.iter().map(move |&read| (entity, read)));
                reads.for_each(|(entity, read)| assert!(world.value(entity, read).is_ok()));
            }
        };
        // The failure's scenario lacks a detour, so a disagreement must name it.
        let result = catch_unwind(AssertUnwindSafe(|| world.preview(&commands, look)))
            .unwrap_or_else(|panic| panic!("{}\nin a preview of {actions:?}", message_of(&*panic)));
        assert!(
            model.is_none() || result.is_err() == is_refused,
            "a preview of {actions:?} gives {result:?}"
        );
        step.seen.saw_if(result.is_ok(), Feature::Preview);
        if step.dice.percent(50) {
            for batch in &batches {
                batch.compare("no longer previewed", world, ids, step.model, step.handles, step.seen);
            }
        }
    }

    /// Fills the caches after a variation of the coming action, and undoes it. If the real action then reuses
    /// the variation's stamps, those values pass for fresh.
    fn rehearse(&mut self, step: &mut Step, varied: &Action) {
        step.seen.saw(Feature::Rehearsal);
        let Subject { world, ids, .. } = &mut self.subject;
        let command = ids.command(varied, step.handles);
        if step.dice.percent(70) {
            world.preview(&[command], |world| read_in_batches(world, ids)).ok();
        } else {
            world.snapshot(&mut self.snapshot);
            world.execute(&command).ok();
            read_in_batches(world, ids);
            world.restore(&self.snapshot).unwrap();
            world.drain_events().for_each(drop);
        }
    }

    /// Asks about the action that is about to happen, whose outcome the model already shows.
    fn ask_what_if(&mut self, step: &mut Step) {
        let Subject { world, ids, .. } = &mut self.subject;
        let id = step.dice.pick(&step.model.living);
        let entity = step.handles.entities[id];
        if !world.contains(entity) {
            return;
        }
        let changes = match world.what_if(entity, &[ids.command(step.action, step.handles)]) {
            Ok(changes) => changes,
            Err(error) => {
                return assert_eq!(Err(error.kind()), step.result, "only `what_if` refuses: {error}");
            }
        };
        assert!(step.result.is_ok(), "`what_if` allows what is refused");
        step.seen.saw_if(!changes.is_empty(), Feature::WhatIf);
        for (index, &attribute) in ids.attributes.iter().enumerate() {
            let (before, after) =
                (world.value(entity, attribute).unwrap(), num(step.model.value(id, index, None)));
            let told = changes.iter().find(|change| change.attribute == attribute);
            let told = told.map(|change| (change.before, change.after));
            assert_eq!(
                told,
                (before != after).then_some((before, after)),
                "what `what_if` says of {}",
                ATTRIBUTES[index]
            );
        }
    }

    fn save_and_load(&mut self, step: &mut Step) {
        step.seen.saw(Feature::SaveAndLoad);
        let world = &mut self.subject.world;
        let bytes = world.save();
        if step.dice.percent(50) {
            *world = builder(world.rules()).build().unwrap();
        }
        world.load(&bytes, Misfits::Refuse).unwrap();
    }

    /// Compiles the content again, with the padding from then on if `pad`.
    fn reload(&mut self, step: &mut Step, pad: bool) {
        step.seen.saw(if pad && !self.is_padded { Feature::ReloadWithNewIds } else { Feature::Reload });
        self.is_padded |= pad;
        let rules = if self.is_padded {
            let files = modstack::Content::new().file("content.toml", step.model.content.to_string());
            files.file("padding.toml", PADDING).compile().unwrap()
        } else {
            step.first.world.rules().clone()
        };
        self.subject.world.reload(&rules, Misfits::Refuse).unwrap();
        self.subject.ids = Ids::new(&rules, &step.model.content);
    }
}

impl Twin for Restless {
    fn follow(&mut self, step: &mut Step) {
        if step.dice.percent(6) {
            self.ask_what_if(step);
        }
        let varied = variation(step.action).filter(|_| step.dice.percent(20));
        varied.iter().for_each(|varied| self.rehearse(step, varied));
        step.repeat(&mut self.subject, drop);
        if varied.is_some() {
            self.subject.compare_all(step.model, step.handles);
        }
        match step.dice.below(1000) {
            0..40 => self.rewind(step),
            40..60 => self.save_and_load(step),
            60..65 if !self.is_padded => self.reload(step, false),
            65 => self.reload(step, true),
            66..126 => self.preview(step),
            _ => return,
        }
        self.subject.world.drain_events().for_each(drop);
        if !self.is_padded {
            step.expect_same_hash(&self.subject);
        }
        if step.dice.percent(50) {
            self.subject.compare_all(step.model, step.handles);
            self.subject.compare_belongings(step.model, step.handles);
        }
    }
}
