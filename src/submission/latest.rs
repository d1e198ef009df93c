//! A learner's last few submissions to one problem. It holds nothing that a lock could withhold.

use super::Kind;
use crate::db::{Db, PublicId, Scope, Time};
use crate::error::Result;
use crate::judge::Verdict;
use crate::language::Language;

#[derive(Clone)]
pub struct Latest {
    pub id: PublicId,
    pub kind: Kind,
    pub language: Option<Language>,
    pub created_at: Time,
    /// None until it is judged.
    pub verdict: Option<Verdict>,
}

/// Newest first.
pub async fn on_problem(db: &Db, user_id: i64, problem_id: i64) -> Result<Vec<Latest>> {
    let read = async {
        let query = sqlx::query!(
            r#"SELECT s.public_id AS "id: PublicId", s.kind AS "kind: Kind", s.language,
                      s.created_at AS "created_at: Time", j.verdict AS "verdict?"
               FROM submissions s LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
               WHERE s.user_id = ? AND s.problem_id = ? ORDER BY s.id DESC LIMIT 5"#,
            user_id,
            problem_id,
        );
        let query = query.map(|row| Latest {
            id: row.id,
            kind: row.kind,
            language: row.language.as_deref().and_then(Language::from_id),
            created_at: row.created_at,
            verdict: row.verdict.as_deref().and_then(Verdict::from_id),
        });
        Ok(query.fetch_all(db.read()).await?)
    };
    db.cached("latest submissions", Scope::WorkOf(user_id), (user_id, problem_id), read).await
}
