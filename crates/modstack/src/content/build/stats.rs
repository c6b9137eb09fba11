//! Stat lists, and the effect that is generated from each.

use std::collections::BTreeMap;

use super::Builder;
use super::modifiers::{OPERATIONS, Qualifiers, multiplier};
use super::slots::{Slot, balanced};
use crate::content::document::{Node, Value, is_whole};
use crate::definitions::*;
use crate::formula::{Expr, Formula, Place, Read, What, Who};
use crate::index::*;
use crate::operation::percent_as_multiplier;
use crate::{Num, Op, limits};

const QUALIFIERS: &[&str] = &["when", "priority", "group", "inherit"];

/// A stat list as far as it has been read.
#[derive(Default)]
struct Gathered {
    /// Whether it is an item's or an affix's.
    is_of_copy: bool,
    stats: Vec<StatDef>,
    rolls: Vec<RollDef>,
    grants: Vec<Grant>,
    /// Those of attributes come first.
    slots: BTreeMap<(Subject, Op), Slot>,
    /// The stats that join no slot.
    apart: Vec<(Subject, Op, Formula, Qualifiers, Local)>,
}

impl Builder<'_> {
    pub(super) fn stat_list(&mut self, holder: &Node, owner: StatOwner) -> StatList {
        let is_of_copy = matches!(owner, StatOwner::Item(_) | StatOwner::Affix(_));
        let mut list = Gathered { is_of_copy, ..Gathered::default() };
        for stat in self.limited(holder, "stats", limits::MODIFIERS) {
            match self.one_of(stat, &["attribute", "trait", "tag"], "a stat") {
                Some(tag) if tag.key() == "tag" => self.tag_stat(stat, tag, &mut list),
                Some(subject) => self.numeric_stat(stat, subject, &mut list),
                None => None,
            };
        }
        if list.stats.iter().filter(|stat| stat.is_local).count() > limits::LOCAL_STATS {
            self.report.at_key(holder, format!("a list may have {} local stats", limits::LOCAL_STATS));
        }
        let slots =
            list.slots.keys().filter(|(subject, _)| matches!(subject, Subject::Attribute(_))).count() as u32;
        let collapsed = |((subject, op), slot): (_, Slot)| {
            (subject, op, slot.magnitude(), Qualifiers::NONE, part_of_plain(is_of_copy, op))
        };
        let parts = list.slots.into_iter().map(collapsed).chain(list.apart);
        let mut lasting = Vec::new();
        for (subject, op, magnitude, qualifiers, local) in parts {
            match subject {
                Subject::Attribute(attribute) => {
                    lasting.push(ModifierDef { local, ..qualifiers.modifier(attribute, op, magnitude) })
                }
                Subject::Trait(id) => {
                    lasting.extend(for_each_class(&self.defs.traits[id], op, &magnitude, &qualifiers))
                }
                Subject::Tag(_) => {}
            }
            if lasting.len() > limits::MODIFIERS {
                self.report.at_key(
                    holder,
                    format!(
                        "with their traits spelt out, these stats come to more than {} modifiers",
                        limits::MODIFIERS
                    ),
                );
                break;
            }
        }
        let (generated_for, duration, grants) = (Some(owner), Duration::Infinite, list.grants);
        let generated = self.defs.effects.add(EffectDef {
            generated_for,
            duration,
            lasting,
            grants,
            ..EffectDef::default()
        });
        StatList {
            stats: list.stats,
            generated,
            slots,
            rolls: list.rolls,
            effects: self.held_effects(holder),
        }
    }

    fn tag_stat(&mut self, stat: &Node, tag: &Node, list: &mut Gathered) -> Option<()> {
        for keys in [OPERATIONS, QUALIFIERS, &["local"]] {
            self.forbid(stat, keys, "a `tag` stat, which has only a `count`");
        }
        let tag = self.id::<TagIx>(tag);
        if let Some(step) = stat.get("step").filter(|step| step.number().is_some_and(|step| !is_whole(step)))
        {
            self.report.at_value(step, "a tag's count is whole, so its `step` must be too");
        }
        let (size, count) = match self.roll(stat, stat.get("count"), list)? {
            Some(roll) => (StatSize::Rolled(roll), GrantCount::Rolled(roll)),
            None => {
                let count = stat.whole("count").unwrap_or(1u32);
                (StatSize::Fixed(Num::from_int(count.into())), GrantCount::Fixed(count))
            }
        };
        list.grants.push(Grant { tag: tag?, count });
        list.stats.push(StatDef {
            subject: Subject::Tag(tag?),
            op: Op::Add,
            size,
            when: None,
            priority: 0,
            group: None,
            inherit: true,
            is_local: false,
        });
        Some(())
    }

    fn numeric_stat(&mut self, stat: &Node, subject: &Node, list: &mut Gathered) -> Option<()> {
        let subject = match subject.key() {
            "trait" => self.position("traits", "trait", subject).map(Subject::Trait),
            _ => self.lasting_attribute(subject).map(Subject::Attribute),
        };
        let (qualifiers, is_local) = (self.qualifiers(stat, Place::StatWhen), self.is_local(stat, list));
        self.forbid(stat, &["count"], "a stat that is not a `tag`");
        let (op, written) = self.operation(stat, "a stat")?;
        let is_percent = written.key() == "percent";
        let size = match (self.roll(stat, Some(written), list)?, written.number()) {
            (Some(roll), _) => StatSize::Rolled(roll),
            (None, Some(number)) => {
                StatSize::Fixed(if is_percent { percent_as_multiplier(number) } else { number })
            }
            (None, None) => StatSize::Formula(self.magnitude(written, Place::StatMagnitude)),
        };
        let subject = subject?;
        let Qualifiers { priority, group, inherit, .. } = qualifiers;
        let when = qualifiers.when.clone();
        list.stats.push(StatDef {
            subject,
            op,
            size: size.clone(),
            when,
            priority,
            group,
            inherit,
            is_local,
        });

        let is_plain = !is_local && !QUALIFIERS.iter().any(|key| stat.has(key));
        let joins_slot = is_plain && op != Op::Override;
        let magnitude = match size {
            StatSize::Fixed(_) | StatSize::Rolled(_) if joins_slot => {
                list.slots
                    .entry((subject, op))
                    .or_insert_with(|| Slot::new(op, self.site(written)))
                    .add(&size, is_percent);
                return Some(());
            }
            StatSize::Fixed(number) => Formula::new(Expr::Const(number), self.site(written)),
            StatSize::Rolled(roll) if is_percent => {
                Formula::new(multiplier(Expr::Roll(roll)), self.site(written))
            }
            StatSize::Rolled(roll) => Formula::new(Expr::Roll(roll), self.site(written)),
            StatSize::Formula(formula) => formula,
        };
        list.apart.push(match is_local {
            true => (subject, Op::Add, magnitude, qualifiers, Local::Applied(op)),
            false => (subject, op, magnitude, qualifiers, part_of_plain(list.is_of_copy && is_plain, op)),
        });
        Some(())
    }

    fn is_local(&mut self, stat: &Node, list: &Gathered) -> bool {
        let Some(local) = stat.get("local").filter(|_| stat.flag("local") == Some(true)) else {
            return false;
        };
        if !list.is_of_copy {
            self.report.at_key(local, "only the stats of an item or an affix can be `local`");
        }
        let what = "a `local` stat, which has only an `attribute` and an operation";
        [QUALIFIERS, &["trait"]].into_iter().for_each(|keys| self.forbid(stat, keys, what));
        true
    }

    /// If `size` is a range, adds its roll to the list and gives its number. The outer `None` is for an error.
    fn roll(&mut self, stat: &Node, size: Option<&Node>, list: &mut Gathered) -> Option<Option<u32>> {
        let Some(range) = size.filter(|size| matches!(size.value, Value::List(_) | Value::Invalid)) else {
            self.forbid(stat, &["step"], "a stat that is not rolled");
            return Some(None);
        };
        let [min, max] = range.children() else { return None };
        let (min, max) = (min.number()?, max.number()?);
        let usual_step = if is_whole(min) && is_whole(max) { Num::ONE } else { Num::from_raw(10_000) };
        let step = stat.get("step").map_or(Some(usual_step), Node::number)?;
        if !list.is_of_copy {
            self.report.at_value(range, "only an item's stats can be rolled, and an affix's");
        } else if min > max {
            self.report.at_value(
                range,
                format!("this range is reversed: write [{max}, {min}], with the lower end first"),
            );
        } else if step <= Num::ZERO {
            self.report.at_value(stat.get("step")?, "a `step` must be above 0");
        } else {
            list.rolls.push(RollDef { min, max, step, is_percent: range.key() == "percent" });
            return Some(Some(list.rolls.len() as u32 - 1));
        }
        None
    }
}

