//! Choosing a contest's problems and their order.

use tokio::sync::Mutex;

use super::commit;
use crate::account::audit::Topic;
use crate::catalog::{Catalog, CopyProblem};
use crate::contest::{Contest, ContestPhase, ManageContest};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

/// How much of the original's slug a copy keeps, before its random ending.
const STEM_CHARACTERS: usize = 40;

/// Takes a hidden problem that the juror may edit and that nothing else uses, and a hidden copy of any other.
pub async fn add(
    db: &Db,
    catalog: &Catalog,
    permit: &Permit<ManageContest>,
    source: &Permit<CopyProblem>,
) -> Result<()> {
    let problem = &source.problem;
    if permit.contest.phase(Time::now()) > ContestPhase::Running {
        return Err(Error::Conflict("The contest has ended, so it takes no more problems.".into()));
    }
    if problem.spec.tests.is_empty() {
        return Err(Error::invalid("This problem has no tests, so any program would pass. Add one first."));
    }
    // Making a copy takes a transaction of its own, and another request must not slip in beside it.
    static ADDING: Mutex<()> = Mutex::const_new(());
    let _turn = ADDING.lock().await;
    let mut tx = db.write().await?;
    let present = permit.contest.problems(db).await?;
    if present.len() >= Contest::MAX_PROBLEMS {
        return Err(Error::Invalid(format!("A contest may have at most {} problems.", Contest::MAX_PROBLEMS)));
    }
    // Another contest's copy stands for what it was copied from.
    let copied_from = sqlx::query_scalar!("SELECT original_id FROM contest_problems WHERE problem_id = ?", problem.id);
    let original_id = copied_from.fetch_optional(&mut *tx).await?.flatten().unwrap_or(problem.id);
    if present.iter().any(|other| other.original_id.unwrap_or(other.id) == original_id) {
        return Err(Error::Conflict("This problem is in the contest already.".into()));
    }
    let in_use = sqlx::query!(
        "SELECT problem_id FROM contest_problems WHERE problem_id = ?1
         UNION ALL SELECT problem_id FROM assignment_parts WHERE problem_id = ?1",
        problem.id,
    );
    let mut id = problem.id;
    if problem.published || !source.may_edit || in_use.fetch_optional(&mut *tx).await?.is_some() {
        tx.rollback().await?;
        let mut copy = problem.to_problem();
        let stem: String = problem.slug.chars().take(STEM_CHARACTERS).collect();
        copy.slug = format!("{}-{:.6}", stem.trim_end_matches('-'), PublicId::random().to_string());
        id = catalog.create_copy(source, &copy).await?.id;
        tx = db.write().await?;
    }
    let added = sqlx::query!(
        "INSERT INTO contest_problems (problem_id, contest_id, original_id, position)
         SELECT ?1, ?2, nullif(?3, ?1), coalesce(max(position), 0) + 1 FROM contest_problems WHERE contest_id = ?2",
        id,
        permit.contest.id,
        original_id,
    );
    added.execute(&mut *tx).await?;
    commit(tx, permit, Topic::Problems, None, &format!("Added the problem {}.", problem.slug)).await
}

/// The problem stays in the catalog, hidden.
pub async fn remove(db: &Db, permit: &Permit<ManageContest>, slug: &str) -> Result<()> {
    let id = movable(db, &permit.contest, slug).await?;
    let mut tx = db.write().await?;
    sqlx::query!("DELETE FROM clarifications WHERE problem_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM contest_problems WHERE problem_id = ?", id).execute(&mut *tx).await?;
    commit(tx, permit, Topic::Problems, None, &format!("Removed the problem {slug}.")).await
}

/// Swaps the problem with the one before it.
pub async fn move_up(db: &Db, permit: &Permit<ManageContest>, slug: &str) -> Result<()> {
    let id = movable(db, &permit.contest, slug).await?;
    let mut tx = db.write().await?;
    let mut order = permit.contest.problems(db).await?;
    if let Some(index) = order.iter().position(|other| other.id == id) {
        order.swap(index.saturating_sub(1), index);
    }
    for (position, problem) in (1_i64..).zip(order) {
        let placed =
            sqlx::query!("UPDATE contest_problems SET position = ? WHERE problem_id = ?", position, problem.id);
        placed.execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}

async fn movable(db: &Db, contest: &Contest, slug: &str) -> Result<i64> {
    if contest.phase(Time::now()) != ContestPhase::Upcoming {
        return Err(Error::Conflict("The contest has started, so its problems keep their letters.".into()));
    }
    let problem = contest.problems(db).await?.into_iter().find(|problem| problem.slug == slug);
    Ok(problem.ok_or(Error::NotFound("problem in this contest"))?.id)
}
