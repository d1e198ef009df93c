//! The failing input in a learner's own report, for running their edited code on it.

use sqlx::types::Json;

use crate::db::{Db, PublicId};
use crate::error::Result;
use crate::judge::{Counterexample, FailingInput};
use crate::policy::permit::Unredacted;

pub struct ShownInput {
    pub failing: FailingInput,
    /// As a test case is typed, where that differs from standard input.
    pub typed: String,
}

impl ShownInput {
    pub(super) fn of(failing: Option<FailingInput>, counterexample: Option<Counterexample>) -> Option<Self> {
        let failing = failing?;
        let typed = counterexample.map_or_else(|| failing.input.clone(), |example| format!("{:?}", example.row));
        Some(Self { failing, typed })
    }
}

/// None unless the submission is this user's, is to this problem, and shows an input.
pub async fn read(
    db: &Db,
    submission: PublicId,
    user_id: i64,
    problem_id: i64,
) -> Result<Unredacted<Option<ShownInput>>> {
    let query = sqlx::query!(
        r#"SELECT j.report ->> '$.failing_input' AS "failing?: Json<FailingInput>",
                  j.report ->> '$.counterexample' AS "counterexample?: Json<Counterexample>"
           FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.public_id = ? AND s.user_id = ? AND s.problem_id = ? AND s.kind = 'code'"#,
        submission,
        user_id,
        problem_id,
    );
    let row = query.fetch_optional(db.read()).await?;
    Ok(Unredacted::new(
        row.and_then(|row| ShownInput::of(row.failing.map(|json| json.0), row.counterexample.map(|json| json.0))),
    ))
}
