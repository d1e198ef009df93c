//! A build that fails is the source's fault only once all else that it needs has been seen to work.

use anyhow::ensure;

use super::Toolchains;
use super::toolchain::{BUILD_BYTES, Compiled, Toolchain};
use crate::db::{FULL_BELOW_BYTES, free_bytes};
use crate::sandbox::Launcher;

/// A linker that maps its output dies of a bus error.
const SIGNS_OF_A_FULL_DISK: [&str; 4] = ["No space left on device", "Disk quota exceeded", "Bus error", "signal 7"];

impl Toolchains {
    /// Gives no program only where the source is at fault.
    pub(super) fn compile_fairly(
        &self,
        launcher: &mut Launcher,
        toolchain: &Toolchain,
        compile: impl Fn(&mut Launcher) -> anyhow::Result<Compiled>,
    ) -> anyhow::Result<Compiled> {
        let speed_cache = toolchain.entry.speed_cache_outline();
        let mut compiled = compile(launcher)?;
        if compiled.program.is_some() {
            return Ok(compiled);
        }
        let had_bad_cache = speed_cache.is_some_and(|outline| !toolchain.entry.verify_speed_cache(&outline));
        // The room may have come back since.
        if had_bad_cache || complains_of_room(&compiled.messages) {
            compiled = compile(launcher)?;
        }
        if compiled.program.is_none() {
            require_room(&compiled.messages)?;
            self.require_working(launcher, toolchain)?;
        }
        Ok(compiled)
    }
}

/// Fails if a build that `said` this may have failed for want of room. A source can make a compiler say anything, so
/// the words alone prove nothing.
pub(super) fn require_room(said: &str) -> anyhow::Result<()> {
    let folder = std::env::temp_dir();
    let needed = if complains_of_room(said) { BUILD_BYTES } else { FULL_BELOW_BYTES };
    ensure!(
        free_bytes(&folder).is_none_or(|free| free >= needed),
        "TMPDIR ({}) is too full to compile in. Make room there",
        folder.display()
    );
    Ok(())
}

fn complains_of_room(said: &str) -> bool {
    SIGNS_OF_A_FULL_DISK.iter().any(|sign| said.contains(sign))
}
