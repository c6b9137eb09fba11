//! The server's end of one connection.

use std::time::Duration;

use modstack::replica::{LogEntry, Passage, Sight};
use modstack::{Event, Num, Rules};

use super::Settings;
use super::inbox::Inbox;
use super::interest::{FactCache, Interest};
use super::lead::Lead;
use crate::NetError;
use crate::layers::{LayerDifference, LayerList, TRIES_WITH_LAYERS};
use crate::stream::{Stream, StreamOptions};
use crate::wire::{self, Cue, Message, Patch, Terms, ToClient, ToServer, Update};

/// An order with all its targets and its payload fits.
const STREAM: StreamOptions = StreamOptions { copies: [1, 3], longest_incoming: 512 };
const PACKETS_BETWEEN_SENDS: u32 = 256;
/// Cues and lines of the log are decoration, so those that a slow client has no room for are dropped.
const CUES_PER_UPDATE: usize = 1024;

#[derive(Debug)]
pub(super) struct Peer {
    pub interest: Interest,
    pub inbox: Inbox,
    session: u32,
    /// What the client said in its hello, or has been told in a patch since.
    terms: Option<Terms>,
    takes_patches: bool,
    patches_sent: u32,
    patches_taken: u32,
    /// Whether it has had no update since its latest patch.
    is_after_patch: bool,
    /// The time in its latest update.
    told_time: Num,
    layers: LayerList,
    refusals: u32,
    is_welcomed: bool,
    /// The nonce of a hello that has yet to be answered.
    hello: Option<[u8; 4]>,
    packets: u32,
    stream: Stream,
    lead: Lead,
    cues: Vec<Cue>,
    log: Vec<LogEntry>,
}

impl Peer {
    pub fn new(session: u32, interest: Interest, settings: &Settings) -> Peer {
        Peer {
            interest,
            inbox: Inbox::default(),
            session,
            terms: None,
            takes_patches: settings.patches_clients,
            patches_sent: 0,
            patches_taken: 0,
            is_after_patch: false,
            told_time: Num::ZERO,
            layers: LayerList::default(),
            refusals: 0,
            is_welcomed: false,
            hello: None,
            packets: 0,
            stream: Stream::new(STREAM),
            lead: Lead::default(),
            cues: Vec::new(),
            log: Vec::new(),
        }
    }

    /// Whether a client with these terms may stay.
    fn accept(&self, server: Terms, client: Terms) -> Result<(), NetError> {
        match Terms::agree(server, client) {
            Err(NetError::Rules { .. }) if self.takes_patches => Ok(()),
            outcome => outcome,
        }
    }

    /// Whether it has the server's rules, and so can be told of the world.
    fn is_in_step(&self, server: Terms) -> bool {
        self.is_welcomed && self.terms == Some(server) && self.patches_taken == self.patches_sent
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
                self.accept(server, terms)
            }
            ToServer::Hello { terms, nonce } => {
                (self.terms, self.hello) = (Some(terms), Some(nonce));
                self.accept(server, terms)
            }
            ToServer::Data { session, patches, clock, frame } => {
                let Some(terms) = self.terms.filter(|_| session == self.session) else { return Ok(()) };
                self.accept(server, terms)?;
                if patches > self.patches_sent {
                    return Err(NetError::Malformed);
                }
                self.stream.receive(frame)?;
                self.patches_taken = self.patches_taken.max(patches);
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
        while self.terms.is_some_and(|terms| self.accept(server, terms).is_ok())
            && self.inbox.has_room()
            && let Ok(Some(message)) = self.stream.pop()
        {
            self.inbox.admit(&message, now, settings);
        }
    }

    /// `answer` is the place of this client's request, if that raised the event.
    pub fn note(&mut self, server: Terms, event: &Event, answer: Option<u32>) {
        if let Event::CueFired { cue, entity: target, source, amount, context, .. } = *event
            && self.is_in_step(server)
            && self.cues.len() < CUES_PER_UPDATE
            && self.interest.sees(target)
        {
            let source = source.filter(|&source| self.interest.sees(source));
            self.cues.push(Cue { tag: cue.index(), target, source, amount, context, answer });
        }
    }

    pub fn note_passage(&mut self, sight: &Sight, passage: &Passage) {
        if self.is_in_step(Terms::of(sight.rules()))
            && self.log.len() < CUES_PER_UPDATE
            && let Some(standpoint) = self.interest.standpoint(passage.target, passage.source)
        {
            self.log.extend(sight.log_entry(passage, standpoint));
        }
    }

    /// Tells a client that has other rules of the server's, if it is to stay.
    pub fn patch(&mut self, rules: &Rules, content: Option<&[u8]>) {
        let server = Terms::of(rules);
        if self.takes_patches && self.is_welcomed && self.terms != Some(server) && self.stream.has_room() {
            let (layers, content) = (LayerList::of(rules), content.map(<[u8]>::to_vec));
            let patch = Patch { fingerprint: server.fingerprint, layers, content };
            self.stream.push(&wire::encode(&Message::Patch(patch)));
            (self.terms, self.patches_sent, self.is_after_patch) =
                (Some(server), self.patches_sent + 1, true);
            (self.cues, self.log) = Default::default();
        }
    }

    /// Queues what has changed, unless the client is too far behind. Then changes merge until it has caught up.
    pub fn update(&mut self, server: Terms, now: Num, cache: &mut FactCache<'_>, settings: &Settings) {
        if !self.is_in_step(server) || !self.stream.has_room() {
            return;
        }
        let is_after_patch = std::mem::take(&mut self.is_after_patch);
        let update = Update {
            now,
            offset: self.lead.take_news(settings.margin),
            answers: std::mem::take(&mut self.inbox.answers),
            entities: self.interest.take_changes(cache, is_after_patch),
            cues: std::mem::take(&mut self.cues),
            log: std::mem::take(&mut self.log),
        };
        // With no margin the client runs no clock of its own ahead, so a step of time is news.
        let has_stepped = settings.margin == Num::ZERO && now != self.told_time;
        if is_after_patch || has_stepped || !update.is_empty() {
            self.told_time = now;
            self.stream.push(&wire::encode(&Message::Update(update)));
        }
    }

    pub fn layer_differences(&self, rules: &Rules) -> Vec<LayerDifference> {
        match self.terms.map(|terms| self.accept(Terms::of(rules), terms)) {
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
            (Some(terms), _) if self.accept(server, terms).is_err() => {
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
