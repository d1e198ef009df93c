//! Keeps a run with many busy threads to one processor. The kernel shares processors out by thread, so such a run
//! would take nearly all of them from the other runs and the server. It loses nothing: its limit counts every thread.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::usage;

pub struct CpuPinning {
    processors: Vec<usize>,
    pinned_to: Option<CpuSet>,
}

impl CpuPinning {
    pub fn new() -> CpuPinning {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        CpuPinning { processors: (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)).collect(), pinned_to: None }
    }

    /// How many threads may want a processor at once, with room for a runtime's own. None once the run is pinned.
    pub fn most_runnable(&self) -> Option<usize> {
        (self.pinned_to.is_none() && self.processors.len() > 1).then_some(self.processors.len() + 2)
    }

    pub fn choose_processor(&mut self) {
        let mut one = CpuSet::new();
        one.set(self.processors[getrandom::u32().unwrap_or(0) as usize % self.processors.len()]);
        self.pinned_to = Some(one);
    }

    /// Call it at every check: a thread that was starting during the last one may have been missed.
    pub fn apply(&self, processes: impl Iterator<Item = i32>) {
        let Some(one) = &self.pinned_to else { return };
        let ids = processes.flat_map(usage::threads).filter_map(|thread| thread.file_name().to_str()?.parse().ok());
        for thread in ids.filter_map(Pid::from_raw) {
            // The thread may have ended.
            let _ = sched_setaffinity(Some(thread), one);
        }
    }
}
