//! Runs one process under limits and says how it ended. Knows no verdicts.
//!
//! `docs/sandbox.md` states what each level promises; `linux.rs` explains how.

mod level;
#[cfg(target_os = "linux")]
mod linux;
mod run;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(not(target_os = "linux"))]
mod unsupported;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

pub use level::Level;
#[cfg(target_os = "linux")]
use linux as system;
pub use run::{Ending, Fault, Finished, InteractionHandle, Limits, Role, Run, WorkDir};
pub use system::{Launcher, ScratchDir, memory_file, run_if_launcher};
#[cfg(not(target_os = "linux"))]
use unsupported as system;

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "sandbox-settings")]
pub struct Settings {
    /// The strongest protection to try; `none` turns code judging off
    #[arg(long = "sandbox", env = "COUNTERPLAY_SANDBOX", value_name = "LEVEL", default_value = "full")]
    pub strongest: Level,
}

/// Why no program can be run here, and how to fix that.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

/// A level of protection that has been seen to work on this system.
#[derive(Clone, Debug)]
pub struct Sandbox {
    protection: system::Protection,
    level: Level,
    why_not_stronger: Option<String>,
    hidden: Vec<PathBuf>,
}

impl Sandbox {
    /// Finds the strongest allowed level at which a real run works, after sweeping up what a crash left behind.
    pub fn detect(settings: &Settings) -> Result<Sandbox, Unavailable> {
        if settings.strongest == Level::None {
            return Err(Unavailable(
                "the sandbox is turned off: remove `--sandbox none` or COUNTERPLAY_SANDBOX to judge code".into(),
            ));
        }
        let mut why_not_stronger = (settings.strongest != Level::Full)
            .then(|| "`--sandbox` or COUNTERPLAY_SANDBOX asks for nothing stronger".to_owned());
        for level in [Level::Full, Level::NoCgroups, Level::NoNamespaces] {
            if level < settings.strongest {
                continue;
            }
            match system::try_level(level) {
                Ok(protection) => return Ok(Sandbox { protection, level, why_not_stronger, hidden: Vec::new() }),
                Err(reason) => why_not_stronger = Some(reason),
            }
        }
        Err(Unavailable(why_not_stronger.unwrap_or_default()))
    }

    /// Keeps `folder` out of every run's sight even if it lies inside the base system or a readable folder.
    pub fn hiding(mut self, folder: &Path) -> Sandbox {
        self.hidden.push(std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()));
        self
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn why_not_stronger(&self) -> Option<&str> {
        self.why_not_stronger.as_deref()
    }

    /// Starts a launcher. Starting one costs several runs' time, so keep it for a whole submission.
    pub fn launcher(&self) -> io::Result<Launcher> {
        Launcher::start(&self.protection, &self.hidden)
    }
}

/// A file in memory from which a run can read `bytes`.
pub fn input_file(bytes: impl AsRef<[u8]>) -> io::Result<File> {
    let mut file = memory_file()?;
    file.write_all(bytes.as_ref())?;
    file.rewind()?;
    Ok(file)
}

/// Gives this thread, for good, the priority of a sandboxed program. Elsewhere than on Linux that would slow the whole process.
pub fn give_way_to_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(linux::NICENESS);
}
