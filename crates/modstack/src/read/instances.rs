//! Which entity a word stands for, and measures of the instances on one.

use super::{Context, Evaluator};
use crate::Num;
use crate::formula::{Expr, Measure, Read, What, Who};
use crate::index::*;
use crate::state::{Capture, Instance};

impl<'w> Evaluator<'w> {
    /// A source that is only remembered is nobody.
    pub fn somebody(&self, who: Who, context: &Context<'_>) -> Option<EntityIx> {
        self.whom(who, context).filter(|&entity| self.state.entities.is_alive(entity))
    }

    /// Reverses [`Who::presence`].
    fn present(&self, presence: &Expr, context: &Context<'_>) -> Option<EntityIx> {
        let Expr::Read(Read { who, what }) = *presence else { return None };
        let entity = self.somebody(who, context)?;
        if let What::Linked(relation) = what {
            self.state.links.parent(entity, relation)
        } else {
            Some(entity)
        }
    }

    #[inline(never)]
    pub(super) fn are_same(&self, both: &[Expr; 2], context: &Context<'_>) -> bool {
        let [first, second] = both.each_ref().map(|presence| self.present(presence, context));
        first.is_some() && first == second
    }

    #[inline(never)]
    pub(super) fn among(&self, measure: Measure, parts: &[Expr], context: &Context<'_>) -> Num {
        let [Expr::Read(Read { who, what: What::Stacks(effect) }), from @ ..] = parts else {
            return Num::ZERO;
        };
        let from = from.first().map(|presence| self.present(presence, context));
        let counts = |instance: &&Instance| from.is_none_or(|from| from.is_some() && from == instance.source);
        let all = self.somebody(*who, context).into_iter().flat_map(|it| self.instances_of(it, *effect));
        self.measure(measure, all.filter(counts))
    }

    pub(super) fn measure(&self, measure: Measure, instances: impl Iterator<Item = &'w Instance>) -> Num {
        let each = instances.map(|instance| match measure {
            Measure::Stacks => instance.stacks().into(),
            Measure::Remaining => self.time_left(instance).unwrap_or(Num::MAX),
            Measure::AbsorbLeft => self.state.instances.details(instance).absorb.max(Num::ZERO),
            Measure::Variable(it) => {
                self.state.captures.get(instance.captures, Capture::Variable(it)).unwrap_or_default()
            }
        });
        if measure == Measure::Remaining { each.max().unwrap_or_default() } else { each.sum() }
    }
}
