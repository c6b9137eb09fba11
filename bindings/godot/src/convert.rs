//! Between Godot's values and those of the named layer.

use godot::prelude::*;
use modstack::limits::NESTING;
use modstack::{ErrorKind, Num};
use modstack_named::{Error, Value};

use crate::actor::ActorNode;
use crate::session::Session;

/// Values in one argument. An array that holds another many times over is small, but long to walk.
const VALUES: usize = 4_000_000;

pub fn invalid(message: impl Into<String>) -> Error {
    Error::Engine(ErrorKind::Invalid, message.into())
}

pub fn from_variant(variant: &Variant) -> Result<Value, Error> {
    Reader { left: VALUES, world: None }.read(variant, 0)
}

/// The same for an argument of a call to this world, whose actors stand for their entities.
pub fn from_variant_in(world: &Session, variant: &Variant) -> Result<Value, Error> {
    Reader { left: VALUES, world: Some(world) }.read(variant, 0)
}

struct Reader<'a> {
    left: usize,
    world: Option<&'a Session>,
}

impl Reader<'_> {
    fn read(&mut self, variant: &Variant, depth: usize) -> Result<Value, Error> {
        self.spend(1)?;
        if depth > NESTING {
            return Err(invalid(format!("arrays and dictionaries may nest {NESTING} deep at most")));
        }
        Ok(match variant.get_type() {
            VariantType::NIL => Value::None,
            VariantType::BOOL => Value::Bool(variant.to()),
            VariantType::INT => Value::Bits(variant.to()),
            VariantType::FLOAT => Value::Float(variant.to()),
            VariantType::STRING | VariantType::STRING_NAME => Value::Text(self.text(variant)?),
            VariantType::PACKED_BYTE_ARRAY if depth <= 1 => {
                Value::Bytes(variant.to::<PackedByteArray>().to_vec())
            }
            VariantType::ARRAY => {
                let items = variant.to::<AnyArray>();
                Value::List(
                    items.iter_shared().map(|item| self.read(&item, depth + 1)).collect::<Result<_, _>>()?,
                )
            }
            VariantType::PACKED_INT64_ARRAY => self.packed(variant, |&bits: &i64| Value::Bits(bits))?,
            VariantType::PACKED_INT32_ARRAY => {
                self.packed(variant, |&whole: &i32| Value::Bits(whole.into()))?
            }
            VariantType::PACKED_FLOAT64_ARRAY => self.packed(variant, |&float: &f64| Value::Float(float))?,
            VariantType::PACKED_STRING_ARRAY => {
                self.packed(variant, |text: &GString| Value::Text(text.into()))?
            }
            VariantType::DICTIONARY => {
                let entry = |(key, value): (Variant, Variant)| match key.get_type() {
                    VariantType::STRING | VariantType::STRING_NAME => {
                        Ok((self.text(&key)?, self.read(&value, depth + 1)?))
                    }
                    _ => Err(Error::Type(format!("a dictionary's keys must be names, and `{key}` is not"))),
                };
                Value::Map(variant.to::<AnyDictionary>().iter_shared().map(entry).collect::<Result<_, _>>()?)
            }
            VariantType::OBJECT => object(variant, self.world),
            other => Value::Foreign(format!("a {}", godot::global::type_string(other.ord.into()))),
        })
    }

    fn packed<T: godot::meta::PackedElement>(
        &mut self,
        variant: &Variant,
        value: impl Fn(&T) -> Value,
    ) -> Result<Value, Error> {
        let items = variant.to::<PackedArray<T>>();
        self.spend(items.len())?;
        Ok(Value::List(items.as_slice().iter().map(value).collect()))
    }

    fn text(&mut self, variant: &Variant) -> Result<String, Error> {
        let text = variant.stringify();
        self.spend(text.len() / 64)?;
        Ok(text.to_string())
    }

    fn spend(&mut self, values: usize) -> Result<(), Error> {
        let too_many = || invalid(format!("an argument may hold at most {VALUES} values"));
        self.left = self.left.checked_sub(values).ok_or_else(too_many)?;
        Ok(())
    }
}

fn object(variant: &Variant, world: Option<&Session>) -> Value {
    if let (Ok(actor), Some(world)) = (variant.try_to::<Gd<ActorNode>>(), world) {
        let link = &actor.bind().link;
        return match link.entity() {
            _ if link.is_in_another_world_than(world) => {
                Value::Foreign("an actor of another world".to_owned())
            }
            Some(entity) => Value::Bits(entity.to_bits().cast_signed()),
            None => Value::Foreign("an actor that has no entity".to_owned()),
        };
    }
    match variant.try_to::<Option<Gd<Object>>>() {
        Ok(None) => Value::None,
        Ok(Some(other)) => Value::Foreign(format!("a {}", other.get_class())),
        Err(_) => Value::Foreign("an object that has been freed".to_owned()),
    }
}

/// How a script gets numbers.
#[derive(Clone, Copy)]
pub enum Numbers {
    Floats,
    Millionths,
}

pub fn to_variant(value: Value, numbers: Numbers) -> Variant {
    match (value, numbers) {
        (Value::None, _) => Variant::nil(),
        (Value::Bool(flag), _) => flag.to_variant(),
        // A hash keeps its 64 bits, and so may be negative.
        (Value::Int(whole), _) => (whole as i64).to_variant(),
        (Value::Bits(bits), _) => bits.to_variant(),
        (Value::Float(float), _) => float.to_variant(),
        (Value::Number(number), Numbers::Floats) => number.to_f64().to_variant(),
        (Value::Number(number), Numbers::Millionths) => number.raw().to_variant(),
        (Value::Numbers(all), Numbers::Floats) => {
            PackedFloat64Array::from_iter(all.into_iter().map(Num::to_f64)).to_variant()
        }
        (Value::Numbers(all), Numbers::Millionths) => {
            PackedInt64Array::from_iter(all.into_iter().map(Num::raw)).to_variant()
        }
        (Value::Text(text) | Value::Foreign(text), _) => text.to_variant(),
        (Value::Name(name), _) => StringName::from(&name).to_variant(),
        (Value::Bytes(bytes), _) => PackedByteArray::from(bytes).to_variant(),
        (Value::Handle(handle), _) => handle.to_bits().cast_signed().to_variant(),
        (Value::List(values), _) => {
            VarArray::from_iter(values.into_iter().map(|value| to_variant(value, numbers))).to_variant()
        }
        (Value::Map(entries), _) => {
            let mut dictionary = VarDictionary::new();
            for (key, value) in entries {
                dictionary.set(&StringName::from(&key).to_variant(), &to_variant(value, numbers));
            }
            dictionary.to_variant()
        }
    }
}
