//! Putting a loadout on, and scoring it.

use std::sync::Arc;

use modstack::{Entity, ItemHandle, Num, Snapshot, World};

use super::Search;
use super::wardrobe::{Piece, Wardrobe};
use crate::output::{BadInput, Outcome};
use crate::scenario::{Formula, Stage};

pub struct Goal<'a> {
    pub stage: &'a Stage<'a>,
    maximise: Formula,
    keep: Vec<Formula>,
}

/// Why a loadout does not count. Of two reasons, the greater tells more.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unfit {
    Unwearable,
    NotKept,
    NoValue(String),
}

impl<'a> Goal<'a> {
    pub fn parse(stage: &'a Stage<'a>, search: &Search) -> Outcome<Goal<'a>> {
        let parse = |flag, text| Formula::about(search.wearer, text, flag, stage).map_err(|it| vec![it]);
        let maximise = parse("--maximise", search.maximise)?;
        let keep: Vec<_> = search.keep.iter().map(|text| parse("--keep", text)).collect::<Result<_, _>>()?;
        if let Some(number) = keep.iter().find(|formula| !formula.query.is_condition()) {
            let text = number.query.text();
            return Err(BadInput::new(format!("what is kept must be a condition, such as `{text} >= 10`")));
        }
        Ok(Goal { stage, maximise, keep })
    }

    pub fn value(&self, world: &World) -> Result<Num, Unfit> {
        self.evaluate(world, &self.maximise)
    }

    fn score(&self, world: &World) -> Result<Num, Unfit> {
        for condition in &self.keep {
            if self.evaluate(world, condition)? == Num::ZERO {
                return Err(Unfit::NotKept);
            }
        }
        self.value(world)
    }

    fn evaluate(&self, world: &World, formula: &Formula) -> Result<Num, Unfit> {
        self.stage.evaluate_in(world, formula, &formula.query).map_err(|it| Unfit::NoValue(it.message))
    }
}

/// A world in which loadouts are tried. Each starts from a snapshot, since taking an item off does not undo all that
/// putting it on did.
#[derive(Clone)]
pub struct Fitting<'a> {
    pub wardrobe: &'a Wardrobe,
    pub goal: &'a Goal<'a>,
    pub world: World,
    wearer: Entity,
    bare: Arc<Mark>,
    /// Copies that were refused, and are tried again after the others.
    waiting: Vec<ItemHandle>,
    /// Whether something was refused for good.
    has_failed: bool,
}

/// A fitting part of the way through a loadout.
#[derive(Default)]
pub struct Mark {
    snapshot: Snapshot,
    waiting: Vec<ItemHandle>,
    has_failed: bool,
}

impl<'a> Fitting<'a> {
    pub fn new(bare: World, wearer: Entity, wardrobe: &'a Wardrobe, goal: &'a Goal<'a>) -> Fitting<'a> {
        let mut mark = Mark::default();
        bare.snapshot(&mut mark.snapshot);
        Fitting {
            wardrobe,
            goal,
            world: bare,
            wearer,
            bare: mark.into(),
            waiting: Vec::new(),
            has_failed: false,
        }
    }

    pub fn mark(&self, mark: &mut Mark) {
        self.world.snapshot(&mut mark.snapshot);
        mark.waiting.clone_from(&self.waiting);
        mark.has_failed = self.has_failed;
    }

    pub fn go_back(&mut self, mark: &Mark) {
        self.has_failed = self.world.restore(&mark.snapshot).is_err() || mark.has_failed;
        self.waiting.clone_from(&mark.waiting);
    }

    /// Starts again, and fills the first places with these picks.
    pub fn dress(&mut self, picks: &[u32]) {
        self.go_back(&self.bare.clone());
        picks.iter().enumerate().for_each(|(place, &pick)| self.put_on(place, pick));
    }

    pub fn put_on(&mut self, place: usize, pick: u32) {
        let Fitting { wardrobe, world, wearer, waiting, .. } = self;
        let mut equip = |world: &mut World, copy| waiting.extend(world.equip(copy).is_err().then_some(copy));
        let outcome = match wardrobe.piece(place, pick) {
            None if wardrobe.rack(place).slot.is_none() => world.choose_title(*wearer, None),
            None => Ok(()),
            Some(&Piece::Title(title)) => world.choose_title(*wearer, Some(title)),
            Some(Piece::New(_, new)) => world.give_item(&**new, *wearer).map(|copy| equip(world, copy)),
            Some(&Piece::Owned(_, copy)) => return equip(world, copy),
        };
        self.has_failed |= outcome.is_err();
    }

    /// Puts on what has waited, and scores the result.
    pub fn score(&mut self) -> Result<Num, Unfit> {
        while !self.has_failed && !self.waiting.is_empty() {
            let before = self.waiting.len();
            self.waiting.retain(|&copy| self.world.equip(copy).is_err());
            self.has_failed = self.waiting.len() == before;
        }
        if self.has_failed { Err(Unfit::Unwearable) } else { self.goal.score(&self.world) }
    }

    pub fn try_on(&mut self, loadout: &[u32]) -> Result<Num, Unfit> {
        self.dress(loadout);
        self.score()
    }

    /// How far a loadout that has just been scored is from what must be kept: its conditions that are false.
    pub fn broken_conditions(&self) -> usize {
        let holds = |condition| self.goal.evaluate(&self.world, condition).is_ok_and(|it| it != Num::ZERO);
        self.goal.keep.iter().filter(|condition| !holds(condition)).count()
    }
}
