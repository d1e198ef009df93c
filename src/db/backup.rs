//! A backup is a zip archive of the database, the stored files and a manifest of their hashes.

mod needed;
mod own;
mod restore;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;
use tempfile::NamedTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub use needed::IfLost;
pub use restore::restore;

use super::files::{copy_and_hash, sync_folder};
use super::format::read_only;
use super::{DATABASE_FILE, FILES_FOLDER, FileId, FileStore, Time, create_folder};

const MANIFEST_FILE: &str = "manifest.json";
/// Of the archive's layout. The database records its own format.
const LAYOUT: u32 = 1;
pub(super) const BACKUPS_FOLDER: &str = "backups";
pub(super) const BEFORE_UPGRADE: &str = "before-upgrade";
pub(super) const BEFORE_RESTORE: &str = "before-restore";
const DRAFT_PREFIX: &str = "unfinished-backup-";

/// Is told the stage, and how many of how many steps are done.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize, usize) + Sync);

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    layout: u32,
    pub release: String,
    pub created_at: jiff::Timestamp,
    /// By their names in the archive.
    entries: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    bytes: u64,
    sha256: FileId,
}

/// Copies `folder` as it stands at one instant into the new file `target`. A server may be writing to it.
/// Describes the files that the copy lacks.
pub async fn write(
    folder: &Path,
    target: &Path,
    if_lost: IfLost,
    progress: Progress<'_>,
) -> anyhow::Result<Vec<String>> {
    let database = folder.join(DATABASE_FILE);
    ensure!(database.try_exists()?, "there is no database in {}. Name the data folder with --data", folder.display());
    read_only(&database, async |connection| write_from(connection, folder, target, if_lost, progress).await).await?
}

pub(super) async fn write_from(
    connection: &mut SqliteConnection,
    folder: &Path,
    target: &Path,
    if_lost: IfLost,
    progress: Progress<'_>,
) -> anyhow::Result<Vec<String>> {
    ensure!(target.symlink_metadata().is_err(), "it exists already. Choose another name, or remove it first");
    let target = std::path::absolute(target)?;
    let beside = target.parent().context("it is not a file's name")?;
    ensure!(beside.is_dir(), "there is no folder {}", beside.display());
    // Only their owner can read these, and the archive keeps that mode.
    let snapshot = NamedTempFile::with_prefix_in(DRAFT_PREFIX, beside)?;
    let draft = NamedTempFile::with_prefix_in(DRAFT_PREFIX, beside)?;

    let store = FileStore::new(folder.join(FILES_FOLDER));
    let _reading = store.hold_off_sweeps();
    progress("Copying the database", 0, 1);
    let created_at = Time::now().0;
    let snapshot_name = snapshot.path().to_str().context("its folder's name is not UTF-8")?;
    sqlx::query("VACUUM INTO ?").bind(snapshot_name).execute(connection).await?;
    check_database(snapshot.path()).await?;

    // A file is stored before any row names it, so a later listing has all that the copy needs.
    let ids = store.list()?;
    let mut archive = ZipWriter::new(BufWriter::new(draft.as_file()));
    progress("Packing files", 0, ids.len() + 1);
    let database = pack(&mut archive, DATABASE_FILE, File::open(snapshot.path())?)?;
    let mut entries = BTreeMap::from([(DATABASE_FILE.to_owned(), database)]);
    let name_of = |id: &FileId| format!("{FILES_FOLDER}/{id}");
    for (index, id) in ids.iter().enumerate() {
        progress("Packing files", index + 1, ids.len() + 1);
        let file = match store.open(id) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidData) => continue,
            opened => opened?,
        };
        let entry = pack(&mut archive, &name_of(id), file)?;
        ensure!(entry.sha256 == *id, "{} changed while it was read", store.path(id).display());
        entries.insert(name_of(id), entry);
    }
    let lost = needed::lost_files(snapshot.path(), if_lost, |id| entries.contains_key(&name_of(id))).await?;
    let manifest = Manifest { layout: LAYOUT, release: env!("CARGO_PKG_VERSION").into(), created_at, entries };
    archive.start_file(MANIFEST_FILE, entry_options())?;
    archive.write_all(&serde_json::to_vec_pretty(&manifest)?)?;
    archive.finish()?.flush()?;

    draft.as_file().sync_all()?;
    draft.persist_noclobber(&target).map_err(|failure| failure.error)?;
    sync_folder(beside)?;
    Ok(lost)
}

fn entry_options() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_level(Some(3)).large_file(true).unix_permissions(0o600)
}

fn pack(archive: &mut ZipWriter<BufWriter<&File>>, name: &str, file: File) -> anyhow::Result<Entry> {
    archive.start_file(name, entry_options())?;
    Ok(Entry { bytes: file.metadata()?.len(), sha256: copy_and_hash(file, archive)? })
}

/// Both ends run this, so that no backup is written which a restore would refuse.
async fn check_database(file: &Path) -> anyhow::Result<()> {
    let faults = sqlx::query_scalar::<_, String>(
        "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'
         UNION ALL SELECT format('a row of %s names a missing row of %s', \"table\", parent) FROM pragma_foreign_key_check
         LIMIT 1",
    );
    let fault = read_only(file, async |connection| faults.fetch_optional(connection).await).await?;
    match fault.context("the database cannot be checked")? {
        Some(fault) => bail!("the database is damaged: {fault}"),
        None => Ok(()),
    }
}

/// An unused name in the data folder's own `backups`.
pub(super) fn new_path(folder: &Path, occasion: &str) -> anyhow::Result<PathBuf> {
    let backups = folder.join(BACKUPS_FOLDER);
    create_folder(&backups)?;
    Ok(backups.join(format!("{occasion}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f"))))
}
