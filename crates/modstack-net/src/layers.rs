//! Telling two sides whose rules differ which layers of their content are the cause.

use std::fmt;

use modstack::Rules;
use serde::{Deserialize, Serialize};

use crate::MAX_PACKET;

const NAME_BYTES: usize = 64;
/// What a list may take of a packet, beside the terms.
const LIST_BYTES: usize = MAX_PACKET - 64;
/// Version 1 of the protocol cannot read a packet that lists layers. After this many of those, a side sends plain
/// ones as well, so that the other can tell that their versions differ.
pub(crate) const TRIES_WITH_LAYERS: u32 = 10;

/// One way in which the layers of a server's content and a client's differ. It holds the layer's name, up to 64 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerDifference {
    /// The client lacks this layer.
    OnlyOnServer(String),
    /// The server lacks this layer.
    OnlyOnClient(String),
    /// Both have it, and it says different things. First layers are compared whatever their names.
    Changed(String),
    /// Of the layers that both have, this is the server's first that the client has in another place.
    OutOfOrder(String),
    /// A side has more layers than one packet can name, and the last ones were not compared.
    TooMany,
}

/// One side's layers. The default stands for content that has only its first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LayerList {
    /// Each with a hash of what it says.
    layers: Vec<(String, [u8; 4])>,
    is_cut: bool,
}

impl LayerList {
    pub fn of(rules: &Rules) -> LayerList {
        let (mut list, mut size) = (LayerList::default(), 0);
        for (name, &hash) in rules.layers().zip(modstack::replica::layer_hashes(rules)) {
            let name = &name[..name.floor_char_boundary(NAME_BYTES)];
            size += 1 + name.len() + 4;
            list.is_cut = size > LIST_BYTES;
            if list.is_cut {
                break;
            }
            list.layers.push((name.to_owned(), (hash as u32).to_le_bytes()));
        }
        list
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    fn later(&self) -> &[(String, [u8; 4])] {
        self.layers.get(1..).unwrap_or_default()
    }

    fn find(&self, name: &str) -> Option<[u8; 4]> {
        self.later().iter().find(|layer| layer.0 == name).map(|layer| layer.1)
    }

    /// For two sides whose rules are known to differ.
    pub fn differences(server: &LayerList, client: &LayerList) -> Vec<LayerDifference> {
        // The other side's names end up in logs and on screens.
        let shown = |name: &str| name[..name.floor_char_boundary(NAME_BYTES)].replace(char::is_control, " ");
        let mut found = Vec::new();
        if let (Some((name, ours)), Some((_, theirs))) = (server.layers.first(), client.layers.first())
            && ours != theirs
        {
            found.push(LayerDifference::Changed(shown(name)));
        }
        for (name, hash) in server.later() {
            match client.find(name) {
                None if !client.is_cut => found.push(LayerDifference::OnlyOnServer(shown(name))),
                Some(other) if other != *hash => found.push(LayerDifference::Changed(shown(name))),
                _ => {}
            }
        }
        let extra = client.later().iter().filter(|(name, _)| !server.is_cut && server.find(name).is_none());
        found.extend(extra.map(|(name, _)| LayerDifference::OnlyOnClient(shown(name))));
        let [ours, theirs] = [(server, client), (client, server)].map(|(side, other)| {
            side.later().iter().map(|layer| &layer.0).filter(|name| other.find(name).is_some())
        });
        found.extend(
            ours.zip(theirs).find(|(a, b)| a != b).map(|(name, _)| LayerDifference::OutOfOrder(shown(name))),
        );
        found.extend((server.is_cut || client.is_cut).then_some(LayerDifference::TooMany));
        found
    }
}

impl fmt::Display for LayerDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OnlyOnServer(name) => write!(f, "only the server has the layer `{name}`"),
            Self::OnlyOnClient(name) => write!(f, "only the client has the layer `{name}`"),
            Self::Changed(name) => {
                write!(f, "the server and the client have different versions of the layer `{name}`")
            }
            Self::OutOfOrder(name) => {
                write!(f, "the client loads the layer `{name}` later than the server does")
            }
            Self::TooMany => f.write_str("there are too many layers to compare them all"),
        }
    }
}
