//! Removes the stored files that no problem names, such as those of an import that was killed.
//!
//! Whoever adds files holds a [`super::Staging`] until the row that names them is committed, and that keeps this out.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{Db, FileId, backup, named, temporary};

const INTERVAL: Duration = Duration::from_secs(3600);

impl Db {
    /// Does nothing while files are being added or backed up. A failure is logged, and leaves them for the next time.
    pub async fn remove_unused_files(&self) {
        if let Err(error) = self.try_removing_unused_files().await {
            tracing::warn!("cannot remove unused files: {error:#}");
        }
    }

    pub async fn remove_unused_files_regularly(self) {
        loop {
            self.remove_unused_files().await;
            tokio::time::sleep(INTERVAL).await;
        }
    }

    async fn try_removing_unused_files(&self) -> anyhow::Result<()> {
        let files = self.files.clone();
        let alone = tokio::task::spawn_blocking(move || {
            temporary::sweep();
            files.sweep();
            File::open(files.folder()).ok().filter(|folder| folder.try_lock().is_ok())
        });
        let Some(alone) = alone.await? else { return Ok(()) };
        let named: HashSet<String> = named::files(&self.reader).await?.into_iter().map(|(id, _)| id).collect();
        let made_at = sqlx::query_scalar::<_, i64>("SELECT unixepoch(min(installed_on)) FROM _sqlx_migrations");
        let made_at = SystemTime::UNIX_EPOCH + Duration::from_secs(made_at.fetch_one(&self.reader).await?.try_into()?);
        let files = self.files.clone();
        let remove = move || {
            let _alone = alone;
            // Older files may belong to another database: one that was lost, or that a restore set aside.
            let ours_since = last_restore(files.folder()).map_or(made_at, |restored_at| restored_at.max(made_at));
            let is_unused = |id: &FileId| !named.contains(&id.to_string());
            for path in files.list()?.into_iter().filter(is_unused).map(|id| files.path(&id)) {
                if path.metadata()?.modified()? >= ours_since {
                    fs::remove_file(path)?;
                }
            }
            Ok(())
        };
        tokio::task::spawn_blocking(remove).await?
    }
}

fn last_restore(files_folder: &Path) -> Option<SystemTime> {
    let backups = fs::read_dir(files_folder.parent()?.join(backup::BACKUPS_FOLDER)).ok()?.flatten();
    let set_aside = backups.filter(|entry| entry.file_name().to_string_lossy().starts_with(backup::BEFORE_RESTORE));
    set_aside.filter_map(|entry| entry.metadata().ok()?.modified().ok()).max()
}
