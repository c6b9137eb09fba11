//! Lists of effects to apply.

use crate::formula::{Formula, Who};
use crate::index::*;

/// It reads as the effects that it names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Applications {
    effects: Vec<EffectIx>,
    /// One for each effect, or none if all are bare names.
    tables: Vec<ApplicationDef>,
}

#[derive(Clone, Debug)]
pub(crate) struct ApplicationDef {
    pub effect: EffectIx,
    pub repeat: Option<Formula>,
    pub when: Option<Formula>,
    pub stacks: Option<Formula>,
    pub level: Option<Formula>,
    /// Sorted by arg.
    pub args: Vec<(ArgIx, Formula)>,
    pub tags: Vec<TagIx>,
    pub to: Option<Who>,
    pub from: Option<Who>,
}

impl ApplicationDef {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let ApplicationDef { repeat, when, stacks, level, args, effect: _, tags: _, to: _, from: _ } = self;
        [repeat, when, stacks, level].into_iter().flatten().chain(args.iter().map(|(_, formula)| formula))
    }

    pub fn is_bare(&self) -> bool {
        self.formulas().next().is_none() && self.tags.is_empty() && self.to.or(self.from).is_none()
    }
}

impl Applications {
    pub fn new(mut tables: Vec<ApplicationDef>) -> Applications {
        let effects = tables.iter().map(|table| table.effect).collect();
        if tables.iter().all(ApplicationDef::is_bare) {
            tables = Vec::new();
        }
        Applications { effects, tables }
    }

    #[inline(always)]
    pub fn tables(&self) -> &[ApplicationDef] {
        &self.tables
    }

    /// Each effect, with its table if the list has any.
    pub fn entries(&self) -> impl Iterator<Item = (EffectIx, Option<&ApplicationDef>)> {
        self.effects.iter().enumerate().map(|(position, &effect)| (effect, self.tables.get(position)))
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.tables.iter().flat_map(ApplicationDef::formulas)
    }

    /// Drops the tables, with their effects, that `keep` does not pick.
    #[cfg(feature = "replica")]
    pub fn retain_tables(&mut self, keep: impl Fn(&ApplicationDef) -> bool) {
        if !self.tables.is_empty() {
            *self = Applications::new(self.tables.drain(..).filter(keep).collect());
        }
    }
}

impl std::ops::Deref for Applications {
    type Target = [EffectIx];

    #[inline(always)]
    fn deref(&self) -> &[EffectIx] {
        &self.effects
    }
}
