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
mod results;
mod tables;
mod value;

pub use calls::{Call, Context, calls};
pub use content::content_as_toml;
pub use error::Error;
pub use events::event_as_value;
pub use tables::names;
pub use value::{Handle, Value};
