//! A trial: one run on the learner's own input, beside the reference result, which counts for nothing.

use std::io;

use super::runner::shortened;
use super::test_files::OpenTest;
use super::{Code, Judge, note_on_shape};
use crate::db::FileStore;
use crate::judge::{Note, TrialReport, Verdict};
use crate::language::Compiled;
use crate::problem::oracle::{Input, Oracle};
use crate::problem::{Solution, Spec, Test, TestData};

const MAX_SHOWN_BYTES: usize = 16 * 1024;

impl Judge {
    /// An input that `is_shown` comes from a report, so it is not tidied as typed text is.
    pub fn trial(
        &self,
        spec: &Spec,
        files: &FileStore,
        code: &Code,
        typed: &str,
        is_shown: bool,
    ) -> anyhow::Result<TrialReport> {
        let oracle = self.oracle(spec, files);
        let input = match spec.trial_input(typed, is_shown) {
            Ok(input) => input,
            // The problem was edited while the trial waited.
            Err(reason) => return Ok(TrialReport::judge_error(Note::Text(reason.to_string()))),
        };
        let grader = &mut self.grader(spec, files);
        let Compiled { program, messages: compiler_output } = grader.compile(code)?;
        let Some(program) = program else {
            return Ok(TrialReport { verdict: Verdict::CompileError, compiler_output, ..TrialReport::default() });
        };
        // The spacing at the end may be what was wrong on a failing input.
        let shown = |output: &str| shortened(if is_shown { output } else { output.trim_end() }, MAX_SHOWN_BYTES);
        let sample = if is_shown { sample_with(spec, files, &input.text())? } else { None };
        let (answer, checker_args) = match sample {
            Some((answer, test)) => (Ok(answer), &test.checker_args[..]),
            None => (reference_answer(&*oracle, spec, &input, is_shown)?, spec.usual_args().1),
        };
        let (run, verdict, expected, mut notes) = match answer {
            Ok(answer) => {
                let expected = shown(&String::from_utf8_lossy(&answer));
                let test = OpenTest::in_memory(&input.text(), answer)?;
                let result = grader.run_on(&program, &test, checker_args, grader.time_limit(&program))?;
                (result.run, result.verdict, Some(expected), Vec::from_iter(result.note))
            }
            // With no reference result, only how the program ended can be at fault.
            Err(reason) => {
                let run = grader.run_unchecked(&program, input.text().as_bytes())?;
                let verdict = run.fault().unwrap_or(Verdict::Accepted);
                let notes = run.note().into_iter().chain([reason]).collect();
                (run, verdict, None, notes)
            }
        };
        notes.extend(note_on_shape(spec, code, verdict));
        Ok(TrialReport {
            verdict,
            output: shown(&run.output()),
            expected,
            compiler_output,
            notes,
            time_ms: run.time_ms(),
            memory_kib: run.memory_kib(),
            error_output: run.execution.error_output,
        })
    }
}

/// The sample that has this input, after its answer.
fn sample_with<'a>(spec: &'a Spec, files: &FileStore, text: &str) -> io::Result<Option<(Vec<u8>, &'a Test)>> {
    for test in spec.samples() {
        if let TestData::Files { input, answer } = &test.data
            && input.bytes(files)? == text.as_bytes()
        {
            return Ok(Some((answer.bytes(files)?, test)));
        }
    }
    Ok(None)
}

/// With no validator, only an input that a report showed is known to be fit for the reference solution.
fn reference_answer(
    oracle: &dyn Oracle,
    spec: &Spec,
    input: &Input,
    is_shown: bool,
) -> anyhow::Result<Result<Vec<u8>, Note>> {
    let has_reference = spec.solutions.iter().any(Solution::is_reference) && !spec.is_interactive();
    if !(spec.takes_test_cases() || is_shown && has_reference) {
        let misfit = spec.misfit_input(input.text().as_bytes());
        return Ok(Err(misfit.map_or(Note::NoReference, |reason| Note::IllegalInput { reason })));
    }
    if let Err(reason) = oracle.validate(input)? {
        return Ok(Err(Note::IllegalInput { reason }));
    }
    Ok(oracle.answer(input)?.map_err(Note::Text))
}
