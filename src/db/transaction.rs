//! The one write transaction.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use sqlx::{Sqlite, SqliteConnection, SqlitePool};

use super::cache::{Cache, Scope};

#[derive(Clone)]
pub(super) struct Writer {
    /// Of one connection, so that writers wait their turn here instead of polling SQLite's lock.
    pub pool: SqlitePool,
    pub cache: Arc<Cache>,
}

impl Writer {
    pub async fn begin(&self, scopes: Vec<Scope>) -> sqlx::Result<Transaction> {
        // A command may share the file with the server, and a deferred lock cannot wait to be upgraded.
        let inner = self.pool.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Transaction { inner, scopes, cache: Arc::clone(&self.cache) })
    }
}

/// Rolls back when it is dropped.
pub struct Transaction {
    inner: sqlx::Transaction<'static, Sqlite>,
    scopes: Vec<Scope>,
    cache: Arc<Cache>,
}

impl Transaction {
    /// Declares more that this transaction changes than it was begun for.
    pub fn widen(&mut self, scope: Scope) {
        self.scopes.push(scope);
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        // A task of its own, since SQLite finishes a commit even if the request that made it is dropped.
        let committing = tokio::spawn(async move {
            let result = self.inner.commit().await;
            self.scopes.into_iter().for_each(|scope| self.cache.outdate(scope));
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
