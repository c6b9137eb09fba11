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

/// Something that only some places can supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Source,
    Level,
    Stacks,
    Arg,
    Snapshot,
    Remaining,
    HitTags,
    HitSides,
    Heir,
    Unshaped,
    Amount,
    Script,
    Scenario,
}

impl Type {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Type::Number => "a number",
            Type::Condition => "a condition",
        }
    }
}

impl Place {
    pub(super) fn is_ability(self) -> bool {
        matches!(self, Place::Ability | Place::AbilityLevel)
    }

    pub(super) fn supplies(self, need: Need) -> bool {
        use Place::*;
        if self == Calculation {
            return !matches!(need, Need::Script | Need::Scenario);
        }
        let in_stat = matches!(self, StatMagnitude | StatWhen);
        let gates_on_hits = matches!(self, LastingWhen | StatWhen | AmountTrigger | Trigger | AbsorbWhen);
        let in_effect =
            !in_stat && !self.is_ability() && !matches!(self, Attribute | Shape | ItemRequires | Query);
        let live =
            in_stat || matches!(self, Attribute | Shape | LastingMagnitude | LastingWhen | LiveCondition);
        match need {
            Need::Source => in_effect || in_stat || self.is_ability(),
            Need::Level => in_effect || in_stat || self == Ability,
            Need::Stacks | Need::Arg => in_effect,
            Need::Snapshot => in_effect || in_stat,
            Need::Remaining => !live,
            Need::HitTags => gates_on_hits || matches!(self, Executed | Requires | Execution),
            Need::HitSides => gates_on_hits,
            Need::Heir => matches!(self, LastingWhen | StatWhen),
            Need::Unshaped => self == Shape,
            Need::Amount => self == AmountTrigger,
            Need::Script => self == Execution,
            Need::Scenario => self == Query,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Place::Attribute | Place::Shape => "an attribute's formula",
            Place::LastingMagnitude => "a lasting modifier's magnitude",
            Place::LastingWhen => "a lasting modifier's `when`",
            Place::Executed => "an executed modifier",
            Place::Requires => "an effect's `requires`",
            Place::LiveCondition => "a live condition",
            Place::Once => "a duration, period, chance or absorb amount",
            Place::AmountTrigger | Place::Trigger => "this trigger",
            Place::AbsorbWhen => "an absorb's `when`",
            Place::StatMagnitude => "a stat's magnitude",
            Place::StatWhen => "a stat's `when`",
            Place::ItemRequires => "an item's `requires`",
            Place::AbilityLevel => "an ability's `level`",
            Place::Ability => "an ability's formula",
            Place::Execution => "an execution",
            Place::Calculation => "a calculation",
            Place::Query => "a scenario's formula",
        }
    }
}

impl Need {
    /// Where it can be had.
    pub fn help(self) -> &'static str {
        match self {
            Need::Source => "only effects and abilities have a source",
            Need::Level => "`level` is the level of an effect or ability",
            Need::Stacks => "a bare `stacks` is an effect's own; `stacks(Effect)` counts another's",
            Need::Arg => "only an effect is given args",
            Need::Snapshot => "only an effect takes snapshots",
            Need::Remaining => {
                "a live formula cannot follow the clock; an effect can `snapshot` the time left"
            }
            Need::HitTags => {
                "`hit.has` belongs in a modifier's `when`, an executed modifier, an execution, `requires`, \
                 a trigger or an absorb's `when`"
            }
            Need::HitSides => {
                "`hit.source` and `hit.target` belong in a lasting modifier's `when`, a trigger or an \
                 absorb's `when`; an effect reads its own with `source.` and `target.`"
            }
            Need::Heir => "`heir` belongs in a lasting modifier's `when`",
            Need::Unshaped => "`value` belongs in an attribute's `shape`",
            Need::Amount => "`amount` and `moved` belong in a `taken` or `dealt` trigger",
            Need::Script => "`random`, `chance` and `transient` belong in an execution's script",
            Need::Scenario => "`now`, `cues` and `showing` belong in a scenario",
        }
    }
}
