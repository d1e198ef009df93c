//! From an attempt to a stored submission.

use super::job::Job;
use super::store::{self, Receipt};
use super::{Attempt, Dispatcher, Kind, Work, fault, question, storage};
use crate::catalog::StoredProblem;
use crate::db::{PublicId, Transaction, Write};
use crate::error::Result;
use crate::judge::Report;
use crate::policy::permit::Permit;
use crate::{judge, queue};

/// The attempt is part of the permit, since what it holds decides whether it is allowed.
pub struct Submit<'a> {
    pub problem: &'a StoredProblem,
    pub attempt: Attempt,
    pub receipt: Receipt,
    /// How much its sender may store in all. 0 lifts the limit.
    pub storage_mib: u32,
}

impl Dispatcher {
    /// Stores the attempt with its report, or with a job if it needs a worker. On return it is on disk.
    pub async fn submit(&self, permit: Permit<Submit<'_>>) -> Result<PublicId> {
        let Submit { problem, attempt, receipt, storage_mib } = permit.into_inner();
        let user_id = receipt.user_id;
        let is_checked_here = matches!(attempt.kind(), Kind::Tests | Kind::Recurrence);
        // The receipt is written already, so the wait makes no work late.
        let _turn = if is_checked_here { Some(self.checking.take(user_id, 0).await) } else { None };
        if let Some(bytes) = attempt.typed_bytes() {
            storage::require_room(&self.db, user_id, bytes, storage_mib).await?;
        }
        let find = |kind, id| question::find(&self.db, user_id, problem.id, kind, id, receipt.assignment_id);
        let (work, report, question_id) = match attempt {
            Attempt::Answer { question, answer } => {
                let (question_id, dealt) = find(Kind::Answer, question).await?;
                let report = judge::answer::mark(problem.spec.questions()?, &dealt, answer)?;
                (Work::Answer { question, dealt, answer }, Some(report), Some(question_id))
            }
            Attempt::Table { question, cells } => {
                let (question_id, dealt) = find(Kind::Table, question).await?;
                let report = judge::table::mark(problem.spec.tables()?, &dealt, &cells)?;
                (Work::Table { question, dealt, cells }, Some(report), Some(question_id))
            }
            Attempt::Tests { cases, text } => {
                let (cases, report) = self.check_suite(&problem.spec, cases).await?;
                (Work::Tests { cases, text }, report, None)
            }
            Attempt::Recurrence { source } => {
                let source = crate::text::normalize(&source);
                let report = self.check_recurrence(&problem.spec, &source).await?;
                (Work::Recurrence { source }, report, None)
            }
            Attempt::Code(code) => {
                code.check_size(&problem.spec.limits)?;
                self.check_code(&code).await?;
                (Work::Code(code), None, None)
            }
        };

        let is_queued = report.is_none();
        let new = NewSubmission { version_id: problem.version_id, question_id, receipt, work, report };
        let id = self.db.write_batched(new).await?;
        if is_queued {
            self.queue.wake();
        }
        Ok(id)
    }
}

struct NewSubmission {
    version_id: i64,
    question_id: Option<i64>,
    receipt: Receipt,
    work: Work,
    report: Option<Report>,
}

impl Write for NewSubmission {
    type Output = PublicId;

    async fn apply(&self, tx: &mut Transaction) -> Result<PublicId> {
        if let Some(id) = fault::sent_before(tx, &self.receipt, &self.work).await? {
            return Ok(id);
        }
        let id = store::insert(tx, &self.receipt, &self.work, self.question_id).await?;
        match &self.report {
            Some(report) => store::record_judging(tx, id, self.version_id, report).await?,
            None => queue::push(tx, self.receipt.user_id, &Job::Submission(id)).await?,
        }
        Ok(id)
    }
}
