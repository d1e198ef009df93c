//! Private folders and files on the host, and clearing up after runs and crashes.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, memfd_create};
use uuid::Uuid;

/// Starts the name of each scratch folder and each run's cgroup.
const PREFIX: &str = "counterplay-run-";
/// What even an empty file counts for, which bounds their number.
pub const SMALLEST_ENTRY: u64 = 4096;

/// A folder under `TMPDIR` that only this user can enter. Removed on drop.
#[derive(Debug)]
pub struct ScratchDir {
    path: PathBuf,
    _lock: File,
}

impl ScratchDir {
    pub fn new() -> io::Result<ScratchDir> {
        let parent = std::env::temp_dir();
        let make = || {
            let path = parent.canonicalize()?.join(format!("{PREFIX}{}", Uuid::new_v4().simple()));
            Ok(ScratchDir { _lock: create_locked(&path)?, path })
        };
        make().map_err(|error: io::Error| {
            io::Error::new(error.kind(), format!("cannot make a folder in TMPDIR ({}): {error}", parent.display()))
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        if let Err(error) = remove(&self.path) {
            tracing::warn!(%error, path = %self.path.display(), "could not remove a scratch folder");
        }
    }
}

/// A file with no name, for a run's input or output. A run shares its position: rewind it before reading.
pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create("counterplay", MemfdFlags::CLOEXEC)?.into())
}

/// Makes a folder and locks it. The lock dies with its process, which is how a sweep knows what is abandoned.
pub fn create_locked(path: &Path) -> io::Result<File> {
    loop {
        DirBuilder::new().mode(0o700).create(path)?;
        // A sweep may take the folder between its making and its locking.
        match open_folder(path).and_then(|lock| lock.lock().and(path.metadata()).map(|_| lock)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            locked => return locked,
        }
    }
}

/// Calls `remove` on each folder of ours in `parent` that no live process has locked.
pub fn sweep_unlocked(parent: &Path, remove: impl Fn(&Path) -> io::Result<()>) {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && let Ok(lock) = open_folder(&entry.path())
            && lock.try_lock().is_ok()
            && let (Ok(locked), Ok(named)) = (lock.metadata(), entry.metadata())
            // A cgroup's name is used again by the next run.
            && (locked.uid(), locked.ino()) == (user, named.ino())
        {
            let _ = remove(&entry.path());
        }
    }
}

pub fn sweep() {
    sweep_unlocked(&std::env::temp_dir(), remove);
}

fn open_folder(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_DIRECTORY | libc::O_NOFOLLOW).open(path)
}

fn remove(folder: &Path) -> io::Result<()> {
    empty(folder)?;
    fs::remove_dir(folder)
}

/// Removes all that `top` holds. A run can nest folders deeper than any path or stack reaches, so they are moved up
/// to be emptied, never descended into.
pub fn empty(top: &Path) -> io::Result<()> {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                let moved = top.join(Uuid::new_v4().to_string());
                open_to_owner(&entry.path(), &entry.metadata()?);
                fs::rename(entry.path(), &moved)?;
                folders.push(moved);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}

/// The bytes that `top` holds, counted until they pass `limit`. What is too deep to count is past any limit.
pub fn size(top: &Path, limit: u64) -> u64 {
    let mut total = 0u64;
    let counted = walk(top, |_, metadata| {
        total = total.saturating_add(metadata.len().max(SMALLEST_ENTRY));
        total <= limit
    });
    if counted.is_ok() { total } else { u64::MAX }
}

/// Does what a linker or a build script asked of `chmod`, which the seccomp filter ignores.
pub fn make_executable(top: &Path) {
    let _ = walk(top, |path, metadata| {
        if metadata.is_file() {
            open_to_owner(path, metadata);
        }
        true
    });
}

/// Visits everything under `top` while `visit` returns true. A live run may be changing it meanwhile.
fn walk(top: &Path, mut visit: impl FnMut(&Path, &Metadata) -> bool) -> io::Result<()> {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => continue,
            entries => entries?,
        };
        for entry in entries.flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            let path = entry.path();
            if !visit(&path, &metadata) {
                return Ok(());
            }
            if metadata.is_dir() {
                open_to_owner(&path, &metadata);
                folders.push(path);
            }
        }
    }
    Ok(())
}

fn open_to_owner(path: &Path, metadata: &Metadata) {
    if metadata.mode() & 0o7700 != 0o700 {
        let _ = fs::set_permissions(path, Permissions::from_mode(0o755));
    }
}
