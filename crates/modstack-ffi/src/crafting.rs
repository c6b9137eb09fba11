//! The level, affixes and sockets of item copies.

use crate::*;

/// How many affixes a copy is to draw from one pool, in place of its item's `roll`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AffixCount {
    /// The pool.
    pub pool: AffixPoolId,
    /// How many, at most the item's `max`.
    pub count: u32,
    /// Not read.
    pub padding: u32,
}

/// One socket of a copy.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ItemSocket {
    /// The slot of the items that fit it.
    pub slot: SlotId,
    /// What is in it, or none.
    pub item: ItemHandle,
    /// Which of the copy's sockets for that slot it is, counted from 0.
    pub position: u32,
    /// Room for later versions.
    pub reserved: [u32; 3],
}

impl From<modstack::ItemSocket> for ItemSocket {
    fn from(socket: modstack::ItemSocket) -> Self {
        Self {
            slot: socket.slot.into(),
            item: socket.item.into(),
            position: socket.position,
            reserved: [0; 3],
        }
    }
}

/// Calls `then` with the counts in the engine's form, without allocating.
unsafe fn with_counts(
    affixes: *const AffixCount,
    length: usize,
    then: impl FnOnce(&[(modstack::AffixPoolId, u32)]) -> Result<()>,
) -> Result<()> {
    let mut pairs = [(AffixPoolId::default().get(), 0); modstack::limits::AFFIX_POOLS];
    let too_many = Failure::Argument(Status::Capacity, "affixes", "has more pools than an item can list");
    let pairs = pairs.get_mut(..length).ok_or(too_many)?;
    for (pair, given) in pairs.iter_mut().zip(array(affixes, length, "affixes")?) {
        *pair = (given.pool.get(), given.count);
    }
    then(pairs)
}

/// Gives `owner` a new copy of this level. With a `roll_count` of 0, its own stats are rolled too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_give_item(
    world: *mut World,
    item: ItemId,
    owner: Entity,
    level: Num,
    rolls: *const Num,
    roll_count: usize,
    affixes: *const AffixCount,
    affix_count: usize,
    handle: *mut ItemHandle,
) -> Status {
    writing(world, |world| {
        let (handle, rolls) =
            (required(handle, "handle")?, array(rolls.cast::<modstack::Num>(), roll_count, "rolls")?);
        let new = modstack::NewItem::of(item.get()).level(level);
        let new = if rolls.is_empty() { new } else { new.rolls(rolls) };
        with_counts(affixes, affix_count, |affixes| {
            let new = affixes.iter().fold(new, |new, &(pool, count)| new.affixes(pool, count));
            handle.set(world.give_item(new, owner.get())?)
        })
    })
}

/// Sets a copy's level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_upgrade_item(
    world: *mut World,
    item: ItemHandle,
    level: Num,
) -> Status {
    writing(world, |world| Ok(world.upgrade_item(item.get(), level)?))
}

/// Adds an affix whatever its weight, with these rolls. With a `roll_count` of 0, they are drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_add_affix(
    world: *mut World,
    item: ItemHandle,
    affix: AffixId,
    rolls: *const Num,
    roll_count: usize,
) -> Status {
    writing(world, |world| match array(rolls.cast::<modstack::Num>(), roll_count, "rolls")? {
        [] => Ok(world.add_affix(item.get(), affix.get())?),
        rolls => Ok(world.add_affix_with_rolls(item.get(), affix.get(), rolls)?),
    })
}

/// Draws an affix from a pool by weight, and adds it. `affix` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_add_random_affix(
    world: *mut World,
    item: ItemHandle,
    pool: AffixPoolId,
    affix: *mut AffixId,
) -> Status {
    writing(world, |world| optional(affix).set(world.add_random_affix(item.get(), pool.get())?))
}

/// Takes an affix off a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_affix(
    world: *mut World,
    item: ItemHandle,
    affix: AffixId,
) -> Status {
    writing(world, |world| Ok(world.remove_affix(item.get(), affix.get())?))
}

/// Rolls a copy's stats and affixes anew. It keeps its handle, its level, its place and its socketed items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_reroll_item(
    world: *mut World,
    item: ItemHandle,
    affixes: *const AffixCount,
    affix_count: usize,
) -> Status {
    writing(world, |world| {
        with_counts(affixes, affix_count, |affixes| Ok(world.reroll_item(item.get(), affixes)?))
    })
}

/// Rolls the numbers of a copy's stats and of its affixes' anew. It keeps the affixes themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_reroll_stats(world: *mut World, item: ItemHandle) -> Status {
    writing(world, |world| Ok(world.reroll_stats(item.get())?))
}

/// Puts an item into the first empty socket that `host` has for its slot, or else in place of the first.
/// `replaced` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_socket(
    world: *mut World,
    item: ItemHandle,
    host: ItemHandle,
    replaced: *mut ItemHandle,
) -> Status {
    writing(world, |world| optional(replaced).set(world.socket(item.get(), host.get())?))
}

/// The same for this position, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_socket_at(
    world: *mut World,
    item: ItemHandle,
    host: ItemHandle,
    position: u32,
    replaced: *mut ItemHandle,
) -> Status {
    writing(world, |world| optional(replaced).set(world.socket_at(item.get(), host.get(), position)?))
}

/// Lists a copy's affixes, in the order in which it got them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_item_affixes(
    world: *const World,
    item: ItemHandle,
    affixes: *mut AffixId,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(affixes, capacity, count, world.item_affixes(item.get())?))
}

/// Lists the rolls of one of a copy's affixes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_affix_rolls(
    world: *const World,
    item: ItemHandle,
    affix: AffixId,
    rolls: *mut Num,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(rolls, capacity, count, world.affix_rolls(item.get(), affix.get())?))
}

/// Lists a copy's sockets, empty or not, by the names of their slots and then by position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_item_sockets(
    world: *const World,
    item: ItemHandle,
    sockets: *mut ItemSocket,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(sockets, capacity, count, world.item_sockets(item.get())?))
}
