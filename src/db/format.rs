//! Which release's format a database has, and the connections that leave it as it is.

use std::path::Path;
use std::time::Duration;

use anyhow::bail;
use sqlx::migrate::Migrator;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

pub(super) static MIGRATOR: Migrator = sqlx::migrate!();
/// Long enough for a command to end, and no server ever does.
const WAIT_TO_BE_ALONE: Duration = Duration::from_secs(2);
const SQLITE_BUSY: i32 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Empty,
    Older,
    Current,
}

/// Fails for a database that a newer release has written, or a build with other migrations. Changes nothing.
pub(super) async fn format_of(file: &Path) -> anyhow::Result<Format> {
    if !file.try_exists()? {
        return Ok(Format::Empty);
    }
    let applied = read_only(file, applied_migrations).await??;
    if let Some((unknown, _)) = applied.iter().find(|(version, _)| !MIGRATOR.version_exists(*version)) {
        bail!(
            "the database is from a newer release of Counterplay than this one ({}), which does not know its \
             migration {unknown}. Nothing was changed. Use the newer release",
            env!("CARGO_PKG_VERSION")
        );
    }
    // sqlx compares checksums only while it migrates.
    for (version, checksum) in &applied {
        if MIGRATOR.iter().any(|ours| ours.version == *version && ours.checksum[..] != checksum[..]) {
            bail!(
                "the database is from another build of Counterplay, whose migration {version} differs from this \
                 one's. Nothing was changed. Use the build that made it"
            );
        }
    }
    Ok(match applied.len() {
        0 => Format::Empty,
        count if count < MIGRATOR.iter().count() => Format::Older,
        _ => Format::Current,
    })
}

/// Their versions and checksums. Not `query!`: the database may have any format, or none.
async fn applied_migrations(connection: &mut SqliteConnection) -> sqlx::Result<Vec<(i64, Vec<u8>)>> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if table.fetch_optional(&mut *connection).await?.is_none() {
        return Ok(Vec::new());
    }
    sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations").fetch_all(connection).await
}

/// Lends `read` a connection that leaves the folder as it found it. One that may write would fold a crash's write-ahead
/// log into the database when it closes, and a read-only one would leave an empty log where there was none.
pub(super) async fn read_only<T>(file: &Path, read: impl AsyncFnOnce(&mut SqliteConnection) -> T) -> sqlx::Result<T> {
    let mut log = file.as_os_str().to_owned();
    log.push("-wal");
    let options = SqliteConnectOptions::new().filename(file).read_only(Path::new(&log).exists());
    let mut connection = options.busy_timeout(Duration::from_secs(30)).disable_statement_logging().connect().await?;
    let result = read(&mut connection).await;
    connection.close().await?;
    Ok(result)
}

/// A connection that keeps all others out until it closes. None if another process has the database open.
pub(super) async fn connect_alone(options: &SqliteConnectOptions) -> sqlx::Result<Option<SqliteConnection>> {
    let mut connection = options.clone().busy_timeout(WAIT_TO_BE_ALONE).connect().await?;
    let lock = sqlx::raw_sql("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
    let Err(error) = lock.execute(&mut connection).await else { return Ok(Some(connection)) };
    connection.close().await?;
    let code = error.as_database_error().and_then(|error| error.code()?.parse::<i32>().ok());
    if code.is_some_and(|code| code & 0xff == SQLITE_BUSY) { Ok(None) } else { Err(error) }
}
