//! What the queue's workers do: hand stored code to the judge, and store its report.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::live::{Live, Status};
use super::{Work, hack, rejudge, store, trial};
use crate::catalog::Catalog;
use crate::db::{Db, FileStore, PublicId, Transaction};
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::judge::code::hack::Finding;
use crate::judge::suite::Case;
use crate::judge::{Report, TrialReport, Verdict, suite};
use crate::problem::Spec;
use crate::queue::Handler;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Submission(PublicId),
    Trial(PublicId),
    Hack(PublicId),
    Rejudge { rejudge_id: i64, submission: PublicId },
}

impl Job {
    fn subject(self) -> PublicId {
        let (Self::Submission(id) | Self::Trial(id) | Self::Hack(id) | Self::Rejudge { submission: id, .. }) = self;
        id
    }
}

pub enum Outcome {
    Judging { version_id: i64, report: Box<Report> },
    Trial(TrialReport),
    Hack(Box<Finding>),
}

pub struct Worker {
    pub db: Db,
    pub catalog: Catalog,
    pub live: Live,
    pub judge: Arc<Judge>,
}

impl Worker {
    async fn judge_submission(&self, job: Job) -> Result<Option<Outcome>> {
        let (id, is_live) = (job.subject(), matches!(job, Job::Submission(_)));
        let submission = store::find(&self.db, id).await?;
        let (work, files) = (submission.work, self.db.files().clone());
        let problem = self.catalog.find(&submission.summary.problem_slug).await?;
        let (judge, status) = (Arc::clone(&self.judge), self.live.channel(id));
        on_own_thread(move || {
            let report = match &work {
                Work::Code(code) => judge.judge(&problem.spec, &files, code, &|stage| {
                    if is_live {
                        status.send_replace(Status::Judging(stage));
                    }
                }),
                Work::Tests { cases } if is_live => judge.mark_suite(&problem.spec, &files, cases),
                Work::Tests { cases } => mark_suite_again(&judge, &problem.spec, &files, cases)
                    .unwrap_or_else(|_| Report::new(Verdict::JudgeError, 0)),
                // These are marked when they arrive, and never queued.
                Work::Answer { .. } | Work::Table { .. } | Work::Play { .. } => Report::new(Verdict::JudgeError, 0),
            };
            Outcome::Judging { version_id: problem.version_id, report: Box::new(report) }
        })
        .await
    }

    async fn run_trial(&self, id: PublicId) -> Result<Option<Outcome>> {
        let trial = trial::find(&self.db, id).await?;
        let problem = self.catalog.find(&trial.problem_slug).await?;
        let (judge, files) = (Arc::clone(&self.judge), self.db.files().clone());
        on_own_thread(move || Outcome::Trial(judge.trial(&problem.spec, &files, &trial.code, &trial.program_input)))
            .await
    }

    async fn run_hack(&self, id: PublicId) -> Result<Option<Outcome>> {
        let Some(duel) = hack::duel(&self.db, id).await? else { return Ok(None) };
        let problem = self.catalog.get(duel.problem_id).await?;
        let (judge, files) = (Arc::clone(&self.judge), self.db.files().clone());
        on_own_thread(move || Outcome::Hack(Box::new(judge.hack(&problem.spec, &files, &duel.code, &duel.case)))).await
    }
}

impl Handler for Worker {
    type Job = Job;
    type Outcome = Outcome;

    async fn work(&self, job: &Job) -> Result<Outcome> {
        let outcome = match *job {
            Job::Submission(_) | Job::Rejudge { .. } => self.judge_submission(*job).await?,
            Job::Trial(id) => self.run_trial(id).await?,
            Job::Hack(id) => self.run_hack(id).await?,
        };
        match outcome {
            Some(outcome) => Ok(outcome),
            None => self.give_up(job).await,
        }
    }

    async fn give_up(&self, job: &Job) -> Result<Outcome> {
        tracing::error!(id = %job.subject(), "a job could not be done, and gets a judge error");
        Ok(match *job {
            Job::Submission(id) | Job::Rejudge { submission: id, .. } => {
                let problem = self.catalog.find(&store::find(&self.db, id).await?.summary.problem_slug).await?;
                Outcome::Judging {
                    version_id: problem.version_id,
                    report: Box::new(Report::new(Verdict::JudgeError, 0)),
                }
            }
            Job::Trial(_) => Outcome::Trial(TrialReport::not_run(Verdict::JudgeError)),
            Job::Hack(_) => Outcome::Hack(Box::new(Finding::JudgeError)),
        })
    }

    async fn record(&self, tx: &mut Transaction, job: &Job, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Judging { version_id, report } => match *job {
                Job::Rejudge { rejudge_id, submission } => {
                    rejudge::record(tx, rejudge_id, submission, version_id, &report).await
                }
                _ => store::record_judging(tx, job.subject(), version_id, &report).await,
            },
            Outcome::Trial(report) => trial::record(tx, job.subject(), &report).await,
            Outcome::Hack(finding) => hack::record(tx, job.subject(), &finding).await,
        }
    }

    fn announce(&self, job: &Job) {
        if !matches!(job, Job::Rejudge { .. }) {
            self.live.channel(job.subject()).send_replace(Status::Done);
        }
    }
}

/// Fails if the problem, as it now stands, would refuse the cases.
fn mark_suite_again(judge: &Judge, spec: &Spec, files: &FileStore, cases: &[Case]) -> Result<Report> {
    match &spec.game {
        Some(task) => Ok(suite::mark(task, cases)?),
        None if !spec.takes_test_cases() => Err(Error::invalid("This problem takes no test cases.")),
        None => judge.check_suite(spec, files, cases).map(|()| judge.mark_suite(spec, files, cases)),
    }
}

/// None if `work` panics. Not `spawn_blocking`, whose threads a stopping server would have to wait for.
async fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<Option<T>> {
    let (sender, result) = tokio::sync::oneshot::channel();
    std::thread::Builder::new().name("judge".into()).spawn(move || drop(sender.send(work())))?;
    Ok(result.await.ok())
}
