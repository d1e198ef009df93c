//! Which large files have just been seen to match their hash, so that a rush on one problem hashes its tests once.

use std::fs::Metadata;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use quick_cache::sync::Cache;

/// A failing disk changes bytes and no times, so even an untouched file is read again after this.
const TRUSTED_FOR: Duration = Duration::from_secs(60);
const MOST_FILES: usize = 20_000;

static CHECKED_AT: LazyLock<Cache<Stamp, Instant>> = LazyLock::new(|| Cache::new(MOST_FILES));

/// A file's device, its inode, and the time of its last change, which no program can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp(u64, u64, i64, i64);

impl Stamp {
    /// None for a file that is quick to hash, or so new that another change could leave its time as it is.
    #[cfg(unix)]
    pub fn of(file: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let is_settled = file.ctime() + 2 < jiff::Timestamp::now().as_second();
        (file.len() > 64 << 10 && is_settled).then(|| Self(file.dev(), file.ino(), file.ctime(), file.ctime_nsec()))
    }

    #[cfg(not(unix))]
    pub fn of(_: &Metadata) -> Option<Self> {
        None
    }

    pub fn is_trusted(self) -> bool {
        CHECKED_AT.get(&self).is_some_and(|at| at.elapsed() < TRUSTED_FOR)
    }

    pub fn trust(self) {
        CHECKED_AT.insert(self, Instant::now());
    }
}
