//! The records of a copy's affixes and sockets.

use super::{Gear, Item};
use crate::definitions::Definitions;
use crate::engine::Endowment;
use crate::index::*;
use crate::state::{CaptureList, Captures, Keeper, Soundness, ensure};
use crate::store::{Links, List, linked};

/// An affix on a copy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affixed {
    pub def: AffixIx,
    pub rolls: CaptureList,
    /// Once it has been attached.
    copy: Option<CopyIx>,
    links: Links<AffixedIx>,
}

linked!(Affixed, AffixedIx);

/// Where a copy is socketed. It is among its owner's carried items all the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Socket {
    pub host: CopyIx,
    pub position: u16,
    /// The next item in its host, by slot and position.
    next: Option<CopyIx>,
}

impl Gear {
    /// In the order in which they came.
    pub fn affixes(&self, copy: CopyIx) -> impl Iterator<Item = (AffixedIx, &Affixed)> {
        self.items[copy].affixes.iter(&self.affixed)
    }

    pub fn affixed(&self, index: AffixedIx) -> &Affixed {
        &self.affixed[index]
    }

    pub fn find_affix(&self, copy: CopyIx, affix: AffixIx) -> Option<AffixedIx> {
        self.affixes(copy).find(|(_, affixed)| affixed.def == affix).map(|(index, _)| index)
    }

    pub fn has_room_for_affix(&self) -> bool {
        self.affixed.has_room(1)
    }

    /// Adds a record to a list that no copy has yet.
    pub(super) fn list_affix(&mut self, list: &mut List<AffixedIx>, def: AffixIx, rolls: CaptureList) {
        let index = self.affixed.insert(Affixed { def, rolls, copy: None, links: Links::default() });
        list.push_back(&mut self.affixed, index);
    }

    /// Moves the records of such a list behind a copy's own.
    pub(super) fn attach_affixes(&mut self, copy: CopyIx, mut list: List<AffixedIx>) {
        while let Some(index) = list.first() {
            list.remove(&mut self.affixed, index);
            self.affixed[index].copy = Some(copy);
            self.items[copy].affixes.push_back(&mut self.affixed, index);
        }
    }

    /// Puts back an affix that a copy had. Its held effects are the caller's to start.
    pub fn restore_affix(&mut self, copy: CopyIx, def: AffixIx, rolls: CaptureList) {
        let mut list = List::default();
        self.list_affix(&mut list, def, rolls);
        self.attach_affixes(copy, list);
    }

    pub(super) fn delete_affix(
        &mut self,
        list: &mut List<AffixedIx>,
        index: AffixedIx,
        captures: &mut Captures,
    ) {
        list.remove(&mut self.affixed, index);
        captures.free(self.affixed[index].rolls);
        self.affixed.free(index);
    }

    pub(super) fn delete_affixes(&mut self, mut list: List<AffixedIx>, captures: &mut Captures) {
        while let Some(index) = list.first() {
            self.delete_affix(&mut list, index, captures);
        }
    }

    /// The items in a copy's sockets, by slot and position.
    pub fn socketed(&self, host: CopyIx) -> impl Iterator<Item = (CopyIx, &Item)> + Clone {
        std::iter::successors(self.items[host].first_socketed, |&copy| self.next_socketed(copy))
            .map(|copy| (copy, &self.items[copy]))
    }

    pub(super) fn next_socketed(&self, copy: CopyIx) -> Option<CopyIx> {
        self.items[copy].socket?.next
    }

    /// A copy, then the items in its sockets.
    pub fn with_socketed(&self, host: CopyIx) -> impl Iterator<Item = (CopyIx, &Item)> + Clone {
        std::iter::once((host, &self.items[host])).chain(self.socketed(host))
    }

    pub fn in_socket(
        &self,
        defs: &Definitions,
        host: CopyIx,
        slot: Option<SlotIx>,
        position: u16,
    ) -> Option<CopyIx> {
        self.socketed(host)
            .find(|(_, item)| place(defs, item) == (slot, Some(position)))
            .map(|(copy, _)| copy)
    }

