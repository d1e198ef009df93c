//! Runs a learner's program with checks on, and says where it goes wrong.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use super::rebuild::{Rebuilder, without_line_directives};
use super::report::Finding;
use super::{Checks, Variant, passes};
use crate::language::tokens::clean;
use crate::language::{Crash, CrashKind, Execution, Program, RunLimits, Toolchains};
use crate::problem::Limits;
use crate::problem::signature::Signature;
use crate::sandbox::{Ending, Launcher, Run};

const LONGEST_RUN: Duration = Duration::from_secs(3);
const SHORT_RUN: Duration = Duration::from_millis(500);
/// How much of the end of standard error may hold a report.
const REPORT_BYTES: u64 = 128 << 10;
/// A function's prints share standard error with the marks of its loops, so all of it is read.
const LOOP_REPORT_BYTES: u64 = 8 << 20;
/// For the checks' own use, besides a quarter more than the program's limit.
const EXTRA_MEMORY_BYTES: u64 = 96 << 20;
/// Filling a larger one would take too long.
const LARGEST_STACK_BYTES: u64 = 256 << 20;

/// A learner's program, and its builds with checks.
pub struct CheckedProgram {
    checks: &'static Checks,
    launcher: Launcher,
    rebuilder: Rebuilder,
    limits: RunLimits,
    /// Line for line as it was typed.
    source: String,
    ordinary: Arc<Program>,
    faults: Option<Arc<Program>>,
    /// Built when it is first needed.
    loops: Option<Option<Arc<Program>>>,
}

impl Toolchains {
    /// Builds `source`, of which `ordinary` was made, to stop at its first fault. None if its language has no checks.
    pub fn with_checks(
        &self,
        mut launcher: Launcher,
        ordinary: &Arc<Program>,
        source: &str,
        signature: Option<&Signature>,
        asked: &Limits,
        limits: RunLimits,
    ) -> anyhow::Result<Option<CheckedProgram>> {
        let Some(language) = ordinary.language() else { return Ok(None) };
        let Some(checks) = &language.toolchain().checks else { return Ok(None) };
        let syntax = language.toolchain().syntax;
        let source = without_line_directives(&clean(source, syntax), syntax);
        let rebuilder = Rebuilder {
            cache: self.cache.clone(),
            ordinary: self.status(language)?,
            limits: self.compile_limits(asked),
            signature: signature.cloned(),
        };
        self.warm_up_checks_if_used(&rebuilder.ordinary);
        let faults = match checks.faults.tries {
            [] => Some(Arc::clone(ordinary)),
            _ => rebuilder.build(&mut launcher, &checks.faults, std::slice::from_ref(&source))?.program,
        };
        let ordinary = Arc::clone(ordinary);
        Ok(Some(CheckedProgram { checks, launcher, rebuilder, limits, source, ordinary, faults, loops: None }))
    }
}

impl CheckedProgram {
    /// The first fault of one run. Unless the input `is_shown`, all that leaves here is a line and a kind.
    pub fn fault(&mut self, input: &File, is_shown: bool) -> anyhow::Result<Option<Crash>> {
        let crash = self.fault_within((self.limits.cpu * 3).min(LONGEST_RUN), input, is_shown)?;
        // A loop that allocates for ever says more than the allocation that happened to be its last.
        if is_shown && crash.as_ref().is_some_and(|crash| crash.kind == CrashKind::OutOfMemory) {
            return Ok(self.marked_loop(input)?.or(crash));
        }
        Ok(crash)
    }

    /// For an input that is shown, and on which the program does not end. Gives the loop, or else a fault.
    pub fn endless_loop(&mut self, input: &File) -> anyhow::Result<Option<Crash>> {
        match self.marked_loop(input)? {
            // A recursion may use up the time before the stack, and an optimiser may make a loop of a fault.
            None => self.fault_within(SHORT_RUN * 2, input, true),
            found => Ok(found),
        }
    }

    fn fault_within(&mut self, cpu: Duration, input: &File, is_shown: bool) -> anyhow::Result<Option<Crash>> {
        let Some(program) = self.faults.clone() else { return Ok(None) };
        let Checks { faults, reader, out_of_stack, .. } = self.checks;
        let limits = RunLimits { cpu, ..self.limits };
        let (execution, said) = self.run(&program, faults, input, limits, REPORT_BYTES, |run| {
            run.limits.memory_bytes += limits.memory_bytes / 4 + EXTRA_MEMORY_BYTES;
            if out_of_stack.is_some() {
                run.limits.stack_bytes = limits.memory_bytes.min(LARGEST_STACK_BYTES);
            }
        })?;
        let has_reported = match execution.ending {
            Ending::Exited(status) => reader.statuses.contains(&status),
            // A runtime that says that it is out of memory is given this ending.
            ending => ending == Ending::MemoryLimit,
        };
        if !has_reported {
            if is_shown && matches!(execution.ending, Ending::Exited(_)) {
                return self.unset_variable(input);
            }
            return Ok(None);
        }
        let name = &program.start().context("a checked program has no language")?.source_name;
        let Some(finding) = reader.read(&said, |file, line| file == name && self.has_line(line)) else {
            return Ok(None);
        };
        let needs_room = matches!(finding.kind, CrashKind::EndlessRecursion | CrashKind::OutOfMemory);
        if let Some(signs) = out_of_stack.filter(|_| needs_room)
            && !self.ordinary_runs_out(input, is_shown, signs)?
        {
            return Ok(None);
        }
        Ok(Some(crash(finding, is_shown, &program)))
    }

