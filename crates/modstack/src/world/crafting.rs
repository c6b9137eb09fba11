//! The level, affixes and sockets of item copies.

use std::borrow::Borrow;

use arrayvec::ArrayVec;

use super::{Command, World};
use crate::error::Result;
use crate::gear::ItemOrder;
use crate::index::*;
use crate::limits::AFFIX_POOLS;
use crate::{AffixId, AffixPoolId, Entity, Error, ErrorKind, ItemHandle, ItemId, Num, SlotId};

/// A copy of an item to [give](World::give_item).
///
/// ```
/// use modstack::{NewItem, Rules, Spawn, World};
///
/// let rules = Rules::parse(r#"
///     attributes = { Life = 100 }
///     slots = { Ring = 2 }
///     affixes.Hale = { pool = "Prefix", stats = [{ attribute = "Life", add = "2 * level" }] }
///     items.Band = { slot = "Ring", affixes.Prefix = [0, 1] }
/// "#)?;
/// let mut world = World::new(&rules)?;
/// let hero = world.spawn(Spawn::any())?;
/// let magic = NewItem::of(rules.item("Band")?).level(20).affixes(rules.affix_pool("Prefix")?, 1);
/// let band = world.give_item(&magic, hero)?;
/// world.equip(band)?;
/// assert_eq!(world.value(hero, rules.attribute("Life")?)?, 140.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct NewItem {
    pub(crate) item: ItemId,
    level: Num,
    rolls: Option<Vec<Num>>,
    counts: ArrayVec<(AffixPoolId, u32), AFFIX_POOLS>,
    /// Builders cannot fail, so the call that takes this refuses it.
    is_overfull: bool,
}

impl NewItem {
    /// A copy of level 1, whose stats and affixes are all rolled.
    pub fn of(item: ItemId) -> NewItem {
        NewItem { item, level: Num::ONE, rolls: None, counts: ArrayVec::new(), is_overfull: false }
    }

    /// Its level, which its affixes' weights see.
    pub fn level(self, level: impl Into<Num>) -> NewItem {
        NewItem { level: level.into(), ..self }
    }

    /// The rolls of the item's own stats, as [`World::make_item`] takes them.
    pub fn rolls(self, rolls: impl Into<Vec<Num>>) -> NewItem {
        NewItem { rolls: Some(rolls.into()), ..self }
    }

    /// How many affixes it draws from `pool`, in place of the item's `roll` and at most its `max`.
    pub fn affixes(mut self, pool: AffixPoolId, count: u32) -> NewItem {
        self.counts.retain(|given| given.0 != pool);
        self.is_overfull |= self.counts.try_push((pool, count)).is_err();
        self
    }
}

/// One socket of a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemSocket {
    /// The slot of the items that fit it.
    pub slot: SlotId,
    /// Which of the copy's sockets for that slot it is, counted from 0.
    pub position: u32,
    /// What is in it.
    pub item: Option<ItemHandle>,
}

fn too_many_counts() -> Error {
    Error::new(ErrorKind::Capacity, "counts are given for more pools than `limits::AFFIX_POOLS`")
}

impl World {
    /// Gives `owner` a new copy. It rolls its own stats and then its pools' affixes, with the owner's next draws.
    pub fn give_item(&mut self, new: impl Borrow<NewItem>, owner: Entity) -> Result<ItemHandle> {
        self.record(|| Command::GiveItem { item: Box::new(new.borrow().clone()), owner });
        let NewItem { item, level, rolls, counts, is_overfull } = new.borrow();
        let (def, owner, counts) = (self.index(*item)?, self.living(owner)?, self.affix_counts(counts)?);
        if *is_overfull {
            return Err(too_many_counts());
        }
        let order = ItemOrder { def, level: *level, rolls: rolls.as_deref(), counts: &counts };
        self.outfit(|outfitter| outfitter.make_item(&order, owner))
    }

    fn affix_counts(
        &self,
        counts: &[(AffixPoolId, u32)],
    ) -> Result<ArrayVec<(AffixPoolIx, u32), AFFIX_POOLS>> {
        if counts.len() > AFFIX_POOLS {
            return Err(too_many_counts());
        }
        counts.iter().map(|&(pool, count)| Ok((self.index(pool)?, count))).collect()
    }

    /// Sets a copy's level. Its effects go on, with the snapshots and variables that they have.
    pub fn upgrade_item(&mut self, item: ItemHandle, level: impl Into<Num>) -> Result<()> {
        let level = level.into();
        self.record(|| Command::UpgradeItem { item, level });
        let copy = self.copy(item)?;
        self.outfit(|outfitter| outfitter.upgrade(copy, level));
        Ok(())
    }

    /// Adds an affix whatever its weight, rolled with the owner's next draws. It is refused with
    /// [`Requirement`](ErrorKind::Requirement) if its pool is full, or it or its family is there already.
    pub fn add_affix(&mut self, item: ItemHandle, affix: AffixId) -> Result<()> {
        self.record(|| Command::AddAffix { item, affix });
        let (copy, affix) = (self.copy(item)?, self.index(affix)?);
        self.outfit(|outfitter| outfitter.add_affix(copy, affix, None))
    }

