//! What the queue's workers do: hand stored code to the judge, and store its report.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::live::{Live, Status};
use super::{Work, hack, rejudge, store, trial};
use crate::catalog::Catalog;
use crate::db::{Db, PublicId, Scope, Transaction};
use crate::error::Result;
use crate::judge::code::Judge;
use crate::judge::code::hack::Finding;
use crate::judge::order::{Action, Done, Order};
use crate::judge::{Report, TrialReport, Verdict};
use crate::queue::crew::Crew;
use crate::queue::nats::Hub;
use crate::queue::{Handler, on_own_thread};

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

pub struct Outcome {
    /// The problem's version that it was judged by.
    version_id: i64,
    done: Done,
}

/// Where orders are done.
#[derive(Clone)]
pub enum Venue {
    Here { judge: Arc<Judge>, slots: usize },
    Nats(Arc<Hub>),
}

pub struct Worker {
    pub db: Db,
    pub catalog: Catalog,
    pub live: Live,
    pub crew: Crew,
    pub venue: Venue,
}

impl Worker {
    /// The order and its problem's version. None for a job that has nothing left to run.
    async fn prepare(&self, job: Job) -> Result<Option<(Order, i64)>> {
        let (problem, action) = match job {
            Job::Submission(id) | Job::Rejudge { submission: id, .. } => {
                let submission = store::find(&self.db, id).await?;
                let action = match submission.work {
                    Work::Code(code) => Action::Judge(code),
                    Work::Tests { cases, .. } if matches!(job, Job::Submission(_)) => Action::MarkSuite(cases),
                    Work::Tests { cases, .. } => Action::MarkSuiteAgain(cases),
                    // These are marked when they arrive, and never queued.
                    Work::Answer { .. } | Work::Table { .. } | Work::Play { .. } => return Ok(None),
                };
                (self.catalog.find(&submission.summary.problem_slug).await?, action)
            }
            Job::Trial(id) => {
                let trial = trial::find(&self.db, id).await?;
                let problem = self.catalog.find(&trial.problem_slug).await?;
                (problem, Action::Trial { code: trial.code, input: trial.program_input })
            }
            Job::Hack(id) => {
                let Some(duel) = hack::duel(&self.db, id).await? else { return Ok(None) };
                (self.catalog.get(duel.problem_id).await?, Action::Hack { code: duel.code, case: duel.case })
            }
        };
        Ok(Some((Order { spec: problem.spec.clone(), action }, problem.version_id)))
    }

    async fn perform(&self, job: Job, order: Order) -> Result<Option<Done>> {
        let status = matches!(job, Job::Submission(_)).then(|| self.live.channel(job.subject()));
        let progress = move |stage| {
            if let Some(status) = &status {
                status.send_replace(Status::Judging(stage));
            }
        };
        match &self.venue {
            Venue::Nats(hub) => hub.perform(order, progress).await,
            Venue::Here { judge, .. } => {
                let (judge, files) = (Arc::clone(judge), self.db.files().clone());
                self.crew.update_own(|own| own.busy += 1);
                let done = on_own_thread(move || order.perform(&judge, &files, &progress)).await;
                self.crew.update_own(|own| own.busy -= 1);
                done
            }
        }
    }
}

impl Handler for Worker {
    type Job = Job;
    type Outcome = Outcome;

    fn has_room(&self, claimed: usize) -> bool {
        match &self.venue {
            Venue::Nats(hub) => hub.has_room(claimed),
            Venue::Here { slots, .. } => {
                // The queue asks even when it is idle, so this is the sign of life.
                self.crew.update_own(|_| ());
                claimed < *slots
            }
        }
    }

    async fn work(&self, job: &Job) -> Result<Outcome> {
        if let Some((order, version_id)) = self.prepare(*job).await?
            && let Some(done) = self.perform(*job, order).await?
        {
            return Ok(Outcome { version_id, done });
        }
        self.give_up(job).await
    }

    async fn give_up(&self, job: &Job) -> Result<Outcome> {
        tracing::error!(id = %job.subject(), "a job could not be done, and gets a judge error");
        // Only a judging names its version.
        let mut version_id = 0;
        let done = match *job {
            Job::Submission(id) | Job::Rejudge { submission: id, .. } => {
                let slug = store::find(&self.db, id).await?.summary.problem_slug;
                version_id = self.catalog.find(&slug).await?.version_id;
                Done::Report(Box::new(Report::new(Verdict::JudgeError, 0)))
            }
            Job::Trial(_) => Done::Trial(TrialReport::not_run(Verdict::JudgeError)),
            Job::Hack(_) => Done::Hack(Box::new(Finding::JudgeError)),
        };
        Ok(Outcome { version_id, done })
    }

    async fn record(&self, tx: &mut Transaction, job: &Job, outcome: &Outcome) -> Result<()> {
        match (&outcome.done, *job) {
            (Done::Report(report), Job::Rejudge { rejudge_id, submission }) => {
                rejudge::record(tx, rejudge_id, submission, outcome.version_id, report).await
            }
            (Done::Report(report), _) => store::record_judging(tx, job.subject(), outcome.version_id, report).await,
            (Done::Trial(report), _) => trial::record(tx, job.subject(), report).await,
            (Done::Hack(finding), _) => {
                tx.widen(Scope::Site);
                hack::record(tx, job.subject(), finding).await
            }
        }
    }

    fn announce(&self, job: &Job) {
        if !matches!(job, Job::Rejudge { .. }) {
            self.live.channel(job.subject()).send_replace(Status::Done);
        }
    }
}
