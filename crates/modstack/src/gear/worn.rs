//! The effects that an entity holds for what it wears, and how they change when one copy takes another's place.

use std::collections::BTreeMap;

use super::{Gear, Item, Outfitter};
use crate::definitions::{Definitions, StatList};
use crate::engine::{Coming, Endowment};
use crate::error::Result;
use crate::index::*;
use crate::state::{Keeper, State};
use crate::store::List;

impl Gear {
    /// The worn items, each followed by those in its sockets.
    pub fn counted(&self, wearer: EntityIx) -> impl Iterator<Item = (CopyIx, &Item)> {
        self.worn(wearer).flat_map(|(copy, _)| self.with_socketed(copy))
    }

    pub fn pieces(&self, defs: &Definitions, wearer: EntityIx, set: SetIx) -> u32 {
        self.counted(wearer).filter(|(_, item)| defs.items[item.def].set == Some(set)).count() as u32
    }

    /// The pieces of a set among a copy and its socketed items.
    fn pieces_in(&self, defs: &Definitions, copy: Option<CopyIx>, set: SetIx) -> u32 {
        let is_piece = |(_, item): &(_, &Item)| defs.items[item.def].set == Some(set);
        copy.map_or(0, |copy| self.with_socketed(copy).filter(is_piece).count() as u32)
    }

    /// The effects that an entity's kind, items, sets and title have it hold, each with its keeper.
    pub fn held_effects<'d>(
        &self,
        defs: &'d Definitions,
        state: &State,
        entity: EntityIx,
    ) -> impl Iterator<Item = (Keeper, EffectIx)> + use<'d> {
        let (mut lists, mut pieces) = (Vec::new(), BTreeMap::<SetIx, u32>::new());
        for (copy, item) in self.counted(entity) {
            lists.push((Keeper::Item(copy), &defs.items[item.def].gives));
            lists.extend(
                self.affixes(copy).map(|(index, it)| (Keeper::Affix(index), &defs.affixes[it.def].gives)),
            );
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

    /// Whether a keeper goes with `leaving`. `pieces` gives how many of a set are left after that.
    fn goes_with(
        &self,
        defs: &Definitions,
        keeper: Keeper,
        leaving: Option<CopyIx>,
        pieces: impl Fn(SetIx) -> u32,
    ) -> bool {
        let Keeper::Bonus(generated) = keeper else {
            return self
                .copy_of(keeper)
                .is_some_and(|copy| [Some(copy), Some(self.outermost(copy))].contains(&leaving));
        };
        let (set, bonus) = defs.bonus_of(generated);
        self.pieces_in(defs, leaving, set) > 0 && defs.sets[set].bonuses[bonus as usize].0 > pieces(set)
    }
}

impl Outfitter<'_> {
    /// Lets `leaving` cease to count and `coming` begin to, each with its affixes, its socketed items and the set
    /// bonuses that follow, as one write. `coming` is to be socketed in `host`, if there is one. `rearrange` moves
    /// the copies, once the swap is sure.
    pub(super) fn swap_counted(
        &mut self,
        wearer: EntityIx,
        [leaving, coming, host]: [Option<CopyIx>; 3],
        rearrange: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let (defs, gear) = (&self.engine.plan.defs, &*self.gear);
        let after = |set| {
            gear.pieces(defs, wearer, set) + gear.pieces_in(defs, coming, set)
                - gear.pieces_in(defs, leaving, set)
        };
        if let Some(coming) = coming {
            let listed = &mut self.engine.work.lists.coming;
            for (copy, item) in gear.with_socketed(coming) {
                let endowment =
                    Endowment { rolls: item.rolls, level: item.level, host: host.or(Some(coming)) };
                bring(listed, &defs.items[item.def].gives, Keeper::Item(copy), endowment);
                bring_affixes(listed, defs, gear, item.affixes, endowment);
            }
            let sets = gear.with_socketed(coming).filter_map(|(_, item)| defs.items[item.def].set);
            let next = |last: &SetIx| sets.clone().filter(|set| set > last).min();
            for set in std::iter::successors(sets.clone().min(), next) {
                let gained = gear.pieces(defs, wearer, set) + 1..=after(set);
                for (_, gives) in defs.sets[set].bonuses.iter().filter(|(pieces, _)| gained.contains(pieces))
                {
                    bring(listed, gives, Keeper::Bonus(gives.generated), Endowment::NONE);
                }
            }
        }
        self.engine.check_held(wearer, &|keeper, _| gear.goes_with(defs, keeper, leaving, after))?;

        rearrange(self);
        let gear = &*self.gear;
        let is_leaving =
            |keeper, _| gear.goes_with(defs, keeper, leaving, |set| gear.pieces(defs, wearer, set));
        self.engine.swap_held(wearer, &is_leaving, |_| {});
        self.engine.begin_held(wearer);
        Ok(())
    }

    pub(super) fn bring_affixes(&mut self, affixes: List<AffixedIx>, endowment: Endowment) {
        bring_affixes(
            &mut self.engine.work.lists.coming,
            &self.engine.plan.defs,
            self.gear,
            affixes,
            endowment,
        );
    }
}

/// Lists a stat list's effects among those about to be held.
pub(super) fn bring(coming: &mut Vec<Coming>, gives: &StatList, keeper: Keeper, endowment: Endowment) {
    coming.extend(gives.held().map(|effect| Coming::new(effect, keeper, endowment)));
}

/// `endowment` is that of their copy.
fn bring_affixes(
    coming: &mut Vec<Coming>,
    defs: &Definitions,
    gear: &Gear,
    affixes: List<AffixedIx>,
    endowment: Endowment,
) {
    for (index, affixed) in affixes.iter(&gear.affixed) {
        let endowment = Endowment { rolls: affixed.rolls, ..endowment };
        bring(coming, &defs.affixes[affixed.def].gives, Keeper::Affix(index), endowment);
    }
}
