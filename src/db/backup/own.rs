//! The copies that the server makes by itself in `backups`, before an upgrade or a restore.
//!
//! Each has the format of its day, in which today's statements cannot erase a user. So such a copy goes whole.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use sqlx::SqliteExecutor;
use tempfile::NamedTempFile;
use zip::ZipArchive;

use super::{BACKUPS_FOLDER, BEFORE_RESTORE, BEFORE_UPGRADE, DRAFT_PREFIX};
use crate::db::files::sync_folder;
use crate::db::format::read_only;
use crate::db::{DATABASE_FILE, Db};

impl Db {
    /// Whatever else lies in that folder is the operator's.
    pub fn own_backups(&self) -> io::Result<Vec<PathBuf>> {
        let folder = self.read().connect_options().get_filename().with_file_name(BACKUPS_FOLDER);
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut paths = Vec::new();
        for entry in entries {
            let entry = entry?;
            let is_named = |prefix: &str| entry.file_name().to_string_lossy().starts_with(prefix);
            if [BEFORE_UPGRADE, BEFORE_RESTORE, DRAFT_PREFIX].into_iter().any(is_named) {
                paths.push(entry.path());
            }
        }
        paths.sort();
        Ok(paths)
    }

    /// Deletes each copy that holds an account which the site no longer has, or cannot be shown not to.
    /// Asking it this way also finishes what an earlier erasure left undone.
    pub(in crate::db) async fn delete_backups_of_former_users(&self) -> anyhow::Result<()> {
        let present = users(self.read()).await?;
        for path in self.own_backups()? {
            if users_in(&path).await.is_ok_and(|held| held.is_subset(&present)) {
                continue;
            }
            if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) }?;
            path.parent().map(sync_folder).transpose()?;
            tracing::info!(backup = %path.display(), "backup deleted by an erasure");
        }
        Ok(())
    }
}

async fn users_in(backup: &Path) -> anyhow::Result<HashSet<String>> {
    if backup.is_dir() {
        return users_in_database(&backup.join(DATABASE_FILE)).await;
    }
    let archive = backup.to_owned();
    let unpacked = tokio::task::spawn_blocking(move || unpack_database(&archive)).await??;
    users_in_database(unpacked.path()).await
}

/// Under a draft's name, so that the next erasure finds it if this one is killed.
fn unpack_database(archive: &Path) -> anyhow::Result<NamedTempFile> {
    let mut unpacked = NamedTempFile::with_prefix_in(DRAFT_PREFIX, archive.with_file_name(""))?;
    let mut entries = ZipArchive::new(BufReader::new(File::open(archive)?))?;
    io::copy(&mut entries.by_name(DATABASE_FILE)?, &mut unpacked)?;
    Ok(unpacked)
}

async fn users_in_database(file: &Path) -> anyhow::Result<HashSet<String>> {
    Ok(read_only(file, async |connection| users(connection).await).await??)
}

/// Not `query!`: a copy may have any format.
async fn users(connection: impl SqliteExecutor<'_>) -> sqlx::Result<HashSet<String>> {
    let ids: Vec<String> = sqlx::query_scalar("SELECT public_id FROM users").fetch_all(connection).await?;
    Ok(ids.into_iter().collect())
}
