//! Entities, their links and their tags.

use modstack::Spawn;

use crate::*;

/// A base, or a pool's amount, that an entity starts with.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Base {
    /// The attribute.
    pub attribute: AttributeId,
    /// Its base.
    pub value: Num,
}

/// A parent that an entity starts with.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ParentLink {
    /// The relation.
    pub relation: RelationId,
    /// The parent.
    pub parent: Entity,
}

pub(crate) fn links(parents: &[ParentLink]) -> Vec<(modstack::RelationId, modstack::Entity)> {
    parents.iter().map(|link| (link.relation.get(), link.parent.get())).collect()
}

fn spawn(kind: KindId, bases: &[Base]) -> Spawn {
    let bare = kind.optional().map_or_else(Spawn::any, Spawn::of);
    bases.iter().fold(bare, |spawn, base| spawn.base(base.attribute.get(), base.value))
}

/// Makes an entity. One whose kind is none has every attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_spawn(
    world: *mut World,
    kind: KindId,
    bases: *const Base,
    base_count: usize,
    entity: *mut Entity,
) -> Status {
    writing(world, |world| {
        required(entity, "entity")?.set(world.spawn(spawn(kind, array(bases, base_count, "bases")?))?)
    })
}

/// Makes an entity that has these parents from the start, so that its pools start from what they give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_spawn_linked(
    world: *mut World,
    kind: KindId,
    bases: *const Base,
    base_count: usize,
    parents: *const ParentLink,
    parent_count: usize,
    entity: *mut Entity,
) -> Status {
    writing(world, |world| {
        let (entity, spawn) = (required(entity, "entity")?, spawn(kind, array(bases, base_count, "bases")?));
        entity.set(world.spawn_linked(spawn, &links(array(parents, parent_count, "parents")?))?)
    })
}

/// Removes an entity with its effects and items, and unlinks its children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_despawn(world: *mut World, entity: Entity) -> Status {
    writing(world, |world| Ok(world.despawn(entity.get())?))
}

/// Whether an entity is alive. A stale one is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_contains(
    world: *const World,
    entity: Entity,
    is_alive: *mut bool,
) -> Status {
    reading(world, |world| required(is_alive, "is_alive")?.set(world.contains(entity.get())))
}

/// Lists every living entity but the global one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_entities(
    world: *const World,
    entities: *mut Entity,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(entities, capacity, count, world.entities()))
}

/// The kind that an entity was spawned as, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_kind_of(
    world: *const World,
    entity: Entity,
    kind: *mut KindId,
) -> Status {
    reading(world, |world| required(kind, "kind")?.set(world.kind_of(entity.get())?))
}

/// Gives a child this parent by `relation`, in place of any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_link(
    world: *mut World,
    child: Entity,
    relation: RelationId,
    parent: Entity,
) -> Status {
    writing(world, |world| Ok(world.link(child.get(), relation.get(), parent.get())?))
}

/// Leaves a child with no parent by `relation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_unlink(
    world: *mut World,
    child: Entity,
    relation: RelationId,
) -> Status {
    writing(world, |world| Ok(world.unlink(child.get(), relation.get())?))
}

/// A child's parent by `relation`, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_parent(
    world: *const World,
    child: Entity,
    relation: RelationId,
    parent: *mut Entity,
) -> Status {
    reading(world, |world| required(parent, "parent")?.set(world.parent(child.get(), relation.get())?))
}

/// Lists a parent's children by `relation`. Their order may differ between equal worlds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_children(
    world: *const World,
    parent: Entity,
    relation: RelationId,
    children: *mut Entity,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(children, capacity, count, world.children(parent.get(), relation.get())?))
}

/// Gives an entity a tag `count` times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_add_tag(
    world: *mut World,
    entity: Entity,
    tag: TagId,
    count: u32,
) -> Status {
    writing(world, |world| Ok(world.add_tag(entity.get(), tag.get(), count)?))
}

/// Takes a tag away `count` times. What effects and items grant stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_tag(
    world: *mut World,
    entity: Entity,
    tag: TagId,
    count: u32,
) -> Status {
    writing(world, |world| Ok(world.remove_tag(entity.get(), tag.get(), count)?))
}

/// Whether an entity holds this tag or one beneath it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_has_tag(
    world: *const World,
    entity: Entity,
    tag: TagId,
    has_tag: *mut bool,
) -> Status {
    reading(world, |world| required(has_tag, "has_tag")?.set(world.has_tag(entity.get(), tag.get())?))
}

/// How often an entity holds this tag and those beneath it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_tag_count(
    world: *const World,
    entity: Entity,
    tag: TagId,
    count: *mut u32,
) -> Status {
    reading(world, |world| required(count, "count")?.set(world.tag_count(entity.get(), tag.get())?))
}
