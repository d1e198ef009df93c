//! A trial: one run on the learner's own input, beside the reference result, which counts for nothing.

use std::borrow::Cow;
use std::time::Duration;

use sqlx::types::Json;

use super::Dispatcher;
use super::job::Job;
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::TrialReport;
use crate::judge::code::Code;
use crate::policy::permit::{Permit, Unredacted};
use crate::problem::Spec;
use crate::queue;

const MAX_INPUT_BYTES: usize = 1 << 20;
/// For each user.
const TRIALS_KEPT: i64 = 10;
/// For each user, in trials that have not run and so cannot be deleted.
const MAX_WAITING_MIB: i64 = 16;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(9);

pub struct Trial {
    pub id: PublicId,
    pub problem_slug: String,
    pub code: Code,
    pub typed_input: String,
    /// The submission whose failing input that is.
    pub rerun_of: Option<PublicId>,
    /// None until it has run.
    pub report: Option<TrialReport>,
}

impl Trial {
    /// What the program reads.
    pub fn standard_input(&self, spec: &Spec) -> Result<String> {
        Ok(spec.trial_input(&self.typed_input, self.rerun_of.is_some())?.text().into_owned())
    }
}

pub struct StartTrial<'a> {
    pub user_id: i64,
    pub problem: &'a StoredProblem,
    pub code: Code,
    /// The input as it was typed.
    pub typed: Cow<'a, str>,
    /// The submission whose failing input that is.
    pub rerun_of: Option<PublicId>,
}

impl Dispatcher {
    pub async fn start_trial(&self, permit: Permit<StartTrial<'_>>) -> Result<PublicId> {
        let StartTrial { user_id, problem, code, typed, rerun_of } = permit.into_inner();
        let typed = &*typed;
        self.check_code(&code).await?;
        if typed.len() > MAX_INPUT_BYTES {
            return Err(Error::TooLarge(format!("Your own input may be at most {} MiB.", MAX_INPUT_BYTES >> 20)));
        }
        problem.spec.read_case(typed)?;

        let mut tx = self.db.write_tracked().await?;
        let id = PublicId::random();
        let waiting = sqlx::query_scalar!(
            r#"SELECT coalesce(sum(octet_length(typed_input) + octet_length(code)), 0) AS "bytes!: i64"
               FROM trials WHERE user_id = ? AND report IS NULL"#,
            user_id,
        );
        if waiting.fetch_one(&mut *tx).await? > MAX_WAITING_MIB << 20 {
            let reason = format!("Your trial runs that are still waiting hold more than {MAX_WAITING_MIB} MiB.");
            return Err(Error::Throttled { reason, wait: TRY_AGAIN_AFTER });
        }
        sqlx::query!(
            "DELETE FROM trials WHERE id IN
             (SELECT id FROM trials WHERE user_id = ? AND report IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
            user_id,
            TRIALS_KEPT,
        )
        .execute(&mut *tx)
        .await?;
        sqlx::query!(
            "INSERT INTO trials (public_id, user_id, problem_id, created_at, typed_input, code, rerun_of)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            id,
            user_id,
            problem.id,
            Time::now(),
            typed,
            Json(code),
            rerun_of,
        )
        .execute(&mut *tx)
        .await?;
        queue::push(&mut tx, user_id, &Job::Trial(id)).await?;
        tx.commit().await?;
        self.queue.wake();
        Ok(id)
    }
}

/// Another user's trial is not found.
pub async fn has_run(db: &Db, id: PublicId, user_id: i64) -> Result<bool> {
    let query = sqlx::query_scalar!(
        r#"SELECT report IS NOT NULL AS "has_run!: bool" FROM trials WHERE public_id = ? AND user_id = ?"#,
        id,
        user_id,
    );
    query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("trial run"))
}

/// Another user's trial is not found.
pub async fn read(db: &Db, id: PublicId, user_id: i64) -> Result<Unredacted<Trial>> {
    has_run(db, id, user_id).await?;
    find(db, id).await.map(Unredacted::new)
}

pub(super) async fn find(db: &Db, id: PublicId) -> Result<Trial> {
    let query = sqlx::query!(
        r#"SELECT slug, code AS "code: Json<Code>", typed_input, report AS "report: Json<TrialReport>",
                  rerun_of AS "rerun_of: PublicId"
           FROM trials JOIN problems ON problems.id = problem_id WHERE public_id = ?"#,
        id,
    );
    let row = query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("trial run"))?;
    Ok(Trial {
        id,
        problem_slug: row.slug,
        code: row.code.0,
        typed_input: row.typed_input,
        rerun_of: row.rerun_of,
        report: row.report.map(|report| report.0),
    })
}

pub(super) async fn record(tx: &mut Transaction, id: PublicId, report: &TrialReport) -> Result<()> {
    sqlx::query!("UPDATE trials SET report = ? WHERE public_id = ?", Json(report), id).execute(&mut **tx).await?;
    Ok(())
}
