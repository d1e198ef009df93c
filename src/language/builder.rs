//! Runs a compiler, or any other step of a build, in the sandbox.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::ensure;

use super::cache::CacheEntry;
use super::driver::Build;
use super::id::Language;
use super::program::{Program, Start, build_folder};
use super::tool::Tool;
use super::toolchain::Profile;
use super::{messages, shape};
use crate::db::{FULL_BELOW_BYTES, free_bytes};
use crate::problem::MAX_COMPILATION_MEMORY_MIB;
use crate::problem::signature::Signature;
use crate::sandbox::{self, Ending, Finished, Launcher, Limits, Run, ScratchDir, WorkDir};

/// For our own sources, whatever learners' compiles are held to.
pub const OWN_BUILD: Limits = Limits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(360),
    memory_bytes: MAX_COMPILATION_MEMORY_MIB << 20,
    stack_bytes: 64 << 20,
    processes: 256,
    threads: 256,
    output_bytes: 16 << 20,
    scratch_bytes: 256 << 20,
    shadow_bytes: 0,
};
const MAX_LOG_BYTES: u64 = 8 << 20;
/// A linker that maps its output dies of a bus error.
const SIGNS_OF_A_FULL_DISK: [&str; 4] = ["No space left on device", "Disk quota exceeded", "Bus error", "signal 7"];

/// A path within a program, and the file's bytes.
pub type BundledFile = (String, Vec<u8>);

/// A language's tool on this machine.
pub struct Installation {
    pub version: String,
    pub(super) language: Language,
    pub(super) tool: Tool,
    pub(super) profile: Profile,
    pub(super) cache: CacheEntry,
    /// Whether to build its speed cache at its first use.
    pub(super) wants_speed_cache: AtomicBool,
}

pub struct Compiled {
    /// `None` when the source is at fault.
    pub program: Option<Arc<Program>>,
    pub messages: String,
}

/// What one step of a build left.
pub struct StepResult {
    pub scratch: ScratchDir,
    pub finished: Finished,
    pub said: String,
    /// All that it wrote, of which `said` is the part that is fit to show.
    pub log: File,
}

impl StepResult {
    /// The lines of this file that a compiler refused, counted from 0.
    pub fn lines_at_fault(&self, file: &str) -> std::io::Result<Vec<usize>> {
        let mut log = Vec::new();
        (&self.log).rewind()?;
        (&self.log).take(MAX_LOG_BYTES).read_to_end(&mut log)?;
        let log = String::from_utf8_lossy(&log);
        let is_fault = |line: &&str| [" error: ", " sorry, ", "required from here"].iter().any(|it| line.contains(it));
        let start = format!("{file}:");
        let number = |line: &str| line.split_once(&start)?.1.split(':').next()?.parse::<usize>().ok()?.checked_sub(1);
        Ok(log.lines().filter(is_fault).filter_map(number).collect())
    }
}

pub struct Builder<'a> {
    pub cache: &'a Path,
    pub launcher: &'a mut Launcher,
    pub limits: Limits,
    /// The files that come with the source, in a program that has several.
    pub others: &'a [BundledFile],
}

