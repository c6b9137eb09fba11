//! Moving item copies: wearing them, socketing them and handing them over.

use super::{Item, Outfitter};
use crate::error::Result;
use crate::index::*;
use crate::read::Context;
use crate::{ErrorKind, Event, limits};

impl Outfitter<'_> {
    /// Returns the item that it replaced.
    pub fn equip(&mut self, copy: CopyIx, position: Option<u32>) -> Result<Option<CopyIx>> {
        let (positions, def) = (self.positions_for(copy)?, self.gear.items[copy].def);
        if position.is_some_and(|position| position >= positions) {
            return Err(self.engine.refusal(ErrorKind::Invalid, "the slot of {} has no such position", def));
        }
        self.check_free_and_allowed(copy)?;
        self.put_on(copy, position.map(|position| position as u16))
    }

    /// How many positions a wearer has for it, which is refused if there are none.
    fn positions_for(&self, copy: CopyIx) -> Result<u32> {
        let (defs, def) = (&self.engine.plan.defs, self.gear.items[copy].def);
        let message = match defs.items[def].slot.map(|slot| defs.slots[slot]) {
            None => "{} has no `slot`, so it can only be carried",
            Some(0) => "no wearer has the slot of {}, so it can only go into a socket",
            Some(positions) => return Ok(positions),
        };
        Err(self.engine.refusal(ErrorKind::Invalid, message, def))
    }

    fn check_free_and_allowed(&mut self, copy: CopyIx) -> Result<()> {
        let Item { def, owner, position, socket, level, .. } = self.gear.items[copy];
        if position.is_some() || socket.is_some() {
            return Err(self.engine.refusal(ErrorKind::Equipped, "this {} is equipped already", def));
        }
        let mut context = Context::of(owner);
        (context.source, context.level) = (Some(owner), level);
        match self.engine.allows(&self.engine.plan.defs.items[def].requires, &context) {
            true => Ok(()),
            false => Err(self.engine.refusal(ErrorKind::Requirement, "the `requires` of {} is false", def)),
        }
    }

    /// Equips an item that is only carried, whatever its `requires`.
    pub fn put_on(&mut self, copy: CopyIx, position: Option<u16>) -> Result<Option<CopyIx>> {
        let (defs, item, positions) =
            (&self.engine.plan.defs, self.gear.items[copy], self.positions_for(copy)?);
        let slot = defs.items[item.def].slot;
        let in_slot = || self.gear.worn(item.owner).filter(|(_, worn)| defs.items[worn.def].slot == slot);
        let position = position
            .unwrap_or_else(|| first_free(positions, in_slot().filter_map(|(_, worn)| worn.position)));
        let replaced = in_slot().find(|(_, worn)| worn.position == Some(position)).map(|(worn, _)| worn);
        self.swap_counted(item.owner, [replaced, Some(copy), None], |outfitter| {
            replaced.into_iter().for_each(|replaced| outfitter.displace(replaced));
            let (entity, handle) = outfitter.handles(copy);
            outfitter.engine.emit(Event::Equipped { entity, item: handle, position: position.into() });
            outfitter.gear.move_item(copy, item.owner, Some(position));
        })?;
        Ok(replaced)
    }

    /// Returns the item that it replaced.
    pub fn socket(&mut self, copy: CopyIx, host: CopyIx, position: Option<u32>) -> Result<Option<CopyIx>> {
        let (defs, Item { def, owner, .. }) = (&self.engine.plan.defs, self.gear.items[copy]);
        let slot = defs.items[def].slot;
        let sockets = defs.items[self.gear.items[host].def].sockets_for(slot);
        let problem = match position {
            _ if sockets == 0 => Some("the host has no socket for {}"),
            _ if owner != self.gear.items[host].owner => Some("this {} and its host have different owners"),
            Some(position) if position >= sockets => Some("the host's sockets for {} have no such position"),
            _ if !defs.items[def].sockets.is_empty() => {
                Some("{} has sockets itself, so it cannot go into one")
            }
            _ => None,
        };
        if let Some(message) = problem {
            return Err(self.engine.refusal(ErrorKind::Invalid, message, def));
        }
        self.check_free_and_allowed(copy)?;
        let in_slot = self.gear.socketed(host).filter(|(_, inner)| defs.items[inner.def].slot == slot);
        let taken = in_slot.filter_map(|(_, inner)| Some(inner.socket?.position));
        let position = position.map_or_else(|| first_free(sockets, taken), |position| position as u16);
        let replaced = self.gear.in_socket(defs, host, slot, position);
        self.swap_in(host, [replaced, Some(copy)], |outfitter| {
            replaced.into_iter().for_each(|replaced| outfitter.displace(replaced));
            let ((entity, item), handle) = (outfitter.handles(copy), outfitter.gear.handle(host));
            outfitter.engine.emit(Event::Socketed { entity, item, host: handle, position: position.into() });
            outfitter.gear.fill_socket(defs, copy, host, position);
        })?;
        Ok(replaced)
    }

    /// Takes it off, or out of its socket.
    pub fn unequip(&mut self, copy: CopyIx) -> Result<()> {
        let Item { def, position, socket, .. } = self.gear.items[copy];
        if position.is_none() && socket.is_none() {
            return Err(self.engine.refusal(ErrorKind::NotEquipped, "this {} is not equipped", def));
        }
        self.swap_in(self.gear.outermost(copy), [Some(copy), None], |outfitter| outfitter.displace(copy))
    }

    /// Makes a change to `host` or its sockets, which concerns its owner's effects only if it is worn.
    fn swap_in(
        &mut self,
        host: CopyIx,
        [leaving, coming]: [Option<CopyIx>; 2],
        rearrange: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let Item { owner, position, .. } = self.gear.items[host];
        if position.is_some() {
            return self.swap_counted(owner, [leaving, coming, Some(host)], rearrange);
        }
        rearrange(self);
        self.engine.touch(owner);
        Ok(())
    }

    /// Leaves a worn or socketed copy merely carried. Its held effects are the caller's to end.
    fn displace(&mut self, copy: CopyIx) {
        let (Item { owner, position, socket, .. }, (entity, item)) =
            (self.gear.items[copy], self.handles(copy));
        if let Some(position) = position {
            self.engine.emit(Event::Unequipped { entity, item, position: position.into() });
            self.gear.move_item(copy, owner, None);
        } else if let Some(socket) = socket {
            let (host, position) = (self.gear.handle(socket.host), socket.position.into());
            self.engine.emit(Event::Unsocketed { entity, item, host, position });
            self.gear.empty_socket(copy);
        }
    }

    pub fn hand(&mut self, copy: CopyIx, owner: EntityIx) -> Result<()> {
        self.take_off(copy)?;
        self.engine.touch(owner);
        self.gear.move_item(copy, owner, None);
        let mut next = self.gear.items[copy].first_socketed;
        while let Some(inner) = next {
            self.gear.move_item(inner, owner, None);
            next = self.gear.next_socketed(inner);
        }
        Ok(())
    }

    pub fn discard(&mut self, copy: CopyIx) -> Result<()> {
        self.take_off(copy)?;
        while let Some(inner) = self.gear.items[copy].first_socketed {
            self.gear.empty_socket(inner);
            self.gear.delete_item(inner, &mut self.engine.state.captures);
        }
        self.gear.delete_item(copy, &mut self.engine.state.captures);
        Ok(())
    }

    fn take_off(&mut self, copy: CopyIx) -> Result<()> {
        let Item { owner, position, socket, .. } = self.gear.items[copy];
        self.engine.touch(owner);
        if position.is_none() && socket.is_none() { Ok(()) } else { self.unequip(copy) }
    }
}

/// The first of so many positions that is empty, or else the first of all.
fn first_free(positions: u32, taken: impl Iterator<Item = u16>) -> u16 {
    let mut is_taken = [false; limits::POSITIONS as usize];
    taken.for_each(|position| is_taken[usize::from(position)] = true);
    (0..positions as u16).find(|&position| !is_taken[usize::from(position)]).unwrap_or(0)
}
