//! Compiles with a language's toolchain, in the sandbox.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::bundle::BundledFile;
use super::cache::{Entry, Settings};
use super::declaration::{Build, Built, Job, Tool};
use super::discovery::Discovery;
use super::preprocessor::compiled_tokens;
use super::tokens::clean;
use super::{Language, Program, Shape, messages, shape};
use crate::problem::signature::Signature;
use crate::problem::{self, MAX_COMPILATION_MEMORY_MIB};
use crate::sandbox::{self, Ending, Finished, Launcher, Limits, Run, Sandbox, ScratchDir, WorkDir};

/// For our own sources, whatever learners' compiles are held to.
pub(super) const OWN_BUILD: CompileLimits = CompileLimits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(360),
    memory_mib: MAX_COMPILATION_MEMORY_MIB,
};
/// The most that a build may write.
pub(super) const BUILD_BYTES: u64 = 256 << 20;

pub struct Toolchains {
    pub(super) sandbox: Sandbox,
    pub(super) cache: PathBuf,
    compile_time: Duration,
    pub(super) discoveries: [Discovery; Language::ALL.len()],
}

pub struct Toolchain {
    pub version: String,
    pub(super) language: Language,
    pub(super) tool: Tool,
    pub(super) entry: Entry,
    /// Whether to build its speed cache at its first use.
    pub(super) wants_speed: AtomicBool,
}

#[derive(Clone, Copy)]
pub(super) struct CompileLimits {
    cpu: Duration,
    wall: Duration,
    memory_mib: u64,
}

pub struct Compiled {
    /// `None` when the source is at fault.
    pub program: Option<Program>,
    pub messages: String,
}

impl Toolchains {
    pub fn new(sandbox: Sandbox, settings: &Settings) -> Self {
        let compile_time = Duration::from_secs(settings.compile_seconds);
        Self { sandbox, cache: settings.cache_dir(), compile_time, discoveries: Default::default() }
    }

    /// An error is a fault of ours; the learner's comes back as no program.
    pub fn compile(
        &self,
        launcher: &mut Launcher,
        language: Language,
        source: &str,
        signature: Option<&Signature>,
        asked: &problem::Limits,
    ) -> anyhow::Result<Compiled> {
        let toolchain = self.status(language)?;
        let limits = CompileLimits {
            cpu: asked.compilation_seconds.map_or(Duration::MAX, Duration::from_secs).min(self.compile_time),
            wall: self.compile_time * 3,
            memory_mib: asked.compilation_memory_mib.unwrap_or(u64::MAX).min(MAX_COMPILATION_MEMORY_MIB),
        };
        let source = clean(source, language.declaration().syntax);
        self.compile_fairly(launcher, &toolchain, |launcher| {
            self.compile_with(launcher, &toolchain, &source, &[], signature, limits)
        })
    }

    /// `others` are the rest of a program that has several files.
    pub(super) fn compile_with(
        &self,
        launcher: &mut Launcher,
        toolchain: &Toolchain,
        source: &str,
        others: &[BundledFile],
        signature: Option<&Signature>,
        limits: CompileLimits,
    ) -> anyhow::Result<Compiled> {
        let Toolchain { language, tool, .. } = toolchain;
        let declaration = language.declaration();
        let tokens = compiled_tokens(source, declaration.syntax);
        let function = match shape::classify(declaration, &tokens, signature) {
            Ok(function) => function,
            // The entry point may be in a header.
            Err(_) if !others.is_empty() => None,
            Err(messages) => return Ok(Compiled { program: None, messages }),
        };
        let speed_cache = toolchain.entry.speed_cache();
        let job = Job {
            tool,
            source,
            tokens: &tokens,
            function: function.as_ref(),
            speed_cache: speed_cache.as_deref(),
            has_other_files: !others.is_empty(),
        };
        let mut build = match (declaration.build)(&job) {
            Ok(build) => build,
            Err(messages) => return Ok(Compiled { program: None, messages }),
        };
        if declaration.compiles_each_file {
            let names = others.iter().map(|(name, _)| name).filter(|name| Language::of_file(name) == Some(*language));
            build.command.extend(names.map(|name| format!("./{name}")));
        }
        let (scratch, ending, said) = self.build_with_retries(launcher, toolchain, &build, others, limits)?;
        let mut messages = messages::without_inserted(&said, &build.inserted);
        messages.extend(why_stopped(ending, limits));
        let shape = if function.is_some() { Shape::Function } else { Shape::Program };
        let built = Built { tool: tool.clone(), folder: work_folder(&scratch), entry: build.entry };
        let program =
            (ending == Ending::Exited(0)).then(|| Program::new(Some(*language), shape, built, scratch)).transpose()?;
        Ok(Compiled { program, messages })
    }

