//! The rule set of a row game, held as data.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The most values that one move may take, which keeps every table drawable.
pub const MAX_TAKE: usize = 9;

/// Exact for every row.
pub fn sum(values: &[i64]) -> i128 {
    values.iter().map(|&value| i128::from(value)).sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum End {
    Left,
    Right,
}

/// Which ends of the row a move may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ends {
    Left,
    Both,
}

/// Take `count` values from one end of the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Move {
    pub end: End,
    pub count: usize,
}

impl Move {
    /// Splits the positions still on the table into those taken and those left.
    pub fn split(self, span: Range<usize>) -> (Range<usize>, Range<usize>) {
        match self.end {
            End::Left => {
                let cut = span.start + self.count;
                (span.start..cut, cut..span.end)
            }
            End::Right => {
                let cut = span.end - self.count;
                (cut..span.end, span.start..cut)
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "UncheckedRules")]
pub struct Rules {
    ends: Ends,
    /// How many values a move may take: ascending, and always starting at 1.
    counts: Vec<usize>,
}

#[derive(Deserialize)]
struct UncheckedRules {
    ends: Ends,
    counts: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("A move must be allowed to take 1 value, or the game could get stuck.")]
    CannotTakeOne,
    #[error("A move takes 1 to {MAX_TAKE} values, so {0} is not allowed.")]
    CountOutOfRange(usize),
}

impl TryFrom<UncheckedRules> for Rules {
    type Error = RulesError;

    fn try_from(rules: UncheckedRules) -> Result<Self, RulesError> {
        Self::new(rules.ends, rules.counts)
    }
}

impl Rules {
    pub fn new(ends: Ends, mut counts: Vec<usize>) -> Result<Self, RulesError> {
        if let Some(&count) = counts.iter().find(|count| !(1..=MAX_TAKE).contains(*count)) {
            return Err(RulesError::CountOutOfRange(count));
        }
        counts.sort_unstable();
        counts.dedup();
        if counts.first() != Some(&1) {
            return Err(RulesError::CannotTakeOne);
        }
        Ok(Self { ends, counts })
    }

    /// Coins in a Line II: take 1 or 2 from the left.
    #[cfg(test)]
    pub fn coins() -> Self {
        Self { ends: Ends::Left, counts: vec![1, 2] }
    }

    /// Stone Game: take 1 from either end.
    #[cfg(test)]
    pub fn stones() -> Self {
        Self { ends: Ends::Both, counts: vec![1] }
    }

    pub fn ends(&self) -> Ends {
        self.ends
    }

    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    /// The legal moves on a row of `len` values: left before right, fewer before more.
    /// Taking the whole row is one move, listed from the left.
    pub fn moves(&self, len: usize) -> impl Iterator<Item = Move> + '_ {
        let from = move |end| self.counts.iter().map(move |&count| Move { end, count });
        let left = from(End::Left).filter(move |step| step.count <= len);
        let right = from(End::Right).filter(move |step| self.ends == Ends::Both && step.count < len);
        left.chain(right)
    }
}
