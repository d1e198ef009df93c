//! Traces, made when a reader asks and kept for a while.
//!
//! The job is an awaited follow-up: it goes behind every waiting verdict, and ahead of every search for suspect lines.

use std::time::Duration;

use jiff::SignedDuration;
use sha2::{Digest, Sha256};
use sqlx::types::Json;

use super::Dispatcher;
use super::job::Job;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::language::Language;
use crate::language::trace::Trace;
use crate::policy::permit::Permit;
use crate::problem::Spec;
use crate::queue::order::Action;
use crate::queue::{self, Urgency};

/// For each user, besides those that wait.
const TRACES_KEPT: i64 = 5;
/// For each user.
const MAX_WAITING: i64 = 3;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(4);
/// Long enough for whoever is polling to hear of it, or they would start one failing job after another.
const FAILURE_STANDS: SignedDuration = SignedDuration::from_secs(10);
const FAILED: &str = "The judge could not record this run, which is no fault of the program. Try again in 10 s.";
const UNTRACEABLE: &str =
    "This program cannot be stepped through: it does not build with the tracer, or runs none of its lines.";

/// Whose program is traced.
#[derive(Clone, Copy)]
pub enum Subject {
    Submission(PublicId),
    Trial(PublicId),
}

/// A run, with no more about it than its reader may see.
pub struct ReadTrace {
    pub subject: Subject,
    pub problem_id: i64,
    pub version_id: i64,
    pub code: Code,
    /// The whole of standard input.
    pub input: String,
    pub expected: Option<String>,
    /// What the judged run showed of a crash: its kind in words, and standard error.
    pub fault: Option<String>,
    pub error_output: String,
}

pub struct StartTrace<'a> {
    pub user_id: i64,
    pub run: &'a Permit<ReadTrace>,
}

pub enum Cached {
    /// Its job is announced under this id.
    Waiting(PublicId),
    /// A [`Trace`] as JSON, which may be too long to parse on an async thread.
    Made(String),
}

impl ReadTrace {
    fn key(&self) -> String {
        let (Subject::Submission(id) | Subject::Trial(id)) = self.subject;
        hex::encode(
            Sha256::new().chain_update(format!("{id} {} ", self.version_id)).chain_update(&self.input).finalize(),
        )
    }
}

pub fn require_traceable(spec: &Spec, language: Language) -> Result<()> {
    if !language.has_tracer() {
        let traced: Vec<_> = Language::ALL.into_iter().filter(|it| it.has_tracer()).map(Language::label).collect();
        let refusal = format!("{} has no tracer. These languages have one: {}.", language.label(), traced.join(", "));
        return Err(Error::Conflict(refusal));
    }
    if spec.is_interactive() {
        return Err(Error::Conflict("An interactive program cannot be stepped through.".into()));
    }
    Ok(())
}

/// None if it has to be started.
pub async fn find(db: &Db, run: &Permit<ReadTrace>) -> Result<Option<Cached>> {
    let query = sqlx::query!(
        r#"SELECT public_id AS "id: PublicId", state, trace FROM traces
           WHERE run_key = ? AND NOT (state = 'failed' AND ended_at <= ?)"#,
        run.key(),
        Time::now().plus(-FAILURE_STANDS),
    );
    let Some(row) = query.fetch_optional(db.read()).await? else { return Ok(None) };
    match (row.state.as_str(), row.trace) {
        (_, Some(trace)) => Ok(Some(Cached::Made(trace))),
        ("waiting", _) => Ok(Some(Cached::Waiting(row.id))),
        ("untraceable", _) => Err(Error::Conflict(UNTRACEABLE.into())),
        _ => Err(Error::Unavailable(FAILED.into())),
    }
}

