//! A recurrence's known-wrong solutions: the author's mistakes, and then its mutants.
//!
//! A mutant is for test suites to catch. It names no program, since many slips give the results of one.

use super::Solver;
use crate::problem::oracle::{Input, Proof, Reply, Solve, WrongSolution};
use crate::recurrence::{Limits, Recurrence, Slip};

const MUTANTS_TRIED: usize = 24;
const MUTANTS_KEPT: usize = 4;
/// A mutant may never end, and there are many to try.
const LIMITS: Limits = Limits { steps: 200_000, ..Limits::SMALL };

pub struct Findings {
    /// For each of the author's mistakes, whether a small input catches it.
    is_catchable: Vec<bool>,
    mutants: Vec<(Slip, Recurrence)>,
}

impl Solver {
    /// None if it fails on one of the first round. Later inputs may pass its limits.
    pub fn small_outputs(&self, recurrence: &Recurrence) -> Option<Vec<String>> {
        let output = |input| self.output_of(recurrence, input, LIMITS).ok();
        let [first, later @ ..] = self.small_rounds() else { return None };
        let later = later.iter().flatten().map(|input| output(input).or_else(|| Some(String::new())));
        first.iter().map(output).chain(later).collect()
    }

    /// The first of each kind that is wrong on small inputs in a way that has not been `seen`.
    fn find_mutants(&self, mut seen: Vec<Vec<String>>) -> Vec<(Slip, Recurrence)> {
        let mut kept: Vec<(Slip, Recurrence)> = Vec::new();
        for (slip, mutant) in self.recurrence.mutants(MUTANTS_TRIED) {
            if kept.len() < MUTANTS_KEPT
                && kept.iter().all(|(earlier, _)| *earlier != slip)
                && let Some(outputs) = self.small_outputs(&mutant).filter(|outputs| !seen.contains(outputs))
            {
                seen.push(outputs);
                kept.push((slip, mutant));
            }
        }
        kept
    }

    pub(super) fn known_wrong(&self) -> Vec<WrongSolution<'_>> {
        let wrong = self.wrong.get_or_init(|| {
            let right = self.small_outputs(&self.recurrence);
            let mistaken: Vec<_> = self.mistakes.iter().map(|(_, wrong)| self.small_outputs(wrong)).collect();
            let is_catchable = mistaken.iter().map(|outputs| outputs.is_some() && *outputs != right).collect();
            let seen = mistaken.into_iter().chain([right]).flatten().collect();
            Findings { is_catchable, mutants: self.find_mutants(seen) }
        });
        let named =
            self.mistakes.iter().zip(&wrong.is_catchable).map(|((mistake, wrong), is_catchable)| WrongSolution {
                name: mistake.name.clone(),
                mistake: Some(mistake.clone()),
                hint: Some("Look for a small input on which this idea goes wrong.".into()),
                is_catchable: *is_catchable,
                proof: Proof::Results,
                run: self.run(wrong),
            });
        let mutants = wrong.mutants.iter().map(|(slip, mutant)| {
            let (name, hint) = in_words(*slip);
            WrongSolution {
                name: name.into(),
                mistake: None,
                hint: Some(hint.into()),
                is_catchable: true,
                proof: Proof::Results,
                run: self.run(mutant),
            }
        });
        named.chain(mutants).collect()
    }

    fn run<'a>(&'a self, wrong: &'a Recurrence) -> Solve<'a> {
        let reply = |output: String| Reply::Printed(output.into());
        Box::new(move |input: &Input| Ok(self.output_of(wrong, input, Limits::SMALL).map_or(Reply::Unknown, reply)))
    }
}

fn in_words(slip: Slip) -> (&'static str, &'static str) {
    match slip {
        Slip::BaseCase => ("A wrong base case", "Try the smallest inputs."),
        Slip::MissingChoice => ("A missing choice", "Let each kind of step be the one that matters in some case."),
        Slip::Opposite => ("The opposite choice", "Try an input on which the choices lead to different results."),
        Slip::ShortRange => ("A loop that is one short", "Let the first option matter, and the last."),
        Slip::Boundary => ("A comparison that is off by one", "Try values that are equal, or that fit exactly."),
    }
}
