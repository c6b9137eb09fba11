//! The best loadouts so far. The order in which they come does not change it.

use std::collections::BTreeMap;

use modstack::Num;

use super::fitting::Unfit;
use super::wardrobe::Loadout;

pub struct Ranking {
    top: usize,
    /// One for each score, so that slots which do not matter cannot fill the list with one build.
    pub best: BTreeMap<Num, Loadout>,
    pub tried: u64,
    pub most_telling_unfit: Option<Unfit>,
}

/// Of loadouts that score alike, the one for which this is least is kept.
pub fn bulk(loadout: &[u32]) -> (usize, &[u32]) {
    (loadout.iter().filter(|&&pick| pick != 0).count(), loadout)
}

impl Ranking {
    pub fn new(top: usize) -> Ranking {
        Ranking { top, best: BTreeMap::new(), tried: 0, most_telling_unfit: None }
    }

    pub fn add(&mut self, loadout: &[u32], score: Result<Num, Unfit>) {
        self.tried += 1;
        match score {
            Ok(score) => self.rank(loadout, score),
            Err(unfit) => self.most_telling_unfit = self.most_telling_unfit.take().max(Some(unfit)),
        }
    }

    fn rank(&mut self, loadout: &[u32], score: Num) {
        let is_full = self.best.len() >= self.top;
        let is_too_low = is_full && self.best.first_key_value().is_some_and(|(&lowest, _)| score < lowest);
        if !is_too_low && self.best.get(&score).is_none_or(|kept| bulk(loadout) < bulk(kept)) {
            self.best.insert(score, loadout.to_vec());
            if self.best.len() > self.top {
                self.best.pop_first();
            }
        }
    }

    pub fn merge(mut self, other: Ranking) -> Ranking {
        other.best.iter().for_each(|(&score, loadout)| self.rank(loadout, score));
        self.tried += other.tried;
        self.most_telling_unfit = self.most_telling_unfit.max(other.most_telling_unfit);
        self
    }
}
