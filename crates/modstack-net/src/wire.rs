//! The packets and the messages inside them, encoded with postcard.

use modstack::replica::{Fact, LogEntry};
use modstack::{Entity, Num};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::layers::LayerList;
use crate::stream::Frame;
use crate::{NetError, Order, Refusal};

/// The version of the wire format. A server refuses clients of any other.
pub const PROTOCOL_VERSION: u32 = 2;

/// No packet is longer than this many bytes, so each fits one UDP datagram inside a transport's own.
pub const MAX_PACKET: usize = 1150;

/// The most bytes of content that a server can [offer](crate::Authority::offer_content).
pub const MAX_CONTENT: usize = 1 << 23;

/// The most requests that may be unanswered at once.
pub(crate) const OPEN_REQUESTS: usize = 64;

/// What two sides must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub version: u32,
    pub fingerprint: u64,
}

impl Terms {
    pub fn of(rules: &modstack::Rules) -> Terms {
        Terms { version: PROTOCOL_VERSION, fingerprint: rules.fingerprint() }
    }

    pub fn agree(server: Terms, client: Terms) -> Result<(), NetError> {
        if server.version != client.version {
            return Err(NetError::Version { server: server.version, client: client.version });
        }
        if server.fingerprint != client.fingerprint {
            return Err(NetError::Rules { server: server.fingerprint, client: client.fingerprint });
        }
        Ok(())
    }
}

/// `Hello` stays as it is in every version, so that any two can tell that they differ.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToServer {
    Hello {
        terms: Terms,
        nonce: [u8; 4],
    },
    /// `clock` is the game time that has passed on the client, and `patches` counts the server's [`Patch`]es up to
    /// the latest whose rules it has.
    Data {
        session: u32,
        patches: u32,
        clock: Num,
        frame: Frame,
    },
    /// The hello of a client whose content has several layers.
    HelloWithLayers {
        terms: Terms,
        nonce: [u8; 4],
        layers: LayerList,
    },
}

/// `Refused` stays as it is in every version.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToClient {
    Refused {
        terms: Terms,
    },
    /// The nonce and the session keep the packets of an earlier connection out of this one.
    Welcome {
        nonce: [u8; 4],
        session: u32,
    },
    Data {
        session: u32,
        frame: Frame,
    },
    /// The refusal of a server whose content has several layers.
    RefusedWithLayers {
        terms: Terms,
        layers: LayerList,
    },
}

/// A client's message: a request, and the server's time at which it was predicted to happen.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Timed {
    pub at: Num,
    pub order: Order,
}

/// A server's message.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    Update(Update),
    Patch(Patch),
}

/// The rules that the next update is under. None comes until the client says that it has them.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Patch {
    pub fingerprint: u64,
    pub layers: LayerList,
    pub content: Option<Vec<u8>>,
}

/// What has changed since the update before. Answers travel with what they did.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Update {
    pub now: Num,
    /// What to add to the client's clock for a time that a request sent now can still meet.
    pub offset: Option<Num>,
    /// For the oldest open requests, in order.
    pub answers: Vec<Option<Refusal>>,
    /// Each entity's index, as the step from the one before, and its changes.
    pub entities: Vec<(u32, Vec<Fact>)>,
    pub cues: Vec<Cue>,
    pub log: Vec<LogEntry>,
}

impl Update {
    pub fn is_empty(&self) -> bool {
        let Update { now: _, offset, answers, entities, cues, log } = self;
        offset.is_none() && answers.is_empty() && entities.is_empty() && cues.is_empty() && log.is_empty()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Cue {
    pub tag: u32,
    pub target: Entity,
    pub source: Option<Entity>,
    pub amount: Num,
    pub context: u64,
    /// The place in `answers` of the request that fired it.
    pub answer: Option<u32>,
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every wire type has a known length")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, NetError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(NetError::Malformed),
    }
}

pub(crate) fn decode_packet<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, NetError> {
    if bytes.len() > MAX_PACKET { Err(NetError::Oversized) } else { decode(bytes) }
}
