//! The tables of content, by their names there.

use modstack::*;

use crate::Value;
use crate::arguments::{self, Argument};
use crate::error::{Error, Result};
use crate::results::ToValue;

macro_rules! tables {
    ($($table:literal: $id:ident,)*) => {
        const TABLES: &[&str] = &[$($table),*];

        /// Every name of a table such as `effects`, in order.
        pub fn names(rules: &Rules, table: &str) -> Result<Value> {
            match table {
                $($table => Vec::from_iter(rules.ids::<$id>()).to_value(rules),)*
                _ => Err(Error::unknown("table", table, TABLES.iter().copied())),
            }
        }

        /// The definition at a key path such as `effects.Poison`.
        pub fn definition(rules: &Rules, path: &str) -> Result<Topic> {
            match path.split_once('.') {
                $(Some(($table, name)) => Ok(rules.id::<$id>(name)?.into()),)*
                Some((table, _)) => Err(Error::unknown("table", table, TABLES.iter().copied())),
                None => {
                    let tables = [$(rules.id::<$id>(path).is_ok().then_some($table)),*];
                    let paths = Vec::from_iter(tables.iter().flatten().map(|table| format!("`{table}.{path}`")));
                    let example = if paths.is_empty() { "`effects.NAME`".to_owned() } else { paths.join(" or ") };
                    Err(Error::invalid(format!("`{path}` lacks its table; write {example}")))
                }
            }
        }

        /// The name behind an id's bits, if `type_name` is that of an id.
        pub fn name_by_type(rules: &Rules, type_name: &str, bits: u64) -> Option<Result<Value>> {
            match type_name {
                $(stringify!($id) => Some($id::from_bits(bits).to_value(rules)),)*
                _ => None,
            }
        }

        $(
            impl Argument for $id {
                fn from_value(value: Value, rules: &Rules) -> Result<Self> {
                    arguments::id(value, rules)
                }
            }

            impl ToValue for $id {
                fn to_value(&self, rules: &Rules) -> Result<Value> {
                    Ok(Value::Name(rules.name(*self)?.to_owned()))
                }
            }
        )*
    };
}

tables! {
    "abilities": AbilityId,
    "affix_pools": AffixPoolId,
    "affixes": AffixId,
    "args": ArgId,
    "attributes": AttributeId,
    "curves": CurveId,
    "effects": EffectId,
    "groups": GroupId,
    "items": ItemId,
    "kinds": KindId,
    "relations": RelationId,
    "sets": SetId,
    "slots": SlotId,
    "tags": TagId,
    "titles": TitleId,
}
