//! The time, the seed, and the counters behind ages and handles.

use crate::Num;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub now: Num,
    pub seed: u64,
    /// The age last given out. A smaller age is older, and an age's low half is its handle's serial.
    pub age: u64,
    /// The serial last given to an entity.
    pub serial: u32,
}

impl Clock {
    #[inline]
    pub fn next_age(&mut self) -> u64 {
        // A serial of 0 marks a vacant record.
        self.age = self.age.wrapping_add(if self.age as u32 == u32::MAX { 2 } else { 1 });
        self.age
    }

    pub fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.checked_add(1).unwrap_or(1);
        self.serial
    }
}
