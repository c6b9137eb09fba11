//! Effects and their parts.

use super::Applications;
use crate::formula::{Formula, Read, Who};
use crate::index::*;
use crate::{Num, Op};

#[derive(Clone, Debug, Default)]
pub(crate) struct EffectDef {
    /// Set on an effect generated from a stat list.
    pub generated_for: Option<StatOwner>,
    pub tags: Vec<TagIx>,
    pub duration: Duration,
    pub periodic: Option<Periodic>,
    /// Modifiers executed on bases: an instant effect's, and a periodic one's that are not `lasting`.
    pub executed: Vec<ModifierDef>,
    pub lasting: Vec<ModifierDef>,
    pub grants: Vec<Grant>,
    pub requires: Option<Formula>,
    /// The `while` key.
    pub active_while: Option<Formula>,
    pub until: Option<Formula>,
    pub chance: Option<Formula>,
    pub immune_to: Vec<TagIx>,
    pub removes: Vec<TagIx>,
    pub on_apply: Applications,
    pub on_expire: Applications,
    pub on_remove: Applications,
    pub cues: Vec<TagIx>,
    pub executions: Vec<ExecutionIx>,
    pub scoped: Vec<ScopedDef>,
    /// `scale_with_stacks = false`.
    pub ignores_stacks: bool,
    pub stacking: Option<Stacking>,
    pub triggers: Vec<TriggerDef>,
    pub absorbs: Option<AbsorbDef>,
    /// Numbers for the args that an application lacks.
    pub args: Vec<(ArgIx, Num)>,
    /// Sorted by variable.
    pub variables: Vec<(VariableIx, Formula)>,
    pub clock: Option<ClockDef>,
    /// `pause = true`.
    pub pauses: bool,
    /// `export = false`.
    pub stays_behind: bool,
    pub replicate: crate::Replicate,
    /// Whether any of its executions has an [`Act`](crate::formula::Act).
    pub has_acts: bool,
}

/// The raisings that an effect counts in place of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockDef {
    pub tag: TagIx,
    pub is_of_source: bool,
}

/// Whose stat list an effect was generated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StatOwner {
    Item(ItemIx),
    Affix(AffixIx),
    Bonus { set: SetIx, bonus: u32 },
    Title(TitleIx),
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Duration {
    #[default]
    Instant,
    Timed(Formula),
    Infinite,
}

#[derive(Clone, Debug)]
pub(crate) struct Periodic {
    pub period: Formula,
    pub execute_on_apply: bool,
    pub resume: Resume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resume {
    Keep,
    Reset,
    Execute,
}

/// `percent = x` is a `MultiplyAdditive` whose magnitude is `1 + x / 100`.
#[derive(Clone, Debug)]
pub(crate) struct ModifierDef {
    pub attribute: AttributeIx,
    pub op: Op,
    pub magnitude: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
    pub group: Option<GroupIx>,
    pub inherit: bool,
    pub local: Local,
}

/// The part that a stat of an item or an affix plays in its copy's total of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Local {
    No,
    /// It is a plain `add`, on an attribute that some local stat acts on.
    Totalled,
    /// `local = true`. The magnitude is of this operation, while the modifier's own is `Add`.
    Applied(Op),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub tag: TagIx,
    pub count: GrantCount,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum GrantCount {
    Fixed(u32),
    /// The item copy's nth roll.
    Rolled(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct ScopedDef {
    pub joins: Joins,
    pub op: Op,
    pub magnitude: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
    pub group: Option<GroupIx>,
}

/// What a scoped modifier acts on. A read here is always of an attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joins {
    Read(Read),
    Snapshot(Read),
    Transient(TransientIx),
}

#[derive(Clone, Debug)]
pub(crate) struct Stacking {
    pub by_source: bool,
    /// A limit is one or the other.
    pub limit: Option<u32>,
    pub limit_formula: Option<Formula>,
    pub duration: StackDuration,
    pub resets_period: bool,
    /// With its default worked out.
    pub executes: bool,
    /// `expiry = "one"`.
    pub expires_singly: bool,
    pub overflow: Applications,
    pub at_limit: AtLimit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackDuration {
    Refresh,
    Keep,
    Extend,
    Independent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtLimit {
    Refresh,
    Deny,
    Clear,
}

#[derive(Clone, Debug)]
pub(crate) struct TriggerDef {
    pub on: Occasion,
    /// Always set for [`Occasion::Rise`].
    pub when: Option<Formula>,
    pub chance: Option<Formula>,
    pub cooldown: Option<Formula>,
    pub apply: Applications,
    pub to: Recipient,
    pub run: Option<ExecutionIx>,
    pub consume: Option<Formula>,
    pub priority: i32,
    /// Sorted by arg.
    pub args: Vec<(ArgIx, Formula)>,
}

/// A trigger's `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipient {
    Holder,
    Other,
    Who(Who),
}

/// A trigger's `on`, with its `attribute` or `tag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occasion {
    Taken(AttributeIx),
    Dealt(AttributeIx),
    Depleted(AttributeIx),
    Rise,
    Dealing(AttributeIx),
    Taking(AttributeIx),
    Applied,
    Applies,
    Blocked,
    Event(TagIx),
    Using,
    Used,
}

#[derive(Clone, Debug)]
pub(crate) struct AbsorbDef {
    pub attribute: AttributeIx,
    pub amount: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
}

impl ModifierDef {
    #[inline(always)]
    pub fn is_local(&self) -> bool {
        matches!(self.local, Local::Applied(_))
    }

    /// Whether it counts only during a hit.
    pub fn is_hit_gated(&self) -> bool {
        self.when.as_ref().is_some_and(|when| when.expr.mentions_hit())
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let ModifierDef { magnitude, when, attribute: _, op: _, priority: _, group: _, inherit: _, local: _ } =
            self;
        std::iter::once(magnitude).chain(when)
    }
}

impl ScopedDef {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let ScopedDef { magnitude, when, joins: _, op: _, priority: _, group: _ } = self;
        std::iter::once(magnitude).chain(when)
    }
}

impl TriggerDef {
    /// Whether all it does is to apply one effect to its holder or the other entity, after a write or a rise.
    pub fn is_simple(&self) -> bool {
        matches!(self.on, Occasion::Taken(_) | Occasion::Dealt(_) | Occasion::Depleted(_) | Occasion::Rise)
            && (self.apply.len(), self.apply.tables().len()) == (1, 0)
            && !matches!(self.to, Recipient::Who(_))
            && self.run.is_none()
            && self.consume.is_none()
    }

