//! Finds what stored names mean now, and keeps count of what does not fit.

use std::collections::BTreeMap;

use crate::definitions::Definitions;
use crate::error::Result;
use crate::index::*;
use crate::save::LoadReport;
use crate::save::format::{Name, OriginRecord};
use crate::state::OriginKey;
use crate::{Error, ErrorKind, Table};

pub(super) struct Translator<'a> {
    defs: &'a Definitions,
    stored: &'a [String],
    renames: BTreeMap<(Table, &'a str), u32>,
    found: BTreeMap<(Table, Name), Option<u32>>,
    misfits: BTreeMap<(String, String), u64>,
}

impl<'a> Translator<'a> {
    pub fn new(defs: &'a Definitions, stored: &'a [String]) -> Self {
        let renames = defs.renames.iter().map(|(table, old, index)| ((*table, &**old), *index)).collect();
        Self { defs, stored, renames, found: BTreeMap::new(), misfits: BTreeMap::new() }
    }

    pub fn text(&self, name: Name) -> Result<&'a str> {
        let text = self.stored.get(name as usize).filter(|text| text.len() <= crate::limits::NAME_BYTES);
        text.map(String::as_str)
            .ok_or_else(|| Error::new(ErrorKind::Corrupt, "the stored state is damaged: a name is missing"))
    }

    /// The definition that a name stands for now, if any.
    pub fn find<I: Named>(&mut self, name: Name) -> Result<Option<I>> {
        Ok(self.find_in(I::TABLE, name)?.map(I::new))
    }

    pub fn find_in(&mut self, table: Table, name: Name) -> Result<Option<u32>> {
        let text = self.text(name)?;
        let search =
            || self.defs.names.find(table, text).or_else(|| self.renames.get(&(table, text)).copied());
        Ok(*self.found.entry((table, name)).or_insert_with(search))
    }

    /// The same, where having none loses something.
    pub fn require<I: Named>(&mut self, name: Name) -> Result<Option<I>> {
        let found = self.find(name)?;
        if found.is_none() {
            self.count(I::TABLE, self.text(name)?, "is no longer defined");
        }
        Ok(found)
    }

    pub fn origin(&mut self, origin: OriginRecord) -> Result<Option<OriginKey>> {
        let Some((tag, number)) = origin else { return Ok(None) };
        Ok(self.require(tag)?.map(|tag| OriginKey { tag, number }))
    }

    /// Notes that something stored for a definition is lost, and why.
    pub fn misfit<I: Named>(&mut self, index: I, why: &str) {
        self.count(I::TABLE, self.defs.names.of(index), why);
    }

    fn count(&mut self, table: Table, name: &str, why: &str) {
        *self
            .misfits
            .entry((name.to_owned(), format!("the {} `{name}` {why}", table.noun())))
            .or_default() += 1;
    }

    pub fn report(self) -> LoadReport {
        LoadReport::new(self.misfits)
    }
}
