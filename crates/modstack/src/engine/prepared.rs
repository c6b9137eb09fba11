//! Effects that have taken their `source.` snapshots and wait for targets.

use super::{Engine, NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::{Alarm, Prepared, Request, State};
use crate::{EffectHandle, Event, Num, PreparedHandle};

pub(super) const NO_PREPARED: &str =
    "the world has no room for another prepared effect; release one, or raise `Capacity::prepared`";

impl Engine<'_> {
    /// Takes over the request's captures.
    pub fn prepare(&mut self, mut request: Request) -> Result<PreparedHandle> {
        let outcome = match self.state.prepared.has_room(1) {
            true => self.supply_args(&mut request).and_then(|()| self.take_source_snapshots(&mut request)),
            false => Err(no_room(NO_PREPARED)),
        };
        outcome.inspect_err(|_| self.state.captures.free(request.captures))?;
        self.state.entities.retain_source(request.source);
        let serial = self.state.clock.next_age() as u32;
        Ok(PreparedHandle {
            index: self.state.prepared.insert(Some(Prepared { serial, request, timer: None })).get(),
            serial,
        })
    }

    pub fn launch(&mut self, prepared: &Request, target: EntityIx) -> Result<Option<EffectHandle>> {
        let captures =
            self.state.captures.copy(prepared.captures, 0, |_| true).ok_or_else(|| no_room(NO_DETAILS))?;
        let index = self.apply(&mut Request { captures, ..*prepared }, target, true)?;
        Ok(index.map(|index| self.last_handle(index)))
    }

    /// Has a prepared effect released after `lifetime`.
    pub fn limit_lifetime(&mut self, index: PreparedIx, lifetime: Num) {
        let State { prepared, timers, clock, .. } = &mut *self.state;
        if let Some(prepared) = &mut prepared[index] {
            prepared.timer = Some(timers.set(prepared.timer, Alarm::Release(index), clock.now, lifetime));
        }
    }

    #[inline(never)]
    pub(super) fn expire_prepared(&mut self, index: PreparedIx) {
        if let Some(Prepared { serial, request, .. }) = self.state.prepared[index] {
            self.emit(Event::PreparedExpired {
                entity: self.state.entities.handle(request.source.unwrap_or(EntityIx::GLOBAL)),
                effect: self.plan.id(request.effect),
                handle: PreparedHandle { index: index.get(), serial },
                context: request.context,
            });
        }
        self.release(index);
    }

    pub fn release(&mut self, index: PreparedIx) {
        if let Some(Prepared { request, timer, .. }) = self.state.prepared[index].take() {
            self.state.timers.cancel(timer);
            self.state.prepared.free(index);
            self.state.captures.free(request.captures);
            self.state.release_source(self.plan, request.source);
        }
    }
}
