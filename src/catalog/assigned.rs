//! An edit must leave learners able to earn the points that assignments give on its problem.

use sqlx::SqliteExecutor;

use super::StoredProblem;
use crate::db::{Time, Transaction};
use crate::error::{Error, Result};
use crate::problem::Spec;

/// Whether learners may be judged by it: it is published, or a contest or an assignment has it.
pub(super) async fn is_in_use(db: impl SqliteExecutor<'_>, problem: &StoredProblem) -> Result<bool> {
    let query = sqlx::query_scalar!("SELECT count(*) FROM assignment_parts WHERE problem_id = ?", problem.id);
    Ok(problem.published || problem.contest_id.is_some() || query.fetch_one(db).await? > 0)
}

/// A problem with no test gives every program a judge error.
pub(super) async fn require_still_judgeable(tx: &mut Transaction, problem: &StoredProblem, spec: &Spec) -> Result<()> {
    if !spec.tests.is_empty() || problem.spec.tests.is_empty() {
        return Ok(());
    }
    if problem.published {
        return Err(Error::invalid("A published problem needs a test. Add another first, or hide the problem."));
    }
    if problem.contest_id.is_some() {
        return Err(Error::invalid("A contest's problem needs a test. Add another first."));
    }
    let query = sqlx::query_scalar!(
        "SELECT a.title FROM assignment_parts part JOIN assignments a ON a.id = part.assignment_id
         WHERE part.problem_id = ? LIMIT 1",
        problem.id
    );
    let Some(title) = query.fetch_optional(&mut **tx).await? else { return Ok(()) };
    Err(Error::Invalid(format!("The assignment “{title}” uses this problem, so it needs a test. Add another first.")))
}

/// A way of solving that an edit can take away: its stored name, whether it can earn points, and what it needs.
type Way = (&'static str, fn(&Spec) -> bool, &'static str);

const WAYS: [Way; 4] = [
    (
        "tests",
        Spec::scores_test_cases,
        "test cases, which need a validator, an accepted and a known-wrong solution, and no interactor",
    ),
    ("answer", |spec| spec.questions().is_ok(), "an answer, which needs inputs that are small enough to deal"),
    ("table", |spec| spec.tables().is_ok(), "a table, which needs a “means” line and inputs with small tables"),
    (
        "recurrence",
        |spec| spec.recurrences().is_ok(),
        "a recurrence, which needs a function that it can be written for",
    ),
];

pub(super) async fn require_still_earnable(tx: &mut Transaction, problem: &StoredProblem, spec: &Spec) -> Result<()> {
    for (kind, can_score, needs) in WAYS {
        let query = sqlx::query_scalar!(
            "SELECT a.title FROM assignment_parts part JOIN assignments a ON a.id = part.assignment_id
             WHERE part.problem_id = ? AND part.points > 0 AND part.kind = ?
               AND a.id IN (SELECT assignment_id FROM open_spans WHERE closes_at >= ?)",
            problem.id,
            kind,
            Time::now(),
        );
        if let Some(title) = query.fetch_optional(&mut **tx).await?
            && can_score(&problem.spec)
            && !can_score(spec)
        {
            return Err(Error::Conflict(format!(
                "Nothing was changed: the assignment “{title}” gives points for {needs}. Take those points off first, \
                 or wait for its cut-off."
            )));
        }
    }
    Ok(())
}
