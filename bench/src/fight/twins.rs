//! Holds the floor to modstack's results, by giving both the same commands.

use super::event::Event;
use super::{Army, Stat};
use crate::engine::arpg::WorldArmy;
use crate::floor::arpg::HandArmy;
use crate::measure::{Meter, Runner};

/// Panics as soon as its two armies differ in an event or a value.
#[derive(Default)]
pub struct Twins {
    engine: WorldArmy,
    floor: HandArmy,
    count: usize,
}

/// Returns the floor's runner, after that many rounds of the same workload on twins.
pub fn checked(twins: Runner, rounds: usize, floor: Runner) -> Runner {
    let Runner::Timed { mut run, .. } = twins else { panic!("only a timed workload has rounds") };
    run(rounds, &mut Meter::default());
    floor
}

impl Twins {
    /// Compares the waiting events, once arranged, and all the values of the fighters that they are about.
    fn compare(&mut self, arrange: fn(&mut [(u32, Event)])) {
        let (mut expected, mut found) = (self.engine.take_events(), self.floor.take_events());
        arrange(&mut expected);
        arrange(&mut found);
        for index in 0..expected.len().max(found.len()) {
            assert_eq!(found.get(index), expected.get(index), "the floor's event is not modstack's");
        }
        found.dedup_by_key(|(fighter, _)| *fighter);
        found.iter().for_each(|&(fighter, _)| self.compare_values(fighter as usize));
    }

    fn compare_values(&self, fighter: usize) {
        for stat in Stat::ALL {
            self.value(fighter, stat);
        }
    }
}

impl Army for Twins {
    type Buff = (<WorldArmy as Army>::Buff, <HandArmy as Army>::Buff);

    fn enlist(&mut self) {
        self.read_events();
        self.engine.enlist();
        self.floor.enlist();
        // Dressing is never measured, so the floor raises no events for it.
        self.engine.read_events();
        self.compare_values(self.count);
        self.count += 1;
    }

    fn swing(&mut self, attacker: usize, defender: usize) {
        self.engine.swing(attacker, defender);
        self.floor.swing(attacker, defender);
    }

    fn poison(&mut self, source: usize, target: usize, doses: u32) {
        self.engine.poison(source, target, doses);
        self.floor.poison(source, target, doses);
    }

    fn embolden(&mut self, fighter: usize) -> Self::Buff {
        (self.engine.embolden(fighter), self.floor.embolden(fighter))
    }

    fn remove(&mut self, buff: Self::Buff) {
        self.engine.remove(buff.0);
        self.floor.remove(buff.1);
    }

    fn value(&self, fighter: usize, stat: Stat) -> i64 {
        let value = self.engine.value(fighter, stat);
        assert_eq!(
            self.floor.value(fighter, stat),
            value,
            "the floor's {stat:?} of {fighter} is not modstack's"
        );
        value
    }

    fn set(&mut self, fighter: usize, pool: Stat, amount: i64) {
        self.engine.set(fighter, pool, amount);
        self.floor.set(fighter, pool, amount);
    }

    fn is_poisoned_and_buffed(&self, fighter: usize) -> bool {
        self.engine.is_poisoned_and_buffed(fighter) && self.floor.is_poisoned_and_buffed(fighter)
    }

    fn advance(&mut self) {
        self.read_events();
        self.engine.advance();
        self.floor.advance();
        // Of the timers that are due together, modstack takes the oldest first and the floor one sort at a time.
        self.compare(<[_]>::sort_unstable);
    }

    fn read_events(&mut self) {
        self.compare(|_| ());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> Twins {
        let mut twins = Twins::default();
        (0..2).for_each(|_| twins.enlist());
        twins
    }

    #[test]
    fn twins_agree_while_effects_run_out() {
        let mut twins = pair();
        for frame in 0..1_000 {
            if frame < 200 && frame % 35 == 0 {
                twins.set(0, Stat::Health, twins.value(0, Stat::MaxHealth));
                twins.embolden(1);
                twins.swing(1, 0);
            }
            twins.advance();
        }
        assert_eq!(twins.value(1, Stat::AttackPower), 30_000_000);
    }

    #[test]
    #[should_panic(expected = "the floor's event is not modstack's")]
    fn an_extra_event_is_noticed() {
        let mut twins = pair();
        twins.floor.embolden(0);
        twins.read_events();
    }

    #[test]
    #[should_panic(expected = "the floor's Poise of 0 is not modstack's")]
    fn a_wrong_value_is_noticed() {
        let mut twins = pair();
        twins.floor.set(0, Stat::Poise, 49_999_999);
        twins.swing(1, 0);
        twins.read_events();
    }
}
