//! How much room a disk has left.

use std::path::Path;

/// With less than this, ordinary writes fail.
pub const FULL_BELOW_BYTES: u64 = 1 << 20;

/// On the disk that holds `path`. A disk that can take no more files has none.
#[cfg(target_os = "linux")]
pub fn free_bytes(path: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(path).ok()?;
    let is_out_of_inodes = disk.f_files > 0 && disk.f_favail < 16;
    Some(if is_out_of_inodes { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) })
}

#[cfg(not(target_os = "linux"))]
pub fn free_bytes(_: &Path) -> Option<u64> {
    None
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
