//! Starting the queue's workers, and what they do: hand stored code to the judge, and store its report.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::job::{self, Job};
use super::live::Status;
use super::target::{Judged, Target};
use super::{Dispatcher, Work, explanation, fault, hack, leads, lenders, rejudge, repair, search, trace, trial};
use crate::catalog::Catalog;
use crate::db::{Db, Time, Transaction};
use crate::error::Result;
use crate::explain;
use crate::judge::code::{Code, Judge};
use crate::judge::{Report, Verdict};
use crate::queue::nats::Coordinator;
use crate::queue::order::{Action, Order, OrderResult};
use crate::queue::registry::WorkerStatus;
use crate::queue::{Capacity, Handler, on_own_thread, side_jobs_for};

impl Dispatcher {
    /// Hands every job to workers. A judge of its own serves only the runs outside the queue, such as an author's.
    pub async fn with_nats(db: Db, catalog: Catalog, client: async_nats::Client, patience: Duration) -> Result<Self> {
        let mut dispatcher = Self::here(db, catalog, 0);
        let coordinator =
            Coordinator::start(client, dispatcher.queue.clone(), dispatcher.db.files().clone(), patience).await?;
        dispatcher.coordinator = Some(Arc::clone(&coordinator));
        dispatcher.queue.start(Worker { dispatcher: dispatcher.clone(), backend: Backend::Nats(coordinator) }).await?;
        Ok(dispatcher)
    }

    /// For a dispatcher that has none yet. An error is the reason why not.
    pub async fn take_judge(&self, judge: Result<Judge, String>) -> Result<()> {
        let judge = judge.map(Arc::new);
        if let (Ok(judge), None) = (&judge, &self.coordinator) {
            self.queue.start(Worker { dispatcher: self.clone(), backend: Backend::Local(Arc::clone(judge)) }).await?;
            let sandbox = judge.sandbox().level().label();
            tracing::info!(sandbox, slots = self.slots, "code judging is on");
            self.queue.registry.lock().workers.push(WorkerStatus {
                name: "this server".into(),
                slots: self.slots,
                busy: 0,
                languages: Vec::new(),
                sandbox: sandbox.into(),
                seen_at: Time::now(),
            });
        }
        *self.judge.write().unwrap_or_else(PoisonError::into_inner) = judge;
        Ok(())
    }
}

struct Worker {
    dispatcher: Dispatcher,
    backend: Backend,
}

/// Where orders are done.
enum Backend {
    Local(Arc<Judge>),
    Nats(Arc<Coordinator>),
}

struct Outcome {
    /// The problem's version that it was judged by.
    version_id: i64,
    done: OrderResult,
    next: Option<Next>,
}

/// A follow-up that is due, other than the explanation that a report asks for itself.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// Only to try the sender's previous failing input.
    Retest,
    Repair,
}

/// What is kept of an order, to tell whether a repair follows it.
struct Repairable {
    code: Code,
    /// The report that the order explains, if it is not to give one.
    unexplained: Option<Box<Report>>,
}

/// A job, with all that it needs.
struct Prepared {
    order: Order,
    version_id: i64,
    problem_slug: String,
}

