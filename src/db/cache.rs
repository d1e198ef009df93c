//! What most requests read, cached until a write could have changed it.
//!
//! A query costs two hand-overs between threads, which is more than a whole page costs to render.

use std::any::Any;
use std::fmt::Debug;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::Db;
use super::changes::Scope;
use super::column::Time;
use crate::error::Result;

/// Users share these counters, so one's write may cost another a needless query.
const COUNTERS: usize = 4096;
const MOST_ENTRIES: usize = 30_000;

/// A value is current while this stays the same.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    site_writes: u64,
    scope_writes: u64,
    /// See [`Cache::marker`].
    marked_at: Option<SystemTime>,
    /// Bounds how long an edit by another program goes unseen.
    minute: Time,
}

pub(super) struct Cache {
    writes: Vec<AtomicU64>,
    /// A command tells the server of its writes by setting this file's time.
    marker: PathBuf,
    open_marker: Option<File>,
    entries: quick_cache::sync::Cache<String, (Version, Arc<dyn Any + Send + Sync>)>,
}

impl Db {
    /// What `read` gave for this `key` before, unless a write in `scope` has come since. Errors are not cached.
    pub async fn cached<V: Clone + Send + Sync + 'static>(
        &self,
        name: &str,
        scope: Scope,
        key: impl Debug,
        read: impl Future<Output = Result<V>>,
    ) -> Result<V> {
        let cache = &self.writer.cache;
        let key = format!("{name} {key:?}");
        let version = cache.version(scope);
        let current = cache.entries.get(&key).filter(|(read_at, _)| *read_at == version);
        if let Some(value) = current.and_then(|(_, value)| value.downcast_ref().cloned()) {
            return Ok(value);
        }
        let value = read.await?;
        cache.entries.insert(key, (version, Arc::new(value.clone())));
        Ok(value)
    }
}

impl Cache {
    pub fn new(marker: &Path) -> Self {
        Self {
            writes: (0..COUNTERS).map(|_| AtomicU64::new(0)).collect(),
            marker: marker.to_owned(),
            open_marker: File::open(marker).ok(),
            entries: quick_cache::sync::Cache::new(MOST_ENTRIES),
        }
    }

    /// Call it once a write is on disk, and before anyone is told so.
    pub fn invalidate(&self, scope_id: i64) {
        self.counter(scope_id).fetch_add(1, Ordering::SeqCst);
        if scope_id == Scope::Site.id() {
            self.entries.clear();
            // There is no such file until a server has run.
            let marker = File::options().write(true).open(&self.marker);
            marker.and_then(|marker| marker.set_modified(SystemTime::now())).ok();
        }
    }

    /// Take it before reading, so that a write during the read makes the value stale.
    fn version(&self, scope: Scope) -> Version {
        Version {
            site_writes: self.counter(Scope::Site.id()).load(Ordering::SeqCst),
            scope_writes: self.counter(scope.id()).load(Ordering::SeqCst),
            marked_at: self.open_marker.as_ref().and_then(|marker| marker.metadata().ok()?.modified().ok()),
            minute: Time::now().whole_minute(),
        }
    }

    /// The first few are for the scopes that are no user's.
    fn counter(&self, scope_id: i64) -> &AtomicU64 {
        const NAMED: usize = 8;
        let number = scope_id.unsigned_abs() as usize;
        &self.writes[if scope_id > 0 { NAMED + number % (COUNTERS - NAMED) } else { number }]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::lock_for_serving;

    async fn run(db: &Db, script: &'static str) {
        let mut tx = db.write_tracked().await.unwrap();
        sqlx::raw_sql(script).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    }

    #[tokio::test]
    async fn a_write_makes_stale_just_the_scopes_of_the_rows_that_it_changed() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::open(folder.path()).await.unwrap();
        let all = [Scope::Site, Scope::WorkOf(1), Scope::WorkOf(2), Scope::Sessions, Scope::Leaderboard];
        let writes: [(_, &[Scope]); 8] = [
            (
                "INSERT INTO users (id, public_id, name, name_key, role, created_at) VALUES (1, '', '', '', 'learner', 0)",
                &all,
            ),
            ("INSERT INTO sessions VALUES ('', 1, 0)", &[Scope::Sessions]),
            ("DELETE FROM sessions", &[Scope::Sessions]),
            ("UPDATE users SET stored_bytes = 1", &[Scope::WorkOf(1)]),
            ("UPDATE OR ROLLBACK users SET stored_bytes = 2, disabled = 1", &all),
            ("UPDATE account_settings SET registration_open = 0", &all),
            ("SAVEPOINT undone; DELETE FROM users; ROLLBACK TO undone", &[]),
            ("UPDATE leaderboard SET enabled = 0", &[Scope::Leaderboard]),
        ];
        let counts = |scope| {
            let version = db.writer.cache.version(scope);
            (version.site_writes, version.scope_writes)
        };
        for (script, expected) in writes {
            let before = all.map(counts);
            run(&db, script).await;
            let stale = all.into_iter().zip(before).filter(|(scope, before)| counts(*scope) != *before);
            assert_eq!(stale.map(|(scope, _)| scope).collect::<Vec<_>>(), expected, "{script}");
        }
    }

    #[tokio::test]
    async fn a_value_is_read_again_after_a_commands_write_or_one_during_the_read() {
        let folder = tempfile::tempdir().unwrap();
        let _lock = lock_for_serving(folder.path()).unwrap();
        let server = Db::open(folder.path()).await.unwrap();
        let command = Db::open(folder.path()).await.unwrap();
        let read = async |key: u8, fresh: u8| server.cached("test", Scope::Leaderboard, key, async { Ok(fresh) }).await;

        let minute = Time::now().whole_minute();
        assert_eq!(read(1, 1).await.unwrap(), 1);
        assert!(read(1, 2).await.unwrap() == 1 || Time::now().whole_minute() != minute);
        command.write().await.unwrap().commit().await.unwrap();
        assert_eq!(read(1, 3).await.unwrap(), 3);

        let overtaken = async {
            run(&server, "UPDATE leaderboard SET enabled = 0").await;
            Ok(4)
        };
        assert_eq!(server.cached("test", Scope::Leaderboard, 2, overtaken).await.unwrap(), 4_u8);
        assert_eq!(read(2, 5).await.unwrap(), 5);
    }
}
