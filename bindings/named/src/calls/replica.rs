//! What a client can read and ask for.

use modstack::*;
use modstack_net::{Order, Replica, ReplicaEffect, Request};

use super::entities::hit;
use super::gear::item_record;
use super::words::{narrowed, tooltip};
use crate::Value;
use crate::arguments::Pairs;
use crate::error::Result;
use crate::results::{ToValue, record};

calls! {
    Replica { world }
    now() => world.now();
    entities() => Vec::from_iter(world.entities());
    contains(entity: Entity) => world.contains(entity);
    kind_of(entity: Entity) => world.kind_of(entity);
    value(entity: Entity, attribute: AttributeId) => world.value(entity, attribute);
    values(entities: Vec<Entity>, attribute: AttributeId) => {
        Vec::from_iter(entities.iter().map(|&entity| world.value(entity, attribute)))
    };
    value_for_hit(
        entity: Entity, attribute: AttributeId, effect: Option<EffectId>, source: Option<Entity>,
        target: Option<Entity>, tags: Option<Vec<TagId>>,
    ) => world.value_for_hit(entity, attribute, &hit(effect, source, target, tags));
    pool_bounds(entity: Entity, attribute: AttributeId) => world.pool_bounds(entity, attribute);
    has_tag(entity: Entity, tag: TagId) => world.has_tag(entity, tag);
    tags(entity: Entity) => Pairs(world.tags(entity).collect());
    // A replica tells of every value that changes.
    watch(entity: Entity, attribute: AttributeId) => ();
    unwatch(entity: Entity, attribute: AttributeId) => ();

    effects(entity: Entity) => {
        Value::List(world.effects(entity).map(|it| effect(it, entity, world.rules())).collect::<Result<_>>()?)
    };
    casts(user: Entity) => Vec::from_iter(world.casts(user));
    ability_status(user: Entity, ability: AbilityId, target: Option<Entity>) => match target {
        Some(target) => world.ability_status_on(user, ability, target),
        None => world.ability_status(user, ability),
    };
    ability_costs(user: Entity, ability: AbilityId, target: Option<Entity>) => {
        world.ability_costs(user, ability, target).map(Pairs)
    };
    title(entity: Entity) => world.title(entity);
    titles(entity: Entity) => {
        Vec::from_iter(world.rules().ids::<TitleId>().filter(|&title| world.owns_title(entity, title)))
    };

    item(item: ItemHandle) => find(world, item).map(|copy| in_full(world, copy)).transpose()?;
    items(owner: Entity) => Value::List(world.items(owner).map(|copy| in_full(world, copy)).collect::<Result<_>>()?);
    compare_item(entity: Entity, item: ItemHandle) => {
        find(world, item).and_then(|copy| world.compare_item(entity, copy.owner, item))
    };

    explain(entity: Entity, attribute: AttributeId) => world.explain(entity, attribute);
    describe(
        thing: Topic, by: Option<Entity>, on: Option<Entity>, level: Option<Num>, language: Option<String>,
    ) => {
        let description = world.describe(narrowed(thing, by, on, level));
        description.map(|it| tooltip(&it, language, world.rules())).transpose()?
    };
    describe_value(entity: Entity, attribute: AttributeId, language: Option<String>) => {
        world.explain(entity, attribute).map(|it| tooltip(&it.describe(), language, world.rules())).transpose()?
    };

    use_ability(user: Entity, ability: AbilityId, target: Option<Entity>) => {
        world.request(Request::UseAbility { entity: user, ability, target })?
    };
    use_ability_on(user: Entity, ability: AbilityId, targets: Vec<Entity>, context: Option<u64>) => {
        world.submit(Order::from(Request::UseAbility { entity: user, ability, target: None }).with_targets(&targets))?
    };
    cancel_cast(user: Entity, ability: Option<AbilityId>) => {
        world.request(Request::CancelCast { entity: user, ability })?
    };
    choose_title(entity: Entity, title: Option<TitleId>) => world.request(Request::ChooseTitle { entity, title })?;
    equip(item: ItemHandle, position: Option<u32>) => {
        world.request(Request::Equip { entity: owner(world, item)?, item, position })?
    };
    socket(item: ItemHandle, host: ItemHandle, position: Option<u32>) => {
        world.request(Request::Socket { entity: owner(world, item)?, item, host, position })?
    };
    unequip(item: ItemHandle) => world.request(Request::Unequip { entity: owner(world, item)?, item })?;
}

/// It has the keys of a world's own, though a client knows no handle, origin or total.
fn effect(it: ReplicaEffect, target: Entity, rules: &Rules) -> Result<Value> {
    Ok(record!(rules;
        handle: (), effect: it.effect, target: target, source: it.source, level: it.level, stacks: it.stacks,
        remaining: it.remaining, duration: it.duration, total_duration: (), inhibited: it.inhibited, held: it.held,
        absorb: it.absorb, origin: (),
    ))
}

/// The client's own entities come first, since most questions are about those.
fn find(replica: &Replica, item: ItemHandle) -> Option<ItemCopy> {
    let owners = replica.controlled().chain(replica.entities());
    owners.flat_map(|owner| replica.items(owner)).find(|copy| copy.handle == item)
}

fn owner(replica: &Replica, item: ItemHandle) -> Result<Entity> {
    Ok(find(replica, item).ok_or(modstack_net::Refusal::Rules(ErrorKind::NotOwned))?.owner)
}

fn in_full(replica: &Replica, copy: ItemCopy) -> Result<Value> {
    let (rules, ItemCopy { owner, handle, .. }) = (replica.rules(), copy);
    let with_rolls = |affix| (affix, replica.affix_rolls(owner, handle, affix).map(<[_]>::to_vec));
    let affixes = Pairs(replica.item_affixes(owner, handle).map(with_rolls).collect());
    let mut sockets = Vec::new();
    for (slot, count) in rules.item_sockets(copy.item)? {
        for position in 0..count {
            let is_in_it = |gem: &ItemCopy| {
                gem.socket == Some((handle, position))
                    && rules.optional_slot_of(gem.item).is_ok_and(|it| it == Some(slot))
            };
            let item = replica.items(owner).find(is_in_it).map(|gem| gem.handle);
            sockets.push(record!(rules; slot: slot, position: position, item: item));
        }
    }
    let rolls = replica.item_rolls(owner, handle).map(<[_]>::to_vec);
    item_record(rules, copy, rolls, affixes, sockets.to_value(rules)?)
}
