//! Finds what stored names mean now, and keeps count of what does not fit.

use std::collections::BTreeMap;

use crate::definitions::Definitions;
use crate::error::Result;
use crate::index::*;
use crate::save::LoadReport;
use crate::save::format::{Image, Name, OriginRecord};
use crate::state::OriginKey;
use crate::{Error, ErrorKind, Table};

pub(super) struct Translator<'a> {
    defs: &'a Definitions,
    stored: &'a [String],
    renames: BTreeMap<(Table, &'a str), u32>,
    found: BTreeMap<(Table, Name), Option<u32>>,
    missing_layers: Vec<&'a str>,
    /// By a table's noun and a stored name, the missing layer that brought it in.
    origins: BTreeMap<(&'a str, &'a str), &'a str>,
    misfits: BTreeMap<(String, String), u64>,
}

impl<'a> Translator<'a> {
    pub fn new(defs: &'a Definitions, image: &'a Image) -> Self {
        let renames = defs.renames.iter().map(|(table, old, index)| ((*table, &**old), *index)).collect();
        let (stored, mut missing_layers, mut origins) = (&image.names, Vec::new(), BTreeMap::new());
        let is_missing = |layer: &str| !defs.layers.names.iter().any(|name| **name == *layer);
        for (layer, names) in image.sections.layers.iter().filter(|(layer, _)| is_missing(layer)) {
            missing_layers.push(&**layer);
            let texts =
                names.iter().filter_map(|(noun, name)| Some((&**noun, &**stored.get(*name as usize)?)));
            origins.extend(texts.map(|key| (key, &**layer)));
        }
        Self {
            defs,
            stored,
            renames,
            found: BTreeMap::new(),
            missing_layers,
            origins,
            misfits: BTreeMap::new(),
        }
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
        let message = format!("the {} `{name}` {why}{}", table.noun(), self.blame(table, name));
        *self.misfits.entry((name.to_owned(), message)).or_default() += 1;
    }

    /// The end of a misfit's sentence. It stays short whatever a stranger's save holds.
    fn blame(&self, table: Table, name: &str) -> String {
        match (self.origins.get(&(table.noun(), name)), &self.missing_layers[..]) {
            (Some(layer), _) => format!("; it came from the missing layer `{layer:.255}`"),
            (None, []) => String::new(),
            // A patch can take away the place of something that an earlier layer defines.
            (None, [layer]) => format!("; it was stored with the missing layer `{layer:.255}`"),
            (None, [layer, rest @ ..]) => {
                format!("; it was stored with the missing layer `{layer:.255}` and {} more", rest.len())
            }
        }
    }

    pub fn report(self) -> LoadReport {
        let missing_layers = self.missing_layers.into_iter().map(str::to_owned).collect();
        LoadReport::new(self.misfits, missing_layers)
    }
}
