//! A compiled program, and one run of it.

use std::fs::File;
use std::io::{Read, Seek};
use std::time::Duration;

use super::declaration::Built;
use super::{Language, Shape, fingerprint, messages};
use crate::sandbox::{self, Ending, Launcher, Limits, Run, ScratchDir, WorkDir};

const PROCESSES: u32 = 64;
/// 500, and room for a runtime's own.
const THREADS: u32 = 600;
/// How Java and Python, and then Rust, report an error that ended one thread and left the others running.
const THREAD_DIED: [&str; 2] = ["Exception in thread ", " panicked at "];
const SCRATCH_BYTES: u64 = 16 << 20;
/// A function's prints are no part of its result, so they get more room than the result does.
const DEBUG_PRINT_BYTES: u64 = 64 << 20;

pub struct Program {
    /// None for a package's own `run` script.
    language: Option<Language>,
    shape: Shape,
    built: Built,
    scratch: ScratchDir,
    /// Of its folder, as it was built.
    outline: String,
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

impl Execution {
    pub fn lost_a_thread(&self) -> bool {
        tells_of_dead_thread(&self.error_output)
    }
}

fn tells_of_dead_thread(error_output: &str) -> bool {
    THREAD_DIED.iter().any(|sign| error_output.contains(sign))
}

impl Program {
    pub(super) fn new(
        language: Option<Language>,
        shape: Shape,
        built: Built,
        scratch: ScratchDir,
    ) -> std::io::Result<Self> {
        Ok(Self { outline: fingerprint::outline(&built.folder)?, language, shape, built, scratch })
    }

    /// False if something has removed or changed its files since it was built.
    pub fn is_intact(&self) -> bool {
        fingerprint::outline(&self.built.folder).is_ok_and(|outline| outline == self.outline)
    }

    pub fn language(&self) -> Option<Language> {
        self.language
    }

    fn sandbox_run(&self, [stdin, stdout, stderr]: [File; 3], limits: RunLimits) -> Run {
        let command = match self.language {
            Some(language) => (language.declaration().launch)(&self.built, limits.memory_bytes >> 20),
            // Through the shell, so that a script with no `#!` line runs too.
            None => ["/bin/sh", "-c", r#"exec "$0" "$@""#, &self.built.path("run")].map(String::from).into(),
        };
        let mut command = command.into_iter();
        Run {
            program: command.next().unwrap_or_default().into(),
            args: command.map(Into::into).collect(),
            readable: vec![self.built.folder.clone(), self.built.tool.home.clone()],
            work: WorkDir::Scratch,
            stdin: stdin.into(),
            stdout: stdout.into(),
            stderr: stderr.into(),
            limits: Limits {
                cpu: limits.cpu,
                wall: limits.cpu * 2 + Duration::from_secs(1),
                memory_bytes: limits.memory_bytes,
                stack_bytes: limits.memory_bytes,
                processes: PROCESSES,
                threads: THREADS,
                output_bytes: match self.shape {
                    Shape::Function => limits.output_bytes.max(DEBUG_PRINT_BYTES),
                    Shape::Program => limits.output_bytes,
                },
                scratch_bytes: SCRATCH_BYTES,
            },
            interaction: None,
        }
    }

    pub fn run(&self, launcher: &mut Launcher, stdin: File, limits: RunLimits) -> anyhow::Result<Execution> {
        let mut stdout = sandbox::memory_file()?;
        let mut execution = self.run_with(launcher, [stdin, stdout.try_clone()?], limits, |_| ())?;
        if matches!(execution.ending, Ending::Exited(_)) && stdout.metadata()?.len() > limits.output_bytes {
            execution.ending = Ending::OutputLimit;
        }
        stdout.rewind()?;
        stdout.take(limits.output_bytes).read_to_end(&mut execution.output)?;
        Ok(execution)
    }

    /// Runs on any standard input and output, so the execution holds no output. `adjust` may add arguments and files.
    pub fn run_with(
        &self,
        launcher: &mut Launcher,
        [stdin, stdout]: [File; 2],
        limits: RunLimits,
        adjust: impl FnOnce(&mut Run),
    ) -> anyhow::Result<Execution> {
        let stderr = sandbox::memory_file()?;
        let mut run = self.sandbox_run([stdin, stdout, stderr.try_clone()?], limits);
        adjust(&mut run);
        let finished = launcher.run(run)?;
        let error_output = messages::read_bounded(&stderr)?;
        let error_output = messages::tidy(&error_output, &[self.scratch.path(), &self.built.tool.home]);
        let signs = self.language.map_or(&[][..], |language| language.declaration().out_of_memory);
        let died = match finished.ending {
            Ending::Exited(1..) | Ending::Signalled(_) => true,
            Ending::Exited(_) | Ending::WallLimit => tells_of_dead_thread(&error_output),
            _ => false,
        };
        let out_of_memory = died && signs.iter().any(|sign| error_output.contains(sign));
        let ending = if out_of_memory { Ending::MemoryLimit } else { finished.ending };
        Ok(Execution {
            ending,
            cpu: finished.cpu,
            memory_bytes: finished.memory_bytes,
            output: Vec::new(),
            error_output,
        })
    }
}
