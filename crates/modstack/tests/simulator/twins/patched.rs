//! Copies of the first world that meet edited content. The model cannot follow them, so they are held to what is
//! true of every world.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use modstack::*;

use super::{Step, Twin, trader};
use crate::chaos::Chaos;
use crate::content::{Content, Role};
use crate::coverage::{Coverage, Feature};
use crate::dice::Dice;
use crate::generate::{self, edits};
use crate::message_of;

/// Edited content may run away, and nothing here gives up as the model does.
const WORK: u64 = 3_000;
const TIMERS: u64 = 20;

pub struct Patched {
    dice: Dice,
    donor: Option<Rc<Content>>,
}

fn blank(rules: &Rules) -> World {
    World::builder(rules).work_limit(WORK).event_limit(1 << 20).build().unwrap()
}

fn opened(rules: &Rules, save: &[u8], misfits: Misfits) -> (World, LoadReport) {
    let mut world = blank(rules);
    let report = world.load(save, misfits).unwrap_or_else(|error| panic!("a save does not open: {error}"));
    (world, report)
}

fn expect_sound(world: &World, after: &str) {
    world.validate().unwrap_or_else(|error| panic!("after {after}, {error}"));
    let save = world.save();
    let (again, _) = opened(world.rules(), &save, Misfits::Refuse);
    assert_eq!(again.diff(world), None, "after {after}, a world's own save opens changed");
    assert!(again.save() == save, "after {after}, a world's own save is written otherwise");
}

fn defaults(content: &Content) -> impl PartialEq + use<> {
    let stored = |role: &Role| if let Role::Stored(base) = role { Some(*base) } else { None };
    let of_kinds: Vec<_> = content.kinds.iter().map(|kind| (kind.extends, kind.bases.clone())).collect();
    (content.attributes.iter().map(|it| stored(&it.role)).collect::<Vec<_>>(), of_kinds)
}

/// Every value and tag.
fn appearance(world: &World) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let values = |entity| Vec::from_iter(world.rules().ids().map(|id| world.value(entity, id).unwrap()));
    world.entities().chain([Entity::GLOBAL]).map(|it| (values(it), world.tags(it).unwrap())).collect()
}

impl Patched {
    pub fn new(dice: &mut Dice) -> Patched {
        Patched { dice: Dice::new(dice.bits()), donor: None }
    }

    /// Mostly a few edits; sometimes other content altogether, under the same names.
    fn patch(&mut self, content: &Content) -> (Content, Rules) {
        let dice = &mut self.dice;
        let donor = self.donor.get_or_insert_with(|| generate::with_attributes_of(dice, content));
        loop {
            let new = match dice.below(20) {
                0 => Content::clone(&generate::content(dice)),
                1 => Content::clone(donor),
                _ => edits::edited(dice, content, donor),
            };
            if let Ok(rules) = Rules::parse(&new.to_string()) {
                return (new, rules);
            }
        }
    }

    fn reorder(old: &World, rules: &Rules, seen: &Coverage) {
        seen.saw(Feature::Reordered);
        let (mut world, _) = opened(rules, &old.save(), Misfits::Refuse);
        assert_eq!(world.drain_events().collect::<Vec<_>>(), [], "a reordering raises events");
        assert_eq!(appearance(&world), appearance(old), "a reordering shows");
        world.validate().unwrap();
        world.reload(old.rules(), Misfits::Refuse).unwrap();
        assert_eq!(world.diff(old), None, "a reordering and its undoing leave a trace");
    }

