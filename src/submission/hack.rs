//! Taking in a test case against someone's accepted code, and storing what came of it.

use std::sync::Arc;

use sqlx::types::Json;

use super::job::Job;
use super::{Dispatcher, Work, storage};
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::code::hack::Finding;
use crate::policy::permit::Permit;
use crate::queue;
use crate::queue::order::Action;

pub const MAX_CASE_MIB: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type, strum::Display)]
#[sqlx(rename_all = "snake_case")]
pub enum Outcome {
    Successful,
    /// It broke a program that an earlier hack had broken.
    Duplicate,
    Failed,
    Invalid,
    #[strum(to_string = "Judge error")]
    JudgeError,
}

/// A contest's hack has a team, and a practice hack a class.
pub struct NewHack {
    pub problem: Arc<StoredProblem>,
    pub user_id: i64,
    pub team_id: Option<i64>,
    pub class_id: Option<i64>,
    pub target_id: i64,
    pub at: Time,
    pub typed: String,
    /// How much its sender may store in all. 0 lifts the limit.
    pub storage_mib: u32,
}

impl Dispatcher {
    /// The same case sent again, as by a double click, leads to the first hack.
    pub async fn start_hack(&self, permit: Permit<NewHack>) -> Result<PublicId> {
        let NewHack { problem, user_id, team_id, class_id, target_id, at, typed, storage_mib } = permit.into_inner();
        storage::require_room(&self.db, user_id, typed.len(), storage_mib).await?;
        self.require_judging()?;
        if typed.len() > MAX_CASE_MIB << 20 {
            return Err(Error::TooLarge(format!("The case is too long: the limit is {MAX_CASE_MIB} MiB.")));
        }
        // Stored in one spelling, so that a repeat is known however it was typed.
        let read = move || {
            let case = problem.spec.read_case(&typed)?.to_string();
            problem.spec.check_hack(&case).map(|()| case).map_err(Error::Invalid)
        };
        let case = tokio::task::spawn_blocking(read).await??;
        if case.trim().is_empty() {
            return Err(Error::invalid("The case is empty. Type what the program should read."));
        }

        let mut tx = self.db.write().await?;
        let earlier = sqlx::query_scalar!(
            r#"SELECT public_id AS "public_id: PublicId" FROM hacks
               WHERE target_id = ? AND user_id = ? AND class_id IS ? AND input = ?
                 AND (outcome IS NOT 'judge_error' OR public_id IN
                      (SELECT payload ->> '$.hack' FROM jobs WHERE retry_at IS NOT NULL))"#,
            target_id,
            user_id,
            class_id,
            case,
        );
        if let Some(id) = earlier.fetch_optional(&mut *tx).await? {
            return Ok(id);
        }
        let id = PublicId::random();
        sqlx::query!(
            "INSERT INTO hacks (public_id, user_id, team_id, class_id, target_id, created_at, input)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            id,
            user_id,
            team_id,
            class_id,
            target_id,
            at,
            case,
        )
        .execute(&mut *tx)
        .await?;
        queue::push(&mut tx, user_id, &Job::Hack(id)).await?;
        tx.commit().await?;
        self.queue.wake();
        Ok(id)
    }
}

/// With its problem's id. None if the hacker or the author was erased while the hack waited, or if a retry comes after
/// the final standings.
pub(super) async fn action(db: &Db, id: PublicId) -> Result<Option<(i64, Action)>> {
    let query = sqlx::query!(
        r#"SELECT s.problem_id, s.work AS "work: Json<Work>", h.input
           FROM hacks h JOIN submissions s ON s.id = h.target_id
           WHERE h.public_id = ? AND NOT EXISTS (SELECT 1 FROM teams t JOIN contests c ON c.id = t.contest_id
                                                 WHERE t.id = h.team_id AND c.finalized_at IS NOT NULL)"#,
        id,
    );
    Ok(query.fetch_optional(db.read()).await?.and_then(|row| match row.work.0 {
        Work::Code(code) => Some((row.problem_id, Action::Hack { code, case: row.input })),
        _ => None,
    }))
}

pub(super) async fn record(tx: &mut Transaction, id: PublicId, finding: &Finding) -> Result<()> {
    let outcome = match finding {
        Finding::Broken(_) => Outcome::Successful,
        Finding::Survived => Outcome::Failed,
        Finding::Invalid { .. } => Outcome::Invalid,
        Finding::JudgeError => Outcome::JudgeError,
    };
    sqlx::query!("UPDATE hacks SET outcome = ?, report = ? WHERE public_id = ?", outcome, Json(finding), id)
        .execute(&mut **tx)
        .await?;
    if outcome == Outcome::Successful {
        let problem = sqlx::query_scalar!(
            "SELECT s.problem_id FROM hacks h JOIN submissions s ON s.id = h.target_id WHERE h.public_id = ?",
            id,
        );
        if let Some(problem_id) = problem.fetch_optional(&mut **tx).await? {
            settle_duplicates(tx, problem_id).await?;
        }
    }
    Ok(())
}

/// Decides afresh which of the hacks that broke programs for this problem came first.
pub async fn settle_duplicates(tx: &mut Transaction, problem_id: i64) -> Result<()> {
    let settle = sqlx::query!(
        "UPDATE hacks SET outcome = (SELECT due FROM hack_precedence WHERE hack_id = hacks.id)
         WHERE id IN (SELECT p.hack_id FROM hack_precedence p JOIN hacks h ON h.id = p.hack_id
                      WHERE p.problem_id = ? AND p.due != h.outcome)",
        problem_id,
    );
    settle.execute(&mut **tx).await?;
    Ok(())
}
