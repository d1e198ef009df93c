//! A fresh cgroup for each run, under the server's own, in cgroup v1 or v2.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::scratch;
use crate::sandbox::Limits;

/// Where the server moves in v2, in which a cgroup that hands controllers to its children may hold no process.
const SERVER_LEAF: &str = "counterplay-server";
/// Runs give way to the server.
pub const NICENESS: i32 = 10;
/// Room for page tables and the kernel's other charges.
const KERNEL_ALLOWANCE: u64 = 16 << 20;
const KERNEL_BYTES_PER_THREAD: u64 = 48 << 10;
/// A cgroup that runs out of memory has come at least this near to its limit.
const LARGEST_CHARGE: u64 = 4 << 20;

/// A folder for each controller. In v2 they are all the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ControllerDirs {
    unified: bool,
    memory: PathBuf,
    pids: PathBuf,
    cpu: PathBuf,
}

impl ControllerDirs {
    /// Finds this process's cgroups, readies them for children, and removes those that a crash left there.
    pub fn prepare() -> anyhow::Result<ControllerDirs> {
        let memberships = read("/proc/self/cgroup")?;
        let mounts = read("/proc/self/mountinfo")?;
        let find = |controller| own_folder(&memberships, &mounts, controller);
        let parents = if let (Some(memory), Some(pids), Some(cpu)) = (find("memory"), find("pids"), find("cpuacct")) {
            ControllerDirs { unified: false, memory, pids, cpu }
        } else {
            let parent = delegate(find("").context("no cgroup file system is mounted")?)?;
            ControllerDirs { unified: true, memory: parent.clone(), pids: parent.clone(), cpu: parent }
        };
        for parent in parents.distinct() {
            scratch::sweep_unlocked(parent, |folder| fs::remove_dir(folder));
        }
        Ok(parents)
    }

    /// Makes a cgroup named after the launcher's `home`.
    pub fn create(&self, home: &Path, limits: &Limits) -> anyhow::Result<Cgroup> {
        let name = home.file_name().context("the launcher's folder has no name")?;
        let memory = self.memory.join(name);
        let pids = self.pids.join(name);
        let cpu = self.cpu.join(name);
        let mut cgroup =
            Cgroup { folders: ControllerDirs { unified: self.unified, memory, pids, cpu }, locks: Vec::new() };
        for parent in self.distinct() {
            let lock = scratch::create_locked(&parent.join(name));
            cgroup.locks.push(lock.with_context(|| format!("making a cgroup in {}", parent.display()))?);
        }
        let ControllerDirs { memory, pids, cpu, .. } = &cgroup.folders;
        // Output and scratch files in memory are charged here too, and have limits of their own.
        let threads = KERNEL_BYTES_PER_THREAD * u64::from(limits.threads);
        let bytes = [limits.memory_bytes, limits.output_bytes, limits.scratch_bytes, threads];
        let bytes = bytes.into_iter().fold(KERNEL_ALLOWANCE, u64::saturating_add);
        write(pids.join("pids.max"), limits.threads)?;
        // The optional files exist only where swap is accounted, or the `cpu` controller is on. With that
        // controller niceness counts only within a cgroup, so the cgroup gets the same weight.
        if self.unified {
            write(memory.join("memory.max"), bytes)?;
            let _ = write(memory.join("memory.swap.max"), 0);
            let _ = write(cpu.join("cpu.weight.nice"), NICENESS);
        } else {
            write(memory.join("memory.limit_in_bytes"), bytes)?;
            let _ = write(memory.join("memory.swappiness"), 0);
            // The weight of a process at nice 10.
            let _ = write(cpu.join("cpu.shares"), 110);
        }
        Ok(cgroup)
    }

    fn distinct(&self) -> Vec<&Path> {
        let mut folders = vec![self.memory.as_path(), &self.pids, &self.cpu];
        folders.sort();
        folders.dedup();
        folders
    }
}

/// Removed on drop, which must come after its processes have been reaped.
pub struct Cgroup {
    folders: ControllerDirs,
    locks: Vec<File>,
}

/// What the kernel has counted for a run.
#[derive(Default)]
pub struct Counters {
    pub cpu: Duration,
    /// At this cgroup's limit, at one above it, or at the machine's.
    pub killed_for_memory: bool,
    /// At this cgroup's limit.
    pub out_of_memory: bool,
    pub refused_a_process: bool,
}

impl Cgroup {
    pub fn unified_descriptor(&self) -> Option<RawFd> {
        self.locks.first().filter(|_| self.folders.unified).map(File::as_raw_fd)
    }

    /// Moves the caller in. In v1, moving its one thread through `tasks` avoids a kernel-wide lock.
    pub fn join(&self) -> anyhow::Result<()> {
        let file = if self.folders.unified { "cgroup.procs" } else { "tasks" };
        self.folders.distinct().into_iter().try_for_each(|folder| write(folder.join(file), 0))
    }

    pub fn counters(&self) -> anyhow::Result<Counters> {
        let ControllerDirs { unified, memory, pids, cpu } = &self.folders;
        let cpu = if *unified {
            Duration::from_micros(counter(cpu.join("cpu.stat"), "usage_usec ")?)
        } else {
            Duration::from_nanos(counter(cpu.join("cpuacct.usage"), "")?)
        };
        let memory_events = memory.join(if *unified { "memory.events" } else { "memory.oom_control" });
        let killed_for_memory = counter(memory_events, "oom_kill ")? > 0;
        Ok(Counters {
            cpu,
            killed_for_memory,
            out_of_memory: killed_for_memory && self.reached_memory_limit()?,
            refused_a_process: counter(pids.join("pids.events"), "max ")? > 0,
        })
    }

