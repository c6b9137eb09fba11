//! Turns the rows of sheets into items or affixes. A sheet's names are matched without regard to letter case.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::{branch, definition, leaf, section};
use crate::content::build::pools_named;
use crate::content::document::{Document, Gaps, Node, Path, Step, Value, is_whole};
use crate::content::report::{Report, Source, did_you_mean};
use crate::import::{ImportedName, Placed, SheetGear, SheetOp, SheetStat, SheetWeight};
use crate::{Num, Op};

/// For each name in lower case, what it can mean: a key such as `attribute`, and the name as defined.
struct Meanings<'d> {
    noun: &'static str,
    by_lower_case: BTreeMap<String, Vec<(&'static str, &'d str)>>,
}

/// Names that are declared by use, each by its lower case. TOML's spelling comes before any sheet's.
struct FirstSpellings {
    key: &'static str,
    by_lower_case: BTreeMap<String, String>,
}

struct Resolver<'a, 'r> {
    source: &'a Arc<Source>,
    report: &'r mut Report,
    gaps: &'r Gaps<'a>,
}

/// `table` is `items` or `affixes`.
pub(super) fn definitions<'a>(
    table: &'static str,
    sheets: &'a [(Arc<Source>, Vec<SheetGear>)],
    document: &Document<'a>,
    report: &mut Report,
) -> Vec<Node<'a>> {
    let defined = |key, section| document.section(section).iter().map(move |node| (key, node.key()));
    let tags = document.tags().into_iter().map(|tag| ("tag", tag));
    let stats = defined("attribute", "attributes").chain(defined("trait", "traits")).chain(tags);
    let stats = Meanings::new("attribute, trait or tag", stats);
    let (slots, sets) =
        (Meanings::new("slot", defined("slot", "slots")), Meanings::new("set", defined("set", "sets")));
    let groups = Meanings::new("group", defined("group", "groups"));
    let mut pools = FirstSpellings::new("pool", pools_named(document).map(|(name, _)| name));
    let families = document.section("affixes").iter().filter_map(|affix| affix.word("family"));
    let mut families = FirstSpellings::new("family", families);

    let (section, mut items) = (section(table), Vec::new());
    for (source, sheet) in sheets {
        let mut resolver = Resolver { source, report, gaps: &document.gaps };
        items.extend(sheet.iter().map(|item| {
            definition(&section, source, &item.name, |path| {
                let mut entries =
                    Vec::from_iter(item.slot.iter().map(|slot| resolver.name(path, slot, &slots)));
                entries.extend(item.set.iter().map(|set| resolver.name(path, set, &sets)));
                entries.extend(item.requires.iter().map(|code| resolver.code(path, "requires", code)));
                entries.extend(item.pool.iter().map(|pool| pools.node(path, source, pool)));
                entries.extend(item.family.iter().map(|family| families.node(path, source, family)));
                entries.extend(item.weight.iter().map(|Placed { value, place }| {
                    let value = match value {
                        SheetWeight::Number(number) => Value::Number(*number),
                        SheetWeight::Formula(formula) => Value::Code(formula.as_str().into()),
                    };
                    leaf(path, "weight", source.imported(place), value)
                }));
                entries.extend((!item.stats.is_empty()).then(|| {
                    branch(path, "stats".into(), source.imported(&item.name.place), |list| {
                        let rows = item.stats.iter().enumerate();
                        Value::List(
                            rows.map(|(index, row)| resolver.stat(list, index, row, &stats, &groups))
                                .collect(),
                        )
                    })
                }));
                entries
            })
        }));
    }
    report_near_twins(&items, document.section(table), report);
    items
}

/// Reports a sheet's item whose name differs from another's only by case. Exact twins are found with all others.
pub(super) fn report_near_twins(items: &[Node], others: &[Node], report: &mut Report) {
    let mut earlier: BTreeMap<String, &Node> =
        others.iter().map(|item| (item.key().to_lowercase(), item)).collect();
    for item in items {
        let first = *earlier.entry(item.key().to_lowercase()).or_insert(item);
        if first.key() != item.key() {
            let message = format!("`{}` is defined twice: a sheet's names ignore letter case", item.key());
            report.error(item.key_place, message);
            report.also(first.key_place, "first defined here");
        }
    }
}

impl<'d> Meanings<'d> {
    fn new(noun: &'static str, names: impl Iterator<Item = (&'static str, &'d str)>) -> Self {
        let mut by_lower_case = BTreeMap::<_, Vec<_>>::new();
        for meaning in names {
            let meanings = by_lower_case.entry(meaning.1.to_lowercase()).or_default();
            if meanings.len() < 2 && !meanings.contains(&meaning) {
                meanings.push(meaning);
            }
        }
        Meanings { noun, by_lower_case }
    }
}

