//! Items, sets and titles.

use crate::*;

/// A copy of an item.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ItemCopy {
    /// Its handle.
    pub handle: ItemHandle,
    /// Its definition.
    pub item: ItemId,
    /// Who has it.
    pub owner: Entity,
    /// 1 if it is worn, and not in a socket.
    pub is_equipped: u32,
    /// Where it is in its slot or among its host's sockets for that slot, counted from 0.
    pub position: u32,
    /// Its level.
    pub level: Num,
    /// The copy that it is socketed in, or none.
    pub host: ItemHandle,
}

impl From<modstack::ItemCopy> for ItemCopy {
    fn from(copy: modstack::ItemCopy) -> Self {
        Self {
            handle: copy.handle.into(),
            item: copy.item.into(),
            owner: copy.owner.into(),
            is_equipped: copy.position.is_some().into(),
            position: copy.position.or(copy.socket.map(|socket| socket.1)).unwrap_or_default(),
            level: copy.level.into(),
            host: copy.socket.map(|socket| socket.0).into(),
        }
    }
}

/// One attribute's line in a comparison tooltip.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ValueChange {
    /// The attribute.
    pub attribute: AttributeId,
    /// Its value now.
    pub before: Num,
    /// What its value would be.
    pub after: Num,
    /// Room for later versions.
    pub reserved: u64,
}

impl From<modstack::ValueChange> for ValueChange {
    fn from(change: modstack::ValueChange) -> Self {
        Self {
            attribute: change.attribute.into(),
            before: change.before.into(),
            after: change.after.into(),
            reserved: 0,
        }
    }
}

/// Gives `owner` a new copy of an item, rolled with the owner's next draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_roll_item(
    world: *mut World,
    item: ItemId,
    owner: Entity,
    handle: *mut ItemHandle,
) -> Status {
    writing(world, |world| required(handle, "handle")?.set(world.roll_item(item.get(), owner.get())?))
}

/// Gives `owner` a copy with these rolls, one for each rolled stat in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_make_item(
    world: *mut World,
    item: ItemId,
    owner: Entity,
    rolls: *const Num,
    roll_count: usize,
    handle: *mut ItemHandle,
) -> Status {
    writing(world, |world| {
        required(handle, "handle")?.set(world.make_item(
            item.get(),
            owner.get(),
            array(rolls.cast::<modstack::Num>(), roll_count, "rolls")?,
        )?)
    })
}

/// What a copy is, who has it and where it is worn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_item(
    world: *const World,
    item: ItemHandle,
    copy: *mut ItemCopy,
) -> Status {
    reading(world, |world| required(copy, "copy")?.set(world.item(item.get())?))
}

/// Lists a copy's rolls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_item_rolls(
    world: *const World,
    item: ItemHandle,
    rolls: *mut Num,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(rolls, capacity, count, world.item_rolls(item.get())?))
}

/// A copy's tooltip. Free it with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_item_tooltip(
    world: *const World,
    item: ItemHandle,
    text: *mut *mut std::ffi::c_char,
) -> Status {
    reading(world, |world| {
        let (place, tooltip) = (required(text, "text")?, world.item_tooltip(item.get())?);
        place.give(|| owned_string(tooltip))
    })
}

/// Lists the items that an entity has, the worn ones first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_items(
    world: *const World,
    owner: Entity,
    items: *mut ItemCopy,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(items, capacity, count, world.items(owner.get())?))
}

/// Has its owner wear an item in the first free position of its slot, or else in place of the first.
/// `replaced` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_equip(
    world: *mut World,
    item: ItemHandle,
    replaced: *mut ItemHandle,
) -> Status {
    writing(world, |world| optional(replaced).set(world.equip(item.get())?))
}

/// Has its owner wear an item at this position of its slot, counted from 0.
/// `replaced` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_equip_at(
    world: *mut World,
    item: ItemHandle,
    position: u32,
    replaced: *mut ItemHandle,
) -> Status {
    writing(world, |world| optional(replaced).set(world.equip_at(item.get(), position)?))
}

/// Lists the values of `wearer` that would change if it had this item and equipped it, and leaves the world as it
/// is. The item may be anybody's, and its `requires` is not asked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_compare_item(
    world: *mut World,
    wearer: Entity,
    item: ItemHandle,
    changes: *mut ValueChange,
    capacity: usize,
    count: *mut usize,
) -> Status {
    writing(world, |world| fill(changes, capacity, count, world.compare_item(wearer.get(), item.get())?))
}

/// Takes an item off, or out of its socket. Its owner keeps it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_unequip(world: *mut World, item: ItemHandle) -> Status {
    writing(world, |world| Ok(world.unequip(item.get())?))
}

/// Gives an item to another entity, taking it off first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_hand_item(world: *mut World, item: ItemHandle, to: Entity) -> Status {
    writing(world, |world| Ok(world.hand_item(item.get(), to.get())?))
}

/// Destroys an item, taking it off first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_discard_item(world: *mut World, item: ItemHandle) -> Status {
    writing(world, |world| Ok(world.discard_item(item.get())?))
}

/// How many pieces of a set an entity wears.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_pieces_worn(
    world: *const World,
    entity: Entity,
    set: SetId,
    pieces: *mut u32,
) -> Status {
    reading(world, |world| required(pieces, "pieces")?.set(world.pieces_worn(entity.get(), set.get())?))
}

/// Lets an entity choose a title or a knowledge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_unlock_title(
    world: *mut World,
    entity: Entity,
    title: TitleId,
) -> Status {
    writing(world, |world| Ok(world.unlock_title(entity.get(), title.get())?))
}

/// Whether an entity has unlocked a title or a knowledge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_owns_title(
    world: *const World,
    entity: Entity,
    title: TitleId,
    is_owned: *mut bool,
) -> Status {
    reading(world, |world| required(is_owned, "is_owned")?.set(world.owns_title(entity.get(), title.get())?))
}

/// Has an entity wear this title in place of any other, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_choose_title(
    world: *mut World,
    entity: Entity,
    title: TitleId,
) -> Status {
    writing(world, |world| Ok(world.choose_title(entity.get(), title.optional())?))
}

/// The title that an entity wears, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_title(
    world: *const World,
    entity: Entity,
    title: *mut TitleId,
) -> Status {
    reading(world, |world| required(title, "title")?.set(world.title(entity.get())?))
}
