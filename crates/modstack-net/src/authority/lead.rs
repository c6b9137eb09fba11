//! How far ahead of the server a client has to predict, so that its requests arrive before they are due.

use std::collections::VecDeque;

use modstack::Num;

/// The slowest of this many packets sets the lead.
const SAMPLES: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Lead {
    newest_clock: Option<Num>,
    /// For each recent packet, the server's time on its arrival less the client's clock in it.
    samples: VecDeque<Num>,
    told: Option<Num>,
}

impl Lead {
    /// A packet that is repeated or overtaken says nothing of the usual delay.
    pub fn observe(&mut self, clock: Num, now: Num) {
        if self.newest_clock < Some(clock) {
            self.newest_clock = Some(clock);
            self.samples.push_front(now - clock);
            self.samples.truncate(SAMPLES);
        }
    }

    pub fn go_back(&mut self, by: Num) {
        self.samples.iter_mut().for_each(|sample| *sample -= by);
        self.told = None;
    }

    /// The offset for the client's clock, if it has moved enough to be worth sending.
    pub fn take_news(&mut self, margin: Num) -> Option<Num> {
        let offset = *self.samples.iter().max()? + margin;
        let slack = margin * modstack::num!(0.25);
        self.told.is_none_or(|told| (told - offset).abs() > slack).then(|| *self.told.insert(offset))
    }
}
