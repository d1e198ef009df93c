//! What a learner says that their work is for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::db::PublicId;

const PRACTICE: &str = "practice";

/// Work that says what it is for goes there or is refused. As text it is the value of an `assignment` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum SubmitTo {
    Practice,
    Assignment(PublicId),
    /// Comes from a field of its own.
    Contest(PublicId),
}

impl FromStr for SubmitTo {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == PRACTICE {
            return Ok(Self::Practice);
        }
        text.parse().map(Self::Assignment).map_err(|_| "an assignment is named by its id, or is `practice`")
    }
}

impl TryFrom<String> for SubmitTo {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl Serialize for SubmitTo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for SubmitTo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Practice => out.write_str(PRACTICE),
            Self::Assignment(id) | Self::Contest(id) => id.fmt(out),
        }
    }
}
