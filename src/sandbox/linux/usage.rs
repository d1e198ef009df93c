//! What a run's processes use: read from `/proc` while they live, and from the kernel's totals as they are reaped.

use std::collections::HashMap;
use std::fs::{self, DirEntry};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::Pid;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub processes: u64,
    pub threads: u64,
    /// Each live process's own time, by its id.
    pub own_cpu: HashMap<i32, Duration>,
    /// The size of each file that is open but has no name, by device and inode.
    pub unlinked_files: HashMap<(u64, u64), u64>,
}

/// The live processes of a process group.
#[allow(unsafe_code)]
fn members(group: Pid) -> io::Result<Vec<i32>> {
    let ids = fs::read_dir("/proc")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: this takes only a number. rustix's version cannot return the 0 of a kernel thread.
    Ok(ids.filter(|&id| unsafe { libc::getpgid(id) } == group.as_raw_pid()).collect())
}

/// The `/proc` folder of each of a process's threads.
pub fn threads(process: i32) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
}

/// `/proc` gives this only in ticks, and many processes could each hide one.
#[allow(unsafe_code)]
fn own_cpu(process: i32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: zeroes are a valid `timespec`, and both pointers outlive their calls.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let is_read = libc::clock_getcpuclockid(process, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// Adds up the live processes of a process group. A flood of more than `most_processes` is only counted.
pub fn sample(group: Pid, most_processes: u32) -> io::Result<Usage> {
    let members = members(group)?;
    let mut usage = Usage { processes: members.len() as u64, ..Usage::default() };
    if usage.processes > u64::from(most_processes) {
        return Ok(usage);
    }
    let mut ticks = 0;
    let mut private_pages = 0;
    let mut shared_pages = 0;
    for process in members {
        usage.own_cpu.insert(process, own_cpu(process).unwrap_or_default());
        let Ok(stat) = fs::read(format!("/proc/{process}/stat")) else { continue };
        // The name before the last `)` is the program's to choose. These fields start at the third of proc(5).
        let fields = numbers(stat.rsplit(|&byte| byte == b')').next().unwrap_or_default());
        let Some(&[user, system, children_user, children_system, _, _, tasks]) = fields.get(11..18) else { continue };
        ticks += user + system + children_user + children_system;
        usage.threads += tasks;

        // Once its first thread has exited, a process shows its memory and files only through the others.
        for thread in threads(process) {
            let pages = numbers(&fs::read(thread.path().join("statm")).unwrap_or_default());
            let [_, resident @ (1..), shared, ..] = pages[..] else { continue };
            private_pages += resident.saturating_sub(shared);
            shared_pages = shared.max(shared_pages);
            let descriptors = fs::read_dir(thread.path().join("fd")).into_iter().flatten().flatten();
            let files = descriptors.filter_map(|descriptor| descriptor.path().metadata().ok());
            let unlinked = files.filter(|file| file.is_file() && file.nlink() == 0);
            usage.unlinked_files.extend(unlinked.map(|file| ((file.dev(), file.ino()), file.len())));
            break;
        }
    }
    usage.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    usage.memory_bytes = (private_pages + shared_pages) * rustix::param::page_size() as u64;
    Ok(usage)
}

pub fn numbers(text: &[u8]) -> Vec<u64> {
    String::from_utf8_lossy(text).split_whitespace().map(|field| field.parse().unwrap_or(0)).collect()
}

/// Waits for every child, and so for every orphan. Returns the wait status of `leader` and the usage of all.
#[allow(unsafe_code)]
pub fn reap_all(leader: Pid) -> (i32, Usage) {
    let mut leader_status = 0;
    let mut usage = Usage::default();
    loop {
        let mut status = 0;
        // SAFETY: zeroes are a valid `rusage`, and both pointers outlive the call.
        let (pid, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, libc::__WALL, &mut used), used)
        };
        if pid < 0 {
            return (leader_status, usage);
        }
        if pid == leader.as_raw_pid() {
            leader_status = status;
        }
        for time in [used.ru_utime, used.ru_stime] {
            usage.cpu += Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64);
        }
        usage.memory_bytes = usage.memory_bytes.max(used.ru_maxrss as u64 * 1024);
        usage.processes += 1;
    }
}
