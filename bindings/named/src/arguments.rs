//! From values to what the engine takes.

use modstack::*;

use crate::error::{Error, Result};
use crate::{Handle, Value};

/// What a call can take.
pub trait Argument: Sized {
    /// Reads it, with names looked up in `rules`.
    fn from_value(value: Value, rules: &Rules) -> Result<Self>;

    /// Whether `value` says that there is none.
    fn is_absent(value: &Value) -> bool {
        *value == Value::None
    }
}

/// Takes the argument `name` out of those given. One that is missing counts as [`Value::None`].
pub fn take<T: Argument>(given: &mut Vec<(String, Value)>, name: &str, rules: &Rules) -> Result<T> {
    let place = given.iter().position(|(key, _)| key == name);
    let value = place.map_or(Value::None, |place| given.swap_remove(place).1);
    argument(name, value, rules)
}

/// A list, or one thing that stands for a list of it.
pub struct Several<T>(pub Vec<T>);

/// A dictionary whose keys are names.
pub struct Pairs<K, V>(pub Vec<(K, V)>);

/// A save, or other bytes.
pub struct Bytes(pub Vec<u8>);

impl Argument for Value {
    fn from_value(value: Value, _: &Rules) -> Result<Value> {
        Ok(value)
    }
}

impl Argument for Num {
    fn from_value(value: Value, _: &Rules) -> Result<Num> {
        // By way of text, so that what is out of range is an error and does not saturate.
        match value {
            Value::Number(number) => Ok(number),
            Value::Int(whole) => whole.to_string().parse().map_err(Error::invalid),
            Value::Bits(whole) => whole.to_string().parse().map_err(Error::invalid),
            Value::Text(digits) => digits.parse().map_err(Error::invalid),
            Value::Float(float) => float.to_string().parse().map_err(Error::invalid),
            other => Err(Error::expected("a number", &other)),
        }
    }
}

macro_rules! integers {
    ($($integer:ty: $from_bits:expr),*) => {$(
        impl Argument for $integer {
            fn from_value(value: Value, _: &Rules) -> Result<Self> {
                let whole: i128 = match value {
                    Value::Int(whole) => whole,
                    Value::Bits(bits) => $from_bits(bits).into(),
                    other => return Err(Error::expected("a whole number", &other)),
                };
                let out_of_range = |_| Error::invalid(format!("it must be from {} to {}", Self::MIN, Self::MAX));
                whole.try_into().map_err(out_of_range)
            }
        }
    )*};
}
integers!(i32: i64::from, u32: i64::from, u64: i64::cast_unsigned);

macro_rules! plain {
    ($($type:ty, $wanted:literal: $pattern:pat => $result:expr;)*) => {$(
        impl Argument for $type {
            fn from_value(value: Value, _: &Rules) -> Result<Self> {
                match value {
                    $pattern => Ok($result),
                    other => Err(Error::expected($wanted, &other)),
                }
            }
        }
    )*};
}
plain! {
    bool, "true or false": Value::Bool(flag) => flag;
    String, "text": Value::Text(text) => text;
    Bytes, "bytes": Value::Bytes(bytes) => Bytes(bytes);
}

macro_rules! handles {
    ($($handle:ident: $wanted:literal,)*) => {$(
        impl Argument for $handle {
            fn from_value(value: Value, _: &Rules) -> Result<Self> {
                match value {
                    Value::Handle(Handle::$handle(handle)) => Ok(handle),
                    Value::Bits(bits) => Ok($handle::from_bits(bits.cast_unsigned())),
                    other => Err(Error::expected($wanted, &other)),
                }
            }

            fn is_absent(value: &Value) -> bool {
                matches!(value, Value::None | Value::Bits(0))
            }
        }
    )*};
}
handles! {
    Entity: "an `Entity`",
    EffectHandle: "an `EffectHandle`",
    ItemHandle: "an `ItemHandle`",
    ModifierHandle: "a `ModifierHandle`",
    PreparedHandle: "a `PreparedHandle`",
}

/// Reads one argument by itself, for what a binding does outside the calls.
pub fn argument<T: Argument>(name: &str, value: Value, rules: &Rules) -> Result<T> {
    T::from_value(value, rules).map_err(|error| error.at(name))
}

impl Argument for Op {
    fn from_value(value: Value, rules: &Rules) -> Result<Op> {
        let word = String::from_value(value, rules)?;
        let known = Op::ALL.iter().copied().find(|op| op.as_str() == word);
        known.ok_or_else(|| Error::unknown("operation", &word, Op::ALL.iter().map(|op| op.as_str())))
    }
}

pub fn id<I: Id>(value: Value, rules: &Rules) -> Result<I> {
    let Value::Text(name) = value else { return Err(Error::expected("a name", &value)) };
    Ok(rules.id(&name)?)
}

impl Argument for Origin {
    fn from_value(value: Value, rules: &Rules) -> Result<Origin> {
        let wanted = "a pair of a tag and a whole number";
        let Value::List(parts) = value else { return Err(Error::expected(wanted, &value)) };
        let [tag, number] = parts.try_into().map_err(|_| Error::Type(format!("expected {wanted}")))?;
        Ok(Origin::new(id(tag, rules)?, u64::from_value(number, rules)?))
    }
}

impl<T: Argument> Argument for Option<T> {
    fn from_value(value: Value, rules: &Rules) -> Result<Self> {
        (!T::is_absent(&value)).then(|| T::from_value(value, rules)).transpose()
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn from_value(value: Value, rules: &Rules) -> Result<Self> {
        let Value::List(values) = value else { return Err(Error::expected("a list", &value)) };
        values.into_iter().map(|value| T::from_value(value, rules)).collect()
    }
}

/// Nothing stands for an empty list.
impl<T: Argument> Argument for Several<T> {
    fn from_value(value: Value, rules: &Rules) -> Result<Self> {
        match value {
            Value::None => Ok(Several(Vec::new())),
            Value::List(_) => Vec::from_value(value, rules).map(Several),
            one => Ok(Several(vec![T::from_value(one, rules)?])),
        }
    }
}

/// Nothing stands for an empty dictionary.
impl<K: Argument, V: Argument> Argument for Pairs<K, V> {
    fn from_value(value: Value, rules: &Rules) -> Result<Self> {
        let pair = |(key, value): (String, Value)| {
            let value = V::from_value(value, rules).map_err(|error| error.at(&key))?;
            Ok((K::from_value(Value::Text(key), rules)?, value))
        };
        match value {
            Value::None => Ok(Pairs(Vec::new())),
            Value::Map(entries) => entries.into_iter().map(pair).collect::<Result<_>>().map(Pairs),
            other => Err(Error::expected("a dictionary", &other)),
        }
    }
}
