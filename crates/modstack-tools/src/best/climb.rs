//! A seeded search. Each climb starts from a random loadout, and changes one piece at a time while that helps.
//!
//! A set's bonus is out of reach of single changes, so most climbs start in as much of one or two sets as fits. So is
//! a better piece that breaks a condition, so a climb that has stopped tries to make up for such a piece with another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fastrand::Rng;
use modstack::{Num, SetId};
use rayon::prelude::*;

use super::fitting::{Fitting, Unfit};
use super::ranking::{Ranking, bulk};
use super::wardrobe::{Loadout, Wardrobe};
use super::{Progress, Search};

/// About how often a climb goes through all the single changes.
const PASSES: u64 = 4;
/// How many of the changes that give more but break a condition it tries to make up for.
const TRADES: usize = 4;

/// Each place, with the picks that put a piece of one set there.
type SetPieces = BTreeMap<usize, Vec<u32>>;

/// Greater is better: that it can be worn, few broken conditions, its value, and few pieces.
type Height = (bool, Reverse<usize>, Option<Num>, Reverse<usize>);

pub fn search(fitting: &Fitting, search: &Search, progress: &dyn Progress) -> Ranking {
    let (wardrobe, sets) = (fitting.wardrobe, sets(fitting));
    let changes: u64 = (0..wardrobe.places()).map(|place| wardrobe.rack(place).pieces.len() as u64 + 1).sum();
    // A try here puts on a whole loadout, where trying all of them puts on about one piece for each.
    let tries = search.tries.div_ceil(wardrobe.places() as u64);
    let climbs = (tries / (PASSES * changes)).max(1);
    progress.plan(climbs * PASSES * changes);
    let rankings = (0..climbs).into_par_iter().map_init(
        || fitting.clone(),
        |fitting, index| {
            let random = Rng::with_seed(Rng::with_seed(search.seed).u64(..).wrapping_add(index)).fork();
            let mut climb = Climb { fitting, random, ranking: Ranking::new(search.top) };
            let mut start = Some(climb.start(&sets));
            while let Some(loadout) = start {
                let (top, height) = climb.ascend(loadout);
                start = climb.trade(&top, height);
            }
            progress.advance(PASSES * changes);
            climb.ranking
        },
    );
    rankings.reduce(|| Ranking::new(search.top), Ranking::merge)
}

fn sets(fitting: &Fitting) -> Vec<SetPieces> {
    let mut sets = BTreeMap::<SetId, SetPieces>::new();
    for place in 0..fitting.wardrobe.places() {
        for (pick, piece) in (1..).zip(&fitting.wardrobe.rack(place).pieces) {
            if let Some(set) = piece.item().and_then(|item| fitting.world.rules().set_of(item).ok()?) {
                sets.entry(set).or_default().entry(place).or_default().push(pick);
            }
        }
    }
    sets.into_values().collect()
}

struct Climb<'a, 'f> {
    fitting: &'a mut Fitting<'f>,
    random: Rng,
    ranking: Ranking,
}

impl Climb<'_, '_> {
    /// It draws only `u32`s, which are the same on every machine.
    fn below(&mut self, end: usize) -> usize {
        self.random.u32(..end as u32) as usize
    }

    fn start(&mut self, sets: &[SetPieces]) -> Loadout {
        let wardrobe = self.fitting.wardrobe;
        let mut wanted: Vec<_> = (0..wardrobe.places())
            .map(|place| self.below(wardrobe.rack(place).pieces.len() + 1) as u32)
            .collect();
        for _ in 0..if sets.is_empty() { 0 } else { self.below(3) } {
            for (&place, picks) in &sets[self.below(sets.len())] {
                wanted[place] = picks[self.below(picks.len())];
            }
        }
        let mut loadout = vec![0; wanted.len()];
        for (place, pick) in wanted.into_iter().enumerate() {
            wardrobe.change(&mut loadout, wardrobe.rack(place).places.end - 1, pick);
            // Several pieces that cannot be worn would leave no single change that helps.
            if self.fitting.try_on(&loadout) == Err(Unfit::Unwearable) {
                let rack = wardrobe.rack(place).places.clone();
                let found = rack.into_iter().find(|&place| loadout[place] == pick);
                found.into_iter().for_each(|place| _ = wardrobe.change(&mut loadout, place, 0));
            }
        }
        loadout
    }

    fn height(&mut self, loadout: &Loadout) -> Height {
        let score = self.fitting.try_on(loadout);
        let height = match score {
            Ok(value) => (true, Reverse(0), Some(value), Reverse(bulk(loadout).0)),
            Err(Unfit::Unwearable) => (false, Reverse(0), None, Reverse(bulk(loadout).0)),
            // While a condition is broken, neither value nor bulk may lead away from it.
            Err(_) => (true, Reverse(self.fitting.broken_conditions()), None, Reverse(0)),
        };
        self.ranking.add(loadout, score);
        height
    }

    fn ascend(&mut self, mut loadout: Loadout) -> (Loadout, Height) {
        let (wardrobe, mut height) = (self.fitting.wardrobe, self.height(&loadout));
        let (first, mut unchanged) = (self.below(wardrobe.places()), 0);
        for place in (0..wardrobe.places()).cycle().skip(first) {
            if unchanged == wardrobe.places() {
                break;
            }
            unchanged += 1;
            for changed in changes_at(wardrobe, &loadout.clone(), place) {
                let reached = self.height(&changed);
                if reached > height {
                    (loadout, height, unchanged) = (changed, reached, 0);
                }
            }
        }
        (loadout, height)
    }

    /// A higher loadout that is two changes from `top`, of which the first alone would break a condition.
    fn trade(&mut self, top: &Loadout, height: Height) -> Option<Loadout> {
        let (wardrobe, goal, value) = (self.fitting.wardrobe, self.fitting.goal, height.2?);
        let around = |loadout: &Loadout| {
            Vec::from_iter((0..wardrobe.places()).flat_map(|at| changes_at(wardrobe, loadout, at)))
        };
        let mut tempting = Vec::new();
        for changed in around(top) {
            if self.fitting.try_on(&changed) == Err(Unfit::NotKept) {
                let greater = goal.value(&self.fitting.world).ok().filter(|&reached| reached > value);
                tempting.extend(greater.map(|reached| (Reverse(reached), changed)));
            }
        }
        tempting.sort();
        let mut traded = tempting.iter().take(TRADES).flat_map(|(_, changed)| around(changed));
        traded.find(|loadout| self.height(loadout) > height)
    }
}

/// Each loadout that differs from this one in one place.
fn changes_at(wardrobe: &Wardrobe, loadout: &Loadout, place: usize) -> impl Iterator<Item = Loadout> {
    let picks = (0..=wardrobe.rack(place).pieces.len() as u32).filter(move |&pick| pick != loadout[place]);
    picks.filter_map(move |pick| {
        let mut changed = loadout.clone();
        wardrobe.change(&mut changed, place, pick).then_some(changed)
    })
}
