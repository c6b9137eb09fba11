//! From what the engine gives to values.

use std::ops::RangeInclusive;

use modstack::*;

use crate::arguments::Pairs;
use crate::error::Result;
use crate::{Handle, Value};

/// What a call can give.
pub trait ToValue {
    /// Writes it, with ids as their names in `rules`.
    fn to_value(&self, rules: &Rules) -> Result<Value>;
}

/// One of the engine's own words.
pub struct Word(pub &'static str);

/// A dictionary with these keys and values.
macro_rules! record {
    ($rules:expr; $($key:ident: $value:expr),* $(,)?) => {
        $crate::Value::Map(vec![
            $((stringify!($key).to_owned(), $crate::results::ToValue::to_value(&$value, $rules)?)),*
        ])
    };
}
pub(crate) use record;

macro_rules! plain {
    ($($type:ty: $value:pat => $result:expr;)*) => {$(
        impl ToValue for $type {
            fn to_value(&self, _: &Rules) -> Result<Value> {
                let $value = self;
                Ok($result)
            }
        }
    )*};
}
plain! {
    (): _ => Value::None;
    Value: value => value.clone();
    bool: &flag => Value::Bool(flag);
    u32: &count => Value::Int(count.into());
    u64: &count => Value::Int(count.into());
    Num: &number => Value::Number(number);
    &str: &text => Value::Text(text.to_owned());
    String: text => Value::Text(text.clone());
    Word: word => Value::Name(word.0.to_owned());
    Op: op => Value::Name(op.as_str().to_owned());
    ErrorKind: kind => Value::Name(kind.as_str().to_owned());
    LineKind: kind => Value::Name(kind.as_str().to_owned());
    LineStatus: status => Value::Name(status.as_str().to_owned());
    Entity: &handle => Value::Handle(Handle::Entity(handle));
    EffectHandle: &handle => Value::Handle(Handle::EffectHandle(handle));
    ItemHandle: &handle => Value::Handle(Handle::ItemHandle(handle));
    ModifierHandle: &handle => Value::Handle(Handle::ModifierHandle(handle));
    PreparedHandle: &handle => Value::Handle(Handle::PreparedHandle(handle));
}

/// Each type becomes a dictionary of these fields, and of any that are worked out.
macro_rules! records {
    ($($type:ty { $($field:ident),* $(; $it:ident => $($key:ident: $value:expr),*)? })*) => {$(
        impl ToValue for $type {
            fn to_value(&self, rules: &Rules) -> Result<Value> {
                $(let $it = self;)?
                Ok(record!(rules; $($field: self.$field,)* $($($key: $value),*)?))
            }
        }
    )*};
}
records! {
    AbilityStatus { refusal, cooldown, total_cooldown, charges, max_charges, level, cast }
    ActiveCast { ability, handle, remaining, duration, context }
    ActiveEffect {
        handle, effect, target, source, level, stacks, remaining, duration, total_duration, inhibited, held, absorb,
        origin
    }
    AttributeWrite { entity, attribute, op, magnitude, before, effect, source, context }
    Divergence { ; it => step: it.step as u64, text: it.to_string() }
    Estimate { mean, min, max }
    Explanation { entity, attribute, base, value, formula, lines; it => text: it.to_string() }
    ExplanationLine { label, kind, magnitude, holder, origin, effect, stacks, status, change }
    HitTrace { number, set_off_by, time, effect, target, source, lines; it => text: it.to_string() }
    ItemSocket { slot, position, item }
    TraceLine { depth, text, value, before, entity, attribute; it => kind: Word(it.kind.as_str()) }
    ValueChange { attribute, before, after }
}

impl ToValue for RangeInclusive<Num> {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        Ok(record!(rules; min: self.start(), max: self.end()))
    }
}

impl ToValue for LoadReport {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        Vec::from_iter(self.misfits().iter().map(Misfit::to_string)).to_value(rules)
    }
}

impl ToValue for Data {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        let entry = |(key, value): (&str, &DataValue)| {
            let value = match value {
                DataValue::Flag(flag) => flag.to_value(rules),
                DataValue::Number(number) => number.to_value(rules),
                DataValue::Text(text) => text.to_value(rules),
                _ => Ok(Value::None),
            };
            Ok((key.to_owned(), value?))
        };
        self.iter().map(entry).collect::<Result<_>>().map(Value::Map)
    }
}

impl ToValue for Origin {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        Ok(Value::List(vec![self.tag().to_value(rules)?, self.number().to_value(rules)?]))
    }
}

impl<T: ToValue> ToValue for &T {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        T::to_value(self, rules)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        self.as_ref().map_or(Ok(Value::None), |value| value.to_value(rules))
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        self.iter().map(|value| value.to_value(rules)).collect::<Result<_>>().map(Value::List)
    }
}

impl<K: Id, V: ToValue> ToValue for Pairs<K, V> {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        let entry = |(id, value): &(K, V)| Ok((rules.name(*id)?.to_owned(), value.to_value(rules)?));
        self.0.iter().map(entry).collect::<Result<_>>().map(Value::Map)
    }
}
