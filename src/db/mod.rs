//! The data folder: one SQLite database, with one writer and many readers, and a store of files.

pub mod backup;
mod batch;
mod column;
mod files;
mod transaction;
mod upgrade;

use std::fs::{DirBuilder, File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Context;
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

pub use batch::Write;
pub use column::{PublicId, Time};
pub use files::{FileId, FileStore, Staging};
pub use transaction::Transaction;

use batch::Batcher;
use transaction::Advance;

const DATABASE_FILE: &str = "counterplay.db";
const FILES_FOLDER: &str = "files";
const LOCK_FILE: &str = "server.lock";
const READERS: u32 = 4;

#[derive(Clone)]
pub struct Db {
    reader: SqlitePool,
    writer: Writer,
    batcher: Batcher,
    generation: Arc<AtomicU64>,
    files: FileStore,
}

#[derive(Clone)]
struct Writer(SqlitePool);

impl Writer {
    async fn begin(&self, advance: Option<Advance>) -> sqlx::Result<Transaction> {
        // A command may share the file with the server, and a deferred lock cannot wait to be upgraded.
        let inner = self.0.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Transaction { inner, _advance: advance })
    }
}

impl Db {
    /// Opens the data folder, creating and migrating it as needed.
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        create_folder(folder)?;
        let file = folder.join(DATABASE_FILE);
        let options = SqliteConnectOptions::new()
            .filename(&file)
            .foreign_keys(true)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_secs(30));
        upgrade::migrate(&options, folder).await.with_context(|| format!("cannot open {}", file.display()))?;
        // One connection, so that writers wait their turn in the pool instead of polling SQLite's lock.
        let writer = SqlitePoolOptions::new()
            .max_connections(1)
            // Its lock on the file tells a newer release not to migrate under this one.
            .min_connections(1)
            .test_before_acquire(false)
            .connect_with(options.clone().journal_mode(SqliteJournalMode::Wal))
            .await
            .with_context(|| format!("cannot open {}", file.display()))?;
        let reader = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            .connect_lazy_with(options.pragma("query_only", "on"));
        let (batcher, writer) = (Batcher::start(Writer(writer.clone())), Writer(writer));
        Ok(Self {
            reader,
            writer,
            batcher,
            generation: Arc::default(),
            files: FileStore::new(folder.join(FILES_FOLDER)),
        })
    }

    pub fn files(&self) -> &FileStore {
        &self.files
    }

    pub fn read(&self) -> &SqlitePool {
        &self.reader
    }

    /// Starts the one write transaction. Keep it short: every other writer waits for it.
    pub async fn write(&self) -> sqlx::Result<Transaction> {
        self.writer.begin(Some(Advance(Arc::clone(&self.generation)))).await
    }

    /// For learners' work, which comes in crowds. It does not raise the generation.
    pub async fn write_batched<W: Write>(&self, write: W) -> crate::error::Result<W::Output> {
        self.batcher.store(write).await
    }

    /// Rises after each of this process's transactions, so that what was read before one can be known as stale.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst)
    }

    /// Fails if the database cannot be read.
    pub async fn check(&self) -> sqlx::Result<()> {
        sqlx::query!("SELECT id FROM problems LIMIT 1").fetch_optional(&self.reader).await.map(drop)
    }

    /// Closes the writer last, so that it folds the write-ahead log into the database.
    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.0.close().await;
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
