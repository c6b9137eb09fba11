//! Time that passes for a few entities only. It leaves the others' timers in the past, so it is only for trials.

use super::time::age_of;
use super::{Engine, no_room};
use crate::Num;
use crate::error::Result;
use crate::index::*;
use crate::state::{Alarm, timer_order};

/// The work that an estimate may still do.
pub(crate) struct Effort(pub u64);

impl Effort {
    pub fn spend(&mut self, work: u64) -> Result<()> {
        const MESSAGE: &str =
            "the estimate needs more than `limits::ESTIMATE_WORK`; shorten its horizon or take fewer samples";
        self.0 = self.0.checked_sub(work).ok_or_else(|| no_room(MESSAGE))?;
        Ok(())
    }
}

impl Engine<'_> {
    /// Fires the first timer of these entities. If none is due by `end`, the clock goes there and this is false.
    pub fn fire_next_among(&mut self, entities: &[EntityIx], end: Num, effort: &mut Effort) -> Result<bool> {
        let (first, visited) = self.first_timer_among(entities);
        effort.spend(visited)?;
        let due = first.filter(|&(time, _)| time <= end);
        self.set_time(due.map_or(end, |(time, _)| time));
        due.into_iter().for_each(|(_, alarm)| self.ring(alarm));
        Ok(due.is_some())
    }

    /// Also gives how many records it has looked at.
    fn first_timer_among(&self, entities: &[EntityIx]) -> (Option<(Num, Alarm)>, u64) {
        let (state, mut visited) = (&*self.state, entities.len() as u64);
        let records = entities.iter().flat_map(|&entity| {
            let instances = state.instances_on(entity).map(|(_, it)| [it.period_timer, it.expiry_timer]);
            let added = state.added_to(entity).map(|(_, it)| [state.added.details(it).timer, None]);
            instances.chain(added).chain(state.abilities.timers(entity).map(|timer| [Some(timer), None]))
        });
        let timers = records.inspect(|_| visited += 1).flatten().flatten();
        let first = timers.map(|timer| (state.timers.time(timer), state.timers.alarm(timer))).min_by_key(
            |&(time, alarm)| (time, timer_order(alarm, age_of(alarm, &state.instances, &state.added))),
        );
        (first, visited)
    }
}