    /// The copy that it is socketed in, or else itself.
    pub fn outermost(&self, copy: CopyIx) -> CopyIx {
        self.items[copy].socket.map_or(copy, |socket| socket.host)
    }

    /// Whether it is worn, or socketed in a copy that is.
    pub fn counts(&self, copy: CopyIx) -> bool {
        self.items[self.outermost(copy)].position.is_some()
    }

    /// Puts a carried copy into an empty socket. Its held effects are the caller's to start.
    pub fn fill_socket(&mut self, defs: &Definitions, copy: CopyIx, host: CopyIx, position: u16) {
        let own = (defs.items[self.items[copy].def].slot, Some(position));
        let before =
            self.socketed(host).take_while(|(_, item)| place(defs, item) < own).last().map(|it| it.0);
        let next = self.link_after(host, before).replace(copy);
        self.items[copy].socket = Some(Socket { host, position, next });
    }

    pub(super) fn empty_socket(&mut self, copy: CopyIx) {
        let Some(Socket { host, next, .. }) = self.items[copy].socket else { return };
        let before = self.socketed(host).take_while(|(other, _)| *other != copy).last().map(|it| it.0);
        *self.link_after(host, before) = next;
        self.items[copy].socket = None;
    }

    /// The link that leads on from one of a host's socketed items, or else to the first.
    fn link_after(&mut self, host: CopyIx, before: Option<CopyIx>) -> &mut Option<CopyIx> {
        let Item { socket, first_socketed, .. } = &mut self.items[before.unwrap_or(host)];
        socket.as_mut().map_or(first_socketed, |socket| &mut socket.next)
    }

    /// The copy that is this keeper, or that has it as an affix.
    pub fn copy_of(&self, keeper: Keeper) -> Option<CopyIx> {
        match keeper {
            Keeper::Item(copy) => Some(copy),
            Keeper::Affix(index) => self.affixed[index].copy,
            Keeper::Kind | Keeper::Bonus(_) | Keeper::Title(_) => None,
        }
    }

    /// What a keeper gives the effects that it holds.
    pub fn endowment(&self, keeper: Option<Keeper>) -> Endowment {
        let Some(copy) = keeper.and_then(|keeper| self.copy_of(keeper)) else { return Endowment::NONE };
        let Item { rolls, level, .. } = self.items[copy];
        let rolls = if let Some(Keeper::Affix(index)) = keeper { self.affixed[index].rolls } else { rolls };
        Endowment { rolls, level, host: Some(self.outermost(copy)) }
    }

    pub(super) fn validate_parts(&self, defs: &Definitions) -> Soundness {
        let (mut affixes, mut socketed, mut listed) = (0, 0, 0);
        for (copy, item) in self.items.slots().filter(|(_, item)| item.serial != 0) {
            ensure(item.affixes.is_sound(&self.affixed), "a list of affixes is broken")?;
            for (index, affixed) in self.affixes(copy) {
                ensure(affixed.copy == Some(copy), "an affix is another copy's")?;
                ensure(self.find_affix(copy, affixed.def) == Some(index), "a copy has an affix twice")?;
                affixes += 1;
            }
            let mut last = None;
            for (_, inner) in self.socketed(copy) {
                let room = defs.items[item.def].sockets_fitting(&defs.items[inner.def]);
                let is_here = inner.socket.is_some_and(|it| it.host == copy && u32::from(it.position) < room);
                let is_carried = inner.serial != 0 && inner.owner == item.owner && inner.position.is_none();
                ensure(is_here && is_carried, "a socketed item is misplaced")?;
                ensure(last.replace(place(defs, inner)) < last, "a copy's sockets are out of order")?;
                listed += 1;
            }
            socketed += u32::from(item.socket.is_some());
        }
        ensure(affixes == self.affixed.occupied(), "an affix belongs to no copy")?;
        ensure(socketed == listed, "a socketed item is in no host")
    }
}

fn place(defs: &Definitions, item: &Item) -> (Option<SlotIx>, Option<u16>) {
    (defs.items[item.def].slot, item.socket.map(|socket| socket.position))
}
