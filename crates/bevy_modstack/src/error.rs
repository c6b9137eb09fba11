//! Why a call on Bevy entities failed.

use std::fmt;

use bevy_ecs::entity::Entity;
use modstack::ErrorKind;
use modstack_net::{NetError, Refusal};

/// A refused call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum StatsError {
    /// The entity has despawned or has no [`Actor`](crate::Actor), or its actor could not be spawned.
    NotAnActor(Entity),
    /// The modstack entity is tied to this Bevy entity already.
    Taken(Entity),
    /// The engine refused.
    Engine(modstack::Error),
    /// A client asked for what only the server can do or read.
    OnlyOnServer,
    /// A call about clients was made on no server, or while it decides on an order.
    NoAuthority,
    /// Only a client makes requests.
    OnlyOnClient,
    /// This client is not told of that.
    NotTold,
    /// A client's request was refused, by the server or ahead of it.
    Request(Refusal),
    /// The authority refused.
    Net(NetError),
}

impl StatsError {
    /// The reason, to match on. An entity that is no actor is [`Stale`](ErrorKind::Stale).
    pub fn kind(&self) -> ErrorKind {
        match self {
            StatsError::NotAnActor(_) | StatsError::Request(Refusal::UnknownTarget) => ErrorKind::Stale,
            StatsError::Engine(error) => error.kind(),
            StatsError::Request(Refusal::Rules(kind)) => *kind,
            StatsError::Request(Refusal::Vetoed(_)) => ErrorKind::Requirement,
            StatsError::Request(Refusal::RateLimited) => ErrorKind::Capacity,
            _ => ErrorKind::Invalid,
        }
    }

    /// Whether this happens in a sound game, as a cooldown or a target that has just died does.
    pub(crate) fn is_part_of_play(&self) -> bool {
        self.kind().is_by_the_rules() || self.kind() == ErrorKind::Stale
    }
}

impl From<modstack::Error> for StatsError {
    fn from(error: modstack::Error) -> Self {
        StatsError::Engine(error)
    }
}

impl fmt::Display for StatsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StatsError::NotAnActor(entity) => {
                write!(f, "entity {entity} has despawned, or has no working `Actor`")
            }
            StatsError::Taken(entity) => {
                write!(f, "the modstack entity is the actor of entity {entity} already")
            }
            StatsError::Engine(error) => error.fmt(f),
            StatsError::OnlyOnServer => f.write_str("only the server can do that"),
            StatsError::NoAuthority => {
                f.write_str("that needs `ModstackServerPlugin`, and cannot be done in its `decide`")
            }
            StatsError::OnlyOnClient => f.write_str("only a client can do that; add `ModstackClientPlugin`"),
            StatsError::NotTold => {
                f.write_str("this client is not told of that; see `replicate` and who controls the entity")
            }
            StatsError::Request(refusal) => refusal.fmt(f),
            StatsError::Net(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for StatsError {}
