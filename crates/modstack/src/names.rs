//! Every table's names, and the search for the one that was meant.

use crate::Table;
use crate::dense::Dense;
use crate::index::*;

/// Many scripts write their letters with combining marks, which `is_alphanumeric` leaves out.
pub(crate) fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || unicode_ident::is_xid_continue(c)
}

/// Whether `name` starts with a letter and is segments joined by dots. Its length is not checked.
pub(crate) fn is_well_formed(name: &str) -> bool {
    let is_segment = |segment: &str| !segment.is_empty() && segment.chars().all(continues_name);
    name.starts_with(char::is_alphabetic) && name.split('.').all(is_segment)
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub name: Box<str>,
    /// The definition's `name` key, or a sheet's name as typed.
    pub display: Option<Box<str>>,
}

/// Each table is sorted by name, in byte order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    tables: [Dense<u32, Name>; Table::ALL.len()],
    pub variables: Variables,
}

impl Names {
    pub fn set(&mut self, table: Table, mut names: Vec<Name>) {
        names.sort_by(|a, b| a.name.cmp(&b.name));
        self.tables[table as usize] = names.into();
    }

    #[inline]
    pub fn table(&self, table: Table) -> &Dense<u32, Name> {
        &self.tables[table as usize]
    }

    pub fn find(&self, table: Table, name: &str) -> Option<u32> {
        self.table(table).binary_search_by(|entry| (*entry.name).cmp(name)).ok().map(|index| index as u32)
    }

    pub fn name(&self, table: Table, index: u32) -> &str {
        &self.table(table)[index].name
    }

    pub fn display(&self, table: Table, index: u32) -> &str {
        let entry = &self.table(table)[index];
        entry.display.as_deref().unwrap_or(&entry.name)
    }

    /// The definition of the wanted sort that has this name.
    pub fn index_of<I: Named>(&self, name: &str) -> Option<I> {
        self.find(I::TABLE, name).map(I::new)
    }

    pub fn of<I: Named>(&self, index: I) -> &str {
        self.name(I::TABLE, index.get())
    }

    pub fn display_of<I: Named>(&self, index: I) -> &str {
        self.display(I::TABLE, index.get())
    }

    pub fn nearest(&self, table: Table, name: &str) -> Option<&str> {
        nearest(name, self.table(table).iter().map(|entry| &*entry.name))
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(2);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if candidate.rsplit('.').next() == Some(&name) {
            0
        } else if candidate.len().abs_diff(name.len()) > allowed * 4 {
            usize::MAX
        } else {
            strsim::osa_distance(&name, &candidate)
        }
    };
    let best = candidates.into_iter().map(|candidate| (distance(candidate), candidate)).min()?;
    (best.0 <= allowed).then_some(best.1)
}

/// The variables of all effects.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    /// Sorted, each once.
    pub names: Vec<Box<str>>,
    /// Each effect with each variable that it has, sorted.
    pub kept: Vec<(EffectIx, VariableIx)>,
}

impl Variables {
    pub fn find(&self, name: &str) -> Option<VariableIx> {
        self.names.binary_search_by(|it| (**it).cmp(name)).ok().map(|place| VariableIx::new(place as u32))
    }

    pub fn name(&self, variable: VariableIx) -> &str {
        &self.names[variable.as_usize()]
    }

    pub fn is_kept_by(&self, variable: VariableIx, effect: EffectIx) -> bool {
        self.kept.binary_search(&(effect, variable)).is_ok()
    }
}
