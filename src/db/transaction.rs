//! The one write transaction.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use sqlx::{Sqlite, SqliteConnection, SqlitePool};

use super::cache::Cache;
use super::changes::{self, Scope};

#[derive(Clone)]
pub(super) struct Writer {
    /// Of one connection, so that writers wait their turn here instead of polling SQLite's lock.
    pub pool: SqlitePool,
    pub cache: Arc<Cache>,
}

impl Writer {
    pub async fn begin(&self) -> sqlx::Result<Transaction> {
        // A command may share the file with the server, and a deferred lock cannot wait to be upgraded.
        let inner = self.pool.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Transaction { inner, clears_cache: false, cache: Arc::clone(&self.cache) })
    }
}

/// Rolls back when it is dropped.
pub struct Transaction {
    inner: sqlx::Transaction<'static, Sqlite>,
    pub(super) clears_cache: bool,
    cache: Arc<Cache>,
}

impl Transaction {
    pub async fn commit(mut self) -> sqlx::Result<()> {
        let mut changed = changes::take(&mut self.inner).await?;
        changed.extend(self.clears_cache.then_some(Scope::Site.id()));
        // A task of its own, since SQLite finishes a commit even if the request that made it is dropped.
        let committing = tokio::spawn(async move {
            let result = self.inner.commit().await;
            changed.into_iter().for_each(|scope_id| self.cache.invalidate(scope_id));
            result
        });
        committing.await.map_err(|_| sqlx::Error::WorkerCrashed)?
    }

    pub async fn rollback(self) -> sqlx::Result<()> {
        self.inner.rollback().await
    }
}

impl Deref for Transaction {
    type Target = SqliteConnection;

    fn deref(&self) -> &SqliteConnection {
        &self.inner
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }
}
