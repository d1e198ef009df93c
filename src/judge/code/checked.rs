//! Finds the line on which a learner's program goes wrong. No verdict depends on it.

use std::sync::Arc;

use super::{Code, Judge, runner};
pub use crate::language::CheckedProgram as Checked;
use crate::language::Program;
use crate::problem::Spec;

impl Judge {
    /// Compiles `code` with checks, where its language needs that. `program` is its ordinary build.
    pub fn checked(&self, spec: &Spec, code: &Code, program: &Arc<Program>) -> anyhow::Result<Option<Checked>> {
        let limits = runner::limits(spec, Some(code.language));
        let launcher = self.sandbox.launcher()?;
        self.toolchains.with_checks(launcher, program, &code.source, spec.signature.as_ref(), &spec.limits, limits)
    }
}
