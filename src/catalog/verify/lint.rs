//! The checks that need no program to be run.

use std::collections::HashMap;

use super::report::{Check, Report};
use crate::judge::code::scoring;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, Solution, Spec, TestData};

pub fn check(spec: &Spec, report: &mut Report) {
    if spec.tests.is_empty() {
        report.block(Check::MissingPart, "There is no test, so no program can be judged.");
    } else if spec.tests.iter().all(|test| test.sample) {
        report.fail(Check::MissingPart, "There is no hidden test, so printing the samples' answers is accepted.");
    }
    if spec.samples().next().is_none() && !spec.is_interactive() {
        report.warn(Check::MissingPart, "There is no sample, so the statement shows none.");
    }
    // A problem with its own oracle needs none of these programs.
    if spec.local_oracle().is_none() {
        if !spec.solutions.iter().any(Solution::is_reference) {
            report.fail(Check::MissingPart, "There is no accepted solution, so nothing vouches for the answers.");
        }
        if !spec.has_validation() {
            report.warn(Check::MissingPart, "There is no input validator, so no input is held to the constraints.");
        }
        if spec.solutions.iter().all(Solution::is_reference) {
            report.warn(Check::MissingPart, "There is no wrong solution, so nothing shows that the tests catch one.");
        }
    }
    check_duplicates(spec, report);
    if spec.checker == Checker::Tokens {
        check_full_marks(spec, report);
    }
}

/// Whether the built-in checker and the groups let a program that is right on every test be accepted.
fn check_full_marks(spec: &Spec, report: &mut Report) {
    let wrong_flags =
        spec.tests.iter().find_map(|test| Some((&test.name, TokenChecker::new(&test.checker_args).err()?)));
    if let Some((test, cause)) = wrong_flags {
        report.block(Check::Answers, format!("The checker's flags on {test} are wrong: {cause}"));
    }
    let Some(root) = spec.scoring.as_ref().filter(|_| !spec.tests.is_empty()) else { return };
    match scoring::score(root, &spec.tests, &mut |_| Ok((true, None))).map(|scored| scored.verdict().1) {
        Ok(100) => {}
        Ok(score) => report.block(Check::Answers, format!("Passing every test earns only {score} of 100.")),
        Err(error) => report.block(Check::Answers, format!("Passing every test cannot be scored: {error:#}")),
    }
}

/// Groups often share tests on purpose, so only a repeat within one group is reported.
fn check_duplicates(spec: &Spec, report: &mut Report) {
    let mut first_with = HashMap::new();
    for test in &spec.tests {
        let TestData::Files { input, answer } = &test.data else { continue };
        let first = *first_with.entry((test.sample, &test.group, input, answer)).or_insert(&test.name);
        if *first != test.name {
            report.warn(Check::DuplicateInput, format!("The test {} repeats {first}.", test.name));
        }
    }
}
