//! Records the steps of one run of a learner's program. No verdict depends on it.

use super::{Code, Judge, runner};
use crate::language::trace::{Trace, Tracer};
use crate::problem::Spec;

impl Judge {
    /// `input` is the whole of standard input. None if this source cannot be traced, and an error is a fault of ours.
    pub fn trace(&self, spec: &Spec, code: &Code, input: &[u8]) -> anyhow::Result<Option<Trace>> {
        self.tracer(spec, code)?.map_or(Ok(None), |mut tracer| tracer.run(input))
    }

    /// One build, for many runs.
    pub fn tracer(&self, spec: &Spec, code: &Code) -> anyhow::Result<Option<Tracer>> {
        let problem = (spec, runner::limits(spec, Some(code.language)));
        self.toolchains.tracer(self.sandbox.launcher()?, problem, code.language, &code.source)
    }
}
