//! What a run's threads have been doing since the last check: working, waiting for a processor, or sleeping.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use libc::c_long;

use super::usage;

/// Of several threads' states, the last in this list stands for the run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    #[default]
    Asleep,
    /// Waiting to read or to write. Told from `Asleep` only in an interaction.
    OnStreams,
    OnDisk,
    Runnable,
}

#[derive(Default)]
pub struct Activity {
    pub state: State,
    /// The longest that one thread had a processor or wanted one. A sum would let many threads that wake together
    /// pass off their waits for each other as the machine's doing.
    pub runnable: Duration,
    /// A thread has been in one `read` of standard input throughout.
    pub stuck_reading: bool,
    /// The bytes written so far by a thread that is waiting to write more.
    pub blocked_after_writing: u64,
}

impl Activity {
    pub fn working(throughout: Duration) -> Activity {
        Activity { state: State::Runnable, runnable: throughout, ..Activity::default() }
    }
}

#[derive(Clone, Copy)]
struct Thread {
    state: State,
    sleeps: u64,
    /// The kernel adds a wait for a processor to this only when the wait is over.
    runnable: Duration,
}

/// The threads at the last check, by id.
#[derive(Default)]
pub struct Threads(HashMap<OsString, Thread>);

impl Threads {
    /// None as soon as more than `most_runnable` threads are found to want a processor.
    pub fn observe(
        &mut self,
        processes: impl Iterator<Item = i32>,
        length: Duration,
        interacts: bool,
        most_runnable: Option<usize>,
    ) -> Option<Activity> {
        let mut places_left = most_runnable.unwrap_or(usize::MAX);
        let earlier = std::mem::take(&mut self.0);
        let mut activity = Activity::default();
        for entry in processes.flat_map(usage::threads) {
            let Some(now) = read_thread(&entry.path()) else { continue };
            places_left = places_left.checked_sub(usize::from(now.state == State::Runnable))?;
            let before = earlier.get(&entry.file_name());
            let unchanged = before.is_some_and(|before| before.state == now.state && before.sleeps == now.sleeps);
            // A new thread also stands for those that came and went unseen.
            let runnable = if now.state == State::Runnable && (unchanged || before.is_none()) {
                length
            } else {
                now.runnable.saturating_sub(before.map_or(Duration::ZERO, |before| before.runnable))
            };
            activity.runnable = activity.runnable.max(runnable.min(length));
            activity.state = activity.state.max(now.state);
            if interacts && now.state == State::Asleep {
                // Where the kernel does not say, the likeliest reason to sleep is the other side.
                let call = blocking_call(&entry.path());
                if call.is_none_or(waits_on_streams) {
                    activity.state = activity.state.max(State::OnStreams);
                }
                activity.stuck_reading |= unchanged && matches!(call, Some((libc::SYS_read | libc::SYS_readv, 0)));
                if let Some((libc::SYS_write | libc::SYS_writev, _)) = call {
                    let written = bytes_written(&entry.path()).unwrap_or(0);
                    activity.blocked_after_writing = activity.blocked_after_writing.max(written);
                }
            }
            self.0.insert(entry.file_name(), now);
        }
        Some(activity)
    }
}

fn read_thread(folder: &Path) -> Option<Thread> {
    let status = fs::read(folder.join("status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let state = match field("State:")?.chars().next()? {
        'R' => State::Runnable,
        'D' => State::OnDisk,
        _ => State::Asleep,
    };
    let times = usage::numbers(&fs::read(folder.join("schedstat")).unwrap_or_default());
    Some(Thread {
        state,
        sleeps: field("voluntary_ctxt_switches:")?.parse().ok()?,
        runnable: Duration::from_nanos(times.iter().take(2).sum()),
    })
}

/// The system call that a thread sleeps in, and its first argument.
fn blocking_call(folder: &Path) -> Option<(c_long, u64)> {
    let line = fs::read_to_string(folder.join("syscall")).ok()?;
    let mut fields = line.split_whitespace();
    Some((fields.next()?.parse().ok()?, u64::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok()?))
}

fn bytes_written(folder: &Path) -> Option<u64> {
    fs::read_to_string(folder.join("io")).ok()?.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse().ok())
}

fn waits_on_streams((call, first_argument): (c_long, u64)) -> bool {
    match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev | libc::SYS_epoll_pwait => true,
        // With no descriptors, these are ways to sleep.
        libc::SYS_pselect6 | libc::SYS_ppoll => first_argument != 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select | libc::SYS_poll => first_argument != 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => true,
        _ => false,
    }
}
