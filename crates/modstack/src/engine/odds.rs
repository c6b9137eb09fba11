//! Drawing affixes from one pool by weight, none twice.

use crate::Num;
use crate::definitions::Definitions;
use crate::index::*;
use crate::random::Dice;
use crate::rules::{AffixPoolPlan, Plan, Weighed};
use crate::state::Sizes;

/// A draw passes over this many affixes at a time.
const BLOCK: usize = 32;

/// The weights of the pool that is being drawn from, in millionths.
#[derive(Debug)]
pub(crate) struct Odds {
    steps: Vec<Weighed>,
    weights: Vec<u64>,
    /// The total of each block of them.
    blocks: Vec<u128>,
}

impl Odds {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Odds {
        let most = |size: fn(&AffixPoolPlan) -> usize| {
            plan.affix_pools.iter().map(size).max().filter(|_| sizes.items.is_some()).unwrap_or(0)
        };
        Odds {
            steps: Vec::with_capacity(most(AffixPoolPlan::step_count)),
            weights: Vec::with_capacity(most(|pool| pool.affixes.len())),
            blocks: Vec::with_capacity(most(|pool| pool.affixes.len().div_ceil(BLOCK))),
        }
    }

    /// Starts on a pool, for a copy of `item`. Returns the first affix whose weight has a fault.
    pub fn start(
        &mut self,
        defs: &Definitions,
        pool: &AffixPoolPlan,
        item: ItemIx,
        level: Num,
    ) -> Option<AffixIx> {
        let Odds { steps, weights, blocks } = self;
        pool.weigh(defs, item, level, steps);
        let mut has_fault = false;
        weights.clear();
        weights.extend(pool.weights.iter().map(|&step| {
            let Weighed { value, fault } = steps[step as usize];
            has_fault |= fault;
            value.raw().max(0) as u64
        }));
        blocks.clear();
        blocks
            .extend(weights.chunks(BLOCK).map(|block| block.iter().map(|&it| u128::from(it)).sum::<u128>()));
        let first = has_fault.then(|| pool.weights.iter().position(|&step| steps[step as usize].fault));
        Some(pool.affixes[first??])
    }

    /// Rules out `affix`, which may be of any pool, and its family.
    pub fn exclude(&mut self, defs: &Definitions, pool: &AffixPoolPlan, affix: AffixIx) {
        let family = defs.affixes[affix].family.map(|family| &defs.families[family].members[..]);
        for member in family.unwrap_or(std::slice::from_ref(&affix)) {
            if let Ok(place) = pool.affixes.binary_search(member) {
                self.blocks[place / BLOCK] -= u128::from(std::mem::take(&mut self.weights[place]));
            }
        }
    }

    /// With none left, it draws nothing.
    pub fn draw(&self, pool: &AffixPoolPlan, dice: &mut Dice) -> Option<AffixIx> {
        let total = Some(self.blocks.iter().sum()).filter(|&total| total > 0)?;
        let mut left = dice.below_wide(total);
        let mut lands_in = |weight: u128| left.checked_sub(weight).map(|rest| left = rest).is_none();
        let first = self.blocks.iter().position(|&block| lands_in(block))? * BLOCK;
        let within = self.weights[first..].iter().position(|&weight| lands_in(weight.into()))?;
        Some(pool.affixes[first + within])
    }
}
