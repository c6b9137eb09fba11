//! The short cut for an execution that only moves a pool, when nothing would notice it.

use super::Engine;
use crate::Num;
use crate::dense::NONE;
use crate::rules::{Plan, Strike};
use crate::state::{Alarm, Request, State};

impl State {
    /// Declines, changing nothing, unless the write needs no recomputation and has no consequences.
    #[inline(always)]
    fn strike(&mut self, strike: &Strike, source: u32, target: u32, stacks: u32) -> Option<()> {
        if self.entities[target].readers > 0 {
            return None;
        }
        let magnitude = strike.magnitude.value(|operand| {
            let place =
                self.entities.places.get(if operand.is_of_source { source } else { target } as usize)?;
            self.cells.find(*place, operand.attribute)?.cached(self.cells.epochs[operand.attribute])
        })?;
        let magnitude =
            if strike.scales_with_stacks { strike.op.stacked(magnitude, stacks) } else { magnitude };
        let mut row = self.cells.row(self.entities.places[target])?;
        let bounds = strike.bounds.or_else(|| row.settled_bounds(strike.pool))?;
        let (cell, epoch) = row.get_mut(strike.pool)?;
        let amount = strike.op.executed(cell.base, magnitude).min(bounds.max);
        (amount > bounds.min).then(|| {
            cell.base = amount;
            cell.set(amount, epoch);
        })
    }

    /// Fires the periodic timers due by `time` for as long as each is a strike with a constant period, and at
    /// most `limit` of them. Returns how many.
    #[inline(never)]
    pub(super) fn strike_due(&mut self, plan: &Plan, time: Num, limit: u64) -> u64 {
        let mut fired = 0;
        while let Some((due, Alarm::Execute(index))) =
            self.timers.next().filter(|&(due, _)| due <= time && fired < limit)
        {
            let instance = &self.instances[index];
            let effect = &plan.effects[instance.effect];
            let (Some(strike), Some(period), false) =
                (&effect.strike, effect.constant_period, instance.is_inhibited())
            else {
                break;
            };
            let timer = instance.period_timer;
            if self.strike(strike, instance.source, instance.target, instance.stacks).is_none() {
                break;
            }
            self.timers.postpone(timer, period);
            self.clock.now = due;
            fired += 1;
        }
        fired
    }

    #[inline(never)]
    fn strike_once(&mut self, strike: &Strike, source: u32, target: u32, stacks: u32) -> bool {
        self.strike(strike, source, target, stacks).is_some()
    }
}

impl Engine<'_> {
    /// Whether no trace, journal or hook has to hear of writes.
    #[inline(always)]
    pub(super) fn is_unobserved(&self) -> bool {
        self.work.is_silent() && !self.aids.extensions.has_hooks()
    }

    /// Carries out a whole application by the short cut, or returns false. It leaves nothing to finish.
    #[inline(always)]
    pub fn apply_as_strike(&mut self, request: &Request, target: u32) -> bool {
        let is_done = self.only_executes(request, target)
            && self.try_strike(request.effect, request.source, target, request.stacks);
        if is_done {
            self.announce_applied(request, target, NONE);
        }
        is_done
    }

    /// Executes an effect by the short cut, or returns false.
    #[inline(always)]
    pub(super) fn try_strike(&mut self, effect: u32, source: u32, target: u32, stacks: u32) -> bool {
        let strike = self.plan.effects[effect].strike.as_ref().filter(|_| self.is_unobserved());
        strike.is_some_and(|strike| self.state.strike_once(strike, source, target, stacks))
    }
}
