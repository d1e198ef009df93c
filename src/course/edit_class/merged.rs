//! Which account was merged into which, so that rosters and erasure can follow a merge.

use sqlx::SqliteExecutor;

use crate::db::{PublicId, Transaction};
use crate::error::Result;

/// An account that was merged into another.
pub struct Merged {
    pub public_id: PublicId,
    pub name: String,
    /// Nobody has signed in to it, and no class or contest has it.
    pub is_unused: bool,
}

pub(super) async fn note(tx: &mut Transaction, leaves: i64, stays: i64) -> Result<()> {
    sqlx::query!("DELETE FROM merged_accounts WHERE user_id IN (?, ?)", leaves, stays).execute(&mut **tx).await?;
    sqlx::query!("UPDATE merged_accounts SET into_id = ? WHERE into_id = ?", stays, leaves).execute(&mut **tx).await?;
    let insert = sqlx::query!("INSERT INTO merged_accounts (user_id, into_id) VALUES (?, ?)", leaves, stays);
    insert.execute(&mut **tx).await?;
    Ok(())
}

pub async fn into_account(db: impl SqliteExecutor<'_>, user_id: i64) -> Result<Vec<Merged>> {
    let query = sqlx::query_as!(
        Merged,
        r#"SELECT u.public_id AS "public_id!: _", u.name AS "name!",
                  (u.role = 'learner'
                   AND NOT EXISTS (SELECT 1 FROM passwords WHERE user_id = u.id)
                   AND NOT EXISTS (SELECT 1 FROM members WHERE user_id = u.id)
                   AND NOT EXISTS (SELECT 1 FROM former_members WHERE user_id = u.id)
                   AND NOT EXISTS (SELECT 1 FROM team_members WHERE user_id = u.id)) AS "is_unused!: bool"
           FROM merged_accounts m JOIN users u ON u.id = m.user_id WHERE m.into_id = ? ORDER BY u.name"#,
        user_id,
    );
    Ok(query.fetch_all(db).await?)
}
