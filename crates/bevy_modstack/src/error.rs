//! Why a call on Bevy entities failed.

use std::fmt;

use bevy_ecs::entity::Entity;
use modstack::ErrorKind;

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
}

impl StatsError {
    /// The reason, to match on. An entity that is no actor is [`Stale`](ErrorKind::Stale).
    pub fn kind(&self) -> ErrorKind {
        match self {
            StatsError::NotAnActor(_) => ErrorKind::Stale,
            StatsError::Taken(_) => ErrorKind::Invalid,
            StatsError::Engine(error) => error.kind(),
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
        }
    }
}

impl std::error::Error for StatsError {}
