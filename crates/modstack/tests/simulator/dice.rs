//! Seeded choices.

/// One step of SplitMix64.
pub fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// The draw as an integer below `count`.
pub fn uniform(draw: u64, count: u64) -> u64 {
    ((u128::from(draw) * u128::from(count)) >> 64) as u64
}

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(mix(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        mix(self.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        uniform(self.bits(), count as u64) as usize
    }

    /// Both ends included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + uniform(self.bits(), (high - low + 1) as u64) as i64
    }

    pub fn percent(&mut self, likelihood: usize) -> bool {
        self.below(100) < likelihood
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn among<T>(&mut self, mut options: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = options.clone().count();
        options.nth(self.below(count))
    }

    pub fn maybe<T>(&mut self, likelihood: usize, make: impl FnOnce(&mut Dice) -> T) -> Option<T> {
        self.percent(likelihood).then(|| make(self))
    }

    /// From `low` to `high` things.
    pub fn several<T>(&mut self, low: usize, high: usize, mut make: impl FnMut(&mut Dice) -> T) -> Vec<T> {
        (0..low + self.below(high - low + 1)).map(|_| make(self)).collect()
    }

    /// With that likelihood, one or two different picks; otherwise none.
    pub fn few(&mut self, likelihood: usize, mut pick: impl FnMut(&mut Dice) -> Option<usize>) -> Vec<usize> {
        let count = if self.percent(likelihood) { self.pick(&[1, 1, 2]) } else { 0 };
        let mut picks: Vec<usize> = (0..count).filter_map(|_| pick(self)).collect();
        picks.dedup();
        picks
    }

    pub fn shuffle<T>(&mut self, things: &mut [T]) {
        for last in 1..things.len() {
            things.swap(last, self.below(last + 1));
        }
    }
}
