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
        if matches!(part.kind, Kind::Code | Kind::Recurrence) && spec.tests.is_empty() {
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
pub async fn clear_unearnable(tx: &mut Transaction, actor: &User, class: &Class, copy: &mut Assignment) -> Result<()> {
    for part in copy.parts.iter_mut().filter(|part| part.points > Points(0)) {
        let spec = sqlx::query_scalar!(
            r#"SELECT spec AS "spec!: Json<Spec>" FROM problem_versions WHERE problem_id = ?
               ORDER BY number DESC LIMIT 1"#,
            part.problem_id,
        );
        if !part.kind.can_score(&spec.fetch_one(&mut **tx).await?.0) {
            let change = format!("{} from {} to 0 points", part.name(), part.points);
            let text = format!("Changed “{}”: {change}, since nobody can earn them.", copy.title);
            class.log(tx, actor, Topic::Grades, None, &text).await?;
            part.points = Points(0);
        }
    }
    Ok(())
}
