//! Whether a problem can be trusted: its inputs are valid, its solutions fare as they should, and its limit is fair.
//!
//! Everything here blocks, and uses every core.

mod answers;
mod background;
mod inputs;
mod lint;
mod recurrence;
mod report;
mod solutions;
mod timing;
mod verifier;

use std::sync::Arc;

pub use self::background::{Verification, Verifications};
use self::report::Check;
pub use self::report::{Level, Report};
use self::solutions::Candidate;
use self::verifier::Verifier;
pub use self::verifier::{OnProgress, Progress};
use crate::db::FileStore;
use crate::error::Result;
use crate::judge::code::Judge;
use crate::language::{NotBuilt, Program};
use crate::problem::package::{self, TimeRule};
use crate::problem::{Solution, Sources, Spec};

/// Fails only if the machine does.
pub fn verify(judge: &Judge, spec: &Spec, files: &FileStore, rule: TimeRule, progress: OnProgress) -> Result<Report> {
    let spec = &package::with_generated_programs(spec)?;
    let verifier = Verifier::new(judge, spec, files, progress);
    let mut report = Report { tests: spec.tests.len(), ..Report::default() };
    lint::check(spec, &mut report);
    let (scripts, programs) = inputs::scripts_and_programs(&verifier, &mut report);
    let solver = spec.recurrence_solver();
    if solver.is_some_and(|solver| !recurrence::check(&verifier, solver, &mut report)) {
        return verifier.unless_aborted(report.finish());
    }
    let solutions = spec.solutions.iter().filter(|solution| solver.is_none() || !recurrence::is_brute_force(solution));
    let built = build(&verifier, &programs, solutions, &mut report);
    inputs::check(&verifier, &scripts, &built.validators, &mut report);
    inputs::check_signature(&verifier, &mut report);

    let (mut timed, mut others): (Vec<_>, Vec<_>) =
        built.candidates.into_iter().partition(|candidate| timing::sets_limit(candidate.solution, rule));
    let limit = timing::run_timed(&verifier, &mut timed, rule);
    let time_ms = limit.unwrap_or(spec.limits.time_ms);
    (report.time_limit_ms, report.time_limit_derived) = (time_ms, limit.is_some());
    solutions::run(&verifier, "Running the other solutions", &mut others, time_ms, rule.too_slow_margin);

    let ran_accepted = timed.iter().any(|candidate| candidate.solution.is_reference());
    if !ran_accepted && let Err(error) = answers::check(&verifier, &mut report) {
        verifier.abort(&error);
    }
    if !ran_accepted && spec.local_oracle().is_none() && spec.solutions.iter().any(Solution::is_reference) {
        report.warn(Check::Solutions, "No accepted solution was run, so nothing vouches for the answers.");
    }
    for candidate in timed.iter().chain(&others) {
        candidate.report(spec, &mut report);
        timing::check_margin(candidate, time_ms, rule, &mut report);
    }
    verifier.unless_aborted(report.finish())
}

/// The checks that need no sandbox.
pub fn without_running(spec: &Spec, files: &FileStore) -> Result<Report> {
    let mut report = Report { tests: spec.tests.len(), time_limit_ms: spec.limits.time_ms, ..Report::default() };
    lint::check(spec, &mut report);
    if let Some(solver) = spec.recurrence_solver() {
        recurrence::check_answers(solver, &spec.tests, files, &mut report)?;
    }
    Ok(report.finish())
}

/// The time limit in milliseconds that the solutions call for. None if no accepted one passes a test here.
pub fn derive_time_limit(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    rule: TimeRule,
    progress: OnProgress,
) -> Result<Option<u64>> {
    let verifier = Verifier::new(judge, spec, files, progress);
    let timed = spec.solutions.iter().filter(|solution| timing::sets_limit(solution, rule));
    let limit =
        timing::run_timed(&verifier, &mut build(&verifier, &[], timed, &mut Report::default()).candidates, rule);
    verifier.unless_aborted(limit)
}

#[derive(Clone, Copy)]
enum Role<'a> {
    Checker,
    Validator,
    Solution(&'a Solution),
}

#[derive(Default)]
struct Built<'a> {
    validators: Vec<(&'a str, Arc<Program>)>,
    /// Empty if the checker cannot be built, since no output could be judged.
    candidates: Vec<Candidate<'a>>,
}

fn build<'a>(
    verifier: &Verifier<'a>,
    validators: &[&'a Sources],
    solutions: impl Iterator<Item = &'a Solution>,
    report: &mut Report,
) -> Built<'a> {
    let programs: Vec<_> = (verifier.spec.checker.programs().iter().map(|sources| (Role::Checker, sources)))
        .chain(validators.iter().map(|sources| (Role::Validator, *sources)))
        .chain(solutions.map(|solution| (Role::Solution(solution), &solution.sources)))
        .collect();
    let builds = verifier.each("Building programs", &programs, |grader, (role, sources)| match role {
        Role::Solution(_) => grader.build_solution(sources),
        Role::Checker | Role::Validator => grader.build(sources),
    });

    let mut built = Built::default();
    let mut can_judge = true;
    for ((role, sources), build) in programs.into_iter().zip(builds) {
        let name = match role {
            Role::Checker if verifier.spec.is_interactive() => format!("The interactor {}", sources.name),
            Role::Checker => format!("The checker {}", sources.name),
            Role::Validator => format!("The input validator {}", sources.name),
            Role::Solution(solution) => solution.path(),
        };
        can_judge &= !matches!(role, Role::Checker) || matches!(build, Ok(Ok(_)));
        match (role, build) {
            (Role::Checker, Ok(Ok(_))) => {}
            (Role::Validator, Ok(Ok(program))) => built.validators.push((&sources.name, program)),
            (Role::Solution(solution), Ok(Ok(program))) if can_judge => {
                built.candidates.push(Candidate::new(verifier, solution, program));
            }
            (Role::Solution(_), Ok(Ok(_))) => report.skip(name, "there is no checker to judge it with"),
            (Role::Validator | Role::Solution(_), Ok(Err(missing @ NotBuilt::NoToolchain(_)))) => {
                report.skip(name, missing);
            }
            (Role::Checker, Ok(Err(reason))) => report.block(Check::Programs, format!("{name}: {reason}")),
            (Role::Solution(solution), Ok(Err(reason))) if solution.is_reference() => {
                report.block(Check::Programs, format!("{name}: {reason}"));
            }
            (_, Ok(Err(reason))) => report.fail(Check::Programs, format!("{name}: {reason}")),
            (_, Err(error)) => verifier.abort(&error.context(name)),
        }
    }
    built
}
