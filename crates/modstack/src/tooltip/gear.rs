//! Tooltips of items, affixes, sets and titles.

use super::writer::Writer;
use super::{Amount, Tooltip, TooltipFact};
use crate::definitions::{AffixCount, RollDef, StatList, StatSize};
use crate::error::Result;
use crate::index::*;
use crate::{AffixId, AffixLimit, ItemId, ItemSocket, Num, RollRange, Rules, SetId, TitleId, World};

impl Rules {
    /// What any copy of `item` gives, with each rolled stat as its range.
    pub fn item_tooltip(&self, item: ItemId) -> Result<Tooltip> {
        let index = self.index_of(item)?;
        Ok(Writer::tooltip(self, index, |writer| writer.item(index, None)))
    }

    /// What `affix` gives, with each rolled stat as its range, and how it is drawn.
    pub fn affix_tooltip(&self, affix: AffixId) -> Result<Tooltip> {
        let (index, defs) = (self.index_of(affix)?, self.defs());
        let def = &defs.affixes[index];
        Ok(Writer::tooltip(self, index, |writer| {
            if let Some(pool) = def.pool {
                let weight =
                    def.weight.as_ref().map_or(Amount::Fixed(Num::ONE), |weight| writer.amount(weight));
                writer.note(format!("Pool: {}, with weight {weight}", writer.name(pool)));
            }
            if let Some(family) = def.family {
                writer.note(format!("Family: {}", defs.families[family].name));
            }
            writer.stat_list(&def.gives, &[]);
        }))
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
            writer.stat_list(&def.gives, &[]);
        }))
    }

    pub(super) fn worn_set_tooltip(&self, set: SetId, worn: Option<u32>) -> Result<Tooltip> {
        let index = self.index_of(set)?;
        Ok(Writer::tooltip(self, index, |writer| writer.set("Set bonuses", index, worn)))
    }
}

fn rolled(range: &RollDef, roll: Option<Num>) -> Amount {
    let (min, max) = (range.magnitude(range.min), range.magnitude(range.max));
    roll.map_or(Amount::Range { min, max }, |roll| Amount::Rolled {
        value: range.magnitude(roll),
        min,
        max,
        quality: RollRange::from_def(range).quality(roll),
    })
}

impl Writer<'_> {
    /// An item in general, or one copy of it.
    pub(super) fn item(&mut self, item: ItemIx, copy: Option<(&World, CopyIx)>) {
        let def = &self.rules.defs().items[item];
        if let Some(slot) = def.slot {
            self.line(format!("Slot: {}", self.name(slot)), TooltipFact::Slot(self.rules.id_at(slot)));
        }
        if !def.tags.is_empty() {
            let tags: Vec<_> = def.tags.iter().map(|&tag| self.name(tag)).collect();
            self.note(format!("Tags: {}", tags.join(", ")));
        }
        if let Some(level) =
            copy.map(|(world, copy)| world.gear.item(copy).level).filter(|&it| it != Num::ONE)
        {
            self.line(format!("Level {level}"), TooltipFact::Level(level));
        }
        self.requires(def.requires.as_ref());
        match copy {
            Some((world, copy)) => self.stats_and_affixes(world, copy),
            None => self.stats_and_pools(item),
        }
        for &(slot, count) in &def.sockets {
            (0..count).for_each(|position| self.socket(slot, position, copy));
        }
        if let Some(set) = def.set {
            let worn = copy
                .map(|(world, copy)| world.gear.pieces(world.rules.defs(), world.gear.item(copy).owner, set));
            self.set(&format!("Set: {}", self.name(set)), set, worn);
        }
    }

    fn stats_and_pools(&mut self, item: ItemIx) {
        let def = &self.rules.defs().items[item];
        self.stat_list(&def.gives, &[]);
        for &AffixCount { pool, roll: (fewest, most), max } in &def.affixes {
            let rolled = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
            let room = if max > most { format!(", with room for {max}") } else { String::new() };
            let limit = AffixLimit { pool: self.rules.id_at(pool), min_roll: fewest, max_roll: most, max };
            self.line(format!("{} affixes: {rolled}{room}", self.name(pool)), TooltipFact::Affixes(limit));
        }
    }

    fn stats_and_affixes(&mut self, world: &World, copy: CopyIx) {
        let (defs, item) = (self.rules.defs(), world.gear.item(copy));
        let rolled = |writer: &mut Self, list: &StatList, rolls| {
            writer.stat_list(list, &Vec::from_iter(world.state.captures.rolls(rolls, list.rolls.len())));
        };
        rolled(self, &defs.items[item.def].gives, item.rolls);
        for (_, affixed) in world.gear.affixes(copy) {
            let def = &defs.affixes[affixed.def];
            let label = def.pool.map_or("Affix", |pool| self.name(pool));
            self.line(
                format!("{label}: {}", self.name(affixed.def)),
                TooltipFact::Affix(self.rules.id_at(affixed.def)),
            );
            self.nested(|writer| rolled(writer, &def.gives, affixed.rolls));
        }
    }

    fn socket(&mut self, slot: SlotIx, position: u32, host: Option<(&World, CopyIx)>) {
        let inner = host.and_then(|(world, host)| {
            let copy = world.gear.in_socket(self.rules.defs(), host, Some(slot), position as u16)?;
            Some((world, copy, world.gear.item(copy).def))
        });
        let socket = ItemSocket {
            slot: self.rules.id_at(slot),
            position,
            item: inner.map(|(world, copy, _)| world.gear.handle(copy)),
        };
        let content = inner.map_or("empty", |(.., def)| self.name(def));
        self.line(format!("{} socket: {content}", self.name(slot)), TooltipFact::Socket(socket));
        if let Some((world, copy, def)) = inner {
            self.nested(|writer| writer.item(def, Some((world, copy))));
        }
    }

    /// `rolls` is empty unless the list is that of a copy.
    fn stat_list(&mut self, list: &StatList, rolls: &[Num]) {
        for stat in &list.stats {
            let (subject, op, when) = (stat.subject, stat.op, stat.when.as_ref());
            match &stat.size {
                StatSize::Fixed(value) => self.stat(subject, op, Amount::Fixed(*value), when),
                StatSize::Formula(formula) => self.formula_stat(subject, op, formula, when),
                &StatSize::Rolled(nth) => {
                    self.stat(
                        subject,
                        op,
                        rolled(&list.rolls[nth as usize], rolls.get(nth as usize).copied()),
                        when,
                    );
                }
            }
            if stat.is_local {
                self.make_last_stat_local();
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
                writer.nested(|writer| writer.stat_list(gives, &[]));
            }
            writer.active = true;
        });
    }
}