    fn meet(&mut self, old: &World, rules: &Rules, has_same_defaults: bool, seen: &Coverage) {
        seen.saw(Feature::Patched);
        let save = old.save();
        let (mut loaded, report) = opened(rules, &save, Misfits::Drop);
        expect_sound(&loaded, "a load");
        let said = report.to_string();
        seen.saw_if(said.contains("cannot stay"), Feature::PatchClosedCycle);
        seen.saw_if(said.contains("is taken off"), Feature::PatchTookGearOff);
        let refusal = blank(rules).load(&save, Misfits::Refuse).err().map(|error| error.kind());
        assert_eq!(refusal, (!said.is_empty()).then_some(ErrorKind::Incompatible));

        let (mut reloaded, _) = opened(old.rules(), &save, Misfits::Refuse);
        reloaded.reload(rules, Misfits::Drop).unwrap();
        expect_sound(&reloaded, "a reload");
        // An entity that loses its kind loses its kind's defaults.
        if has_same_defaults && !said.contains("the kind") {
            seen.saw(Feature::LoadMatchedReload);
            assert_eq!(reloaded.diff(&loaded), None, "a reload differs from a load");
        }

        if let Some(entity) = self.dice.among(old.entities().collect::<Vec<_>>().into_iter()) {
            self.log_in(&mut loaded, &old.export(entity).unwrap(), seen);
        }
        seen.saw_if(trader::mail(&mut self.dice, old, &mut loaded), Feature::ItemImportedAfterPatch);
        self.spawn_linked(&mut loaded, seen);
        self.play_on(&mut loaded);
    }

    fn parents(&mut self, world: &World) -> Vec<(RelationId, Entity)> {
        let all: Vec<_> = world.entities().chain([Entity::GLOBAL]).collect();
        world.rules().ids().filter_map(|by| self.dice.maybe(40, |dice| (by, dice.pick(&all)))).collect()
    }

    fn log_in(&mut self, world: &mut World, exported: &[u8], seen: &Coverage) {
        let (parents, before) = (self.parents(world), world.state_hash());
        match world.import_linked(exported, &parents, Misfits::Drop) {
            Ok(_) => seen.saw(if parents.is_empty() { Feature::Imported } else { Feature::ImportedLinked }),
            Err(error) => {
                assert!(error.kind() == ErrorKind::Cycle && !parents.is_empty(), "an import fails: {error}");
                assert_eq!(world.state_hash(), before, "a refused import changed the world");
            }
        }
        expect_sound(world, "an import");
    }

    fn spawn_linked(&mut self, world: &mut World, seen: &Coverage) {
        let kind = self.dice.among(world.rules().ids::<KindId>().collect::<Vec<_>>().into_iter());
        let (spawn, parents) = (kind.map_or(Spawn::any(), Spawn::of), self.parents(world));
        let before = world.state_hash();
        match world.spawn_linked(spawn, &parents) {
            Ok(child) => {
                seen.saw(Feature::SpawnedLinked);
                parents.iter().for_each(|&(by, it)| assert_eq!(world.parent(child, by).unwrap(), Some(it)));
            }
            Err(error) => assert_eq!((error.kind(), world.state_hash()), (ErrorKind::Cycle, before)),
        }
        world.validate().unwrap_or_else(|error| panic!("after a spawn with parents, {error}"));
    }

    fn play_on(&mut self, world: &mut World) {
        let mut chaos = Chaos::new(self.dice.bits(), 6);
        _ = world.advance_until(world.now() + Num::ONE, TIMERS);
        for _ in 0..12 {
            let command = match chaos.command(world) {
                Command::Advance { time } => {
                    Command::AdvanceUntil { time: world.now() + time, timer_limit: TIMERS }
                }
                command => command,
            };
            world.execute(&command).into_iter().for_each(|outcome| chaos.remember(outcome));
            if let Some(craft) = self.dice.maybe(40, |dice| trader::craft(dice, world)).flatten() {
                _ = world.execute(&craft);
            }
        }
        expect_sound(world, "playing on");
    }
}

impl Twin for Patched {
    fn follow(&mut self, step: &mut Step) {
        let (old, content) = (&step.first.world, &*step.model.content);
        step.seen.saw(Feature::StepBesideEdits);
        let (new, rules, is_reordering) = match self.dice.below(200) {
            0 => {
                let new = edits::reordered(&mut self.dice, content);
                let rules = Rules::parse(&new.to_string()).unwrap();
                (new, rules, true)
            }
            1..4 => {
                let (new, rules) = self.patch(content);
                (new, rules, false)
            }
            _ => return,
        };
        let check = || match is_reordering {
            true => Patched::reorder(old, &rules, step.seen),
            false => self.meet(old, &rules, defaults(&new) == defaults(content), step.seen),
        };
        catch_unwind(AssertUnwindSafe(check))
            .unwrap_or_else(|panic| panic!("with the content changed to\n{new}\n{}", message_of(&*panic)));
    }
}
