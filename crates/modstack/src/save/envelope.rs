//! The frame around stored bytes: `MODSTACK`, a letter for the sort, the format as two bytes, the body in
//! postcard's encoding, its [sections](super::sections), and an XXH3 checksum of all that. Numbers in the frame are
//! little-endian. Format 1 has the same body and no sections.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::format::Image;
use super::sections::{Sections, Unreadable};
use crate::error::Result;
use crate::{Error, ErrorKind, limits};

const MAGIC: &[u8; 8] = b"MODSTACK";
const FORMAT: u16 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Sort {
    World = b'W',
    Entity = b'E',
    Replay = b'R',
    Item = b'I',
}

impl Sort {
    fn noun(self) -> &'static str {
        match self {
            Sort::World => "a save",
            Sort::Entity => "an exported entity",
            Sort::Replay => "a replay",
            Sort::Item => "an exported item",
        }
    }
}

impl Image {
    pub(super) fn seal(&self, sort: Sort) -> Vec<u8> {
        seal(sort, self, &self.sections)
    }

    pub(super) fn open(sort: Sort, bytes: &[u8]) -> Result<Image> {
        open(sort, bytes).map(|(records, sections)| Image { sections, ..records })
    }
}

pub(super) fn seal(sort: Sort, body: &impl Serialize, sections: &Sections) -> Vec<u8> {
    let header = [&MAGIC[..], &[sort as u8], &FORMAT.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(body, header)
        .and_then(|bytes| sections.append_to(bytes))
        .expect("the records hold only what postcard can write");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub(super) fn starts_as(sort: Sort, bytes: &[u8]) -> bool {
    bytes.strip_prefix(MAGIC).and_then(<[u8]>::first) == Some(&(sort as u8))
}

pub(super) fn open<T: DeserializeOwned>(sort: Sort, bytes: &[u8]) -> Result<(T, Sections)> {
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
        let found = [Sort::World, Sort::Entity, Sort::Replay, Sort::Item]
            .into_iter()
            .find(|&sort| sort as u8 == letter);
        return Err(corrupt(format!(
            "these bytes are {}, not {noun}",
            found.map_or("something else", Sort::noun)
        )));
    }
    let unreadable = || corrupt(format!("{noun} is damaged: its records cannot be read"));
    match (u16::from_le_bytes([low, high]), postcard::take_from_bytes(body)) {
        (1, Ok((value, []))) => Ok((value, Sections::default())),
        (FORMAT, Ok((value, rest))) => match Sections::read(rest) {
            Ok(sections) => Ok((value, sections)),
            Err(Unreadable::Damaged) => Err(unreadable()),
            Err(Unreadable::Unknown(tag)) => Err(corrupt(format!(
                "{noun} holds state that this release does not know (section {tag}), so update modstack"
            ))),
        },
        (1 | FORMAT, _) => Err(unreadable()),
        (format, _) => Err(corrupt(format!(
            "{noun} has format {format}; this release reads formats up to {FORMAT}, so update modstack"
        ))),
    }
}
