//! Abilities and titles.

use modstack::*;

use crate::arguments::Pairs;

calls! {
    World { world }
    use_ability(user: Entity, ability: AbilityId, target: Option<Entity>) => world.use_ability(user, ability, target)?;
    use_ability_on(user: Entity, ability: AbilityId, targets: Vec<Entity>, context: Option<u64>) => {
        world.use_ability_on(user, ability, &targets, context.unwrap_or(0))?
    };
    ability_status(user: Entity, ability: AbilityId, target: Option<Entity>) => {
        world.ability_status(user, ability, target)?
    };
    ability_costs(user: Entity, ability: AbilityId, target: Option<Entity>) => {
        Pairs(world.ability_costs(user, ability, target)?.collect())
    };
    ability_args(user: Entity, ability: AbilityId, target: Option<Entity>) => {
        Pairs(world.ability_args(user, ability, target)?.collect())
    };
    set_cooldown(user: Entity, ability: AbilityId, time: Num) => world.set_cooldown(user, ability, time)?;
    casts(user: Entity) => Vec::from_iter(world.casts(user)?);
    cancel_cast(user: Entity, ability: Option<AbilityId>) => world.cancel_cast(user, ability)?;

    unlock_title(entity: Entity, title: TitleId) => world.unlock_title(entity, title)?;
    choose_title(entity: Entity, title: Option<TitleId>) => world.choose_title(entity, title)?;
    title(entity: Entity) => world.title(entity)?;
    titles(entity: Entity) => world.titles(entity)?;
}
