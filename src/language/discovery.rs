//! Finds each language's toolchain, and proves that it works in the sandbox. No failure is final.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{bail, ensure};
use strum::EnumCount;

use super::builder::{Builder, Compiled, Installation, OWN_BUILD, StepResult, require_room};
use super::cache::{CacheEntry, Settings};
use super::id::Language;
use super::program::{RunLimits, build_folder};
use super::syntax::Parser;
use super::toolchain::Profile;
use crate::sandbox::{self, Ending, Launcher, Sandbox};

const SPEED_CACHE_FAILED: &str = "speed-cache-failed";
/// A try takes seconds, which a command would otherwise spend at every start.
const SPEED_CACHE_RETRY_AFTER: Duration = Duration::from_secs(600);

/// Why a language cannot be used at present. Only a missing one is not offered: work in any other is taken, and waits.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unusable {
    /// It is not installed, or has never passed its self-test.
    #[error("{0}")]
    Missing(String),
    /// The machine was in no state to try it.
    #[error("{0}")]
    Untried(String),
    /// It has worked since the start, and no longer does.
    #[error("{0}")]
    Broken(String),
}

type Status = Result<Arc<Installation>, Unusable>;

#[derive(Default)]
struct Discovery {
    latest: Mutex<Option<Status>>,
    /// Held through a self-test, so that `latest` can be read meanwhile.
    looking: Mutex<()>,
}

impl Discovery {
    fn latest(&self) -> MutexGuard<'_, Option<Status>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The languages on this machine.
pub struct Toolchains {
    sandbox: Sandbox,
    pub(super) cache: PathBuf,
    pub(super) compile_time: Duration,
    pub parser: Parser,
    discoveries: [Discovery; Language::COUNT],
}

impl Toolchains {
    pub fn new(sandbox: Sandbox, settings: &Settings) -> Self {
        let compile_time = Duration::from_secs(settings.compile_seconds);
        Self {
            sandbox,
            cache: settings.cache_dir(),
            compile_time,
            parser: Parser::default(),
            discoveries: Default::default(),
        }
    }

    pub(super) fn builder<'a>(&'a self, launcher: &'a mut Launcher) -> Builder<'a> {
        Builder { cache: &self.cache, launcher, limits: OWN_BUILD, others: &[] }
    }

    /// The working toolchain, or how to get one. It may block for a self-test.
    pub fn status(&self, language: Language) -> Status {
        let installation =
            self.discover_unless(language, |latest| is_ready(latest) || matches!(latest, Err(Unusable::Missing(_))))?;
        if installation.wants_speed_cache.swap(false, Ordering::Relaxed) {
            self.build_speed_cache(&installation);
        }
        Ok(installation)
    }

    /// The version, or why the language is not offered. Only the first call blocks.
    pub fn offered(&self, language: Language) -> Result<String, String> {
        match self.discover_unless(language, |_| true) {
            Ok(installation) => Ok(installation.version.clone()),
            Err(Unusable::Missing(reason)) => Err(reason),
            Err(fault) => Ok(format!("not working at present, so its work waits: {fault}")),
        }
    }

    /// Tries every language that is not known to work, and gives those that do.
    pub fn look_again(&self) -> Vec<Language> {
        Language::ALL.into_iter().filter(|&language| self.discover_unless(language, is_ready).is_ok()).collect()
    }

    /// Builds the speed caches that are missing or damaged. Those that verdicts wait for come first.
    pub fn warm_up(&self) {
        let working = || Language::ALL.into_iter().filter_map(|language| self.status(language).ok());
        working().for_each(|installation| self.build_speed_cache(&installation));
        working().for_each(|installation| self.warm_up_checks(&installation));
    }

    /// Repeats the self-test. A toolchain that fails it is looked for afresh at its next use.
    pub(super) fn require_working(&self, launcher: &mut Launcher, installation: &Installation) -> anyhow::Result<()> {
        let Err(error) = self.self_test(launcher, installation) else { return Ok(()) };
        let broken = Unusable::Broken(failed_self_test(installation, &error));
        installation.cache.remove_note(&self.pass_note());
        *self.discoveries[installation.language as usize].latest() = Some(Err(broken.clone()));
        Err(broken.into())
    }

    fn discover_unless(&self, language: Language, is_good_enough: impl Fn(&Status) -> bool) -> Status {
        let discovery = &self.discoveries[language as usize];
        let known = || discovery.latest().clone().filter(&is_good_enough);
        if let Some(status) = known() {
            return status;
        }
        let _looking = discovery.looking.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(status) = known() {
            return status;
        }
        let has_worked = matches!(*discovery.latest(), Some(Ok(_) | Err(Unusable::Broken(_))));
        let status = match self.find(language) {
            Err(unusable) if has_worked => Err(Unusable::Broken(unusable.to_string())),
            found => found.map(Arc::new),
        };
        discovery.latest().insert(status).clone()
    }

