//! Local stats, which act on one copy's total.

use super::values::{Part, combine};
use super::*;
use crate::content::{Modifier, Op};

/// A stat that takes part in the total of a worn copy.
pub struct Share {
    pub host: usize,
    pub is_local: bool,
    pub part: Part,
}

impl Model {
    /// The worn copy in whose total this modifier takes part.
    pub(super) fn host_of(&self, instance: &Instance, modifier: &Modifier) -> Option<usize> {
        let takes_part = instance.cast.effect.name.is_none() && (modifier.local || modifier.is_bare_add());
        let copy = instance.held_by?.copy().filter(|_| takes_part && self.content.has_loot())?;
        Some(self.copies[copy].as_ref()?.socket.map_or(copy, |socket| socket.0))
    }

    /// What the wearers get of these, which come oldest first.
    pub(super) fn add_totals(&self, mut shares: Vec<Share>, parts: &mut Vec<Part>) {
        shares.sort_by_key(|share| share.host);
        for of_copy in shares.chunk_by(|one, next| one.host == next.host) {
            let sort = |is_local| of_copy.iter().filter(move |it| it.is_local == is_local).map(|it| it.part);
            let locals: Vec<Part> = sort(true).collect();
            if locals.is_empty() {
                parts.extend(sort(false));
                continue;
            }
            let total: i128 = sort(false).map(|part| part.magnitude.wide()).sum();
            self.seen.saw_if(total != 0, Feature::LocalStat);
            self.seen.saw_if(total != 0 && locals.len() > 1, Feature::SeveralLocalStats);
            let result = combine(self, Fixed::saturated(total), locals);
            let is_number = |wide: i128| wide.abs() <= Fixed::LARGEST.wide();
            if !is_number(total) || !is_number(result.wide() - total) {
                self.is_out_of_range.set(true);
            }
            parts.push(Part::plain(Op::Add, result));
        }
    }

    /// The language leaves it open what a total gives if it, or the change to it, is too large to be a number.
    pub(super) fn has_total_out_of_range(&self) -> bool {
        for modifier in self.instances.iter().flat_map(|it| &it.cast.effect.lasting).filter(|it| it.local) {
            self.living.iter().for_each(|&entity| _ = self.value(entity, modifier.attribute, None));
        }
        self.is_out_of_range.get()
    }
}
