//! Finds the loadouts with which a formula is largest.

mod climb;
mod exhaustive;
mod fitting;
mod ranking;
mod report;
mod wardrobe;

use modstack::{Entity, Num};

pub use report::Report;

use crate::output::{BadInput, Outcome};
use crate::scenario::{Sort, Stage};
use fitting::{Fitting, Goal};
use wardrobe::Wardrobe;

pub const DEFAULT_TRIES: u64 = 2_000_000;
pub const MOST_TRIES: u64 = 10_000_000_000;

pub struct Search<'a> {
    /// The name of the entity that is dressed.
    pub wearer: &'a str,
    pub maximise: &'a str,
    pub keep: &'a [String],
    pub stock: Stock,
    /// With more loadouts than this, not all are tried.
    pub tries: u64,
    pub seed: u64,
    /// How many loadouts to give.
    pub top: usize,
}

/// What there is to choose from.
#[derive(Clone, Copy)]
pub enum Stock {
    /// Every item and title, with all rolls at this quality.
    Content { quality: Num },
    /// The wearer's own copies, and the titles that it has unlocked.
    Owned,
}

/// Is told of the tries that are planned, and of those done. It is called on several threads.
pub trait Progress: Sync {
    fn plan(&self, tries: u64);
    fn advance(&self, tries: u64);
}

impl Progress for () {
    fn plan(&self, _: u64) {}
    fn advance(&self, _: u64) {}
}

impl Search<'_> {
    /// Uses the threads of the current rayon pool. Their number does not change the result.
    pub fn run(&self, stage: &Stage, progress: &dyn Progress) -> Outcome<Report> {
        let wearer = self.find_wearer(stage)?;
        let goal = Goal::parse(stage, self)?;
        let mut bare = stage.world.clone();
        let wardrobe = Wardrobe::new(&mut bare, wearer, self.stock)?;
        let fitting = Fitting::new(bare, wearer, &wardrobe, &goal);

        let count = wardrobe.count();
        let is_exhaustive = count <= self.tries as f64;
        let ranking = match is_exhaustive {
            true => exhaustive::try_all(&fitting, self.top, progress),
            false => climb::search(&fitting, self, progress),
        };
        Report::new(self, fitting, ranking, is_exhaustive)
    }

    fn find_wearer(&self, stage: &Stage) -> Outcome<Entity> {
        let slot = stage.names.find(Sort::Entity, self.wearer).map_err(BadInput::new)?;
        stage.entity(slot).map_err(|refusal| BadInput::new(refusal.message))
    }
}
