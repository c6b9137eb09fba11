//! Ids name definitions in [`Rules`](crate::Rules); handles name things in a world.

macro_rules! pair_of_words {
    ($(#[$doc:meta])* $name:ident, $check:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            pub(crate) index: u32,
            pub(crate) $check: u32,
        }

        impl $name {
            /// A small number, distinct among those in use at one time, for addressing tables of your own.
            #[inline]
            pub const fn index(self) -> u32 {
                self.index
            }

            /// One integer that stands for this value, and is never 0.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                (self.$check as u64) << 32 | self.index as u64
            }

            /// Reverses [`to_bits`](Self::to_bits). Any other integer gives a value that is refused when used.
            #[inline]
            pub const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, $check: (bits >> 32) as u32 }
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!(stringify!($name), "({}:{:x})"), self.index, self.$check)
            }
        }
    };
}

/// An id of any table, as [`Rules::name`](crate::Rules::name) and its relatives take it.
pub trait Id: Copy + sealed::Sealed {}

pub(crate) mod sealed {
    pub trait Sealed {
        const TABLE: super::Table;
        fn new(index: u32, brand: u32) -> Self;
        fn parts(self) -> (u32, u32);
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident in $table:ident, $noun:literal;)*) => {
        /// A namespace of definitions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Table {
            $(#[doc = concat!("The names of [`", stringify!($name), "`]s.")] $table,)*
        }

        impl Table {
            pub(crate) const ALL: &[Table] = &[$(Table::$table),*];

            /// What one of its entries is called: `attribute`, `tag`…
            pub const fn noun(self) -> &'static str {
                match self { $(Table::$table => $noun,)* }
            }
        }

        $(
            pair_of_words!($(#[$doc])* $name, brand);
            impl Id for $name {}
            impl sealed::Sealed for $name {
                const TABLE: Table = Table::$table;
                #[inline]
                fn new(index: u32, brand: u32) -> Self {
                    Self { index, brand }
                }
                #[inline]
                fn parts(self) -> (u32, u32) {
                    (self.index, self.brand)
                }
            }
        )*
    };
}

ids! {
    /// An attribute.
    AttributeId in Attributes, "attribute";
    /// A tag.
    TagId in Tags, "tag";
    /// A kind of entity.
    KindId in Kinds, "kind";
    /// An effect's definition.
    EffectId in Effects, "effect";
    /// A relation between a child and its parent.
    RelationId in Relations, "relation";
    /// A group within which modifiers are ranked.
    GroupId in Groups, "group";
    /// A curve.
    CurveId in Curves, "curve";
    /// A number that the caller sets for an application.
    ArgId in Args, "arg";
    /// An equipment slot.
    SlotId in Slots, "slot";
    /// An item's definition.
    ItemId in Items, "item";
    /// A set of items.
    SetId in Sets, "set";
    /// A title or a knowledge.
    TitleId in Titles, "title";
    /// An ability.
    AbilityId in Abilities, "ability";
    /// An affix.
    AffixId in Affixes, "affix";
    /// A pool that affixes are drawn from.
    AffixPoolId in AffixPools, "affix pool";
}

pair_of_words!(
    /// Something that has attributes, tags and effects.
    Entity, serial
);
pair_of_words!(
    /// An instance of an effect that is not instant.
    EffectHandle, serial
);
pair_of_words!(
    /// A modifier added by code.
    ModifierHandle, serial
);
pair_of_words!(
    /// An effect that has taken its `source.` snapshots and waits for targets.
    PreparedHandle, serial
);
pair_of_words!(
    /// A copy of an item, with its own rolls.
    ItemHandle, serial
);

impl Entity {
    /// The entity that always exists, has every attribute, and passes its modifiers to all others.
    pub const GLOBAL: Entity = Entity { index: 0, serial: 1 };
}
