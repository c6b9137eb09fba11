//! Rolling a copy's stats and affixes. They go into a draft first, so that a refusal spends no draw.

use super::{Item, Outfitter};
use crate::definitions::{RollDef, StatDef, StatList, Subject};
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::fault::Trouble;
use crate::index::*;
use crate::random::Dice;
use crate::state::{Capture, CaptureList};
use crate::store::List;
use crate::{Error, ErrorKind, ItemHandle, Num};

pub(crate) const NO_AFFIXES: &str = "the world has no room for another affix; raise `Capacity::affixes`";

/// What a new copy is to be, with its ids checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ItemOrder<'a> {
    pub def: ItemIx,
    pub level: Num,
    /// Those of its own stats, unless they are to be drawn.
    pub rolls: Option<&'a [Num]>,
    /// In place of these pools' `roll`. The last for a pool counts.
    pub counts: &'a [(AffixPoolIx, u32)],
}

impl ItemOrder<'_> {
    pub fn of(def: ItemIx) -> Self {
        ItemOrder { def, level: Num::ONE, rolls: None, counts: &[] }
    }
}

/// Rolls and affixes that no copy has yet, and the owner's dice after drawing them.
pub(super) struct Draft {
    pub dice: Dice,
    pub rolls: CaptureList,
    pub affixes: List<AffixedIx>,
}

