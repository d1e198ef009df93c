//! The games' rows.

use anyhow::Context;
use sqlx::types::Json;

use super::{Game, Withheld};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::game::engine::Engine;
use crate::game::{Move, Rules};
use crate::judge::{Counterexample, Report, Verdict};
use crate::policy::permit::Permit;
use crate::submission::attempts::Attempts;
use crate::submission::search::Restriction;
use crate::submission::{self, Kind, Receipt, Work};

pub fn stale() -> Error {
    Error::Conflict("The game had moved on, so that changed nothing.".into())
}

/// Gives an earlier game instead if it began in the same way and is still untouched, as after a double click.
pub async fn insert(db: &Db, game: Game) -> Result<Game> {
    let mut tx = db.write_tracked().await?;
    if let Some(id) = untouched_twin(&mut tx, &game).await? {
        tx.commit().await?;
        return Ok(Game { withheld: game.withheld, ..find(db, id).await? });
    }
    if let Some(assignment_id) = game.assignment_id.filter(|_| game.takes_attempt) {
        let attempts = Attempts { assignment_id, user_id: game.user_id, problem_id: game.problem_id, kind: Kind::Play };
        attempts.require_one_left(&mut tx).await?;
    }
    sqlx::query!(
        "INSERT INTO games (public_id, user_id, problem_id, version_id, row, dealt, learner_first, engine, moves,
                            assisted, finished, assignment_id, takes_attempt, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        game.id,
        game.user_id,
        game.problem_id,
        game.version_id,
        Json(&game.row),
        game.dealt,
        game.learner_first,
        game.engine.id(),
        Json(&game.moves),
        game.assisted,
        game.is_finished(),
        game.assignment_id,
        game.takes_attempt,
        game.created_at,
    )
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(game)
}

/// Any two dealt rows are alike, but a chosen row or a retry must match in its position too.
async fn untouched_twin(tx: &mut Transaction, game: &Game) -> Result<Option<PublicId>> {
    let query = sqlx::query_scalar!(
        r#"SELECT public_id AS "id: PublicId" FROM games
           WHERE user_id = ? AND problem_id = ? AND version_id = ? AND assignment_id IS ? AND revision = 1
             AND dealt = ? AND learner_first = ? AND engine = ? AND assisted = ?
             AND (dealt AND NOT assisted AND NOT finished OR row = ? AND moves = ?)"#,
        game.user_id,
        game.problem_id,
        game.version_id,
        game.assignment_id,
        game.dealt,
        game.learner_first,
        game.engine.id(),
        game.assisted,
        Json(&game.row),
        Json(&game.moves),
    );
    Ok(query.fetch_optional(&mut **tx).await?)
}

/// Saves the game unless another request has changed it since it was read. Its last move stores its result too.
pub async fn update(db: &Db, mut game: Game, receipt: &Permit<Receipt>) -> Result<Game> {
    let finished = game.is_finished();
    let mut tx = db.write_tracked().await?;
    if finished && game.practice().is_none() {
        game.submission = Some(record_result(&mut tx, &game, receipt).await?);
    }
    let query = sqlx::query!(
        "UPDATE games SET moves = ?, assisted = ?, hint_shown = ?, finished = ?, revision = revision + 1,
                          submission_id = (SELECT id FROM submissions WHERE public_id = ?)
         WHERE public_id = ? AND revision = ?",
        Json(&game.moves),
        game.assisted,
        game.hint_shown,
        finished,
        game.submission,
        game.id,
        game.revision,
    );
    if query.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(stale());
    }
    tx.commit().await?;
    Ok(Game { revision: game.revision + 1, ..game })
}

async fn record_result(tx: &mut Transaction, game: &Game, receipt: &Permit<Receipt>) -> Result<PublicId> {
    let margin = game.margin();
    let best = game.best_margin();
    let mut report = Report::new(Verdict::Accepted, 100);
    if margin < best {
        let example = Counterexample { row: game.row.clone(), expected: best.to_string(), actual: margin.to_string() };
        report = Report { counterexample: Some(example), ..Report::new(Verdict::WrongAnswer, 0) };
    }
    let Game { id, row, learner_first, moves, .. } = game.clone();
    let work = Work::Play { game: id, row, learner_first, moves };
    submission::insert_judged(tx, receipt, &work, game.version_id, &report).await
}

pub async fn find(db: &Db, id: PublicId) -> Result<Game> {
    let query = sqlx::query!(
        r#"SELECT g.user_id, g.problem_id, p.slug, p.title, g.version_id, v.spec -> '$.game.rules' AS "rules!: Json<Rules>",
                  g.row AS "row: Json<Vec<i64>>", g.dealt AS "dealt: bool", g.learner_first AS "learner_first: bool",
                  g.engine, g.moves AS "moves: Json<Vec<Move>>", g.assisted AS "assisted: bool",
                  g.hint_shown AS "hint_shown: bool", g.revision, s.public_id AS "submission?: PublicId",
                  g.assignment_id, g.takes_attempt AS "takes_attempt: bool", g.created_at AS "created_at: Time"
           FROM games g JOIN problems p ON p.id = g.problem_id JOIN problem_versions v ON v.id = g.version_id
           LEFT JOIN submissions s ON s.id = g.submission_id
           WHERE g.public_id = ?"#,
        id,
    );
    let found = query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("game"))?;
    Ok(Game {
        id,
        user_id: found.user_id,
        problem_id: found.problem_id,
        problem_slug: found.slug,
        problem_title: found.title,
        version_id: found.version_id,
        engine: Engine::find(&found.rules, &found.engine).context("a stored game names an unknown engine")?,
        rules: found.rules.0,
        row: found.row.0,
        dealt: found.dealt,
        learner_first: found.learner_first,
        moves: found.moves.0,
        assisted: found.assisted,
        hint_shown: found.hint_shown,
        revision: found.revision,
        submission: found.submission,
        assignment_id: found.assignment_id,
        takes_attempt: found.takes_attempt,
        created_at: found.created_at,
        withheld: Withheld::default(),
    })
}

/// Whether the rule would let a submission through that had this game's player and assignment.
pub async fn is_within(db: &Db, id: PublicId, rule: Restriction) -> Result<bool> {
    let select = format!(
        "SELECT 1 FROM games s LEFT JOIN assignments a ON a.id = s.assignment_id
         LEFT JOIN teams t ON FALSE LEFT JOIN contests c ON FALSE WHERE s.public_id = ? AND {}",
        rule.condition
    );
    let query = sqlx::query(sqlx::AssertSqlSafe(select)).bind(id).bind(rule.user_id);
    Ok(query.fetch_optional(db.read()).await?.is_some())
}

/// A learner's games on one problem: the open ones first, and then newest first.
pub async fn recent(db: &Db, user_id: i64, problem_id: i64, count: i64) -> Result<Vec<Game>> {
    let query = sqlx::query_scalar!(
        r#"SELECT public_id AS "id: PublicId" FROM games WHERE user_id = ? AND problem_id = ?
           ORDER BY finished, id DESC LIMIT ?"#,
        user_id,
        problem_id,
        count,
    );
    let mut games = Vec::new();
    for id in query.fetch_all(db.read()).await? {
        games.push(find(db, id).await?);
    }
    Ok(games)
}