    /// All but its `consume` and its tables.
    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let TriggerDef {
            when,
            chance,
            cooldown,
            args,
            on: _,
            apply: _,
            to: _,
            run: _,
            consume: _,
            priority: _,
        } = self;
        [when, chance, cooldown].into_iter().flatten().chain(args.iter().map(|(_, formula)| formula))
    }
}

impl AbsorbDef {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let AbsorbDef { amount, when, attribute: _, priority: _ } = self;
        std::iter::once(amount).chain(when)
    }
}

impl Duration {
    #[inline(always)]
    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Duration::Timed(formula) => Some(formula),
            Duration::Instant | Duration::Infinite => None,
        }
    }
}

impl EffectDef {
    #[inline(always)]
    pub fn is_instant(&self) -> bool {
        matches!(self.duration, Duration::Instant)
    }

    /// Every formula of its own, which leaves out its scripts.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.scaled_formulas()
            .chain(self.variables.iter().map(|(_, formula)| formula))
            .chain(self.stacking.iter().flat_map(|stacking| &stacking.limit_formula))
            .chain(self.triggers.iter().flat_map(|trigger| &trigger.consume))
            .chain(self.lists().flat_map(Applications::formulas))
    }

    /// Its executions, then its triggers' scripts.
    pub fn scripts(&self) -> impl Iterator<Item = ExecutionIx> {
        self.executions.iter().copied().chain(self.triggers.iter().filter_map(|trigger| trigger.run))
    }

    /// The formulas in which reading `stacks` calls for `scale_with_stacks`.
    pub fn scaled_formulas(&self) -> impl Iterator<Item = &Formula> {
        #[rustfmt::skip]
        let EffectDef {
            duration, periodic, executed, lasting, requires, active_while, until, chance, scoped, triggers, absorbs,
            generated_for: _, tags: _, grants: _, immune_to: _, removes: _, on_apply: _, on_expire: _, on_remove: _,
            cues: _, executions: _, ignores_stacks: _, stacking: _, args: _, variables: _, clock: _, pauses: _,
            stays_behind: _, replicate: _, has_acts: _,
        } = self;
        [requires, active_while, until, chance]
            .into_iter()
            .flatten()
            .chain(duration.formula())
            .chain(periodic.iter().map(|Periodic { period, execute_on_apply: _, resume: _ }| period))
            .chain(executed.iter().chain(lasting).flat_map(ModifierDef::formulas))
            .chain(scoped.iter().flat_map(ScopedDef::formulas))
            .chain(triggers.iter().flat_map(TriggerDef::formulas))
            .chain(absorbs.iter().flat_map(AbsorbDef::formulas))
    }

    /// Every effect that its own keys can queue, which leaves out its executions.
    pub fn follow_ups(&self) -> impl Iterator<Item = EffectIx> {
        self.lists().flat_map(|list| list.iter().copied())
    }

    /// All its lists of effects to apply.
    pub fn lists(&self) -> impl Iterator<Item = &Applications> {
        #[rustfmt::skip]
        let EffectDef {
            on_apply, on_expire, on_remove, stacking, triggers,
            generated_for: _, tags: _, duration: _, periodic: _, executed: _, lasting: _, grants: _, requires: _,
            active_while: _, until: _, chance: _, immune_to: _, removes: _, cues: _, executions: _, scoped: _,
            ignores_stacks: _, absorbs: _, args: _, variables: _, clock: _, pauses: _, stays_behind: _, replicate: _,
            has_acts: _,
        } = self;
        let lists =
            [on_apply, on_expire, on_remove].into_iter().chain(stacking.iter().map(|it| &it.overflow));
        lists.chain(triggers.iter().map(|trigger| &trigger.apply))
    }
}
