//! Files of rows that are the same in every run.

use std::io::{BufWriter, Write};

use tempfile::NamedTempFile;

#[derive(Clone, Copy)]
pub enum Shape {
    /// Random, from 1 to 10,000.
    Small,
    /// Random, within ±10⁹.
    Signed,
    /// Nothing fuses, so the linear solver's stack holds the whole row. All values have eight digits, so that the
    /// file grows in step with the row.
    Rising,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Small => "1 to 10,000",
            Self::Signed => "within ±10^9",
            Self::Rising => "rising",
        }
    }

    /// A file of `len` values parted by spaces.
    pub fn file(self, len: i64) -> anyhow::Result<NamedTempFile> {
        let mut out = BufWriter::new(NamedTempFile::new()?);
        let mut state = 1u64;
        for index in 0..len {
            // A linear congruential generator, of which only the high bits are any good.
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let random = (state >> 24) as i64;
            let value = match self {
                Self::Small => 1 + random % 10_000,
                Self::Signed => random % 2_000_000_001 - 1_000_000_000,
                Self::Rising => 10_000_000 + index,
            };
            write!(out, "{value} ")?;
        }
        Ok(out.into_inner()?)
    }
}
