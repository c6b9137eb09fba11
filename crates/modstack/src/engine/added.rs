//! Modifiers that code adds with no effect definition.

use super::{Engine, NO_DETAILS, NO_MODIFIERS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::NewModifier;
use crate::{Error, ErrorKind, Num};

impl Engine<'_> {
    #[inline(always)]
    pub fn check_modifier(&self, modifier: &NewModifier) -> Result<()> {
        if !self.plan.cell(modifier.attribute).takes_modifiers() {
            let message =
                "{} is a pool or a meta attribute and takes no lasting modifiers; modify its max, or set it";
            return Err(self.refusal(ErrorKind::Invalid, message, modifier.attribute));
        }
        if modifier.duration.is_some_and(|duration| duration <= Num::ZERO) {
            return Err(Error::new(ErrorKind::NoDuration, "the modifier's duration is 0 or less"));
        }
        if !self.state.has_room_for_modifiers(1) {
            return Err(no_room(NO_MODIFIERS));
        }
        if modifier.origin.is_some() && !self.state.origins.has_room(1) {
            return Err(no_room(NO_DETAILS));
        }
        Ok(())
    }

    /// Adds a modifier, as part of a write.
    #[inline(always)]
    pub fn add_modifier(&mut self, holder: EntityIx, modifier: &NewModifier) -> Result<AddedIx> {
        self.check_modifier(modifier)?;
        let age = self.state.clock.next_age();
        Ok(self.install_modifier(None, age, holder, modifier))
    }

    /// The same for one that has been checked, and has an age and perhaps a slot already.
    #[inline(always)]
    pub fn install_modifier(
        &mut self,
        slot: Option<AddedIx>,
        age: u64,
        holder: EntityIx,
        new: &NewModifier,
    ) -> AddedIx {
        let index = self.state.add_modifier(slot, age, holder, new);
        self.touch(holder);
        self.modifier_changed(holder, new.attribute, new.inherit);
        index
    }

    /// Removes a modifier, as one write.
    #[inline(always)]
    pub fn remove_modifier(&mut self, index: AddedIx) {
        self.uninstall_modifier(index);
        self.settle();
    }

    #[inline(always)]
    pub(super) fn uninstall_modifier(&mut self, index: AddedIx) {
        let added = self.state.delete_modifier(index);
        self.touch(added.holder);
        self.modifier_changed(added.holder, added.attribute, added.inherit);
    }
}
