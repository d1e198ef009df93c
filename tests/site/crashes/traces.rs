//! The processes and scratch folders that a server or a worker has made.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::wait_until;

pub(super) const LINGERING_NAME: &str = "lingering";

pub struct Traces {
    processes: Vec<Process>,
    scratch: PathBuf,
    folders: Vec<PathBuf>,
}

struct Process {
    id: u32,
    parent: u32,
    name: String,
    /// Tells it from a later process with the same id.
    started: String,
}

impl Process {
    /// None once it has ended.
    fn read(id: u32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        let process = Self { id, parent: fields[1].parse().ok()?, name: name.into(), started: fields[19].into() };
        (fields[0] != "Z").then_some(process)
    }
}

impl Traces {
    /// The descendants of process `owner`, and what is in `scratch`, a `TMPDIR` that it has to itself.
    pub fn of(owner: u32, scratch: &Path) -> Self {
        let ids = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let mut others: Vec<Process> = ids.filter_map(Process::read).collect();
        let mut processes = Vec::new();
        let mut parents = vec![owner];
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |process| process.parent == parent) {
                parents.push(child.id);
                processes.push(child);
            }
        }
        Self { processes, scratch: scratch.into(), folders: Vec::new() }.with_folders_now()
    }

    /// Adds the folders that were made between the first look and the owner's death.
    pub fn with_folders_now(mut self) -> Self {
        self.folders.extend(fs::read_dir(&self.scratch).unwrap().flatten().map(|entry| entry.path()));
        self
    }

    pub(super) fn include_a_lingering_program(&self) -> bool {
        !self.folders.is_empty() && self.processes.iter().any(|process| process.name == LINGERING_NAME)
    }

    /// Call once the owner has been killed and started again.
    pub fn assert_gone(&self) {
        for Process { id, name, started, .. } in &self.processes {
            let has_ended = || Process::read(*id).is_none_or(|now| now.started != *started);
            wait_until(&format!("process {id} ({name}) has ended"), has_ended);
        }
        let left: Vec<_> = self.folders.iter().filter(|folder| folder.exists()).collect();
        assert!(left.is_empty(), "the next start left {left:?}");
    }
}
