//! An assignment gives no points that nobody can earn.

use std::sync::Arc;

use sqlx::types::Json;

use crate::account::User;
use crate::account::audit::Topic;
use crate::catalog::StoredProblem;
use crate::course::{Assignment, Class, Part, Points};
use crate::db::{Time, Transaction};
use crate::error::{Error, Result};
use crate::problem::Spec;
use crate::submission::Kind;

/// A problem may have changed since a part was set. That part may stay for 0 points, or as it was while the assignment
/// is closed, since grades rest on it.
pub(super) fn require(assignment: &Assignment, before: &[Part], problems: &[Arc<StoredProblem>]) -> Result<()> {
    let is_closed = assignment.terms.closes_at < Time::now();
    for part in &assignment.parts {
        let old = before.iter().find(|old| old.problem_id == part.problem_id && old.kind == part.kind);
        if old.is_some_and(|old| part.points == Points(0) || is_closed && part.points == old.points) {
            continue;
        }
        let problem = problems.iter().find(|problem| problem.id == part.problem_id);
        let spec = &problem.ok_or(Error::NotFound("problem"))?.spec;
        let title = &part.problem_title;
        if !part.kind.is_offered(spec) {
            return Err(Error::Invalid(format!("{title} cannot be solved by “{}”.", part.kind.id())));
        }
        if part.kind == Kind::Code && spec.tests.is_empty() {
            return Err(Error::Invalid(format!("{title} has no tests, so no program can be judged. Add one first.")));
        }
        if !part.kind.can_score(spec) {
            return Err(Error::Invalid(format!(
                "{title} has no known-wrong solution for test cases to catch, so they can only score 0. \
                 Add one to the problem, or give them no points."
            )));
        }
    }
    Ok(())
}

/// For a new copy of an old assignment, whose problems may have changed since it closed.
pub async fn clear_unearnable(tx: &mut Transaction, actor: &User, class: &Class, assignment_id: i64) -> Result<()> {
    let query = sqlx::query!(
        r#"SELECT a.title, p.title AS problem_title, part.problem_id, part.kind AS "kind: Kind", part.points,
                  (SELECT spec FROM problem_versions WHERE problem_id = p.id ORDER BY number DESC LIMIT 1)
                      AS "spec!: Json<Spec>"
           FROM assignment_parts part JOIN assignments a ON a.id = part.assignment_id
           JOIN problems p ON p.id = part.problem_id
           WHERE part.assignment_id = ? AND part.points > 0"#,
        assignment_id,
    );
    let parts = query.fetch_all(&mut **tx).await?;
    for part in parts.iter().filter(|part| !part.kind.can_score(&part.spec)) {
        let clear = sqlx::query!(
            "UPDATE assignment_parts SET points = 0 WHERE assignment_id = ? AND problem_id = ? AND kind = ?",
            assignment_id,
            part.problem_id,
            part.kind,
        );
        clear.execute(&mut **tx).await?;
        let text = format!(
            "Changed “{}”: {} ({}) from {} to 0 points, since nobody can earn them.",
            part.title,
            part.problem_title,
            part.kind.label(),
            Points(part.points)
        );
        class.log(tx, actor, Topic::Grades, None, &text).await?;
    }
    Ok(())
}
