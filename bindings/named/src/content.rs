//! Content that is given as a dictionary.

use modstack::Num;
use toml_writer::{ToTomlKey, ToTomlValue};

use crate::Value;
use crate::error::{Error, Result};

/// The text of a content file. Each line begins with its whole key path, so an error that quotes it shows the place.
pub fn content_as_toml(content: &Value) -> Result<String> {
    let Value::Map(entries) = content else { return Err(Error::expected("a dictionary", content)) };
    let mut text = String::new();
    write_lines(&mut text, "", entries)?;
    Ok(text)
}

fn write_lines(text: &mut String, prefix: &str, entries: &[(String, Value)]) -> Result<()> {
    for (key, value) in entries {
        let path = format!("{prefix}{}", key.to_toml_key());
        match value {
            Value::Map(inner) if !inner.is_empty() && path.len() < LONGEST_PREFIX => {
                write_lines(text, &format!("{path}."), inner)?;
            }
            _ => *text += &format!("{path} = {}\n", inline(value).map_err(|error| error.at(&path))?),
        }
    }
    Ok(())
}

/// A longer path is not repeated on each line, so that the text grows no faster than the dictionary.
const LONGEST_PREFIX: usize = 80;

fn inline(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Bits(whole) => whole.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Float(float) => float.to_string().parse::<Num>().map_err(Error::invalid)?.to_string(),
        Value::Text(text) => text.to_toml_value(),
        Value::List(values) => {
            format!("[{}]", values.iter().map(inline).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Value::Map(entries) => {
            let entry = |(key, value): &(String, Value)| {
                Ok(format!("{} = {}", key.to_toml_key(), inline(value).map_err(|error| error.at(key))?))
            };
            format!("{{ {} }}", entries.iter().map(entry).collect::<Result<Vec<_>>>()?.join(", "))
        }
        other => return Err(Error::expected("a number, text, true or false, a list or a dictionary", other)),
    })
}