impl Builder<'_> {
    pub fn compile(
        &mut self,
        installation: &Installation,
        source: &str,
        signature: Option<&Signature>,
    ) -> anyhow::Result<Compiled> {
        let Installation { language, tool, .. } = installation;
        let build = match language.toolchain().build_of(tool, source, signature, !self.others.is_empty()) {
            Ok(build) => build,
            Err(messages) => return Ok(Compiled { program: None, messages }),
        };
        let Compiled { program, mut messages } = self.build(installation, build)?;
        if let Some(signature) = signature.filter(|_| !language.takes_functions())
            && (program.is_none() || shape::names(signature).iter().any(|name| source.contains(name)))
        {
            let name = &signature.name;
            messages += &format!("{} takes only whole programs: the judge does not call `{name}`.\n", language.label());
        }
        Ok(Compiled { program, messages })
    }

    pub fn build(&mut self, installation: &Installation, build: Build) -> anyhow::Result<Compiled> {
        let StepResult { scratch, finished, said, .. } = self.run_with_retries(installation, &build)?;
        let is_built = finished.ending == Ending::Exited(0);
        let mut messages = messages::without_inserted(&said, &build.inserted);
        messages.extend(why_stopped(finished.ending, self.limits));
        let start = Start::of(installation, build);
        Ok(Compiled { program: is_built.then(|| Program::new(Some(start), scratch)).transpose()?, messages })
    }

    /// All the tries share the processor time. If none works, the messages are of the one that came nearest.
    fn run_with_retries(&mut self, installation: &Installation, build: &Build) -> anyhow::Result<StepResult> {
        let inputs = build.inputs.as_ref().unwrap_or(&build.name);
        let mut builder = Builder { launcher: self.launcher, ..*self };
        let mut first = builder.run_compiler(installation, build, inputs)?;
        for arguments in build.retries {
            if builder.limits.cpu.is_zero() || !matches!(first.finished.ending, Ending::Exited(1..)) {
                return Ok(first);
            }
            let retry = builder.run_compiler(installation, build, &format!("{inputs} {arguments}"))?;
            if retry.finished.ending == Ending::Exited(0) {
                return Ok(retry);
            }
            if messages::has_fewer_errors(&retry.said, &first.said) {
                first.said = retry.said;
            }
        }
        if let Some(inputs) = build.check_alone.filter(|_| !builder.limits.cpu.is_zero()) {
            let alone = builder.run_compiler(installation, build, inputs)?;
            if matches!(alone.finished.ending, Ending::Exited(1..)) {
                first.said = alone.said;
            }
        }
        Ok(first)
    }

    /// Takes the processor time that it used off the limit.
    pub fn run_compiler(
        &mut self,
        installation: &Installation,
        build: &Build,
        inputs: &str,
    ) -> anyhow::Result<StepResult> {
        let Installation { language, tool, profile, cache, .. } = installation;
        let mut command = language.toolchain().compile_command(tool, *profile, inputs, cache.speed_cache().as_deref());
        if language.toolchain().compiles_each_file {
            let others = self.others.iter().filter(|(name, _)| Language::of_file(name) == Some(*language));
            command.extend(others.map(|(name, _)| format!("./{name}")));
        }
        let mut files = vec![(build.name.as_str(), build.text.as_str())];
        files.extend(build.files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let step = self.run(Some(installation), &command, &files)?;
        self.limits.cpu = self.limits.cpu.saturating_sub(step.finished.cpu);
        Ok(step)
    }

    /// Runs `command` in a new folder that holds `files` and the others.
    pub fn run(
        &mut self,
        installation: Option<&Installation>,
        command: &[String],
        files: &[(&str, &str)],
    ) -> anyhow::Result<StepResult> {
        let scratch = ScratchDir::new()?;
        let folder = build_folder(&scratch);
        fs::create_dir(&folder)?;
        let ours = files.iter().map(|(name, text)| (*name, text.as_bytes()));
        for (name, bytes) in self.others.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).chain(ours) {
            write_file(&folder.join(name), bytes)?;
        }
        let home = installation.map(|it| it.tool.home.as_path());
        let readable = home.map(PathBuf::from).into_iter().chain(installation.and_then(|it| it.cache.speed_cache()));
        let log = sandbox::memory_file()?;
        let run = Run::new(command, [sandbox::memory_file()?, log.try_clone()?, log.try_clone()?], self.limits);
        let run = Run { readable: readable.collect(), work: WorkDir::Folder(folder.clone()), ..run };
        let finished = self.launcher.run(run)?;
        let is_whole = files.iter().all(|(name, _)| folder.join(name).exists());
        ensure!(is_whole, "a source in TMPDIR was removed while it was compiled");
        let hidden: Vec<&Path> = [scratch.path(), self.cache].into_iter().chain(home).collect();
        let said = messages::tidy(&messages::read_bounded(&log)?, &hidden);
        Ok(StepResult { scratch, finished, said, log })
    }
}

pub fn write_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, bytes)?;
    // A run cannot change a file's mode, and a build script may start any of its neighbours.
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

pub fn why_stopped(ending: Ending, limits: Limits) -> Option<String> {
    let reason = match ending {
        Ending::Exited(_) => return None,
        Ending::Signalled(signal) => format!("it crashed with signal {signal}"),
        Ending::CpuLimit | Ending::WallLimit => format!("it passed its time limit of {} s", limits.cpu.as_secs()),
        Ending::MemoryLimit => format!("it passed its memory limit of {} MiB", limits.memory_bytes >> 20),
        Ending::OutputLimit | Ending::ScratchLimit => "it wrote too much".to_owned(),
        Ending::ProcessLimit => "it started too many processes".to_owned(),
    };
    Some(format!("The compiler was stopped: {reason}.\n"))
}

/// Fails if a build that `said` this may have failed for want of room. A source can make a compiler say anything, so
/// the words alone prove nothing.
pub fn require_room(said: &str) -> anyhow::Result<()> {
    let folder = std::env::temp_dir();
    let needed = if complains_of_room(said) { OWN_BUILD.scratch_bytes } else { FULL_BELOW_BYTES };
    ensure!(
        free_bytes(&folder).is_none_or(|free| free >= needed),
        "TMPDIR ({}) is too full to compile in. Make room there",
        folder.display()
    );
    Ok(())
}

pub fn complains_of_room(said: &str) -> bool {
    SIGNS_OF_A_FULL_DISK.iter().any(|sign| said.contains(sign))
}
