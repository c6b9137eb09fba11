//! Ids and handles. Each is a struct of its own so that a C compiler tells them apart, and each is written out
//! because the generators do not expand macros.
#![allow(missing_docs, reason = "the one field is the same in all: the value's bits, or 0 for none")]

/// An attribute.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttributeId {
    pub bits: u64,
}

/// A tag.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TagId {
    pub bits: u64,
}

/// A kind of entity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindId {
    pub bits: u64,
}

/// An effect's definition.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EffectId {
    pub bits: u64,
}

/// A relation between a child and its parent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RelationId {
    pub bits: u64,
}

/// A group within which modifiers are ranked.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupId {
    pub bits: u64,
}

/// A curve.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CurveId {
    pub bits: u64,
}

/// A number that the caller sets for an application.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArgId {
    pub bits: u64,
}

/// An equipment slot.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotId {
    pub bits: u64,
}

/// An item's definition.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ItemId {
    pub bits: u64,
}

/// A set of items.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SetId {
    pub bits: u64,
}

/// A title or a knowledge.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TitleId {
    pub bits: u64,
}

/// An ability.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AbilityId {
    pub bits: u64,
}

/// Stats and effects that a copy of an item can roll or be given.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AffixId {
    pub bits: u64,
}

/// A pool that affixes are drawn from.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AffixPoolId {
    pub bits: u64,
}

/// Something that has attributes, tags and effects.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entity {
    pub bits: u64,
}

/// An instance of an effect that is not instant.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EffectHandle {
    pub bits: u64,
}

/// A modifier added by code.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ModifierHandle {
    pub bits: u64,
}

/// An effect that has taken its snapshots and waits for targets.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PreparedHandle {
    pub bits: u64,
}

/// A copy of an item, with its own rolls.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ItemHandle {
    pub bits: u64,
}

macro_rules! conversions {
    ($($name:ident),*) => {$(
        #[allow(dead_code, reason = "not every sort is optional somewhere")]
        impl $name {
            /// The engine refuses 0 as it does any other bits that it never gave out.
            pub(crate) fn get(self) -> modstack::$name {
                modstack::$name::from_bits(self.bits)
            }

            pub(crate) fn optional(self) -> Option<modstack::$name> {
                (self.bits != 0).then(|| self.get())
            }
        }

        impl From<modstack::$name> for $name {
            fn from(value: modstack::$name) -> Self {
                Self { bits: value.to_bits() }
            }
        }

        impl From<Option<modstack::$name>> for $name {
            fn from(value: Option<modstack::$name>) -> Self {
                value.map(Self::from).unwrap_or_default()
            }
        }
    )*};
}

conversions! {
    AttributeId, TagId, KindId, EffectId, RelationId, GroupId, CurveId, ArgId, SlotId, ItemId, SetId, TitleId,
    AbilityId, AffixId, AffixPoolId, Entity, EffectHandle, ModifierHandle, PreparedHandle, ItemHandle
}
