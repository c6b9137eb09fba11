//! Items, sets and titles: a layer that holds and applies effects through the engine.

mod crafting;
mod items;
mod parts;
mod rolling;
mod titles;
mod worn;

pub(crate) use rolling::{ItemOrder, NO_AFFIXES};

use self::parts::{Affixed, Socket};
use crate::definitions::Definitions;
use crate::engine::Engine;
use crate::index::*;
use crate::state::{CaptureList, Captures, Sizes, Soundness, State, ensure};
use crate::store::{Arena, Column, Limit, Links, List, Plain, Sparse, linked, rewind_fields};
use crate::{ItemHandle, Num};

/// A copy of an item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    /// 0 if the record is vacant.
    pub serial: u32,
    pub def: ItemIx,
    pub owner: EntityIx,
    /// Where in its slot it is worn.
    pub position: Option<u16>,
    pub rolls: CaptureList,
    pub level: Num,
    affixes: List<AffixedIx>,
    pub socket: Option<Socket>,
    first_socketed: Option<CopyIx>,
    links: Links<CopyIx>,
}

linked!(Item, CopyIx);

impl Item {
    pub fn new(serial: u32, def: ItemIx, owner: EntityIx, position: Option<u16>, rolls: CaptureList) -> Item {
        let (level, affixes, links) = (Num::ONE, List::default(), Links::default());
        Item {
            serial,
            def,
            owner,
            position,
            rolls,
            level,
            affixes,
            socket: None,
            first_socketed: None,
            links,
        }
    }

    pub fn at_level(self, level: Num) -> Item {
        Item { level, ..self }
    }
}

/// An entity's items, each list in the order in which they came.
#[derive(Clone, Copy, Debug, Default)]
struct Inventory {
    worn: List<CopyIx>,
    carried: List<CopyIx>,
}

/// The title that an entity chose last, which may be none, and when.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub title: Option<TitleIx>,
    pub at: Num,
}

#[derive(Debug)]
pub(crate) struct Gear {
    items: Arena<CopyIx, Item>,
    affixed: Arena<AffixedIx, Affixed>,
    /// As far as the last entity that has had an item.
    inventories: Column<EntityIx, Inventory>,
    choices: Sparse<(), Choice>,
    titles: Sparse<TitleIx, ()>,
    /// How many titles there may be.
    title_limit: Plain<Limit>,
}

rewind_fields!(Gear { items, affixed, inventories, choices, titles, title_limit });

impl Gear {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            items: Arena::new(sizes.items),
            affixed: Arena::new(sizes.affixes),
            inventories: Column::new(sizes.entities),
            choices: Sparse::new(sizes.entities, sizes.entities),
            titles: Sparse::new(sizes.details, sizes.entities),