    fn marked_loop(&mut self, input: &File) -> anyhow::Result<Option<Crash>> {
        let Some(program) = self.marked()? else { return Ok(None) };
        let limits = RunLimits { cpu: SHORT_RUN, ..self.limits };
        let (execution, said) = self.run(&program, &self.checks.loops, input, limits, LOOP_REPORT_BYTES, |run| {
            run.limits.output_bytes = LOOP_REPORT_BYTES;
        })?;
        let was_stopped = matches!(execution.ending, Ending::CpuLimit | Ending::MemoryLimit | Ending::OutputLimit);
        let finding = passes::endless_loop(&said).filter(|_| was_stopped);
        Ok(finding.filter(|finding| self.has_line(finding.line)).map(|finding| crash(finding, true, &program)))
    }

    fn unset_variable(&mut self, input: &File) -> anyhow::Result<Option<Crash>> {
        let Some(unset) = &self.checks.unset else { return Ok(None) };
        let limits = RunLimits { cpu: SHORT_RUN, ..self.limits };
        let finding = unset.find(&self.rebuilder, &mut self.launcher, &self.source, &self.ordinary, input, limits)?;
        Ok(finding.filter(|finding| self.has_line(finding.line)).map(|finding| crash(finding, true, &self.ordinary)))
    }

    fn marked(&mut self) -> anyhow::Result<Option<Arc<Program>>> {
        if self.loops.is_none() {
            let syntax = self.rebuilder.ordinary.language.toolchain().syntax;
            let mut sources = match &self.checks.marks {
                Some(marks) => [true, false].map(|shows| marks.apply(&self.source, syntax, shows)).into(),
                None => vec![self.source.clone()],
            };
            sources.dedup();
            self.loops = Some(self.rebuilder.build(&mut self.launcher, &self.checks.loops, &sources)?.program);
        }
        Ok(self.loops.clone().flatten())
    }

    fn has_line(&self, line: u32) -> bool {
        line.checked_sub(1).and_then(|i| self.source.lines().nth(i as usize)).is_some_and(|it| !it.trim().is_empty())
    }

    /// Whether the ordinary build lacks room too. A recursion may be too deep only for the checked one.
    fn ordinary_runs_out(&mut self, input: &File, is_shown: bool, signs: &[&str]) -> anyhow::Result<bool> {
        let cpu = self.limits.cpu.min(if is_shown { SHORT_RUN } else { LONGEST_RUN });
        let limits = RunLimits { cpu, ..self.limits };
        let execution = self.ordinary.run_with(&mut self.launcher, streams(input)?, limits, |_| ())?;
        Ok(match execution.ending {
            Ending::MemoryLimit => true,
            // An optimiser may turn the recursion into a loop. On a large input, these could have other causes.
            Ending::CpuLimit | Ending::OutputLimit | Ending::Signalled(_) if is_shown => true,
            _ => signs.iter().any(|sign| execution.error_output.contains(sign)),
        })
    }

    fn run(
        &mut self,
        program: &Program,
        variant: &Variant,
        input: &File,
        limits: RunLimits,
        read_bytes: u64,
        adjust: impl FnOnce(&mut Run),
    ) -> anyhow::Result<(Execution, String)> {
        let start = program.start().context("a checked program has no language")?;
        let template = (variant.run)(start.language.toolchain().run);
        let mut stderr = None;
        let execution = program.run_as(&mut self.launcher, &template, streams(input)?, limits, |run| {
            run.limits.shadow_bytes = variant.shadow_bytes;
            stderr = Some(run.streams[2].try_clone());
            adjust(run);
        })?;
        let mut stderr = stderr.context("the run did not start")??;
        let mut said = Vec::new();
        stderr.seek(SeekFrom::Start(stderr.metadata()?.len().saturating_sub(read_bytes)))?;
        stderr.read_to_end(&mut said)?;
        Ok((execution, String::from_utf8_lossy(&said).into_owned()))
    }
}

/// What the program prints is not wanted, and must not end the run early.
fn streams(input: &File) -> std::io::Result<[File; 2]> {
    let mut stdin = input.try_clone()?;
    stdin.rewind()?;
    Ok([stdin, File::options().write(true).open("/dev/null")?])
}

fn crash(finding: Finding, is_shown: bool, program: &Program) -> Crash {
    let Finding { line, kind, mut values } = finding;
    values.retain(|_| is_shown);
    values.iter_mut().for_each(|variable| variable.value = program.tidy(&variable.value));
    Crash { line, kind, message: kind.message().to_owned(), values, on_test: false }
}
