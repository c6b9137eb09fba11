//! A type for each sort of index, so that one cannot stand for another.

use std::fmt::Debug;
use std::hash::Hash;
use std::num::NonZeroU32;

use crate::*;

/// A position in one particular table, counted from 0.
pub(crate) trait Ix: Copy + Ord + Hash + Debug {
    fn new(position: u32) -> Self;
    fn get(self) -> u32;

    #[inline(always)]
    fn as_usize(self) -> usize {
        self.get() as usize
    }

    /// The first `count` of them.
    fn up_to(count: u32) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..count).map(Self::new)
    }
}

/// For tables that are only pushed to and popped, and positions within one definition.
impl Ix for u32 {
    #[inline(always)]
    fn new(position: u32) -> u32 {
        position
    }
    #[inline(always)]
    fn get(self) -> u32 {
        self
    }
}

macro_rules! plain {
    ($($(#[$doc:meta])* $name:ident($inner:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name($inner);

        impl Ix for $name {
            #[inline(always)]
            fn new(position: u32) -> Self {
                Self(position as $inner)
            }
            #[inline(always)]
            fn get(self) -> u32 {
                self.0.into()
            }
        }
    )*};
}

/// These store their position plus one, so that an `Option` of one is no larger.
macro_rules! optional {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(NonZeroU32);

        impl Ix for $name {
            #[inline(always)]
            fn new(position: u32) -> Self {
                Self(NonZeroU32::MIN.saturating_add(position))
            }
            #[inline(always)]
            fn get(self) -> u32 {
                self.0.get() - 1
            }
        }

        impl Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!(stringify!($name), "({})"), self.get())
            }
        }
    )*};
}

// Definitions.
plain! {
    AttributeIx(u32);
    /// The one after the last relation links every entity to `global`.
    RelationIx(u16);
    GroupIx(u16);
    CurveIx(u32);
    ArgIx(u32);
    SlotIx(u32);
    ItemIx(u32);
    SetIx(u32);
    AbilityIx(u32);
    AffixIx(u32);
    AffixPoolIx(u32);
    /// A family of affixes.
    FamilyIx(u32);
    TraitIx(u32);
    ExecutionIx(u32);
    NativeIx(u32);
    TransientIx(u32);
/// The name of a variable. Effects that use one name share its index.
VariableIx(u32);
    /// Where a formula was written.
    SiteIx(u32);
    /// Something on an entity that can change. The first nodes have cells, and start with the attributes' values.
    Node(u32);
    /// A cell among those of all entities.
    Address(u32);
}
optional! {
    TagIx;
    KindIx;
    EffectIx;
    TitleIx;
}

// Records of a world.
optional! {
    EntityIx;
    InstanceIx;
    InstanceDetailsIx;
    /// A modifier that code added.
    AddedIx;
    AddedDetailsIx;
    /// A modifier that has a record in its bucket.
    TermIx;
    BucketIx;
    BatchIx;
    /// A batch's or a modifier's entry under its origin.
    ClaimIx;
    CaptureIx;
    SubscriptionIx;
    TimerIx;
    PreparedIx;
    /// A copy of an item.
    CopyIx;
    /// An affix on a copy.
    AffixedIx;
    /// An entity's link by one relation.
    LinkIx;
    EntryIx;
}

impl EntityIx {
    /// The index of [`Entity::GLOBAL`].
    pub const GLOBAL: EntityIx = EntityIx(NonZeroU32::MIN);
    /// An index that no entity has.
    pub const LAST: EntityIx = EntityIx(NonZeroU32::MAX);
}

impl From<AttributeIx> for Node {
    #[inline(always)]
    fn from(attribute: AttributeIx) -> Node {
        Node(attribute.0)
    }
}

impl Node {
    /// Its bit in an entity's masks. Nodes share bits, so a mask only rules things out.
    #[inline(always)]
    pub fn bit(self) -> u64 {
        1 << (self.0 % u64::BITS)
    }
}

impl Address {
    #[inline(always)]
    pub fn plus(self, cells: u32) -> Address {
        Address(self.0 + cells)
    }
}

/// The index of something that has a name and a public id.
pub(crate) trait Named: Ix {
    type Id: Indexed<Ix = Self>;
    const TABLE: Table = <Self::Id as ids::sealed::Sealed>::TABLE;
}

pub(crate) trait Indexed: Id {
    type Ix: Named<Id = Self>;
}

macro_rules! named {
    ($($index:ident = $id:ident),*) => {$(
        impl Named for $index {
            type Id = $id;
        }
        impl Indexed for $id {
            type Ix = $index;
        }
    )*};
}

named!(
    AttributeIx = AttributeId,
    TagIx = TagId,
    KindIx = KindId,
    EffectIx = EffectId,
    RelationIx = RelationId,
    GroupIx = GroupId,
    CurveIx = CurveId,
    ArgIx = ArgId,
    SlotIx = SlotId,
    ItemIx = ItemId,
    SetIx = SetId,
    TitleIx = TitleId,
    AbilityIx = AbilityId,
    AffixIx = AffixId,
    AffixPoolIx = AffixPoolId
);
