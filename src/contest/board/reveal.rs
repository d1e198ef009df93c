//! The jury opens a frozen scoreboard.

use super::{View, load, visibility};
use crate::account::audit::{Change, Topic};
use crate::contest::backlog::Backlog;
use crate::contest::standings::CellId;
use crate::contest::{Contest, ContestPhase, ManageContest};
use crate::db::{Db, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

#[derive(Clone, Copy)]
pub enum Extent {
    /// One more cell, if exactly this many steps have been taken. So a double click opens one.
    CellAfter(i64),
    All,
}

/// Opening the last cell thaws the scoreboard.
pub async fn advance(db: &Db, permit: &Permit<ManageContest>, extent: Extent) -> Result<()> {
    if permit.contest.freezes_at.is_none() {
        return Err(Error::Conflict("This scoreboard has no freeze, so there is nothing to reveal.".into()));
    }
    if permit.phase() != ContestPhase::Over {
        return Err(Error::Conflict("The reveal waits until the contest, and any hacking phase, is over.".into()));
    }
    // Taken first, so that the standings cannot change between choosing the cell and opening it.
    let mut tx = db.write().await?;
    let (next, is_last) = match extent {
        Extent::All => (None, true),
        Extent::CellAfter(steps) if steps != permit.contest.revealed => return Ok(()),
        Extent::CellAfter(_) => {
            let record = load::record(db, &permit.contest, permit.contest.problems(db).await?).await?;
            let (_, progress) = record.standings(visibility(&permit.contest, View::Public));
            (progress.next, progress.hidden_cells <= 1)
        }
    };
    let thawed_at = is_last.then_some(permit.now);
    let step = sqlx::query!(
        "UPDATE contests SET revealed = revealed + 1, thawed_at = ? WHERE id = ? AND revealed = ? AND thawed_at IS NULL",
        thawed_at,
        permit.contest.id,
        permit.contest.revealed,
    );
    if step.execute(&mut *tx).await?.rows_affected() == 0 {
        return Ok(());
    }
    Backlog::of(&mut *tx, &permit.contest).await?.require_empty("The reveal")?;
    if let Some(cell) = next {
        open(&mut tx, cell, permit.contest.revealed + 1).await?;
    }
    if is_last || permit.contest.revealed == 0 {
        let deed = if is_last { "Thawed" } else { "Began to reveal" };
        let text = format!("{deed} the scoreboard of the contest “{}”.", permit.contest.title);
        Change::by(&permit.user, Topic::Grades, &text).record(&mut tx).await?;
    }
    Ok(tx.commit().await?)
}

/// Stores the cells of a reveal of which only the number of steps is known.
pub(in crate::contest) async fn replay(db: &Db, tx: &mut Transaction, contest: &Contest) -> Result<()> {
    let mut record = load::record(db, contest, contest.problems(db).await?).await?;
    for step in 1..=contest.revealed {
        let Some(cell) = record.standings(visibility(contest, View::Public)).1.next else { break };
        open(tx, cell, step).await?;
        record.revealed.push(cell);
    }
    Ok(())
}

async fn open(tx: &mut Transaction, cell: CellId, step: i64) -> Result<()> {
    let insert = sqlx::query!(
        "INSERT INTO revealed_cells (team_id, problem_id, step) VALUES (?, ?, ?)",
        cell.team_id,
        cell.problem_id,
        step,
    );
    insert.execute(&mut **tx).await?;
    Ok(())
}
