//! What a learner gives as an answer, or enters in a cell.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::problem::typed::whole_number;
use crate::recurrence::INFINITY;
use crate::text::plain_char;

const TOO_LONG: &str = "may have at most 18 digits";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Answer {
    /// On a row game.
    Margin { first_wins: bool, margin: i64 },
    /// What a function returns.
    Result { result: Entry },
}

impl Answer {
    /// Each as a program would print it, the most telling first. `holds` is [`super::Questions::result`].
    pub fn parts(self, holds: Option<Holds>) -> Result<Vec<String>> {
        match (self, holds) {
            (Self::Margin { first_wins, margin }, None) => Ok(vec![margin.to_string(), first_wins.to_string()]),
            (Self::Result { result }, Some(holds)) => {
                let value = holds.value_of(result).map_err(|fault| Error::Invalid(format!("The result {fault}.")))?;
                Ok(vec![holds.text(value)])
            }
            (_, None) => Err(Error::invalid("An answer to this problem has `first_wins` and `margin`.")),
            (_, Some(_)) => Err(Error::invalid("An answer to this problem has a `result`.")),
        }
    }
}

/// A whole number, true or false, or an infinity. It may also be sent as text, the way a person types it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Entry {
    Number(i64),
    Truth(bool),
    Infinite(Infinity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub enum Infinity {
    #[serde(rename = "inf")]
    Positive,
    #[serde(rename = "-inf")]
    Negative,
}

impl Entry {
    fn read(text: &str) -> Option<Self> {
        let word: String = text.chars().map(plain_char).filter(|symbol| *symbol != ' ').collect();
        let word = word.to_lowercase();
        match word.trim_start_matches(['+', '-']) {
            "inf" | "infinity" | "∞" if word.starts_with('-') => Some(Self::Infinite(Infinity::Negative)),
            "inf" | "infinity" | "∞" => Some(Self::Infinite(Infinity::Positive)),
            _ if ["true", "t", "yes", "y"].contains(&&*word) => Some(Self::Truth(true)),
            _ if ["false", "f", "no", "n"].contains(&&*word) => Some(Self::Truth(false)),
            _ => whole_number(text).ok()?.map(Self::Number),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Truth(truth) => truth.fmt(out),
            Self::Infinite(Infinity::Positive) => out.write_str("inf"),
            Self::Infinite(Infinity::Negative) => out.write_str("-inf"),
        }
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

/// An untagged enum would copy whatever it is sent, and could not say what it wants.
struct EntryVisitor;

impl de::Visitor<'_> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"a whole number of at most 18 digits, true, false, "inf" or "-inf""#)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Entry, E> {
        Ok(Entry::Truth(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Entry, E> {
        Ok(Entry::Number(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Entry, E> {
        number.try_into().map(Entry::Number).map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Entry, E> {
        let entry = if text.len() <= 100 { Entry::read(text) } else { None };
        entry.ok_or_else(|| E::invalid_value(de::Unexpected::Other("other text"), &self))
    }
}

/// What a field takes. Each error ends a sentence that begins with the field's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    Number,
    NumberOrInfinity,
    Truth,
}

impl Holds {
    fn wanted(self) -> &'static str {
        match self {
            Self::Number => "must be one whole number, such as 3 or -3",
            Self::NumberOrInfinity => "must be one whole number, such as 3 or -3, or else inf or -inf",
            Self::Truth => "must be true or false",
        }
    }

    pub fn read(self, text: &str) -> Result<Entry, &'static str> {
        match Entry::read(text) {
            Some(entry) if self == Self::Truth => self.value_of(entry).map(|value| Entry::Truth(value == 1)),
            Some(entry) => self.value_of(entry).map(|_| entry),
            None if text.trim().is_empty() => Err("is empty"),
            None if self != Self::Truth && whole_number(text).is_ok() => Err(TOO_LONG),
            None => Err(self.wanted()),
        }
    }

    /// True is 1, and an infinity is beyond every number.
    pub fn value_of(self, entry: Entry) -> Result<i128, &'static str> {
        match (self, entry) {
            (Self::Number | Self::NumberOrInfinity, Entry::Number(number))
            | (Self::Truth, Entry::Number(number @ (0 | 1))) => Ok(number.into()),
            (Self::Truth, Entry::Truth(truth)) => Ok(truth.into()),
            (Self::NumberOrInfinity, Entry::Infinite(Infinity::Positive)) => Ok(INFINITY),
            (Self::NumberOrInfinity, Entry::Infinite(Infinity::Negative)) => Ok(-INFINITY),
            _ => Err(self.wanted()),
        }
    }

    /// As it can be typed.
    pub fn text(self, value: i128) -> String {
        match value {
            _ if self == Self::Truth => (value != 0).to_string(),
            INFINITY => "inf".into(),
            _ if value == -INFINITY => "-inf".into(),
            _ => value.to_string(),
        }
    }
}
