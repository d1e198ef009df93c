//! A cap on a server's memory.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Site;

/// A cgroup below this process's own, where one can be made, and else a limit on the server's data segment.
pub struct Cap {
    bytes: u64,
    cgroup: Option<PathBuf>,
}

impl Cap {
    pub fn of_mib(mib: u64) -> Self {
        let bytes = mib << 20;
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let version_1 = ("memory", "/sys/fs/cgroup/memory", ["memory.limit_in_bytes", "memory.swappiness"]);
        let version_2 = ("", "/sys/fs/cgroup", ["memory.max", "memory.swap.max"]);
        let cgroup = [version_1, version_2].into_iter().find_map(|(controller, mount, [limit, swap])| {
            let own = memberships.lines().find_map(|line| line.split_once(&format!(":{controller}:/")))?.1;
            let parent = Some(Path::new(mount).join(own)).filter(|parent| parent.join("cgroup.procs").exists())?;
            let folder = parent.join(format!("counterplay-benchmark-{}", std::process::id()));
            fs::create_dir(&folder).ok()?;
            if fs::write(folder.join(limit), bytes.to_string()).is_err() {
                remove(&folder);
                return None;
            }
            // The file is there only where there is swap.
            fs::write(folder.join(swap), "0").ok();
            Some(folder)
        });
        Self { bytes, cgroup }
    }

    pub fn describe(&self) -> &'static str {
        match self.cgroup {
            Some(_) => "a cgroup, which counts the server, its page cache and the programs that it judges",
            None => "RLIMIT_DATA, which counts the server's heap and stacks, touched or not",
        }
    }

    pub fn start(&self, site: &mut Site) {
        match &self.cgroup {
            Some(folder) => {
                let members = folder.join("cgroup.procs").display().to_string();
                site.restart_under(&["sh", "-c", r#"echo $$ > "$0" && exec "$@""#, &members]);
            }
            // A soft limit, so that the sandbox can set its own.
            None => site.restart_under(&["prlimit", &format!("--data={}:", self.bytes)]),
        }
    }
}

impl Drop for Cap {
    fn drop(&mut self) {
        if let Some(folder) = &self.cgroup {
            remove(folder);
        }
    }
}

/// With those that the server made inside it.
fn remove(cgroup: &Path) {
    let entries = fs::read_dir(cgroup).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_dir()).for_each(|inner| remove(&inner));
    fs::remove_dir(cgroup).ok();
}
