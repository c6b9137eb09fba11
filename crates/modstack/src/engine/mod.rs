//! Every change to a world.
//!
//! A *write* alters state, marks what depends on it (`spread`), and lets `while` conditions, pools and watches
//! follow (`settle`). A *step* is a command, a timer or a follow-up; what waits for its end is in `steps`.

mod admit;
mod apply;
mod cycles;
mod despawn;
mod execute;
mod held;
mod instance;
mod journal;
mod link;
mod loose;
mod prepared;
mod presence;
mod remove;
mod settle;
mod spawn;
mod spread;
mod steps;
mod strike;
mod time;
mod tracked;
mod triggers;
mod work;
mod write;

pub(crate) use apply::stack_key;
pub(crate) use cycles::ProposedLink;
pub(crate) use held::Held;
pub(crate) use instance::Room;
pub(crate) use journal::Journal;
pub(crate) use loose::{LooseModifier, NO_MODIFIERS};
pub(crate) use settle::followed;
pub(crate) use work::Work;

use crate::event::Events;
use crate::fault::Trouble;
use crate::formula::{Expr, Formula};
use crate::read::{Aids, Reader, Scope};
use crate::rules::Plan;
use crate::state::State;
use crate::{Error, ErrorKind, Event, Fault, Num, Rules};

/// A world's parts, borrowed for one command. The rules outlive the borrow, so definitions can be held
/// while state changes.
pub(crate) struct Engine<'w> {
    pub rules: &'w Rules,
    pub plan: &'w Plan,
    pub state: &'w mut State,
    pub work: &'w mut Work,
    pub aids: &'w Aids,
}

#[cold]
pub(crate) fn no_room(message: &'static str) -> Error {
    Error::new(ErrorKind::Capacity, message)
}

pub(crate) const NO_DETAILS: &str =
    "the world has no room for more args, tags or stacks; raise `Capacity::details`";

/// Evaluates a formula that is not live, so that a fault in it is reported.
#[inline(always)]
pub(crate) fn evaluate_once(
    reader: &mut Reader<'_>,
    rules: &Rules,
    events: &mut Events,
    formula: &Formula,
    scope: &Scope<'_>,
) -> Num {
    let value = reader.eval(&formula.expr, scope);
    if std::mem::take(&mut reader.fault) {
        report(rules, events, Trouble::Formula { site: formula.site });
    }
    value
}

#[cold]
fn report(rules: &Rules, events: &mut Events, trouble: Trouble) {
    events.push(Event::Fault(Fault::new(rules, trouble)));
}

impl Engine<'_> {
    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self.plan, self.state, self.aids)
    }

    #[inline(always)]
    pub fn once(&mut self, formula: &Formula, scope: &Scope<'_>) -> Num {
        match formula.expr {
            Expr::Const(number) => number,
            _ => self.evaluate(formula, scope),
        }
    }

    fn evaluate(&mut self, formula: &Formula, scope: &Scope<'_>) -> Num {
        let mut reader = Reader::new(self.plan, self.state, self.aids);
        evaluate_once(&mut reader, self.rules, &mut self.work.events, formula, scope)
    }

    /// Whether an optional condition, evaluated once, is absent or true.
    #[inline(always)]
    pub fn allows(&mut self, condition: &Option<Formula>, scope: &Scope<'_>) -> bool {
        condition.as_ref().is_none_or(|condition| self.once(condition, scope) != Num::ZERO)
    }

    /// Whether a live condition is true of an instance.
    fn holds_for(&self, condition: &Formula, instance: u32) -> bool {
        self.reader().holds(&condition.expr, &Scope::of_instance(&self.state.instances[instance]))
    }

    fn fault(&mut self, trouble: Trouble) {
        report(self.rules, &mut self.work.events, trouble);
    }

    #[inline(always)]
    pub fn emit(&mut self, event: Event) {
        self.work.events.push(event);
    }

    /// Notes that an entity's saved state has changed.
    #[inline(always)]
    pub fn touch(&mut self, entity: u32) {
        self.work.journal.touch(entity);
    }

    /// Draws from an entity's dice.
    pub fn roll<T>(&mut self, entity: u32, draw: impl FnOnce(&mut crate::random::Dice) -> T) -> T {
        let mut dice = *self.reader().dice(entity);
        let outcome = draw(&mut dice);
        self.state.entities[entity].draws = dice.draws;
        outcome
    }
}