    fn find(&self, language: Language) -> Result<Installation, Unusable> {
        let toolchain = language.toolchain();
        let mut reason = "it was not found".to_owned();
        for tool in (toolchain.search)() {
            let profile = toolchain.profile();
            let cache = CacheEntry::new(&self.cache, language, &tool, profile);
            let version = cache.read_note(&self.pass_note()).unwrap_or_default();
            // A folder that has outlived one process will repay a speed cache's cost, even with no server.
            let wants_speed_cache = AtomicBool::new(!version.is_empty());
            let candidate = Installation { version, language, tool, profile, cache, wants_speed_cache };
            if !candidate.version.is_empty() {
                return Ok(candidate);
            }
            match self.test_and_get_version(&candidate) {
                Ok(version) => {
                    candidate.cache.write_note(&self.pass_note(), &version);
                    return Ok(Installation { version, ..candidate });
                }
                Err(error) => {
                    require_room(&format!("{error:#}")).map_err(|full| Unusable::Untried(full.to_string()))?;
                    if error.is::<io::Error>() {
                        return Err(Unusable::Untried(format!("its self-test could not be run: {error:#}")));
                    }
                    reason = failed_self_test(&candidate, &error);
                }
            }
        }
        Err(Unusable::Missing(format!("{reason}. Install {}.", toolchain.install)))
    }

    fn pass_note(&self) -> String {
        format!("passed-{:?}", self.sandbox.level())
    }

    /// Gives the version.
    fn test_and_get_version(&self, installation: &Installation) -> anyhow::Result<String> {
        let launcher = &mut self.sandbox.launcher()?;
        self.self_test(launcher, installation)?;
        let command = installation.tool.command("{tool} --version", None);
        let said = self.builder(launcher).run(Some(installation), &command, &[])?.said;
        Ok(said.lines().next().unwrap_or("unknown version").to_owned())
    }

    fn self_test(&self, launcher: &mut Launcher, installation: &Installation) -> anyhow::Result<()> {
        let source = installation.language.toolchain().self_test;
        let Compiled { program, messages } = self.builder(launcher).compile(installation, source, None)?;
        let Some(program) = program else { bail!("{messages}") };
        let limits = RunLimits { cpu: Duration::from_secs(10), memory_bytes: 512 << 20, output_bytes: 1 << 20 };
        let run = program.run(launcher, sandbox::input_file(b"21\n")?, limits)?;
        let passed = run.ending == Ending::Exited(0) && run.output.trim_ascii() == b"42";
        ensure!(passed, "a test program ended with {:?}: {}", run.ending, run.error_output);
        Ok(())
    }

    pub(super) fn build_speed_cache(&self, installation: &Installation) {
        let Profile { flags, speed_cache: Some(speed_cache) } = installation.profile else { return };
        let cache = &installation.cache;
        if cache.age_of_note(SPEED_CACHE_FAILED).is_some_and(|age| age < SPEED_CACHE_RETRY_AFTER) {
            return;
        }
        let Some(lock) = cache.try_lock().filter(|_| cache.speed_cache().is_none()) else { return };
        let build = || {
            let launcher = &mut self.sandbox.launcher()?;
            let command = installation.tool.command(&speed_cache.build.replace("{flags}", flags), None);
            let StepResult { scratch, finished, said, .. } =
                self.builder(launcher).run(Some(installation), &command, speed_cache.files)?;
            ensure!(finished.ending == Ending::Exited(0), "{:?}: {said}", finished.ending);
            // A writer that ran out of room may not have said so.
            require_room(&said)?;
            Ok(cache.install_speed_cache(&lock, &build_folder(&scratch))?)
        };
        if let Err(error) = build() {
            tracing::warn!(
                language = installation.language.id(),
                "compiling stays slow, with no speed cache: {error:#}"
            );
            cache.write_note(SPEED_CACHE_FAILED, &error.to_string());
        }
    }
}

/// An upgrade of the system may have moved its program.
fn is_ready(status: &Status) -> bool {
    status.as_ref().is_ok_and(|installation| installation.tool.program.exists())
}

fn failed_self_test(installation: &Installation, error: &anyhow::Error) -> String {
    format!("{} failed its self-test: {}", installation.tool.program.display(), format!("{error:#}").trim_end())
}
