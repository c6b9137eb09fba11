//! The server's end of one connection.

use std::time::Duration;

use modstack::{Event, Num, Rules};

use super::Settings;
use super::inbox::Inbox;
use super::interest::{Captures, Interest};
use super::lead::Lead;
use crate::NetError;
use crate::layers::{LayerDifference, LayerList, TRIES_WITH_LAYERS};
use crate::stream::{Manner, Stream};
use crate::wire::{self, Cue, Terms, ToClient, ToServer, Update};

const MANNER: Manner = Manner { copies: [1, 3], longest_incoming: 64 };
const PACKETS_BETWEEN_SENDS: u32 = 256;
/// Cues are decoration, so those that a slow client has no room for are dropped.
const CUES_PER_UPDATE: usize = 1024;

#[derive(Debug)]
pub(super) struct Peer {
    pub interest: Interest,
    pub inbox: Inbox,
    session: u32,
    /// What the client said in its hello.
    terms: Option<Terms>,
    layers: LayerList,
    refusals: u32,
    is_welcomed: bool,
    /// The nonce of a hello that has yet to be answered.
    hello: Option<[u8; 4]>,
    packets: u32,
    stream: Stream,
    lead: Lead,
    cues: Vec<Cue>,
}

impl Peer {
    pub fn new(session: u32, interest: Interest) -> Peer {
        Peer {
            interest,
            inbox: Inbox::default(),
            session,
            terms: None,
            layers: LayerList::default(),
            refusals: 0,
            is_welcomed: false,
            hello: None,
            packets: 0,
            stream: Stream::new(MANNER),
            lead: Lead::default(),
            cues: Vec::new(),
        }
    }

    pub fn receive(&mut self, packet: &[u8], server: Terms, now: Num) -> Result<(), NetError> {
        if self.packets == PACKETS_BETWEEN_SENDS {
            return Err(NetError::Flooding);
        }
        self.packets += 1;
        match wire::decode_packet(packet)? {
            ToServer::Hello { .. } | ToServer::HelloWithLayers { .. } if self.is_welcomed => Ok(()),
            ToServer::HelloWithLayers { terms, nonce, layers } => {
                (self.terms, self.hello, self.layers) = (Some(terms), Some(nonce), layers);
                Terms::agree(server, terms)
            }
            ToServer::Hello { terms, nonce } => {
                (self.terms, self.hello) = (Some(terms), Some(nonce));
                Terms::agree(server, terms)
            }
            ToServer::Data { session, clock, frame } => {
                let Some(terms) = self.terms.filter(|_| session == self.session) else { return Ok(()) };
                Terms::agree(server, terms)?;
                self.stream.receive(frame)?;
                self.is_welcomed = true;
                self.lead.observe(clock, now);
                Ok(())
            }
        }
    }

    /// The server's time has gone back, to a snapshot or a save.
    pub fn go_back(&mut self, by: Num) {
        self.lead.go_back(by);
        self.inbox.go_back(by);
    }

    pub fn admit_requests(&mut self, server: Terms, now: Num, settings: &Settings) {
        while self.terms == Some(server)
            && self.inbox.has_room()
            && let Ok(Some(message)) = self.stream.pop()
        {
            self.inbox.admit(&message, now, settings);
        }
    }

    /// `answer` is the place of this client's request, if that raised the event.
    pub fn note(&mut self, server: Terms, event: &Event, answer: Option<u32>) {
        if let Event::CueFired { cue, entity: target, source, amount, context, .. } = *event
            && self.is_welcomed
            && self.terms == Some(server)
            && self.cues.len() < CUES_PER_UPDATE
            && self.interest.sees(target)
        {
            let source = source.filter(|&source| self.interest.sees(source));
            self.cues.push(Cue { tag: cue.index(), target, source, amount, context, answer });
        }
    }

    /// Queues what has changed, unless the client is too far behind. Then changes merge until it has caught up.
    pub fn update(&mut self, server: Terms, now: Num, captures: &mut Captures<'_>, settings: &Settings) {
        if !self.is_welcomed || self.terms != Some(server) || !self.stream.has_room() {
            return;
        }
        let update = Update {
            now,
            offset: self.lead.take_news(settings.margin),
            answers: std::mem::take(&mut self.inbox.answers),
            entities: self.interest.take_changes(captures),
            cues: std::mem::take(&mut self.cues),
        };
        if update.offset.is_some()
            || !update.answers.is_empty()
            || !update.entities.is_empty()
            || !update.cues.is_empty()
        {
            self.stream.push(&wire::encode(&update));
        }
    }

    pub fn layer_differences(&self, rules: &Rules) -> Vec<LayerDifference> {
        match self.terms.map(|terms| Terms::agree(Terms::of(rules), terms)) {
            Some(Err(NetError::Rules { .. })) => LayerList::differences(&LayerList::of(rules), &self.layers),
            _ => Vec::new(),
        }
    }

    fn refuse(&mut self, client: Terms, rules: &Rules) -> Vec<ToClient> {
        let (terms, layers) = (Terms::of(rules), LayerList::of(rules));
        let is_plain = layers.is_empty() || terms.version != client.version;
        self.refusals = self.refusals.saturating_add(1);
        let plain = (is_plain || self.refusals > TRIES_WITH_LAYERS).then_some(ToClient::Refused { terms });
        (!is_plain)
            .then_some(ToClient::RefusedWithLayers { terms, layers })
            .into_iter()
            .chain(plain)
            .collect()
    }

    pub fn packets(&mut self, rules: &Rules, elapsed: Duration) -> Vec<ToClient> {
        let server = Terms::of(rules);
        let (has_heard, session) = (std::mem::take(&mut self.packets) > 0, self.session);
        match (self.terms, self.hello.take()) {
            (Some(terms), _) if terms != server => {
                if has_heard {
                    self.refuse(terms, rules)
                } else {
                    Vec::new()
                }
            }
            (_, Some(nonce)) if !self.is_welcomed => vec![ToClient::Welcome { nonce, session }],
            _ => self
                .stream
                .frames(elapsed, false)
                .into_iter()
                .map(|frame| ToClient::Data { session, frame })
                .collect(),
        }
    }
}
