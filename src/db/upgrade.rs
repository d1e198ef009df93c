//! Bringing a database to this release's format.

use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

/// Runs before anything else opens the database. `options` name the file, and neither create it nor set its journal.
pub async fn migrate(options: &SqliteConnectOptions, _folder: &Path) -> anyhow::Result<()> {
    let mut connection = options.clone().create_if_missing(true).connect().await?;
    sqlx::migrate!().run(&mut connection).await?;
    Ok(connection.close().await?)
}
