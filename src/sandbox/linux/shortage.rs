//! Finds out whether a run within its own limits was let down by the machine: short of memory, disk or processes.
//!
//! A program can kill itself or print any complaint, so only what the kernel says is evidence.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use anyhow::ensure;
use rustix::process::{self, Resource, WaitOptions};

use super::fork::{exit_at_once, fork};
use super::view::FileView;
use crate::db::room;
use crate::sandbox::{Ending, Limits};

/// A file system may refuse a write while it still reports this much room.
const AS_GOOD_AS_FULL: u64 = 64 << 10;
/// What a runtime or a compiler may have asked for since the last check.
const UNSEEN_THREADS: u64 = 32;
const UNSEEN_FILES: usize = 8;

/// The kernel's count of processes killed for want of memory, on the whole machine.
pub struct OomKills(Option<File>);

impl OomKills {
    /// Call this before the host's `/proc` is covered.
    pub fn open() -> OomKills {
        OomKills(File::open("/proc/vmstat").ok())
    }

    pub fn count(&self) -> Option<u64> {
        let mut file = self.0.as_ref()?;
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).ok()?;
        text.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
    }
}

/// The host's file system, where a run's working directory lies on it.
pub struct Disk<'a> {
    work: Option<&'a Path>,
    was_full: bool,
    /// Too little room for all that the run may write. It could fill that and clear up again between two checks.
    is_tight: bool,
}

impl<'a> Disk<'a> {
    pub fn before_run(view: &'a FileView, limits: &Limits) -> io::Result<Disk<'a>> {
        let work = view.work_on_host();
        let mut disk = Disk { work, was_full: false, is_tight: false };
        if let Some(work) = work.filter(|_| view.work_is_scratch())
            && room(work, 1)? < limits.scratch_bytes
        {
            // Making a file there will change this.
            File::open(work)?.set_modified(SystemTime::UNIX_EPOCH)?;
            disk.is_tight = true;
        }
        Ok(disk)
    }

    pub fn sample(&mut self) -> io::Result<()> {
        if let Some(work) = self.work {
            let is_used = self.is_tight && work.metadata()?.modified()? != SystemTime::UNIX_EPOCH;
            self.was_full |= is_used || room(work, 1)? < AS_GOOD_AS_FULL;
        }
        Ok(())
    }

    pub fn check(&self, ending: Ending) -> anyhow::Result<()> {
        let could_follow = matches!(ending, Ending::Exited(_) | Ending::Signalled(_) | Ending::WallLimit);
        ensure!(!(self.was_full && could_follow), "the disk that holds TMPDIR is full, so a run had no scratch space");
        Ok(())
    }
}

/// Whether a run that was refused something could have ended like this. Checkers end with 42 or 43 on every test, and
/// no runtime gives up with those.
pub fn is_failure(ending: Ending) -> bool {
    match ending {
        Ending::Exited(status) => ![0, 42, 43].contains(&status),
        Ending::Signalled(_) | Ending::WallLimit => true,
        _ => false,
    }
}

/// Asks for a few more threads than a run was seen to have. Too many limits could refuse one for each to be read.
pub fn check_threads_and_files(seen: u64, limits: &Limits) -> anyhow::Result<()> {
    let threads = (seen + UNSEEN_THREADS).min(limits.threads.into());
    // Root is not held to this limit, but its runs are.
    let allowed = process::getrlimit(Resource::Nproc).maximum.is_none_or(|most| most >= threads);
    ensure!(allowed && can_have(threads), "the machine has too few processes or file descriptors left for a run");
    Ok(())
}

/// In a child, since the supervisor must keep to one thread.
fn can_have(threads: u64) -> bool {
    match fork() {
        Err(_) => false,
        Ok(Some(child)) => process::waitpid(Some(child), WaitOptions::empty())
            .is_ok_and(|waited| waited.is_some_and(|(_, status)| status.exit_status() == Some(0))),
        Ok(None) => {
            let files: io::Result<Vec<_>> = (0..UNSEEN_FILES).map(|_| File::open("/dev/null")).collect();
            let start = |_| thread::Builder::new().stack_size(64 << 10).spawn(thread::park).is_ok();
            let has_all = files.is_ok() && (1..threads).all(start);
            exit_at_once(i32::from(!has_all))
        }
    }
}
