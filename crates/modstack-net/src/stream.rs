//! Messages of any size, each delivered once and in order, over packets that promise nothing.
//!
//! A transport's reliable channel would do that too, but repairs a loss only after a round trip. This one
//! repeats fresh segments in the next few packets, so that a lost request still arrives before it is due.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::NetError;

/// How many segments may be on their way. It bounds what a receiver holds.
const WINDOW: u64 = 64;
/// With the headers of a packet and a segment, this fits [`MAX_PACKET`](crate::MAX_PACKET).
const SEGMENT: usize = 1080;
const SEGMENT_HEADER: usize = 13;
/// 32 full packets stay well below the 60,000 bytes that renet sends in a tick.
const PACKETS_PER_SEND: usize = 32;
/// How long after a loss fresh segments go on being repeated.
const WARINESS: Duration = Duration::from_secs(20);
const SLOWEST_TRIP: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Segment {
    number: u64,
    ends_message: bool,
    bytes: Vec<u8>,
}

/// One packet's worth: what the sender has received, and segments.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    /// All before this segment have been read.
    next: u64,
    /// A bit for each segment from `next` on that has arrived.
    held: u64,
    segments: Vec<Segment>,
}

#[derive(Debug)]
struct Outgoing {
    segment: Segment,
    /// When it was first and last sent.
    sent: Option<(Duration, Duration)>,
    copies: u32,
    has_arrived: bool,
}

/// How one end behaves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StreamOptions {
    /// In how many sends in a row a fresh segment goes out: on a clean link, and on one that loses packets.
    pub copies: [u32; 2],
    pub longest_incoming: usize,
}

#[derive(Debug)]
pub(crate) struct Stream {
    options: StreamOptions,
    now: Duration,
    outgoing: VecDeque<Outgoing>,
    next_out: u64,
    round_trip: Option<Duration>,
    wary_until: Duration,
    incoming: BTreeMap<u64, Segment>,
    next_in: u64,
    partial: Vec<u8>,
    owes_receipt: bool,
}

impl Stream {
    pub fn new(options: StreamOptions) -> Stream {
        Stream {
            options,
            now: Duration::ZERO,
            outgoing: VecDeque::new(),
            next_out: 0,
            round_trip: None,
            wary_until: Duration::ZERO,
            incoming: BTreeMap::new(),
            next_in: 0,
            partial: Vec::new(),
            owes_receipt: false,
        }
    }

    /// Whether another message would go out at once.
    pub fn has_room(&self) -> bool {
        (self.outgoing.len() as u64) < WINDOW
    }

    pub fn push(&mut self, message: &[u8]) {
        let mut chunks = message.chunks(SEGMENT).peekable();
        while let Some(chunk) = chunks.next() {
            let segment = Segment {
                number: self.next_out,
                ends_message: chunks.peek().is_none(),
                bytes: chunk.to_vec(),
            };
            self.outgoing.push_back(Outgoing { segment, sent: None, copies: 0, has_arrived: false });
            self.next_out += 1;
        }
    }

    /// The next whole message. After an error the stream is of no more use.
    pub fn pop(&mut self) -> Result<Option<Vec<u8>>, NetError> {
        while let Some(segment) = self.incoming.remove(&self.next_in) {
            if self.partial.len() + segment.bytes.len() > self.options.longest_incoming {
                return Err(NetError::Oversized);
            }
            (self.next_in, self.owes_receipt) = (self.next_in + 1, true);
            self.partial.extend(segment.bytes);
            if segment.ends_message {
                return Ok(Some(std::mem::take(&mut self.partial)));
            }
        }
        Ok(None)
    }

    /// Takes a frame in. One that is refused changes nothing.
    pub fn receive(&mut self, Frame { next, held, segments }: Frame) -> Result<(), NetError> {
        let longest = self.options.longest_incoming;
        let fits = |segment: &Segment| {
            segment.number < self.next_in + WINDOW
                && (1..=longest).contains(&segment.bytes.len())
                && (segment.ends_message || segment.bytes.len() == SEGMENT)
        };
        if next > self.next_out || !segments.iter().all(fits) {
            return Err(NetError::Malformed);
        }
        for outgoing in self.outgoing.iter_mut().take(WINDOW as usize).filter(|it| !it.has_arrived) {
            let has_arrived = outgoing
                .segment
                .number
                .checked_sub(next)
                .is_none_or(|bit| bit < WINDOW && held >> bit & 1 == 1);
            if let Some((first, _)) = outgoing.sent.filter(|_| has_arrived) {
                outgoing.has_arrived = true;
                // A slow trip may be a repair, so it counts for less than a quick one.
                let trip = (self.now - first).min(SLOWEST_TRIP);
                let usual = self.round_trip.unwrap_or(trip);
                self.round_trip =
                    Some(if trip < usual { (usual * 3 + trip) / 4 } else { (usual * 15 + trip) / 16 });
            }
        }
        while self.outgoing.pop_front_if(|it| it.segment.number < next).is_some() {}
        self.owes_receipt |= !segments.is_empty();
        for segment in segments.into_iter().filter(|segment| segment.number >= self.next_in) {
            self.incoming.entry(segment.number).or_insert(segment);
        }
        Ok(())
    }

    /// The frames to send now that `elapsed` has passed. `must_speak` asks for one even with nothing to say.
    pub fn frames(&mut self, elapsed: Duration, must_speak: bool) -> Vec<Frame> {
        self.now = self.now.saturating_add(elapsed);
        let patience = self
            .round_trip
            .map_or(Duration::from_millis(500), |trip| trip * 5 / 4 + Duration::from_millis(50));
        let copies = self.options.copies[usize::from(self.now < self.wary_until)];
        let held = self.incoming.keys().fold(0, |held, number| held | 1 << (number - self.next_in));
        let frame = || Frame { next: self.next_in, held, segments: Vec::new() };
        let (mut frames, mut room) = (Vec::new(), 0);
        for (place, outgoing) in self.outgoing.iter_mut().take(WINDOW as usize).enumerate() {
            let is_overdue = outgoing.sent.is_some_and(|(_, last)| self.now - last >= patience);
            // The first is sent again even if it has arrived: the receipt that frees it may have been lost.
            let is_due = if outgoing.has_arrived {
                is_overdue && place == 0
            } else {
                is_overdue || outgoing.copies < copies
            };
            if !is_due {
                continue;
            }
            let size = outgoing.segment.bytes.len() + SEGMENT_HEADER;
            if size > room {
                if frames.len() == PACKETS_PER_SEND {
                    break;
                }
                frames.push(frame());
                room = SEGMENT + SEGMENT_HEADER;
            }
            room -= size;
            frames.last_mut().into_iter().for_each(|frame| frame.segments.push(outgoing.segment.clone()));
            outgoing.sent = Some((outgoing.sent.map_or(self.now, |(first, _)| first), self.now));
            outgoing.copies = outgoing.copies.saturating_add(1);
            if is_overdue {
                self.wary_until = self.now.saturating_add(WARINESS);
            }
        }
        if frames.is_empty() && (self.owes_receipt || must_speak) {
            frames.push(frame());
        }
        self.owes_receipt = false;
        frames
    }
}
