//! The second job on a program: adding an explanation, or a retest, to its stored verdict.
//!
//! The job is the only record that one is due. However it ends, the verdict stands and nothing is left waiting.

use super::target::Target;
use super::{coverage, leads};
use crate::db::Transaction;
use crate::error::Result;
use crate::explain::Explanation;

pub async fn record(tx: &mut Transaction, target: Target, explanation: &Explanation) -> Result<()> {
    let Some(amended) = target.amend(tx, |report| explanation.clone().added_to(report)).await? else { return Ok(()) };
    leads::record(tx, target.judging_id, amended.problem_id, &amended.report).await?;
    if let Some(disagreement) = &explanation.disagreement {
        coverage::record(tx, amended.version_id, disagreement).await?;
    }
    Ok(())
}
