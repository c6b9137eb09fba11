//! Items, sets and titles.

use super::{Command, World, stale};
use crate::error::Result;
use crate::gear::ItemOrder;
use crate::index::*;
use crate::{Entity, ItemHandle, ItemId, Num, SetId, TitleId, ValueChange};

/// A copy of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemCopy {
    /// Its handle.
    pub handle: ItemHandle,
    /// Its definition.
    pub item: ItemId,
    /// Who has it.
    pub owner: Entity,
    /// Where in its slot it is worn, counted from 0. It is `None` in a socket.
    pub position: Option<u32>,
    /// Its level.
    pub level: Num,
    /// The copy that it is socketed in, and its position among that copy's sockets for its slot.
    pub socket: Option<(ItemHandle, u32)>,
}

impl World {
    /// Gives `owner` a new copy of an item, rolled with the owner's next draws.
    pub fn roll_item(&mut self, item: ItemId, owner: Entity) -> Result<ItemHandle> {
        self.record(|| Command::RollItem { item, owner });
        let (item, owner) = (self.index(item)?, self.living(owner)?);
        self.outfit(|outfitter| outfitter.make_item(&ItemOrder::of(item), owner))
    }

    /// Gives `owner` a copy with these rolls, one for each rolled stat in order, as
    /// [`item_rolls`](Self::item_rolls) gives them. A roll out of range is an error. Its affixes are drawn.
    pub fn make_item(&mut self, item: ItemId, owner: Entity, rolls: &[Num]) -> Result<ItemHandle> {
        self.record(|| Command::MakeItem { item, owner, rolls: rolls.to_vec() });
        let (item, owner) = (self.index(item)?, self.living(owner)?);
        self.outfit(|outfitter| {
            outfitter.make_item(&ItemOrder { rolls: Some(rolls), ..ItemOrder::of(item) }, owner)
        })
    }

    pub(crate) fn copy(&self, handle: ItemHandle) -> Result<CopyIx> {
        self.gear.find(handle).ok_or_else(|| stale("the item has been discarded, or its owner has despawned"))
    }

    /// What a copy is, who has it and where it is worn.
    pub fn item(&self, item: ItemHandle) -> Result<ItemCopy> {
        Ok(self.describe_item(self.copy(item)?))
    }

    fn describe_item(&self, index: CopyIx) -> ItemCopy {
        let item = self.gear.item(index);
        ItemCopy {
            handle: self.gear.handle(index),
            item: self.rules.id_at(item.def),
            owner: self.state.entities.handle(item.owner),
            position: item.position.map(u32::from),
            level: item.level,
            socket: item.socket.map(|socket| (self.gear.handle(socket.host), socket.position.into())),
        }
    }

