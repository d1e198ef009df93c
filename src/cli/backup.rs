//! `counterplay backup` and `counterplay restore`.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::BoolishValueParser;

use super::DataFolder;
use super::problem::progress_shown;
use crate::catalog::verify::Progress;
use crate::db::backup::{self, IfLost};

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The zip archive to make; it must not exist
    file: PathBuf,
    #[command(flatten)]
    lost_files: LostFiles,
    #[command(flatten)]
    data: DataFolder,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// An archive that `counterplay backup` made
    file: PathBuf,
    /// Replace the data that the folder holds; its database is kept in the folder's backups
    #[arg(long, env = "COUNTERPLAY_FORCE", value_parser = BoolishValueParser::new())]
    force: bool,
    #[command(flatten)]
    lost_files: LostFiles,
    #[command(flatten)]
    data: DataFolder,
}

#[derive(clap::Args)]
struct LostFiles {
    /// Go on even if a problem's stored files are missing or damaged
    #[arg(long, env = "COUNTERPLAY_ALLOW_MISSING_FILES", value_parser = BoolishValueParser::new())]
    allow_missing_files: bool,
}

impl LostFiles {
    fn rule(&self) -> IfLost {
        if self.allow_missing_files { IfLost::GoOn } else { IfLost::Refuse }
    }
}

fn name_lost(lost: &[String]) {
    for file in lost {
        eprintln!("Missing or damaged: {file}");
    }
}

pub fn backup(BackupArgs { file, lost_files, data }: BackupArgs) -> anyhow::Result<()> {
    let lost = with_progress(async |progress| backup::write(&data.path, &file, lost_files.rule(), progress).await)
        .with_context(|| format!("cannot back up to {}", file.display()))?;
    name_lost(&lost);
    eprintln!("Wrote {}.", file.display());
    Ok(())
}

pub fn restore(RestoreArgs { file, force, lost_files, data }: RestoreArgs) -> anyhow::Result<()> {
    let restored =
        with_progress(async |progress| backup::restore(&file, &data.path, force, lost_files.rule(), progress).await)
            .with_context(|| format!("cannot restore {}", file.display()))?;
    name_lost(&restored.lost);
    eprintln!(
        "Restored {} to how it was at {}, under release {}.",
        data.path.display(),
        restored.manifest.created_at.strftime("%Y-%m-%d %H:%M:%S UTC"),
        restored.manifest.release.escape_debug()
    );
    if let Some(kept) = restored.replaced {
        eprintln!("The database that it replaced is in {}.", kept.display());
    }
    Ok(())
}

/// Not `DataFolder::with_db`, which would create and migrate the folder.
fn with_progress<T>(work: impl AsyncFnOnce(backup::Progress<'_>) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let show = progress_shown();
    let progress = |stage: &'static str, done: usize, total: usize| show(Progress { stage, done, total });
    super::runtime()?.block_on(work(&progress))
}
