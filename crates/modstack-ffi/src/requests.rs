//! What a client asks for, flattened into one struct.

use modstack_net::{MAX_PAYLOAD, MAX_TARGETS, Order, Request as Net};

use crate::*;

/// What a request asks for `entity`, and which of its fields it reads.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    /// Use `ability` on `targets`, or else on itself.
    UseAbility = 0,
    /// Interrupt its casts of `ability`, or all of them if that is none.
    CancelCast = 1,
    /// Wear `item`, at `position` if `has_position` is 1.
    Equip = 2,
    /// Take `item` off, or out of its socket.
    Unequip = 3,
    /// Put `item` into `host`, at `position` if `has_position` is 1.
    Socket = 4,
    /// Wear `title`, or none.
    ChooseTitle = 5,
    /// The game's own `action` on `targets`, which `decide` carries out. `item` is none, the entity's own, or a public
    /// one of the first target.
    Game = 6,
}

/// A client's request. Start from `modstack_request`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each `RequestKind` says what its fields mean")]
pub struct Request {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// A `ModstackRequestKind`.
    pub kind: u32,
    pub entity: Entity,
    pub ability: AbilityId,
    pub title: TitleId,
    pub item: ItemHandle,
    pub host: ItemHandle,
    pub position: u32,
    pub has_position: u32,
    pub action: u32,
    /// 1 to leave it to the server to choose the targets.
    pub has_open_targets: u32,
    /// At most 32, and the server's `target_limit`.
    pub targets: *const Entity,
    pub target_count: usize,
    /// At most 64 bytes of the game's own, such as an aim point, for `decide`.
    pub payload: *const u8,
    pub payload_length: usize,
}

impl Request {
    pub(crate) unsafe fn get(self) -> Result<Order> {
        let (entity, item, target) = (self.entity.get(), self.item.get(), None);
        let position = (self.has_position != 0).then_some(self.position);
        let request = match self.kind {
            0 => Net::UseAbility { entity, ability: self.ability.get(), target },
            1 => Net::CancelCast { entity, ability: self.ability.optional() },
            2 => Net::Equip { entity, item, position },
            3 => Net::Unequip { entity, item },
            4 => Net::Socket { entity, item, host: self.host.get(), position },
            5 => Net::ChooseTitle { entity, title: self.title.optional() },
            6 => Net::Game { entity, action: self.action, target, item: self.item.optional() },
            _ => return Err(Failure::unknown("kind")),
        };
        // The replica refuses a list that is too long, and needs only one entry more to see that.
        let targets = array(self.targets, self.target_count, "targets")?.iter().take(MAX_TARGETS + 1);
        let payload = array(self.payload, self.payload_length, "payload")?;
        let order = Order::from(request).with_payload(&payload[..payload.len().min(MAX_PAYLOAD + 1)]);
        let order = if self.has_open_targets != 0 { order.with_open_targets() } else { order };
        Ok(order.with_targets(&targets.map(|it| it.get()).collect::<Vec<_>>()))
    }

    /// It points into `targets` and `order`.
    pub(crate) fn showing(order: &Order, targets: &[Entity]) -> Request {
        let mut it = Request {
            size: size_of::<Request>() as u32,
            entity: order.request().entity().into(),
            has_open_targets: order.has_open_targets().into(),
            targets: targets.as_ptr(),
            target_count: targets.len(),
            payload: order.payload().as_ptr(),
            payload_length: order.payload().len(),
            ..unsafe { std::mem::zeroed() }
        };
        if let Net::Equip { position: Some(position), .. } | Net::Socket { position: Some(position), .. } =
            order.request()
        {
            (it.position, it.has_position) = (position, 1);
        }
        let kind;
        match order.request() {
            Net::UseAbility { ability, .. } => (kind, it.ability) = (RequestKind::UseAbility, ability.into()),
            Net::CancelCast { ability, .. } => (kind, it.ability) = (RequestKind::CancelCast, ability.into()),
            Net::Equip { item, .. } => (kind, it.item) = (RequestKind::Equip, item.into()),
            Net::Unequip { item, .. } => (kind, it.item) = (RequestKind::Unequip, item.into()),
            Net::Socket { item, host, .. } => {
                (kind, it.item, it.host) = (RequestKind::Socket, item.into(), host.into())
            }
            Net::ChooseTitle { title, .. } => (kind, it.title) = (RequestKind::ChooseTitle, title.into()),
            Net::Game { action, item, .. } => {
                (kind, it.action, it.item) = (RequestKind::Game, action, item.into())
            }
            other => unreachable!("{other:?} has no kind"),
        }
        Request { kind: kind as u32, ..it }
    }
}
