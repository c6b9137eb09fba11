//! A request with what goes along with it.

use modstack::{Command, Entity, ErrorKind};
use serde::{Deserialize, Serialize};

use crate::{Refusal, Request};

/// The most bytes in an order's payload.
pub const MAX_PAYLOAD: usize = 64;
/// The most targets that a client can name in one order.
pub const MAX_TARGETS: usize = 32;

/// A [`Request`] with further targets or a payload of the game's own. A client builds one for
/// [`Replica::submit`](crate::Replica::submit), and the server's closure gets it in
/// [`Authority::advance_with`](crate::Authority::advance_with).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Order {
    request: Request,
    /// Those after the request's own.
    more_targets: Vec<Entity>,
    payload: Vec<u8>,
    leaves_targets_open: bool,
    #[serde(skip)]
    context: u64,
}

impl From<Request> for Order {
    fn from(request: Request) -> Order {
        Order {
            request,
            more_targets: Vec::new(),
            payload: Vec::new(),
            leaves_targets_open: false,
            context: 0,
        }
    }
}

impl Order {
    /// Names these targets, in place of the request's own. The server allows as many as its
    /// [`target_limit`](crate::Settings::target_limit).
    pub fn with_targets(mut self, targets: &[Entity]) -> Order {
        self.set_targets(targets);
        self
    }

    /// Leaves it to the server to choose the targets, as from an aim point. The use is predicted as one on some other
    /// entity, and is refused with `MissingTarget` if the server chooses none.
    pub fn with_open_targets(self) -> Order {
        Order { leaves_targets_open: true, ..self.with_targets(&[]) }
    }

    /// Adds up to [`MAX_PAYLOAD`] bytes for the server's closure, such as an aim point.
    pub fn with_payload(self, payload: impl Into<Vec<u8>>) -> Order {
        Order { payload: payload.into(), ..self }
    }

    /// What is asked for. Its `target` is the first of [`targets`](Self::targets).
    pub fn request(&self) -> Request {
        self.request
    }

    /// All its targets.
    pub fn targets(&self) -> impl Iterator<Item = Entity> + '_ {
        self.request.target().into_iter().chain(self.more_targets.iter().copied())
    }

    /// Whether the client has left it to the server to choose the targets.
    pub fn has_open_targets(&self) -> bool {
        self.leaves_targets_open
    }

    /// The client's bytes, which may be anything.
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// Replaces its targets. Those that the server chooses need not be relevant to the client, and may be as many as
    /// [`World::use_ability_on`](modstack::World::use_ability_on) takes.
    pub fn set_targets(&mut self, targets: &[Entity]) {
        (self.request, self.more_targets) = match self.request.aimed_at(targets.first().copied()) {
            Some(request) => (request, targets.iter().skip(1).copied().collect()),
            None => (self.request, targets.to_vec()),
        };
    }

    /// On the server, gives a use of an ability the `context` that its events and cues carry. A client's is not sent.
    pub fn set_context(&mut self, context: u64) {
        self.context = context;
    }

    /// Whether a client may make it.
    pub(crate) fn check(&self, target_limit: usize) -> Result<(), Refusal> {
        let count = self.targets().count();
        if self.payload.len() > MAX_PAYLOAD || count > target_limit.min(MAX_TARGETS) {
            return Err(Refusal::Rules(ErrorKind::Capacity));
        }
        let is_repeated = |(place, target)| self.targets().take(place).any(|earlier| earlier == target);
        let is_sound = (self.more_targets.is_empty() || self.request.target().is_some())
            && (!self.leaves_targets_open || count == 0 && self.request.aimed_at(None).is_some())
            && !self.targets().enumerate().any(is_repeated);
        if is_sound { Ok(()) } else { Err(Refusal::Rules(ErrorKind::Invalid)) }
    }

    /// What the server carries out, if it is not the game's own.
    pub(crate) fn command(&self) -> Result<Option<Command>, Refusal> {
        match self.request {
            Request::UseAbility { target: None, .. } if self.leaves_targets_open => {
                Err(Refusal::Rules(ErrorKind::MissingTarget))
            }
            Request::UseAbility { entity: user, ability, .. }
                if self.context != 0 || !self.more_targets.is_empty() =>
            {
                let (targets, context) = (self.targets().collect(), self.context);
                Ok(Some(Command::UseAbilityOn { user, ability, targets, context }))
            }
            request => Ok(request.command()),
        }
    }
}
