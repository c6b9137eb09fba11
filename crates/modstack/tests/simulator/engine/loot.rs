//! Copies of items on the engine's side.

use modstack::{Command, Entity, ItemHandle, NewItem, World};

use super::compare::agree;
use super::{Handles, Ids, Subject, fixed, num, place_of};
use crate::action::{Craft, Order};
use crate::fixed::Fixed;
use crate::model::{Affixed, ItemCopy, Model};

fn nums(rolls: &[Fixed]) -> Vec<modstack::Num> {
    rolls.iter().copied().map(num).collect()
}

impl Ids {
    pub(super) fn giving(&self, item: usize, owner: Entity, order: &Order) -> Command {
        let item = self.items[item];
        match &order.rolls {
            None if order.is_plain() => Command::RollItem { item, owner },
            Some(rolls) if order.is_plain() => Command::MakeItem { item, owner, rolls: nums(rolls) },
            rolls => {
                let new = rolls.iter().fold(NewItem::of(item), |new, rolls| new.rolls(nums(rolls)));
                let new =
                    order.counts.iter().fold(new, |new, &(pool, count)| new.affixes(self.pools[pool], count));
                Command::GiveItem { item: new.level(num(order.level)).into(), owner }
            }
        }
    }

    pub(super) fn crafting(&self, item: ItemHandle, craft: &Craft) -> Command {
        match *craft {
            Craft::Upgrade(level) => Command::UpgradeItem { item, level: num(level) },
            Craft::Add { affix, rolls: None } => Command::AddAffix { item, affix: self.affixes[affix] },
            Craft::Add { affix, rolls: Some(ref rolls) } => {
                Command::AddAffixWithRolls { item, affix: self.affixes[affix], rolls: nums(rolls) }
            }
            Craft::Draw { pool } => Command::AddRandomAffix { item, pool: self.pools[pool] },
            Craft::Remove { affix } => Command::RemoveAffix { item, affix: self.affixes[affix] },
            Craft::Reroll { ref counts } => Command::RerollItem {
                item,
                affixes: counts.iter().map(|it| (self.pools[it.0], it.1)).collect(),
            },
            Craft::RerollStats => Command::RerollStats { item },
        }
    }

    /// A copy as the model would have it.
    pub fn copy_in(&self, world: &World, handle: ItemHandle, handles: &Handles) -> Option<ItemCopy> {
        let copy = world.item(handle).ok()?;
        let affixed = |affix| Affixed {
            affix: place_of(&self.affixes, affix),
            rolls: world.affix_rolls(handle, affix).unwrap().map(fixed).collect(),
        };
        Some(ItemCopy {
            item: place_of(&self.items, copy.item),
            owner: handles.id(copy.owner),
            level: fixed(copy.level),
            rolls: world.item_rolls(handle).unwrap().map(fixed).collect(),
            affixes: world.item_affixes(handle).unwrap().map(affixed).collect(),
            position: copy.position,
            socket: copy.socket.map(|(host, position)| (place_of(&handles.copies, host), position)),
        })
    }
}

impl Subject {
    pub fn compare_copies(&self, model: &Model, handles: &Handles) {
        for (index, (&handle, expected)) in handles.copies.iter().zip(&model.copies).enumerate() {
            agree!(self, self.ids.copy_in(&self.world, handle, handles), *expected, "i{index}");
            if let Ok(sockets) = self.world.item_sockets(handle) {
                let inner = sockets.filter_map(|socket| Some(place_of(&handles.copies, socket.item?)));
                agree!(self, inner.collect::<Vec<_>>(), model.socketed(index), "the sockets of i{index}");
            }
        }
    }
}
