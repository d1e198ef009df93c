//! Runs a compiler, or any other step of a build, in the sandbox.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::ensure;

use super::cache::CacheEntry;
use super::driver::{Build, Source};
use super::id::Language;
use super::preprocessor::compiled_tokens;
use super::program::{Program, Start, build_folder};
use super::tool::Tool;
use super::{messages, shape};
use crate::db::{FULL_BELOW_BYTES, free_bytes};
use crate::problem::MAX_COMPILATION_MEMORY_MIB;
use crate::problem::signature::Signature;
use crate::sandbox::{self, Ending, Finished, Launcher, Limits, Run, ScratchDir, WorkDir};

/// For our own sources, whatever learners' compiles are held to.
pub const OWN_BUILD: CompileLimits = CompileLimits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(360),
    memory_mib: MAX_COMPILATION_MEMORY_MIB,
};
/// The most that a build may write.
const BUILD_BYTES: u64 = 256 << 20;
/// A linker that maps its output dies of a bus error.
const SIGNS_OF_A_FULL_DISK: [&str; 4] = ["No space left on device", "Disk quota exceeded", "Bus error", "signal 7"];

/// A path within a program, and the file's bytes.
pub type BundledFile = (String, Vec<u8>);

/// A language's tool on this machine.
pub struct Installation {
    pub version: String,
    pub(super) language: Language,
    pub(super) tool: Tool,
    pub(super) cache: CacheEntry,
    /// Whether to build its speed cache at its first use.
    pub(super) wants_speed_cache: AtomicBool,
}

#[derive(Clone, Copy)]
pub struct CompileLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_mib: u64,
}

pub struct Compiled {
    /// `None` when the source is at fault.
    pub program: Option<Program>,
    pub messages: String,
}

/// What one step of a build left.
pub struct StepResult {
    pub scratch: ScratchDir,
    pub finished: Finished,
    pub said: String,
}

pub struct Builder<'a> {
    pub cache: &'a Path,
    pub launcher: &'a mut Launcher,
    pub limits: CompileLimits,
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
        let Installation { language, tool, cache, .. } = installation;
        let toolchain = language.toolchain();
        let mut build = Build { name: toolchain.source_name.into(), text: source.into(), ..Build::default() };
        let is_function = match self.wrap(installation, source, signature, &mut build) {
            Ok(is_function) => is_function,
            Err(messages) => return Ok(Compiled { program: None, messages }),
        };
        let inputs = build.inputs.as_ref().unwrap_or(&build.name);
        let mut command = toolchain.compile_command(tool, inputs, cache.speed_cache().as_deref());
        if toolchain.compiles_each_file {
            let others = self.others.iter().filter(|(name, _)| Language::of_file(name) == Some(*language));
            command.extend(others.map(|(name, _)| format!("./{name}")));
        }
        let StepResult { scratch, finished, said } = self.run_with_retries(installation, &command, &build)?;
        let is_built = finished.ending == Ending::Exited(0);
        let mut messages = messages::without_inserted(&said, &build.inserted);
        messages.extend(why_stopped(finished.ending, self.limits));
        if let Some(signature) = signature.filter(|_| !language.takes_functions())
            && (!is_built || shape::names(signature).iter().any(|name| source.contains(name)))
        {
            let name = &signature.name;
            messages += &format!("{} takes only whole programs: the judge does not call `{name}`.\n", language.label());
        }
        let start = Start { language: *language, tool: tool.clone(), entry: build.entry, is_function };
        Ok(Compiled { program: is_built.then(|| Program::new(Some(start), scratch)).transpose()?, messages })
    }

    /// Has the language's driver, if there is one, add to the build. Gives whether the source is a function.
    fn wrap(
        &self,
        Installation { language, tool, .. }: &Installation,
        source: &str,
        signature: Option<&Signature>,
        build: &mut Build,
    ) -> Result<bool, String> {
        let Some(driver) = &language.toolchain().driver else { return Ok(false) };
        let tokens = &compiled_tokens(source, language.toolchain().syntax);
        let has_other_files = !self.others.is_empty();
        let function = match shape::classify(driver, tokens, signature) {
            // The entry point may be in a header.
            Err(_) if has_other_files => None,
            function => function?,
        };
        let source = Source { tool, tokens, function, has_other_files };
        (driver.wrap)(&source, build).map(|()| source.function.is_some())
    }

    /// All the tries share the processor time. If none works, the messages are of the one that came nearest.
    fn run_with_retries(
        &mut self,
        installation: &Installation,
        command: &[String],
        build: &Build,
    ) -> anyhow::Result<StepResult> {
        let mut files = vec![(build.name.as_str(), build.text.as_str())];
        files.extend(build.files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let mut builder = Builder { launcher: self.launcher, ..*self };
        let mut first = builder.run(Some(installation), command, &files)?;
        let mut spent = first.finished.cpu;
        for arguments in build.retries {
            builder.limits.cpu = builder.limits.cpu.saturating_sub(spent);
            if builder.limits.cpu.is_zero() || !matches!(first.finished.ending, Ending::Exited(1..)) {
                break;
            }
            let command: Vec<_> = command.iter().cloned().chain(arguments.split(' ').map(String::from)).collect();
            let retry = builder.run(Some(installation), &command, &files)?;
            if retry.finished.ending == Ending::Exited(0) {
                return Ok(retry);
            }
            spent = retry.finished.cpu;
            if messages::has_fewer_errors(&retry.said, &first.said) {
                first.said = retry.said;
            }
        }
        Ok(first)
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
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(&path, bytes)?;
            // A run cannot change a file's mode, and a build script may start any of its neighbours.
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        let home = installation.map(|it| it.tool.home.as_path());
        let readable = home.map(PathBuf::from).into_iter().chain(installation.and_then(|it| it.cache.speed_cache()));
        let said = sandbox::memory_file()?;
        let limits = Limits {
            cpu: self.limits.cpu,
            wall: self.limits.wall,
            memory_bytes: self.limits.memory_mib << 20,
            stack_bytes: 64 << 20,
            processes: 256,
            threads: 256,
            output_bytes: 16 << 20,
            scratch_bytes: BUILD_BYTES,
        };
        let run = Run::new(command, [sandbox::memory_file()?, said.try_clone()?, said.try_clone()?], limits);
        let run = Run { readable: readable.collect(), work: WorkDir::Folder(folder.clone()), ..run };
        let finished = self.launcher.run(run)?;
        let is_whole = files.iter().all(|(name, _)| folder.join(name).exists());
        ensure!(is_whole, "a source in TMPDIR was removed while it was compiled");
        let hidden: Vec<&Path> = [scratch.path(), self.cache].into_iter().chain(home).collect();
        let said = messages::tidy(&messages::read_bounded(&said)?, &hidden);
        Ok(StepResult { scratch, finished, said })
    }
}

pub fn why_stopped(ending: Ending, limits: CompileLimits) -> Option<String> {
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

/// Fails if a build that `said` this may have failed for want of room. A source can make a compiler say anything, so
/// the words alone prove nothing.
pub fn require_room(said: &str) -> anyhow::Result<()> {
    let folder = std::env::temp_dir();
    let needed = if complains_of_room(said) { BUILD_BYTES } else { FULL_BELOW_BYTES };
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
