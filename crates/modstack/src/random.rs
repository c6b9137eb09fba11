//! Random draws: a function of the seed, the entity, and how many draws that entity has had.

use crate::{Entity, Num};

/// One step of SplitMix64.
#[inline]
pub(crate) fn mix(input: u64) -> u64 {
    let mut z = input.wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

/// One entity's stream of draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice {
    key: u64,
    pub draws: u64,
}

impl Dice {
    #[inline]
    pub fn new(seed: u64, entity: Entity, draws: u64) -> Dice {
        Dice { key: mix(seed ^ mix(entity.to_bits())), draws }
    }

    /// A whole number from 0 up to `end`, which is at most 2⁶⁴.
    #[inline]
    pub fn below(&mut self, end: u128) -> u64 {
        let draw = mix(self.key.wrapping_add(self.draws));
        self.draws = self.draws.wrapping_add(1);
        ((u128::from(draw) * end) >> 64) as u64
    }

    /// As [`below`](Self::below), for any `end` under 2¹²⁷.
    pub fn below_wide(&mut self, end: u128) -> u128 {
        let draw = u128::from(self.below(1 << 64));
        draw * (end >> 64) + ((draw * u128::from(end as u64)) >> 64)
    }

    #[inline]
    pub fn random(&mut self) -> Num {
        Num::from_raw(self.below(Num::ONE.raw() as u128) as i64)
    }

    /// A certain outcome draws nothing.
    #[inline]
    pub fn chance(&mut self, probability: Num) -> bool {
        probability >= Num::ONE || (probability > Num::ZERO && self.random() < probability)
    }
}
