//! What things are called, and the ids of their messages.

use std::fmt::Write;
use std::sync::{Arc, OnceLock};

use super::Words;
use crate::definitions::Definitions;
use crate::index::*;
use crate::{Id, Rules, Table};

/// Something that has a name or a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Named(Table, u32),
    Trait(TraitIx),
    Variable(VariableIx),
    Execution(ExecutionIx),
}

impl<I: Named> From<I> for Owner {
    fn from(index: I) -> Owner {
        Owner::Named(I::TABLE, index.get())
    }
}

/// The name of a definition within a [`Phrase`](crate::Phrase).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayName(Arc<Naming>);

#[derive(Debug, PartialEq, Eq)]
struct Naming {
    key: String,
    text: String,
    owner: Owner,
    brand: u32,
}

impl DisplayName {
    /// The id of its message, such as `attribute-Armor`.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// The name in the language that the content is written in.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The definition, if it is of this table.
    pub fn id<I: Id>(&self) -> Option<I> {
        match self.0.owner {
            Owner::Named(table, index) if table == I::TABLE => Some(I::new(index, self.0.brand)),
            _ => None,
        }
    }
}

/// One list for each table, then for traits, variables and executions. A name is worked out when it is first shown.
#[derive(Default)]
pub(crate) struct NameCache([OnceLock<Vec<OnceLock<DisplayName>>>; Table::ALL.len() + 3]);

impl Owner {
    pub fn all(defs: &Definitions) -> impl Iterator<Item = Owner> {
        let of_table =
            |&table| (0..defs.names.table(table).count()).map(move |index| Owner::Named(table, index));
        let executions = defs.executions.indexed().filter(|(_, execution)| !execution.is_in_place);
        (Table::ALL.iter().flat_map(of_table))
            .chain(defs.traits.indices().map(Owner::Trait))
            .chain(VariableIx::up_to(defs.names.variables.names.len() as u32).map(Owner::Variable))
            .chain(executions.map(|(index, _)| Owner::Execution(index)))
    }

    pub fn key(self, defs: &Definitions) -> String {
        let (noun, name) = self.noun_and_name(defs);
        format!("{}-{}", noun.replace(' ', "_"), identifier(name))
    }

    fn noun_and_name(self, defs: &Definitions) -> (&'static str, &str) {
        match self {
            Owner::Named(table, index) => (table.noun(), defs.names.name(table, index)),
            Owner::Trait(index) => ("trait", &defs.traits[index].name),
            Owner::Variable(index) => ("var", defs.names.variables.name(index)),
            Owner::Execution(index) => ("execution", &defs.executions[index].name),
        }
    }

    /// Its `name` key.
    pub fn written_name(self, defs: &Definitions) -> Option<&str> {
        match self {
            Owner::Named(table, index) => defs.names.table(table)[index].display.as_deref(),
            Owner::Trait(index) => defs.traits[index].display.as_deref(),
            Owner::Variable(_) | Owner::Execution(_) => None,
        }
    }

    /// Whether a line of a tooltip can name it.
    pub fn is_ever_named(self) -> bool {
        !matches!(self, Owner::Named(Table::Curves | Table::Groups, _) | Owner::Execution(_))
    }
}

/// A name as part of a Fluent identifier, which has only ASCII and no dots.
pub(crate) fn identifier(name: &str) -> String {
    let mut id = String::with_capacity(name.len());
    for letter in name.chars() {
        match letter {
            '.' => id.push('-'),
            _ if letter.is_ascii() => id.push(letter),
            _ => _ = write!(id, "---{:06x}", u32::from(letter)),
        }
    }
    id
}

/// `Max_Health`, `Max.Health` and `MaxHealth` are all "Max Health".
fn spaced(name: &str) -> String {
    let mut text = String::with_capacity(name.len() + 2);
    for letter in name.chars() {
        if letter.is_uppercase() && text.ends_with(char::is_lowercase) {
            text.push(' ');
        }
        text.push(if matches!(letter, '_' | '.') { ' ' } else { letter });
    }
    text
}

impl Words {
    pub(super) fn name_of(&self, defs: &Definitions, owner: Owner) -> String {
        let name = owner.noun_and_name(defs).1;
        let last = name.rsplit('.').next().filter(|last| last.starts_with(char::is_alphabetic));
        match (owner.written_name(defs), owner) {
            (Some(written), _) => written.to_owned(),
            (_, Owner::Named(Table::Tags, tag)) if !self.events.contains(&TagIx::new(tag)) => {
                spaced(last.unwrap_or(name))
            }
            _ => spaced(name),
        }
    }
}

impl Rules {
    pub(crate) fn shown_name(&self, owner: impl Into<Owner>) -> DisplayName {
        let (defs, owner, tables) = (self.defs(), owner.into(), Table::ALL.len());
        let (list, count, position) = match owner {
            Owner::Named(table, index) => (table as usize, defs.names.table(table).len(), index),
            Owner::Trait(index) => (tables, defs.traits.len(), index.get()),
            Owner::Variable(index) => (tables + 1, defs.names.variables.names.len(), index.get()),
            Owner::Execution(index) => (tables + 2, defs.executions.len(), index.get()),
        };
        let names = defs.words.names.0[list].get_or_init(|| vec![OnceLock::new(); count]);
        let name = names[position as usize].get_or_init(|| {
            let (key, text) = (owner.key(defs), defs.words.name_of(defs, owner));
            DisplayName(Arc::new(Naming { key, text, owner, brand: self.names_hash() }))
        });
        name.clone()
    }
}
