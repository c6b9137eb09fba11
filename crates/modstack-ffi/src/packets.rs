//! The packets that an authority or a replica has made, until the caller takes them.

use std::collections::VecDeque;

/// A packet for the game's transport, of at most 1,150 bytes. It may be lost, repeated or reordered.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Packet {
    /// From an authority, who is to get it.
    pub client: u64,
    /// Valid until the next packet is taken from the same object.
    pub bytes: *const u8,
    /// 0 if there are no more.
    pub length: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    waiting: VecDeque<(u64, Vec<u8>)>,
    taken: Vec<u8>,
}

impl Outbox {
    /// Those that were not taken count as lost, which bounds the memory.
    pub fn refill(&mut self) -> impl FnMut(u64, Vec<u8>) {
        self.waiting.clear();
        |client, packet| self.waiting.push_back((client, packet))
    }

    pub fn take(&mut self) -> Packet {
        let client;
        (client, self.taken) = self.waiting.pop_front().unwrap_or_default();
        Packet { client, bytes: self.taken.as_ptr(), length: self.taken.len() }
    }
}
