//! The client's idea of the server's time at which a request made now will be carried out.

use modstack::{Num, num};

/// Within this much of where it should be, the clock gets there by running a little fast or slow.
const NEAR: Num = num!(1);
const SLEW: Num = num!(0.25);

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// The game time that has passed here.
    pub local: Num,
    /// The server's time in its latest update.
    pub confirmed: Num,
    pub predicted: Num,
    offset: Option<Num>,
}

impl Clock {
    pub fn advance(&mut self, time: Num) {
        self.local += time;
        let Some(offset) = self.offset else { return };
        let (error, most) = (self.local + offset - (self.predicted + time), time * SLEW);
        self.predicted += match error {
            _ if error > NEAR => time + error,
            _ if error < -NEAR => Num::ZERO,
            _ => time + error.min(most).max(-most),
        };
    }

    /// Takes an update's time. Returns whether the clock has gone back, as it does after the server has.
    pub fn hear(&mut self, now: Num, offset: Option<Num>) -> bool {
        let before = self.predicted;
        if let Some(offset) = offset {
            let is_first = self.offset.replace(offset).is_none();
            if is_first || now < self.confirmed || (self.local + offset - before).abs() > NEAR {
                self.predicted = self.local + offset;
            }
        }
        (self.confirmed, self.predicted) = (now, self.predicted.max(now));
        self.predicted < before
    }
}
