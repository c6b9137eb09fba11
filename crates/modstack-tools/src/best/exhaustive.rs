//! Tries every loadout. Those that begin alike share the work of putting that beginning on.

use rayon::prelude::*;

use super::Progress;
use super::fitting::{Fitting, Mark};
use super::ranking::Ranking;
use super::wardrobe::{Loadout, Wardrobe};

/// Enough to keep threads evenly busy, and a progress bar moving.
const SHARES: usize = 512;

pub fn try_all(fitting: &Fitting, top: usize, progress: &dyn Progress) -> Ranking {
    progress.plan(fitting.wardrobe.count() as u64);
    let start = || (fitting.clone(), Vec::from_iter((0..fitting.wardrobe.places()).map(|_| Mark::default())));
    let shares =
        beginnings(fitting.wardrobe).into_par_iter().map_init(start, |(fitting, marks), mut picks| {
            let mut ranking = Ranking::new(top);
            fitting.dress(&picks);
            complete(fitting, &mut marks[picks.len()..], &mut picks, &mut ranking);
            progress.advance(ranking.tried);
            ranking
        });
    shares.reduce(|| Ranking::new(top), Ranking::merge)
}

fn beginnings(wardrobe: &Wardrobe) -> Vec<Loadout> {
    let mut all = vec![Loadout::new()];
    while all.len() < SHARES && all[0].len() < wardrobe.places() {
        let longer = all.iter().flat_map(|picks| {
            (0..=wardrobe.highest_after(picks)).map(move |pick| [picks, &[pick][..]].concat())
        });
        all = longer.collect();
    }
    all
}

/// Tries each way to fill the places that are left, which have a mark each.
fn complete(fitting: &mut Fitting, marks: &mut [Mark], picks: &mut Loadout, ranking: &mut Ranking) {
    let Some((mark, later)) = marks.split_first_mut() else { return ranking.add(picks, fitting.score()) };
    let highest = fitting.wardrobe.highest_after(picks);
    if highest > 0 {
        fitting.mark(mark);
    }
    for pick in 0..=highest {
        if pick > 0 {
            fitting.go_back(mark);
        }
        fitting.put_on(picks.len(), pick);
        picks.push(pick);
        complete(fitting, later, picks, ranking);
        picks.pop();
    }
}
