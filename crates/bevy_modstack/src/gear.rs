//! Items, their affixes and sockets, and titles, addressed by Bevy entities.

use std::borrow::Borrow;

use bevy_ecs::entity::Entity;
use modstack::*;
use modstack_net::{Refusal, Request};

use crate::{Modstack, StatsError};

type Result<T> = std::result::Result<T, StatsError>;

impl Modstack {
    fn own_world(&mut self) -> Result<&mut World> {
        self.refuse_on_client().map(|()| &mut self.world)
    }

    /// Makes a client's request for whichever of its entities has `item`. Returns another item that it is predicted to move.
    fn request_for(
        &mut self,
        item: ItemHandle,
        request: impl FnOnce(modstack::Entity) -> Request,
    ) -> Result<Option<ItemHandle>> {
        let own_items = |stats: &Modstack| -> Vec<_> {
            stats
                .replica()
                .iter()
                .flat_map(|replica| replica.controlled().flat_map(|it| replica.items(it)))
                .collect()
        };
        let before = own_items(self);
        let copy = before.iter().find(|copy| copy.handle == item);
        self.request(request(copy.ok_or(StatsError::Request(Refusal::Rules(ErrorKind::NotOwned)))?.owner))?;
        let mut pairs = before.into_iter().zip(own_items(self));
        Ok(pairs.find(|(old, new)| old.handle != item && old != new).map(|(old, _)| old.handle))
    }

    /// See [`World::roll_item`].
    pub fn roll_item(&mut self, item: ItemId, owner: Entity) -> Result<ItemHandle> {
        self.give_item(NewItem::of(item), owner)
    }

    /// See [`World::give_item`].
    pub fn give_item(&mut self, new: impl Borrow<NewItem>, owner: Entity) -> Result<ItemHandle> {
        let owner = self.handle(owner)?;
        Ok(self.own_world()?.give_item(new, owner)?)
    }

    /// See [`World::items`].
    pub fn items(&self, owner: Entity) -> Result<impl Iterator<Item = ItemCopy> + '_> {
        let owner = self.handle(owner)?;
        self.list(move |world| world.items(owner), move |replica| Some(replica.items(owner)))
    }

    /// See [`World::equip`].
    pub fn equip(&mut self, item: ItemHandle) -> Result<Option<ItemHandle>> {
        if self.replica().is_some() {
            return self.request_for(item, |entity| Request::Equip { entity, item, position: None });
        }
        Ok(self.world.equip(item)?)
    }

    /// See [`World::unequip`].
    pub fn unequip(&mut self, item: ItemHandle) -> Result<()> {
        if self.replica().is_some() {
            return self.request_for(item, |entity| Request::Unequip { entity, item }).map(drop);
        }
        Ok(self.world.unequip(item)?)
    }

    /// See [`World::hand_item`].
    pub fn hand_item(&mut self, item: ItemHandle, to: Entity) -> Result<()> {
        let to = self.handle(to)?;
        Ok(self.own_world()?.hand_item(item, to)?)
    }

    /// See [`World::socket`].
    pub fn socket(&mut self, item: ItemHandle, host: ItemHandle) -> Result<Option<ItemHandle>> {
        if self.replica().is_some() {
            return self.request_for(item, |entity| Request::Socket { entity, item, host, position: None });
        }
        Ok(self.world.socket(item, host)?)
    }

    /// See [`World::upgrade_item`].
    pub fn upgrade_item(&mut self, item: ItemHandle, level: impl Into<Num>) -> Result<()> {
        Ok(self.own_world()?.upgrade_item(item, level)?)
    }

    /// See [`World::add_affix`].
    pub fn add_affix(&mut self, item: ItemHandle, affix: AffixId) -> Result<()> {
        Ok(self.own_world()?.add_affix(item, affix)?)
    }

    /// See [`World::add_random_affix`].
    pub fn add_random_affix(&mut self, item: ItemHandle, pool: AffixPoolId) -> Result<AffixId> {
        Ok(self.own_world()?.add_random_affix(item, pool)?)
    }

    /// See [`World::remove_affix`].
    pub fn remove_affix(&mut self, item: ItemHandle, affix: AffixId) -> Result<()> {
        Ok(self.own_world()?.remove_affix(item, affix)?)
    }

    /// See [`World::reroll_item`].
    pub fn reroll_item(&mut self, item: ItemHandle, counts: &[(AffixPoolId, u32)]) -> Result<()> {
        Ok(self.own_world()?.reroll_item(item, counts)?)
    }

    /// See [`World::import_item`].
    pub fn import_item(
        &mut self,
        exported: &[u8],
        owner: Entity,
        misfits: Misfits,
    ) -> Result<(ItemHandle, LoadReport)> {
        let owner = self.handle(owner)?;
        Ok(self.own_world()?.import_item(exported, owner, misfits)?)
    }

    /// See [`World::unlock_title`].
    pub fn unlock_title(&mut self, entity: Entity, title: TitleId) -> Result<()> {
        let entity = self.handle(entity)?;
        Ok(self.own_world()?.unlock_title(entity, title)?)
    }

    /// See [`World::choose_title`].
    pub fn choose_title(&mut self, entity: Entity, title: Option<TitleId>) -> Result<()> {
        let entity = self.handle(entity)?;
        if self.replica().is_some() {
            return self.request(Request::ChooseTitle { entity, title }).map(drop);
        }
        Ok(self.world.choose_title(entity, title)?)
    }
}
