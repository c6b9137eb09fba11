//! Holds a replica against the server's world, through the public reads of both.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Debug;

use modstack::{
    AbilityId, ActiveEffect, AttributeId, Entity, Explanation, ExplanationLine, ItemCopy, LineKind, Num,
    Replicate, TitleId, World,
};
use modstack_net::Replica;

type Verdict = Result<(), Box<dyn Error>>;

fn same<T: PartialEq + Debug>(what: impl Debug, server: T, client: T) -> Verdict {
    if server == client {
        Ok(())
    } else {
        Err(format!("{what:?}: the server has {server:?} and the client {client:?}").into())
    }
}

/// The first difference, for a client that should control `owned` and see `others`.
pub fn compare(world: &World, replica: &Replica, owned: &[Entity], others: &[Entity]) -> Verdict {
    let all: BTreeSet<_> = owned.iter().chain(others).copied().collect();
    same("entities", all, replica.entities().collect())?;
    same("controlled", owned.iter().copied().collect::<BTreeSet<_>>(), replica.controlled().collect())?;
    compare_others(world, replica, others)?;
    owned.iter().try_for_each(|&entity| {
        compare_outside(world, replica, entity, true)?;
        compare_inside(world, replica, entity)
    })
}

/// The same for `global` and entities that the client only sees.
pub fn compare_others(world: &World, replica: &Replica, others: &[Entity]) -> Verdict {
    others.iter().chain([&Entity::GLOBAL]).try_for_each(|&entity| {
        compare_outside(world, replica, entity, false)?;
        compare_public_effects(world, replica, entity)
    })
}

fn compare_outside(world: &World, replica: &Replica, entity: Entity, is_owned: bool) -> Verdict {
    let rules = world.rules();
    let present: BTreeSet<_> = world.attributes_of(entity)?.collect();
    for attribute in rules.ids::<AttributeId>() {
        let is_seen = match rules.replication(attribute)? {
            Replicate::All => true,
            Replicate::Owner => is_owned,
            _ => false,
        };
        let value = Some(world.value(entity, attribute)?).filter(|_| is_seen && present.contains(&attribute));
        same((entity, rules.name(attribute)?), value, replica.value(entity, attribute))?;
        if let Some(bounds) = replica.pool_bounds(entity, attribute) {
            same((entity, "bounds", rules.name(attribute)?), world.pool_bounds(entity, attribute)?, bounds)?;
        }
        same(
            (entity, "has an explanation"),
            value.is_some() && is_owned,
            replica.explain(entity, attribute).is_some(),
        )?;
    }
    same((entity, "kind"), world.kind_of(entity)?, replica.kind_of(entity))?;
    same((entity, "tags"), world.tags(entity)?, replica.tags(entity).collect())?;
    same((entity, "title"), world.title(entity)?, replica.title(entity))
}

fn compare_public_effects(world: &World, replica: &Replica, entity: Entity) -> Verdict {
    let is_told = |it: &ActiveEffect| match world.rules().effect_replication(it.effect) {
        Ok(Replicate::All) => true,
        Ok(Replicate::Involved) => replica.controlled().any(|own| Some(own) == it.source),
        _ => false,
    };
    let server = world.effects(entity)?.filter(is_told).map(|it| {
        let left = it.remaining.map(|left| (world.now() + left - replica.now()).max(Num::ZERO));
        (it.effect, it.source.filter(|&it| replica.contains(it)), it.level, it.stacks, left, it.inhibited)
    });
    let client = replica
        .effects(entity)
        .map(|it| (it.effect, it.source, it.level, it.stacks, it.remaining, it.inhibited));
    same((entity, "public effects"), server.collect::<Vec<_>>(), client.collect())
}

/// The first difference, for a client that should be told of just those of an entity's items that `is_told` picks.
pub fn compare_items(
    world: &World,
    replica: &Replica,
    entity: Entity,
    is_told: impl Fn(&ItemCopy) -> bool,
) -> Verdict {
    let sorted = |mut items: Vec<ItemCopy>| {
        items.sort_by_key(|it| it.handle);
        items
    };
    let server = sorted(world.items(entity)?.filter(is_told).collect());
    same((entity, "items"), &server, &sorted(replica.items(entity).collect()))?;
    server.iter().try_for_each(|&ItemCopy { handle, .. }| {
        let affixes: Vec<_> = world.item_affixes(handle)?.collect();
        same((handle, "affixes"), affixes, replica.item_affixes(entity, handle).collect())
    })
}

/// Whether it is worn, or socketed in what is.
pub fn is_worn(world: &World, item: &ItemCopy) -> bool {
    item.position.is_some()
        || item.socket.is_some_and(|(host, _)| world.item(host).is_ok_and(|it| is_worn(world, &it)))
}

fn compare_inside(world: &World, replica: &Replica, entity: Entity) -> Verdict {
    let rules = world.rules();
    compare_items(world, replica, entity, |_| true)?;
    for title in rules.ids::<TitleId>() {
        same(
            (entity, rules.name(title)?),
            world.owns_title(entity, title)?,
            replica.owns_title(entity, title),
        )?;
    }
    // The client's clock runs ahead, so ends are compared and not what is left.
    let is_told = |it: &ActiveEffect| !matches!(rules.effect_replication(it.effect), Ok(Replicate::None));
    let server = world.effects(entity)?.filter(is_told).map(|it| {
        (
            it.effect,
            it.source,
            it.level,
            it.stacks,
            it.remaining.map(|left| world.now() + left),
            it.inhibited,
            it.absorb,
        )
    });
    let client = replica.effects(entity).map(|it| {
        (
            it.effect,
            it.source,
            it.level,
            it.stacks,
            it.remaining.map(|left| replica.now() + left),
            it.inhibited,
            it.absorb,
        )
    });
    same((entity, "effects"), server.collect::<Vec<_>>(), client.collect())?;
    let server = world.casts(entity)?.map(|it| (it.ability, world.now() + it.remaining));
    let client = replica.casts(entity).map(|it| (it.ability, replica.now() + it.remaining));
    same((entity, "casts"), server.collect::<Vec<_>>(), client.collect())?;
    for ability in rules.ids::<AbilityId>() {
        let left = (world.now() + world.ability_status(entity, ability, None)?.cooldown - replica.now())
            .max(Num::ZERO);
        same(
            (entity, rules.name(ability)?),
            Some(left),
            replica.ability_status(entity, ability).map(|it| it.cooldown),
        )?;
    }
    for attribute in rules.ids::<AttributeId>() {
        let Some(client) = replica.explain(entity, attribute) else { continue };
        let (server, what) = (world.explain(entity, attribute)?, (entity, "explain", rules.name(attribute)?));
        let total = client.lines.iter().fold(client.base, |total, line| total + line.change);
        same(what, (server.base, server.value, server.value), (client.base, client.value, total))?;
        if client.lines.iter().all(|line| line.kind != LineKind::Hidden) {
            same(what, lines(&server), lines(&client))?;
        }
    }
    Ok(())
}

fn lines(explanation: &Explanation) -> Vec<String> {
    let describe = |ExplanationLine {
                        label,
                        kind,
                        magnitude,
                        holder,
                        origin,
                        stacks,
                        status,
                        change,
                        ..
                    }: &ExplanationLine| {
        format!("{label} {kind:?} {magnitude} {holder:?} {origin:?} {stacks} {status:?} {change}")
    };
    let mut lines: Vec<_> = explanation.lines.iter().map(describe).collect();
    lines.sort();
    lines
}
