//! Item copies: making, wearing and handing them over.

use std::collections::BTreeMap;

use super::{Gear, Item, Outfitter};
use crate::definitions::{Definitions, RollDef, StatDef, StatList, Subject};
use crate::engine::{Coming, NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::read::Context;
use crate::state::{Capture, CaptureList, Keeper, State};
use crate::{Error, ErrorKind, Event, ItemHandle, Num};

impl Gear {
    pub fn pieces(&self, defs: &Definitions, wearer: EntityIx, set: SetIx) -> u32 {
        self.worn(wearer).filter(|(_, item)| defs.items[item.def].set == Some(set)).count() as u32
    }

    /// The effects that an entity's kind, items, sets and title have it hold, each with its keeper.
    pub fn held_effects<'d>(
        &self,
        defs: &'d Definitions,
        state: &State,
        entity: EntityIx,
    ) -> impl Iterator<Item = (Keeper, EffectIx)> + use<'d> {
        let (mut lists, mut pieces) = (Vec::new(), BTreeMap::<SetIx, u32>::new());
        for (copy, item) in self.worn(entity) {
            lists.push((Keeper::Item(copy), &defs.items[item.def].gives));
            defs.items[item.def].set.into_iter().for_each(|set| *pieces.entry(set).or_default() += 1);
        }
        for (set, worn) in pieces {
            let reached = defs.sets[set].bonuses.iter().filter(|(needed, _)| *needed <= worn);
            lists.extend(reached.map(|(_, gives)| (Keeper::Bonus(gives.generated), gives)));
        }
        lists.extend(self.title(entity).map(|title| (Keeper::Title(title), &defs.titles[title].gives)));
        let innate = state.entities[entity].kind.into_iter().flat_map(|kind| &defs.kinds[kind].effects);
        let worn =
            lists.into_iter().flat_map(|(keeper, list)| list.held().map(move |effect| (keeper, effect)));
        innate.map(|&effect| (Keeper::Kind, effect)).chain(worn)
    }
}

/// The set that an item belongs to, with the pieces worn before and after a change.
#[derive(Clone, Copy)]
struct Count {
    set: SetIx,
    before: u32,
    after: u32,
}

