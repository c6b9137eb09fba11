//! Abilities.

use super::Applications;
use crate::formula::{Expr, Formula};
use crate::index::*;

#[derive(Clone, Debug, Default)]
pub(crate) struct AbilityDef {
    pub tags: Vec<TagIx>,
    pub needs_target: bool,
    pub requires: Option<Formula>,
    pub level: Option<Formula>,
    /// Sorted by pool.
    pub cost: Vec<(AttributeIx, Formula)>,
    pub cooldown: Option<Formula>,
    pub charges: Option<Formula>,
    /// The tag whose raisings its cooldown counts in place of time.
    pub clock: Option<TagIx>,
    /// Sorted by arg.
    pub args: Vec<(ArgIx, Formula)>,
    pub cast: Option<EffectIx>,
    /// `pay = "end"`.
    pub pays_at_end: bool,
    pub on_self: Applications,
    pub on_target: Applications,
    pub pulse: Applications,
    pub prepare: Vec<EffectIx>,
    pub lifetime: Option<Formula>,
    pub cues: Vec<TagIx>,
}

impl AbilityDef {
    /// Whether its charges are counted, and announced as they come back. Any other only has a moment at which its
    /// cooldown ends, which takes no timer.
    pub fn counts_charges(&self) -> bool {
        self.charges.is_some() || self.clock.is_some()
    }

    /// Its `level`, if its `charges` reads that.
    pub fn level_for_charges(&self) -> Option<&Formula> {
        self.level.as_ref().filter(|_| self.charges.iter().any(|it| it.expr.any(&|it| *it == Expr::Level)))
    }

    /// The formulas on which its number of charges rests.
    pub fn charge_formulas(&self) -> impl Iterator<Item = &Formula> {
        self.charges.iter().chain(self.level_for_charges())
    }

    /// Its lists of effects to apply.
    pub fn lists(&self) -> [&Applications; 3] {
        [&self.on_self, &self.on_target, &self.pulse]
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        #[rustfmt::skip]
        let AbilityDef {
            requires, level, cost, cooldown, charges, args, lifetime, on_self: _, on_target: _, pulse: _,
            tags: _, needs_target: _, clock: _, cast: _, pays_at_end: _, prepare: _, cues: _,
        } = self;
        let listed = cost.iter().map(|(_, formula)| formula).chain(args.iter().map(|(_, formula)| formula));
        let tables = self.lists().into_iter().flat_map(Applications::formulas);
        [requires, level, cooldown, charges, lifetime].into_iter().flatten().chain(listed).chain(tables)
    }
}
