//! A read as numbers and names that mean the same in every release, for saves and hashes.

use super::{Read, What, Who};
use crate::Table;
use crate::index::*;

/// A code for the read's form, and the definitions that it names.
pub(crate) struct Spelling {
    pub form: u16,
    pub names: [Option<(Table, u32)>; 3],
}

impl Read {
    pub fn spelling(self) -> Spelling {
        let relation = |relation: RelationIx| Some((Table::Relations, relation.get()));
        let (who, through) = match self.who {
            Who::Target => (0, None),
            Who::Source => (1, None),
            Who::Global => (2, None),
            Who::Parent(by) => (3, relation(by)),
            Who::HitSource => (4, None),
            Who::HitTarget => (5, None),
            // Nothing that is stored reads these.
            Who::Heir | Who::Named(_) | Who::NamedParent(..) => (255, None),
        };
        let (what, by, subject) = match self.what {
            What::Value(attribute) => (0, None, Some((Table::Attributes, attribute.get()))),
            What::Base(attribute) => (1, None, Some((Table::Attributes, attribute.get()))),
            What::Bonus(attribute) => (2, None, Some((Table::Attributes, attribute.get()))),
            What::Has(tag) => (3, None, Some((Table::Tags, tag.get()))),
            What::Count(tag) => (4, None, Some((Table::Tags, tag.get()))),
            What::Stacks(effect) => (5, None, Some((Table::Effects, effect.get()))),
            What::WearsItem(item) => (6, None, Some((Table::Items, item.get()))),
            What::WearsTitle(title) => (7, None, Some((Table::Titles, title.get()))),
            What::Exists => (8, None, None),
            What::Linked(by) => (9, relation(by), None),
            What::Sum(by, attribute) => (10, relation(by), Some((Table::Attributes, attribute.get()))),
            What::Children(by) => (11, relation(by), None),
            What::Remaining(effect) => (12, None, Some((Table::Effects, effect.get()))),
            What::AbsorbLeft(effect) => (14, None, Some((Table::Effects, effect.get()))),
            What::Cooldown(ability) => (15, None, Some((Table::Abilities, ability.get()))),
            What::Charges(ability) => (16, None, Some((Table::Abilities, ability.get()))),
            What::Showing(tag) => (13, None, Some((Table::Tags, tag.get()))),
        };
        Spelling { form: who << 8 | what, names: [through, by, subject] }
    }
}
