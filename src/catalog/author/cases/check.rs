//! Runs the reference solution on the tests that an edit changed.

use super::Batch;
use crate::catalog::author::dispute::{self, Choice, Dispute};
use crate::error::Result;
use crate::problem::{Checker, Spec, TestData};
use crate::text::in_short;

impl Batch<'_> {
    /// What the author must be asked before the tests that differ from those of `before` are saved.
    pub(super) fn check(&mut self, before: &Spec, choice: Choice) -> Result<Option<Dispute>> {
        if choice == Choice::SaveAnyway {
            return Ok(None);
        }
        let mut first: Option<Dispute> = None;
        let mut others = Vec::new();
        for position in 0..self.spec.tests.len() {
            let test = &self.spec.tests[position];
            if before.test(&test.name).is_some_and(|old| old.data == test.data) {
                continue;
            }
            let is_its_own_output = test.follows_reference && before.checker == Checker::Tokens;
            let mut found = if is_its_own_output {
                dispute::of_signature(before, self.files, test)?
            } else {
                dispute::of_test(&mut self.grader, before, self.files, test)?
            };
            if choice == Choice::TakeAnswers && found.as_ref().is_some_and(|found| found.can_take_answers) {
                self.take_answer(position)?;
                found = dispute::of_test(&mut self.grader, before, self.files, &self.spec.tests[position])?;
            }
            match found {
                Some(found) if !found.can_take_answers => return Ok(Some(found)),
                Some(_) if first.is_some() => others.push(self.spec.tests[position].name.clone()),
                found => first = first.or(found),
            }
        }
        if let Some(first) = first.as_mut().filter(|_| !others.is_empty()) {
            first.finding += &format!("\nIt also disagrees with the answers of {}.", in_short(&others));
        }
        Ok(first)
    }

    fn take_answer(&mut self, position: usize) -> Result<()> {
        let mut test = self.spec.tests[position].clone();
        if let TestData::Files { input, answer } = &mut test.data {
            (*answer, test.follows_reference) = self.answer(&test.name, input, None)?;
        }
        self.tally.answered.push(test.name.clone());
        self.spec.tests[position] = test;
        Ok(())
    }
}