    /// A copy's rolls, in the order of its rolled stats and in the units in which their ranges are written.
    pub fn item_rolls(&self, item: ItemHandle) -> Result<impl ExactSizeIterator<Item = Num> + '_> {
        let item = self.gear.item(self.copy(item)?);
        Ok(self.state.captures.rolls(item.rolls, self.rules.defs().items[item.def].gives.rolls.len()))
    }

    /// The items that an entity has: those that it wears, then the others, each in the order they came.
    /// Socketed items are among the others.
    pub fn items(&self, owner: Entity) -> Result<impl Iterator<Item = ItemCopy> + '_> {
        Ok(self.gear.owned(self.living(owner)?).map(|(index, _)| self.describe_item(index)))
    }

    /// Has its owner wear an item in the first free position of its slot, or else in place of the first.
    /// Returns the item that it replaced. A swap is one write, so pools never see the moment between.
    pub fn equip(&mut self, item: ItemHandle) -> Result<Option<ItemHandle>> {
        self.record(|| Command::Equip { item });
        self.equip_into(item, None)
    }

    /// The same for a position of the caller's choice, counted from 0.
    pub fn equip_at(&mut self, item: ItemHandle, position: u32) -> Result<Option<ItemHandle>> {
        self.record(|| Command::EquipAt { item, position });
        self.equip_into(item, Some(position))
    }

    pub(super) fn equip_into(
        &mut self,
        item: ItemHandle,
        position: Option<u32>,
    ) -> Result<Option<ItemHandle>> {
        let index = self.copy(item)?;
        let replaced = self.outfit(|outfitter| outfitter.equip(index, position))?;
        Ok(replaced.map(|replaced| self.gear.handle(replaced)))
    }

    /// The values of `wearer` that would change if it had this item and [equipped](Self::equip) it, for a
    /// comparison tooltip. The item may be anybody's, and its `requires` is not asked. Its affixes and
    /// socketed items come along. The world stays as it is.
    pub fn compare_item(&mut self, wearer: Entity, item: ItemHandle) -> Result<Vec<ValueChange>> {
        let (owner, index) = (self.living(wearer)?, self.copy(item)?);
        if self.gear.item(index).owner == owner && self.gear.counts(index) {
            return Ok(Vec::new());
        }
        self.changes_on_trial(wearer, |world| {
            world.outfit(|outfitter| outfitter.hand(index, owner))?;
            world.outfit(|outfitter| outfitter.put_on(index, None)).map(drop)
        })
    }

    /// Takes an item off, or out of its socket. Its owner keeps it.
    pub fn unequip(&mut self, item: ItemHandle) -> Result<()> {
        self.record(|| Command::Unequip { item });
        let index = self.copy(item)?;
        self.outfit(|outfitter| outfitter.unequip(index))
    }

    /// Gives an item to another entity with what is in its sockets, first taking it off or out of its own.
    pub fn hand_item(&mut self, item: ItemHandle, to: Entity) -> Result<()> {
        self.record(|| Command::HandItem { item, to });
        let (index, to) = (self.copy(item)?, self.living(to)?);
        self.outfit(|outfitter| outfitter.hand(index, to))
    }

    /// Destroys an item and what is in its sockets, first taking it off or out of its own.
    pub fn discard_item(&mut self, item: ItemHandle) -> Result<()> {
        self.record(|| Command::DiscardItem { item });
        let index = self.copy(item)?;
        self.outfit(|outfitter| outfitter.discard(index))
    }

    /// How many pieces of a set an entity wears.
    pub fn pieces_worn(&self, entity: Entity, set: SetId) -> Result<u32> {
        Ok(self.gear.pieces(self.rules.defs(), self.living(entity)?, self.index(set)?))
    }

    /// Lets an entity choose a title or a knowledge. Unlocking it again is no error.
    pub fn unlock_title(&mut self, entity: Entity, title: TitleId) -> Result<()> {
        self.record(|| Command::UnlockTitle { entity, title });
        let (entity, title) = (self.living(entity)?, self.index(title)?);
        self.outfit(|outfitter| outfitter.unlock_title(entity, title))
    }

    /// Whether an entity has unlocked a title or a knowledge.
    pub fn owns_title(&self, entity: Entity, title: TitleId) -> Result<bool> {
        Ok(self.gear.owns_title(self.living(entity)?, self.index(title)?))
    }

    /// The titles and knowledge that an entity has unlocked, in the order of their names.
    pub fn titles(&self, entity: Entity) -> Result<Vec<TitleId>> {
        let unlocked = self.gear.titles(self.living(entity)?);
        let mut titles: Vec<TitleId> = unlocked.map(|title| self.rules.id_at(title)).collect();
        titles.sort_unstable();
        Ok(titles)
    }

    /// Has an entity wear this title or knowledge in place of any other, or none. Choosing the one that it wears
    /// does not restart its effects.
    pub fn choose_title(&mut self, entity: Entity, title: Option<TitleId>) -> Result<()> {
        self.record(|| Command::ChooseTitle { entity, title });
        let (entity, title) = (self.living(entity)?, self.index_or_none(title)?);
        self.outfit(|outfitter| outfitter.choose_title(entity, title))
    }

    /// The title or knowledge that an entity wears.
    pub fn title(&self, entity: Entity) -> Result<Option<TitleId>> {
        Ok(self.gear.title(self.living(entity)?).map(|title| self.rules.id_at(title)))
    }
}
