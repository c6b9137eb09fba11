//! From what the engine gives to values.

use modstack::*;

use crate::arguments::Pairs;
use crate::error::Result;
use crate::{Handle, Value};

pub trait ToValue {
    fn to_value(&self, rules: &Rules) -> Result<Value>;
}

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
    ErrorKind: kind => Value::Text(kind.as_str().to_owned());
    LineKind: kind => Value::Text(kind.as_str().to_owned());
    LineStatus: status => Value::Text(status.as_str().to_owned());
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
    AbilityStatus { refusal, cooldown, cooldown_total, charges, max_charges, level, cast }
    ActiveCast { ability, handle, remaining, duration, context }
    ActiveEffect {
        handle, effect, target, source, level, stacks, remaining, duration, total_duration, inhibited, held, absorb,
        origin
    }
    Estimate { mean, least, most }
    Explanation { entity, attribute, base, value, formula, lines; it => text: it.to_string() }
    ExplanationLine { label, kind, magnitude, holder, origin, effect, stacks, status, change }
    HitTrace { number, set_off_by, time, effect, target, source, lines; it => text: it.to_string() }
    ItemSocket { slot, position, item }
    TraceLine { depth, text, value, before, entity, attribute; it => kind: it.kind.as_str() }
    ValueChange { attribute, before, after }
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
