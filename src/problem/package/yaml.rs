//! A map of settings from a package, read leniently: a number may be quoted, and a list may be one string.
//!
//! Every scalar is kept as it was written, since `y` or `1e9` may be a name or a program's argument.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::tree::Tree;
use crate::error::{Error, Result};

#[derive(Clone, Default)]
pub struct Settings {
    /// Where they were read, for messages.
    pub path: String,
    pub values: Map<String, Value>,
}

impl Settings {
    pub fn parse(path: &str, text: &str) -> Result<Self> {
        let has_content = text.lines().map(str::trim).any(|line| !line.is_empty() && !line.starts_with('#'));
        let value = if has_content { read_as_written(text) } else { Ok(Value::Null) };
        Self::of(path, value.map_err(|error| Error::Invalid(format!("`{path}` is not valid YAML: {error}")))?)
    }

    pub fn of(path: &str, value: Value) -> Result<Self> {
        match value {
            Value::Object(values) => Ok(Self { path: path.to_owned(), values }),
            Value::Null => Ok(Self { path: path.to_owned(), values: Map::new() }),
            _ => Err(Error::Invalid(format!("`{path}` must hold keys with values."))),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key).filter(|value| !value.is_null())
    }

    pub fn section(&self, key: &str) -> Result<Self> {
        Self::of(&self.path, self.get(key).cloned().unwrap_or_default()).map_err(|_| self.wrong(key, "a map"))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(scalar)
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(key).map(words).unwrap_or_default()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.text(key).is_some_and(|text| serde_saphyr::from_str(&text).unwrap_or(false))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        // YAML has more ways to spell one, such as `1_024`.
        let spelled = |text: &str| serde_saphyr::from_str::<Value>(text).ok()?.as_f64();
        let parse = |text: String| {
            text.trim().parse().ok().or_else(|| spelled(&text)).filter(|value| value.is_finite() && *value >= 0.0)
        };
        self.text(key)
            .map(|text| parse(text).ok_or_else(|| self.wrong(key, "a number that is not negative")))
            .transpose()
    }

    pub fn number_within(&self, key: &str, least: f64, most: f64) -> Result<Option<f64>> {
        match self.number(key) {
            Ok(value) if value.is_none_or(|value| (least..=most).contains(&value)) => Ok(value),
            _ => Err(self.wrong(key, &format!("a number from {least} to {most}"))),
        }
    }

    pub fn wrong(&self, key: &str, wanted: &str) -> Error {
        Error::Invalid(format!("In `{}`, `{key}` must be {wanted}.", self.path))
    }

    /// `known` holds the keys, with spaces between them.
    pub fn warn_of_unknown_keys(&self, known: &str, tree: &Tree) {
        for key in self.values.keys().filter(|key| !known.split_whitespace().any(|name| name == *key)) {
            tree.warn_of(&format!("Ignored unknown keys in `{}`", self.path), key);
        }
    }
}

fn read_as_written(text: &str) -> Result<Value, serde_saphyr::Error> {
    let typed: Value = serde_saphyr::from_str(text)?;
    let written = serde_saphyr::with_deserializer_from_str(text, |reader| AsWritten(&typed).deserialize(reader));
    // A scalar with a tag such as `!!int` refuses to be text.
    Ok(written.unwrap_or(typed))
}

/// Reads a node again. The parser gives a scalar's text only when asked for a string, so the first reading says where.
struct AsWritten<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for AsWritten<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Null => Value::deserialize(reader),
            Value::Array(_) | Value::Object(_) => reader.deserialize_any(self),
            _ => String::deserialize(reader).map(Value::String),
        }
    }
}

impl<'de> Visitor<'de> for AsWritten<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(AsWritten(&self.0[items.len()]))? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(AsWritten(&self.0[&key]))?;
            entries.insert(key, value);
        }
        Ok(Value::Object(entries))
    }
}

pub fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(String::from).collect(),
    }
}
