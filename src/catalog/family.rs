//! Families: problems whose solutions give one another away. Locks, hacks and attempt limits treat them as one.
//!
//! A problem gets its family when it is made, and editing it changes nothing. Two families never merge, so no author
//! can tie together the problems of others.

use std::sync::Arc;

use super::{Catalog, StoredProblem};
use crate::db::Transaction;
use crate::error::Result;

/// A shorter statement may be a placeholder, so it ties only problems of one title.
const TELLING_STATEMENT_CHARS: i64 = 100;

impl Catalog {
    /// A problem of this one's family that anyone can read: itself, if it is one.
    pub async fn public_relative(&self, problem: &StoredProblem) -> Result<Option<Arc<StoredProblem>>> {
        let mut relatives = self.list().await?;
        relatives.retain(|other| other.family == problem.family && other.published && other.contest_id.is_none());
        Ok(relatives.into_iter().min_by_key(|other| other.id != problem.id))
    }
}

/// After a package has replaced a problem. One that has relatives keeps them.
pub(super) async fn recognise_again(transaction: &mut Transaction, id: i64) -> Result<()> {
    let members = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!: i64" FROM problems WHERE family = (SELECT family FROM problems WHERE id = ?)"#,
        id
    );
    if members.fetch_one(&mut **transaction).await? == 1 {
        recognise(transaction, id).await?;
    }
    Ok(())
}

/// Puts the problem in the family of another with its key, its statement or its tests, or else in a new one.
pub(super) async fn recognise(transaction: &mut Transaction, id: i64) -> Result<()> {
    let query = sqlx::query_scalar!(
        r#"WITH present AS (
               SELECT p.id, p.family, p.title, p.statement, p.assets, v.family_key,
                      nullif(v.spec ->> '$.tests', '[]') AS tests, v.spec -> '$.checker' AS checker
               FROM problems p JOIN problem_versions v ON v.problem_id = p.id
               WHERE v.number = (SELECT max(number) FROM problem_versions WHERE problem_id = p.id))
           SELECT coalesce((
               SELECT other.family FROM present own JOIN present other ON other.id != own.id
               WHERE own.id = ?1 AND coalesce(
                   other.family_key = own.family_key,
                   other.tests = own.tests AND other.checker = own.checker
                   OR other.statement = own.statement AND other.assets = own.assets
                      AND (other.title = own.title OR length(own.statement) >= ?2))
               ORDER BY other.family_key IS NULL, other.id LIMIT 1
           ), (SELECT max(family) + 1 FROM problems)) AS "family!: i64""#,
        id,
        TELLING_STATEMENT_CHARS,
    );
    let family = query.fetch_one(&mut **transaction).await?;
    join(transaction, id, family).await
}

/// The family of the oldest problem with this key, or else a new one.
pub(super) async fn of_key(transaction: &mut Transaction, key: Option<&str>) -> Result<i64> {
    let query = sqlx::query_scalar!(
        r#"SELECT coalesce((
               SELECT p.family FROM problem_versions v JOIN problems p ON p.id = v.problem_id
               WHERE v.family_key = ? AND v.number = (SELECT max(number) FROM problem_versions WHERE problem_id = p.id)
               ORDER BY p.id LIMIT 1
           ), (SELECT max(family) + 1 FROM problems), 1) AS "family!: i64""#,
        key,
    );
    Ok(query.fetch_one(&mut **transaction).await?)
}

pub(super) async fn join(transaction: &mut Transaction, id: i64, family: i64) -> Result<()> {
    // A problem that is being inserted has the family 0, and no cached copy to outdate.
    let query =
        sqlx::query!("UPDATE problems SET family = ?, revision = revision + (family != 0) WHERE id = ?", family, id);
    query.execute(&mut **transaction).await?;
    Ok(())
}