impl Worker {
    /// None for a job that has nothing left to run.
    async fn prepare(&self, job: Job) -> Result<Option<Prepared>> {
        let Dispatcher { db, catalog, .. } = &self.dispatcher;
        let (problem, action) = match job {
            Job::Submission(id) | Job::Rejudge { submission: id, .. } => {
                let submission = search::find(db, id).await?;
                let has_verdict =
                    submission.summary.report().is_some_and(|report| report.verdict != Verdict::JudgeError);
                // A rejudge has overtaken the retry.
                if has_verdict && matches!(job, Job::Submission(_)) {
                    return Ok(None);
                }
                let action = match submission.work {
                    Work::Code(code) => Action::Judge(code),
                    Work::Tests { cases, .. } => Action::MarkSuite(cases),
                    Work::Recurrence { source } => Action::Recurrence(source),
                    // These are marked when they arrive, and never queued.
                    Work::Answer { .. } | Work::Table { .. } | Work::Play { .. } => return Ok(None),
                };
                (catalog.find(&submission.summary.problem_slug).await?, action)
            }
            Job::Explanation(target) | Job::Repair(target) => {
                let Some(judged) = target.load(db, catalog).await? else { return Ok(None) };
                let Judged { problem_id, problem_slug, version_id, spec, code, report } = judged;
                let action = if matches!(job, Job::Repair(_)) {
                    Action::Repair { code, report, accepted: lenders::load(db, target.submission).await? }
                } else {
                    Action::Explain {
                        code,
                        report,
                        leads: leads::load(db, target.submission, problem_id, &spec).await?,
                    }
                };
                return Ok(Some(Prepared { order: Order { spec, action }, version_id, problem_slug }));
            }
            Job::Trial(id) => {
                let trial = trial::find(db, id).await?;
                let problem = catalog.find(&trial.problem_slug).await?;
                (
                    problem,
                    Action::Trial { code: trial.code, input: trial.typed_input, is_shown: trial.rerun_of.is_some() },
                )
            }
            Job::Trace(id) => {
                let Some(request) = trace::request(db, id).await? else { return Ok(None) };
                let trace::Request { problem_slug, version_id, action } = request;
                let spec = Arc::unwrap_or_clone(catalog.version(version_id).await?);
                return Ok(Some(Prepared { order: Order { spec, action }, version_id, problem_slug }));
            }
            Job::Hack(id) => {
                let Some((problem_id, action)) = hack::action(db, id).await? else { return Ok(None) };
                (catalog.get(problem_id).await?, action)
            }
        };
        let order = Order { spec: problem.spec.clone(), action };
        Ok(Some(Prepared { order, version_id: problem.version_id, problem_slug: problem.slug.clone() }))
    }

    async fn needs_retest(&self, job: Job, done: &OrderResult) -> Result<bool> {
        let (Job::Submission(id), OrderResult::Report(report)) = (job, done) else { return Ok(false) };
        let has_run = report.code.is_some() && !matches!(report.verdict, Verdict::CompileError | Verdict::JudgeError);
        Ok(has_run && !report.explaining && leads::previous(&self.dispatcher.db, id).await?.is_some())
    }

    /// None also where nothing here searches.
    fn repairable(&self, job: Job, order: &Order) -> Option<Repairable> {
        let (code, unexplained) = match (job, &order.action) {
            (Job::Submission(_), Action::Judge(code)) => (code, None),
            (_, Action::Explain { code, report, .. }) => (code, Some(report)),
            _ => return None,
        };
        let searches = match &self.backend {
            Backend::Nats(coordinator) => coordinator.repairs(code.language),
            Backend::Local(judge) => !judge.repair_time.is_zero(),
        };
        searches.then(|| Repairable { code: code.clone(), unexplained: unexplained.cloned() })
    }

    async fn needs_repair(&self, program: Repairable, version_id: i64, done: &OrderResult) -> Result<bool> {
        let spec = self.dispatcher.catalog.version(version_id).await?;
        let is_due = |report: &Report| explain::locate::is_due(&spec, &program.code, report);
        Ok(match (done, program.unexplained) {
            (OrderResult::Report(report), None) => !report.explaining && is_due(report),
            (OrderResult::Explanation(explanation), Some(report)) => is_due(&explanation.clone().added_to(*report)),
            _ => false,
        })
    }

    async fn perform(&self, job: Job, order: Order) -> anyhow::Result<OrderResult> {
        let Dispatcher { db, queue, live, .. } = &self.dispatcher;
        let status = (matches!(job, Job::Submission(_)) || job.is_follow_up()).then(|| live.channel(job.subject()));
        let progress = move |stage| {
            if let Some(status) = &status {
                status.send_replace(Status::Judging(stage));
            }
        };
        match &self.backend {
            Backend::Nats(coordinator) => coordinator.perform(order, progress).await,
            Backend::Local(judge) => {
                let judge = Arc::clone(judge);
                let files = db.files().clone();
                let slots = usize::from(!matches!(job, Job::Repair(_)));
                queue.registry.update_own(|own| own.busy += slots);
                let done = on_own_thread(move || order.perform(&judge, &files, &progress)).await;
                queue.registry.update_own(|own| own.busy -= slots);
                done?
            }
        }
    }
}

impl Handler for Worker {
    type Job = Job;
    /// None for a job that had nothing left to run.
    type Outcome = Option<Outcome>;

