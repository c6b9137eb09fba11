//! Item copies: making, wearing and handing them over.

use super::{Gear, Item, Outfitter};
use crate::definitions::{Definitions, RollDef, StatDef, StatList, Subject};
use crate::dense::NONE;
use crate::engine::{Held, NO_DETAILS, no_room};
use crate::error::Result;
use crate::read::Scope;
use crate::state::{Keeper, Key, Request};
use crate::{Error, ErrorKind, Event, ItemHandle, Num, Table};

impl Gear {
    pub fn handle(&self, index: u32) -> ItemHandle {
        ItemHandle { index, serial: self.items[index].serial }
    }

    pub fn pieces(&self, defs: &Definitions, wearer: u32, set: u32) -> u32 {
        self.worn(wearer).filter(|(_, item)| defs.items[item.def].set == Some(set)).count() as u32
    }
}

/// The set that an item belongs to, with the pieces worn before and after a change.
#[derive(Clone, Copy)]
struct Count {
    set: u32,
    before: u32,
    after: u32,
}

impl Outfitter<'_> {
    fn refusal(&self, kind: ErrorKind, message: &'static str, item: u32) -> Error {
        Error::named(kind, message, self.engine.rules, Table::Items, item)
    }

    /// Makes a copy with the rolls given, or else with the owner's next draws.
    pub fn make_item(&mut self, def: u32, owner: u32, given: Option<&[Num]>) -> Result<ItemHandle> {
        let ranges = &self.engine.plan.defs.items[def].rolls;
        if given.is_some_and(|rolls| rolls.len() != ranges.len()) {
            return Err(self.refusal(
                ErrorKind::Invalid,
                "{} needs one roll for each of its rolled stats",
                def,
            ));
        }
        let fits = |(roll, (_, stat, range)): (&Num, (u32, &StatDef, &RollDef))| {
            (range.min..=range.max).contains(roll)
                && (!matches!(stat.subject, Subject::Tag(_)) || roll.floor() == *roll)
        };
        let stats = self.engine.plan.defs.items[def].rolled_stats();
        if let Some((roll, (place, _, range))) =
            given.unwrap_or_default().iter().zip(stats).find(|&it| !fits(it))
        {
            let (item, RollDef { min, max, .. }) =
                (self.engine.plan.defs.names.name(Table::Items, def), range);
            let sort = if (min..=max).contains(&roll) { "a whole count" } else { "in its range" };
            let message =
                format!("roll {} for `{item}` is {roll}, which is not {sort} from {min} to {max}", place + 1);
            return Err(Error::text(ErrorKind::Invalid, message));
        }
        self.check_item_room(ranges.len() as u32)?;
        let mut rolls = NONE;
        for (position, range) in (0..).zip(ranges) {
            let roll = given.map_or_else(|| self.draw(owner, range), |rolls| rolls[position as usize]);
            self.engine.state.notes.push(&mut rolls, Key::Roll(position), roll);
        }
        let serial = self.engine.state.clock.next_age() as u32;
        let index = self.gear.items.insert(Item { serial, def, owner, rolls, ..Item::VACANT });
        self.gear.enlist(index);
        self.engine.touch(owner);
        Ok(ItemHandle { index, serial })
    }

    pub fn check_item_room(&self, rolls: u32) -> Result<()> {
        if !self.gear.items.has_room(1) {
            return Err(no_room("the world has no room for another item; raise `Capacity::items`"));
        }
        if self.engine.state.notes.has_room(rolls) { Ok(()) } else { Err(no_room(NO_DETAILS)) }
    }

    fn draw(&mut self, owner: u32, range: &RollDef) -> Num {
        let (min, step) = (i128::from(range.min.raw()), i128::from(range.step.raw()).max(1));
        let steps = (i128::from(range.max.raw()) - min) / step;
        let drawn = self.engine.roll(owner, |dice| dice.below(steps as u128 + 1));
        Num::saturating_from_raw(min + step * i128::from(drawn))
    }

    /// Returns the item that it replaced, or `NONE`.
    pub fn equip(&mut self, index: u32, position: Option<u32>) -> Result<u32> {
        let (defs, item) = (&self.engine.plan.defs, self.gear.items[index]);
        let def = &defs.items[item.def];
        if position.is_some_and(|position| position >= defs.slots[def.slot]) {
            return Err(self.refusal(ErrorKind::Invalid, "the slot of {} has no such position", item.def));
        }
        if item.position != NONE {
            return Err(self.refusal(ErrorKind::Equipped, "this {} is equipped already", item.def));
        }
        if !self.engine.allows(&def.requires, &Scope::applying(&Request::of(NONE, item.owner), item.owner)) {
            return Err(self.refusal(ErrorKind::Requirement, "the `requires` of {} is false", item.def));
        }
        self.put_on(index, position)
    }

    /// Equips an item that is not worn, whatever its `requires`.
    pub fn put_on(&mut self, index: u32, position: Option<u32>) -> Result<u32> {
        let (defs, item) = (&self.engine.plan.defs, self.gear.items[index]);
        let slot = defs.items[item.def].slot;
        let in_slot = || self.gear.worn(item.owner).filter(|(_, worn)| defs.items[worn.def].slot == slot);
        let position = position.unwrap_or_else(|| {
            let mut is_taken = [false; crate::limits::POSITIONS as usize];
            in_slot().for_each(|(_, worn)| is_taken[worn.position as usize] = true);
            (0..defs.slots[slot]).find(|&position| !is_taken[position as usize]).unwrap_or(0)
        });
        let replaced = in_slot().find(|(_, worn)| worn.position == position).map_or(NONE, |(worn, _)| worn);
        self.change_clothes(item.owner, replaced, Some((index, position)))?;
        Ok(replaced)
    }

    pub fn unequip(&mut self, index: u32) -> Result<()> {
        let Item { def, owner, position, .. } = self.gear.items[index];
        if position == NONE {
            return Err(self.refusal(ErrorKind::NotEquipped, "this {} is not equipped", def));
        }
        self.change_clothes(owner, index, None)
    }

    pub fn hand(&mut self, index: u32, owner: u32) -> Result<()> {
        self.take_off(index)?;
        self.engine.touch(owner);
        self.move_item(index, owner, NONE);
        Ok(())
    }

    pub fn discard(&mut self, index: u32) -> Result<()> {
        self.take_off(index)?;
        self.delete_item(index);
        Ok(())
    }

    fn take_off(&mut self, index: u32) -> Result<()> {
        self.engine.touch(self.gear.items[index].owner);
        if self.gear.items[index].position == NONE { Ok(()) } else { self.unequip(index) }
    }

    pub(super) fn delete_item(&mut self, index: u32) {
        self.gear.unlist(index);
        self.engine.state.notes.free(std::mem::replace(&mut self.gear.items[index], Item::VACANT).rolls);
        self.gear.items.free(index);
    }

    fn move_item(&mut self, index: u32, owner: u32, position: u32) {
        self.gear.unlist(index);
        (self.gear.items[index].owner, self.gear.items[index].position) = (owner, position);
        self.gear.enlist(index);
    }

    /// Takes `leaving` off (unless it is `NONE`) and puts `coming` on, with the set bonuses that follow, as one write.
    fn change_clothes(&mut self, wearer: u32, leaving: u32, coming: Option<(u32, u32)>) -> Result<()> {
        let defs = &self.engine.plan.defs;
        let set_of = |index: u32| self.gear.items.get(index).and_then(|item| defs.items[item.def].set);
        let (lost, gained) = (set_of(leaving), coming.and_then(|(index, _)| set_of(index)));
        let [lost, gained] = [lost, gained].map(|set| {
            let before = self.gear.pieces(defs, wearer, set?);
            Some(Count {
                set: set?,
                before,
                after: before + u32::from(set == gained) - u32::from(set == lost),
            })
        });
        if let Some((copy, _)) = coming {
            let Item { def: item, rolls, .. } = self.gear.items[copy];
            self.bring(&defs.items[item].gives, Keeper::Item { copy, item }, rolls);
        }
        if let Some(Count { set, before, after }) = gained {
            for (bonus, (pieces, gives)) in (0..).zip(&defs.sets[set].bonuses) {
                if (before + 1..=after).contains(pieces) {
                    self.bring(gives, Keeper::Bonus { set, bonus }, NONE);
                }
            }
        }
        let is_leaving = |keeper| match keeper {
            Keeper::Item { copy, .. } => copy == leaving,
            Keeper::Bonus { set, bonus } => lost
                .is_some_and(|lost| lost.set == set && defs.sets[set].bonuses[bonus as usize].0 > lost.after),
            Keeper::Kind | Keeper::Title(_) => false,
        };
        self.engine.check_held(wearer, &is_leaving, None)?;

        let entity = self.engine.state.entities.handle(wearer);
        if leaving != NONE {
            let (item, position) = (self.gear.handle(leaving), self.gear.items[leaving].position);
            self.engine.emit(Event::Unequipped { entity, item, position });
            self.move_item(leaving, wearer, NONE);
        }
        if let Some((index, position)) = coming {
            self.engine.emit(Event::Equipped { entity, item: self.gear.handle(index), position });
            self.move_item(index, wearer, position);
        }
        self.engine.swap_held(wearer, &is_leaving, |_| {});
        self.engine.begin_held(wearer);
        Ok(())
    }

    /// Lists a stat list's effects among those about to be held. Only the generated one needs the rolls.
    pub fn bring(&mut self, gives: &StatList, keeper: Keeper, rolls: u32) {
        let held = gives
            .held()
            .map(|effect| Held::new(effect, keeper, if effect == gives.generated { rolls } else { NONE }));
        self.engine.work.coming.extend(held);
    }
}
