//! Runs the problem's own solutions, and holds each to what its folder promises.
//!
//! A solution stops at the test that settles this, as a submission stops at its first failure. Runs of later tests
//! that had begun by then are dropped, so that the report does not depend on the number of cores.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::report::{Check, Report, SolutionReport};
use super::verifier::Verifier;
use crate::catalog::lock;
use crate::judge::Verdict;
use crate::judge::code::{CheckerFault, Grader, scoring};
use crate::language::Program;
use crate::problem::{CoarseVerdict, Solution, Spec, Test};

/// One solution, and how it has fared so far.
pub struct Candidate<'a> {
    pub solution: &'a Solution,
    program: Arc<Program>,
    /// How many times the problem's time limit its language gets.
    time_factor: f64,
    /// By the test's index.
    runs: BTreeMap<usize, Run>,
}

pub struct Run {
    /// None for a judge error.
    pub coarse: Option<CoarseVerdict>,
    verdict: Verdict,
    mark: scoring::Mark,
    cpu: Duration,
    /// Its time as a share of the limit. One that was stopped counts as endless.
    pub load: f64,
    remark: Option<String>,
}

/// A solution's index, with a test's; or with none, for all the tests that the groups' rules ask for.
type Job = (usize, Option<usize>);

/// A solution that should be too slow may run for `too_slow_margin` times the limit, to show by how much it is.
pub fn run(verifier: &Verifier, stage: &'static str, candidates: &mut [Candidate], time_ms: u64, too_slow_margin: f64) {
    let spec = verifier.spec;
    let shared = &*candidates;
    let (by_group, by_test): (Vec<_>, Vec<_>) =
        (0..shared.len()).partition(|&index| spec.scoring.is_some() && !shared[index].solution.is_reference());
    let pairs = (0..spec.tests.len()).flat_map(|test| by_test.iter().map(move |&index| (index, Some(test))));
    let jobs: Vec<Job> = by_group.iter().map(|&index| (index, None)).chain(pairs).collect();

    let last_needed = Mutex::new(vec![usize::MAX; shared.len()]);
    let finished = verifier.each(stage, &jobs, |grader, &(index, test)| {
        let candidate = &shared[index];
        let mut runs = Vec::new();
        let mut run_on = |test: &Test| candidate.run_on(verifier, grader, test, time_ms, too_slow_margin);
        match (test, &spec.scoring) {
            (Some(test), _) if test <= lock(&last_needed)[index] => {
                let run = run_on(&spec.tests[test]);
                if candidate.is_settled_by(&run, too_slow_margin) {
                    let last = &mut lock(&last_needed)[index];
                    *last = test.min(*last);
                }
                runs.push((test, run));
            }
            (None, Some(root)) => {
                // A fault in the groups shows again when the report adds up these runs.
                let _ = scoring::score(root, &spec.tests, &mut |test| {
                    let run = run_on(test);
                    let mark = run.mark;
                    runs.push((index_of(spec, test), run));
                    Ok(mark)
                });
            }
            _ => {}
        }
        runs
    });
    for (&(index, _), runs) in jobs.iter().zip(finished) {
        candidates[index].runs.extend(runs.into_iter().filter(|(test, _)| *test <= lock(&last_needed)[index]));
    }
}

fn index_of(spec: &Spec, test: &Test) -> usize {
    spec.tests.iter().position(|listed| listed.name == test.name).unwrap_or_default()
}

impl<'a> Candidate<'a> {
    pub fn new(verifier: &Verifier, solution: &'a Solution, program: Arc<Program>) -> Self {
        let time_factor =
            verifier.grader().time_limit(&program).as_millis() as f64 / verifier.spec.limits.time_ms as f64;
        Self { solution, program, time_factor: time_factor.max(1.0), runs: BTreeMap::new() }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.values()
    }

    /// Its slowest run with a permitted verdict, in milliseconds, with its language's extra time taken out.
    pub fn slowest_permitted_ms(&self) -> Option<f64> {
        let permitted = self.runs().filter(|run| !self.breaks_promise(run));
        permitted.map(|run| run.cpu).max().map(|cpu| cpu.as_secs_f64() * 1000.0 / self.time_factor)
    }

    pub fn must_be_too_slow(&self) -> bool {
        self.solution.required == [CoarseVerdict::TimeLimit]
    }

