//! What a game's interface and tools ask about definitions.

use crate::definitions::{Role, RollDef};
use crate::error::Result;
use crate::*;

/// What sort of number an attribute is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeRole {
    /// Its base is a number that can be set.
    Stored,
    /// Its base follows a formula.
    Derived,
    /// An amount that is spent and refilled.
    Pool,
    /// It reads 0, and passes on what is added to it.
    Meta,
}

/// What one stat of an item can roll: `min`, `min + step` and so on, up to `max`.
///
/// The numbers are in the units of the content, so `percent = [10, 20]` runs from 10 to 20.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RollRange {
    /// The lowest roll.
    pub min: Num,
    /// The upper end.
    pub max: Num,
    /// The distance between one possible roll and the next.
    pub step: Num,
}

/// What an item says of one pool of affixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AffixLimit {
    /// The pool.
    pub pool: AffixPoolId,
    /// The fewest that a new copy rolls.
    pub min_roll: u32,
    /// The most that a new copy rolls.
    pub max_roll: u32,
    /// How many a copy may hold.
    pub max: u32,
}

impl RollRange {
    pub(crate) fn from_def(roll: &RollDef) -> Self {
        Self { min: roll.min, max: roll.max, step: roll.step }
    }

    /// The place of `roll` between the ends, from 0 to 1. It is 1 if the ends are equal.
    pub fn quality(&self, roll: Num) -> Num {
        // The ends may be further apart than the largest number.
        let above_min = |number: Num| i128::from(number.raw()) - i128::from(self.min.raw());
        let (part, whole) = (above_min(roll.min(self.max).max(self.min)), above_min(self.max));
        let millionths = (part * i128::from(Num::ONE.raw()) + whole / 2).checked_div(whole);
        millionths.map_or(Num::ONE, Num::saturating_from_raw)
    }
}

impl Rules {
    /// Whether `attribute` is stored, derived, a pool or meta.
    pub fn attribute_role(&self, attribute: AttributeId) -> Result<AttributeRole> {
        Ok(match self.defs().attributes[self.index_of(attribute)?].role {
            Role::Stored(_) => AttributeRole::Stored,
            Role::Derived(_) => AttributeRole::Derived,
            Role::Pool { .. } => AttributeRole::Pool,
            Role::Meta(_) => AttributeRole::Meta,
        })
    }

    /// Who may see `attribute` over the network.
    pub fn replication(&self, attribute: AttributeId) -> Result<Replicate> {
        Ok(self.defs().attributes[self.index_of(attribute)?].replicate)
    }

    /// Who may see `effect` over the network.
    pub fn effect_replication(&self, effect: crate::EffectId) -> Result<Replicate> {
        Ok(self.defs().effects[self.index_of(effect)?].replicate)
    }

