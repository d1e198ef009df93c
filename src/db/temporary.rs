//! Uploads and exports in the system's temporary folder. Each is locked while it is in use, and a lock dies with its
//! process, so a sweep knows what a killed one left.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{NamedTempFile, TempDir};

const PREFIX: &str = "counterplay-transfer-";

/// Removed on drop.
pub struct Folder {
    folder: TempDir,
    _lock: Option<File>,
}

impl Folder {
    pub fn new() -> io::Result<Self> {
        loop {
            let folder = TempDir::with_prefix(PREFIX)?;
            // Where a folder cannot be locked, no sweep can lock it either.
            let lock = File::open(folder.path()).ok().filter(|opened| opened.lock().is_ok());
            // A sweep may have taken it between its making and its locking.
            if folder.path().exists() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

pub fn file() -> io::Result<NamedTempFile> {
    loop {
        let file = NamedTempFile::with_prefix(PREFIX)?;
        // Elsewhere a lock would keep out our own readers.
        if cfg!(unix) {
            file.as_file().lock()?;
        }
        if file.path().exists() {
            return Ok(file);
        }
    }
}

pub(super) fn sweep() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        if cfg!(unix)
            && entry.file_name().to_string_lossy().starts_with(PREFIX)
            && let Ok(kind) = entry.file_type()
            && (kind.is_dir() || kind.is_file())
            && let Ok(opened) = File::open(entry.path())
            && opened.try_lock().is_ok()
        {
            if kind.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }.ok();
        }
    }
}
