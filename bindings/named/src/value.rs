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
    /// A number that has yet to be rounded to six places. No call gives one.
    Float(f64),
    /// An exact number.
    Number(Num),
    /// A name, or other text.
    Text(String),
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

impl Value {
    /// What sort of value it is, for a message.
    pub(crate) fn sort(&self) -> &str {
        match self {
            Value::None => "nothing",
            Value::Bool(_) => "true or false",
            Value::Int(_) => "a whole number",
            Value::Float(_) | Value::Number(_) => "a decimal number",
            Value::Text(_) => "text",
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
