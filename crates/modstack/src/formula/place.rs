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
    /// A scoped modifier's magnitude, or the `when` of that or an executed one.
    Executed,
    /// An effect's `requires`.
    Requires,
    /// `while`, `until`, and a `rise` trigger's `when`.
    LiveCondition,
    /// `period`, and an absorb's `amount`.
    Once,
    Duration,
    /// An effect's `chance` and its stack limit.
    Admission,
    ExecutedSize,
    Variable,
    /// The formulas of a `dealing` or `taking` trigger.
    PassingTrigger,
    /// An application table.
    Table(Host),
    /// An entry of the `figures` of an effect or an ability.
    #[cfg_attr(not(feature = "fluent"), allow(dead_code))]
    Figure(Host),
    /// A trigger's script.
    Run(Host),
    /// The formulas of a `taken` or `dealt` trigger.
    AmountTrigger,
    /// The formulas of any other trigger, but for the `when` of a `rise` trigger.
    Trigger,
    AbsorbWhen,
    /// The magnitude of a stat of an item, set or title.
    StatMagnitude,
    StatWhen,
    ItemRequires,
    AffixWeight,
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

/// What a table or a `run` is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Host {
    Effect,
    Ability,
    Trigger,
    AmountTrigger,
    PassingTrigger,
}

impl Host {
    /// The place of its other formulas.
    pub fn place(self) -> Place {
        match self {
            Host::Effect => Place::Executed,
            Host::Ability => Place::Ability,
            Host::Trigger => Place::Trigger,
            Host::AmountTrigger => Place::AmountTrigger,
            Host::PassingTrigger => Place::PassingTrigger,
        }
    }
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
    Moved,
    Dice,
    Transient,
    Scenario,
    Variable,
    Instances,
    Passing,
    Tagging,
    Charges,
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
        matches!(
            self,
            Place::Ability | Place::AbilityLevel | Place::Table(Host::Ability) | Place::Figure(Host::Ability)
        )
    }

    pub(super) fn supplies(self, need: Need) -> bool {
        use Place::*;
        match (self, need) {
            (Calculation, _) => return need != Need::Scenario,
            (Figure(host), _) => return Table(host).supplies(need),
            (AffixWeight, _) | (ItemRequires, Need::Level) => return need == Need::Level,
            (Table(_) | Run(_) | ExecutedSize | Variable | Duration, Need::Dice) => return true,
            (Table(Host::Ability), Need::Arg) => return true,
            (Table(host) | Run(host), _) => return host.place().supplies(need),
            (ExecutedSize | Variable, _) => return Executed.supplies(need),
            _ => {}
        }
        let in_stat = matches!(self, StatMagnitude | StatWhen);
        let gates_on_hits =
            matches!(self, LastingWhen | StatWhen | AmountTrigger | PassingTrigger | Trigger | AbsorbWhen);
        let in_effect =
            !in_stat && !self.is_ability() && !matches!(self, Attribute | Shape | ItemRequires | Query);
        let live =
            in_stat || matches!(self, Attribute | Shape | LastingMagnitude | LastingWhen | LiveCondition);
        match need {
            Need::Source => in_effect || in_stat || self.is_ability(),
            Need::Level => in_effect || in_stat || self == Ability,
            Need::Stacks | Need::Arg => in_effect,
            Need::Snapshot => in_effect || in_stat,
            Need::Remaining | Need::Instances | Need::Charges => !live,
            Need::Variable => in_effect && !matches!(self, Requires | Duration | Admission),
            Need::Passing => self == PassingTrigger,
            Need::Tagging => matches!(self, PassingTrigger | Execution),
            Need::HitTags => gates_on_hits || matches!(self, Executed | Requires | Execution),
            Need::HitSides => gates_on_hits,
            Need::Heir => matches!(self, LastingWhen | StatWhen),
            Need::Unshaped => self == Shape,
            Need::Amount => matches!(self, AmountTrigger | PassingTrigger),
            Need::Moved => self == AmountTrigger,
            Need::Dice | Need::Transient => self == Execution,
            Need::Scenario => self == Query,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Place::Attribute | Place::Shape => "an attribute's formula",
            Place::LastingMagnitude => "a lasting modifier's magnitude",
            Place::LastingWhen => "a lasting modifier's `when`",
            Place::Executed => "a scoped modifier, or an executed modifier's `when`",
            Place::ExecutedSize => "an executed modifier",
            Place::Requires => "an effect's `requires`",
            Place::LiveCondition => "a live condition",
            Place::Once => "a period or an absorb's amount",
            Place::Duration => "a duration",
            Place::Admission => "an effect's `chance` or stack limit",
            Place::Variable => "a variable's formula",
            Place::Table(_) => "this application",
            Place::Figure(_) => "a figure",
            Place::Run(_) => "this trigger's script",
            Place::AmountTrigger | Place::PassingTrigger | Place::Trigger => "this trigger",
            Place::AbsorbWhen => "an absorb's `when`",
            Place::StatMagnitude => "a stat's magnitude",
            Place::StatWhen => "a stat's `when`",
            Place::ItemRequires => "an item's `requires`",
            Place::AffixWeight => "an affix's `weight`",
            Place::AbilityLevel => "an ability's `level`",
            Place::Ability => "an ability's formula",
            Place::Execution => "an execution",
            Place::Calculation => "a calculation",
            Place::Query => "a formula about named entities",
        }
    }
}

impl Need {
    /// Where it can be had.
    pub fn help(self) -> &'static str {
        match self {
            Need::Source => "only effects and abilities have a source",
            Need::Level => "`level` is the level of an effect, an ability or a copy of an item",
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
            Need::Amount => "`amount` belongs in a `taken`, `dealt`, `taking` or `dealing` trigger",
            Need::Moved => "`moved` belongs in a `taken` or `dealt` trigger",
            Need::Dice => {
                "dice belong in a script, an executed modifier's size, `duration`, `vars` or an application table"
            }
            Need::Transient => "`transient` belongs in an execution's script",
            Need::Variable => {
                "`var(X)` belongs in its effect's formulas, other than `requires`, `chance`, `duration` and the limit"
            }
            Need::Instances => "a live formula cannot follow this; keep it in one of the effect's `vars`",
            Need::Passing => "`absorb` and `redirect` belong in the `run` of a `dealing` or `taking` trigger",
            Need::Tagging => {
                "`tag_hit` belongs in an effect's script, or that of a `dealing` or `taking` trigger"
            }
            Need::Charges => {
                "a live formula cannot follow a cooldown or charges; an effect can `snapshot` them"
            }
            Need::Scenario => "`now`, `cues` and `showing` belong in a scenario",
        }
    }
}
