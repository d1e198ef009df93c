//! From an attempt to a stored submission.

use super::question::{self, task_of};
use super::store::{self, NewSubmission};
use super::{Attempt, Work};
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::judge;

/// Judges the attempt and stores both. When this returns, the submission is on disk.
pub async fn receive(db: &Db, user_id: i64, problem: &StoredProblem, attempt: Attempt) -> Result<PublicId> {
    let received_at = Time::now();
    let task = task_of(problem)?;
    let (work, report, question_id) = match attempt {
        Attempt::Answer { question, first_wins, margin } => {
            let (question_id, row) = question::find(db, user_id, problem.id, question).await?;
            let report = judge::answer::mark(task, &row, first_wins, margin);
            (Work::Answer { question, row, first_wins, margin }, report, Some(question_id))
        }
        Attempt::Tests { cases } => {
            let task = task.clone();
            let marking = tokio::task::spawn_blocking(move || (judge::suite::mark(&task, &cases), cases));
            let (report, cases) = marking.await?;
            (Work::Tests { cases }, report?, None)
        }
    };

    let mut tx = db.write().await?;
    if let Some(question_id) = question_id {
        question::close(&mut tx, question_id).await?;
    }
    let new = NewSubmission { user_id, problem_id: problem.id, question_id, received_at, work: &work };
    let (submission_id, public_id) = store::insert(&mut tx, new).await?;
    store::record_judging(&mut tx, submission_id, problem.version_id, &report).await?;
    tx.commit().await?;
    Ok(public_id)
}
