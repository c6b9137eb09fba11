//! The names that a scenario gives to what it makes.

use std::collections::HashMap;

use super::problem::suggestion;

/// Each sort has names of its own, so a ring and the effect that it causes may both be called `ring`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Entity,
    Handle,
    Prepared,
    Item,
}

impl Sort {
    pub fn noun(self) -> &'static str {
        match self {
            Sort::Entity => "entity",
            Sort::Handle => "effect or modifier",
            Sort::Prepared => "prepared effect",
            Sort::Item => "item",
        }
    }

    fn how_to_name(self) -> &'static str {
        match self {
            Sort::Entity => "`spawn NAME`",
            Sort::Handle => "`as NAME` on `apply`, `launch` or `modify`",
            Sort::Prepared => "`as NAME` on `prepare` or `use`",
            Sort::Item => "`give … as NAME`",
        }
    }
}

/// A name's number. What it stands for is bound while the scenario runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub usize);

impl Slot {
    pub const GLOBAL: Slot = Slot(0);
}

#[derive(Clone)]
pub struct Names {
    slots: [HashMap<String, Slot>; 4],
    texts: Vec<(Sort, String)>,
}

impl Names {
    pub fn new() -> Names {
        let mut names = Names { slots: Default::default(), texts: Vec::new() };
        names.declare(Sort::Entity, "global");
        names
    }

    pub fn declare(&mut self, sort: Sort, name: &str) -> Slot {
        *self.slots[sort as usize].entry(name.to_owned()).or_insert_with(|| {
            self.texts.push((sort, name.to_owned()));
            Slot(self.texts.len() - 1)
        })
    }

    pub fn get(&self, sort: Sort, name: &str) -> Option<Slot> {
        self.slots[sort as usize].get(name).copied()
    }

    pub fn find(&self, sort: Sort, name: &str) -> Result<Slot, String> {
        self.get(sort, name).ok_or_else(|| {
            let hint = self
                .suggestion(sort, name)
                .unwrap_or_else(|| format!("; name one first, with {}", sort.how_to_name()));
            format!("unknown {} `{name}`{hint}", sort.noun())
        })
    }

    pub fn suggestion(&self, sort: Sort, name: &str) -> Option<String> {
        suggestion(name, self.of_sort(sort))
    }

    /// In the order in which they were first given.
    pub fn of_sort(&self, sort: Sort) -> impl Iterator<Item = &str> {
        self.texts.iter().filter(move |entry| entry.0 == sort).map(|entry| entry.1.as_str())
    }

    pub fn text(&self, slot: Slot) -> &str {
        &self.texts[slot.0].1
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }
}
