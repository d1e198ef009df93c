//! Records a run of a learner's program, line by line.
//!
//! A runtime from `templates/trace` runs inside the program, in the sandbox, and writes what `records.rs` reads. The
//! program can forge all of that, so a trace is only ever a story about its own source.

mod build;
mod c;
mod fills;
mod java;
mod macros;
mod model;
mod probes;
mod reader;
mod records;
#[cfg(test)]
mod tests;
mod trim;

use std::io::{Read, Seek};
use std::sync::Arc;

pub use self::model::{Binding, Call, Event, Step, Trace, TraceEnding, Value};
use super::tokens::clean;
use super::{Language, Program, RunLimits, Toolchains};
use crate::problem::Spec;
use crate::sandbox::{self, Ending, Launcher};

/// Of one that gets probes.
const MAX_SOURCE_BYTES: usize = 64 << 10;
/// A runtime ends the run once it has written half of this.
const MAX_REPLY_BYTES: u64 = 8 << 20;

impl Language {
    pub fn has_tracer(self) -> bool {
        self.has_grammar()
    }
}

/// A program that is built to record its runs.
pub struct Tracer {
    launcher: Launcher,
    program: Arc<Program>,
    template: String,
    limits: RunLimits,
    lines: usize,
}

impl Toolchains {
    /// None if the source cannot be traced.
    pub fn tracer(
        &self,
        mut launcher: Launcher,
        (spec, limits): (&Spec, RunLimits),
        language: Language,
        source: &str,
    ) -> anyhow::Result<Option<Tracer>> {
        if !language.has_tracer() {
            return Ok(None);
        }
        let toolchain = language.toolchain();
        let source = clean(source, toolchain.syntax);
        let Some(program) = self.build_traced(&mut launcher, spec, language, &source)? else { return Ok(None) };
        let template = match language {
            Language::Python => toolchain.run.replace("driver.py", "counterplay_trace.py"),
            _ => toolchain.run.to_owned(),
        };
        let limits = RunLimits { output_bytes: limits.output_bytes + MAX_REPLY_BYTES / 2, ..limits };
        Ok(Some(Tracer { launcher, program, template, limits, lines: source.trim_end().lines().count() }))
    }
}

impl Tracer {
    /// `input` is the whole of standard input. None if the run takes no step.
    pub fn run(&mut self, input: &[u8]) -> anyhow::Result<Option<Trace>> {
        let mut output = sandbox::memory_file()?;
        let streams = [sandbox::input_file(input)?, output.try_clone()?];
        let execution = self.program.run_as(&mut self.launcher, &self.template, streams, self.limits, |_| ())?;
        let ending = match execution.ending {
            Ending::Exited(_) if output.metadata()?.len() > MAX_REPLY_BYTES => TraceEnding::CutShort,
            Ending::Exited(_) => TraceEnding::Finished,
            Ending::Signalled(_) => TraceEnding::Crashed,
            _ => TraceEnding::Stopped,
        };
        let mut reply = Vec::new();
        output.rewind()?;
        output.take(MAX_REPLY_BYTES).read_to_end(&mut reply)?;
        Ok(Some(reader::read(&reply, self.lines, ending)).filter(|trace| !trace.steps.is_empty()))
    }
}
