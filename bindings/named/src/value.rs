//! What goes in and out of a call.

use modstack::{EffectHandle, Entity, ItemHandle, ModifierHandle, Num, PreparedHandle};

/// A value of a dynamic language.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Nothing, or an argument that is left to its default.
    None,
    /// True or false.
    Bool(bool),
    /// A count, a seed or a hash. It serves as a number too.
    Int(i128),
    /// The integer of a host that has no others. It serves as a count, as a number, and as the bits of a handle, a seed
    /// or a context. No call gives one.
    Bits(i64),
    /// A number that has yet to be rounded to six places. No call gives one.
    Float(f64),
    /// An exact number.
    Number(Num),
    /// Text. It serves as a name, and as a number in decimal digits.
    Text(String),
    /// A name from content, or one of the engine's words. No call takes one.
    Name(String),
    /// A save.
    Bytes(Vec<u8>),
    /// Something in a world.
    Handle(Handle),
    /// Values in order.
    List(Vec<Value>),
    /// Many numbers, for the host's packed array. No call takes one.
    Numbers(Vec<Num>),
    /// A dictionary.
    Map(Vec<(String, Value)>),
    /// Something that no call takes, by the name of its type, so that the error can say where it was given.
    Foreign(String),
}

/// A handle of any sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the engine's type of its name")]
pub enum Handle {
    Entity(Entity),
    EffectHandle(EffectHandle),
    ItemHandle(ItemHandle),
    ModifierHandle(ModifierHandle),
    PreparedHandle(PreparedHandle),
}

impl Handle {
    /// The number that stands for it outside the engine.
    pub fn to_bits(self) -> u64 {
        match self {
            Handle::Entity(handle) => handle.to_bits(),
            Handle::EffectHandle(handle) => handle.to_bits(),
            Handle::ItemHandle(handle) => handle.to_bits(),
            Handle::ModifierHandle(handle) => handle.to_bits(),
            Handle::PreparedHandle(handle) => handle.to_bits(),
        }
    }
}

impl Value {
    /// A dictionary of these entries.
    pub fn record<'k>(entries: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
        Value::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// What sort of value it is, for a message.
    pub(crate) fn sort(&self) -> &str {
        match self {
            Value::None => "nothing",
            Value::Bool(_) => "true or false",
            Value::Int(_) | Value::Bits(_) => "a whole number",
            Value::Float(_) | Value::Number(_) => "a decimal number",
            Value::Text(_) | Value::Name(_) => "text",
            Value::Bytes(_) => "bytes",
            Value::Handle(Handle::Entity(_)) => "an `Entity`",
            Value::Handle(Handle::EffectHandle(_)) => "an `EffectHandle`",
            Value::Handle(Handle::ItemHandle(_)) => "an `ItemHandle`",
            Value::Handle(Handle::ModifierHandle(_)) => "a `ModifierHandle`",
            Value::Handle(Handle::PreparedHandle(_)) => "a `PreparedHandle`",
            Value::List(_) | Value::Numbers(_) => "a list",
            Value::Map(_) => "a dictionary",
            Value::Foreign(name) => name,
        }
    }
}
