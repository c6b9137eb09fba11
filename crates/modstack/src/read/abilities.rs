//! What an ability's formulas see, and how many charges it has.

use super::{Context, Evaluator, Hit};
use crate::Num;
use crate::formula::Formula;
use crate::index::*;
use crate::state::CaptureList;

/// A use of an ability, with its ids checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub user: EntityIx,
    pub ability: AbilityIx,
    /// The one that `target.` reads, unless that is the user for want of any.
    pub target: Option<EntityIx>,
}

impl Use {
    pub fn aim(self) -> EntityIx {
        self.target.unwrap_or(self.user)
    }

    /// The parser turns `target.` in an ability's formula into the hit's target, and leaves all else to the user.
    pub fn hit(self) -> Hit<'static> {
        Hit {
            effect: None,
            captures: CaptureList::EMPTY,
            source: Some(self.user),
            target: Some(self.aim()),
            tags: &[],
        }
    }

    pub fn context<'a>(self, level: Num, hit: &'a Hit<'a>) -> Context<'a> {
        let mut context = Context::of(self.user).seeing(Some(hit));
        (context.source, context.level) = (Some(self.user), level);
        context
    }
}

impl Evaluator<'_> {
    /// How many charges an ability has when none is missing.
    #[inline(never)]
    pub fn max_charges(&mut self, user: EntityIx, ability: AbilityIx) -> u32 {
        let (def, intent) = (&self.plan.defs.abilities[ability], Use { user, ability, target: None });
        let (Some(charges), hit) = (&def.charges, intent.hit()) else { return 1 };
        let mut at_level =
            |formula: &Formula, level| self.evaluate(&formula.code, &intent.context(level, &hit));
        let level = def.level_for_charges().map_or(Num::ONE, |level| at_level(level, Num::ONE));
        at_level(charges, level).to_count().max(1)
    }

    pub fn charges(&mut self, user: EntityIx, ability: AbilityIx) -> u32 {
        self.max_charges(user, ability)
            .saturating_sub(self.state.missing_charges(self.plan, user, ability).count)
    }
}