    fn run_on(&self, verifier: &Verifier, grader: &mut Grader, test: &Test, time_ms: u64, too_slow_margin: f64) -> Run {
        let limit = Duration::from_millis(time_ms).mul_f64(self.time_factor);
        let allowed = if self.must_be_too_slow() { limit.mul_f64(too_slow_margin.max(1.0)) } else { limit };
        let result = match grader.run_test(&self.program, test, allowed) {
            Ok(result) => result,
            Err(error) => {
                if !error.is::<CheckerFault>() {
                    verifier.abort(&error);
                }
                let verdict = Verdict::JudgeError;
                let remark = Some(format!("{error:#}"));
                return Run { coarse: None, verdict, mark: (false, None), cpu: Duration::ZERO, load: 0.0, remark };
            }
        };
        let cpu = result.cpu();
        let verdict = result.verdict;
        let load = if verdict == Verdict::TimeLimit { f64::INFINITY } else { cpu.div_duration_f64(limit) };
        if load > 1.0 && self.must_be_too_slow() {
            let coarse = Some(CoarseVerdict::TimeLimit);
            return Run { coarse, verdict: Verdict::TimeLimit, mark: (false, None), cpu, load, remark: None };
        }
        let coarse = Some(result.coarse_verdict());
        let mark = result.mark();
        let remark = result.feedback.judge_message.or(result.note.map(|note| note.to_string()));
        Run { coarse, verdict, mark, cpu, load, remark }
    }

    fn breaks_promise(&self, run: &Run) -> bool {
        !run.coarse.is_some_and(|coarse| self.solution.permitted.contains(&coarse))
    }

    fn keeps_promise(&self, run: &Run) -> bool {
        run.coarse.is_some_and(|coarse| self.solution.required.contains(&coarse))
    }

    fn is_settled_by(&self, run: &Run, too_slow_margin: f64) -> bool {
        self.breaks_promise(run) || self.keeps_promise(run) && (!self.must_be_too_slow() || run.load >= too_slow_margin)
    }

    fn score(&self, spec: &Spec) -> anyhow::Result<Option<(Option<Verdict>, u8)>> {
        let mut mark = |test: &Test| Ok(self.runs.get(&index_of(spec, test)).map_or((false, None), |run| run.mark));
        spec.scoring.as_ref().map(|root| Ok(scoring::score(root, &spec.tests, &mut mark)?.verdict())).transpose()
    }

    pub fn report(&self, spec: &Spec, report: &mut Report) {
        let name = self.solution.path();
        let solution = self.solution;
        let first = |wanted: &dyn Fn(&Run) -> bool| {
            self.runs.iter().find(|(_, run)| wanted(run)).map(|(&test, run)| (spec.tests[test].name.as_str(), run))
        };
        let broken = first(&|run| self.breaks_promise(run));
        let fulfilled = first(&|run| self.keeps_promise(run));
        let deciding = broken.or(fulfilled).or_else(|| first(&|run| run.verdict != Verdict::Accepted));
        let scored = self.score(spec);
        let (earned, score) = match &scored {
            Ok(Some((earned, score))) => (*earned, Some(*score)),
            _ => (None, None),
        };
        let is_partial = earned == Some(Verdict::Partial);

        let complaint = if let Some((test, run)) = broken {
            let remark = run.remark.as_ref().map_or(String::new(), |remark| format!(" {remark}"));
            let promise = if solution.is_reference() {
                "a reference solution must pass every test".into()
            } else {
                format!("it may only {}", in_words(&solution.permitted))
            };
            Some(format!("gets “{}” on the test {test}, but {promise}.{remark}", run.verdict.label()))
        } else if fulfilled.is_none() && !solution.required.is_empty() {
            Some(format!("should {} on some test, and does not.", in_words(&solution.required)))
        } else if let Err(error) = &scored {
            Some(format!("cannot be scored: {error:#}"))
        } else if solution.folder == "partially_accepted" && !is_partial {
            let got = score.map_or("the problem has no groups".into(), |score| format!("it scores {score} of 100"));
            Some(format!("should earn some of the points, but {got}."))
        } else {
            None
        };
        match (&complaint, score) {
            (Some(complaint), _) if solution.is_reference() => {
                report.block(Check::Solutions, format!("The solution {name} {complaint}"));
            }
            (Some(complaint), _) => report.fail(Check::Solutions, format!("{name} {complaint}")),
            (None, Some(score @ ..100)) if solution.is_reference() => {
                report.warn(Check::Solutions, format!("{name} passes every test but scores only {score} of 100."));
            }
            _ => {}
        }
        let by_tests = deciding.map_or(Verdict::Accepted, |(_, run)| run.verdict);
        report.solutions.push(SolutionReport {
            name,
            verdict: earned.filter(|_| broken.is_none()).unwrap_or(by_tests),
            as_expected: complaint.is_none(),
            test: deciding.map(|(test, _)| test.to_owned()),
            score,
            slowest_ms: self.runs().map(|run| run.cpu.as_millis() as u64).max().unwrap_or(0),
        });
    }
}

fn in_words(verdicts: &[CoarseVerdict]) -> String {
    let phrase = |coarse: &CoarseVerdict| match coarse {
        CoarseVerdict::Accepted => "be accepted",
        CoarseVerdict::WrongAnswer => "give a wrong answer",
        CoarseVerdict::TimeLimit => "exceed the time limit",
        CoarseVerdict::RuntimeError => "crash",
    };
    verdicts.iter().map(phrase).collect::<Vec<_>>().join(" or ")
}
