//! Where a formula stands, which decides what it may read.

/// What a formula gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// An attribute's `base`, `min` or `max`.
    Attribute,
    Shape,
    /// A lasting modifier's magnitude, in an effect.
    LastingMagnitude,
    /// A lasting modifier's `when`, in an effect.
    LastingWhen,
    /// An executed or scoped modifier's magnitude or `when`.
    Executed,
    /// An effect's `requires`.
    Requires,
    /// `while`, `until`, and a `rise` trigger's `when`.
    LiveCondition,
    /// `duration`, `period`, an effect's `chance` and an absorb's `amount`.
    Once,
    /// The formulas of a `taken` or `dealt` trigger.
    AmountTrigger,
    /// The formulas of a `depleted` trigger, and all but the `when` of a `rise` trigger.
    Trigger,
    AbsorbWhen,
    /// The magnitude of a stat of an item, set or title.
    StatMagnitude,
    StatWhen,
    ItemRequires,
    /// An ability's `level`.
    AbilityLevel,
    /// An ability's other formulas.
    Ability,
    /// A script, or a native execution's reads.
    Execution,
    /// A calculation by itself. Each use is checked against the place of that use.
    Calculation,
    Query,
}
