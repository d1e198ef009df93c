//! The data folder: one SQLite database, with one writer and many readers, and a store of files.

pub mod backup;
mod batch;
mod cache;
mod changes;
mod checked;
mod column;
mod files;
mod format;
mod named;
mod room;
mod run_each;
mod scrub;
pub mod temporary;
mod transaction;
mod unused;
mod upgrade;

use std::fs::{DirBuilder, File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

pub use batch::Write;
pub use changes::Scope;
pub use column::{PublicId, Time};
pub use files::{FileId, FileStore, Staging, copy_and_hash};
pub use room::{FULL_BELOW_BYTES, blame_full_disk, free_bytes, room};
pub(crate) use run_each::run_each;
pub use transaction::Transaction;

use batch::Batcher;
use cache::Cache;
use transaction::Writer;

const DATABASE_FILE: &str = "counterplay.db";
const FILES_FOLDER: &str = "files";
const LOCK_FILE: &str = "server.lock";
const READERS: u32 = 4;
/// Without a limit, SQLite keeps the write-ahead log at the largest size that it ever had.
const KEPT_LOG_BYTES: u32 = 64 << 20;

#[derive(Clone)]
pub struct Db {
    reader: SqlitePool,
    writer: Writer,
    batcher: Batcher,
    files: FileStore,
}

impl Db {
    /// Opens the data folder, creating and migrating it as needed.
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        create_folder(folder)?;
        let file = folder.join(DATABASE_FILE);
        let options = SqliteConnectOptions::new()
            .filename(&file)
            .foreign_keys(true)
            .pragma("journal_size_limit", KEPT_LOG_BYTES.to_string())
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_secs(30));
        upgrade::migrate(&options, folder).await.with_context(|| format!("cannot open {}", file.display()))?;
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            // Its lock on the file tells a newer release not to migrate under this one, so it is never retired.
            .min_connections(1)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_before_acquire(false)
            .after_connect(|connection, _| Box::pin(changes::start_noting(connection)))
            .connect_with(options.clone().journal_mode(SqliteJournalMode::Wal))
            .await
            .with_context(|| format!("cannot open {}", file.display()))?;
        let reader = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            .connect_lazy_with(options.pragma("query_only", "on"));
        let writer = Writer { pool, cache: Arc::new(Cache::new(&folder.join(LOCK_FILE))) };
        let batcher = Batcher::start(writer.clone());
        let files = FileStore::new(folder.join(FILES_FOLDER));
        Ok(Self { reader, writer, batcher, files })
    }

    pub fn files(&self) -> &FileStore {
        &self.files
    }

    pub fn read(&self) -> &SqlitePool {
        &self.reader
    }

    /// Starts the one write transaction, which empties the cache. Keep it short: every other writer waits for it.
    pub async fn write(&self) -> sqlx::Result<Transaction> {
        let mut transaction = self.writer.begin().await?;
        transaction.clears_cache = true;
        Ok(transaction)
    }

    /// For the server's frequent writes. It drops from the cache only the scopes of the rows that it changes.
    pub async fn write_tracked(&self) -> sqlx::Result<Transaction> {
        self.writer.begin().await
    }

    /// A tracked write that may share its commit with others. For learners' work, which comes in crowds.
    pub async fn write_batched<W: Write>(&self, write: W) -> crate::error::Result<W::Output> {
        self.batcher.store(write).await
    }

    /// Fails if the database cannot be read.
    pub async fn check(&self) -> sqlx::Result<()> {
        sqlx::query!("SELECT id FROM problems LIMIT 1").fetch_optional(&self.reader).await.map(drop)
    }

    /// Closes the writer last, so that it folds the write-ahead log into the database.
    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.pool.close().await;
    }
}

fn create_folder(folder: &Path) -> anyhow::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .with_context(|| format!("cannot create the data folder {}", folder.display()))
}

/// Makes this process the folder's only server, for as long as it keeps the returned file.
pub fn lock_for_serving(folder: &Path) -> anyhow::Result<File> {
    create_folder(folder)?;
    let path = folder.join(LOCK_FILE);
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => anyhow::bail!("another server is using the data folder {}", folder.display()),
        Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
    }
}
