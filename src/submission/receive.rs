//! From an attempt to a stored submission.

use super::question;
use super::store::{self, NewSubmission, Receipt};
use super::worker::Job;
use super::{Attempt, Dispatcher, Kind, Work, fault};
use crate::catalog::StoredProblem;
use crate::db::{PublicId, Transaction, Write};
use crate::error::Result;
use crate::judge::Report;
use crate::{judge, queue};

impl Dispatcher {
    /// Stores the attempt with its report, or with a job if it needs the sandbox. On return it is on disk.
    pub async fn receive(
        &self,
        user_id: i64,
        problem: &StoredProblem,
        attempt: Attempt,
        receipt: Receipt,
    ) -> Result<PublicId> {
        let find = |kind, id| question::find(&self.db, user_id, problem.id, kind, id, receipt.assignment_id);
        let (work, report, question_id) = match attempt {
            Attempt::Answer { question, first_wins, margin } => {
                let (question_id, row) = find(Kind::Answer, question).await?;
                let report = judge::answer::mark(problem.task()?, &row, first_wins, margin);
                (Work::Answer { question, row, first_wins, margin }, Some(report), Some(question_id))
            }
            Attempt::Table { question, cells } => {
                let (question_id, row) = find(Kind::Table, question).await?;
                let report = judge::table::mark(problem.task()?, &row, &cells)?;
                (Work::Table { question, row, cells }, Some(report), Some(question_id))
            }
            Attempt::Tests { cases, text } => {
                let (cases, report) = self.check_suite(&problem.spec, cases).await?;
                (Work::Tests { cases, text }, report, None)
            }
            Attempt::Code(code) => {
                code.check_size(&problem.spec.limits)?;
                self.check(&code).await?;
                (Work::Code(code), None, None)
            }
        };

        let problem_id = problem.id;
        let version_id = problem.version_id;
        let is_queued = report.is_none();
        let id = self
            .db
            .write_batched(Arrival { user_id, problem_id, version_id, question_id, receipt, work, report })
            .await?;
        if is_queued {
            self.queue.wake();
        }
        Ok(id)
    }
}

struct Arrival {
    user_id: i64,
    problem_id: i64,
    version_id: i64,
    question_id: Option<i64>,
    receipt: Receipt,
    work: Work,
    report: Option<Report>,
}

impl Write for Arrival {
    type Output = PublicId;

    async fn apply(&self, tx: &mut Transaction) -> Result<PublicId> {
        let &Self { user_id, problem_id, version_id, question_id, receipt, .. } = self;
        let new = NewSubmission { user_id, problem_id, question_id, receipt, work: &self.work };
        if let Some(id) = fault::sent_before(tx, &new).await? {
            return Ok(id);
        }
        let id = store::insert(tx, new).await?;
        match &self.report {
            Some(report) => store::record_judging(tx, id, version_id, report).await?,
            None => queue::push(tx, user_id, &Job::Submission(id)).await?,
        }
        Ok(id)
    }
}
