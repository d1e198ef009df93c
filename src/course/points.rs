//! Points, kept in whole hundredths so that sums are exact.

use std::fmt;
use std::iter::Sum;

use crate::error::{Error, Result};
use crate::text;

const MOST: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(transparent)]
pub struct Points(pub i64);

impl Points {
    /// Takes a decimal point or a decimal comma.
    pub fn parse(typed: &str) -> Result<Self> {
        match text::decimal(typed, 2) {
            Some(points) if points <= MOST => Ok(Self((points * 100.0).round() as i64)),
            _ => Err(Error::Invalid(format!(
                "Points are a plain number from 0 to {MOST} with at most two decimals, and “{}” is not.",
                typed.trim()
            ))),
        }
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(out)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_read_back_as_typed_and_what_is_ambiguous_is_refused() {
        for (typed, shown) in
            [("10", "10"), (" 2,5 ", "2.5"), ("0.07", "0.07"), (".5", "0.5"), ("７", "7"), ("19.99", "19.99")]
        {
            assert_eq!(Points::parse(typed).unwrap().to_string(), shown);
        }
        for typed in ["", "-1", "1,000", "NaN", "inf", "ten", "1e3", "1.e1", "+5", ".", "1.2.3", "100000.01"] {
            assert!(Points::parse(typed).is_err(), "{typed}");
        }
    }
}
