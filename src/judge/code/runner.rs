//! Runs one compiled program on input after input, and says what each ending means.

use std::fs::File;
use std::io::Seek;
use std::sync::Arc;
use std::time::Duration;

use crate::judge::{Note, Verdict};
use crate::language::{Execution, Language, Program, RunLimits};
use crate::problem::Spec;
use crate::sandbox::{Ending, InteractionHandle, Launcher, input_file};

/// A run may go this far past its time limit, to learn whether it was only just over.
const GRACE: f64 = 1.2;
/// Setting up a run takes about this long.
const SANDBOX_COST: Duration = Duration::from_millis(3);

pub fn limits(spec: &Spec, language: Option<Language>) -> RunLimits {
    let factor = language.filter(|_| spec.limits.scale_by_language).map_or(1, Language::time_factor);
    RunLimits {
        cpu: Duration::from_millis(spec.limits.time_ms) * factor,
        memory_bytes: spec.limits.memory_mib << 20,
        output_bytes: spec.limits.output_mib << 20,
    }
}

/// About how long a run takes on an idle machine.
pub fn cost(execution: &Execution) -> Duration {
    let slept = if execution.ending == Ending::WallLimit { Duration::from_millis(1_500) } else { Duration::ZERO };
    execution.cpu + slept + SANDBOX_COST
}

pub struct Runner {
    pub launcher: Launcher,
    pub program: Arc<Program>,
    pub limits: RunLimits,
}

impl Runner {
    pub fn run_for_verdict(&mut self, input: &File) -> anyhow::Result<Run> {
        let stop_at = self.limits.cpu.mul_f64(GRACE);
        let first = self.run(input, stop_at)?;
        if first.deserves_another() { self.run(input, stop_at) } else { Ok(first) }
    }

    /// One run, joined to an interactor by these pipes.
    pub fn run_connected(&mut self, pipes: [File; 2], handle: InteractionHandle) -> anyhow::Result<Run> {
        let limits = RunLimits { cpu: self.limits.cpu.mul_f64(GRACE), ..self.limits };
        let execution =
            self.program.run_with(&mut self.launcher, pipes, limits, |run| run.interaction = Some(handle))?;
        Ok(Run { execution, limits: self.limits, is_connected: true, is_wrong: false })
    }

    /// A run that decides no verdict. An error of the machine's is never passed off as the program's.
    pub fn probe(&mut self, input: &str, stop_at: Duration) -> anyhow::Result<Run> {
        let run = self.run(&input_file(input)?, stop_at)?;
        self.program.require_intact()?;
        Ok(run)
    }

    fn run(&mut self, input: &File, stop_at: Duration) -> anyhow::Result<Run> {
        let mut stdin = input.try_clone()?;
        stdin.rewind()?;
        let execution = self.program.run(&mut self.launcher, stdin, RunLimits { cpu: stop_at, ..self.limits })?;
        Ok(Run { execution, limits: self.limits, is_connected: false, is_wrong: false })
    }
}

pub struct Run {
    pub execution: Execution,
    limits: RunLimits,
    is_connected: bool,
    is_wrong: bool,
}

impl Run {
    /// A run that is just over the limit is tried again, since a busy machine makes the same work take longer.
    pub fn deserves_another(&self) -> bool {
        self.execution.ending == Ending::Exited(0) && self.execution.cpu > self.limits.cpu
    }

    /// Records whether the output was right. Only with a wrong one is a thread's uncaught error a fault.
    pub fn mark(&mut self, is_right: bool) -> Verdict {
        self.is_wrong = !is_right;
        self.fault().unwrap_or(if is_right { Verdict::Accepted } else { Verdict::WrongAnswer })
    }

    /// The verdict, if how the program ended settles it.
    pub fn fault(&self) -> Option<Verdict> {
        match self.execution.ending {
            Ending::MemoryLimit => Some(Verdict::MemoryLimit),
            Ending::OutputLimit | Ending::ScratchLimit => Some(Verdict::OutputLimit),
            Ending::CpuLimit | Ending::WallLimit => Some(Verdict::TimeLimit),
            _ if self.execution.cpu > self.limits.cpu => Some(Verdict::TimeLimit),
            Ending::Exited(0) => (self.is_wrong && self.execution.lost_a_thread()).then_some(Verdict::RuntimeError),
            Ending::Exited(_) | Ending::Signalled(_) | Ending::ProcessLimit => Some(Verdict::RuntimeError),
        }
    }

    /// Whether more runs could tell more of this failure than its note does.
    pub fn needs_explaining(&self) -> bool {
        match self.execution.ending {
            Ending::ScratchLimit | Ending::ProcessLimit => false,
            Ending::WallLimit => !self.was_idle(),
            Ending::Exited(_) | Ending::Signalled(_) | Ending::CpuLimit | Ending::MemoryLimit | Ending::OutputLimit => {
                true
            }
        }
    }

    /// What was wrong with how the program ended.
    pub fn note(&self) -> Option<Note> {
        let fault = self.fault()?;
        let out_of_time = Note::CpuLimit { limit_ms: self.limits.cpu.as_millis() as u64 };
        Some(match self.execution.ending {
            Ending::CpuLimit => out_of_time,
            Ending::Exited(_) | Ending::Signalled(_) | Ending::ProcessLimit if fault == Verdict::TimeLimit => {
                out_of_time
            }
            Ending::Exited(0) => Note::ThreadDied,
            Ending::Exited(status) => Note::ExitStatus { status },
            Ending::Signalled(signal) => Note::Signal { signal },
            Ending::WallLimit if self.is_connected => Note::AwaitedReply,
            Ending::WallLimit if self.was_idle() => Note::Idle,
            Ending::WallLimit => Note::WallLimit,
            Ending::MemoryLimit => Note::MemoryLimit { limit_mib: self.limits.memory_bytes >> 20 },
            Ending::OutputLimit => Note::OutputLimit { limit_mib: self.limits.output_bytes >> 20 },
            Ending::ScratchLimit => Note::ScratchLimit,
            Ending::ProcessLimit => Note::ProcessLimit,
        })
    }

    pub fn output(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.execution.output)
    }

    pub fn time_ms(&self) -> u64 {
        self.execution.cpu.as_millis() as u64
    }

    pub fn memory_kib(&self) -> u64 {
        self.execution.memory_bytes / 1024
    }

    fn was_idle(&self) -> bool {
        self.execution.cpu < self.limits.cpu / 4
    }
}

pub fn shortened(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
    }
}
