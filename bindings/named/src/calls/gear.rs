//! Items, their affixes and their sockets.

use modstack::*;

use super::With;
use crate::Value;
use crate::arguments::Pairs;
use crate::error::Result;
use crate::results::{ToValue, record};

calls! {
    World { world }
    give_item(
        item: ItemId, owner: Entity, level: Option<Num>, rolls: Option<Vec<Num>>, affixes: Pairs<AffixPoolId, u32>,
    ) => {
        let new = NewItem::of(item).with(level, NewItem::level).with(rolls, NewItem::rolls);
        world.give_item(new.with(affixes.0, |it, (pool, count)| it.affixes(pool, count)), owner)?
    };
    hand_item(item: ItemHandle, to: Entity) => world.hand_item(item, to)?;
    discard_item(item: ItemHandle) => world.discard_item(item)?;
    item(item: ItemHandle) => in_full(world, world.item(item)?)?;
    items(owner: Entity) => Value::List(world.items(owner)?.map(|copy| in_full(world, copy)).collect::<Result<_>>()?);

    equip(item: ItemHandle, position: Option<u32>) => match position {
        Some(position) => world.equip_at(item, position)?,
        None => world.equip(item)?,
    };
    socket(item: ItemHandle, host: ItemHandle, position: Option<u32>) => match position {
        Some(position) => world.socket_at(item, host, position)?,
        None => world.socket(item, host)?,
    };
    unequip(item: ItemHandle) => world.unequip(item)?;
    compare_item(entity: Entity, item: ItemHandle) => world.compare_item(entity, item)?;

    upgrade_item(item: ItemHandle, level: Num) => world.upgrade_item(item, level)?;
    add_affix(item: ItemHandle, affix: AffixId, rolls: Option<Vec<Num>>) => match rolls {
        Some(rolls) => world.add_affix_with_rolls(item, affix, &rolls)?,
        None => world.add_affix(item, affix)?,
    };
    add_random_affix(item: ItemHandle, pool: AffixPoolId) => world.add_random_affix(item, pool)?;
    remove_affix(item: ItemHandle, affix: AffixId) => world.remove_affix(item, affix)?;
    reroll_item(item: ItemHandle, affixes: Pairs<AffixPoolId, u32>) => world.reroll_item(item, &affixes.0)?;
    reroll_stats(item: ItemHandle) => world.reroll_stats(item)?;
}

fn in_full(world: &World, copy: ItemCopy) -> Result<Value> {
    let with_rolls = |affix| Ok((affix, Vec::from_iter(world.affix_rolls(copy.handle, affix)?)));
    let affixes = Pairs(world.item_affixes(copy.handle)?.map(with_rolls).collect::<Result<_>>()?);
    let (rolls, sockets) = (world.item_rolls(copy.handle)?, world.item_sockets(copy.handle)?);
    item_record(world.rules(), copy, Vec::from_iter(rolls), affixes, Vec::from_iter(sockets))
}

pub fn item_record(
    rules: &Rules,
    copy: ItemCopy,
    rolls: impl ToValue,
    affixes: impl ToValue,
    sockets: impl ToValue,
) -> Result<Value> {
    Ok(record!(rules;
        handle: copy.handle,
        item: copy.item,
        owner: copy.owner,
        level: copy.level,
        position: copy.position,
        host: copy.socket.map(|(host, _)| host),
        rolls: rolls,
        affixes: affixes,
        sockets: sockets,
    ))
}
