//! Who lately asked for an editorial before solving its problem.

use crate::account::ListUsers;
use crate::db::{Db, Time};
use crate::error::Result;
use crate::policy::permit::Permit;

pub struct Opening {
    pub user_name: String,
    pub problem_title: String,
    pub created_at: Time,
}

/// A frozen contest's problems are left out, since an opening tells of a failure.
pub async fn latest(db: &Db, permit: &Permit<ListUsers>, count: i64) -> Result<Vec<Opening>> {
    let query = sqlx::query_as!(
        Opening,
        r#"SELECT u.name AS "user_name!", p.title AS "problem_title!", o.created_at AS "created_at!: Time"
           FROM editorial_openings o JOIN users u ON u.id = o.user_id JOIN problems p ON p.id = o.problem_id
           WHERE (?1 IS NULL OR u.id IN (SELECT learner_id FROM taught WHERE instructor_id = ?1))
             AND p.id NOT IN (SELECT problem_id FROM contest_problems JOIN contests c ON c.id = contest_id
                              WHERE c.freezes_at IS NOT NULL AND c.thawed_at IS NULL)
           ORDER BY o.created_at DESC LIMIT ?2"#,
        permit.taught_by,
        count,
    );
    Ok(query.fetch_all(db.read()).await?)
}
