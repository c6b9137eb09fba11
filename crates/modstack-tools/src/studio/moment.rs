//! One entity at one frame, and what an item would do for it.

use modstack::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::take::Take;
use crate::output::Outcome;
use crate::report::Exact;

#[derive(Deserialize)]
pub struct SheetRequest {
    frame: usize,
    entity: String,
}

#[derive(Deserialize)]
pub struct CompareRequest {
    frame: usize,
    entity: String,
    item: String,
}

pub fn sheet(take: &Take, request: SheetRequest) -> Outcome<Value> {
    let (stage, _) = take.play(request.frame, |_, _, _| ())?;
    let Ok(entity) = take.entity(&stage, &request.entity) else { return Ok(Value::Null) };
    let (world, rules) = (&stage.world, take.rules);

    let attributes = world.attributes_of(entity)?.map(|attribute| {
        Ok(json!({ "name": rules.name(attribute)?, "value": Exact(world.value(entity, attribute)?) }))
    });
    let effects = world.effects(entity)?.map(|active| {
        Ok(json!({
            "name": rules.display_name(active.effect)?,
            "stacks": active.stacks,
            "remaining": active.remaining.map(Exact),
            "inhibited": active.inhibited,
            "tooltip": rules.effect_tooltip(active.effect)?.to_string(),
        }))
    });
    let worn = world.items(entity)?.filter(|copy| copy.position.is_some()).map(|copy| {
        Ok(json!({ "name": rules.display_name(copy.item)?, "tooltip": world.item_tooltip(copy.handle)?.to_string() }))
    });
    // An ability that is ready has nothing to show, and a game may have hundreds.
    let mut abilities = Vec::new();
    for ability in rules.ids::<AbilityId>() {
        let status = world.ability_status(entity, ability, None)?;
        if status.cooldown > Num::ZERO || status.cast.is_some() {
            abilities.push(json!({
                "name": rules.display_name(ability)?,
                "charges": status.charges,
                "max_charges": status.max_charges,
                "cooldown": Exact(status.cooldown),
                "casting": status.cast.map(|cast| Exact(cast.remaining)),
                "tooltip": rules.ability_tooltip(ability)?.to_string(),
            }));
        }
    }
    let parents = rules.ids::<RelationId>().filter_map(|relation| {
        Some((stage.name(relation), stage.entity_name(world.parent(entity, relation).ok()??)))
    });
    Ok(json!({
        "kind": world.kind_of(entity)?.map(|kind| stage.name(kind)),
        "attributes": attributes.collect::<Outcome<Vec<_>>>()?,
        "effects": effects.collect::<Outcome<Vec<_>>>()?,
        "abilities": abilities,
        "worn": worn.collect::<Outcome<Vec<_>>>()?,
        "tags": world.tags(entity)?.into_iter().map(|(tag, count)| (stage.name(tag), count)).collect::<Vec<_>>(),
        "parents": parents.collect::<Vec<_>>(),
    }))
}

pub fn compare(take: &Take, request: CompareRequest) -> Outcome<Value> {
    let (stage, _) = take.play(request.frame, |_, _, _| ())?;
    let entity = take.entity(&stage, &request.entity)?;
    let (before, rules) = (&stage.world, take.rules);

    let mut after = before.clone();
    let copy = after.roll_item(rules.item(&request.item)?, entity)?;
    let equipped = after.equip(copy);
    let replaced = equipped.as_ref().ok().copied().flatten();
    let mut changes = Vec::new();
    for attribute in before.attributes_of(entity)? {
        let (from, to) = (before.value(entity, attribute)?, after.value(entity, attribute)?);
        if from != to {
            changes.push(
                json!({ "attribute": rules.name(attribute)?, "before": Exact(from), "after": Exact(to) }),
            );
        }
    }
    Ok(json!({
        "tooltip": after.item_tooltip(copy)?.to_string(),
        "refusal": equipped.err().map(|error| error.to_string()),
        "replaces": replaced.map(|handle| rules.display_name(before.item(handle)?.item)).transpose()?,
        "changes": changes,
    }))
}
