//! Every judging that one submission has had.

use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::judge::Verdict;

pub struct PastJudging {
    pub version_number: i64,
    pub verdict: Verdict,
    pub score: i64,
    pub current: bool,
    pub created_at: Time,
}

/// Newest first.
pub async fn history(db: &Db, submission: PublicId) -> Result<Vec<PastJudging>> {
    let query = sqlx::query_as!(
        PastJudging,
        r#"SELECT v.number AS version_number, j.verdict, j.score, j.current AS "current: bool",
                  j.created_at AS "created_at: Time"
           FROM submissions s JOIN judgings j ON j.submission_id = s.id JOIN problem_versions v ON v.id = j.version_id
           WHERE s.public_id = ? ORDER BY j.id DESC"#,
        submission,
    );
    Ok(query.fetch_all(db.read()).await?)
}
