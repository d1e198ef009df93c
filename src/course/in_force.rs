//! Which assignments and problems are in force at an instant, for the policy to decide on.

use sqlx::types::Json;

use crate::db::{Db, Time};
use crate::error::Result;
use crate::play::MovesMade;
use crate::problem::abilities::Example;

pub struct OpenAssignment {
    pub id: i64,
    /// The learner's, in its class.
    pub section: String,
}

/// Those that open by the end of this minute, until this learner's own cut-off. An extension may list one again.
pub async fn open_to(db: &Db, user_id: i64, now: Time) -> Result<Vec<OpenAssignment>> {
    let query = sqlx::query_as!(
        OpenAssignment,
        r#"SELECT o.assignment_id AS "id!: i64", m.section AS "section!"
           FROM members m JOIN open_spans o ON o.class_id = m.class_id
           WHERE m.user_id = ?1 AND m.role = 'learner' AND m.accepted AND o.closes_at >= ?2 AND o.opens_at <= ?3
             AND coalesce(o.user_id = ?1, o.section = m.section, TRUE)"#,
        user_id,
        now,
        now.end_of_minute(),
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// The ids of the problems whose explorer some assignment keeps from somebody.
pub async fn problems_without_explorer(db: &Db, now: Time) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar!(
        r#"SELECT DISTINCT p.problem_id AS "problem_id!"
           FROM assignments a JOIN assignment_parts p ON p.assignment_id = a.id
           WHERE (NOT a.explorer OR a.feedback != 'full'
                  OR p.kind = 'recurrence' AND p.points > 0 AND NOT a.recurrence_help)
             AND a.id IN (SELECT assignment_id FROM open_spans WHERE ? BETWEEN opens_at AND closes_at)"#,
        now,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// A question or a game that an open assignment would give points for.
pub struct DealtRow {
    pub example: Example,
    /// Those made so far in a game.
    pub moves: Json<MovesMade>,
    pub assignment_title: String,
}

/// Those still to be answered or played out in one family: by one learner, or by anyone.
pub async fn dealt_rows(db: &Db, family: i64, user_id: Option<i64>, now: Time) -> Result<Vec<DealtRow>> {
    let query = sqlx::query_as!(
        DealtRow,
        r#"WITH graded AS MATERIALIZED (
               SELECT DISTINCT m.user_id, p.problem_id, p.kind, a.id, a.title
               FROM open_spans o JOIN assignments a ON a.id = o.assignment_id
               JOIN assignment_parts p ON p.assignment_id = a.id JOIN members m ON m.class_id = o.class_id
               WHERE ?3 BETWEEN o.opens_at AND o.closes_at AND p.problem_id IN (SELECT id FROM problems WHERE family = ?1)
                 AND m.role = 'learner' AND coalesce(m.user_id = ?2, TRUE)
                 AND coalesce(o.user_id = m.user_id, o.section = m.section, TRUE))
           SELECT q.row AS "example!: String", '[]' AS "moves!: Json<MovesMade>",
                  graded.title AS "assignment_title!: String"
           FROM graded JOIN questions q USING (user_id, problem_id, kind) WHERE q.open
           UNION ALL
           SELECT g.row, g.moves, graded.title FROM graded JOIN games g USING (user_id, problem_id)
           WHERE graded.kind = 'play' AND g.assignment_id = graded.id
             AND g.dealt AND g.engine = 'perfect' AND NOT g.assisted AND NOT g.finished"#,
        family,
        user_id,
        now,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// The ids of the problems that a user's classes have shown them: to staff at once, and to a learner from the opening,
/// or from starting a timed window.
pub async fn problems_shown_to(db: &Db, user_id: i64, now: Time) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar!(
        "SELECT DISTINCT p.problem_id FROM members m
         JOIN assignments a ON a.class_id = m.class_id JOIN assignment_parts p ON p.assignment_id = a.id
         WHERE m.user_id = ? AND m.accepted AND (m.role != 'learner' OR a.opens_at <= ? AND (
             a.window_minutes IS NULL
             OR EXISTS (SELECT 1 FROM window_starts w WHERE w.assignment_id = a.id AND w.user_id = m.user_id)))",
        user_id,
        now,
    );
    Ok(query.fetch_all(db.read()).await?)
}
