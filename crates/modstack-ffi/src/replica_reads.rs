//! What a client's game draws from. What the client may not see is `NOT_TOLD`, or an empty list.

use crate::*;

pub(crate) unsafe fn asking(
    replica: *const Replica,
    call: impl FnOnce(&modstack_net::Replica) -> Result<()>,
) -> Status {
    guard(|| call(&object(replica, "replica")?.net))
}

pub(crate) fn told<T>(answer: Option<T>) -> Result<T> {
    answer.ok_or(Failure::Argument(
        Status::NotTold,
        "replica",
        "is not told of that, or an id is from other rules",
    ))
}

/// The server's time at which a request made now is expected to happen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_now(replica: *const Replica, time: *mut Num) -> Status {
    asking(replica, |replica| required(time, "time")?.set(replica.now()))
}

/// Lists every known entity but the global one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_entities(
    replica: *const Replica,
    entities: *mut Entity,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| fill(entities, capacity, count, replica.entities()))
}

/// Lists the entities that this client controls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_controlled(
    replica: *const Replica,
    entities: *mut Entity,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| fill(entities, capacity, count, replica.controlled()))
}

/// The kind that an entity was spawned as, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_kind_of(
    replica: *const Replica,
    entity: Entity,
    kind: *mut KindId,
) -> Status {
    asking(replica, |replica| required(kind, "kind")?.set(replica.kind_of(entity.get())))
}

/// An attribute's value, or a pool's amount.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_value(
    replica: *const Replica,
    entity: Entity,
    attribute: AttributeId,
    value: *mut Num,
) -> Status {
    asking(replica, |replica| {
        required(value, "value")?.set(told(replica.value(entity.get(), attribute.get()))?)
    })
}

/// A controlled entity's attribute during `hit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_value_for_hit(
    replica: *const Replica,
    entity: Entity,
    attribute: AttributeId,
    hit: *const Hit,
    value: *mut Num,
) -> Status {
    asking(replica, |replica| {
        let hit = growable(hit, "hit")?.get()?;
        required(value, "value")?.set(told(replica.value_for_hit(entity.get(), attribute.get(), &hit))?)
    })
}

/// A pool's min and max. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_pool_bounds(
    replica: *const Replica,
    entity: Entity,
    pool: AttributeId,
    min: *mut Num,
    max: *mut Num,
) -> Status {
    asking(replica, |replica| {
        let bounds = told(replica.pool_bounds(entity.get(), pool.get()))?;
        optional(min).set(*bounds.start())?;
        optional(max).set(*bounds.end())
    })
}

/// Explains a controlled entity's value. Free the result with `modstack_explanation_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_explain(
    replica: *const Replica,
    entity: Entity,
    attribute: AttributeId,
    explanation: *mut *mut Explanation,
) -> Status {
    asking(replica, |replica| {
        required(explanation, "explanation")?
            .set(owned_explanation(&told(replica.explain(entity.get(), attribute.get()))?))
    })
}

/// How often an entity holds this tag and those beneath it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_tag_count(
    replica: *const Replica,
    entity: Entity,
    tag: TagId,
    count: *mut u32,
) -> Status {
    asking(replica, |replica| required(count, "count")?.set(replica.tag_count(entity.get(), tag.get())))
}

/// The title or knowledge that an entity wears, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_title(
    replica: *const Replica,
    entity: Entity,
    title: *mut TitleId,
) -> Status {
    asking(replica, |replica| required(title, "title")?.set(replica.title(entity.get())))
}

/// Lists the effects on an entity whose `replicate` includes this client, oldest first. Their handles are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_effects(
    replica: *const Replica,
    entity: Entity,
    effects: *mut ActiveEffect,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| fill(effects, capacity, count, replica.active_effects(entity.get())))
}

/// Lists a controlled entity's items, or the public ones of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_items(
    replica: *const Replica,
    entity: Entity,
    items: *mut ItemCopy,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| fill(items, capacity, count, replica.items(entity.get())))
}

/// Lists the affixes of one of those items, in the order in which it got them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_item_affixes(
    replica: *const Replica,
    entity: Entity,
    item: ItemHandle,
    affixes: *mut AffixId,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| fill(affixes, capacity, count, replica.item_affixes(entity.get(), item.get())))
}

/// Lists the values of a controlled entity that would change if it wore one of the items of `holder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_compare_item(
    replica: *const Replica,
    wearer: Entity,
    holder: Entity,
    item: ItemHandle,
    changes: *mut ValueChange,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| {
        fill(changes, capacity, count, told(replica.compare_item(wearer.get(), holder.get(), item.get()))?)
    })
}

/// What a button shows of a controlled entity's ability. `target` may be none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_full_ability_status(
    replica: *const Replica,
    user: Entity,
    ability: AbilityId,
    target: Entity,
    button: *mut FullAbilityStatus,
) -> Status {
    asking(replica, |replica| {
        let status = match target.optional() {
            Some(target) => replica.ability_status_on(user.get(), ability.get(), target),
            None => replica.ability_status(user.get(), ability.get()),
        };
        required(button, "button")?.set(told(status)?)
    })
}

/// Lists a controlled entity's casts, oldest first. Their handles and contexts are not the server's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_casts(
    replica: *const Replica,
    user: Entity,
    casts: *mut ActiveCast,
    capacity: usize,
    count: *mut usize,
) -> Status {
    asking(replica, |replica| fill(casts, capacity, count, replica.casts(user.get())))
}
