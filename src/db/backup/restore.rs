//! Making a data folder from a backup.
//!
//! All is unpacked and checked in staging first. Stored files are named by their contents, so adding them harms no
//! old data, and one rename of the database then decides between old and new.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use sqlx::Connection;
use sqlx::sqlite::SqliteConnectOptions;
use zip::ZipArchive;

use super::needed::{IfLost, lost_files};
use super::{BEFORE_RESTORE, Entry, LAYOUT, MANIFEST_FILE, Manifest, Progress, check_database, new_path};
use crate::db::files::sync_folder;
use crate::db::format::{Format, connect_alone, format_of};
use crate::db::{DATABASE_FILE, FILES_FOLDER, FileStore, create_folder, lock_for_serving};

const MAX_MANIFEST_MIB: u64 = 256;
/// What SQLite keeps beside a database. Left beside another one, they would corrupt it.
const COMPANIONS: [&str; 3] = ["-wal", "-shm", "-journal"];

type Archive = ZipArchive<BufReader<File>>;

pub struct Restored {
    pub manifest: Manifest,
    /// The folder that now holds the replaced database.
    pub replaced: Option<PathBuf>,
    /// Describes the files that neither the backup nor the folder had.
    pub lost: Vec<String>,
}

pub async fn restore(
    backup: &Path,
    folder: &Path,
    force: bool,
    if_lost: IfLost,
    progress: Progress<'_>,
) -> anyhow::Result<Restored> {
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(backup)?)).context("it is not a backup, or it is cut short")?;
    let manifest = read_manifest(&mut archive)?;
    check_names(&archive, &manifest)?;

    let is_new = !folder.try_exists()?;
    let _no_server = lock_for_serving(folder).context("no server may run during a restore")?;
    ensure!(
        force || !folder.join(DATABASE_FILE).try_exists()?,
        "{} holds data already. Add --force to replace it, or name a new folder with --data",
        folder.display()
    );
    let restored = install(&mut archive, manifest, folder, if_lost, progress).await;
    if restored.is_err() && is_new {
        fs::remove_dir_all(folder).ok();
    }
    restored
}

fn read_manifest(archive: &mut Archive) -> anyhow::Result<Manifest> {
    #[derive(Deserialize)]
    struct AnyLayout {
        layout: u32,
    }
    const DAMAGED: &str = "its manifest is damaged";

    let entry = archive.by_name(MANIFEST_FILE).context("it is not a backup: it has no manifest")?;
    ensure!(entry.size() <= MAX_MANIFEST_MIB << 20, "its manifest is over the limit of {MAX_MANIFEST_MIB} MiB");
    let mut json = Vec::new();
    entry.take(MAX_MANIFEST_MIB << 20).read_to_end(&mut json).context(DAMAGED)?;
    let AnyLayout { layout } = serde_json::from_slice(&json).context(DAMAGED)?;
    ensure!(layout <= LAYOUT, "it is from a newer release of Counterplay. Restore it with that release");
    serde_json::from_slice(&json).context(DAMAGED)
}

/// No name from the archive is ever used as a path. An odd one still shows that this is no backup of ours.
fn check_names(archive: &Archive, manifest: &Manifest) -> anyhow::Result<()> {
    for (name, entry) in &manifest.entries {
        let is_ours = name == DATABASE_FILE || *name == format!("{FILES_FOLDER}/{}", entry.sha256);
        ensure!(is_ours, "its manifest lists {name:?}, which has no place in a data folder");
    }
    for name in archive.file_names() {
        let name = name?;
        let is_listed = name == MANIFEST_FILE || manifest.entries.contains_key(&*name);
        ensure!(is_listed || name == format!("{FILES_FOLDER}/"), "it holds {name:?}, which its manifest does not list");
    }
    Ok(())
}

async fn install(
    archive: &mut Archive,
    manifest: Manifest,
    folder: &Path,
    if_lost: IfLost,
    progress: Progress<'_>,
) -> anyhow::Result<Restored> {
    let store = FileStore::new(folder.join(FILES_FOLDER));
    let files = store.staging()?;
    let aside = store.staging()?;
    for (index, (name, entry)) in manifest.entries.iter().enumerate() {
        progress("Unpacking files", index, manifest.entries.len());
        let into = if name == DATABASE_FILE { &aside } else { &files };
        unpack(archive, name, entry, into).with_context(|| format!("cannot unpack {name}"))?;
    }
    progress("Checking the database", 0, 1);
    let database = aside.path(&manifest.entries.get(DATABASE_FILE).context("it holds no database")?.sha256);
    ensure!(format_of(&database).await? != Format::Empty, "its database is not one of Counterplay's");
    check_database(&database).await?;
    let lost = lost_files(&database, if_lost, |id| files.path(id).exists() || store.open(id).is_ok()).await?;
    File::options().write(true).open(&database)?.sync_all()?;

    files.commit(&store)?;
    let replaced = set_old_database_aside(folder).await?;
    fs::rename(database, folder.join(DATABASE_FILE))?;
    sync_folder(folder)?;
    Ok(Restored { manifest, replaced, lost })
}

fn unpack(archive: &mut Archive, name: &str, entry: &Entry, into: &FileStore) -> anyhow::Result<()> {
    // One byte more than is listed, to see that there is no more.
    let id = into.put(archive.by_name(name)?.take(entry.bytes.saturating_add(1)))?;
    ensure!(id == entry.sha256, "it is damaged: its hash is not the one in the manifest");
    Ok(())
}

/// Keeps the old database in `backups`, and leaves it in place as one file that a rename can replace.
async fn set_old_database_aside(folder: &Path) -> anyhow::Result<Option<PathBuf>> {
    match connect_alone(&SqliteConnectOptions::new().filename(folder.join(DATABASE_FILE))).await {
        // Closing folds the write-ahead log in.
        Ok(Some(connection)) => connection.close().await?,
        Ok(None) => bail!("another process has the database in {} open", folder.display()),
        // A missing or damaged database is the usual reason for a restore.
        Err(_) => {}
    }
    let mut names = vec![DATABASE_FILE.to_owned()];
    names.extend(COMPANIONS.map(|suffix| format!("{DATABASE_FILE}{suffix}")));
    names.retain(|name| folder.join(name).exists());
    if names.is_empty() {
        return Ok(None);
    }
    let kept = new_path(folder, BEFORE_RESTORE)?;
    create_folder(&kept)?;
    for name in &names {
        link_or_copy(&folder.join(name), &kept.join(name))?;
    }
    sync_folder(&kept)?;
    for companion in names.iter().filter(|name| *name != DATABASE_FILE) {
        fs::remove_file(folder.join(companion))?;
    }
    sync_folder(folder)?;
    Ok(Some(kept))
}

fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).and_then(|_| File::open(to)?.sync_all()))
}
