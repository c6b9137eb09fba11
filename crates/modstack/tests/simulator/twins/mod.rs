//! Worlds that get the same actions as the one compared after every step, but are treated differently.

mod limited;
mod patched;
mod restless;
mod shy;
mod traced;
mod trader;
mod watcher;

use modstack::{ErrorKind, Event, Outcome, Rules, World, WorldBuilder};

use crate::action::{Action, Happening};
use crate::coverage::Coverage;
use crate::dice::Dice;
use crate::engine::{Handles, Subject};
use crate::model::Model;

/// One action, once the model and the first world have agreed on it.
pub struct Step<'a> {
    pub action: &'a Action,
    pub result: Result<Outcome, ErrorKind>,
    /// In the first world's order.
    pub happenings: &'a [Happening],
    pub first: &'a Subject,
    pub model: &'a Model,
    pub handles: &'a mut Handles,
    pub dice: &'a mut Dice,
    pub seen: &'a Coverage,
}

pub trait Twin {
    fn follow(&mut self, step: &mut Step);
}

/// A builder whose world finishes the longest chain of follow-ups that the model does, and keeps its every event.
pub fn builder(rules: &Rules) -> WorldBuilder {
    World::builder(rules).work_limit(1 << 26).event_limit(1 << 20)
}

/// Each joins only some episodes, since more episodes find more than the same ones played in more ways.
pub fn some(rules: &Rules, model: &Model, dice: &mut Dice) -> Vec<Box<dyn Twin>> {
    let (content, mut twins) = (&model.content, Vec::<Box<dyn Twin>>::new());
    match dice.below(3) {
        0 => twins.push(Box::new(restless::Restless::new(rules, content))),
        1 => twins.push(Box::new(traced::Traced::new(rules, content))),
        _ => {
            twins.push(Box::new(shy::Shy::new(rules, content, dice)));
            twins.push(Box::new(watcher::Watcher::new(rules, content)));
            twins.push(Box::new(limited::Limited::new(rules, content, dice)));
            twins.push(Box::new(trader::Trader));
        }
    }
    if dice.percent(55) {
        twins.push(Box::new(patched::Patched::new(dice)));
    }
    twins
}

impl Step<'_> {
    /// Makes the same call in another world, which must answer and report as the first did.
    fn repeat(&self, twin: &mut Subject, hear: impl FnMut(Event)) {
        let result = twin.call(self.action, self.handles).map_err(|error| error.kind());
        self.expect_same(twin, result, hear);
    }

    fn expect_same(&self, twin: &mut Subject, result: Result<Outcome, ErrorKind>, hear: impl FnMut(Event)) {
        assert_eq!(result, self.result, "the {} world answers otherwise than the first", twin.name);
        let happenings = twin.happenings(self.handles, hear);
        assert_eq!(happenings, self.happenings, "the {} world reports otherwise than the first", twin.name);
        if self.model.work.is_multiple_of(8) {
            twin.validate();
        }
    }

    fn expect_same_hash(&self, twin: &Subject) {
        assert_eq!(
            twin.world.state_hash(),
            self.first.world.state_hash(),
            "the {} world's hash differs",
            twin.name
        );
    }
}
