//! Why a call failed.

use std::fmt;

use arrayvec::ArrayVec;

use crate::index::*;
use crate::{Rules, Table};

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident = $word:literal,)*) => {
        /// The reason for an [`Error`], to match on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$doc])* $name,)*
        }

        impl ErrorKind {
            /// Every reason.
            pub const ALL: &[ErrorKind] = &[$(ErrorKind::$name),*];

            /// The word that scenarios use for it, such as `missing_source`.
            pub const fn as_str(self) -> &'static str {
                match self { $(ErrorKind::$name => $word,)* }
            }
        }
    };
}

kinds! {
    /// A handle names something that has ended or never was.
    Stale = "stale",
    /// An id comes from rules with other names.
    ForeignId = "foreign_id",
    /// The rules have no such name.
    UnknownName = "unknown_name",
    /// An argument makes no sense, such as negative time or a roll out of range.
    Invalid = "invalid",
    /// The base follows a formula, so it cannot be set.
    Derived = "derived",
    /// The effect needs a source and was given none.
    MissingSource = "missing_source",
    /// The effect reads an arg that was not given.
    MissingArg = "missing_arg",
    /// The target is immune to one of the effect's tags.
    Immune = "immune",
    /// `requires` is false, or `until` is true already.
    Requirement = "requirement",
    /// The effect's `chance` roll failed.
    Chance = "chance",
    /// The duration came to 0 or less.
    NoDuration = "no_duration",
    /// The instance is at its stack limit.
    Overflow = "overflow",
    /// A value would depend on itself, or an entity be its own ancestor.
    Cycle = "cycle",
    /// A fixed-capacity world is full, or one of the [`limits`](crate::limits) is reached.
    Capacity = "capacity",
    /// The item is equipped already.
    Equipped = "equipped",
    /// The item is not equipped.
    NotEquipped = "not_equipped",
    /// The entity changed its title less than `title_cooldown` ago.
    TooSoon = "too_soon",
    /// The entity does not own the title or item.
    NotOwned = "not_owned",
    /// The ability has no charge left: it is cooling down.
    Cooldown = "cooldown",
    /// The user cannot pay for the ability.
    Cost = "cost",
    /// The content declares a native that has no registration.
    MissingNative = "missing_native",
    /// Bytes are truncated, damaged or of a format that this version does not know.
    Corrupt = "corrupt",
    /// Part of a save does not fit the rules, and dropping it was not allowed.
    Incompatible = "incompatible",
    /// The ability has `needs_target`, and was given none.
    MissingTarget = "missing_target",
}

impl ErrorKind {
    /// Whether this is the game's rules saying no, as with immunity or a cooldown. The other kinds point at a
    /// mistake in the caller or the content, at a handle that has ended, or at a full world.
    pub const fn is_by_the_rules(self) -> bool {
        use ErrorKind::*;
        matches!(
            self,
            Immune
                | Requirement
                | Chance
                | NoDuration
                | Overflow
                | Equipped
                | NotEquipped
                | TooSoon
                | NotOwned
                | Cooldown
                | Cost
                | MissingTarget
        )
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A refused call. The world is as it was, except that `Chance` spends its roll and `Overflow` does what the
/// effect's `stacking` says.
///
/// Refusals in play allocate nothing; the message is put together when it is displayed.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    detail: Detail,
}

/// How many steps of a cycle an error can name without allocating.
pub(crate) const NAMED_STEPS: usize = 12;

#[derive(Clone)]
enum Detail {
    Fixed(&'static str),
    Text(Box<str>),
    /// `{}` in the message stands for a definition's name.
    Named(&'static str, Rules, Table, u32),
    Path {
        rules: Rules,
        nodes: ArrayVec<Node, NAMED_STEPS>,
        whole: bool,
    },
}

impl Error {
    /// The reason.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[inline]
    pub(crate) fn new(kind: ErrorKind, message: &'static str) -> Self {
        Self { kind, detail: Detail::Fixed(message) }
    }

    #[cold]
    pub(crate) fn text(kind: ErrorKind, message: String) -> Self {
        Self { kind, detail: Detail::Text(message.into()) }
    }

    #[cold]
    pub(crate) fn named<I: Named>(kind: ErrorKind, message: &'static str, rules: &Rules, index: I) -> Self {
        Self { kind, detail: Detail::Named(message, rules.clone(), I::TABLE, index.get()) }
    }

    /// A cycle through these nodes of the rules' graph, each of which depends on the next.
    #[cold]
    pub(crate) fn cycle(rules: &Rules, mut path: impl Iterator<Item = Node>) -> Self {
        let nodes = path.by_ref().take(NAMED_STEPS).collect();
        let detail = Detail::Path { rules: rules.clone(), nodes, whole: path.next().is_none() };
        Self { kind: ErrorKind::Cycle, detail }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.detail {
            Detail::Fixed(message) => f.write_str(message),
            Detail::Text(message) => f.write_str(message),
            Detail::Named(message, rules, table, index) => {
                let (before, after) = message.split_once("{}").unwrap_or((message, ""));
                write!(f, "{before}`{}`{after}", rules.defs().names.name(*table, *index))
            }
            Detail::Path { rules, nodes, whole } => {
                f.write_str("a value would depend on itself: ")?;
                for &node in nodes {
                    write!(f, "{} → ", rules.node_name(node))?;
                }
                let first = nodes.first().map(|&node| rules.node_name(node)).unwrap_or_default();
                write!(f, "{}{first}", if *whole { "" } else { "… → " })
            }
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;
