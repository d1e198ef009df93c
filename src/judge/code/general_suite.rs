//! Learners' test cases for a problem that is no row game: its validator, reference and known-wrong solutions stand in
//! for the bounds, the solver and the misconceptions.

use super::runner::{self, shortened};
use super::test_files::OpenTest;
use super::{Grader, Judge};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::suite::{self, Case};
use crate::judge::{ClaimReport, Report, SuiteReport, Verdict, WrongSolutionReport};
use crate::problem::Spec;
use crate::problem::oracle::program_input;

const MAX_SHOWN_BYTES: usize = 2000;

impl Judge {
    /// Refuses a suite that is past the limits or has an input that the validator does not take.
    pub fn check_suite(&self, spec: &Spec, files: &FileStore, cases: &[Case]) -> Result<()> {
        suite::check_size(cases)?;
        let mut grader = self.grader(spec, files);
        for (index, case) in cases.iter().enumerate() {
            let validated = grader.validate(program_input(&case.input).as_bytes(), spec.usual_args().0)?;
            validated.map_err(|refusal| {
                Error::Invalid(format!("{} is outside the constraints: {refusal}", case.name(index)))
            })?;
        }
        Ok(())
    }

    /// Marks any problem's suite, which has passed [`Self::check_suite`].
    pub fn mark_suite(&self, spec: &Spec, files: &FileStore, cases: &[Case]) -> anyhow::Result<Report> {
        match &spec.game {
            Some(task) => Ok(suite::mark(task, cases)?),
            None => mark(&mut self.grader(spec, files), spec, cases),
        }
    }
}

fn mark(grader: &mut Grader, spec: &Spec, cases: &[Case]) -> anyhow::Result<Report> {
    let args = spec.usual_args().1;
    let mut claims = Vec::new();
    let mut tests = Vec::new();
    for case in cases {
        let input = program_input(&case.input);
        let answer = grader.answer(input.as_bytes())?.map_err(anyhow::Error::msg)?;
        let test = OpenTest { input: runner::input_file(&input)?, answer };
        claims.push(ClaimReport {
            claimed: shortened(case.expected.trim(), MAX_SHOWN_BYTES),
            reference: shortened(test.answer_text().trim(), MAX_SHOWN_BYTES),
            right: grader.accepts(&test, program_input(&case.expected).as_bytes(), args)?,
        });
        tests.push(test);
    }
    let all_right = claims.iter().all(|claim| claim.right);

    let mut wrong_solutions = Vec::new();
    for solution in spec.solutions.iter().filter(|solution| all_right && solution.is_known_wrong()) {
        let Ok(program) = grader.build_solution(&solution.sources)? else { continue };
        let time_limit = grader.time_limit(&program);
        let mut report = WrongSolutionReport {
            name: solution.sources.name.clone(),
            caught_by: None,
            note: "Try the edges of the constraints: the smallest and largest inputs, ties and repeats.".into(),
        };
        for (test, number) in tests.iter().zip(1..) {
            let verdict = grader.run_on(&program, test, args, time_limit)?.verdict;
            if verdict != Verdict::Accepted {
                (report.caught_by, report.note) = (Some(number), format!("{} on that case.", verdict.label()));
                break;
            }
        }
        wrong_solutions.push(report);
    }
    // With no known-wrong solution, right claims are confirmed but earn no points.
    Ok(suite::scored(SuiteReport { claims, wrong_solutions }, 0))
}
