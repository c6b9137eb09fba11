//! Tooltips of items, sets and titles.

use super::writer::Writer;
use super::{Amount, Tooltip, TooltipFact};
use crate::definitions::{RollDef, StatList, StatSize};
use crate::error::Result;
use crate::index::*;
use crate::operation::percent_as_multiplier;
use crate::{ItemId, Num, RollRange, Rules, SetId, TitleId};

impl Rules {
    /// What any copy of `item` gives, with each rolled stat as its range.
    pub fn item_tooltip(&self, item: ItemId) -> Result<Tooltip> {
        self.copy_tooltip(item, &[], None)
    }

    /// Each bonus of `set`.
    pub fn item_set_tooltip(&self, set: SetId) -> Result<Tooltip> {
        self.worn_set_tooltip(set, None)
    }

    /// What wearing `title` gives.
    pub fn title_tooltip(&self, title: TitleId) -> Result<Tooltip> {
        let index = self.index_of(title)?;
        let def = &self.defs().titles[index];
        Ok(Writer::tooltip(self, index, |writer| {
            writer.note(if def.is_knowledge { "Knowledge" } else { "Title" }.into());
            writer.stat_list(&def.gives, &[], &[]);
        }))
    }

    /// `worn` is how many pieces of the item's set its owner wears.
    pub(super) fn copy_tooltip(&self, item: ItemId, rolls: &[Num], worn: Option<u32>) -> Result<Tooltip> {
        let index = self.index_of(item)?;
        let def = &self.defs().items[index];
        Ok(Writer::tooltip(self, index, |writer| {
            let slot = writer.name(def.slot);
            writer.line(format!("Slot: {slot}"), TooltipFact::Slot(self.id_at(def.slot)));
            writer.requires(def.requires.as_ref());
            writer.stat_list(&def.gives, &def.rolls, rolls);
            if let Some(set) = def.set {
                writer.set(&format!("Set: {}", writer.name(set)), set, worn);
            }
        }))
    }

    pub(super) fn worn_set_tooltip(&self, set: SetId, worn: Option<u32>) -> Result<Tooltip> {
        let index = self.index_of(set)?;
        Ok(Writer::tooltip(self, index, |writer| writer.set("Set bonuses", index, worn)))
    }
}

/// The magnitude that a roll stands for.
fn magnitude(range: &RollDef, roll: Num) -> Num {
    if range.is_percent { percent_as_multiplier(roll) } else { roll }
}

fn rolled(range: &RollDef, roll: Option<Num>) -> Amount {
    let (min, max) = (magnitude(range, range.min), magnitude(range, range.max));
    roll.map_or(Amount::Range { min, max }, |roll| Amount::Rolled {
        value: magnitude(range, roll),
        min,
        max,
        quality: RollRange::from_def(range).quality(roll),
    })
}

impl Writer<'_> {
    /// `rolls` is empty unless the list is that of a copy.
    fn stat_list(&mut self, list: &StatList, ranges: &[RollDef], rolls: &[Num]) {
        for stat in &list.stats {
            let (subject, op, when) = (stat.subject, stat.op, stat.when.as_ref());
            match &stat.size {
                StatSize::Fixed(value) => self.stat(subject, op, Amount::Fixed(*value), when),
                StatSize::Formula(formula) => self.formula_stat(subject, op, formula, when),
                &StatSize::Rolled(nth) => {
                    self.stat(
                        subject,
                        op,
                        rolled(&ranges[nth as usize], rolls.get(nth as usize).copied()),
                        when,
                    );
                }
            }
        }
        for &effect in &list.effects {
            self.effect_in_full("Effect", effect);
        }
    }

    fn set(&mut self, heading: &str, set: SetIx, worn: Option<u32>) {
        let mut bonuses: Vec<_> = self.rules.defs().sets[set].bonuses.iter().collect();
        bonuses.sort_by_key(|(pieces, _)| *pieces);
        let pieces = bonuses.last().map_or(0, |(pieces, _)| *pieces);
        let progress = worn.map(|worn| format!(" ({worn}/{})", pieces.max(worn))).unwrap_or_default();
        self.line(
            format!("{heading}{progress}"),
            TooltipFact::Set { set: self.rules.id_at(set), worn, pieces },
        );
        self.nested(|writer| {
            for &(pieces, ref gives) in bonuses {
                writer.active = worn.is_none_or(|worn| worn >= pieces);
                let state = match worn {
                    None => String::new(),
                    Some(worn) if worn >= pieces => " (active)".into(),
                    Some(worn) => format!(" (needs {} more)", pieces - worn),
                };
                let noun = if pieces == 1 { "piece" } else { "pieces" };
                writer.line(format!("{pieces} {noun}{state}"), TooltipFact::SetBonus { pieces });
                writer.nested(|writer| writer.stat_list(gives, &[], &[]));
            }
            writer.active = true;
        });
    }
}
