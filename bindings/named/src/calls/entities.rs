//! Entities, their values, links, tags and modifiers.

use modstack::*;

use super::With;
use crate::Value;
use crate::arguments::Pairs;
use crate::error::{Error, Result};

calls! {
    World { world }
    spawn(kind: Option<KindId>, bases: Pairs<AttributeId, Num>, parents: Pairs<RelationId, Entity>) => {
        let spawn = kind.map_or(Spawn::any(), Spawn::of).with(bases.0, |it, (id, base)| it.base(id, base));
        world.spawn_linked(spawn, &parents.0)?
    };
    despawn(entity: Entity) => world.despawn(entity)?;
    entities() => Vec::from_iter(world.entities());
    contains(entity: Entity) => world.contains(entity);
    kind_of(entity: Entity) => world.kind_of(entity)?;

    value(entity: Entity, attribute: AttributeId) => world.value(entity, attribute)?;
    values(entities: Vec<Entity>, attribute: AttributeId) => {
        let mut values = vec![Num::ZERO; entities.len()];
        world.values(&entities, attribute, &mut values)?;
        Value::Numbers(values)
    };
    value_for_hit(
        entity: Entity, attribute: AttributeId, effect: Option<EffectId>, source: Option<Entity>,
        target: Option<Entity>, tags: Option<Vec<TagId>>,
    ) => world.value_for_hit(entity, attribute, &hit(effect, source, target, tags))?;
    pool_bounds(entity: Entity, attribute: AttributeId) => world.pool_bounds(entity, attribute)?;
    evaluate(formula: String, entities: Pairs<String, Entity>) => evaluate(world, &formula, entities)?;
    base(entity: Entity, attribute: AttributeId) => world.base(entity, attribute)?;
    set_base(entity: Entity, attribute: AttributeId, base: Num) => world.set_base(entity, attribute, base)?;
    add_base(entity: Entity, attribute: AttributeId, amount: Num) => world.add_base(entity, attribute, amount)?;
    watch(entity: Entity, attribute: AttributeId) => world.watch(entity, attribute)?;
    unwatch(entity: Entity, attribute: AttributeId) => world.unwatch(entity, attribute)?;

    link(child: Entity, relation: RelationId, parent: Entity) => world.link(child, relation, parent)?;
    unlink(child: Entity, relation: RelationId) => world.unlink(child, relation)?;
    parent(child: Entity, relation: RelationId) => world.parent(child, relation)?;
    children(parent: Entity, relation: RelationId) => Vec::from_iter(world.children(parent, relation)?);

    add_tag(entity: Entity, tag: TagId, count: Option<u32>) => world.add_tag(entity, tag, count.unwrap_or(1))?;
    remove_tag(entity: Entity, tag: TagId, count: Option<u32>) => world.remove_tag(entity, tag, count.unwrap_or(1))?;
    has_tag(entity: Entity, tag: TagId) => world.has_tag(entity, tag)?;
    tags(entity: Entity) => Pairs(world.tags(entity)?);

    add_modifier(
        entity: Entity, attribute: AttributeId, op: String, magnitude: Num, duration: Option<Num>,
        group: Option<GroupId>, priority: Option<i32>, inherit: Option<bool>, origin: Option<Origin>,
    ) => {
        let modifier = modifier(attribute, &op, magnitude)?
            .with(duration, Modifier::duration)
            .with(group, Modifier::group)
            .with(priority, Modifier::priority)
            .with(inherit, Modifier::inherit)
            .with(origin, Modifier::origin);
        world.add_modifier(entity, modifier)?
    };
    remove_modifier(modifier: ModifierHandle) => world.remove_modifier(modifier)?;
    remove_origin(origin: Origin, entity: Option<Entity>) => match entity {
        Some(entity) => world.remove_origin_from(entity, origin)?,
        None => world.remove_origin(origin)?,
    };
}

pub fn hit(
    effect: Option<EffectId>,
    source: Option<Entity>,
    target: Option<Entity>,
    tags: Option<Vec<TagId>>,
) -> Hit {
    let hit = Hit::new().with(effect, Hit::effect).with(source, Hit::source).with(target, Hit::target);
    hit.with(tags.unwrap_or_default(), Hit::tag)
}

fn modifier(attribute: AttributeId, op: &str, magnitude: Num) -> Result<Modifier> {
    match Op::ALL.iter().find(|known| known.as_str() == op) {
        Some(&op) => Ok(Modifier::new(attribute, op, magnitude)),
        None if op == "percent" => Ok(Modifier::percent(attribute, magnitude)),
        None => Err(Error::unknown("operation", op, Op::ALL.iter().map(|op| op.as_str()).chain(["percent"]))),
    }
}

fn evaluate(world: &World, formula: &str, Pairs(entities): Pairs<String, Entity>) -> Result<Value> {
    let entities = std::collections::HashMap::<_, _>::from_iter(entities);
    let query = world.rules().query(formula, |name| entities.contains_key(name)).map_err(Error::invalid)?;
    let named = Vec::from_iter(query.names().iter().filter_map(|name| entities.get(name).copied()));
    let counts_cues = std::cell::Cell::new(false);
    let value = world.evaluate(&query, &named, &|_| {
        counts_cues.set(true);
        0
    });
    if counts_cues.get() {
        return Err(Error::invalid("only a scenario counts `cues`; a world tells of them as events"));
    }
    Ok(if query.is_condition() { Value::Bool(value? != Num::ZERO) } else { Value::Number(value?) })
}
