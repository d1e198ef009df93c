//! Runs edits on the small cases, and keeps those that pass or come closer.

use std::collections::HashMap;
use std::time::Duration;

use super::cases::distance;
use crate::judge::code::edits::{Case, EditJudge};
use crate::language::sweep::{Allowance, Outcome, Sweeper, Try};
use crate::problem::oracle::Input;

const FIRST_STEPS: u32 = 500_000;
const FIRST_TIME: Duration = Duration::from_millis(100);
const LARGEST_QUICK: f64 = 300.0;
/// For a case on which the program does not end, once an edit has made it end on another.
const SECOND_STEPS: u32 = 25_000;
/// What a case that no test requires counts for.
const ADVISORY_WEIGHT: f64 = 0.2;

/// An edit, and its distance from passing on each case that it has been run on.
pub struct Candidate {
    pub edit: usize,
    pub distances: Vec<Option<f64>>,
}

impl Candidate {
    pub fn passed(&self) -> usize {
        self.distances.iter().filter(|distance| **distance == Some(0.0)).count()
    }

    pub fn passes_required(&self, cases: &[Case]) -> bool {
        cases.iter().zip(&self.distances).all(|(case, distance)| !case.is_required || *distance == Some(0.0))
    }

    /// Weak tests can be passed by chance. So it must also pass what the learner's own program does, and some of the rest.
    pub fn is_credible(&self, cases: &[Case], original: &[Option<f64>]) -> bool {
        let passes = |case: &usize| self.distances[*case] == Some(0.0);
        let others = || (0..cases.len()).filter(|case| !cases[*case].is_required);
        self.passes_required(cases)
            && others().filter(|case| original.get(*case) == Some(&Some(0.0))).all(|case| passes(&case))
            && others().filter(passes).count() * 3 >= others().count()
    }

    /// From 0, if it passes every case, to 1.
    pub fn score(&self, cases: &[Case]) -> f64 {
        let weights = || cases.iter().map(|case| if case.is_required { 1.0 } else { ADVISORY_WEIGHT });
        let weighted = weights().zip(&self.distances).map(|(weight, distance)| weight * distance.unwrap_or(1.0));
        weighted.sum::<f64>() / weights().sum::<f64>()
    }
}

/// Remembers how far each output was from each case's answer, as most edits print what another did.
#[derive(Default)]
pub struct Marks(HashMap<(usize, Vec<u8>), f64>);

impl Marks {
    pub fn distance(
        &mut self,
        judge: &mut EditJudge,
        cases: &[Case],
        case: usize,
        output: Option<Vec<u8>>,
    ) -> anyhow::Result<f64> {
        let Some(key) = output.map(|output| (case, output)) else { return Ok(1.0) };
        if let Some(known) = self.0.get(&key) {
            return Ok(*known);
        }
        let apart = if judge.accepts(&cases[case], &key.1)? { 0.0 } else { distance(&cases[case].answer, &key.1) };
        self.0.insert(key, apart);
        Ok(apart)
    }
}

pub struct Screen<'a, 'j> {
    judge: &'a mut EditJudge<'j>,
    marks: &'a mut Marks,
    sweeper: &'a Sweeper<'a>,
    cases: &'a [Case],
    /// How the program fares with no further edit.
    outcomes: Vec<Outcome>,
    pub unedited: Candidate,
    /// The cases that it fails, and then the others.
    order: Vec<usize>,
}

