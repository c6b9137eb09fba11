//! Everything that a world does, by name.

use modstack::World;

use crate::Value;
use crate::error::{Error, Result};

/// Declares `CALLS`. The first line says what they act on, and which fields of [`Context`] their bodies use.
macro_rules! calls {
    ($subject:ident { $($field:ident),* } $($rest:tt)*) => {
        calls!(@ $subject ($crate::Context { $($field,)* .. }) $($rest)*);
    };
    (@ $subject:ident ($context:pat) $($name:ident($($parameter:ident: $type:ty),* $(,)?) => $body:expr;)*) => {
        #[allow(unused_mut, unused_variables, reason = "not every call needs all that it is given")]
        pub const CALLS: &[$crate::Call<$subject>] = &[$($crate::Call {
            name: stringify!($name),
            parameters: &[$(stringify!($parameter)),*],
            body: |context, mut given| {
                let rules = &context.world.rules().clone();
                $(let $parameter: $type = $crate::arguments::take(&mut given, stringify!($parameter), rules)?;)*
                let $context = context;
                $crate::results::ToValue::to_value(&$body, rules)
            },
        }),*];
    };
}

mod abilities;
mod effects;
mod entities;
mod estimates;
mod gear;
#[cfg(feature = "net")]
mod replica;
mod state;
mod words;

/// What a call acts on.
pub struct Context<'a, W = World> {
    /// The world, or a client's replica of one.
    pub world: &'a mut W,
    /// A call that may take long asks this now and then.
    pub should_stop: &'a mut dyn FnMut() -> bool,
}

type Arguments = Vec<(String, Value)>;

/// Something that a world does.
#[derive(Debug)]
pub struct Call<W = World> {
    /// That of the engine's method, as a rule.
    pub name: &'static str,
    /// The names of its arguments.
    pub parameters: &'static [&'static str],
    body: fn(Context<W>, Arguments) -> Result<Value>,
}

impl<W> Call<W> {
    /// Makes the call. An argument that is missing counts as [`Value::None`].
    pub fn make(&self, context: Context<W>, arguments: Arguments) -> Result<Value> {
        match arguments.iter().find(|(name, _)| !self.parameters.contains(&name.as_str())) {
            Some((name, _)) => Err(Error::unknown("argument", name, self.parameters.iter().copied())),
            None => (self.body)(context, arguments),
        }
    }
}

/// Every call.
pub fn calls() -> impl Iterator<Item = &'static Call> {
    [
        entities::CALLS,
        effects::CALLS,
        abilities::CALLS,
        gear::CALLS,
        estimates::CALLS,
        state::CALLS,
        words::CALLS,
    ]
    .into_iter()
    .flatten()
}

/// Those calls that a client can make, with the same parameters. One that changes something asks the server, and gives
/// the number of that request. A read of what the client may not see gives nothing.
#[cfg(feature = "net")]
pub fn replica_calls() -> impl Iterator<Item = &'static Call<modstack_net::Replica>> {
    replica::CALLS.iter()
}

/// Lets a builder take options that may be absent, or several.
trait With: Sized {
    fn with<T>(self, options: impl IntoIterator<Item = T>, set: impl FnMut(Self, T) -> Self) -> Self {
        options.into_iter().fold(self, set)
    }
}

impl<T> With for T {}
