//! Finds the line on which a learner's program goes wrong. No verdict depends on it.

use std::sync::Arc;

use super::{Code, Judge, runner};
use crate::db::FileStore;
pub use crate::language::CheckedProgram as Checked;
use crate::language::{Language, Program};
use crate::problem::Spec;

impl Judge {
    /// Compiles `code` with checks, where its language needs that. `program` is its ordinary build.
    pub fn checked(
        &self,
        spec: &Spec,
        _files: &FileStore,
        code: &Code,
        program: &Arc<Program>,
    ) -> anyhow::Result<Option<Checked>> {
        let limits = runner::limits(spec, Some(code.language));
        let launcher = self.sandbox.launcher()?;
        self.toolchains.with_checks(launcher, program, &code.source, spec.signature.as_ref(), &spec.limits, limits)
    }
}

impl Checked {
    /// Whether a checked run is worth making after a wrong answer.
    pub fn finds_silent_faults(language: Language) -> bool {
        language.finds_silent_faults()
    }
}