    /// All the tries share the processor time. If none works, the messages are of the one that came nearest.
    fn build_with_retries(
        &self,
        launcher: &mut Launcher,
        toolchain: &Toolchain,
        build: &Build,
        others: &[BundledFile],
        mut limits: CompileLimits,
    ) -> anyhow::Result<(ScratchDir, Ending, String)> {
        let (scratch, first, mut nearest) = self.build(launcher, Some(toolchain), build, others, limits)?;
        limits.cpu = limits.cpu.saturating_sub(first.cpu);
        for arguments in build.retries.iter().filter(|_| matches!(first.ending, Ending::Exited(1..))) {
            if limits.cpu.is_zero() {
                break;
            }
            let mut retry = build.clone();
            retry.command.extend(arguments.split(' ').map(String::from));
            let (scratch, finished, said) = self.build(launcher, Some(toolchain), &retry, others, limits)?;
            if finished.ending == Ending::Exited(0) {
                return Ok((scratch, finished.ending, said));
            }
            if messages::has_fewer_errors(&said, &nearest) {
                nearest = said;
            }
            limits.cpu = limits.cpu.saturating_sub(finished.cpu);
        }
        Ok((scratch, first.ending, nearest))
    }

    /// Gives the folder, how the command ended and what it said.
    pub(super) fn build(
        &self,
        launcher: &mut Launcher,
        toolchain: Option<&Toolchain>,
        build: &Build,
        others: &[BundledFile],
        limits: CompileLimits,
    ) -> anyhow::Result<(ScratchDir, Finished, String)> {
        let scratch = self.sandbox.scratch_dir()?;
        let folder = work_folder(&scratch);
        fs::create_dir(&folder)?;
        let ours = build.files.iter().map(|(name, text)| (name, text.as_bytes()));
        for (name, bytes) in others.iter().map(|(name, bytes)| (name, bytes.as_slice())).chain(ours) {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(&path, bytes)?;
            // A run cannot change a file's mode, and a build script may start any of its neighbours.
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        let home = toolchain.map(|toolchain| toolchain.tool.home.clone());
        let said = sandbox::memory_file()?;
        let finished = launcher.run(Run {
            program: PathBuf::from(&build.command[0]),
            args: build.command[1..].iter().map(Into::into).collect(),
            readable: home
                .clone()
                .into_iter()
                .chain(toolchain.and_then(|toolchain| toolchain.entry.speed_cache()))
                .collect(),
            work: WorkDir::Folder(folder),
            stdin: sandbox::memory_file()?.into(),
            stdout: said.try_clone()?.into(),
            stderr: said.try_clone()?.into(),
            limits: Limits {
                cpu: limits.cpu,
                wall: limits.wall,
                memory_bytes: limits.memory_mib << 20,
                stack_bytes: 64 << 20,
                processes: 256,
                threads: 256,
                output_bytes: 16 << 20,
                scratch_bytes: BUILD_BYTES,
            },
            interaction: None,
        })?;
        let is_there = |(name, _): &(String, String)| work_folder(&scratch).join(name).exists();
        anyhow::ensure!(build.files.iter().all(is_there), "a source in TMPDIR was removed while it was compiled");
        let hidden: Vec<&Path> = [scratch.path(), &self.cache].into_iter().chain(home.as_deref()).collect();
        let said = messages::tidy(&messages::read_bounded(&said)?, &hidden);
        Ok((scratch, finished, said))
    }
}

pub(super) fn work_folder(scratch: &ScratchDir) -> PathBuf {
    scratch.path().join("build")
}

pub(super) fn why_stopped(ending: Ending, limits: CompileLimits) -> Option<String> {
    let reason = match ending {
        Ending::Exited(_) => return None,
        Ending::Signalled(signal) => format!("it crashed with signal {signal}"),
        Ending::CpuLimit | Ending::WallLimit => format!("it passed its time limit of {} s", limits.cpu.as_secs()),
        Ending::MemoryLimit => format!("it passed its memory limit of {} MiB", limits.memory_mib),
        Ending::OutputLimit | Ending::ScratchLimit => "it wrote too much".to_owned(),
        Ending::ProcessLimit => "it started too many processes".to_owned(),
    };
    Some(format!("The compiler was stopped: {reason}.\n"))
}
