//! A compiled program, and one run of it.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use super::builder::Installation;
use super::driver::Build;
use super::id::Language;
use super::tool::Tool;
use super::toolchain::Toolchain;
use super::{fingerprint, messages};
use crate::sandbox::{self, Ending, Finished, Launcher, Limits, Run, ScratchDir};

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
    start: Option<Start>,
    scratch: ScratchDir,
    /// Of its folder, as it was built.
    outline: String,
}

/// How a program in one of our languages is started.
pub(super) struct Start {
    pub language: Language,
    pub tool: Tool,
    pub entry: String,
    pub is_function: bool,
    /// The name under which the source was compiled.
    pub source_name: String,
}

impl Start {
    pub fn of(installation: &Installation, build: Build) -> Self {
        let Build { name: source_name, entry, is_function, .. } = build;
        Self { language: installation.language, tool: installation.tool.clone(), entry, is_function, source_name }
    }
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
        THREAD_DIED.iter().any(|sign| self.error_output.contains(sign))
    }
}

pub(super) fn build_folder(scratch: &ScratchDir) -> PathBuf {
    scratch.path().join("build")
}

impl Program {
    pub(super) fn new(start: Option<Start>, scratch: ScratchDir) -> std::io::Result<Arc<Self>> {
        Ok(Arc::new(Self { outline: fingerprint::outline(&build_folder(&scratch))?, start, scratch }))
    }

    /// False if something has removed or changed its files since it was built.
    pub fn is_intact(&self) -> bool {
        fingerprint::outline(&build_folder(&self.scratch)).is_ok_and(|outline| outline == self.outline)
    }

    /// A program that has lost its files fails through no fault of its own.
    pub fn require_intact(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.is_intact(), "a program's files in TMPDIR were removed or changed while it was judged");
        Ok(())
    }

    pub fn language(&self) -> Option<Language> {
        self.start.as_ref().map(|start| start.language)
    }

    pub(super) fn folder(&self) -> PathBuf {
        build_folder(&self.scratch)
    }

    pub(super) fn start(&self) -> Option<&Start> {
        self.start.as_ref()
    }

    fn command(&self, start: &Start, template: &str, memory_bytes: u64) -> Vec<String> {
        Toolchain::run_command(template, &start.tool, &build_folder(&self.scratch), &start.entry, memory_bytes >> 20)
    }

    /// What it wrote, without the host's paths.
    pub(super) fn tidy(&self, text: &str) -> String {
        let home = self.start.as_ref().map_or(self.scratch.path(), |start| &start.tool.home);
        messages::tidy(text, &[self.scratch.path(), home])
    }

    fn sandbox_run(&self, streams: [File; 3], limits: RunLimits) -> Run {
        let RunLimits { cpu, memory_bytes, output_bytes } = limits;
        let folder = build_folder(&self.scratch);
        let command = match &self.start {
            Some(it) => self.command(it, it.language.toolchain().run, memory_bytes),
            // Through the shell, so that a script with no `#!` line runs too.
            None => {
                ["/bin/sh", "-c", r#"exec "$0" "$@""#, &folder.join("run").to_string_lossy()].map(String::from).into()
            }
        };
        let is_function = self.start.as_ref().is_some_and(|start| start.is_function);
        let limits = Limits {
            cpu,
            wall: cpu * 2 + Duration::from_secs(1),
            memory_bytes,
            stack_bytes: memory_bytes,
            processes: PROCESSES,
            threads: THREADS,
            output_bytes: if is_function { output_bytes.max(DEBUG_PRINT_BYTES) } else { output_bytes },
            scratch_bytes: SCRATCH_BYTES,
            shadow_bytes: 0,
        };
        let readable = [folder].into_iter().chain(self.start.iter().map(|start| start.tool.home.clone())).collect();
        Run { readable, ..Run::new(&command, streams, limits) }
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

    /// Runs with `template` in place of its toolchain's command.
    pub(super) fn run_as(
        &self,
        launcher: &mut Launcher,
        template: &str,
        streams: [File; 2],
        limits: RunLimits,
        adjust: impl FnOnce(&mut Run),
    ) -> anyhow::Result<Execution> {
        let start = self.start().context("a package's script has no command to replace")?;
        let command = self.command(start, template, limits.memory_bytes);
        let execution = self.run_with(launcher, streams, limits, |run| {
            run.program = command[0].clone().into();
            run.args = command[1..].iter().map(Into::into).collect();
            adjust(run);
        })?;
        self.require_intact()?;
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
        let Finished { ending, cpu, memory_bytes } = launcher.run(run)?;
        let error_output = self.tidy(&messages::read_bounded(&stderr)?);
        let mut execution = Execution { ending, cpu, memory_bytes, output: Vec::new(), error_output };
        let signs = self.language().map_or(&[][..], |language| language.toolchain().out_of_memory);
        let died = match ending {
            Ending::Exited(1..) | Ending::Signalled(_) => true,
            Ending::Exited(_) | Ending::WallLimit => execution.lost_a_thread(),
            _ => false,
        };
        if died && signs.iter().any(|sign| execution.error_output.contains(sign)) {
            execution.ending = Ending::MemoryLimit;
        }
        Ok(execution)
    }
}
