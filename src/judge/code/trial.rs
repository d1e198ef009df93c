//! A trial: one run on the learner's own input, beside the reference result, which counts for nothing.

use super::runner::shortened;
use super::test_files::OpenTest;
use super::{Code, Judge, note_on_shape};
use crate::db::FileStore;
use crate::judge::{Note, TrialReport, Verdict};
use crate::language::Compiled;
use crate::problem::Spec;
use crate::problem::oracle::{Input, Oracle};

const MAX_SHOWN_BYTES: usize = 16 * 1024;

impl Judge {
    pub fn trial(&self, spec: &Spec, files: &FileStore, code: &Code, typed: &str) -> anyhow::Result<TrialReport> {
        let oracle = self.oracle(spec, files);
        let input = match oracle.read_input(typed) {
            Ok(input) => input,
            // The problem was edited while the trial waited.
            Err(reason) => return Ok(TrialReport::judge_error(Note::Text(reason))),
        };
        let grader = &mut self.grader(spec, files);
        let Compiled { program, messages: compiler_output } = grader.compile(code)?;
        let Some(program) = program else {
            return Ok(TrialReport { verdict: Verdict::CompileError, compiler_output, ..TrialReport::default() });
        };
        let (run, verdict, expected, mut notes) = match reference_answer(&*oracle, spec, &input)? {
            Ok(answer) => {
                let expected = shortened(String::from_utf8_lossy(&answer).trim_end(), MAX_SHOWN_BYTES);
                let test = OpenTest::in_memory(&input.text(), answer)?;
                let result = grader.run_on(&program, &test, spec.usual_args().1, grader.time_limit(&program))?;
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
            output: shortened(&run.output(), MAX_SHOWN_BYTES).trim_end().to_owned(),
            expected,
            compiler_output,
            notes,
            time_ms: run.time_ms(),
            memory_kib: run.memory_kib(),
            error_output: run.execution.error_output,
        })
    }
}

fn reference_answer(oracle: &dyn Oracle, spec: &Spec, input: &Input) -> anyhow::Result<Result<Vec<u8>, Note>> {
    if !spec.takes_test_cases() {
        let misfit = spec.misfit_input(input.text().as_bytes());
        return Ok(Err(misfit.map_or(Note::NoReference, |reason| Note::IllegalInput { reason })));
    }
    if let Err(reason) = oracle.validate(input)? {
        return Ok(Err(Note::IllegalInput { reason }));
    }
    Ok(oracle.answer(input)?.map_err(Note::Text))
}
