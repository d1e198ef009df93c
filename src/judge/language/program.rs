//! A compiled program, and one run of it.

use std::fs::File;
use std::io::{Read, Seek};
use std::time::Duration;

use super::declaration::Built;
use super::{Language, Shape, messages};
use crate::sandbox::{self, Ending, Launcher, Limits, Run, ScratchDir, Work};

/// Enough for a runtime's own threads.
const PROCESSES: u32 = 64;
const SCRATCH_BYTES: u64 = 16 << 20;
/// A function's prints are no part of its result, so they get more room than the result does.
const DEBUG_PRINT_BYTES: u64 = 64 << 20;

pub struct Program {
    pub(super) language: Language,
    pub(super) shape: Shape,
    pub(super) built: Built,
    pub(super) scratch: ScratchDir,
}

#[derive(Clone, Copy, Debug)]
pub struct RunLimits {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

#[derive(Debug)]
pub struct Execution {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub output: Vec<u8>,
    /// Bounded, and free of the host's paths.
    pub error_output: String,
}

impl Program {
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What to ask of the sandbox to run this program on any three streams.
    pub fn sandbox_run(&self, [stdin, stdout, stderr]: [File; 3], limits: RunLimits) -> Run {
        let mut command = (self.language.declaration().launch)(&self.built, limits.memory_bytes >> 20).into_iter();
        Run {
            program: command.next().unwrap_or_default().into(),
            args: command.map(Into::into).collect(),
            env: Vec::new(),
            readable: vec![self.built.folder.clone(), self.built.tool.home.clone()],
            work: Work::Scratch,
            stdin: stdin.into(),
            stdout: stdout.into(),
            stderr: stderr.into(),
            limits: Limits {
                cpu: limits.cpu,
                wall: limits.cpu * 2 + Duration::from_secs(1),
                memory_bytes: limits.memory_bytes,
                stack_bytes: limits.memory_bytes,
                processes: PROCESSES,
                output_bytes: match self.shape() {
                    Shape::Function => limits.output_bytes.max(DEBUG_PRINT_BYTES),
                    Shape::Program => limits.output_bytes,
                },
                scratch_bytes: SCRATCH_BYTES,
            },
        }
    }

    pub fn run(&self, launcher: &mut Launcher, stdin: File, limits: RunLimits) -> anyhow::Result<Execution> {
        let (mut stdout, stderr) = (sandbox::memory_file()?, sandbox::memory_file()?);
        let finished = launcher.run(self.sandbox_run([stdin, stdout.try_clone()?, stderr.try_clone()?], limits))?;
        let printed_too_much = stdout.metadata()?.len() > limits.output_bytes;
        let mut output = Vec::new();
        stdout.rewind()?;
        stdout.take(limits.output_bytes).read_to_end(&mut output)?;
        let error_output = messages::read_bounded(&stderr)?;
        let error_output = messages::tidy(&error_output, &[self.scratch.path(), &self.built.tool.home]);
        let out_of_memory = || self.language.declaration().out_of_memory.iter().any(|it| error_output.contains(it));
        let ending = match finished.ending {
            Ending::Exited(_) if printed_too_much => Ending::OutputLimit,
            Ending::Exited(1..) | Ending::Signalled(_) if out_of_memory() => Ending::MemoryLimit,
            ending => ending,
        };
        Ok(Execution { ending, cpu: finished.cpu, memory_bytes: finished.memory_bytes, output, error_output })
    }
}
