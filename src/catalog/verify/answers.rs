//! What can be known of the answers where no accepted solution vouches for them.

use std::collections::HashMap;

use super::report::{Check, Report};
use super::verifier::Verifier;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, TestData};

/// Every file can be read, and no two tests want different outputs for one input.
pub fn check(verifier: &Verifier, report: &mut Report) -> anyhow::Result<()> {
    let grader = verifier.grader();
    let mut first_with = HashMap::new();
    for test in &verifier.spec.tests {
        let TestData::Files { input, answer } = &test.data else { continue };
        grader.input_of(test)?;
        let (first, first_answer) = *first_with.entry((input, &test.checker_args)).or_insert((&test.name, answer));
        if first_answer != answer
            && verifier.spec.checker == Checker::Tokens
            && let Ok(checker) = TokenChecker::new(&test.checker_args)
            && !checker.accepts(&first_answer.bytes(verifier.files)?, &answer.bytes(verifier.files)?)
        {
            let name = &test.name;
            report.block(Check::Answers, format!("The tests {first} and {name} have one input and different answers."));
        }
    }
    Ok(())
}
