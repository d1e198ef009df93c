//! A trial: one run on the learner's own input, beside the reference result, which counts for nothing.

use super::runner::{MAX_SHOWN_BYTES, input_file, shortened};
use super::test_files::OpenTest;
use super::{Code, Grader, Judge, note_on_shape, valid_row};
use crate::db::FileStore;
use crate::error::Result;
use crate::judge::{TrialReport, Verdict};
use crate::problem::oracle::program_input;
use crate::problem::{Spec, format};

/// A program's input from what the learner typed: for a game, one row within the constraints.
pub fn prepare_input(spec: &Spec, typed: &str) -> Result<String> {
    let Some(task) = &spec.game else { return Ok(program_input(typed)) };
    Ok(format::input_text(&[valid_row(task, typed)?]))
}

impl Judge {
    /// `input` comes from [`prepare_input`].
    pub fn trial(&self, spec: &Spec, files: &FileStore, code: &Code, input: &str) -> anyhow::Result<TrialReport> {
        let grader = &mut self.grader(spec, files);
        let (program, compiler_output) = self.compile(grader, spec, code)?;
        let Some(program) = program else {
            return Ok(TrialReport { compiler_output, ..TrialReport::not_run(Verdict::CompileError) });
        };
        let time_limit = grader.time_limit(&program);
        let file = input_file(input)?;
        let (run, verdict, expected, mut notes) = match reference_answer(grader, spec, input)? {
            Ok(answer) => {
                let test = OpenTest { input: file, answer };
                let result = grader.run_on(&program, &test, spec.usual_args().1, time_limit)?;
                let expected = shortened(test.answer_text().trim_end(), MAX_SHOWN_BYTES);
                (result.run, result.verdict, Some(expected), Vec::from_iter(result.note))
            }
            // With no reference result, only how the program ended can be at fault.
            Err(reason) => {
                let run = grader.load(&program, time_limit)?.run_for_verdict(&file)?;
                let verdict = run.fault().unwrap_or(Verdict::Accepted);
                let notes = run.note().into_iter().chain([reason]).collect();
                (run, verdict, None, notes)
            }
        };
        notes.extend(note_on_shape(spec, code, verdict));
        Ok(TrialReport {
            verdict,
            output: run.shown_output().trim_end().to_owned(),
            expected,
            compiler_output,
            error_output: run.error_output(),
            notes,
            time_ms: run.time_ms(),
            memory_kib: run.memory_kib(),
        })
    }
}

/// The inner error tells the learner why there is none.
fn reference_answer(grader: &mut Grader, spec: &Spec, input: &str) -> anyhow::Result<Result<Vec<u8>, String>> {
    if let (Some(task), Some(rows)) = (&spec.game, format::rows_of_input(input)) {
        return Ok(Ok(format::answer_text(task, &rows).into()));
    }
    if !spec.takes_test_cases() {
        return Ok(Err("This problem has no reference result for your own input.".into()));
    }
    match grader.validate(input.as_bytes(), spec.usual_args().0)? {
        Ok(()) => grader.answer(input.as_bytes()),
        Err(refusal) => {
            Ok(Err(format!("There is no reference result, as this input is outside the constraints: {refusal}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::builtin;

    #[test]
    fn a_typed_row_becomes_one_case_unless_it_breaks_the_constraints() {
        let spec = &builtin::find("stone-game").unwrap().spec;
        assert_eq!(prepare_input(spec, "piles = [1, 2, 4]\r\n").unwrap(), "1\n3\n1 2 4\n");
        for (typed, cause) in [("1 0", "value 2 is 0"), ("1.5", "1.5"), ("[]", "empty")] {
            assert!(prepare_input(spec, typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
