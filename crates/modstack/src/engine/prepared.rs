//! Effects that have taken their `source.` snapshots and wait for targets.

use super::{Engine, NO_DETAILS, no_room};
use crate::error::Result;
use crate::state::{Prepared, Request};
use crate::{EffectHandle, PreparedHandle};

impl Engine<'_> {
    /// Takes over the request's notes.
    pub fn prepare(&mut self, mut request: Request) -> Result<PreparedHandle> {
        let outcome = match self.state.prepared.has_room(1) {
            true => self.take_source_snapshots(&mut request),
            false => Err(no_room(
                "the world has no room for another prepared effect; release one, or raise `Capacity::prepared`",
            )),
        };
        outcome.inspect_err(|_| self.state.notes.free(request.notes))?;
        self.name_source(request.source);
        let serial = self.state.clock.next_age() as u32;
        Ok(PreparedHandle { index: self.state.prepared.insert(Prepared { serial, request }), serial })
    }

    #[inline(always)]
    pub fn launch(&mut self, prepared: &Request, target: u32) -> Result<Option<EffectHandle>> {
        let notes = self.state.notes.copy(prepared.notes, 0, |_| true).ok_or_else(|| no_room(NO_DETAILS))?;
        let index = self.apply(Request { notes, ..*prepared }, target, true)?;
        Ok(self.state.instances.optional_handle(index))
    }

    pub fn release(&mut self, index: u32) {
        let request = std::mem::replace(&mut self.state.prepared[index], Prepared::VACANT).request;
        self.state.prepared.free(index);
        self.state.notes.free(request.notes);
        self.release_source(request.source);
    }
}
