//! A map of settings from a package, read leniently: a number may be quoted, and a list may be one string.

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
        let value = if has_content { serde_saphyr::from_str(text) } else { Ok(Value::Null) };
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

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| text.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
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
