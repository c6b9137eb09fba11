//! Ids as constants in a game's own language, so that its compiler finds a misspelt name.

mod identifiers;
mod languages;

use crate::error::Result;
use crate::*;

/// A language for [`Rules::generate_ids`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IdLanguage {
    /// Items for `include!` or a module's file, such as `attribute::MAX_HEALTH`.
    Rust,
    /// A header for C and C++, with constants such as `MODSTACK_ID_ATTRIBUTE_MAX_HEALTH`.
    C,
    /// A class with properties such as `Ids.Attributes.MaxHealth`.
    CSharp,
    /// A class with `StringName`s such as `Ids.Attributes.MAX_HEALTH`. They are names, so they need no check.
    GdScript,
}

/// One table's names, each with the bits of its id.
struct Listing<'r> {
    table: Table,
    ids: Vec<(&'r str, u64)>,
}

impl Rules {
    /// Source code with a typed constant for every name, and a function that [checks](Self::check_ids) them.
    ///
    /// The constants hold for as long as no name is added, removed or changed. Names that would give the same
    /// identifier, such as `MaxHealth` and `Max.Health`, each get a suffix that depends on that name alone.
    pub fn generate_ids(&self, language: IdLanguage) -> String {
        let names = &self.defs().names;
        let listing = |&table: &Table| {
            let bits = |index| u64::from(self.names_hash()) << 32 | index;
            let ids = names.table(table).iter().zip(0..).map(|(entry, index)| (&*entry.name, bits(index)));
            Listing { table, ids: ids.collect() }
        };
        let listings: Vec<_> = Table::ALL.iter().map(listing).filter(|it| !it.ids.is_empty()).collect();
        match language {
            IdLanguage::Rust => languages::rust(self.names_hash(), &listings),
            IdLanguage::C => languages::c(self.names_hash(), &listings),
            IdLanguage::CSharp => languages::c_sharp(self.names_hash(), &listings),
            IdLanguage::GdScript => languages::gdscript(&listings),
        }
    }

    /// Fails with [`ErrorKind::ForeignId`] unless these rules accept constants that were
    /// [generated](Self::generate_ids) from rules with this [`names_hash`](Self::names_hash).
    pub fn check_ids(&self, names_hash: u32) -> Result<()> {
        if names_hash == self.names_hash() {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::ForeignId,
            "the generated ids are stale: the content's names have changed; generate them again and rebuild",
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_gets_the_bits_of_the_real_id() {
        let rules = Rules::parse("attributes = { Armor = 1, MaxHealth = 2 }").unwrap();
        let bits = format!("{:#018x}", rules.attribute("MaxHealth").unwrap().to_bits());
        for (language, line) in [
            (
                IdLanguage::Rust,
                format!("pub const MAX_HEALTH: AttributeId = AttributeId::from_bits({bits});"),
            ),
            (
                IdLanguage::C,
                format!("ModstackAttributeId MODSTACK_ID_ATTRIBUTE_MAX_HEALTH = {{UINT64_C({bits})}};"),
            ),
            (IdLanguage::CSharp, format!("AttributeId MaxHealth => new AttributeId({bits});")),
            (IdLanguage::GdScript, "\tconst MAX_HEALTH: StringName = &\"MaxHealth\"\n".to_owned()),
        ] {
            assert!(rules.generate_ids(language).contains(&line), "{line}");
        }
    }

    #[test]
    fn ids_go_stale_with_names_and_not_with_numbers() {
        let hash = Rules::parse("attributes = { Armor = 1 }").unwrap().names_hash();
        assert!(Rules::parse("attributes = { Armor = 2 }").unwrap().check_ids(hash).is_ok());
        let error =
            Rules::parse("attributes = { Agility = 1, Armor = 1 }").unwrap().check_ids(hash).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ForeignId);
    }
}
