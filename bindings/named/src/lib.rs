//! [`modstack`] in names and dictionaries, for bindings to dynamic languages.
//!
//! A binding converts between its host's values and [`Value`], and between its host's errors and [`Error`]. Everything
//! that a world does is then one of the [`calls`].
#![forbid(unsafe_code)]

mod arguments;
mod calls;
mod content;
mod error;
mod events;
#[cfg(feature = "net")]
pub mod net;
mod results;
mod tables;
mod value;

pub use arguments::{Argument, Bytes, Pairs, argument, take};
#[cfg(feature = "net")]
pub use calls::replica_calls;
pub use calls::{Call, Context, calls};
pub use content::content_as_toml;
pub use error::Error;
pub use events::event_as_value;
pub use results::ToValue;
pub use tables::names;
pub use value::{Handle, Value};
