//! The whole numbers that a setting may be.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};

/// Thirty days.
pub const MAX_MINUTES: u32 = 43_200;

/// The setting's name in a sentence, and its range.
pub struct Bounds(pub &'static str, pub RangeInclusive<u32>);

impl Bounds {
    pub fn check(&self, number: u32) -> Result<u32> {
        if self.1.contains(&number) { Ok(number) } else { Err(self.refusal()) }
    }

    pub fn refusal(&self) -> Error {
        let Self(name, range) = self;
        Error::Invalid(format!("The {name} must be a whole number from {} to {}.", range.start(), range.end()))
    }
}
