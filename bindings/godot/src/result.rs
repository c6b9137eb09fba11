//! What a call that can be refused gives.

use godot::prelude::{GodotClass, godot_api};
use godot::{classes::IRefCounted, obj::Gd};
use modstack_named::{Error, Value};

use crate::convert::{Numbers, to_variant};
use crate::types::*;

/// Whether a call was carried out.
///
/// A refusal by the game's rules, such as a cooldown, is ordinary play and is told only here. A mistake, such as a
/// misspelt name, is also pushed as an error.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted, rename = ModstackResult)]
pub struct Outcome {
    /// True if it was carried out. On a client, true if the server has been asked.
    #[var(no_set)]
    ok: bool,
    /// Why not, as one word such as `cooldown`, `cost`, `requirement` or `immune`. It is empty after a success.
    #[var(no_set)]
    refusal: StringName,
    /// Why not, as a sentence for a log.
    #[var(no_set)]
    message: String,
    /// What the call gives, if anything: a handle, a count or a dictionary. On a client, the request's number.
    #[var(no_set)]
    value: Variant,
}

impl Outcome {
    pub fn success(value: Value) -> Gd<Outcome> {
        let value = to_variant(value, Numbers::Floats);
        Gd::from_object(Outcome { ok: true, refusal: StringName::default(), message: String::new(), value })
    }

    pub fn failure(error: &Error) -> Gd<Outcome> {
        let refusal = match error {
            Error::Engine(kind, _) => kind.as_str(),
            Error::Refused(word, _) => word,
            Error::Type(_) | Error::Stopped => "invalid",
        };
        let (message, value) = (message(error).into(), Variant::nil());
        Gd::from_object(Outcome { ok: false, refusal: refusal.into(), message, value })
    }
}

#[godot_api]
impl IRefCounted for Outcome {
    fn to_string(&self) -> String {
        if self.ok { "ok".into() } else { self.message.clone() }
    }
}

pub fn message(error: &Error) -> &str {
    match error {
        Error::Type(message) | Error::Engine(_, message) | Error::Refused(_, message) => message,
        Error::Stopped => "it was stopped",
    }
}

pub fn is_refusal(error: &Error) -> bool {
    match error {
        Error::Engine(kind, _) => kind.is_by_the_rules(),
        Error::Refused(..) => true,
        Error::Type(_) | Error::Stopped => false,
    }
}

/// Pushes the error of a call, with its name.
pub fn report(call: &str, error: &Error) {
    // A script knows no types of handles.
    let message = message(error).replace("expected an `Entity`", "expected an actor or an entity's `int`");
    crate::host::report(&format!("modstack: {call}(): {message}"));
}
