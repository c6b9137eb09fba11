//! What a client may ask for, and why it may be refused.

use std::fmt;

use modstack::{AbilityId, Command, Entity, ErrorKind, ItemHandle, TitleId};
use serde::{Deserialize, Serialize};

/// All that a client can ask of a server, each for an `entity` that it controls. None names an effect, a
/// magnitude or a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Request {
    /// Wear `item`, at `position` of its slot or else where [`World::equip`](modstack::World::equip) puts it.
    Equip { entity: Entity, item: ItemHandle, position: Option<u32> },
    /// Take `item` off, or out of its socket.
    Unequip { entity: Entity, item: ItemHandle },
    /// Wear `title`, or none.
    ChooseTitle { entity: Entity, title: Option<TitleId> },
    /// Use `ability` on `target`, or else on itself.
    UseAbility { entity: Entity, ability: AbilityId, target: Option<Entity> },
    /// Interrupt its casts of `ability`, or all of them.
    CancelCast { entity: Entity, ability: Option<AbilityId> },
    /// Something of the game's own, such as picking up or crafting, which the closure of
    /// [`Authority::advance_with`](crate::Authority::advance_with) carries out. `action` is the game's number for it.
    /// `item` is the entity's own, or a public one of `target`.
    Game { entity: Entity, action: u32, target: Option<Entity>, item: Option<ItemHandle> },
    /// Put `item` into `host`, at `position` or else where [`World::socket`](modstack::World::socket) puts it.
    Socket { entity: Entity, item: ItemHandle, host: ItemHandle, position: Option<u32> },
}

impl Request {
    /// The entity that is to act.
    pub fn entity(&self) -> Entity {
        let (Request::Equip { entity, .. }
        | Request::Unequip { entity, .. }
        | Request::ChooseTitle { entity, .. }
        | Request::UseAbility { entity, .. }
        | Request::CancelCast { entity, .. }
        | Request::Socket { entity, .. }
        | Request::Game { entity, .. }) = *self;
        entity
    }

    pub(crate) fn target(&self) -> Option<Entity> {
        match *self {
            Request::UseAbility { target, .. } | Request::Game { target, .. } => target,
            _ => None,
        }
    }

    /// The same on another target. `None` if it is of a sort that has none.
    pub(crate) fn aimed_at(mut self, new: Option<Entity>) -> Option<Request> {
        let (Request::UseAbility { target, .. } | Request::Game { target, .. }) = &mut self else {
            return None;
        };
        *target = new;
        Some(self)
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = ItemHandle> {
        let items = match *self {
            Request::Equip { item, .. } | Request::Unequip { item, .. } => [Some(item), None],
            Request::Socket { item, host, .. } => [Some(item), Some(host)],
            Request::Game { item, .. } => [item, None],
            _ => [None; 2],
        };
        items.into_iter().flatten()
    }

    /// `None` for the game's own.
    pub(crate) fn command(&self) -> Option<Command> {
        Some(match *self {
            Request::Game { .. } => return None,
            Request::Equip { item, position: None, .. } => Command::Equip { item },
            Request::Equip { item, position: Some(position), .. } => Command::EquipAt { item, position },
            Request::Socket { item, host, position: None, .. } => Command::Socket { item, host },
            Request::Socket { item, host, position: Some(position), .. } => {
                Command::SocketAt { item, host, position }
            }
            Request::CancelCast { entity, ability } => Command::CancelCast { user: entity, ability },
            Request::Unequip { item, .. } => Command::Unequip { item },
            Request::ChooseTitle { entity, title } => Command::ChooseTitle { entity, title },
            Request::UseAbility { entity, ability, target } => {
                Command::UseAbility { user: entity, ability, target }
            }
        })
    }
}

/// Names one request of one [`Replica`](crate::Replica). Later requests have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub(crate) u64);

impl RequestId {
    /// How many requests its replica had made before it.
    pub fn number(self) -> u64 {
        self.0
    }
}

/// Why a request was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Refusal {
    /// The client does not control the entity.
    NotControlled,
    /// The target is not relevant to the client, or has despawned.
    UnknownTarget,
    /// The client has made too many requests.
    RateLimited,
    /// The game refused it, with a number of the game's own.
    Vetoed(u32),
    /// The rules refused it: `Cooldown`, `Cost`, `Requirement`, `NotOwned` and so on.
    Rules(ErrorKind),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::NotControlled => f.write_str("the client does not control the entity"),
            Refusal::UnknownTarget => f.write_str("the target is gone or out of the client's sight"),
            Refusal::RateLimited => f.write_str("the client has made too many requests"),
            Refusal::Vetoed(reason) => write!(f, "the game vetoed it, with reason {reason}"),
            Refusal::Rules(kind) => write!(f, "the rules refused it: {kind}"),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<modstack::Error> for Refusal {
    fn from(error: modstack::Error) -> Refusal {
        Refusal::Rules(error.kind())
    }
}