impl<'a, 'j> Screen<'a, 'j> {
    pub fn new(
        judge: &'a mut EditJudge<'j>,
        marks: &'a mut Marks,
        sweeper: &'a Sweeper,
        cases: &'a [Case],
    ) -> anyhow::Result<Self> {
        let first = |case: &'a Case| {
            let allowance = Allowance { steps: FIRST_STEPS, time: FIRST_TIME, output_bytes: room(case) };
            Try { input: &case.input, change: None, allowance }
        };
        let mut outcomes = judge.sweep(sweeper, &cases.iter().map(first).collect::<Vec<_>>())?;
        for (case, outcome) in cases.iter().zip(&mut outcomes).skip(1) {
            // A short input can call for more work than any try is allowed. Only a proof can judge an edit on it.
            if outcome.output.is_none() && Input::Text(case.input.clone()).largest_number() > LARGEST_QUICK {
                *outcome = Outcome::unreached(case.answer.clone());
            }
        }
        let mut distances = Vec::new();
        for (case, outcome) in outcomes.iter().enumerate() {
            distances.push(Some(marks.distance(judge, cases, case, outcome.output.clone())?));
        }
        let mut order: Vec<_> = (0..cases.len()).collect();
        order.sort_by_key(|case| (distances[*case] == Some(0.0), !cases[*case].is_required));
        Ok(Self { judge, marks, sweeper, cases, outcomes, unedited: Candidate { edit: 0, distances }, order })
    }

    pub fn judge(&mut self) -> &mut EditJudge<'j> {
        self.judge
    }

    pub fn prints_first(&self, output: &str) -> bool {
        self.outcomes.first().is_some_and(|first| first.output.as_deref() == Some(output.as_bytes()))
    }

    /// The first case that fails.
    pub fn target(&self) -> Option<usize> {
        self.order.first().copied().filter(|case| self.unedited.distances[*case] != Some(0.0))
    }

    /// Ochiai's measure of how much more the failing runs come to an edit's place than the passing ones. None if the
    /// run on the target does not.
    pub fn suspicion(&self, edit: usize) -> Option<f64> {
        let reaches = |case: usize| self.sweeper.reaches(&self.outcomes[case], edit);
        let reaching = || (0..self.cases.len()).filter(|case| reaches(*case));
        let failing = reaching().filter(|case| self.unedited.distances[*case] != Some(0.0)).count();
        reaches(self.target()?).then(|| failing as f64 / (reaching().count() as f64).sqrt())
    }

    /// Those that do better on the target. Each goes on through the cases until it fails one that is required.
    pub fn improving(&mut self, edits: &[usize]) -> anyhow::Result<Vec<Candidate>> {
        let Some(target) = self.target() else { return Ok(Vec::new()) };
        let untried = |edit: &usize| Candidate { edit: *edit, distances: vec![None; self.cases.len()] };
        let mut candidates: Vec<_> = edits.iter().map(untried).collect();
        self.run(candidates.iter_mut().collect(), &[target])?;
        candidates.retain(|it| it.distances[target] < self.unedited.distances[target]);
        // In growing groups, since each run has a price and most edits fail early.
        let order = self.order.clone();
        let mut done = 1;
        while done < order.len() {
            let cases = self.cases;
            let is_fine = |it: &Candidate, case: usize| !cases[case].is_required || it.distances[case] == Some(0.0);
            let alive: Vec<_> =
                candidates.iter_mut().filter(|it| order[..done].iter().all(|case| is_fine(it, *case))).collect();
            let next = if alive.len() < 8 { order.len() } else { (done * 2).min(order.len()) };
            self.run(alive, &order[done..next])?;
            done = next;
        }
        Ok(candidates)
    }

    /// Runs them on the cases that they have not been run on.
    pub fn complete(&mut self, candidates: &mut [Candidate]) -> anyhow::Result<()> {
        self.run(candidates.iter_mut().collect(), &self.order.clone())
    }

    fn run(&mut self, mut candidates: Vec<&mut Candidate>, cases: &[usize]) -> anyhow::Result<()> {
        let mut asked = Vec::new();
        let mut tries = Vec::new();
        for &case in cases {
            for (position, candidate) in candidates.iter_mut().enumerate().filter(|it| it.1.distances[case].is_none()) {
                if self.sweeper.reaches(&self.outcomes[case], candidate.edit) {
                    asked.push((position, case));
                    let allowance = self.allowance(case);
                    tries.push(Try { input: &self.cases[case].input, change: Some(candidate.edit), allowance });
                } else {
                    candidate.distances[case] = self.unedited.distances[case];
                }
            }
        }
        for ((position, case), outcome) in asked.into_iter().zip(self.judge.sweep(self.sweeper, &tries)?) {
            // Once the time is up, a checker runs only for proofs.
            let output = outcome.output.filter(|it| !self.judge.is_spent() || *it == self.cases[case].answer);
            let distance = self.marks.distance(self.judge, self.cases, case, output)?;
            candidates[position].distances[case] = Some(distance);
        }
        Ok(())
    }

    /// Some times what the program takes as it is, if it ends.
    fn allowance(&self, case: usize) -> Allowance {
        let Outcome { output, steps, time, .. } = &self.outcomes[case];
        let (steps, time) = match output {
            Some(_) => (*steps, *time),
            None if self.target() == Some(case) => (0, Duration::from_millis(2)),
            None => (SECOND_STEPS, Duration::from_millis(10)),
        };
        let case = &self.cases[case];
        let for_its_size = 3_000 + 100 * (case.input.len() + case.answer.len()) as u32;
        let time = time.min(FIRST_TIME) * 2 + Duration::from_millis(4);
        Allowance { steps: steps.min(FIRST_STEPS) * 4 + for_its_size, time, output_bytes: room(case) }
    }
}

fn room(case: &Case) -> u32 {
    case.answer.len() as u32 * 4 + 400
}
