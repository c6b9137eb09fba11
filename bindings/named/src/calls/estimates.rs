//! What an effect or an ability would take from a target.

use modstack::*;

use super::With;
use super::effects::application;
use crate::arguments::{Pairs, Several};

calls! {
    World { world }
    estimate_effect(
        effect: EffectId, target: Entity, attribute: AttributeId, source: Option<Entity>, level: Option<Num>,
        stacks: Option<u32>, args: Pairs<ArgId, Num>, tags: Option<Vec<TagId>>,
        over: Option<Num>, raising: Several<TagId>, times: Option<u32>, samples: Option<u32>,
    ) => {
        let attempt = Attempt::applying(application(effect, source, level, stacks, args, tags));
        world.estimate(&with_horizon(attempt, over, raising, times, samples)?, target, attribute)?
    };
    estimate_ability(
        user: Entity, ability: AbilityId, target: Entity, attribute: AttributeId,
        over: Option<Num>, raising: Several<TagId>, times: Option<u32>, samples: Option<u32>,
    ) => {
        let attempt = Attempt::using(user, ability);
        world.estimate(&with_horizon(attempt, over, raising, times, samples)?, target, attribute)?
    };
}

fn with_horizon(
    attempt: Attempt,
    over: Option<Num>,
    Several(raising): Several<TagId>,
    times: Option<u32>,
    samples: Option<u32>,
) -> Result<Attempt, crate::Error> {
    if times.is_some() && raising.is_empty() {
        return Err(crate::Error::invalid("`times` needs `raising`, the tag that is raised so often"));
    }
    let attempt = attempt.with(over, Attempt::over).with(samples, Attempt::samples);
    Ok(attempt.with(raising, |it, tag| it.raising(tag, times.unwrap_or(1))))
}
