//! The frame around stored bytes: `MODSTACK`, a letter for the sort, the format as two bytes, the body in
//! postcard's encoding, and an XXH3 checksum of all that. Numbers in the frame are little-endian.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::Result;
use crate::{Error, ErrorKind, limits};

const MAGIC: &[u8; 8] = b"MODSTACK";
const FORMAT: u16 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Sort {
    World = b'W',
    Entity = b'E',
    Replay = b'R',
}

impl Sort {
    fn noun(self) -> &'static str {
        match self {
            Sort::World => "a save",
            Sort::Entity => "an exported entity",
            Sort::Replay => "a replay",
        }
    }
}

pub(super) fn seal(sort: Sort, body: &impl Serialize) -> Vec<u8> {
    let header = [&MAGIC[..], &[sort as u8], &FORMAT.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(body, header).expect("the records hold only what postcard can write");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub(super) fn open<T: DeserializeOwned>(sort: Sort, bytes: &[u8]) -> Result<T> {
    let noun = sort.noun();
    let corrupt = |message| Error::text(ErrorKind::Corrupt, message);
    if bytes.len() > limits::SAVE_BYTES {
        return Err(Error::new(ErrorKind::Capacity, "there are more bytes than `limits::SAVE_BYTES`"));
    }
    let damaged = || corrupt(format!("{noun} is truncated or damaged: its checksum does not match"));
    let after_magic = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| corrupt(format!("these bytes are not {noun} of modstack's")))?;
    let (&[letter, low, high], rest) = after_magic.split_first_chunk().ok_or_else(damaged)?;
    let (body, &checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
    if xxh3_64(&bytes[..bytes.len() - checksum.len()]) != u64::from_le_bytes(checksum) {
        return Err(damaged());
    }
    if letter != sort as u8 {
        let found = [Sort::World, Sort::Entity, Sort::Replay].into_iter().find(|&sort| sort as u8 == letter);
        return Err(corrupt(format!(
            "these bytes are {}, not {noun}",
            found.map_or("something else", Sort::noun)
        )));
    }
    match (u16::from_le_bytes([low, high]), postcard::take_from_bytes(body)) {
        (FORMAT, Ok((value, []))) => Ok(value),
        (FORMAT, _) => Err(corrupt(format!("{noun} is damaged: its records cannot be read"))),
        (format, _) => Err(corrupt(format!(
            "{noun} has format {format}; this release reads format {FORMAT}, so update modstack"
        ))),
    }
}
