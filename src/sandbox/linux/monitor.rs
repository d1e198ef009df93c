//! Holds a started run to its limits, ends it, and decides how it ended.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::ensure;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, PidfdFlags, Signal};

use super::activity::{Activity, State, Threads};
use super::cgroup::{Cgroup, Counters, PidsLimitHits};
use super::clock::{self, Clock, Interval};
use super::interaction::{Peer, PeerAction};
use super::pinning::CpuPinning;
use super::scratch;
use super::shortage::{self, Disk, OomKills};
use super::usage::{self, Usage};
use crate::sandbox::{Ending, Finished, Limits};

/// What an interactor gets of its own time once its verdict can no longer matter.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

/// What a monitor needs that must be made before the run starts.
pub struct RunContext<'a> {
    pub limits: &'a Limits,
    pub work: &'a Path,
    pub cgroup: Option<&'a Cgroup>,
    pub disk: Disk<'a>,
    /// With the count before the run, where no cgroup counts the run's own.
    pub oom_kills: Option<(&'a OomKills, Option<u64>)>,
    pub pids_limit_hits: &'a PidsLimitHits,
    pub peer: Option<Peer>,
}

pub struct Monitor<'a> {
    /// The first process, whose id also names the run's process group.
    leader: Pid,
    context: RunContext<'a>,
    /// Standard input, output and error, where they are files.
    streams: [Option<File>; 3],
    clock: Clock,
    wall: Duration,
    threads: Threads,
    pinning: CpuPinning,
    /// Each live process's own processor time at the last check.
    processes: HashMap<i32, Duration>,
    /// All the time that processes were seen to use. The kernel's totals leave out a child that nobody waits for.
    seen_cpu: Duration,
    most_processes: u64,
    most_threads: u64,
    counters: Counters,
    cpu: Duration,
    memory_bytes: u64,
}

impl<'a> Monitor<'a> {
    pub fn new(leader: Pid, streams: [File; 3], context: RunContext<'a>) -> Self {
        Monitor {
            leader,
            // Keeping a pipe open would hide the program's closing it from the other end.
            streams: streams.map(|stream| stream.metadata().is_ok_and(|file| file.is_file()).then_some(stream)),
            clock: Clock::new(context.limits.wall),
            wall: context.limits.wall,
            context,
            threads: Threads::default(),
            pinning: CpuPinning::new(),
            processes: HashMap::new(),
            seen_cpu: Duration::ZERO,
            most_processes: 0,
            most_threads: 0,
            counters: Counters::default(),
            cpu: Duration::ZERO,
            memory_bytes: 0,
        }
    }

    /// Leaves no process of the run behind, whatever it returns.
    pub fn until_finished(mut self, server: &UnixStream) -> anyhow::Result<Finished> {
        let stopped = self.until_exit_or_limit(server);
        // The leader is not reaped yet, so the group's id cannot have passed to anyone else.
        let _ = process::kill_process_group(self.leader, Signal::KILL);
        let (status, totals) = usage::reap_all(self.leader);
        let status = ExitStatus::from_raw(status);
        let ending = stopped?.or(self.passed_limit(&totals)?).unwrap_or(match status.signal() {
            // Output past its limit has been ruled out, so the file that grew too large was a scratch file.
            Some(libc::SIGXFSZ) => Ending::ScratchLimit,
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(status.code().unwrap_or_default()),
        });
        self.rule_out_shortages(ending)?;
        Ok(Finished { ending, cpu: self.cpu, memory_bytes: self.memory_bytes })
    }

    fn until_exit_or_limit(&mut self, server: &UnixStream) -> anyhow::Result<Option<Ending>> {
        let exit = process::pidfd_open(self.leader, PidfdFlags::empty())?;
        let mut last_check = Instant::now();
        loop {
            let pause = self.pause();
            let mut events = [PollFd::new(&exit, PollFlags::IN), PollFd::new(server, PollFlags::IN)];
            rustix::io::retry_on_intr(|| poll(&mut events, Some(&pause)))?;
            ensure!(events[1].revents().is_empty(), "the server has gone");
            if !events[0].revents().is_empty() {
                return Ok(None);
            }
            let length = last_check.elapsed();
            last_check += length;
            let cpu_before = self.cpu;
            let usage = usage::sample(self.leader, self.context.limits.processes)?;
            let lost_a_process = self.follow_processes(&usage);
            if let Some(ending) = self.passed_limit(&usage)? {
                return Ok(Some(ending));
            }
            if let Some(ending) = self.advance_clock(length, self.cpu - cpu_before, lost_a_process)? {
                return Ok(Some(ending));
            }
        }
    }

    /// 10 ms on average, and uneven so that a program cannot time its work by it. Many threads take longer to read.
    fn pause(&self) -> Timespec {
        let microseconds = 5_000 + getrandom::u64().unwrap_or(5_000) % 10_000 + 20 * self.most_threads;
        Timespec { tv_sec: 0, tv_nsec: (microseconds.min(100_000) * 1000) as _ }
    }

    /// Says whether a process has gone since the last check.
    fn follow_processes(&mut self, usage: &Usage) -> bool {
        let mut earlier = std::mem::replace(&mut self.processes, usage.own_cpu.clone());
        for (id, cpu) in &self.processes {
            self.seen_cpu += cpu.saturating_sub(earlier.remove(id).unwrap_or_default());
        }
        !earlier.is_empty()
    }

