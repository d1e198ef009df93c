//! A recurrence on the problem's tests. A wrong answer does not end the runs, since its author still learns from them
//! whether its states and its work fit.

use std::io::{self, Seek};

use anyhow::{Context, ensure};

use super::report::{Cost, TestRun};
use super::runs::{Failure, Runs, verdict_for};
use crate::db::FileStore;
use crate::judge::code::{OpenTest, TestFiles, samples_first};
use crate::judge::{Stage, Verdict};
use crate::problem::abilities::Recurrences;
use crate::problem::oracle::Input;
use crate::problem::{Spec, Test};
use crate::recurrence::{Cause, Fault, Limits};

pub struct Tested<'a> {
    pub tests: Vec<TestRun>,
    pub cost: Option<Cost>,
    pub failed: Option<FailedTest<'a>>,
}

/// The first that fails.
pub struct FailedTest<'a> {
    pub test: &'a Test,
    pub verdict: Verdict,
    pub fault: Option<Fault>,
    pub on_sample: Option<Failure>,
}

/// Where it `has_failed` already, hidden tests are measured and not marked.
pub fn run<'a>(
    runs: &mut Runs,
    spec: &'a Spec,
    files: &FileStore,
    cache: Option<&TestFiles>,
    has_failed: bool,
    progress: &dyn Fn(Stage),
) -> anyhow::Result<Tested<'a>> {
    let tests = samples_first(spec);
    ensure!(!tests.is_empty(), "the problem has no tests");
    let not_run =
        |test: &&Test| TestRun { name: test.name.clone(), sample: test.sample, verdict: None, states: 0, steps: 0 };
    let mut tested = Tested { tests: tests.iter().map(not_run).collect(), cost: None, failed: None };
    for (index, &test) in tests.iter().enumerate() {
        progress(Stage::Running { number: index + 1, total: tests.len() });
        let open = cache.map_or_else(|| OpenTest::of(spec, files, test), |cache| cache.open(spec, files, test));
        let cases = open.and_then(|open| cases(runs.problem, open));
        let is_marked = tested.failed.is_none() && (test.sample || !has_failed);
        for (input, expected) in cases.with_context(|| format!("on the test {}", test.name))? {
            let run = runs.run(&runs.problem.arguments(&input)?, Limits::JUDGING);
            let actual = run.answer.map(|answer| runs.problem.written(answer));
            let cause = actual.as_ref().err().map(|fault| fault.cause);
            tested.measure(run.cells, run.steps, cause);
            if is_marked && tested.failed.is_none() {
                let is_right = actual.as_ref().is_ok_and(|actual| actual.eq_ignore_ascii_case(&expected));
                let verdict = if is_right { Verdict::Accepted } else { verdict_for(cause) };
                let entry = &mut tested.tests[index];
                entry.verdict = Some(verdict);
                if run.steps >= entry.steps {
                    entry.states = run.cells;
                    entry.steps = run.steps;
                }
                if !is_right {
                    let fault = actual.clone().err();
                    let on_sample = test.sample.then_some(Failure { input, expected, actual, is_sample: true });
                    tested.failed = Some(FailedTest { test, verdict, fault, on_sample });
                }
            }
            if cause.is_some() {
                return Ok(tested);
            }
        }
    }
    tested.cost = tested.cost.map(|cost| Cost { fits: Some(true), ..cost });
    Ok(tested)
}

impl Tested<'_> {
    fn measure(&mut self, states: usize, steps: u64, cause: Option<Cause>) {
        let is_stopped = cause == Some(Cause::Limit);
        // How far a faulty run got says little.
        if is_stopped || self.cost.is_none_or(|cost| cause.is_none() && steps > cost.steps) {
            self.cost = Some(Cost { states, steps, fits: is_stopped.then_some(false) });
        }
    }
}

/// Each call in a test, with its right result.
fn cases(problem: Recurrences, OpenTest { mut input, answer }: OpenTest) -> anyhow::Result<Vec<(Input, String)>> {
    let Recurrences { oracle, signature, longest } = problem;
    let written = |result: &[u8]| String::from_utf8_lossy(result.trim_ascii()).into_owned();
    input.rewind()?;
    let calls = signature.read(&io::read_to_string(input)?).map_err(anyhow::Error::msg)?;
    let results = oracle.split(&answer);
    ensure!(calls.len() == results.len(), "it has {} calls and {} results", calls.len(), results.len());
    let case = |(call, result): (Vec<_>, &[u8])| {
        let input = oracle.read_text(&signature.write(&[call]));
        let too_long = longest.filter(|longest| input.size() > *longest);
        let Some(cut) = too_long.and_then(|longest| oracle.truncated(&input, longest)) else {
            return Ok((input, written(result)));
        };
        let result = oracle.answer(&cut)?.map_err(anyhow::Error::msg)?;
        Ok((cut, written(&result)))
    };
    calls.into_iter().zip(results).map(case).collect()
}