impl FirstSpellings {
    fn new<'d>(key: &'static str, names: impl Iterator<Item = &'d str>) -> Self {
        let mut spellings = FirstSpellings { key, by_lower_case: BTreeMap::new() };
        names.for_each(|name| _ = spellings.of(name));
        spellings
    }

    fn of(&mut self, name: &str) -> &str {
        self.by_lower_case.entry(name.to_lowercase()).or_insert_with(|| name.to_owned())
    }

    fn node<'a>(
        &mut self,
        parent: &Rc<Path<'a>>,
        source: &'a Arc<Source>,
        name: &'a ImportedName,
    ) -> Node<'a> {
        leaf(
            parent,
            self.key,
            source.imported(&name.place),
            Value::Text(self.of(&name.cleaned).to_owned().into()),
        )
    }
}

impl<'a> Resolver<'a, '_> {
    fn name(&mut self, parent: &Rc<Path<'a>>, name: &'a ImportedName, meanings: &Meanings) -> Node<'a> {
        let (place, typed) = (self.source.imported(&name.place), &name.typed);
        let found = [typed, &name.cleaned]
            .into_iter()
            .find_map(|name| meanings.by_lower_case.get(&name.to_lowercase()));
        match found.map(Vec::as_slice) {
            Some(&[(key, defined)]) => {
                return leaf(parent, key, place, Value::Text(defined.to_owned().into()));
            }
            Some(&[(key, one), (other_key, other), ..]) => {
                self.report.error(place, format!("`{typed}` could mean the {key} `{one}` or the {other_key} `{other}`; rename one of them"));
            }
            _ if self.gaps.may_hide(meanings.noun, &name.cleaned) => {}
            _ => {
                let candidates = meanings.by_lower_case.values().map(|meanings| meanings[0].1);
                let hint = did_you_mean(self.report.nearest(typed, candidates));
                self.report.error(place, format!("unknown {} `{typed}`{hint}", meanings.noun));
            }
        }
        leaf(parent, "", place, Value::Invalid)
    }

    fn code(&self, parent: &Rc<Path<'a>>, key: &'a str, cell: &'a Placed<String>) -> Node<'a> {
        leaf(parent, key, self.source.imported(&cell.place), Value::Code(cell.value.as_str().into()))
    }

    fn stat(
        &mut self,
        list: &Rc<Path<'a>>,
        index: usize,
        row: &'a SheetStat,
        stats: &Meanings,
        groups: &Meanings,
    ) -> Node<'a> {
        let source = self.source;
        branch(list, Step::Index(index), source.imported(&row.stat.place), |path| {
            let subject = self.name(path, &row.stat, stats);
            let key = match row.op.value {
                _ if subject.key() == "tag" && !self.is_tag_count(row) => return Value::Invalid,
                _ if subject.key() == "tag" => "count",
                SheetOp::Plain(op) => op.as_str(),
                SheetOp::Percent => "percent",
            };
            let number = |key, cell: &'a Placed<Num>| {
                leaf(path, key, source.imported(&cell.place), Value::Number(cell.value))
            };
            let mut size = number(key, &row.min);
            if let Some(max) = &row.max {
                size.value = Value::List(vec![number("", &row.min), number("", max)]);
            }
            let mut entries = vec![subject, size];
            entries.extend(row.step.iter().map(|step| number("step", step)));
            entries.extend(row.when.iter().map(|code| self.code(path, "when", code)));
            entries.extend(row.group.iter().map(|group| self.name(path, group, groups)));
            entries.extend(
                row.local.iter().map(|at| leaf(path, "local", source.imported(at), Value::Bool(true))),
            );
            Value::table(entries)
        })
    }

    fn is_tag_count(&mut self, row: &'a SheetStat) -> bool {
        let counts = Num::ZERO..=Num::from_int(u32::MAX.into());
        let is_bad = |cell: &&Placed<Num>| !is_whole(cell.value) || !counts.contains(&cell.value);
        let (place, problem) = match std::iter::once(&row.min).chain(&row.max).find(is_bad) {
            _ if row.op.value != SheetOp::Plain(Op::Add) => {
                (&row.op.place, "its operation can only be `add`")
            }
            Some(cell) => (&cell.place, "its count must be a whole number from 0 to 4294967295"),
            None => return true,
        };
        self.report
            .error(self.source.imported(place), format!("`{}` is a tag, so {problem}", row.stat.typed));
        false
    }
}