    fn capacity(&self, claimed: usize) -> Option<Capacity> {
        match &self.backend {
            Backend::Nats(coordinator) => coordinator.capacity(claimed),
            Backend::Local(_) => {
                // The queue asks even when it is idle, so this is the sign of life.
                self.dispatcher.queue.registry.update_own(|_| ());
                Capacity::with(self.dispatcher.slots, claimed)
            }
        }
    }

    fn has_room_for_side_job(&self, running: usize) -> bool {
        match &self.backend {
            Backend::Nats(coordinator) => coordinator.has_room_for_side_job(running),
            Backend::Local(_) => running < side_jobs_for(self.dispatcher.slots),
        }
    }

    async fn work(&self, job: &Job) -> anyhow::Result<Option<Outcome>> {
        let Some(Prepared { order, version_id, problem_slug }) = self.prepare(*job).await? else { return Ok(None) };
        let repairable = self.repairable(*job, &order);
        let done = self.perform(*job, order).await.context(problem_slug)?;
        let next = match repairable {
            _ if self.needs_retest(*job, &done).await? => Some(Next::Retest),
            Some(program) => self.needs_repair(program, version_id, &done).await?.then_some(Next::Repair),
            None => None,
        };
        Ok(Some(Outcome { version_id, done, next }))
    }

    fn is_worth_retrying(&self, job: &Job) -> bool {
        !matches!(job, Job::Trial(_)) && !job.is_follow_up()
    }

    async fn fallback(&self, job: &Job) -> Result<Option<Outcome>> {
        // Nothing is read for a follow-up, so that nothing can keep it from ending.
        let prepared = if job.is_follow_up() { None } else { self.prepare(*job).await? };
        Ok(prepared.map(|Prepared { order, version_id, .. }| Outcome {
            version_id,
            done: order.judge_error(),
            next: None,
        }))
    }

    async fn record(&self, tx: &mut Transaction, job: &Job, outcome: &Option<Outcome>) -> Result<()> {
        if let Job::Trace(id) = *job {
            return match outcome {
                Some(Outcome { done: OrderResult::Trace(made), .. }) => trace::record(tx, id, made.as_ref()).await,
                _ => trace::record_failure(tx, id).await,
            };
        }
        let &Some(Outcome { version_id, ref done, next }) = outcome else { return job.ended(tx).await };
        let recorded = match (done, *job) {
            (OrderResult::Report(report), Job::Rejudge { rejudge_id, submission }) => {
                rejudge::record(tx, rejudge_id, submission, version_id, report).await
            }
            (OrderResult::Report(report), _) => {
                let is_recorded = fault::record(tx, job.subject(), version_id, report).await?;
                match next.filter(|_| is_recorded) {
                    Some(Next::Retest) => job::retest(tx, job.subject()).await,
                    Some(Next::Repair) => {
                        let target = Target::current(tx, job.subject()).await?;
                        repair::queue(tx, target).await
                    }
                    None => Ok(()),
                }
            }
            (OrderResult::Explanation(explanation), Job::Explanation(target)) => {
                explanation::record(tx, target, explanation).await?;
                if next == Some(Next::Repair) { repair::queue(tx, target).await } else { Ok(()) }
            }
            (OrderResult::Located(located), Job::Repair(target)) => repair::record(tx, target, located).await,
            (OrderResult::Explanation(_) | OrderResult::Located(_) | OrderResult::Trace(_), _) => {
                Err(anyhow!("a worker sent the result of a follow-up for another job").into())
            }
            (OrderResult::Trial(report), _) => trial::record(tx, job.subject(), report).await,
            (OrderResult::Hack(finding), _) => hack::record(tx, job.subject(), finding).await,
        };
        recorded?;
        job.ended(tx).await
    }

    fn announce(&self, job: &Job, outcome: &Option<Outcome>) {
        let status = match outcome {
            Some(Outcome { next: Some(Next::Repair), .. }) => Status::Explained,
            Some(Outcome { next: Some(Next::Retest), .. }) => Status::Judged,
            Some(Outcome { done: OrderResult::Report(report), .. }) if report.explaining => Status::Judged,
            _ => Status::Done,
        };
        if !matches!(job, Job::Rejudge { .. }) {
            self.dispatcher.status(job.subject()).send_replace(status);
        }
    }
}