    /// The attributes that an entity of `kind` has, in the order of their names.
    pub fn kind_attributes(&self, kind: KindId) -> Result<impl ExactSizeIterator<Item = AttributeId> + '_> {
        Ok(self.defs().kinds[self.index_of(kind)?].attributes.iter().map(|&index| self.id_at(index)))
    }

    /// The value of `curve` at `x`, as `curve(Name, x)` gives it in a formula.
    pub fn curve_at(&self, curve: CurveId, x: Num) -> Result<Num> {
        Ok(self.defs().curves[self.index_of(curve)?].at(x))
    }

    /// The points that define `curve`, with x rising.
    pub fn curve_points(&self, curve: CurveId) -> Result<&[(Num, Num)]> {
        Ok(&self.defs().curves[self.index_of(curve)?].points)
    }

    /// The `tags` that describe `effect` itself, by which a buff bar can tell a buff from a debuff.
    pub fn effect_tags(&self, effect: EffectId) -> Result<impl ExactSizeIterator<Item = TagId> + '_> {
        Ok(self.defs().effects[self.index_of(effect)?].tags.iter().map(|&index| self.id_at(index)))
    }

    /// The event that `effect` counts in place of time, if it has a `clock`.
    pub fn effect_clock(&self, effect: EffectId) -> Result<Option<TagId>> {
        Ok(self.defs().effects[self.index_of(effect)?].clock.as_ref().map(|clock| self.id_at(clock.tag)))
    }

    /// The event that the cooldown of `ability` counts in place of time, if it has a `clock`.
    pub fn ability_clock(&self, ability: AbilityId) -> Result<Option<TagId>> {
        Ok(self.defs().abilities[self.index_of(ability)?].clock.map(|tag| self.id_at(tag)))
    }

    /// The `tags` that describe `ability`.
    pub fn ability_tags(&self, ability: AbilityId) -> Result<impl ExactSizeIterator<Item = TagId> + '_> {
        Ok(self.defs().abilities[self.index_of(ability)?].tags.iter().map(|&index| self.id_at(index)))
    }

    /// Whether a use of `ability` with no target is refused.
    pub fn ability_needs_target(&self, ability: AbilityId) -> Result<bool> {
        Ok(self.defs().abilities[self.index_of(ability)?].needs_target)
    }

    /// The slot in which `item` is worn. It fails for one that has none; see [`optional_slot_of`](Self::optional_slot_of).
    pub fn slot_of(&self, item: ItemId) -> Result<SlotId> {
        let index = self.index_of(item)?;
        self.optional_slot_of(item)?
            .ok_or_else(|| Error::named(ErrorKind::Invalid, "{} has no `slot`", self, index))
    }

    /// The slot in which `item` is worn or socketed, unless it can only be carried.
    pub fn optional_slot_of(&self, item: ItemId) -> Result<Option<SlotId>> {
        Ok(self.defs().items[self.index_of(item)?].slot.map(|slot| self.id_at(slot)))
    }

    /// The `tags` that describe `item`.
    pub fn item_tags(&self, item: ItemId) -> Result<impl ExactSizeIterator<Item = TagId> + '_> {
        Ok(self.defs().items[self.index_of(item)?].tags.iter().map(|&index| self.id_at(index)))
    }

    /// Each slot that `item` has sockets for, with how many, in the order of their names.
    pub fn item_sockets(&self, item: ItemId) -> Result<impl ExactSizeIterator<Item = (SlotId, u32)> + '_> {
        Ok(self.defs().items[self.index_of(item)?]
            .sockets
            .iter()
            .map(|&(slot, count)| (self.id_at(slot), count)))
    }

    /// How many affixes of each pool the copies of `item` have, in the order of the pools' names.
    pub fn affix_limits(&self, item: ItemId) -> Result<impl ExactSizeIterator<Item = AffixLimit> + '_> {
        Ok(self.defs().items[self.index_of(item)?].affixes.iter().map(|count| AffixLimit {
            pool: self.id_at(count.pool),
            min_roll: count.roll.0,
            max_roll: count.roll.1,
            max: count.max,
        }))
    }

    /// The pool that `affix` is drawn from.
    pub fn pool_of(&self, affix: AffixId) -> Result<Option<AffixPoolId>> {
        Ok(self.defs().affixes[self.index_of(affix)?].pool.map(|pool| self.id_at(pool)))
    }

    /// The name of the family of `affix`.
    pub fn family_of(&self, affix: AffixId) -> Result<Option<&str>> {
        Ok(self.defs().affixes[self.index_of(affix)?].family.map(|it| &*self.defs().families[it].name))
    }

    /// As [`roll_ranges`](Self::roll_ranges), for an affix.
    pub fn affix_roll_ranges(&self, affix: AffixId) -> Result<impl ExactSizeIterator<Item = RollRange> + '_> {
        Ok(self.defs().affixes[self.index_of(affix)?].gives.rolls.iter().map(RollRange::from_def))
    }

    /// The set that `item` is a piece of.
    pub fn set_of(&self, item: ItemId) -> Result<Option<SetId>> {
        Ok(self.defs().items[self.index_of(item)?].set.map(|set| self.id_at(set)))
    }

    /// The range of each rolled stat of `item`, in the order in which a copy keeps its rolls.
    pub fn roll_ranges(&self, item: ItemId) -> Result<impl ExactSizeIterator<Item = RollRange> + '_> {
        Ok(self.defs().items[self.index_of(item)?].gives.rolls.iter().map(RollRange::from_def))
    }

    /// How many items an entity can wear in `slot`.
    pub fn slot_positions(&self, slot: SlotId) -> Result<u32> {
        Ok(self.defs().slots[self.index_of(slot)?])
    }

    /// Whether `title` has `kind = "knowledge"`.
    pub fn is_knowledge(&self, title: TitleId) -> Result<bool> {
        Ok(self.defs().titles[self.index_of(title)?].is_knowledge)
    }
}
