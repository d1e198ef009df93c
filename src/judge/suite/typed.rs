//! Turns JSON into the text that a person would type, so that one reader judges both.
//!
//! An array is written out as it is read: held as values, it would take sixteen times the room of its text.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

pub fn as_typed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    deserializer.deserialize_any(TextVisitor)
}

pub fn as_typed_or_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    struct Typed(#[serde(deserialize_with = "as_typed")] String);
    Ok(Option::<Typed>::deserialize(deserializer)?.map(|typed| typed.0))
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("text or an array of integers as an input, and text, a boolean or a number as an expected result")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_bool<E: Error>(self, claim: bool) -> Result<String, E> {
        Ok(claim.to_string())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<String, E> {
        Ok(Value::from(number).to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<String, A::Error> {
        let not_a_number = |_| A::Error::custom("an input must be text or an array of integers");
        let mut row = String::from("[");
        let mut separator = "";
        while let Some(value) = values.next_element::<Number>().map_err(not_a_number)? {
            row.extend([separator, value.to_string().as_str()]);
            // With a space after each comma, `[1,200]` cannot be taken for one thousand two hundred.
            separator = ", ";
        }
        Ok(row + "]")
    }
}