    /// The same with these rolls, as [`affix_rolls`](Self::affix_rolls) gives them. One out of range is an error.
    pub fn add_affix_with_rolls(&mut self, item: ItemHandle, affix: AffixId, rolls: &[Num]) -> Result<()> {
        self.record(|| Command::AddAffixWithRolls { item, affix, rolls: rolls.to_vec() });
        let (copy, affix) = (self.copy(item)?, self.index(affix)?);
        self.outfit(|outfitter| outfitter.add_affix(copy, affix, Some(rolls)))
    }

    /// Draws an affix from `pool` by weight, adds it and returns it. It is refused with
    /// [`Requirement`](ErrorKind::Requirement) if the pool is full or there is none to draw.
    pub fn add_random_affix(&mut self, item: ItemHandle, pool: AffixPoolId) -> Result<AffixId> {
        self.record(|| Command::AddRandomAffix { item, pool });
        let (copy, pool) = (self.copy(item)?, self.index(pool)?);
        let affix = self.outfit(|outfitter| outfitter.add_random_affix(copy, pool))?;
        Ok(self.rules.id_at(affix))
    }

    /// Takes an affix off a copy.
    pub fn remove_affix(&mut self, item: ItemHandle, affix: AffixId) -> Result<()> {
        self.record(|| Command::RemoveAffix { item, affix });
        let (copy, affix) = (self.copy(item)?, self.index(affix)?);
        self.outfit(|outfitter| outfitter.remove_affix(copy, affix))
    }

    /// Rolls a copy's stats and affixes anew, in place of all that it has. `counts` are as in [`NewItem::affixes`].
    /// It keeps its handle, its level, its place and its socketed items.
    pub fn reroll_item(&mut self, item: ItemHandle, counts: &[(AffixPoolId, u32)]) -> Result<()> {
        self.record(|| Command::RerollItem { item, affixes: counts.to_vec() });
        let (copy, counts) = (self.copy(item)?, self.affix_counts(counts)?);
        self.outfit(|outfitter| outfitter.reroll(copy, &counts))
    }

    /// Rolls the numbers of a copy's stats and of its affixes' anew. It keeps the affixes themselves.
    pub fn reroll_stats(&mut self, item: ItemHandle) -> Result<()> {
        self.record(|| Command::RerollStats { item });
        let copy = self.copy(item)?;
        self.outfit(|outfitter| outfitter.reroll_stats(copy))
    }

    /// Puts an item into the first empty socket that `host` has for its slot, or else in place of the first, and
    /// returns the item that it replaced. It counts while its host is worn. [`unequip`](Self::unequip) takes it out.
    pub fn socket(&mut self, item: ItemHandle, host: ItemHandle) -> Result<Option<ItemHandle>> {
        self.record(|| Command::Socket { item, host });
        self.socket_into(item, host, None)
    }

    /// The same for a position of the caller's choice, counted from 0.
    pub fn socket_at(
        &mut self,
        item: ItemHandle,
        host: ItemHandle,
        position: u32,
    ) -> Result<Option<ItemHandle>> {
        self.record(|| Command::SocketAt { item, host, position });
        self.socket_into(item, host, Some(position))
    }

    fn socket_into(
        &mut self,
        item: ItemHandle,
        host: ItemHandle,
        position: Option<u32>,
    ) -> Result<Option<ItemHandle>> {
        let (copy, host) = (self.copy(item)?, self.copy(host)?);
        let replaced = self.outfit(|outfitter| outfitter.socket(copy, host, position))?;
        Ok(replaced.map(|replaced| self.gear.handle(replaced)))
    }

    /// A copy's affixes, in the order in which it got them.
    pub fn item_affixes(&self, item: ItemHandle) -> Result<impl Iterator<Item = AffixId> + '_> {
        Ok(self.gear.affixes(self.copy(item)?).map(|(_, affixed)| self.rules.id_at(affixed.def)))
    }

    /// The rolls of one of a copy's affixes, as [`item_rolls`](Self::item_rolls) gives the copy's own.
    pub fn affix_rolls(
        &self,
        item: ItemHandle,
        affix: AffixId,
    ) -> Result<impl ExactSizeIterator<Item = Num> + '_> {
        let (copy, affix) = (self.copy(item)?, self.index(affix)?);
        let lacking = || Error::named(ErrorKind::Invalid, "the copy does not have {}", &self.rules, affix);
        let affixed = self.gear.affixed(self.gear.find_affix(copy, affix).ok_or_else(lacking)?);
        Ok(self.state.captures.rolls(affixed.rolls, self.rules.defs().affixes[affix].gives.rolls.len()))
    }

    /// A copy's sockets, empty or not, by the names of their slots and then by position.
    pub fn item_sockets(&self, item: ItemHandle) -> Result<impl Iterator<Item = ItemSocket> + '_> {
        let (defs, host) = (self.rules.defs(), self.copy(item)?);
        Ok(defs.items[self.gear.item(host).def].sockets.iter().flat_map(move |&(slot, count)| {
            (0..count).map(move |position| {
                let inner = self.gear.in_socket(defs, host, Some(slot), position as u16);
                ItemSocket {
                    slot: self.rules.id_at(slot),
                    position,
                    item: inner.map(|it| self.gear.handle(it)),
                }
            })
        }))
    }
}
