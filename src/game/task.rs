//! What a problem asks about a game, and on which rows.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Rules, Workload};
use crate::text::grouped;

/// A game together with the question asked about it and the rows it is asked on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Task {
    pub rules: Rules,
    pub ask: Ask,
    pub bounds: Bounds,
    #[serde(default)]
    pub workload: Workload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    /// Does the first player win: `true` or `false`.
    FirstWins,
    /// Who wins: `first`, `second` or `tie`.
    Winner,
    /// The first player's total minus the second's.
    Margin,
}

impl Ask {
    /// The right reply for a row with this margin.
    pub fn outcome(self, margin: i128) -> Outcome {
        match self {
            Self::FirstWins => Outcome::FirstWins(margin > 0),
            Self::Winner => Outcome::Winner(Winner::of(margin)),
            Self::Margin => Outcome::Margin(margin),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Winner {
    First,
    Second,
    Tie,
}

impl Winner {
    pub fn of(margin: i128) -> Self {
        match margin {
            1.. => Self::First,
            0 => Self::Tie,
            ..0 => Self::Second,
        }
    }
}

/// A reply to an [`Ask`]. It displays as a program would print it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Outcome {
    #[strum(transparent)]
    FirstWins(bool),
    #[strum(transparent)]
    Winner(Winner),
    #[strum(transparent)]
    Margin(i128),
}

/// A problem's constraints. The statement, the validator and the generators all read these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Bounds {
    pub max_len: usize,
    pub min_value: i64,
    pub max_value: i64,
}

/// The constraint that a row breaks.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    #[error("the row is empty, but n must be at least 1")]
    Empty,
    #[error("the row has {} values, but n must be at most {}", grouped(*.len as i128), grouped(*.max as i128))]
    TooLong { len: usize, max: usize },
    #[error(
        "value {position} is {value}, but each value must be from {} to {}",
        grouped((*.min).into()),
        grouped((*.max).into())
    )]
    OutOfRange { position: usize, value: i64, min: i64, max: i64 },
}

impl Bounds {
    pub fn check(&self, row: &[i64]) -> Result<(), Violation> {
        let Self { min_value: min, max_value: max, .. } = *self;
        if row.is_empty() {
            return Err(Violation::Empty);
        }
        if row.len() > self.max_len {
            return Err(Violation::TooLong { len: row.len(), max: self.max_len });
        }
        match row.iter().position(|value| !(min..=max).contains(value)) {
            Some(index) => Err(Violation::OutOfRange { position: index + 1, value: row[index], min, max }),
            None => Ok(()),
        }
    }
}
