//! Compiles a learner's source. A build that fails is the source's fault only once all else has been seen to work.

use std::time::Duration;

use super::builder::{Builder, Compiled, Installation, OWN_BUILD, complains_of_room, require_room};
use super::discovery::Toolchains;
use super::id::Language;
use super::tokens::clean;
use crate::problem::signature::Signature;
use crate::problem::{Limits, MAX_COMPILATION_MEMORY_MIB};
use crate::sandbox::{self, Launcher};

impl Toolchains {
    /// An error is a fault of ours; the learner's comes back as no program.
    pub fn compile(
        &self,
        launcher: &mut Launcher,
        language: Language,
        source: &str,
        signature: Option<&Signature>,
        asked: &Limits,
    ) -> anyhow::Result<Compiled> {
        let limits = self.compile_limits(asked);
        let installation = self.status(language)?;
        self.compile_source(Builder { limits, ..self.builder(launcher) }, &installation, source, signature)
    }

    pub(super) fn compile_limits(&self, asked: &Limits) -> sandbox::Limits {
        sandbox::Limits {
            cpu: asked.compilation_seconds.map_or(Duration::MAX, Duration::from_secs).min(self.compile_time),
            wall: self.compile_time * 3,
            memory_bytes: asked.compilation_memory_mib.unwrap_or(u64::MAX).min(MAX_COMPILATION_MEMORY_MIB) << 20,
            ..OWN_BUILD
        }
    }

    /// Gives no program only where the source is at fault.
    pub(super) fn compile_source(
        &self,
        mut builder: Builder,
        installation: &Installation,
        source: &str,
        signature: Option<&Signature>,
    ) -> anyhow::Result<Compiled> {
        let source = clean(source, installation.language.toolchain().syntax);
        let speed_cache = installation.cache.speed_cache_outline();
        let mut compiled = builder.compile(installation, &source, signature)?;
        if compiled.program.is_some() {
            return Ok(compiled);
        }
        let had_bad_cache = speed_cache.is_some_and(|outline| !installation.cache.verify_speed_cache(&outline));
        // The room may have come back since.
        if had_bad_cache || complains_of_room(&compiled.messages) {
            compiled = builder.compile(installation, &source, signature)?;
        }
        if compiled.program.is_none() {
            require_room(&compiled.messages)?;
            self.require_working(builder.launcher, installation)?;
        }
        Ok(compiled)
    }
}
