//! A package as an oracle: its validators, reference solution, checker and wrong solutions, run in the sandbox.

use std::cell::RefCell;
use std::ops::Deref;

use super::runner::Run;
use super::test_files::OpenTest;
use super::{Grader, Judge};
use crate::db::FileStore;
use crate::problem::oracle::{Input, Mistake, Oracle, Proof, Reply, Ruling, Solve, WrongSolution};
use crate::problem::{Solution, Spec, Test, TestData};

/// A longer sample is no small input.
const MAX_SAMPLE_BYTES: usize = 8 << 10;

/// Any problem's oracle: its own if it has one, and otherwise its package's programs.
pub struct ProblemOracle<'a>(PackageOracle<'a>);

impl Judge {
    pub fn oracle<'a>(&'a self, spec: &'a Spec, files: &'a FileStore) -> ProblemOracle<'a> {
        ProblemOracle(PackageOracle { spec, files, grader: self.grader(spec, files).into() })
    }
}

impl<'a> Deref for ProblemOracle<'a> {
    type Target = dyn Oracle + 'a;

    fn deref(&self) -> &Self::Target {
        self.0.spec.local_oracle().unwrap_or(&self.0)
    }
}

struct PackageOracle<'a> {
    spec: &'a Spec,
    files: &'a FileStore,
    grader: RefCell<Grader<'a>>,
}

impl Oracle for PackageOracle<'_> {
    fn read_input(&self, typed: &str) -> Result<Input, String> {
        self.spec.typed_input(typed).map(Input::Text)
    }

    fn read_output(&self, typed: &str) -> Result<Vec<u8>, String> {
        self.spec.typed_output(typed).map(String::into_bytes)
    }

    fn validate(&self, input: &Input) -> Ruling<()> {
        let refusal = self.grader.borrow_mut().first_refusal(input.text().as_bytes(), self.spec.usual_args().0)?;
        // A lax validator must not let a case break the driver of a right function.
        let refusal = refusal.map(|(_, reason)| reason).or_else(|| self.spec.misfit_input(input.text().as_bytes()));
        Ok(refusal.map_or(Ok(()), Err))
    }

    fn answer(&self, input: &Input) -> Ruling<Vec<u8>> {
        self.grader.borrow_mut().answer(input.text().as_bytes())
    }

    fn accepts(&self, input: &Input, answer: &[u8], output: &[u8]) -> anyhow::Result<bool> {
        let test = OpenTest::in_memory(&input.text(), answer.to_vec())?;
        Ok(self.grader.borrow_mut().check(&test, output, self.spec.usual_args().1)?.accepted)
    }

    /// One that cannot be built here is passed over.
    fn wrong_solutions(&self) -> anyhow::Result<Vec<WrongSolution<'_>>> {
        let mut built = Vec::new();
        for solution in self.spec.solutions.iter().filter(|solution| solution.is_known_wrong()) {
            let Ok(program) = self.grader.borrow_mut().build_solution(&solution.sources)? else { continue };
            let run = Box::new(move |input: &Input| {
                let run = self.grader.borrow_mut().run_unchecked(&program, input.text().as_bytes())?;
                program.require_intact()?;
                Ok(reply(run))
            });
            built.push(wrong_solution(solution, run));
        }
        Ok(built)
    }

    /// Only a sample is public, and not even that where the tests are an interactor's secrets.
    fn cases(&self, test: &Test) -> anyhow::Result<Vec<Input>> {
        match &test.data {
            TestData::Files { input, .. } if test.sample && !self.spec.is_interactive() => {
                let (text, is_whole) = input.excerpt(self.files, MAX_SAMPLE_BYTES)?;
                Ok(Vec::from_iter(is_whole.then_some(Input::Text(text))))
            }
            _ => Ok(Vec::new()),
        }
    }

    fn small_inputs(&self) -> anyhow::Result<Vec<Vec<Input>>> {
        let mut samples = Vec::new();
        for test in self.spec.samples() {
            samples.extend(self.cases(test)?);
        }
        samples.sort();
        Ok(vec![samples])
    }
}

/// It goes by the name of its mistake, or else of its file.
pub(super) fn wrong_solution<'a>(solution: &Solution, run: Solve<'a>) -> WrongSolution<'a> {
    let mistake = solution.mistake.as_ref().map(Mistake::from);
    let name = mistake.as_ref().map_or(&solution.sources.name, |mistake| &mistake.name).clone();
    WrongSolution { name, mistake, hint: None, is_catchable: true, proof: Proof::Results, run }
}

pub(super) fn reply(run: Run) -> Reply {
    run.fault().map_or(Reply::Printed(run.execution.output), |fault| Reply::Failed(fault.label()))
}
