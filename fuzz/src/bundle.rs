//! Several files as one input. A line `--- NAME` starts each.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub type File<'a> = (String, &'a [u8]);

/// The pieces of `bytes` between each `mark`.
pub fn split<'a>(bytes: &'a [u8], mark: &[u8]) -> Vec<&'a [u8]> {
    let (mut pieces, mut rest) = (Vec::new(), bytes);
    while let Some(at) = rest.windows(mark.len()).position(|it| it == mark) {
        pieces.push(&rest[..at]);
        rest = &rest[at + mark.len()..];
    }
    pieces.push(rest);
    pieces
}

/// The first line of `bytes`, and the rest.
pub fn heading(bytes: &[u8]) -> (String, &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    (String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned(), parts.next().unwrap_or_default())
}

/// What comes before the first file, and the files.
pub fn files(bytes: &[u8]) -> (&[u8], Vec<File<'_>>) {
    let pieces = split(bytes, b"\n--- ");
    (pieces[0], pieces[1..].iter().map(|piece| heading(piece)).collect())
}

/// An archive with good checksums. It leaves out a second file of one name.
pub fn zipped(files: &[File]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in files {
        if archive.start_file(name, options).is_ok() {
            archive.write_all(bytes).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}
