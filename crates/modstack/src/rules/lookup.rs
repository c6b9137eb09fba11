//! From names to ids and back.

use xxhash_rust::xxh3::Xxh3;

use crate::error::Result;
use crate::index::{Indexed, Named};
use crate::names::Names;
use crate::*;

/// The mark that ids carry. It depends on the names alone, so ids outlive a change of numbers.
pub(super) fn brand(names: &Names) -> u32 {
    let mut hasher = Xxh3::new();
    for &table in Table::ALL {
        for entry in names.table(table).iter() {
            for part in [table.noun(), " ", &entry.name, "\n"] {
                hasher.update(part.as_bytes());
            }
        }
    }
    for name in &names.variables.names {
        hasher.update(format!("variable {name}\n").as_bytes());
    }
    (hasher.digest() as u32).max(1)
}

macro_rules! lookups {
    ($($method:ident -> $id:ident;)*) => {$(
        #[doc = concat!("The ", stringify!($method), " called `name`. The error suggests the nearest name.")]
        pub fn $method(&self, name: &str) -> std::result::Result<$id, Error> {
            self.id(name)
        }
    )*};
}

impl Rules {
    lookups! {
        attribute -> AttributeId;
        tag -> TagId;
        kind -> KindId;
        effect -> EffectId;
        relation -> RelationId;
        group -> GroupId;
        curve -> CurveId;
        arg -> ArgId;
        slot -> SlotId;
        item -> ItemId;
        set -> SetId;
        title -> TitleId;
        ability -> AbilityId;
        affix -> AffixId;
        affix_pool -> AffixPoolId;
    }

    /// The id of any table's `name`.
    pub fn id<I: Id>(&self, name: &str) -> Result<I> {
        let names = &self.defs().names;
        names.find(I::TABLE, name).map(|index| I::new(index, self.0.brand)).ok_or_else(|| {
            let hint = names.nearest(I::TABLE, name).map(|near| format!("; did you mean `{near}`?"));
            let message = format!("unknown {} `{name}`{}", I::TABLE.noun(), hint.unwrap_or_default());
            Error::text(ErrorKind::UnknownName, message)
        })
    }

    /// Every id of one table, in the order of their names.
    pub fn ids<I: Id>(&self) -> impl ExactSizeIterator<Item = I> + use<I> {
        let brand = self.0.brand;
        (0..self.defs().names.table(I::TABLE).count()).map(move |index| I::new(index, brand))
    }

    /// The name that `id` has in content.
    pub fn name<I: Id>(&self, id: I) -> Result<&str> {
        Ok(self.defs().names.name(I::TABLE, self.0.position_of(id).ok_or_else(foreign_id)?))
    }

    /// The definition's `name` key, or else its name in content.
    pub fn display_name<I: Id>(&self, id: I) -> Result<&str> {
        Ok(self.defs().names.display(I::TABLE, self.0.position_of(id).ok_or_else(foreign_id)?))
    }

    /// A hash of all names. Rules that agree on it accept each other's ids.
    pub fn names_hash(&self) -> u32 {
        self.0.brand
    }

    /// Whether `tag` is `ancestor` or lies beneath it.
    pub fn tag_is_within(&self, tag: TagId, ancestor: TagId) -> Result<bool> {
        Ok(self.defs().tag_is_within(self.index_of(tag)?, self.index_of(ancestor)?))
    }

    #[inline]
    pub(crate) fn id_at<I: Named>(&self, index: I) -> I::Id {
        self.0.id(index)
    }

    #[inline]
    pub(crate) fn index_of<I: Indexed>(&self, id: I) -> Result<I::Ix> {
        self.0.index_of(id).ok_or_else(foreign_id)
    }
}

#[inline]
pub(crate) fn foreign_id() -> Error {
    Error::new(
        ErrorKind::ForeignId,
        "an id comes from rules with other names; look it up again in these rules",
    )
}