            title_limit: Plain::new(sizes.details),
        }
    }

    pub fn item(&self, copy: CopyIx) -> &Item {
        &self.items[copy]
    }

    pub fn handle(&self, copy: CopyIx) -> ItemHandle {
        ItemHandle { index: copy.get(), serial: self.items[copy].serial }
    }

    pub fn find(&self, handle: ItemHandle) -> Option<CopyIx> {
        let copy = CopyIx::new(handle.index);
        self.items.get(copy).filter(|item| item.serial == handle.serial && item.serial != 0).map(|_| copy)
    }

    fn inventory(&self, entity: EntityIx) -> Inventory {
        self.inventories.get(entity).copied().unwrap_or_default()
    }

    pub fn worn(&self, entity: EntityIx) -> impl Iterator<Item = (CopyIx, &Item)> {
        self.inventory(entity).worn.iter(&self.items)
    }

    /// The worn items, then the others.
    pub fn owned(&self, entity: EntityIx) -> impl Iterator<Item = (CopyIx, &Item)> {
        self.worn(entity).chain(self.inventory(entity).carried.iter(&self.items))
    }

    /// Adds a copy as its owner's latest, in the slot that a save gave it or else in a free one.
    pub fn add_item(&mut self, slot: Option<CopyIx>, item: Item) -> CopyIx {
        let copy = self.items.insert_at(slot, item);
        self.relist(copy, |list, items| list.push_back(items, copy));
        copy
    }

    fn move_item(&mut self, copy: CopyIx, owner: EntityIx, position: Option<u16>) {
        self.relist(copy, |list, items| list.remove(items, copy));
        (self.items[copy].owner, self.items[copy].position) = (owner, position);
        self.relist(copy, |list, items| list.push_back(items, copy));
    }

    fn delete_item(&mut self, copy: CopyIx, captures: &mut Captures) {
        self.relist(copy, |list, items| list.remove(items, copy));
        self.items[copy].serial = 0;
        self.items.free(copy);
        captures.free(self.items[copy].rolls);
        self.delete_affixes(self.items[copy].affixes, captures);
    }

    /// Changes the list that an item's owner and position call for.
    fn relist(&mut self, copy: CopyIx, change: impl FnOnce(&mut List<CopyIx>, &mut Arena<CopyIx, Item>)) {
        let Item { owner, position, .. } = self.items[copy];
        self.inventories.reach(owner, Inventory::default());
        let inventory = &mut self.inventories[owner];
        change(
            if position.is_some() { &mut inventory.worn } else { &mut inventory.carried },
            &mut self.items,
        );
    }

    pub fn vacancies(&self) -> &[CopyIx] {
        self.items.vacancies()
    }

    pub fn lay_out(&mut self, slots: u32, vacancies: &[u32]) -> bool {
        self.items.lay_out(
            slots,
            vacancies,
            Item::new(0, ItemIx::new(0), EntityIx::GLOBAL, None, CaptureList::EMPTY),
        )
    }

    /// Frees a slot that [`lay_out`](Self::lay_out) kept for a copy which is not coming back.
    pub fn give_up(&mut self, slot: CopyIx) {
        self.items.free(slot);
    }

    pub fn choice(&self, entity: EntityIx) -> Option<Choice> {
        self.choices.get(entity, ())
    }

    pub fn title(&self, entity: EntityIx) -> Option<TitleIx> {
        self.choice(entity)?.title
    }

    pub fn set_choice(&mut self, entity: EntityIx, choice: Choice) {
        self.choices.set(entity, (), choice);
    }

    pub fn owns_title(&self, entity: EntityIx, title: TitleIx) -> bool {
        self.titles.get(entity, title).is_some()
    }

    /// In an order that depends on the entity's history.
    pub fn titles(&self, entity: EntityIx) -> impl Iterator<Item = TitleIx> {
        self.titles.iter(entity).map(|(title, ())| title)
    }

    fn has_room_for_title(&self) -> bool {
        self.title_limit.is_none_or(|limit| self.titles.count() < limit)
    }

    pub fn validate(&self, defs: &Definitions, state: &State) -> Soundness {
        self.validate_parts(defs)?;
        ensure(self.choices.is_sound() && self.titles.is_sound(), "gear's tables are broken")?;
        let (mut items, mut entries) = (0, 0);
        for entity in state.entities.living() {
            let Inventory { worn, carried } = self.inventory(entity);
            for (list, is_worn) in [(worn, true), (carried, false)] {
                ensure(list.is_sound(&self.items), "a list of items is broken")?;
                let belongs = |item: &Item| {
                    item.serial != 0 && item.owner == entity && item.position.is_some() == is_worn
                };
                ensure(
                    list.iter(&self.items).all(|(_, item)| belongs(item)),
                    "an item is in the wrong list",
                )?;
            }
            ensure(
                self.title(entity).is_none_or(|it| self.owns_title(entity, it)),
                "a worn title is not owned",
            )?;
            items += self.owned(entity).count();
            entries += self.choices.count_on(entity) + self.titles.count_on(entity);
        }
        ensure(items == self.items.occupied() as usize, "an item has no owner")?;
        ensure(entries == self.choices.count() + self.titles.count(), "the dead have gear")
    }
}

/// The engine and the gear, borrowed for one command.
pub(crate) struct Outfitter<'w> {
    pub engine: Engine<'w>,
    pub gear: &'w mut Gear,
}

impl Outfitter<'_> {
    /// Drops all that an entity owns, ahead of its despawning. The engine ends the held effects.
    pub fn forget(&mut self, entity: EntityIx) {
        while let Inventory { worn, carried } = self.gear.inventory(entity)
            && let Some(copy) = worn.first().or(carried.first())
        {
            self.gear.delete_item(copy, &mut self.engine.state.captures);
        }
        self.gear.choices.clear(entity);
        self.gear.titles.clear(entity);
    }
}
