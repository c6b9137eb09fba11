//! Affixes, the affixes and sockets of items, and which stats take part in local totals.

use std::collections::{BTreeMap, BTreeSet};

use super::Builder;
use crate::content::document::{Document, Node};
use crate::definitions::*;
use crate::formula::{Expr, Formula, Place, Read, What, Who};
use crate::index::*;
use crate::limits;

/// Each use of a pool's name, which is all that declares it.
pub(crate) fn pools_named<'d>(document: &'d Document<'d>) -> impl Iterator<Item = (&'d str, &'d Node<'d>)> {
    let of_affixes = document.section("affixes").iter().filter_map(|affix| affix.get("pool"));
    let of_items = document.section("items").iter().flat_map(|item| item.each("affixes"));
    of_affixes.filter_map(|node| Some((node.text()?, node))).chain(of_items.map(|node| (node.key(), node)))
}

impl Builder<'_> {
    pub(super) fn affixes(&mut self) {
        let (document, mut families) = (self.document, BTreeMap::new());
        for (index, node) in (0..).zip(document.section("affixes")) {
            let affix = AffixIx::new(index);
            let family = node.word("family").map(|name| {
                let all = &mut self.defs.families;
                let new = || all.add(FamilyDef { name: name.into(), members: Vec::new() });
                let family = *families.entry(name).or_insert_with(new);
                all[family].members.push(affix);
                family
            });
            let def = AffixDef {
                pool: self.id_at(node, "pool"),
                family,
                weight: node.get("weight").and_then(|weight| self.weight(weight)),
                gives: self.stat_list(node, StatOwner::Affix(affix)),
            };
            self.defs.affixes.add(def);
        }
    }

    fn weight(&mut self, node: &Node) -> Option<Formula> {
        let formula = self.formula(node, Place::AffixWeight);
        let is_beyond = |expr: &Expr| match expr {
            Expr::Read(Read { who: Who::Target, what: What::Has(_) | What::Count(_) }) => false,
            Expr::Read(_) | Expr::Native(_) | Expr::Same(_) | Expr::Among(..) => true,
            _ => false,
        };
        if formula.expr.any(&is_beyond) {
            let message = "a `weight` reads only the copy's `level` and its item's tags, as in \
                           \"if(level >= 40 and has(Jewel), 100, 0)\"";
            self.report.at_value(node, message);
            return None;
        }
        Some(formula)
    }

    /// An item's `affixes`, in the order of the pools' names.
    pub(super) fn affix_counts(&mut self, item: &Node) -> Vec<AffixCount> {
        let listed = self.limited(item, "affixes", limits::AFFIX_POOLS);
        let counts: Vec<_> = listed.iter().filter_map(|node| self.affix_count(node)).collect();
        let most: u32 = counts.iter().map(|count| count.max).sum();
        if let Some(node) = item.get("affixes").filter(|_| most as usize > limits::AFFIXES) {
            let message = format!("a copy may have {} affixes, and these come to {most}", limits::AFFIXES);
            self.report.at_key(node, message);
        }
        counts
    }

    fn affix_count(&mut self, node: &Node) -> Option<AffixCount> {
        let whole = |node: &Node| u32::try_from(node.number()?.to_int()).ok();
        let (fewest, most) = match node.get("roll").map(|roll| (roll, roll.children())) {
            None => (0, 0),
            Some((_, [fewest, most])) => (whole(fewest)?, whole(most)?),
            Some((roll, _)) => (whole(roll)?, whole(roll)?),
        };
        let max = node.whole("max").unwrap_or(most);
        if fewest > most {
            let message =
                format!("this range is reversed: write [{most}, {fewest}], with the lower end first");
            self.report.at_value(node.get("roll")?, message);
        } else if most > max {
            let message = format!("a copy can roll {most} of these, so `max` must be at least {most}");
            self.report.at_value(node.get("max")?, message);
        }
        Some(AffixCount { pool: self.id_of_key(node)?, roll: (fewest, most), max })
    }

    /// An item's `sockets`, in the order of the slots' names.
    pub(super) fn sockets(&mut self, item: &Node) -> Vec<(SlotIx, u32)> {
        let socket =
            |node: &Node| Some((self.id_of_key(node)?, u32::try_from(node.number()?.to_int()).ok()?));
        let sockets: Vec<_> = item.each("sockets").iter().filter_map(socket).filter(|it| it.1 > 0).collect();
        let count: usize = sockets.iter().map(|socket| socket.1 as usize).sum();
        if let Some(node) = item.get("sockets").filter(|_| count > limits::SOCKETS) {
            let message = format!("an item may have {} sockets, and these come to {count}", limits::SOCKETS);
            self.report.at_key(node, message);
        }
        sockets
    }

    /// An `add` needs to be found by local stats only if the content has one on its attribute.
    pub(super) fn spare_needless_totals(&mut self) {
        let modifiers = self.defs.effects.iter().flat_map(|effect| &effect.lasting);
        let attributes: BTreeSet<_> = modifiers.filter(|it| it.is_local()).map(|it| it.attribute).collect();
        for modifier in self.defs.effects.iter_mut().flat_map(|effect| &mut effect.lasting) {
            if !attributes.contains(&modifier.attribute) {
                modifier.local = Local::No;
            }
        }
    }
}
