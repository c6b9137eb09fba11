//! Every change to a world.
//!
//! A *write* alters state, marks what depends on it (`invalidate`, `inherit`, `sums`), and lets `while` conditions,
//! pools and watches follow (`settle`). A *step* is a command, a timer or a follow-up. At its end instances are
//! looked at (`reviews`), and then the next follow-up is applied (`follow_ups`).

mod abilities;
mod acts;
mod added;
mod admit;
mod apply;
mod budget;
mod casts;
mod charges;
mod clocks;
mod cycles;
mod despawn;
mod execute;
mod fetch;
mod firing;
mod follow_ups;
mod grants;
mod held;
mod hooks;
mod inherit;
mod instance;
mod intercept;
mod invalidate;
mod join;
mod journal;
mod link;
mod local_time;
mod meta;
mod mid_step;
mod modifiers;
mod odds;
mod pools;
mod prepared;
mod remove;
mod reviews;
mod settle;
mod spawn;
mod sums;
mod tables;
mod tags;
mod time;
mod tracing;
mod triggers;
mod variables;
mod watches;
mod work;
mod write;

pub(crate) use abilities::{Assessor, Order};
pub(crate) use budget::Allowance;
pub(crate) use cycles::{FirstLinks, ProposedLink, Search};
pub(crate) use held::{Coming, Endowment, IsLeaving};
pub(crate) use instance::Room;
pub(crate) use journal::Journal;
pub(crate) use local_time::Effort;
pub(crate) use pools::followed;
pub(crate) use work::Work;

use crate::event::Events;
use crate::fault::Trouble;
use crate::formula::Formula;
use crate::index::*;
use crate::random::Dice;
use crate::read::{Context, Evaluator, Services};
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
    pub services: &'w Services,
}

#[cold]
pub(crate) fn no_room(message: &'static str) -> Error {
    Error::new(ErrorKind::Capacity, message)
}

pub(crate) const NO_DETAILS: &str =
    "the world has no room for more args, tags or stacks; raise `Capacity::details`";
pub(crate) const NO_MODIFIERS: &str =
    "the world has no room for another modifier; raise `Capacity::modifiers`";

/// Evaluates a formula that is not live, so that a fault in it is reported.
#[inline(always)]
pub(crate) fn evaluate_once(
    evaluator: &mut Evaluator<'_>,
    rules: &Rules,
    events: &mut Events,
    formula: &Formula,
    context: &Context<'_>,
) -> Num {
    let value = evaluator.evaluate(&formula.code, context);
    report_fault(evaluator, rules, events, formula);
    value
}

#[inline(always)]
fn report_fault(evaluator: &mut Evaluator<'_>, rules: &Rules, events: &mut Events, formula: &Formula) {
    if std::mem::take(&mut evaluator.fault) {
        report(rules, events, Trouble::Formula { site: formula.site.get() });
    }
}

#[cold]
fn report(rules: &Rules, events: &mut Events, trouble: Trouble) {
    events.push(Event::Fault(Fault::new(rules, trouble)));
}

impl Engine<'_> {
    #[inline(always)]
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.plan, self.state, self.services)
    }

    /// Evaluates a formula that is not live.
    #[inline(always)]
    pub fn once(&mut self, formula: &Formula, context: &Context<'_>) -> Num {
        if let Some(constant) = formula.constant() {
            return constant;
        }
        let mut evaluator = Evaluator::new(self.plan, self.state, self.services);
        let value = evaluate_once(&mut evaluator, self.rules, &mut self.work.events, formula, context);
        let draws = evaluator.draws;
        if draws > 0 {
            self.spend_draws(context.target.unwrap_or(EntityIx::GLOBAL), draws);
        }
        value
    }

    /// The same for an instance's formula. A constant needs no context.
    #[inline(always)]
    fn once_on(&mut self, instance: InstanceIx, formula: &Formula) -> Num {
        if let Some(constant) = formula.constant() { constant } else { self.evaluate_on(instance, formula) }
    }

    #[inline(never)]
    fn evaluate_on(&mut self, instance: InstanceIx, formula: &Formula) -> Num {
        self.once(formula, &self.context_of(instance))
    }

    #[inline(never)]
    fn spend_draws(&mut self, entity: EntityIx, draws: u64) {
        let spent = &mut self.state.entities[entity].draws;
        *spent = spent.wrapping_add(draws);
        self.touch(entity);
    }

    /// Whether an optional condition, evaluated once, is absent or true.
    #[inline(always)]
    pub fn allows(&mut self, condition: &Option<Formula>, context: &Context<'_>) -> bool {
        let Some(condition) = condition else { return true };
        self.once(condition, context) != Num::ZERO
    }

    #[inline(always)]
    pub fn context_of(&self, instance: InstanceIx) -> Context<'static> {
        Context::of_instance(self.state, &self.state.instances[instance])
    }

    /// Whether a live condition is true of an instance.
    #[inline]
    fn holds_for(&self, condition: &Formula, instance: InstanceIx) -> bool {
        self.evaluator().holds(&condition.code, &self.context_of(instance))
    }

    pub fn fault(&mut self, trouble: Trouble) {
        report(self.rules, &mut self.work.events, trouble);
    }

    #[cold]
    pub fn refusal(&self, kind: ErrorKind, message: &'static str, named: impl Named) -> Error {
        Error::named(kind, message, self.rules, named)
    }

    #[inline(always)]
    pub fn emit(&mut self, event: Event) {
        self.work.events.push(event);
    }

    /// Notes that an entity's saved state has changed.
    #[inline(always)]
    pub fn touch(&mut self, entity: EntityIx) {
        self.work.journal.touch(entity);
    }

    /// Draws from an entity's dice.
    pub fn roll<T>(&mut self, entity: EntityIx, draw: impl FnOnce(&mut Dice) -> T) -> T {
        let mut dice = self.state.dice(entity);
        let outcome = draw(&mut dice);
        self.state.entities[entity].draws = dice.draws;
        outcome
    }
}
