//! Bringing a database to this release's format.

use std::path::Path;

use anyhow::{Context, bail};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::format::{Format, MIGRATOR, connect_alone, format_of};
use super::{DATABASE_FILE, FILES_FOLDER, FileStore, backup};

/// Runs before anything else opens the database. `options` name the file, and neither create it nor set its journal.
pub async fn migrate(options: &SqliteConnectOptions, folder: &Path) -> anyhow::Result<()> {
    match format_of(&folder.join(DATABASE_FILE)).await? {
        Format::Current => {}
        Format::Empty => {
            let mut connection = options.clone().create_if_missing(true).connect().await?;
            MIGRATOR.run(&mut connection).await?;
            connection.close().await?;
        }
        Format::Older => {
            let Some(mut connection) = connect_alone(options).await? else {
                bail!("it needs an upgrade, but another process has it open. Stop the running server first");
            };
            let upgraded = back_up_and_upgrade(&mut connection, folder).await;
            connection.close().await?;
            upgraded?;
        }
    }
    FileStore::new(folder.join(FILES_FOLDER)).sweep();
    Ok(())
}

async fn back_up_and_upgrade(connection: &mut SqliteConnection, folder: &Path) -> anyhow::Result<()> {
    let file = backup::new_path(folder, backup::BEFORE_UPGRADE)?.with_extension("zip");
    // A server's log may be JSON, and a command has none.
    let announce = |message: String| {
        if tracing::dispatcher::has_been_set() { tracing::info!("{message}") } else { eprintln!("{message}") }
    };
    announce(format!("Backing up to {} before upgrading the database.", file.display()));
    // A lost test is no reason to stay on the old release.
    backup::write_from(connection, folder, &file, backup::IfLost::GoOn, &|_, _, _| {})
        .await
        .context("it was not upgraded, because the backup that comes first failed")?;
    let upgraded = MIGRATOR.run(connection).await;
    upgraded.with_context(|| format!("the upgrade failed. The data as it was is in {}", file.display()))
}
