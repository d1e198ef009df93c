//! Holds a recurrence to the tests, to its mistakes and to the brute force.

use std::io::{Seek, read_to_string};
use std::time::Duration;

use super::report::{Check, Report, SolutionReport};
use super::verifier::Verifier;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::judge::code::Grader;
use crate::problem::oracle::{Input, Oracle};
use crate::problem::solver::{Draw, Solver, Values};
use crate::problem::{Content, Solution, Test, TestData};
use crate::recurrence::Limits;

/// Each is the longest length in one run of the brute force.
const SIZES: [usize; 12] = [2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6];
const CASES_PER_RUN: usize = 250;
const TIME_PER_RUN: Duration = Duration::from_secs(20);

/// It runs on small inputs alone.
pub fn is_brute_force(solution: &Solution) -> bool {
    solution.folder == "brute_force"
}

/// False if a test has no answer, so that no program can be run on it.
pub fn check(verifier: &Verifier, solver: &Solver, report: &mut Report) -> bool {
    let tests = &verifier.spec.tests;
    let calls = verifier.each("Solving the tests", tests, |grader, test| calls_of(verifier, grader, solver, test));
    let mut inputs = Vec::new();
    for (test, calls) in tests.iter().zip(calls) {
        match calls {
            Ok(calls) => inputs.extend(calls),
            Err(cause) => {
                report.block(Check::Recurrence, format!("The recurrence fails on the test {}: {cause:#}", test.name));
                return false;
            }
        }
    }
    check_mistakes(solver, &inputs, report);
    let mut small = solver.small_rounds()[0].iter().filter_map(|input| solver.arguments_of(input).ok());
    let fault = small.find_map(|arguments| solver.recurrence.tabulate(&arguments, Limits::SHOWN).fault);
    if let Some(fault) = fault.filter(|fault| fault.cell.is_some()) {
        report.warn(Check::Recurrence, format!("The whole table cannot be filled: {}", fault.message));
    }
    let brute_forces: Vec<_> = verifier.spec.solutions.iter().filter(|solution| is_brute_force(solution)).collect();
    for solution in brute_forces {
        if let Err(error) = check_brute_force(verifier, solver, solution, report) {
            verifier.abort(&error);
        }
    }
    true
}

/// The part of [`check`] that can stop a problem from being published, for a machine with no sandbox.
pub fn check_answers(solver: &Solver, tests: &[Test], files: &FileStore, report: &mut Report) -> Result<()> {
    let mut examiner = solver.examiner();
    for test in tests {
        let finding = match examiner.correction(test, files) {
            Ok(None) => continue,
            Ok(Some(ours)) => {
                format!(
                    "The recurrence gives {:.100} on the test {}, which has another answer.",
                    ours.trim(),
                    test.name
                )
            }
            Err(Error::Invalid(cause)) => cause,
            Err(error) => return Err(error),
        };
        report.block(Check::Recurrence, finding);
        break;
    }
    Ok(())
}

/// An answer that the author wrote must be the recurrence's too.
fn calls_of(verifier: &Verifier, grader: &Grader, solver: &Solver, test: &Test) -> anyhow::Result<Vec<Input>> {
    let mut file = grader.input_of(test)?;
    file.rewind()?;
    let calls = solver.calls_in(&read_to_string(file)?).map_err(anyhow::Error::msg)?;
    if let TestData::Files { answer, .. } = &test.data {
        let ours = answers(solver, &calls)?;
        let is_same = solver.accepts(&Input::Text(String::new()), &answer.bytes(verifier.files)?, ours.as_bytes())?;
        anyhow::ensure!(is_same, "it gives {:.100}, which is not the test's answer.", ours.trim());
    }
    Ok(calls)
}

fn answers(solver: &Solver, calls: &[Input]) -> anyhow::Result<String> {
    let answer = |call| Ok(String::from_utf8(solver.answer(call)?.map_err(anyhow::Error::msg)?)?);
    calls.iter().map(answer).collect()
}

fn check_mistakes(solver: &Solver, inputs: &[Input], report: &mut Report) {
    let mut seen = vec![("the right one".to_owned(), solver.small_outputs(&solver.recurrence))];
    let mut inputs = Vec::from_iter(inputs);
    inputs.sort();
    for (mistake, wrong) in &solver.mistakes {
        let name = format!("the mistake “{}”", mistake.name);
        let outputs = solver.small_outputs(wrong);
        let is_caught = |input: &&Input| {
            let [theirs, ours] = [wrong, &solver.recurrence].map(|it| solver.output_of(it, input, Limits::JUDGING));
            theirs != ours
        };
        if !inputs.iter().any(is_caught) {
            report.fail(Check::Recurrence, format!("No test catches {name}."));
        } else if outputs.is_none() {
            report.warn(Check::Recurrence, format!("On some small input, {name} has no answer."));
        } else if let Some((twin, _)) = seen.iter().find(|(other, theirs)| *theirs == outputs && *other != name) {
            report
                .warn(Check::Recurrence, format!("On small inputs, {name} behaves like {twin}, so it names nothing."));
        }
        seen.push((name, outputs));
    }
}

fn check_brute_force(
    verifier: &Verifier,
    solver: &Solver,
    solution: &Solution,
    report: &mut Report,
) -> anyhow::Result<()> {
    let name = solution.path();
    let program = match verifier.grader().build_solution(&solution.sources)? {
        Ok(program) => program,
        Err(reason) => {
            report.skip(name, reason);
            return Ok(());
        }
    };
    let draws: Vec<_> =
        SIZES.iter().zip(1_000..).map(|(size, seed)| Draw::of(*size, CASES_PER_RUN, Values::Mixed, seed)).collect();
    let runs = verifier.each("Running the brute force", &draws, |grader, draw| {
        let mut run = |calls: &[Input]| {
            let [input, answer] = [solver.join(calls), answers(solver, calls)?].map(Content::Text);
            grader.run_test(&program, &Test::hidden("small inputs", TestData::Files { input, answer }), TIME_PER_RUN)
        };
        let mut calls = solver.draw(draw).map_err(anyhow::Error::msg)?;
        calls.sort();
        let whole = run(&calls)?;
        let mut suspects = &calls[..];
        while whole.verdict == Verdict::WrongAnswer && suspects.len() > 1 {
            let (early, late) = suspects.split_at(suspects.len() / 2);
            suspects = if run(early)?.verdict == Verdict::Accepted { late } else { early };
        }
        let shown = (suspects.len() == 1).then(|| solver.notation_of(&suspects[0]));
        anyhow::Ok((whole.verdict, whole.cpu(), shown))
    });
    let runs = runs.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
    let failed = runs.iter().find(|(verdict, ..)| *verdict != Verdict::Accepted);
    match failed {
        Some((_, _, Some(input))) => {
            report.block(Check::Recurrence, format!("{name} and the recurrence differ on {input}."));
        }
        Some((verdict, ..)) => {
            report.fail(Check::Recurrence, format!("{name} gets “{}” on small inputs.", verdict.label()))
        }
        None => {}
    }
    report.solutions.push(SolutionReport {
        name,
        verdict: failed.map_or(Verdict::Accepted, |(verdict, ..)| *verdict),
        as_expected: failed.is_none(),
        test: None,
        score: None,
        slowest_ms: runs.iter().map(|(_, cpu, _)| cpu.as_millis() as u64).max().unwrap_or(0),
    });
    Ok(())
}
