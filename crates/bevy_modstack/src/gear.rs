//! Items, their affixes and sockets, and titles, addressed by Bevy entities.

use std::borrow::Borrow;

use bevy_ecs::entity::Entity;
use modstack::*;

use crate::{Modstack, StatsError};

type Result<T> = std::result::Result<T, StatsError>;

impl Modstack {
    /// See [`World::roll_item`].
    pub fn roll_item(&mut self, item: ItemId, owner: Entity) -> Result<ItemHandle> {
        self.give_item(NewItem::of(item), owner)
    }

    /// See [`World::give_item`].
    pub fn give_item(&mut self, new: impl Borrow<NewItem>, owner: Entity) -> Result<ItemHandle> {
        let owner = self.handle(owner)?;
        Ok(self.world_mut().give_item(new, owner)?)
    }

    /// See [`World::items`].
    pub fn items(&self, owner: Entity) -> Result<impl Iterator<Item = ItemCopy> + '_> {
        Ok(self.world().items(self.handle(owner)?)?)
    }

    /// See [`World::equip`].
    pub fn equip(&mut self, item: ItemHandle) -> Result<Option<ItemHandle>> {
        Ok(self.world_mut().equip(item)?)
    }

    /// See [`World::unequip`].
    pub fn unequip(&mut self, item: ItemHandle) -> Result<()> {
        Ok(self.world_mut().unequip(item)?)
    }

    /// See [`World::hand_item`].
    pub fn hand_item(&mut self, item: ItemHandle, to: Entity) -> Result<()> {
        let to = self.handle(to)?;
        Ok(self.world_mut().hand_item(item, to)?)
    }

    /// See [`World::socket`].
    pub fn socket(&mut self, item: ItemHandle, host: ItemHandle) -> Result<Option<ItemHandle>> {
        Ok(self.world_mut().socket(item, host)?)
    }

    /// See [`World::upgrade_item`].
    pub fn upgrade_item(&mut self, item: ItemHandle, level: impl Into<Num>) -> Result<()> {
        Ok(self.world_mut().upgrade_item(item, level)?)
    }

    /// See [`World::add_affix`].
    pub fn add_affix(&mut self, item: ItemHandle, affix: AffixId) -> Result<()> {
        Ok(self.world_mut().add_affix(item, affix)?)
    }

    /// See [`World::add_random_affix`].
    pub fn add_random_affix(&mut self, item: ItemHandle, pool: AffixPoolId) -> Result<AffixId> {
        Ok(self.world_mut().add_random_affix(item, pool)?)
    }

    /// See [`World::remove_affix`].
    pub fn remove_affix(&mut self, item: ItemHandle, affix: AffixId) -> Result<()> {
        Ok(self.world_mut().remove_affix(item, affix)?)
    }

    /// See [`World::reroll_item`].
    pub fn reroll_item(&mut self, item: ItemHandle, counts: &[(AffixPoolId, u32)]) -> Result<()> {
        Ok(self.world_mut().reroll_item(item, counts)?)
    }

    /// See [`World::import_item`].
    pub fn import_item(
        &mut self,
        exported: &[u8],
        owner: Entity,
        misfits: Misfits,
    ) -> Result<(ItemHandle, LoadReport)> {
        let owner = self.handle(owner)?;
        Ok(self.world_mut().import_item(exported, owner, misfits)?)
    }

    /// See [`World::unlock_title`].
    pub fn unlock_title(&mut self, entity: Entity, title: TitleId) -> Result<()> {
        let entity = self.handle(entity)?;
        Ok(self.world_mut().unlock_title(entity, title)?)
    }

    /// See [`World::choose_title`].
    pub fn choose_title(&mut self, entity: Entity, title: Option<TitleId>) -> Result<()> {
        let entity = self.handle(entity)?;
        Ok(self.world_mut().choose_title(entity, title)?)
    }
}
