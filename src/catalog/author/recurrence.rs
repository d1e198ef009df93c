//! Making a problem from a recurrence, and changing that recurrence.

mod draft;
mod edit;

pub use draft::{RecurrenceDraft, example_of};
pub use edit::RecurrenceEdit;
use tokio::sync::Semaphore;

use crate::error::Result;
use crate::problem::Limits;
use crate::problem::solver::Examiner;

// About what memoised Python needs for a step and for a cell, with room to spare. Its time is scaled up as well.
const STEPS_PER_SECOND: u64 = 20_000_000;
const BYTES_PER_CELL: u64 = 400;
const MOST_SECONDS: u64 = 60;
const MOST_MIB: u64 = 4096;

/// For work that solves the largest tests, which can take seconds and hundreds of MiB.
pub(in crate::catalog) async fn one_at_a_time<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static TURN: Semaphore = Semaphore::const_new(1);
    let turn = TURN.acquire().await.map_err(anyhow::Error::from)?;
    let working = move || {
        // Held here, because the work goes on even if the request is dropped.
        let _turn = turn;
        work()
    };
    tokio::task::spawn_blocking(working).await?
}

/// Those within which the editorial's solution passes the tests that were examined.
fn limits_for(examiner: &Examiner) -> Limits {
    let usual = Limits::default();
    let seconds = examiner.most_steps.div_ceil(STEPS_PER_SECOND).min(MOST_SECONDS);
    let mib = ((examiner.most_cells as u64 * BYTES_PER_CELL) >> 20).next_multiple_of(256).min(MOST_MIB);
    Limits { time_ms: usual.time_ms.max(seconds * 1000), memory_mib: usual.memory_mib.max(mib), ..usual }
}
