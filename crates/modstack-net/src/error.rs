//! What can go wrong with a connection.

use std::fmt;

/// Why a packet was ignored, or a connection cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is the value of the side that it names")]
pub enum NetError {
    /// The two sides speak different versions of the protocol. Nothing more will pass between them.
    Version { server: u32, client: u32 },
    /// The two sides have rules with different fingerprints. Nothing more will pass between them.
    Rules { server: u64, client: u64 },
    /// The packet is not one that this protocol sends.
    Malformed,
    /// The packet is longer than [`MAX_PACKET`](crate::MAX_PACKET).
    Oversized,
    /// The client has sent more packets since the last [`send`](crate::Authority::send) than any real one does.
    Flooding,
    /// No client of that id is [connected](crate::Authority::connect).
    UnknownClient,
    /// The content to offer is longer than [`MAX_CONTENT`](crate::MAX_CONTENT).
    ContentTooLong,
}

impl fmt::Display for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NetError::Version { server, client } => {
                write!(
                    f,
                    "the server speaks protocol version {server} and the client {client}; update the older"
                )
            }
            NetError::Rules { server, client } => write!(
                f,
                "the server's rules have the fingerprint {server:016x} and the client's {client:016x}; load the same content on both"
            ),
            NetError::Malformed => f.write_str("the packet is damaged, or not of this protocol"),
            NetError::Oversized => write!(f, "the packet is longer than {} bytes", crate::MAX_PACKET),
            NetError::Flooding => f.write_str("the client sends packets faster than the server accepts them"),
            NetError::ContentTooLong => {
                write!(f, "the content to offer is longer than {} bytes", crate::MAX_CONTENT)
            }
            NetError::UnknownClient => f.write_str("no such client; call `Authority::connect` first"),
        }
    }
}

impl std::error::Error for NetError {}