impl Dispatcher {
    /// Queues a job, unless another request has just done so.
    pub async fn start_trace(&self, permit: Permit<StartTrace<'_>>) -> Result<PublicId> {
        let StartTrace { user_id, run } = permit.into_inner();
        self.check_code(&run.code).await?;
        let key = run.key();
        let mut tx = self.db.write_tracked().await?;
        sqlx::query!("DELETE FROM traces WHERE run_key = ? AND state = 'failed'", key).execute(&mut *tx).await?;
        let started = sqlx::query_scalar!(r#"SELECT public_id AS "id: PublicId" FROM traces WHERE run_key = ?"#, key);
        if let Some(id) = started.fetch_optional(&mut *tx).await? {
            return Ok(id);
        }
        make_room(&mut tx, user_id).await?;
        let id = PublicId::random();
        let (Subject::Submission(subject) | Subject::Trial(subject)) = run.subject;
        let insert = sqlx::query!(
            "INSERT INTO traces (public_id, run_key, user_id, version_id, created_at, input, submission_id, trial_id)
             SELECT ?1, ?2, ?3, ?4, ?5, ?6, id, NULL FROM submissions WHERE public_id = ?7 AND NOT erased
             UNION ALL SELECT ?1, ?2, ?3, ?4, ?5, ?6, NULL, id FROM trials WHERE public_id = ?7",
            id,
            key,
            user_id,
            run.version_id,
            Time::now(),
            run.input,
            subject,
        );
        if insert.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Error::NotFound("program"));
        }
        queue::push_follow_up(&mut tx, user_id, &Job::Trace(id), Urgency::Awaited).await?;
        tx.commit().await?;
        self.queue.wake();
        Ok(id)
    }

    /// Waits up to `patience` for its job to end.
    pub async fn wait_for_trace(&self, id: PublicId, patience: Duration) -> Result<()> {
        let channel = self.status(id);
        let waiting = sqlx::query!("SELECT id FROM traces WHERE public_id = ? AND state = 'waiting'", id);
        if waiting.fetch_optional(self.db.read()).await?.is_some() {
            self.wait_for(channel, patience).await;
        }
        Ok(())
    }
}

async fn make_room(tx: &mut Transaction, user_id: i64) -> Result<()> {
    let waiting = sqlx::query_scalar!("SELECT count(*) FROM traces WHERE user_id = ? AND state = 'waiting'", user_id);
    if waiting.fetch_one(&mut **tx).await? >= MAX_WAITING {
        let reason = format!("{MAX_WAITING} runs that you asked to step through are still waiting.");
        return Err(Error::Throttled { reason, wait: TRY_AGAIN_AFTER });
    }
    let delete = sqlx::query!(
        "DELETE FROM traces WHERE id IN
         (SELECT id FROM traces WHERE user_id = ? AND state != 'waiting' ORDER BY id DESC LIMIT -1 OFFSET ?)",
        user_id,
        TRACES_KEPT - 1,
    );
    delete.execute(&mut **tx).await?;
    Ok(())
}

/// What a job is to do.
pub(super) struct Request {
    pub problem_slug: String,
    pub version_id: i64,
    pub action: Action,
}

/// None if its program has been erased, or its trial has made way for newer ones.
pub(super) async fn request(db: &Db, id: PublicId) -> Result<Option<Request>> {
    let query = sqlx::query!(
        r#"SELECT p.slug, t.version_id, t.input AS "input!", coalesce(s.work, trials.code) AS "code!: Json<Code>"
           FROM traces t JOIN problem_versions v ON v.id = t.version_id JOIN problems p ON p.id = v.problem_id
           LEFT JOIN submissions s ON s.id = t.submission_id LEFT JOIN trials ON trials.id = t.trial_id
           WHERE t.public_id = ? AND t.state = 'waiting'"#,
        id,
    );
    Ok(query.fetch_optional(db.read()).await?.map(|row| Request {
        problem_slug: row.slug,
        version_id: row.version_id,
        action: Action::Trace { code: row.code.0, input: row.input },
    }))
}

pub(super) async fn record(tx: &mut Transaction, id: PublicId, trace: Option<&Trace>) -> Result<()> {
    end(tx, id, if trace.is_some() { "made" } else { "untraceable" }, trace).await
}

pub(super) async fn record_failure(tx: &mut Transaction, id: PublicId) -> Result<()> {
    end(tx, id, "failed", None).await
}

async fn end(tx: &mut Transaction, id: PublicId, state: &str, trace: Option<&Trace>) -> Result<()> {
    let update = sqlx::query!(
        "UPDATE traces SET state = ?, ended_at = ?, input = NULL, trace = ? WHERE public_id = ?",
        state,
        Time::now(),
        trace.map(Json),
        id,
    );
    update.execute(&mut **tx).await?;
    Ok(())
}
