//! The client's end of the connection.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use modstack::{Num, Rules};

use crate::NetError;
use crate::layers::{LayerList, TRIES_WITH_LAYERS};
use crate::stream::{Stream, StreamOptions};
use crate::wire::{self, Message, Terms, Timed, ToClient, ToServer};

/// Requests are small and late ones are mispredicted, so they are repeated even on a clean link.
const STREAM: StreamOptions = StreamOptions { copies: [3, 4], longest_incoming: 1 << 24 };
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
    patches_heard: u32,
    patches_taken: u32,
    /// Whether the server may be waiting to hear from it.
    is_awaited: bool,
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
            patches_heard: 0,
            patches_taken: 0,
            is_awaited: true,
            silence: Duration::MAX,
            stream: Stream::new(STREAM),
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

    pub fn next_message(&mut self) -> Result<Option<Message>, NetError> {
        let message = self.stream.pop()?.map(|message| wire::decode(&message)).transpose()?;
        match message {
            Some(Message::Update(_)) => (self.has_update, self.is_awaited) = (true, false),
            Some(Message::Patch(_)) => self.patches_heard = self.patches_heard.wrapping_add(1),
            None => {}
        }
        Ok(message)
    }

    /// Tells the server that it has the rules of the latest patch.
    pub fn take_patch(&mut self, rules: &Rules) {
        (self.terms, self.layers) = (Terms::of(rules), LayerList::of(rules));
        (self.patches_taken, self.is_awaited, self.silence) = (self.patches_heard, true, Duration::MAX);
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
        let must_speak = self.silence >= if self.is_awaited { BETWEEN_GREETINGS } else { BETWEEN_HEARTBEATS };
        let packets: Vec<_> = match self.session {
            None if must_speak => self.greet(),
            None => Vec::new(),
            Some(session) => {
                let (frames, patches) = (self.stream.frames(elapsed, must_speak), self.patches_taken);
                frames.into_iter().map(|frame| ToServer::Data { session, patches, clock, frame }).collect()
            }
        };
        if !packets.is_empty() {
            self.silence = Duration::ZERO;
        }
        packets
    }
}
