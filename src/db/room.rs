//! How much room a disk has left.

use std::io;
use std::path::Path;

/// With less than this, ordinary writes fail.
pub const FULL_BELOW_BYTES: u64 = 1 << 20;

/// On the disk that holds `path`, unless that is unknown or has no limit.
pub fn free_bytes(path: &Path) -> Option<u64> {
    room(path, 16).ok().filter(|&bytes| bytes != u64::MAX)
}

/// The free bytes on the disk that holds `path`. A disk that cannot take so many more `files` has none.
#[cfg(target_os = "linux")]
pub fn room(path: &Path, files: u64) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(path)?;
    // A total of zero means that the file system sets no such limit.
    let bytes = if disk.f_blocks == 0 { u64::MAX } else { disk.f_bavail.saturating_mul(disk.f_frsize) };
    Ok(if disk.f_files > 0 && disk.f_favail < files { 0 } else { bytes })
}

#[cfg(not(target_os = "linux"))]
pub fn room(_: &Path, _: u64) -> io::Result<u64> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Names a full disk as the cause, where SQLite says only "disk I/O error".
pub fn blame_full_disk(error: anyhow::Error, folder: &Path) -> anyhow::Error {
    let is_from_sqlite =
        error.chain().any(|cause| cause.is::<sqlx::Error>() || cause.is::<sqlx::migrate::MigrateError>());
    if is_from_sqlite && free_bytes(folder).is_some_and(|free| free < FULL_BELOW_BYTES) {
        return error.context(format!("the disk that holds {} is full. Make room and try again", folder.display()));
    }
    error
}
