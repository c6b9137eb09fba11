//! One entity as it is at one moment.

use modstack::*;
use serde_json::{Value, json};

use crate::output::Outcome;
use crate::report::{Exact, Scene};

/// Null, if there is no entity of that name.
pub fn describe(scene: &impl Scene, name: &str) -> Outcome<Value> {
    let Some(entity) = scene.find(name) else { return Ok(Value::Null) };
    let (world, rules) = (scene.world(), scene.world().rules());
    let attributes = world.attributes_of(entity)?.map(|attribute| {
        Ok(json!({ "name": rules.name(attribute)?, "value": Exact(world.value(entity, attribute)?) }))
    });
    let worn = world.items(entity)?.filter(|copy| copy.position.is_some()).map(|copy| item(scene, copy));
    let title = world.title(entity)?.map(|title| {
        Outcome::Ok(
            json!({ "name": rules.display_name(title)?, "tooltip": rules.title_tooltip(title)?.to_string() }),
        )
    });
    let abilities = rules.ids::<AbilityId>().filter_map(|it| ability(world, entity, it).transpose());
    let parents = rules.ids::<RelationId>().filter_map(|relation| {
        Some((scene.id_name(relation), scene.name_of(world.parent(entity, relation).ok()??)))
    });
    Ok(json!({
        "kind": world.kind_of(entity)?.map(|kind| scene.id_name(kind)),
        "attributes": attributes.collect::<Outcome<Vec<_>>>()?,
        "effects": world.effects(entity)?.map(|active| effect(scene, active)).collect::<Outcome<Vec<_>>>()?,
        "abilities": abilities.collect::<Outcome<Vec<_>>>()?,
        "worn": worn.collect::<Outcome<Vec<_>>>()?,
        "title": title.transpose()?,
        "tags": world.tags(entity)?.into_iter().map(|(tag, count)| (scene.id_name(tag), count)).collect::<Vec<_>>(),
        "parents": parents.collect::<Vec<_>>(),
    }))
}

fn effect(scene: &impl Scene, active: ActiveEffect) -> Outcome<Value> {
    let (world, rules) = (scene.world(), scene.world().rules());
    Ok(json!({
        "name": rules.display_name(active.effect)?,
        "stacks": active.stacks,
        "remaining": active.remaining.map(Exact),
        "clock": rules.effect_clock(active.effect)?.map(|tag| scene.id_name(tag)),
        "absorb": active.absorb.map(Exact),
        "variables": world.variables(active.handle)?.map(|(name, value)| (name, Exact(value))).collect::<Vec<_>>(),
        "inhibited": active.inhibited,
        "tooltip": rules.effect_tooltip(active.effect)?.to_string(),
    }))
}

/// An ability that is ready has nothing to show, and a game may have hundreds.
fn ability(world: &World, user: Entity, ability: AbilityId) -> Outcome<Option<Value>> {
    let (status, rules) = (world.ability_status(user, ability, None)?, world.rules());
    if status.cooldown == Num::ZERO && status.cast.is_none() {
        return Ok(None);
    }
    Ok(Some(json!({
        "name": rules.display_name(ability)?,
        "charges": status.charges,
        "max_charges": status.max_charges,
        "cooldown": Exact(status.cooldown),
        "clock": rules.ability_clock(ability)?.map(|tag| rules.name(tag)).transpose()?,
        "casting": status.cast.map(|cast| Exact(cast.remaining)),
        "tooltip": rules.ability_tooltip(ability)?.to_string(),
    })))
}

fn item(scene: &impl Scene, copy: ItemCopy) -> Outcome<Value> {
    let world = scene.world();
    let socketed = world.item_sockets(copy.handle)?.filter_map(|socket| world.item(socket.item?).ok());
    Ok(json!({
        "name": scene.display(copy.item),
        "level": Exact(copy.level),
        "affixes": world.item_affixes(copy.handle)?.map(|affix| scene.display(affix)).collect::<Vec<_>>(),
        "socketed": socketed.map(|gem| scene.display(gem.item)).collect::<Vec<_>>(),
        "tooltip": world.item_tooltip(copy.handle)?.to_string(),
    }))
}
