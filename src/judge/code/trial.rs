//! "Run on my input": one run beside the reference result, which counts for nothing.

use super::runner::input_file;
use super::{Code, Judge, OUR_FAULT};
use crate::error::{Error, Result};
use crate::game::reader;
use crate::judge::{TrialReport, Verdict};
use crate::problem::{Spec, format};

/// A program's input from what the learner typed: for a game, one row within the constraints.
pub fn prepare_input(spec: &Spec, typed: &str) -> Result<String> {
    let Some(task) = &spec.game else { return Ok(typed.lines().flat_map(|line| [line, "\n"]).collect()) };
    let row = reader::read_row(typed).map_err(Error::invalid)?;
    let outside = |violation| Error::Invalid(format!("This is outside the problem's constraints: {violation}."));
    task.bounds.check(&row).map_err(outside)?;
    Ok(format::input_text(&[row]))
}

impl Judge {
    /// `input` comes from [`prepare_input`].
    pub fn trial(&self, spec: &Spec, code: &Code, input: &str) -> TrialReport {
        self.try_trial(spec, code, input).unwrap_or_else(|error| {
            tracing::error!(language = code.language.id(), "cannot try a program: {error:#}");
            TrialReport { notes: vec![OUR_FAULT.to_owned()], ..TrialReport::not_run(Verdict::JudgeError) }
        })
    }

    fn try_trial(&self, spec: &Spec, code: &Code, input: &str) -> anyhow::Result<TrialReport> {
        let answer =
            spec.game.as_ref().and_then(|task| Some(format::answer_text(task, &format::rows_of_input(input)?)));
        let expected = answer.map(|answer| answer.trim_end().to_owned());
        let (runner, compiler_output) = self.compile(spec, code)?;
        let Some(mut runner) = runner else {
            return Ok(TrialReport { expected, compiler_output, ..TrialReport::not_run(Verdict::CompileError) });
        };
        let run = runner.run_for_verdict(&input_file(input)?)?;
        // With no reference result, only how the program ended can be at fault.
        let answer = expected.clone().unwrap_or_else(|| run.output().into_owned());
        Ok(TrialReport {
            verdict: run.verdict(&answer),
            output: run.shown_output().trim_end().to_owned(),
            expected,
            compiler_output,
            error_output: run.error_output(),
            notes: run.note(&answer).into_iter().collect(),
            time_ms: run.time_ms(),
            memory_kib: run.memory_kib(),
        })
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