    fn activity(&mut self, length: Duration, used: Duration) -> Activity {
        let most_runnable = self.pinning.most_runnable().filter(|&most| self.most_threads > most as u64);
        // A run that has had most of a processor has not been kept waiting, so its threads need no reading.
        let activity = if used >= length * 3 / 4 && most_runnable.is_none() {
            Some(Activity::working(length))
        } else {
            self.threads.observe(self.processes.keys().copied(), length, self.context.peer.is_some(), most_runnable)
        };
        if activity.is_none() {
            self.pinning.choose_processor();
        }
        self.pinning.apply(self.processes.keys().copied());
        activity.unwrap_or(Activity::working(length))
    }

    fn advance_clock(&mut self, length: Duration, used: Duration, lost_one: bool) -> anyhow::Result<Option<Ending>> {
        let activity = self.activity(length, used);
        // Without a cgroup, a process may take the time of its last interval with it. Then only the clock bounds
        // that time, and the others may have been waiting for that very process.
        let may_hide_time = lost_one && self.context.cgroup.is_none();
        let runnable = if may_hide_time { Duration::ZERO } else { activity.runnable };
        let mut interval =
            Interval { length, runnable, waiting_for_peer: Duration::ZERO, on_disk: activity.state == State::OnDisk };
        let peer = self.context.peer.as_mut();
        let action = peer.map_or(Ok(PeerAction::Continue), |peer| peer.compare(&activity, &mut interval))?;
        self.clock.add(interval);

        let counted = self.clock.counted(self.cpu);
        match action {
            PeerAction::Continue => {}
            PeerAction::WrapUp => self.wall = self.wall.min(counted + GRACE_PERIOD),
            PeerAction::Stop => return Ok(Some(Ending::Signalled(libc::SIGKILL))),
            PeerAction::Deadlock => return Ok(Some(Ending::WallLimit)),
        }
        if counted > self.wall {
            return Ok(Some(Ending::WallLimit));
        }
        ensure!(
            !self.clock.is_past_ceiling(),
            "the machine is too busy: in {} s a run got only {} ms of processor time",
            clock::ceiling(self.context.limits.wall).as_secs(),
            self.cpu.as_millis()
        );
        Ok(None)
    }

    /// Records `usage`, and names the limit that has been passed. A cause comes before what it may lead to: many
    /// processes or much output also take memory, and all of them take time.
    fn passed_limit(&mut self, usage: &Usage) -> anyhow::Result<Option<Ending>> {
        let limits = self.context.limits;
        self.counters = match self.context.cgroup {
            Some(cgroup) => cgroup.counters()?,
            None => Counters { cpu: usage.cpu.max(self.seen_cpu), ..Counters::default() },
        };
        self.cpu = self.cpu.max(self.counters.cpu);
        self.memory_bytes = self.memory_bytes.max(usage.memory_bytes);
        self.most_processes = self.most_processes.max(usage.processes);
        self.most_threads = self.most_threads.max(usage.threads);
        self.context.disk.sample()?;

        let streams = self.streams.each_ref().map(|stream| stream.as_ref().and_then(|file| file.metadata().ok()));
        let output_bytes = streams[1..].iter().flatten().map(|file| file.len()).max().unwrap_or(0);
        let is_stream = |id: &(u64, u64)| streams.iter().flatten().any(|file| (file.dev(), file.ino()) == *id);
        let unlinked = usage.unlinked_files.iter().filter(|(id, _)| !is_stream(id)).map(|(_, bytes)| *bytes);
        let scratch_bytes = unlinked.fold(scratch::size(self.context.work, limits.scratch_bytes), u64::saturating_add);

        let checks = [
            (self.counters.refused_a_process || self.had_too_many_tasks(), Ending::ProcessLimit),
            (output_bytes > limits.output_bytes, Ending::OutputLimit),
            (scratch_bytes > limits.scratch_bytes, Ending::ScratchLimit),
            (self.counters.out_of_memory || self.memory_bytes > limits.memory_bytes, Ending::MemoryLimit),
            (self.cpu > limits.cpu, Ending::CpuLimit),
        ];
        Ok(checks.into_iter().find_map(|(passed, ending)| passed.then_some(ending)))
    }

    fn had_too_many_tasks(&self) -> bool {
        let limits = self.context.limits;
        self.most_processes > u64::from(limits.processes) || self.most_threads > u64::from(limits.threads)
    }

    /// Fails if the ending may be the machine's doing.
    fn rule_out_shortages(&self, ending: Ending) -> anyhow::Result<()> {
        let limits = self.context.limits;
        let failed = shortage::is_failure(ending);
        let killed_for_memory = match self.context.oom_kills {
            // The victim was the leader, or else a child such as a compiler's.
            Some((kills, before)) => {
                let had_a_victim = ending == Ending::Signalled(libc::SIGKILL) || failed && self.most_processes > 1;
                had_a_victim && kills.count() > before
            }
            None => self.counters.killed_for_memory && !self.counters.out_of_memory && ending != Ending::MemoryLimit,
        };
        ensure!(!killed_for_memory, "the machine ran out of memory, and killed a run that was within its limit");
        self.context.disk.check(ending)?;
        let was_refused = self.counters.refused_a_process || failed && self.context.pids_limit_hits.have_risen();
        if was_refused && !self.had_too_many_tasks() {
            // The refusal may have come from a cgroup above the run's, and after any number of threads.
            shortage::check_threads_and_files(limits.threads.into(), limits)?;
        } else if failed {
            shortage::check_threads_and_files(self.most_threads, limits)?;
        }
        Ok(())
    }
}
