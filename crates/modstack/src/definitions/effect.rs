//! Effects and their parts.

use crate::Op;
use crate::formula::{Formula, Read};

#[derive(Clone, Debug, Default)]
pub(crate) struct EffectDef {
    /// Set on an effect generated from a stat list.
    pub generated_for: Option<StatOwner>,
    pub tags: Vec<u32>,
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
    pub immune_to: Vec<u32>,
    pub removes: Vec<u32>,
    pub on_apply: Vec<u32>,
    pub on_expire: Vec<u32>,
    pub on_remove: Vec<u32>,
    pub cues: Vec<u32>,
    pub executions: Vec<u32>,
    pub scoped: Vec<ScopedDef>,
    /// `scale_with_stacks = false`.
    pub ignores_stacks: bool,
    pub stacking: Option<Stacking>,
    pub triggers: Vec<TriggerDef>,
    pub absorbs: Option<AbsorbDef>,
}

/// Whose stat list an effect was generated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StatOwner {
    Item(u32),
    Bonus { set: u32, bonus: u32 },
    Title(u32),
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
    pub attribute: u32,
    pub op: Op,
    pub magnitude: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
    pub group: Option<u32>,
    pub inherit: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub tag: u32,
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
    pub group: Option<u32>,
}

/// What a scoped modifier acts on. A read here is always of an attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joins {
    Read(Read),
    Snapshot(Read),
    Transient(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Stacking {
    pub by_source: bool,
    pub limit: Option<u32>,
    pub duration: StackDuration,
    pub resets_period: bool,
    /// With its default worked out.
    pub executes: bool,
    /// `expiry = "one"`.
    pub expires_singly: bool,
    pub overflow: Vec<u32>,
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
    pub apply: u32,
    pub to_other: bool,
    /// Sorted by arg.
    pub args: Vec<(u32, Formula)>,
}

/// A trigger's `on`, with its `attribute`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occasion {
    Taken(u32),
    Dealt(u32),
    Depleted(u32),
    Rise,
}

#[derive(Clone, Debug)]
pub(crate) struct AbsorbDef {
    pub attribute: u32,
    pub amount: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
}

impl ModifierDef {
    /// Whether it counts only during a hit.
    pub fn is_hit_gated(&self) -> bool {
        self.when.as_ref().is_some_and(|when| when.expr.mentions_hit())
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        std::iter::once(&self.magnitude).chain(&self.when)
    }
}

impl EffectDef {
    pub fn is_instant(&self) -> bool {
        matches!(self.duration, Duration::Instant)
    }

    /// Every formula of its own, which leaves out its executions.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let duration = match &self.duration {
            Duration::Timed(formula) => Some(formula),
            _ => None,
        };
        let triggers = self.triggers.iter().flat_map(|trigger| {
            let keys = [&trigger.when, &trigger.chance, &trigger.cooldown];
            keys.into_iter().flatten().chain(trigger.args.iter().map(|(_, formula)| formula))
        });
        [&self.requires, &self.active_while, &self.until, &self.chance]
            .into_iter()
            .flatten()
            .chain(duration)
            .chain(self.periodic.iter().map(|periodic| &periodic.period))
            .chain(self.executed.iter().chain(&self.lasting).flat_map(ModifierDef::formulas))
            .chain(
                self.scoped.iter().flat_map(|scoped| std::iter::once(&scoped.magnitude).chain(&scoped.when)),
            )
            .chain(triggers)
            .chain(self.absorbs.iter().flat_map(|absorb| std::iter::once(&absorb.amount).chain(&absorb.when)))
    }
}
