//! What `absorb` and `redirect` may take from an amount that is about to pass.

use super::{Context, Evaluator, Extra};
use crate::Num;
use crate::formula::{Act, Who};
use crate::index::*;

/// What redirects have done to an amount. Each can happen once, so no share goes round for ever.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    has_changed_entity: bool,
    has_changed_attribute: bool,
    pub meets_dealing: bool,
}

impl Share {
    pub const WHOLE: Share =
        Share { has_changed_entity: false, has_changed_attribute: false, meets_dealing: true };
}

/// An amount on its way to a meta attribute of an entity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passing {
    pub entity: EntityIx,
    pub attribute: AttributeIx,
    pub amount: Num,
    pub share: Share,
}

impl Evaluator<'_> {
    /// The same amount as a redirect would send it on, unless it may not.
    pub fn redirected(
        &self,
        who: Who,
        attribute: Option<AttributeIx>,
        context: &Context<'_>,
    ) -> Option<Passing> {
        let Extra::Passing(from) = *context.extra else { return None };
        let (entity, attribute) = (self.somebody(who, context)?, attribute.unwrap_or(from.attribute));
        self.state.address(entity, attribute)?;
        let (moves, converts) = (entity != from.entity, attribute != from.attribute);
        let is_repeat =
            moves && from.share.has_changed_entity || converts && from.share.has_changed_attribute;
        let share = Share {
            has_changed_entity: moves || from.share.has_changed_entity,
            has_changed_attribute: converts || from.share.has_changed_attribute,
            meets_dealing: converts,
        };
        ((moves || converts) && !is_repeat).then_some(Passing { entity, attribute, share, ..from })
    }

    /// Takes up to `wanted` off `amount`, and returns what it took.
    #[inline(never)]
    pub(super) fn take(&self, act: &Act, wanted: Num, amount: &mut Num, context: &Context<'_>) -> Num {
        if matches!(*act, Act::Redirect { who, attribute } if self.redirected(who, attribute, context).is_none())
        {
            return Num::ZERO;
        }
        let taken = wanted.min(*amount).max(Num::ZERO);
        *amount -= taken;
        taken
    }
}
