//! How long a script may run. Steps are counted, so that a busy machine changes no result.

use super::Stop;

const LEAST_STEPS: usize = 2_000_000;
const MOST_STEPS: usize = 500_000_000;
/// Enough to compare every pair of a thousand points.
const STEPS_PER_BYTE: usize = 4_000;

pub struct Budget {
    steps: usize,
}

impl Budget {
    pub fn for_reading(bytes: usize) -> Self {
        Self { steps: bytes.saturating_mul(STEPS_PER_BYTE).saturating_add(LEAST_STEPS).min(MOST_STEPS) }
    }

    /// Each byte that is written costs a step, so this bounds the text as well.
    pub fn for_writing(size: usize) -> Self {
        Self { steps: (size.min(10_000) + 50) * 4_000 }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::OverLimit("takes too many steps"))?;
        Ok(())
    }
}
