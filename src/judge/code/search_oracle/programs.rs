//! Runs a package's validators, solutions and checker on one input, and finds out which of them work here.

use std::cell::RefCell;
use std::time::Duration;

use super::PATIENCE;
use crate::judge::code::Grader;
use crate::judge::code::grader::NoValidator;
use crate::judge::code::runner::Run;
use crate::judge::code::study::Rulings;
use crate::language::{Language, NotBuilt};
use crate::problem::{Solution, Spec};

pub struct Programs<'a> {
    pub spec: &'a Spec,
    pub grader: RefCell<Grader<'a>>,
    /// The shortest tests, on which a program shows that it works here at all.
    pub trials: Vec<(String, String)>,
}

impl Programs<'_> {
    pub fn is_legal(&self, input: &str) -> anyhow::Result<bool> {
        Ok(self.spec.misfit_input(input.as_bytes()).is_none()
            && self.grader.borrow_mut().first_refusal(input.as_bytes(), self.spec.usual_args().0)?.is_none())
    }

    pub fn first_rulings(&self) -> anyhow::Result<Rulings> {
        let is_validated = self.can_validate()?;
        let reference = self.quickest()?;
        // An illegal input can send either into an endless loop.
        let patience = (self.grader.borrow().spent * 3 + Duration::from_millis(100)).min(PATIENCE);
        Ok(Rulings::new(is_validated, reference, patience))
    }

    /// A validator that cannot be built, or that refuses the problem's own tests, says nothing about other inputs.
    /// A fault of the machine says nothing about the validator, so it is an error.
    fn can_validate(&self) -> anyhow::Result<bool> {
        if !self.spec.has_validation() {
            return Ok(false);
        }
        for (input, _) in self.trials.iter().take(3) {
            match self.is_legal(input) {
                Ok(false) => {}
                Err(error) if error.is::<NotBuilt>() || error.is::<NoValidator>() => return Ok(false),
                is_legal => return is_legal,
            }
        }
        Ok(self.trials.is_empty())
    }

    pub fn accepted(&self) -> impl Iterator<Item = (usize, &Solution)> {
        self.spec.solutions.iter().enumerate().filter(|(_, solution)| solution.is_reference())
    }

    fn quickest(&self) -> anyhow::Result<Option<usize>> {
        let start_up = |solution: &Solution| {
            solution.sources.files.keys().filter_map(|it| Language::of_file(it)).map(start_up_rank).min()
        };
        let mut accepted: Vec<_> = self.accepted().collect();
        accepted.sort_by_key(|(_, solution)| start_up(solution).unwrap_or(u8::MAX));
        for (index, solution) in accepted {
            if self.works(solution)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub fn works(&self, solution: &Solution) -> anyhow::Result<bool> {
        let Some((input, answer)) = self.trials.first() else { return Ok(self.run(solution, "")?.is_some()) };
        let Some(run) = self.run(solution, input)? else { return Ok(false) };
        Ok(run.fault().is_none() && self.accepts(input, answer.as_bytes(), &run.execution.output)? == Some(true))
    }

    /// None if it cannot be built.
    pub fn run(&self, solution: &Solution, input: &str) -> anyhow::Result<Option<Run>> {
        let grader = &mut self.grader.borrow_mut();
        let Ok(program) = grader.build_solution(&solution.sources)? else { return Ok(None) };
        let run = grader.run_unchecked(&program, input.as_bytes())?;
        program.require_intact()?;
        Ok(Some(run))
    }

    /// None if the checker breaks down, as some do when an output beats the answer.
    pub fn accepts(&self, input: &str, answer: &[u8], output: &[u8]) -> anyhow::Result<Option<bool>> {
        self.grader.borrow_mut().check_text(input, answer, output, self.spec.usual_args().1)
    }
}

/// On a tiny input, starting is most of a run.
fn start_up_rank(language: Language) -> u8 {
    match language {
        Language::C | Language::Cpp | Language::Rust => 0,
        Language::Python => 1,
        _ => 2,
    }
}