impl Outfitter<'_> {
    /// Makes a copy with the rolls given, or else with the owner's next draws.
    pub fn make_item(&mut self, def: ItemIx, owner: EntityIx, given: Option<&[Num]>) -> Result<ItemHandle> {
        let ranges = &self.engine.plan.defs.items[def].rolls;
        if let Some(given) = given {
            self.check_rolls(def, given)?;
        }
        self.check_item_room(ranges.len() as u32)?;
        let mut rolls = CaptureList::EMPTY;
        for (position, range) in (0..).zip(ranges) {
            let roll = given.map_or_else(|| self.draw(owner, range), |rolls| rolls[position as usize]);
            self.engine.state.captures.push(&mut rolls, Capture::Roll(position), roll);
        }
        let serial = self.engine.state.clock.next_age() as u32;
        let copy = self.gear.add_item(None, Item::new(serial, def, owner, None, rolls));
        self.engine.touch(owner);
        Ok(self.gear.handle(copy))
    }

    fn check_rolls(&self, def: ItemIx, given: &[Num]) -> Result<()> {
        let defs = &self.engine.plan.defs;
        if given.len() != defs.items[def].rolls.len() {
            return Err(self.engine.refusal(
                ErrorKind::Invalid,
                "{} needs one roll for each of its rolled stats",
                def,
            ));
        }
        let fits = |(roll, (_, stat, range)): (&Num, (u32, &StatDef, &RollDef))| {
            (range.min..=range.max).contains(roll)
                && (!matches!(stat.subject, Subject::Tag(_)) || roll.floor() == *roll)
        };
        let Some((roll, (place, _, range))) =
            given.iter().zip(defs.items[def].rolled_stats()).find(|&it| !fits(it))
        else {
            return Ok(());
        };
        let (item, RollDef { min, max, .. }) = (defs.names.of(def), range);
        let sort = if (min..=max).contains(&roll) { "a whole count" } else { "in its range" };
        let message =
            format!("roll {} for `{item}` is {roll}, which is not {sort} from {min} to {max}", place + 1);
        Err(Error::text(ErrorKind::Invalid, message))
    }

    pub fn check_item_room(&self, rolls: u32) -> Result<()> {
        if !self.gear.items.has_room(1) {
            return Err(no_room("the world has no room for another item; raise `Capacity::items`"));
        }
        if self.engine.state.captures.has_room(rolls) { Ok(()) } else { Err(no_room(NO_DETAILS)) }
    }

    fn draw(&mut self, owner: EntityIx, range: &RollDef) -> Num {
        let (min, step) = (i128::from(range.min.raw()), i128::from(range.step.raw()).max(1));
        let steps = (i128::from(range.max.raw()) - min) / step;
        let drawn = self.engine.roll(owner, |dice| dice.below(steps as u128 + 1));
        Num::saturating_from_raw(min + step * i128::from(drawn))
    }

    /// Returns the item that it replaced.
    pub fn equip(&mut self, copy: CopyIx, position: Option<u32>) -> Result<Option<CopyIx>> {
        let (defs, item) = (&self.engine.plan.defs, self.gear.items[copy]);
        let def = &defs.items[item.def];
        if position.is_some_and(|position| position >= defs.slots[def.slot]) {
            return Err(self.engine.refusal(
                ErrorKind::Invalid,
                "the slot of {} has no such position",
                item.def,
            ));
        }
        if item.position.is_some() {
            return Err(self.engine.refusal(ErrorKind::Equipped, "this {} is equipped already", item.def));
        }
        let mut context = Context::of(item.owner);
        context.source = Some(item.owner);
        if !self.engine.allows(&def.requires, &context) {
            return Err(self.engine.refusal(
                ErrorKind::Requirement,
                "the `requires` of {} is false",
                item.def,
            ));
        }
        self.put_on(copy, position.map(|position| position as u16))
    }

    /// Equips an item that is not worn, whatever its `requires`.
    pub fn put_on(&mut self, copy: CopyIx, position: Option<u16>) -> Result<Option<CopyIx>> {
        let (defs, item) = (&self.engine.plan.defs, self.gear.items[copy]);
        let slot = defs.items[item.def].slot;
        let in_slot = || self.gear.worn(item.owner).filter(|(_, worn)| defs.items[worn.def].slot == slot);
        let position = position.unwrap_or_else(|| {
            let mut is_taken = [false; crate::limits::POSITIONS as usize];
            in_slot()
                .filter_map(|(_, worn)| worn.position)
                .for_each(|taken| is_taken[usize::from(taken)] = true);
            (0..defs.slots[slot] as u16).find(|&position| !is_taken[usize::from(position)]).unwrap_or(0)
        });
        let replaced = in_slot().find(|(_, worn)| worn.position == Some(position)).map(|(worn, _)| worn);
        self.swap_worn(item.owner, replaced, Some((copy, position)))?;
        Ok(replaced)
    }

    pub fn unequip(&mut self, copy: CopyIx) -> Result<()> {
        let Item { def, owner, position, .. } = self.gear.items[copy];
        if position.is_none() {
            return Err(self.engine.refusal(ErrorKind::NotEquipped, "this {} is not equipped", def));
        }
        self.swap_worn(owner, Some(copy), None)
    }

    pub fn hand(&mut self, copy: CopyIx, owner: EntityIx) -> Result<()> {
        self.take_off(copy)?;
        self.engine.touch(owner);
        self.gear.move_item(copy, owner, None);
        Ok(())
    }

    pub fn discard(&mut self, copy: CopyIx) -> Result<()> {
        self.take_off(copy)?;
        self.engine.state.captures.free(self.gear.delete_item(copy));
        Ok(())
    }

    fn take_off(&mut self, copy: CopyIx) -> Result<()> {
        self.engine.touch(self.gear.items[copy].owner);
        if self.gear.items[copy].position.is_none() { Ok(()) } else { self.unequip(copy) }
    }

    /// Takes `leaving` off and puts `coming` on, with the set bonuses that follow, as one write.
    fn swap_worn(
        &mut self,
        wearer: EntityIx,
        leaving: Option<CopyIx>,
        coming: Option<(CopyIx, u16)>,
    ) -> Result<()> {
        let defs = &self.engine.plan.defs;
        let set_of = |copy: CopyIx| defs.items[self.gear.items[copy].def].set;
        let (lost, gained) = (leaving.and_then(set_of), coming.and_then(|(copy, _)| set_of(copy)));
        let [lost, gained] = [lost, gained].map(|set| {
            let before = self.gear.pieces(defs, wearer, set?);
            Some(Count {
                set: set?,
                before,
                after: before + u32::from(set == gained) - u32::from(set == lost),
            })
        });
        if let Some((copy, _)) = coming {
            let Item { def, rolls, .. } = self.gear.items[copy];
            self.bring(&defs.items[def].gives, Keeper::Item(copy), rolls);
        }
        if let Some(Count { set, before, after }) = gained {
            for (_, gives) in
                defs.sets[set].bonuses.iter().filter(|(pieces, _)| (before + 1..=after).contains(pieces))
            {
                self.bring(gives, Keeper::Bonus(gives.generated), CaptureList::EMPTY);
            }
        }
        let is_leaving = |keeper| match keeper {
            Keeper::Item(copy) => Some(copy) == leaving,
            Keeper::Bonus(generated) => {
                let (set, bonus) = defs.bonus_of(generated);
                lost.is_some_and(|lost| {
                    lost.set == set && defs.sets[set].bonuses[bonus as usize].0 > lost.after
                })
            }
            Keeper::Kind | Keeper::Title(_) => false,
        };
        self.engine.check_held(wearer, &is_leaving)?;

        let entity = self.engine.state.entities.handle(wearer);
        if let Some((copy, position)) = leaving.and_then(|copy| Some((copy, self.gear.items[copy].position?)))
        {
            self.engine.emit(Event::Unequipped {
                entity,
                item: self.gear.handle(copy),
                position: position.into(),
            });
            self.gear.move_item(copy, wearer, None);
        }
        if let Some((copy, position)) = coming {
            self.engine.emit(Event::Equipped {
                entity,
                item: self.gear.handle(copy),
                position: position.into(),
            });
            self.gear.move_item(copy, wearer, Some(position));
        }
        self.engine.swap_held(wearer, &is_leaving, |_| {});
        self.engine.begin_held(wearer);
        Ok(())
    }

    /// Lists a stat list's effects among those about to be held. Only the generated one needs the rolls.
    pub fn bring(&mut self, gives: &StatList, keeper: Keeper, rolls: CaptureList) {
        let rolls_for = |effect| if effect == gives.generated { rolls } else { CaptureList::EMPTY };
        self.engine
            .work
            .lists
            .coming
            .extend(gives.held().map(|effect| Coming::new(effect, keeper, rolls_for(effect))));
    }
}
