//! Items, sets, titles and abilities: a layer that holds and applies effects through the engine.

mod abilities;
mod items;
mod titles;

pub(crate) use abilities::assess;

use crate::Num;
use crate::dense::NONE;
use crate::engine::Engine;
use crate::state::Sizes;
use crate::store::{Arena, Limit, Links, Map, Plain, Sparse, list, rewind_fields};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    /// 0 if the record is vacant.
    pub serial: u32,
    pub def: u32,
    pub owner: u32,
    /// `NONE` unless it is worn.
    pub position: u32,
    pub rolls: u32,
    pub links: Links,
}

impl Item {
    pub const VACANT: Item =
        Item { serial: 0, def: NONE, owner: NONE, position: NONE, rolls: NONE, links: Links::UNLINKED };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wardrobe {
    /// Two lists of items.
    pub worn: u32,
    pub carried: u32,
    pub title: u32,
    pub title_chosen_at: Option<Num>,
}

impl Wardrobe {
    const EMPTY: Wardrobe = Wardrobe { worn: NONE, carried: NONE, title: NONE, title_chosen_at: None };
}

#[derive(Debug)]
pub(crate) struct Gear {
    pub items: Arena<Item>,
    wardrobes: Map<u32, Wardrobe>,
    pub titles: Sparse<()>,
    /// When each ability may be used again.
    pub cooldowns: Sparse<Num>,
    /// How many more titles and cooldowns there is room for.
    spare: Plain<Limit>,
}

rewind_fields!(Gear { items, wardrobes, titles, cooldowns, spare });

impl Gear {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            items: Arena::new(sizes.items),
            wardrobes: Map::new(sizes.entities),
            titles: Sparse::new(sizes.details, sizes.entities),
            cooldowns: Sparse::new(sizes.details, sizes.entities),
            spare: Plain::new(sizes.details),
        }
    }

    pub fn wardrobe(&self, entity: u32) -> Wardrobe {
        self.wardrobes.get(entity).unwrap_or(Wardrobe::EMPTY)
    }

    pub fn change_wardrobe(&mut self, entity: u32, change: impl FnOnce(&mut Wardrobe, &mut Arena<Item>)) {
        let mut wardrobe = self.wardrobe(entity);
        change(&mut wardrobe, &mut self.items);
        self.wardrobes.set(entity, wardrobe);
    }

    pub fn worn(&self, entity: u32) -> impl Iterator<Item = (u32, &Item)> {
        list::iter(&self.items, self.wardrobe(entity).worn, |item| item.links.next)
    }

    /// The worn items, then the others.
    pub fn owned(&self, entity: u32) -> impl Iterator<Item = (u32, &Item)> {
        self.worn(entity)
            .chain(list::iter(&self.items, self.wardrobe(entity).carried, |item| item.links.next))
    }

    /// Puts an item last in the list that its owner and position call for.
    pub fn enlist(&mut self, index: u32) {
        self.relist(index, |items, first| list::push_back(items, first, index, |item| &mut item.links));
    }

    fn unlist(&mut self, index: u32) {
        self.relist(index, |items, first| list::remove(items, first, index, |item| &mut item.links));
    }

    fn relist(&mut self, index: u32, change: impl FnOnce(&mut Arena<Item>, u32) -> u32) {
        let Item { owner, position, .. } = self.items[index];
        self.change_wardrobe(owner, |wardrobe, items| {
            let first = if position == NONE { &mut wardrobe.carried } else { &mut wardrobe.worn };
            *first = change(items, *first);
        });
    }

    /// Takes room for one more title or cooldown, if there is any.
    pub fn claim_detail(&mut self) -> bool {
        let has_room = *self.spare != Some(0);
        *self.spare = self.spare.map(|spare| spare.saturating_sub(1));
        has_room
    }
}

/// The engine and the gear, borrowed for one command.
pub(crate) struct Outfitter<'w> {
    pub engine: Engine<'w>,
    pub gear: &'w mut Gear,
}

impl Outfitter<'_> {
    /// Drops all that an entity owns, ahead of its despawning. The engine ends the held effects.
    pub fn forget(&mut self, entity: u32) {
        while let Some(index) = [self.gear.wardrobe(entity)]
            .into_iter()
            .flat_map(|it| [it.worn, it.carried])
            .find(|&it| it != NONE)
        {
            self.delete_item(index);
        }
        self.gear.wardrobes.remove(entity);
        let freed = self.gear.titles.clear(entity) + self.gear.cooldowns.clear(entity);
        *self.gear.spare = self.gear.spare.map(|spare| spare + freed);
    }
}
