//! What an item would do for an entity.

use modstack::*;
use serde_json::{Value, json};

use super::take::absent;
use crate::output::Outcome;
use crate::report::{Exact, Scene};

pub fn compare(scene: &impl Scene, name: &str, item: &str) -> Outcome<Value> {
    let entity = scene.find(name).ok_or_else(|| absent(name))?;
    let (before, rules) = (scene.world(), scene.world().rules());

    let mut after = before.clone();
    let copy = after.roll_item(rules.item(item)?, entity)?;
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
        "commands": commands(&after, copy, name)?,
    }))
}

/// The commands that make this very copy, whenever they are played, and put it on.
fn commands(world: &World, copy: ItemHandle, owner: &str) -> Outcome<String> {
    fn option(rolls: impl Iterator<Item = Num>) -> String {
        let rolls: Vec<_> = rolls.map(|roll| roll.to_string()).collect();
        if rolls.is_empty() { String::new() } else { format!(" rolls={}", rolls.join(",")) }
    }
    let (rules, item) = (world.rules(), world.item(copy)?.item);
    let mut text = format!("give {} to {owner}{}", rules.name(item)?, option(world.item_rolls(copy)?));
    for limit in rules.affix_limits(item)? {
        text += &format!(" affixes.{}=0", rules.name(limit.pool)?);
    }
    text += " as tried\n";
    for affix in world.item_affixes(copy)? {
        text += &format!("affix tried {}{}\n", rules.name(affix)?, option(world.affix_rolls(copy, affix)?));
    }
    Ok(text + "equip tried")
}
