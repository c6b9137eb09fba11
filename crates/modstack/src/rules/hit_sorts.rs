//! Sorts of hit, by the tags that `taken` and `dealt` triggers ask for.
//!
//! Most such triggers begin with `hit.has(…)`. A mask on the entity then spares every other hit the walk through its
//! triggers: a tick of poison does not look at thorns.

use std::ops::BitOr;

use crate::Num;
use crate::definitions::{Definitions, Occasion, TriggerDef};
use crate::dense::Dense;
use crate::formula::Expr;
use crate::index::*;

/// A byte for `taken` and one for `dealt`. In each, the lowest bit stands for any hit, and tags share the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct HitSorts(u16);

impl HitSorts {
    pub const ALL: HitSorts = HitSorts(u16::MAX);
    const ANY_HIT: u8 = 1;

    fn of(bits: u8) -> HitSorts {
        HitSorts(u16::from_le_bytes([bits; 2]))
    }

    /// Only the part for one occasion. Others than `taken` and `dealt` have none.
    #[inline(always)]
    pub fn on(self, occasion: Occasion) -> Option<HitSorts> {
        match occasion {
            Occasion::Taken(_) => Some(HitSorts(self.0 & 0x00FF)),
            Occasion::Dealt(_) => Some(HitSorts(self.0 & 0xFF00)),
            _ => None,
        }
    }

    /// Whether triggers that answer these sorts could answer a hit of those, on this occasion.
    #[inline(always)]
    pub fn could_answer(self, hit: HitSorts, occasion: Occasion) -> bool {
        hit.on(occasion).is_none_or(|hit| self.0 & hit.0 != 0)
    }
}

impl BitOr for HitSorts {
    type Output = HitSorts;
    #[inline(always)]
    fn bitor(self, other: HitSorts) -> HitSorts {
        HitSorts(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct EffectSorts {
    /// Those that its own hits are of.
    pub hits: HitSorts,
    /// Those that its triggers could answer.
    pub answers: HitSorts,
}

pub(super) fn sort_hits(defs: &Definitions) -> Dense<EffectIx, EffectSorts> {
    let (mut bit_of, mut bits) =
        (Dense::filled(0, defs.tags.count()), (1..u8::BITS).map(|at| 1 << at).cycle());
    for tag in defs.effects.iter().flat_map(|def| &def.triggers).filter_map(required_tag) {
        if bit_of[tag] == 0 {
            bit_of[tag] = bits.next().unwrap_or(HitSorts::ANY_HIT);
        }
    }
    let answered = |trigger: &TriggerDef| {
        HitSorts::of(required_tag(trigger).map_or(HitSorts::ANY_HIT, |tag| bit_of[tag])).on(trigger.on)
    };
    let sorts = defs.effects.iter().map(|def| {
        let carried = def.tags.iter().flat_map(|&tag| defs.tag_and_parents(tag));
        EffectSorts {
            hits: HitSorts::of(carried.fold(HitSorts::ANY_HIT, |bits, tag| bits | bit_of[tag])),
            answers: def.triggers.iter().filter_map(answered).fold(HitSorts::default(), BitOr::bitor),
        }
    });
    sorts.collect()
}

/// The tag without which a trigger's `when` is false before it has evaluated anything else.
fn required_tag(trigger: &TriggerDef) -> Option<TagIx> {
    let mut first = &trigger.when.as_ref()?.expr;
    loop {
        match first {
            Expr::HitHas(tag) => return Some(*tag),
            Expr::If(parts) if parts[2] == Expr::Const(Num::ZERO) => first = &parts[0],
            _ => return None,
        }
    }
}