/// The part of a stat that has no optional key in its copy's total.
fn part_of_plain(is_of_copy: bool, op: Op) -> Local {
    if is_of_copy && op == Op::Add { Local::Totalled } else { Local::No }
}

/// A trait stat's modifiers: one for each attribute, which counts once however many of its classes the wearer has.
fn for_each_class(
    class_trait: &TraitDef,
    op: Op,
    magnitude: &Formula,
    qualifiers: &Qualifiers,
) -> Vec<ModifierDef> {
    let mut tests = BTreeMap::<AttributeIx, Vec<Expr>>::new();
    for &(tag, attribute) in &class_trait.classes {
        tests.entry(attribute).or_default().push(Expr::Read(Read { who: Who::Target, what: What::Has(tag) }));
    }
    let modifier = |(attribute, tests)| {
        let is_of_class =
            balanced(tests, |left, right| Expr::If(Box::new([left, Expr::Const(Num::ONE), right])))?;
        let when = match qualifiers.when.clone() {
            Some(when) => when.map(|when| Expr::If(Box::new([is_of_class, when, Expr::Const(Num::ZERO)]))),
            None => Formula::new(is_of_class, magnitude.site),
        };
        Some(Qualifiers { when: Some(when), ..*qualifiers }.modifier(attribute, op, magnitude.clone()))
    };
    tests.into_iter().filter_map(modifier).collect()
}
