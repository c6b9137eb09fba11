//! Changing a copy: its level, its affixes and its rolls. On one that is worn, each is a single write.

use super::rolling::Draft;
use super::{Item, ItemOrder, Outfitter};
use crate::engine::{Coming, Endowment, IsLeaving, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::Keeper;
use crate::store::List;
use crate::{Entity, ErrorKind, Event, ItemHandle, Num, limits};

impl Outfitter<'_> {
    pub fn upgrade(&mut self, copy: CopyIx, level: Num) {
        let (Item { owner, level: before, .. }, (entity, item)) = (self.gear.items[copy], self.handles(copy));
        if level == before {
            return;
        }
        self.gear.items[copy].level = level;
        self.engine.touch(owner);
        self.engine.emit(Event::ItemUpgraded { entity, item, before, after: level });
        if self.gear.counts(copy) {
            self.engine.set_held_level(owner, &|keeper| self.gear.copy_of(keeper) == Some(copy), level);
        }
    }

    pub fn add_affix(&mut self, copy: CopyIx, affix: AffixIx, given: Option<&[Num]>) -> Result<()> {
        let defs = &self.engine.plan.defs;
        let def = &defs.affixes[affix];
        given.map_or(Ok(()), |given| self.check_rolls(affix, &def.gives, given))?;
        for (_, held) in self.gear.affixes(copy) {
            let message = match defs.affixes[held.def].family {
                _ if held.def == affix => "the copy has {} already",
                Some(family) if def.family == Some(family) => "the copy has {}, which is of the same family",
                _ => continue,
            };
            return Err(self.engine.refusal(ErrorKind::Requirement, message, held.def));
        }
        self.check_affix_room(copy, def.pool)?;
        self.extend_affixes(copy, |outfitter, draft| outfitter.draft_affix(draft, affix, given)).map(drop)
    }

    pub fn add_random_affix(&mut self, copy: CopyIx, pool: AffixPoolIx) -> Result<AffixIx> {
        self.check_affix_room(copy, Some(pool))?;
        let Item { def, level, affixes, .. } = self.gear.items[copy];
        self.weigh_pool(pool, &ItemOrder { level, ..ItemOrder::of(def) }, affixes);
        self.extend_affixes(copy, |outfitter, draft| {
            outfitter.draft_random_affixes(draft, pool, 1)?;
            let message = "{} has no affix left that this copy could get";
            let none_left = || outfitter.engine.refusal(ErrorKind::Requirement, message, pool);
            draft.affixes.first().map(drop).ok_or_else(none_left)
        })
    }

    fn check_affix_room(&self, copy: CopyIx, pool: Option<AffixPoolIx>) -> Result<()> {
        let defs = &self.engine.plan.defs;
        let held = self.gear.affixes(copy).filter(|(_, held)| defs.affixes[held.def].pool == pool).count();
        match pool {
            Some(pool) if held as u32 >= defs.items[self.gear.items[copy].def].most_affixes(pool) => {
                Err(self.engine.refusal(
                    ErrorKind::Requirement,
                    "the copy has no room for another {} affix",
                    pool,
                ))
            }
            _ if self.gear.affixes(copy).count() >= limits::AFFIXES => {
                Err(no_room("the copy has as many affixes as `limits::AFFIXES` allows"))
            }
            _ => Ok(()),
        }
    }

    /// Gives a copy the one affix that `fill` drafts, and returns it.
    fn extend_affixes(
        &mut self,
        copy: CopyIx,
        fill: impl FnOnce(&mut Self, &mut Draft) -> Result<()>,
    ) -> Result<AffixIx> {
        let draft = self.drafted(self.gear.items[copy].owner, |outfitter, draft| {
            fill(outfitter, draft)?;
            outfitter.check_craft(copy, &|_, _| false, |outfitter, endowment| {
                outfitter.bring_affixes(draft.affixes, endowment);
            })
        })?;
        let added = draft.affixes.first().expect("a draft that gets no affix is refused");
        self.announce_added(copy, draft.affixes);
        self.gear.attach_affixes(copy, draft.affixes);
        self.finish_craft(copy, &|_, _| false);
        Ok(self.gear.affixed[added].def)
    }

    pub fn remove_affix(&mut self, copy: CopyIx, affix: AffixIx) -> Result<()> {
        let lacking = || self.engine.refusal(ErrorKind::Invalid, "the copy does not have {}", affix);
        let (index, (entity, item)) =
            (self.gear.find_affix(copy, affix).ok_or_else(lacking)?, self.handles(copy));
        let Item { owner, mut affixes, .. } = self.gear.items[copy];
        self.gear.delete_affix(&mut affixes, index, &mut self.engine.state.captures);
        self.gear.items[copy].affixes = affixes;
        self.engine.touch(owner);
        self.engine.emit(Event::AffixRemoved { entity, item, affix: self.engine.plan.id(affix) });
        self.finish_craft(copy, &|keeper, _| keeper == Keeper::Affix(index));
        Ok(())
    }

    /// Rolls its stats and affixes as a new copy's, in place of all that it has.
    pub fn reroll(&mut self, copy: CopyIx, counts: &[(AffixPoolIx, u32)]) -> Result<()> {
        let Item { def, owner, level, rolls, affixes, .. } = self.gear.items[copy];
        let order = ItemOrder { def, level, rolls: None, counts };
        self.check_order(&order)?;
        let (old, gives) = (self.affix_indices(copy), &self.engine.plan.defs.items[def].gives);
        let is_leaving = &|keeper, effect| match keeper {
            Keeper::Affix(index) => old.contains(&index),
            keeper => keeper == Keeper::Item(copy) && effect == gives.generated && !gives.rolls.is_empty(),
        };
        let draft = self.drafted(owner, |outfitter, draft| {
            outfitter.draft_copy(draft, &order)?;
            outfitter.check_craft(copy, is_leaving, |outfitter, endowment| {
                outfitter.bring_rolled(
                    gives,
                    Keeper::Item(copy),
                    Endowment { rolls: draft.rolls, ..endowment },
                );
                outfitter.bring_affixes(draft.affixes, endowment);
            })
        })?;
        let (entity, item) = self.handles(copy);
        for (_, affixed) in affixes.iter(&self.gear.affixed) {
            self.engine.emit(Event::AffixRemoved { entity, item, affix: self.engine.plan.id(affixed.def) });
        }
        self.announce_added(copy, draft.affixes);
        self.engine.emit(Event::ItemRerolled { entity, item });
        (self.gear.items[copy].rolls, self.gear.items[copy].affixes) = (draft.rolls, List::default());
        self.gear.attach_affixes(copy, draft.affixes);
        self.finish_craft(copy, is_leaving);
        self.drop_draft(Draft { rolls, affixes, ..draft });
        Ok(())
    }

    /// Draws new numbers for its own stats and those of the affixes that it has.
    pub fn reroll_stats(&mut self, copy: CopyIx) -> Result<()> {
        let (defs, Item { def, owner, .. }) = (&self.engine.plan.defs, self.gear.items[copy]);
        let (old, gives) = (self.affix_indices(copy), &defs.items[def].gives);
        let is_leaving = &|keeper, effect: EffectIx| {
            let is_own = matches!(keeper, Keeper::Affix(index) if old.contains(&index))
                || keeper == Keeper::Item(copy);
            is_own
                && defs.effects[effect]
                    .generated_for
                    .is_some_and(|owner| !defs.stats_of(owner).rolls.is_empty())
        };
        let mut draft = self.drafted(owner, |outfitter, draft| {
            draft.rolls = outfitter.roll_stats(&mut draft.dice, gives, None)?;
            for &index in &old {
                outfitter.draft_affix(draft, outfitter.gear.affixed[index].def, None)?;
            }
            outfitter.check_craft(copy, is_leaving, |outfitter, endowment| {
                outfitter.bring_rolled(
                    gives,
                    Keeper::Item(copy),
                    Endowment { rolls: draft.rolls, ..endowment },
                );
                for (&index, (_, new)) in old.iter().zip(draft.affixes.iter(&outfitter.gear.affixed)) {
                    let (gives, endowment) =
                        (&defs.affixes[new.def].gives, Endowment { rolls: new.rolls, ..endowment });
                    let coming = Coming::new(gives.generated, Keeper::Affix(index), endowment);
                    outfitter.engine.work.lists.coming.extend((!gives.rolls.is_empty()).then_some(coming));
                }
            })
        })?;
        std::mem::swap(&mut self.gear.items[copy].rolls, &mut draft.rolls);
        let drafted: AffixIndices = draft.affixes.iter(&self.gear.affixed).map(|(index, _)| index).collect();
        for (&kept, drafted) in old.iter().zip(drafted) {
            let rolls = self.gear.affixed[drafted].rolls;
            self.gear.affixed[drafted].rolls = std::mem::replace(&mut self.gear.affixed[kept].rolls, rolls);
        }
        let (entity, item) = self.handles(copy);
        self.engine.emit(Event::ItemRerolled { entity, item });
        self.finish_craft(copy, is_leaving);
        self.drop_draft(draft);
        Ok(())
    }

    fn affix_indices(&self, copy: CopyIx) -> AffixIndices {
        self.gear.affixes(copy).map(|(index, _)| index).collect()
    }

    /// Lists the effect generated from a list's stats, if any of them is rolled.
    fn bring_rolled(&mut self, gives: &crate::definitions::StatList, keeper: Keeper, endowment: Endowment) {
        let coming = Coming::new(gives.generated, keeper, endowment);
        self.engine.work.lists.coming.extend((!gives.rolls.is_empty()).then_some(coming));
    }

    /// If the copy counts, has `bring` list what it is to hold, and asks whether its owner can.
    fn check_craft(
        &mut self,
        copy: CopyIx,
        is_leaving: IsLeaving<'_>,
        bring: impl FnOnce(&mut Self, Endowment),
    ) -> Result<()> {
        if !self.gear.counts(copy) {
            return Ok(());
        }
        bring(self, self.gear.endowment(Some(Keeper::Item(copy))));
        self.engine.check_held(self.gear.items[copy].owner, is_leaving)
    }

    fn finish_craft(&mut self, copy: CopyIx, is_leaving: IsLeaving<'_>) {
        if self.gear.counts(copy) {
            let wearer = self.gear.items[copy].owner;
            self.engine.swap_held(wearer, is_leaving, |_| {});
            self.engine.begin_held(wearer);
        }
    }

    pub(super) fn announce_added(&mut self, copy: CopyIx, affixes: List<AffixedIx>) {
        let (entity, item) = self.handles(copy);
        for (_, affixed) in affixes.iter(&self.gear.affixed) {
            self.engine.emit(Event::AffixAdded { entity, item, affix: self.engine.plan.id(affixed.def) });
        }
    }

    /// Those of its owner and of itself.
    pub(super) fn handles(&self, copy: CopyIx) -> (Entity, ItemHandle) {
        (self.engine.state.entities.handle(self.gear.items[copy].owner), self.gear.handle(copy))
    }
}

type AffixIndices = arrayvec::ArrayVec<AffixedIx, { limits::AFFIXES }>;
