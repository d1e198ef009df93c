//! Readings that most requests repeat, kept until a write could have changed them.
//! A query costs two hand-overs between threads, which is more than a whole page costs to render.

use std::any::Any;
use std::collections::HashMap;
use std::fs::File;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::Time;
use crate::error::Result;

/// Users share these counters, so one's write may cost another a needless reading.
const USER_COUNTERS: usize = 4096;
const MOST_OF_A_NAME: usize = 4096;

/// What a write may change, or what a reading depends on.
#[derive(Clone, Copy)]
pub enum Scope {
    /// As a write, anything. As a reading, anything but what is named below.
    Site,
    /// One user's questions, submissions, judgings and opened hints.
    WorkOf(i64),
    /// The contests' revisions, which rise with each team's submission and judging.
    Standings,
    /// Rows of which no reading is kept, such as the queue's.
    Uncached,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Epoch {
    writes: u64,
    /// See [`Cache::marker`].
    marked_at: Option<SystemTime>,
    /// Bounds how long an edit by another program goes unseen.
    minute: Option<Time>,
}

#[derive(Default)]
struct Shelves {
    epoch: Epoch,
    /// Each is a [`Shelf`].
    by_name: HashMap<&'static str, Box<dyn Any + Send>>,
}

/// Each value with its scope's count of writes.
type Shelf<K, V> = HashMap<K, (u64, V)>;

pub(super) struct Cache {
    site_writes: AtomicU64,
    standings_writes: AtomicU64,
    user_writes: Vec<AtomicU64>,
    /// A command tells the server of its writes by setting this file's time.
    marker: PathBuf,
    open_marker: Option<File>,
    shelves: Mutex<Shelves>,
}

impl Cache {
    pub fn new(marker: &Path) -> Self {
        Self {
            site_writes: AtomicU64::new(0),
            standings_writes: AtomicU64::new(0),
            user_writes: (0..USER_COUNTERS).map(|_| AtomicU64::new(0)).collect(),
            marker: marker.to_owned(),
            open_marker: File::open(marker).ok(),
            shelves: Mutex::default(),
        }
    }

    /// Call it once a write is on disk, and before anyone is told so.
    pub fn outdate(&self, scope: Scope) {
        match scope {
            Scope::Site => {
                self.site_writes.fetch_add(1, Ordering::SeqCst);
                // There is no such file until a server has run.
                let marker = File::options().write(true).open(&self.marker);
                marker.and_then(|marker| marker.set_modified(SystemTime::now())).ok();
            }
            Scope::WorkOf(user_id) => drop(self.counter(user_id).fetch_add(1, Ordering::SeqCst)),
            Scope::Standings => drop(self.standings_writes.fetch_add(1, Ordering::SeqCst)),
            Scope::Uncached => {}
        }
    }

    pub async fn get<K, V>(
        &self,
        name: &'static str,
        scope: Scope,
        key: K,
        read: impl Future<Output = Result<V>>,
    ) -> Result<V>
    where
        K: Hash + Eq + Send + 'static,
        V: Clone + Send + 'static,
    {
        // Both are taken before the reading, so that a write during it outdates it.
        let epoch = self.epoch();
        let count = match scope {
            Scope::Site => 0,
            Scope::WorkOf(user_id) => self.counter(user_id).load(Ordering::SeqCst),
            Scope::Standings => self.standings_writes.load(Ordering::SeqCst),
            Scope::Uncached => return read.await,
        };
        {
            let mut shelves = self.shelves();
            if shelves.epoch != epoch {
                *shelves = Shelves { epoch, by_name: HashMap::new() };
            }
            if let Some((_, value)) = shelves.named::<K, V>(name).get(&key).filter(|(kept_at, _)| *kept_at == count) {
                return Ok(value.clone());
            }
        }
        let value = read.await?;
        let mut shelves = self.shelves();
        if shelves.epoch == epoch {
            let shelf = shelves.named(name);
            if shelf.len() >= MOST_OF_A_NAME {
                shelf.clear();
            }
            shelf.insert(key, (count, value.clone()));
        }
        Ok(value)
    }

    fn epoch(&self) -> Epoch {
        Epoch {
            writes: self.site_writes.load(Ordering::SeqCst),
            marked_at: self.open_marker.as_ref().and_then(|marker| marker.metadata().ok()?.modified().ok()),
            minute: Some(Time::now().whole_minute()),
        }
    }

    fn counter(&self, user_id: i64) -> &AtomicU64 {
        &self.user_writes[user_id as usize % USER_COUNTERS]
    }

    fn shelves(&self) -> MutexGuard<'_, Shelves> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelves {
    fn named<K: Send + 'static, V: Send + 'static>(&mut self, name: &'static str) -> &mut Shelf<K, V> {
        let shelf = self.by_name.entry(name).or_insert_with(|| Box::new(Shelf::<K, V>::new()));
        shelf.downcast_mut().expect("a name is used for one kind of reading")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::{Db, lock_for_serving};

    async fn commit(db: &Db, scope: Scope) {
        db.write_within(scope).await.unwrap().commit().await.unwrap();
    }

    #[tokio::test]
    async fn a_reading_is_repeated_after_each_write_that_could_change_it() {
        let folder = tempfile::tempdir().unwrap();
        let _lock = lock_for_serving(folder.path()).unwrap();
        let server = Db::open(folder.path()).await.unwrap();
        let command = Db::open(folder.path()).await.unwrap();
        let read = async |fresh: u8| server.cached("test", Scope::WorkOf(1), (), async { Ok(fresh) }).await.unwrap();

        assert_eq!(read(1).await, 1);
        commit(&server, Scope::WorkOf(1)).await;
        assert_eq!(read(2).await, 2);
        commit(&server, Scope::Site).await;
        assert_eq!(read(3).await, 3);
        commit(&command, Scope::Site).await;
        assert_eq!(read(4).await, 4);

        let overtaken = async {
            commit(&server, Scope::WorkOf(2)).await;
            Ok(5)
        };
        assert_eq!(server.cached("other", Scope::WorkOf(2), (), overtaken).await.unwrap(), 5);
        assert_eq!(server.cached("other", Scope::WorkOf(2), (), async { Ok(6) }).await.unwrap(), 6);
    }

    #[tokio::test]
    async fn other_writes_leave_a_reading_kept() {
        let kept = Cache::new(Path::new(""));
        let read = async |fresh: u8| kept.get("test", Scope::WorkOf(1), (), async { Ok(fresh) }).await.unwrap();
        let minute = kept.epoch().minute;
        read(1).await;
        kept.outdate(Scope::WorkOf(2));
        kept.outdate(Scope::Uncached);
        assert!(read(2).await == 1 || kept.epoch().minute != minute);
    }
}
