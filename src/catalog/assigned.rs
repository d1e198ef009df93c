//! An edit must leave learners able to earn the points that assignments give on its problem.

use super::StoredProblem;
use crate::db::{Time, Transaction};
use crate::error::{Error, Result};
use crate::problem::Spec;

pub(super) async fn require_still_earnable(tx: &mut Transaction, problem: &StoredProblem, spec: &Spec) -> Result<()> {
    let loses_test_cases = problem.spec.scores_test_cases() && !spec.scores_test_cases();
    let loses_game = problem.spec.game.is_some() && spec.game.is_none();
    if !loses_test_cases && !loses_game {
        return Ok(());
    }
    let now = Time::now();
    let query = sqlx::query!(
        "SELECT a.title, part.kind FROM assignment_parts part JOIN assignments a ON a.id = part.assignment_id
         WHERE part.problem_id = ? AND part.points > 0 AND part.kind != 'code' AND iif(part.kind = 'tests', ?, ?)
           AND a.id IN (SELECT assignment_id FROM open_spans WHERE closes_at >= ?)",
        problem.id,
        loses_test_cases,
        loses_game,
        now,
    );
    let Some(part) = query.fetch_optional(&mut **tx).await? else { return Ok(()) };
    let need = match part.kind.as_str() {
        "tests" => "test cases, which need a validator, an accepted and a known-wrong solution, and no interactor",
        _ => "a way of solving that needs this problem's game",
    };
    Err(Error::Conflict(format!(
        "Nothing was changed: the assignment “{}” gives points for {need}. Take those points off first, or wait for \
         its cut-off.",
        part.title
    )))
}
