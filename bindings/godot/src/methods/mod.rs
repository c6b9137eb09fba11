//! The nodes' methods. Each is declared once, for the world and, if it concerns one entity, for the actor too.

use godot::meta::{FromGodot, ToGodot};
use modstack::{EffectHandle, Entity, ItemHandle};
use modstack_named::{Error, Handle, Value, take};
use modstack_net::Request;

use crate::convert::{Numbers, from_variant_in, to_variant};
use crate::host;
use crate::result::{Outcome, is_refusal, report};
use crate::session::{Arguments, Session};
use crate::types::{self, Dictionary, ModstackResult, Optional, StringName, Variant};

/// The default of a parameter that is left out.
macro_rules! absent {
    (StringName) => {
        ""
    };
    ($type:ident) => {
        $type::default()
    };
}
use absent;

/// Methods of the world. Parameters in square brackets may be left out, and `options` holds the call's other ones.
macro_rules! world_methods {
    ($(
        $(#[$($doc:tt)*])*
        $name:ident($($required:ident: $required_type:ident),*) $([$($optional:ident: $optional_type:ident),*])? -> $answer:ident;
    )*) => {
        #[godot::prelude::godot_api(secondary)]
        impl WorldNode {$(
            $(#[$($doc)*])*
            #[func(gd_self)]
            fn $name(
                this: godot::obj::Gd<Self>,
                $($required: $required_type,)*
                $($(#[opt(default = super::absent!($optional_type))] $optional: $optional_type,)*)?
            ) -> $answer {
                let given: &[(&str, &dyn super::Given)] =
                    &[$((stringify!($required), &$required),)* $($((stringify!($optional), &$optional),)*)?];
                Self::run(&this, stringify!($name), |session| super::make(session, stringify!($name), super::gather(session, given)?))
            }
        )*}
    };
}

/// Methods of both nodes. The parameter before the semicolon is the entity, which an actor is not given.
macro_rules! entity_methods {
    ($(
        $(#[$($doc:tt)*])*
        $name:ident($entity:ident; $($required:ident: $required_type:ident),*) $([$($optional:ident: $optional_type:ident),*])? -> $answer:ident;
    )*) => {
        world_methods! {$(
            $(#[$($doc)*])*
            $name($entity: Variant $(, $required: $required_type)*) $([$($optional: $optional_type),*])? -> $answer;
        )*}

        #[godot::prelude::godot_api(secondary)]
        impl ActorNode {$(
            $(#[$($doc)*])*
            #[func(gd_self)]
            fn $name(
                this: godot::obj::Gd<Self>,
                $($required: $required_type,)*
                $($(#[opt(default = super::absent!($optional_type))] $optional: $optional_type,)*)?
            ) -> $answer {
                let given: &[(&str, &dyn super::Given)] =
                    &[$((stringify!($required), &$required),)* $($((stringify!($optional), &$optional),)*)?];
                Self::run(&this, stringify!($name), |session, entity| {
                    let mut arguments = super::gather(session, given)?;
                    arguments.insert(0, (stringify!($entity).to_owned(), entity));
                    super::make(session, stringify!($name), arguments)
                })
            }
        )*}
    };
}

mod abilities;
mod effects;
mod entities;
mod gear;
mod state;
mod words;

/// What a script passes.
pub trait Given {
    fn to_value(&self, session: &Session) -> Result<Value, Error>;
}

macro_rules! given {
    ($($type:ident)*) => {$(
        impl Given for types::$type {
            fn to_value(&self, session: &Session) -> Result<Value, Error> {
                from_variant_in(session, &self.to_variant())
            }
        }
    )*};
}
given!(int float String Dictionary PackedByteArray);

impl Given for Variant {
    fn to_value(&self, session: &Session) -> Result<Value, Error> {
        from_variant_in(session, self)
    }
}

impl Given for Optional {
    fn to_value(&self, session: &Session) -> Result<Value, Error> {
        from_variant_in(session, &self.0)
    }
}

/// An empty name is one that is left out.
impl Given for StringName {
    fn to_value(&self, _: &Session) -> Result<Value, Error> {
        Ok(if self.is_empty() { Value::None } else { Value::Text(self.to_string()) })
    }
}

pub fn gather(session: &Session, given: &[(&str, &dyn Given)]) -> Result<Arguments, Error> {
    let mut arguments = Arguments::new();
    for &(name, given) in given {
        match (name, given.to_value(session)?) {
            ("options", Value::Map(options)) => {
                if let Some((key, _)) =
                    options.iter().find(|(key, _)| arguments.iter().any(|(it, _)| it == key))
                {
                    return Err(Error::Type(format!("`{key}` is a parameter, and no option")));
                }
                arguments.extend(options);
            }
            (_, value) => arguments.push((name.to_owned(), value)),
        }
    }
    Ok(arguments)
}

/// Makes the named call that a method stands for.
fn make(session: &Session, method: &str, mut arguments: Arguments) -> Result<Value, Error> {
    if method.starts_with("describe") && !arguments.iter().any(|(key, _)| key == "language") {
        arguments.push(("language".to_owned(), Value::Text(host::language())));
    }
    // Handles are all of one type here, so the method's name says which sort it has.
    let handle = match (method, arguments.first()) {
        ("describe_effect", Some(&(_, Value::Bits(bits)))) => {
            Handle::EffectHandle(EffectHandle::from_bits(bits.cast_unsigned()))
        }
        ("describe_item", Some(&(_, Value::Bits(bits)))) => {
            Handle::ItemHandle(ItemHandle::from_bits(bits.cast_unsigned()))
        }
        ("request_ability" | "request_action", _) => return request(session, method, arguments),
        _ => return session.call(method, arguments),
    };
    arguments[0] = ("thing".to_owned(), Value::Handle(handle));
    session.call("describe", arguments)
}

fn request(session: &Session, method: &str, mut arguments: Arguments) -> Result<Value, Error> {
    let (given, rules) = (&mut arguments, &session.rules()?);
    let request = match method {
        "request_ability" => Request::UseAbility {
            entity: take(given, "user", rules)?,
            ability: take(given, "ability", rules)?,
            target: None,
        },
        _ => Request::Game {
            entity: take(given, "entity", rules)?,
            action: take(given, "action", rules)?,
            target: take(given, "target", rules)?,
            item: take(given, "item", rules)?,
        },
    };
    let payload: Option<modstack_named::Bytes> = take(given, "payload", rules)?;
    session.submit(request, payload.map(|bytes| bytes.0).unwrap_or_default())
}

pub fn apply(
    session: &Session,
    effect: &StringName,
    target: Value,
    source: &Optional,
    options: &Dictionary,
) -> Result<Value, Error> {
    let entity = |value: &Value| match *value {
        Value::Bits(bits) if bits != 0 => Some(Entity::from_bits(bits.cast_unsigned())),
        Value::Handle(Handle::Entity(entity)) => Some(entity),
        _ => None,
    };
    let given = source.to_value(session)?;
    match (entity(&target), entity(&given)) {
        (Some(target), source) if options.0.is_empty() && (source.is_some() || given == Value::None) => {
            session.apply(effect, target, source)
        }
        _ => {
            let mut arguments =
                gather(session, &[("effect", effect), ("source", source), ("options", options)])?;
            arguments.insert(0, ("target".to_owned(), target));
            session.call("apply", arguments)
        }
    }
}

/// What a method gives a script.
pub trait Answer {
    fn of(session: Option<&Session>, call: &str, outcome: Result<Value, Error>) -> Self;
}

impl Answer for ModstackResult {
    fn of(session: Option<&Session>, call: &str, outcome: Result<Value, Error>) -> ModstackResult {
        match (outcome, session) {
            (Ok(Value::None), Some(session)) => session.success(),
            (Ok(value), _) => Outcome::success(value),
            (Err(error), _) => {
                if !is_refusal(&error) {
                    report(call, &error);
                }
                Outcome::failure(&error)
            }
        }
    }
}

/// For each of these, nothing and an error both give its empty value.
macro_rules! answers {
    ($($type:ty),*) => {$(
        impl Answer for $type {
            fn of(_: Option<&Session>, call: &str, outcome: Result<Value, Error>) -> Self {
                let answer = to_variant(read(call, outcome).unwrap_or(Value::None), Numbers::Floats);
                Self::try_from_variant(&answer).unwrap_or_default()
            }
        }
    )*};
}
answers!(bool, i64, StringName, Variant, Dictionary, types::Array, types::PackedByteArray);

impl Answer for f64 {
    fn of(_: Option<&Session>, call: &str, outcome: Result<Value, Error>) -> f64 {
        read(call, outcome).map_or(0.0, |value| float(&value))
    }
}

impl Answer for types::PackedFloat64Array {
    fn of(_: Option<&Session>, call: &str, outcome: Result<Value, Error>) -> Self {
        match read(call, outcome) {
            Some(Value::Numbers(numbers)) => numbers.iter().map(|number| number.to_f64()).collect(),
            Some(Value::List(values)) => values.iter().map(float).collect(),
            _ => Self::new(),
        }
    }
}

/// What a client may not see is not a number.
fn float(value: &Value) -> f64 {
    if let Value::Number(number) = value { number.to_f64() } else { f64::NAN }
}

#[inline]
pub fn read<T>(call: &str, outcome: Result<T, Error>) -> Option<T> {
    outcome.inspect_err(|error| report(call, error)).ok()
}

/// Ends a call: its error, if any, is pushed first, and then its events are emitted.
pub fn finish<T: Answer>(session: Option<&Session>, call: &str, outcome: Result<Value, Error>) -> T {
    let answer = T::of(session, call, outcome);
    session.inspect(|session| session.deliver());
    answer
}
