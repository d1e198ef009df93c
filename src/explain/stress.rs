//! Turns the search on a package's own solutions: the accepted ones should agree, and the wrong ones be caught.

use std::time::Duration;

use serde::Serialize;

use super::probe::Prober;
use super::search::{Budget, Search};
use super::shown;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::judge::{FailingInput, Verdict};
use crate::problem::oracle::Oracle;
use crate::problem::{Solution, Spec};

const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Serialize)]
pub struct Report {
    /// True if the accepted solutions agree, and the tests catch every wrong one.
    pub ok: bool,
    /// The solution that gave the answers, or `solver` for a problem's own.
    pub reference: String,
    pub validated: bool,
    pub solutions: Vec<Stressed>,
}

#[derive(Serialize)]
pub struct Stressed {
    pub name: String,
    pub finding: Finding,
    pub runs: usize,
    pub failing_input: Option<FailingInput>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Agrees,
    Disagrees,
    Caught,
    /// It passes every test, and fails on the input that was found.
    MissedByTests,
    /// A test catches it, and no small input does.
    SurvivesSearch,
    Survives,
    NotBuilt,
}

/// Blocks for up to about `each` for each solution.
pub fn stress(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    each: Duration,
    progress: &dyn Fn(usize, usize),
) -> Result<Report> {
    if spec.is_interactive() {
        return Err(Error::invalid("An interactive problem cannot be stressed, as its solutions give no answers."));
    }
    let package = spec.local_oracle().is_none().then(|| judge.search_oracle(spec, files, "")).transpose()?;
    let (oracle, reference): (&dyn Oracle, _) = match &package {
        Some(package) => {
            let none = || Error::invalid("No solution in submissions/accepted builds here and passes the first test.");
            (package, package.reference().ok_or_else(none)?.path())
        }
        None => (spec.solver()?, "solver".into()),
    };
    let is_stressed = |it: &&Solution| (it.is_reference() || it.is_known_wrong()) && it.path() != reference;
    let stressed: Vec<_> = spec.solutions.iter().filter(is_stressed).collect();
    let mut solutions = Vec::new();
    for (done, solution) in stressed.iter().enumerate() {
        progress(done, stressed.len());
        let name = solution.path();
        let Ok(mut runner) = judge.solution_runner(spec, files, solution)? else {
            solutions.push(Stressed { name, finding: Finding::NotBuilt, runs: 0, failing_input: None });
            continue;
        };
        let program = runner.program.clone();
        let prober = &mut Prober::new(oracle, &mut runner, PATIENCE);
        prober.heeds_disputes = false;
        let budget = Budget { finding: each, total: each * 2 };
        let found =
            Search { prober, budget, failed: None, leads: Vec::new(), previous: None, keeps_state: None }.run()?;
        let mut passes_tests = true;
        let mut grader = judge.grader(spec, files);
        for test in spec.tests.iter().filter(|_| !solution.is_reference()) {
            passes_tests = passes_tests
                && grader.run_test(&program, test, grader.time_limit(&program))?.verdict == Verdict::Accepted;
        }
        let finding = match (solution.is_reference(), found.is_some(), passes_tests) {
            (true, true, _) => Finding::Disagrees,
            (true, false, _) => Finding::Agrees,
            (false, true, false) => Finding::Caught,
            (false, true, true) => Finding::MissedByTests,
            (false, false, false) => Finding::SurvivesSearch,
            (false, false, true) => Finding::Survives,
        };
        let failing_input = found.map(|found| shown::failing_input(oracle, spec, files, &found)).transpose()?;
        solutions.push(Stressed { name, finding, runs: prober.runs, failing_input });
    }
    let ok = !solutions
        .iter()
        .any(|it| matches!(it.finding, Finding::Disagrees | Finding::MissedByTests | Finding::Survives));
    Ok(Report { ok, reference, validated: oracle.is_validated(), solutions })
}
