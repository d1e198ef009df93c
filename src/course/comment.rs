//! What staff write on a submission, for its author to read.

use std::collections::HashMap;

use super::{ClassAccess, OnGrade};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::Summary;

const MAX_CHARACTERS: usize = 10_000;

pub struct Comment {
    pub id: PublicId,
    pub author_id: i64,
    pub author_name: String,
    pub text: String,
    pub created_at: Time,
}

pub struct AddComment {
    pub submission: PublicId,
    pub author_id: i64,
}

pub struct DeleteComment(pub PublicId);

/// Oldest first. Whoever the policy has shown a submission may read its comments.
pub async fn on(db: &Db, submission: &Summary) -> Result<Vec<Comment>> {
    let query = sqlx::query_as!(
        Comment,
        r#"SELECT c.public_id AS "id: PublicId", c.author_id, u.name AS author_name, c.text, c.created_at AS "created_at: Time"
           FROM comments c JOIN users u ON u.id = c.author_id
           WHERE c.submission_id = (SELECT id FROM submissions WHERE public_id = ?) ORDER BY c.id"#,
        submission.id,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// How many there are on each of a learner's submissions to an assignment, by the submission's row id.
pub async fn counts(db: &Db, permit: &Permit<OnGrade<ClassAccess>>) -> Result<HashMap<i64, i64>> {
    let query = sqlx::query!(
        r#"SELECT c.submission_id AS "id!", count(*) AS "count!: i64"
           FROM submissions s JOIN comments c ON c.submission_id = s.id
           WHERE s.assignment_id = ? AND s.user_id = ? GROUP BY c.submission_id"#,
        permit.assignment.id,
        permit.learner.user_id,
    );
    Ok(query.fetch_all(db.read()).await?.into_iter().map(|row| (row.id, row.count)).collect())
}

pub async fn add(db: &Db, permit: &Permit<AddComment>, text: &str) -> Result<()> {
    // The first line keeps its indentation, as it may be code.
    let text = text.trim_end().trim_start_matches('\n');
    let length = text.chars().count();
    if length == 0 {
        return Err(Error::invalid("The comment is empty."));
    }
    if length > MAX_CHARACTERS {
        let message = format!("A comment may have at most {MAX_CHARACTERS} characters, and this one has {length}.");
        return Err(Error::Invalid(message));
    }
    let mut tx = db.write().await?;
    sqlx::query!(
        "INSERT INTO comments (submission_id, public_id, author_id, text, created_at)
         SELECT id, ?, ?, ?, ? FROM submissions WHERE public_id = ?",
        PublicId::random(),
        permit.author_id,
        text,
        Time::now(),
        permit.submission,
    )
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

pub async fn delete(db: &Db, permit: &Permit<DeleteComment>) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query!("DELETE FROM comments WHERE public_id = ?", permit.0).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}
