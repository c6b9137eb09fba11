//! A seeded search. Each climb starts from a random loadout, and changes one piece at a time while that helps.
//!
//! A set's bonus is out of reach of single changes, so most climbs start in as much of one or two sets as fits.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fastrand::Rng;
use modstack::{Num, SetId};
use rayon::prelude::*;

use super::fitting::{Fitting, Unfit};
use super::ranking::{Ranking, bulk};
use super::wardrobe::Loadout;
use super::{Progress, Search};

/// About how often a climb goes through all the single changes.
const PASSES: u64 = 4;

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
            let start = climb.start(&sets);
            climb.ascend(start);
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
        let Fitting { goal, world, .. } = &*self.fitting;
        let (is_wearable, broken, value) = match score {
            Ok(value) => (true, 0, Some(value)),
            Err(Unfit::Unwearable) => (false, 0, None),
            Err(_) => (true, self.fitting.broken_conditions(), goal.value(world).ok()),
        };
        self.ranking.add(loadout, score);
        // While a condition is broken, value must not lead away from it: any change that is no worse will do.
        match broken {
            0 => (is_wearable, Reverse(0), value, Reverse(bulk(loadout).0)),
            _ => (is_wearable, Reverse(broken), None, Reverse(0)),
        }
    }

    fn ascend(&mut self, mut loadout: Loadout) {
        let (wardrobe, mut height) = (self.fitting.wardrobe, self.height(&loadout));
        let (first, mut unchanged) = (self.below(wardrobe.places()), 0);
        for place in (0..wardrobe.places()).cycle().skip(first) {
            if unchanged == wardrobe.places() {
                break;
            }
            unchanged += 1;
            let before = loadout.clone();
            for pick in (0..=wardrobe.rack(place).pieces.len() as u32).filter(|&pick| pick != before[place]) {
                let mut changed = before.clone();
                if wardrobe.change(&mut changed, place, pick) {
                    let reached = self.height(&changed);
                    if reached > height {
                        (loadout, height, unchanged) = (changed, reached, 0);
                    }
                }
            }
        }
    }
}
