//! The types of methods and properties, under their names in GDScript. The editor's help prints them as they are
//! written in Rust.
#![allow(non_camel_case_types)]

use godot::builtin::{AnyDictionary, GString, VarArray, VarDictionary};
use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::meta::{FromGodot, GodotConvert, GodotImmutable, ToGodot};
use godot::obj::Gd;

pub use godot::builtin::{
    Callable, PackedByteArray, PackedFloat64Array, PackedStringArray, StringName, Variant,
};

pub type void = ();
pub type int = i64;
pub type float = f64;
pub type String = GString;
pub type Array = VarArray;
pub type ModstackResult = Gd<crate::result::Outcome>;
pub type ModstackWorld = Option<Gd<crate::world::WorldNode>>;
pub type ModstackActor = Option<Gd<crate::actor::ActorNode>>;

/// Wraps a type of Godot's so that it can be a parameter with a default.
macro_rules! optional {
    ($($name:ident($inner:ty) = $default:expr;)*) => {$(
        #[derive(Clone, Debug)]
        pub struct $name(pub $inner);

        impl Default for $name {
            fn default() -> $name {
                $name($default)
            }
        }

        impl GodotConvert for $name {
            type Via = $inner;

            fn godot_shape() -> GodotShape {
                <$inner>::godot_shape()
            }
        }

        impl FromGodot for $name {
            fn try_from_godot(inner: $inner) -> Result<$name, ConvertError> {
                Ok($name(inner))
            }
        }

        impl ToGodot for $name {
            type Pass = ByValue;

            fn to_godot(&self) -> $inner {
                self.0.clone()
            }
        }

        #[allow(unsafe_code, reason = "the only defaults are null and an empty dictionary, and no method writes to one")]
        unsafe impl GodotImmutable for $name {}
    )*};
}
optional! {
    Dictionary(AnyDictionary) = VarDictionary::new().upcast_any_dictionary();
    Optional(Variant) = Variant::nil();
}

impl godot::register::property::SimpleVar for Dictionary {}
impl godot::register::property::Export for Dictionary {}
