//! Leaving no copy of deleted rows in the data folder.

use sqlx::{ConnectOptions, Connection, Row};

use super::Db;

impl Db {
    /// For after an erasure. Returns false if a reader kept the write-ahead log from being emptied.
    pub async fn scrub(&self) -> anyhow::Result<bool> {
        let deleted = self.delete_backups_of_former_users().await;
        let is_rewritten = self.rewrite().await?;
        deleted.map(|()| is_rewritten)
    }

    /// Earlier edits leave copies of rows in free space and in the write-ahead log, which no delete reaches.
    async fn rewrite(&self) -> sqlx::Result<bool> {
        // A connection of its own, since neither statement can run inside a transaction.
        let options = self.read().connect_options().as_ref().clone();
        let mut connection = options.pragma("query_only", "off").connect().await?;
        sqlx::query("VACUUM").execute(&mut connection).await?;
        let checkpoint = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut connection).await?;
        let was_busy: bool = checkpoint.try_get(0)?;
        connection.close().await?;
        Ok(!was_busy)
    }
}