impl Outfitter<'_> {
    pub fn make_item(&mut self, order: &ItemOrder<'_>, owner: EntityIx) -> Result<ItemHandle> {
        self.check_order(order)?;
        self.check_item_room()?;
        let draft = self.drafted(owner, |outfitter, draft| outfitter.draft_copy(draft, order))?;
        let serial = self.engine.state.clock.next_age() as u32;
        let item = Item::new(serial, order.def, owner, None, draft.rolls).at_level(order.level);
        let copy = self.gear.add_item(None, item);
        self.announce_added(copy, draft.affixes);
        self.gear.attach_affixes(copy, draft.affixes);
        Ok(self.gear.handle(copy))
    }

    pub(super) fn check_order(&self, order: &ItemOrder<'_>) -> Result<()> {
        let def = &self.engine.plan.defs.items[order.def];
        order.rolls.map_or(Ok(()), |given| self.check_rolls(order.def, &def.gives, given))?;
        match order.counts.iter().find(|&&(pool, count)| count > def.most_affixes(pool)) {
            Some(&(pool, _)) => {
                let message = "the count of {} affixes is above the item's `max` for that pool";
                Err(self.engine.refusal(ErrorKind::Invalid, message, pool))
            }
            None => Ok(()),
        }
    }

    pub(super) fn check_rolls(&self, named: impl Named, list: &StatList, given: &[Num]) -> Result<()> {
        if given.len() != list.rolls.len() {
            let message = "{} needs one roll for each of its rolled stats";
            return Err(self.engine.refusal(ErrorKind::Invalid, message, named));
        }
        let fits = |(roll, (_, stat, range)): (&Num, (u32, &StatDef, &RollDef))| {
            (range.min..=range.max).contains(roll)
                && (!matches!(stat.subject, Subject::Tag(_)) || roll.floor() == *roll)
        };
        let Some((roll, (place, _, range))) = given.iter().zip(list.rolled_stats()).find(|&it| !fits(it))
        else {
            return Ok(());
        };
        let (name, RollDef { min, max, .. }) = (self.engine.plan.defs.names.of(named), range);
        let sort = if (min..=max).contains(&roll) { "a whole count" } else { "in its range" };
        let message =
            format!("roll {} for `{name}` is {roll}, which is not {sort} from {min} to {max}", place + 1);
        Err(Error::text(ErrorKind::Invalid, message))
    }

    pub fn check_item_room(&self) -> Result<()> {
        match self.gear.items.has_room(1) {
            true => Ok(()),
            false => Err(no_room("the world has no room for another item; raise `Capacity::items`")),
        }
    }

    /// Has `fill` fill a draft, and spends its draws unless that is refused.
    pub(super) fn drafted(
        &mut self,
        owner: EntityIx,
        fill: impl FnOnce(&mut Self, &mut Draft) -> Result<()>,
    ) -> Result<Draft> {
        let dice = self.engine.state.dice(owner);
        let mut draft = Draft { dice, rolls: CaptureList::EMPTY, affixes: List::default() };
        if let Err(error) = fill(self, &mut draft) {
            self.drop_draft(draft);
            return Err(error);
        }
        self.engine.state.entities[owner].draws = draft.dice.draws;
        self.engine.touch(owner);
        Ok(draft)
    }

    pub(super) fn drop_draft(&mut self, draft: Draft) {
        self.engine.state.captures.free(draft.rolls);
        self.gear.delete_affixes(draft.affixes, &mut self.engine.state.captures);
    }

    /// Its own stats, then its pools in the order of their names.
    pub(super) fn draft_copy(&mut self, draft: &mut Draft, order: &ItemOrder<'_>) -> Result<()> {
        let def = &self.engine.plan.defs.items[order.def];
        draft.rolls = self.roll_stats(&mut draft.dice, &def.gives, order.rolls)?;
        for listed in &def.affixes {
            let count = match (order.counts.iter().rfind(|given| given.0 == listed.pool), listed.roll) {
                (Some(&(_, given)), _) => given,
                (None, (fewest, most)) if fewest == most => most,
                (None, (fewest, most)) => fewest + draft.dice.below((most - fewest + 1).into()) as u32,
            };
            if count > 0 {
                self.weigh_pool(listed.pool, order, draft.affixes);
                self.draft_random_affixes(draft, listed.pool, count)?;
            }
        }
        Ok(())
    }

    /// Prepares to draw from a pool for a copy that has the affixes in `held`.
    pub(super) fn weigh_pool(&mut self, pool: AffixPoolIx, order: &ItemOrder<'_>, held: List<AffixedIx>) {
        let (defs, pool) = (&self.engine.plan.defs, &self.engine.plan.affix_pools[pool]);
        let odds = &mut self.engine.work.odds;
        let faulty = odds.start(defs, pool, order.def, order.level);
        held.iter(&self.gear.affixed).for_each(|(_, affixed)| odds.exclude(defs, pool, affixed.def));
        if let Some(weight) = faulty.and_then(|affix| defs.affixes[affix].weight.as_ref()) {
            self.engine.fault(Trouble::Formula { site: weight.site.get() });
        }
    }

    /// From the pool that was weighed last. It adds fewer than `count` if none is left.
    pub(super) fn draft_random_affixes(
        &mut self,
        draft: &mut Draft,
        pool: AffixPoolIx,
        count: u32,
    ) -> Result<()> {
        let (defs, pool) = (&self.engine.plan.defs, &self.engine.plan.affix_pools[pool]);
        for _ in 0..count {
            let Some(affix) = self.engine.work.odds.draw(pool, &mut draft.dice) else { break };
            self.engine.work.odds.exclude(defs, pool, affix);
            self.draft_affix(draft, affix, None)?;
        }
        Ok(())
    }

    pub(super) fn draft_affix(
        &mut self,
        draft: &mut Draft,
        affix: AffixIx,
        given: Option<&[Num]>,
    ) -> Result<()> {
        if !self.gear.has_room_for_affix() {
            return Err(no_room(NO_AFFIXES));
        }
        let rolls = self.roll_stats(&mut draft.dice, &self.engine.plan.defs.affixes[affix].gives, given)?;
        self.gear.list_affix(&mut draft.affixes, affix, rolls);
        Ok(())
    }

    pub(super) fn roll_stats(
        &mut self,
        dice: &mut Dice,
        list: &StatList,
        given: Option<&[Num]>,
    ) -> Result<CaptureList> {
        let (captures, mut rolls) = (&mut self.engine.state.captures, CaptureList::EMPTY);
        if !captures.has_room(list.rolls.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        for (position, range) in (0..).zip(&list.rolls) {
            let roll = given.map_or_else(|| draw(dice, range), |rolls| rolls[position as usize]);
            captures.push(&mut rolls, Capture::Roll(position), roll);
        }
        Ok(rolls)
    }
}

fn draw(dice: &mut Dice, range: &RollDef) -> Num {
    let (min, step) = (i128::from(range.min.raw()), i128::from(range.step.raw()).max(1));
    let steps = (i128::from(range.max.raw()) - min) / step;
    Num::saturating_from_raw(min + step * i128::from(dice.below(steps as u128 + 1)))
}