    fn reached_memory_limit(&self) -> anyhow::Result<bool> {
        let count = |file, label| counter(self.folders.memory.join(file), label);
        if self.folders.unified {
            return Ok(count("memory.events", "oom ")? > 0);
        }
        Ok(count("memory.max_usage_in_bytes", "")? + LARGEST_CHARGE >= count("memory.limit_in_bytes", "")?)
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        for folder in self.folders.distinct() {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// How often this process's cgroup, and those above it, have refused a process or a thread.
pub struct PidsLimitHits {
    files: Vec<PathBuf>,
    at_start: u64,
}

impl PidsLimitHits {
    pub fn from_now() -> PidsLimitHits {
        let own = || {
            let memberships = read("/proc/self/cgroup").ok()?;
            let mounts = read("/proc/self/mountinfo").ok()?;
            own_folder(&memberships, &mounts, "pids").or_else(|| own_folder(&memberships, &mounts, ""))
        };
        let own = own().unwrap_or_default();
        let files = own.ancestors().map(|folder| folder.join("pids.events"));
        let files: Vec<_> = files.filter(|file| file.is_absolute() && file.exists()).collect();
        PidsLimitHits { at_start: PidsLimitHits::count(&files), files }
    }

    pub fn have_risen(&self) -> bool {
        PidsLimitHits::count(&self.files) > self.at_start
    }

    fn count(files: &[PathBuf]) -> u64 {
        files.iter().filter_map(|file| counter(file.clone(), "max ").ok()).sum()
    }
}

/// This process's folder in the hierarchy of a v1 controller, or in the v2 hierarchy for `""`.
fn own_folder(memberships: &str, mounts: &str, controller: &str) -> Option<PathBuf> {
    let names_it = |list: &str| list.split(',').any(|name| name == controller);
    let own = memberships.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        names_it(controllers).then_some(Path::new(path))
    })?;
    mounts.lines().find_map(|line| {
        let (mount, file_system) = line.split_once(" - ")?;
        let wanted = match file_system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup", _, options] => names_it(options),
            ["cgroup2", ..] => controller.is_empty(),
            _ => false,
        };
        // In a container the mount may show only a part of the hierarchy.
        let mut fields = mount.split(' ').skip(3);
        let shown_part = fields.next()?;
        let mount_point = fields.next()?;
        wanted.then_some(Path::new(mount_point).join(own.strip_prefix(shown_part).ok()?))
    })
}

/// Returns a v2 cgroup whose children get the memory and pids controllers.
fn delegate(own: PathBuf) -> anyhow::Result<PathBuf> {
    let lists_both = |file: PathBuf| {
        let listed = read(file)?;
        anyhow::Ok(["memory", "pids"].iter().all(|wanted| listed.split_whitespace().any(|name| name == *wanted)))
    };
    let parent = own.parent().filter(|_| own.ends_with(SERVER_LEAF)).unwrap_or(&own);
    if lists_both(parent.join("cgroup.subtree_control"))? {
        return Ok(parent.to_owned());
    }
    let name = own.display();
    ensure!(lists_both(own.join("cgroup.controllers"))?, "{name} lacks the memory or the pids controller");
    let server = std::process::id();
    ensure!(read(own.join("cgroup.procs"))?.trim() == server.to_string(), "{name} is shared with other processes");
    let leaf = own.join(SERVER_LEAF);
    fs::create_dir_all(&leaf).with_context(|| format!("making a cgroup in {name}"))?;
    write(leaf.join("cgroup.procs"), server)
        .and_then(|()| write(own.join("cgroup.subtree_control"), "+memory +pids"))
        .inspect_err(|_| {
            let _ = write(own.join("cgroup.procs"), server);
            let _ = fs::remove_dir(&leaf);
        })?;
    Ok(own)
}

fn read(file: impl AsRef<Path>) -> anyhow::Result<String> {
    fs::read_to_string(&file).with_context(|| format!("reading {}", file.as_ref().display()))
}

fn write(file: PathBuf, value: impl ToString) -> anyhow::Result<()> {
    let written: io::Result<()> =
        File::options().write(true).open(&file).and_then(|mut open| open.write_all(value.to_string().as_bytes()));
    written.with_context(|| format!("writing {}", file.display()))
}

fn counter(file: PathBuf, label: &str) -> anyhow::Result<u64> {
    let value = read(&file)?.lines().find_map(|line| line.strip_prefix(label)?.parse().ok());
    value.with_context(|| format!("{} has no `{label}` count", file.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hierarchy_has_its_own_path_even_when_mounted_in_part() {
        let memberships = "4:memory:/box/job\n2:cpu,cpuacct:/\n0::/system.slice/judge.service\n";
        let mounts = "37 36 0:33 / /cg/cpu rw shared:5 - cgroup cgroup rw,cpu,cpuacct\n\
                      40 36 0:36 /box /cg/memory rw - cgroup cgroup rw,memory\n\
                      46 36 0:42 / /cg/unified rw - cgroup2 cgroup2 rw,nsdelegate\n";
        let find = |controller| own_folder(memberships, mounts, controller);
        assert_eq!(find("memory"), Some("/cg/memory/job".into()));
        assert_eq!(find("cpuacct"), Some("/cg/cpu".into()));
        assert_eq!(find(""), Some("/cg/unified/system.slice/judge.service".into()));
        assert_eq!(find("pids"), None);
    }
}
