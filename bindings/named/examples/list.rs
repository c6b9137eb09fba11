//! Prints the names of all calls and events as JSON, for a binding's test that it has them all.

use heck::ToSnakeCase;
use serde::de::{Deserialize, Deserializer, Error, Visitor, value};

/// Takes note of the variants of the enum that is read from it.
struct Variants<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for Variants<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, value::Error> {
        Err(Error::custom("it is no enum"))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, value::Error> {
        *self.0 = variants;
        Err(Error::custom("only its variants are wanted"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

fn main() {
    let mut variants: &[&str] = &[];
    modstack::Event::deserialize(Variants(&mut variants)).expect_err("nothing is read");
    let events = Vec::from_iter(variants.iter().map(|variant| variant.to_snake_case()));
    let calls = Vec::from_iter(modstack_named::calls().map(|call| call.name));
    println!(r#"{{"calls": {calls:?}, "events": {events:?}}}"#);
}
