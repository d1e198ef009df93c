//! Finds each language's toolchain, and proves that it works in the sandbox. No failure is final.

use std::io::{self, Seek, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{bail, ensure};

use super::blame::require_room;
use super::cache::Entry;
use super::declaration::Build;
use super::toolchain::{Compiled, OWN_BUILD, Toolchain, work_folder};
use super::{Language, RunLimits, Toolchains};
use crate::sandbox::{self, Ending, Finished, Launcher};

const SPEED_CACHE_FAILED: &str = "speed-cache-failed";
/// A try takes seconds, which a command would otherwise spend at every start.
const SPEED_CACHE_REST: Duration = Duration::from_secs(600);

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

type Status = Result<Arc<Toolchain>, Unusable>;

#[derive(Default)]
pub(super) struct Discovery {
    latest: Mutex<Option<Status>>,
    /// Held through a self-test, so that `latest` can be read meanwhile.
    looking: Mutex<()>,
}

impl Discovery {
    fn latest(&self) -> MutexGuard<'_, Option<Status>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Toolchains {
    /// The working toolchain, or how to get one. It may block for a self-test.
    pub fn status(&self, language: Language) -> Status {
        let toolchain =
            self.look_unless(language, |latest| is_ready(latest) || matches!(latest, Err(Unusable::Missing(_))))?;
        if toolchain.wants_speed.swap(false, Ordering::Relaxed) {
            self.speed_up(&toolchain);
        }
        Ok(toolchain)
    }

    /// The version, or why the language is not offered. Only the first call blocks.
    pub fn offered(&self, language: Language) -> Result<String, String> {
        match self.look_unless(language, |_| true) {
            Ok(toolchain) => Ok(toolchain.version.clone()),
            Err(Unusable::Missing(reason)) => Err(reason),
            Err(fault) => Ok(format!("not working at present, so its work waits: {fault}")),
        }
    }

    /// Tries every language that is not known to work, and gives those that do.
    pub fn look_again(&self) -> Vec<Language> {
        Language::ALL.into_iter().filter(|&language| self.look_unless(language, is_ready).is_ok()).collect()
    }

    /// Builds the speed caches that are missing or damaged.
    pub fn warm_up(&self) {
        for language in Language::ALL {
            if let Ok(toolchain) = self.status(language) {
                self.speed_up(&toolchain);
            }
        }
    }

    /// Repeats the self-test. A toolchain that fails it is looked for afresh at its next use.
    pub(super) fn require_working(&self, launcher: &mut Launcher, toolchain: &Toolchain) -> anyhow::Result<()> {
        let Err(error) = self.self_test(launcher, toolchain) else { return Ok(()) };
        let broken = Unusable::Broken(failed_self_test(toolchain, &error));
        toolchain.entry.forget(&self.pass_note());
        *self.discoveries[toolchain.language as usize].latest() = Some(Err(broken.clone()));
        Err(broken.into())
    }

    fn look_unless(&self, language: Language, will_do: impl Fn(&Status) -> bool) -> Status {
        let discovery = &self.discoveries[language as usize];
        let known = || discovery.latest().clone().filter(&will_do);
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

    fn find(&self, language: Language) -> Result<Toolchain, Unusable> {
        let declaration = language.declaration();
        let mut trouble = "it was not found".to_owned();
        for tool in (declaration.find)() {
            let entry = Entry::new(&self.cache, declaration, &tool);
            let version = entry.recall(&self.pass_note()).unwrap_or_default();
            // A folder that has outlived one process will repay a speed cache's cost, even with no server.
            let wants_speed = AtomicBool::new(!version.is_empty());
            let candidate = Toolchain { version, language, tool, entry, wants_speed };
            if !candidate.version.is_empty() {
                return Ok(candidate);
            }
            match self.try_out(&candidate) {
                Ok(version) => {
                    candidate.entry.remember(&self.pass_note(), &version);
                    return Ok(Toolchain { version, ..candidate });
                }
                Err(error) => {
                    require_room(&format!("{error:#}")).map_err(|full| Unusable::Untried(full.to_string()))?;
                    if error.is::<io::Error>() {
                        return Err(Unusable::Untried(format!("its self-test could not be run: {error:#}")));
                    }
                    trouble = failed_self_test(&candidate, &error);
                }
            }
        }
        Err(Unusable::Missing(format!("{trouble}. Install {}.", declaration.install)))
    }

    fn pass_note(&self) -> String {
        format!("passed-{:?}", self.sandbox.level())
    }

    /// Gives the version.
    fn try_out(&self, toolchain: &Toolchain) -> anyhow::Result<String> {
        let launcher = &mut self.sandbox.launcher()?;
        self.self_test(launcher, toolchain)?;
        let command = vec![toolchain.tool.program.display().to_string(), "--version".to_owned()];
        let (_, _, said) =
            self.build(launcher, Some(toolchain), &Build { command, ..Build::default() }, &[], OWN_BUILD)?;
        Ok(said.lines().next().unwrap_or("unknown version").to_owned())
    }

    fn self_test(&self, launcher: &mut Launcher, toolchain: &Toolchain) -> anyhow::Result<()> {
        let source = toolchain.language.declaration().self_test;
        let Compiled { program, messages } = self.compile_with(launcher, toolchain, source, &[], None, OWN_BUILD)?;
        let Some(program) = program else { bail!("{messages}") };
        let mut input = sandbox::memory_file()?;
        input.write_all(b"21\n")?;
        input.rewind()?;
        let limits = RunLimits { cpu: Duration::from_secs(10), memory_bytes: 512 << 20, output_bytes: 1 << 20 };
        let run = program.run(launcher, input, limits)?;
        let passed = run.ending == Ending::Exited(0) && run.output.trim_ascii() == b"42";
        ensure!(passed, "a test program ended with {:?}: {}", run.ending, run.error_output);
        Ok(())
    }

    fn speed_up(&self, toolchain: &Toolchain) {
        let Some(recipe) = toolchain.language.declaration().speed_cache else { return };
        let entry = &toolchain.entry;
        if entry.age_of(SPEED_CACHE_FAILED).is_some_and(|age| age < SPEED_CACHE_REST) {
            return;
        }
        let Some(claim) = entry.claim().filter(|_| entry.speed_cache().is_none()) else { return };
        let build = || {
            let launcher = &mut self.sandbox.launcher()?;
            let (scratch, Finished { ending, .. }, said) =
                self.build(launcher, Some(toolchain), &recipe(&toolchain.tool), &[], OWN_BUILD)?;
            ensure!(ending == Ending::Exited(0), "{ending:?}: {said}");
            // A writer that ran out of room may not have said so.
            require_room(&said)?;
            Ok(entry.install_speed_cache(&claim, &work_folder(&scratch))?)
        };
        if let Err(error) = build() {
            tracing::warn!(language = toolchain.language.id(), "compiling stays slow, with no speed cache: {error:#}");
            entry.remember(SPEED_CACHE_FAILED, &error.to_string());
        }
    }
}

/// An upgrade of the system may have moved its program.
fn is_ready(status: &Status) -> bool {
    status.as_ref().is_ok_and(|toolchain| toolchain.tool.program.exists())
}

fn failed_self_test(toolchain: &Toolchain, error: &anyhow::Error) -> String {
    format!("{} failed its self-test: {}", toolchain.tool.program.display(), format!("{error:#}").trim_end())
}
