//! Effects that have taken their `source.` snapshots and wait for targets.

use super::{Engine, NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::{Prepared, Request};
use crate::{EffectHandle, PreparedHandle};

impl Engine<'_> {
    /// Takes over the request's captures.
    pub fn prepare(&mut self, mut request: Request) -> Result<PreparedHandle> {
        let outcome = match self.state.prepared.has_room(1) {
            true => self.supply_args(&mut request).and_then(|()| self.take_source_snapshots(&mut request)),
            false => Err(no_room(
                "the world has no room for another prepared effect; release one, or raise `Capacity::prepared`",
            )),
        };
        outcome.inspect_err(|_| self.state.captures.free(request.captures))?;
        self.state.entities.retain_source(request.source);
        let serial = self.state.clock.next_age() as u32;
        Ok(PreparedHandle {
            index: self.state.prepared.insert(Some(Prepared { serial, request })).get(),
            serial,
        })
    }

    pub fn launch(&mut self, prepared: &Request, target: EntityIx) -> Result<Option<EffectHandle>> {
        let captures =
            self.state.captures.copy(prepared.captures, 0, |_| true).ok_or_else(|| no_room(NO_DETAILS))?;
        let index = self.apply(&mut Request { captures, ..*prepared }, target, true)?;
        Ok(index.map(|index| self.state.instances.handle(index)))
    }

    pub fn release(&mut self, index: PreparedIx) {
        if let Some(Prepared { request, .. }) = self.state.prepared[index].take() {
            self.state.prepared.free(index);
            self.state.captures.free(request.captures);
            self.state.release_source(self.plan, request.source);
        }
    }
}
