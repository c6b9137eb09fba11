//! The client's end of the connection.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use modstack::{Num, Rules};

use crate::NetError;
use crate::layers::{LayerList, TRIES_WITH_LAYERS};
use crate::stream::{Manner, Stream};
use crate::wire::{self, Terms, Timed, ToClient, ToServer, Update};

/// Requests are small and late ones are mispredicted, so they are repeated even on a clean link.
const MANNER: Manner = Manner { copies: [3, 4], longest_incoming: 1 << 24 };
const BETWEEN_GREETINGS: Duration = Duration::from_millis(100);
/// An idle client still reports its clock this often.
const BETWEEN_HEARTBEATS: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Connection {
    terms: Terms,
    pub layers: LayerList,
    /// What the server has said in refusing.
    pub server_layers: LayerList,
    greetings: u32,
    nonce: [u8; 4],
    session: Option<u32>,
    pub has_update: bool,
    silence: Duration,
    stream: Stream,
}

impl Connection {
    pub fn new(rules: &Rules) -> Connection {
        // It need only differ from the last connection's. Secrecy is the transport's job.
        let nonce = (RandomState::new().hash_one(()) as u32).to_le_bytes();
        Connection {
            terms: Terms::of(rules),
            layers: LayerList::of(rules),
            server_layers: LayerList::default(),
            greetings: 0,
            nonce,
            session: None,
            has_update: false,
            silence: Duration::MAX,
            stream: Stream::new(MANNER),
        }
    }

    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        match wire::decode_packet(packet)? {
            ToClient::Refused { terms } => Terms::agree(terms, self.terms)?,
            ToClient::RefusedWithLayers { terms, layers } => {
                self.server_layers = layers;
                Terms::agree(terms, self.terms)?
            }
            ToClient::Welcome { nonce, session } if nonce == self.nonce && self.session.is_none() => {
                (self.session, self.silence) = (Some(session), Duration::MAX);
            }
            ToClient::Data { session, frame } if Some(session) == self.session => {
                self.stream.receive(frame)?
            }
            ToClient::Welcome { .. } | ToClient::Data { .. } => {}
        }
        Ok(())
    }

    pub fn next_update(&mut self) -> Result<Option<Update>, NetError> {
        let message = self.stream.pop()?;
        self.has_update |= message.is_some();
        message.map(|message| wire::decode(&message)).transpose()
    }

    pub fn request(&mut self, timed: &Timed) {
        self.stream.push(&wire::encode(timed));
    }

    fn greet(&mut self) -> Vec<ToServer> {
        let (terms, nonce, is_plain) = (self.terms, self.nonce, self.layers.is_empty());
        self.greetings = self.greetings.saturating_add(1);
        let layered =
            (!is_plain).then(|| ToServer::HelloWithLayers { terms, nonce, layers: self.layers.clone() });
        let plain =
            (is_plain || self.greetings > TRIES_WITH_LAYERS).then_some(ToServer::Hello { terms, nonce });
        layered.into_iter().chain(plain).collect()
    }

    pub fn packets(&mut self, elapsed: Duration, clock: Num) -> Vec<ToServer> {
        self.silence = self.silence.saturating_add(elapsed);
        let must_speak = self.silence >= if self.has_update { BETWEEN_HEARTBEATS } else { BETWEEN_GREETINGS };
        let packets: Vec<_> = match self.session {
            None if must_speak => self.greet(),
            None => Vec::new(),
            Some(session) => {
                let frames = self.stream.frames(elapsed, must_speak);
                frames.into_iter().map(|frame| ToServer::Data { session, clock, frame }).collect()
            }
        };
        if !packets.is_empty() {
            self.silence = Duration::ZERO;
        }
        packets
    }
}
