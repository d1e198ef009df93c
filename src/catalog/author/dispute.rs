//! Holds a changed test, checker or limit to the signature and the reference solution before it is saved.
//! Everything here blocks.

use serde::Deserialize;

use super::answers;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::judge::code::{CheckerFault, Grader, Judge};
use crate::language::NotBuilt;
use crate::problem::{Checker, Sources, Spec, Test, TestData};
use crate::text::clipped;

/// The button that the author pressed, among those that a question offered.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    #[default]
    Ask,
    SaveAnyway,
    TakeAnswers,
    AddBeside,
}

/// Why a change waits for the author's word.
pub struct Dispute {
    pub finding: String,
    pub is_wrong_answer: bool,
    /// Whether the reference solution's own output could stand in for the answers.
    pub can_take_answers: bool,
}

impl Dispute {
    fn about(finding: String) -> Self {
        Self { finding, is_wrong_answer: false, can_take_answers: false }
    }

    pub fn question(&self) -> String {
        format!("Nothing was saved, because a right program could be failed. {}", self.finding)
    }
}

/// Why no function with the problem's signature could pass this test.
pub(super) fn of_signature(spec: &Spec, files: &FileStore, test: &Test) -> Result<Option<Dispute>> {
    let misfit = spec.misfit(test, files).map_err(|cause| {
        Error::Unavailable(format!("Nothing was saved, because the test {} could not be read: {cause}.", test.name))
    })?;
    Ok(misfit.map(Dispute::about))
}

/// How a function, or the solution that gives the answers, fails this test. None if they pass, or there are none.
pub(super) fn of_test(grader: &mut Grader, spec: &Spec, files: &FileStore, test: &Test) -> Result<Option<Dispute>> {
    if let Some(misfit) = of_signature(spec, files, test)? {
        return Ok(Some(misfit));
    }
    run(grader, spec, files, &answers::references(spec), test).map_err(|cause| {
        Error::Unavailable(format!("Nothing was saved, because the reference solution could not be run: {cause:#}."))
    })
}

/// What to ask the author, if that solution fails any test.
pub(super) fn of_all_tests(judge: &Judge, files: &FileStore, spec: &Spec) -> Result<Option<String>> {
    let mut grader = judge.grader(spec, files);
    let found = spec.tests.iter().find_map(|test| of_test(&mut grader, spec, files, test).transpose());
    Ok(found.transpose()?.map(|dispute| dispute.question()))
}

/// The name of the first of these tests that the solution fails, if that is by a wrong answer. Any other failure is for
/// verifying to report.
pub(super) fn first_wrong<'a>(
    grader: &mut Grader,
    spec: &Spec,
    files: &FileStore,
    solution: &Sources,
    mut tests: impl Iterator<Item = &'a Test>,
) -> Option<&'a str> {
    let (test, found) =
        tests.find_map(|test| Some((test, run(grader, spec, files, &[solution], test).transpose()?)))?;
    found.ok()?.is_wrong_answer.then_some(&test.name)
}

/// By the first of `solutions` whose language is installed.
fn run(
    grader: &mut Grader,
    spec: &Spec,
    files: &FileStore,
    solutions: &[&Sources],
    test: &Test,
) -> anyhow::Result<Option<Dispute>> {
    let TestData::Files { answer, .. } = &test.data else { return Ok(None) };
    for sources in solutions {
        let solution = format!("The reference solution {}", sources.name);
        let program = match grader.build_solution(sources)? {
            Ok(program) => program,
            Err(NotBuilt::NoToolchain(_)) => continue,
            Err(reason) => return Ok(Some(Dispute::about(format!("{solution} cannot be used, as {reason}")))),
        };
        let limit = grader.time_limit(&program);
        let result = match grader.run_test(&program, test, limit) {
            Err(error) if error.is::<CheckerFault>() => {
                let finding = format!("{solution} cannot be judged on the test {}: {error:#}", test.name);
                return Ok(Some(Dispute::about(finding)));
            }
            result => result?,
        };
        if result.verdict == Verdict::Accepted {
            return Ok(None);
        }
        let mut lines = vec![format!("{solution} gets “{}” on the test {}.", result.verdict.label(), test.name)];
        let has_output = result.verdict == Verdict::WrongAnswer && !spec.is_interactive();
        if has_output && matches!(spec.checker, Checker::Programs(_)) {
            lines.push("The checker rejects its output.".into());
        }
        if has_output {
            lines.push(difference(&String::from_utf8_lossy(&answer.bytes(files)?), &result.run.output()));
        }
        lines.extend(result.feedback.judge_message.or(result.note.map(|note| note.to_string())));
        return Ok(Some(Dispute {
            finding: lines.join("\n"),
            is_wrong_answer: result.verdict == Verdict::WrongAnswer,
            can_take_answers: has_output && !test.follows_reference,
        }));
    }
    Ok(None)
}

/// Both texts, from just before the first word in which they differ.
fn difference(expected: &str, printed: &str) -> String {
    const WORDS_BEFORE: usize = 4;
    const MAX_WORDS: usize = 12;
    const MAX_WORD_CHARS: usize = 40;
    let pairs = expected.split_whitespace().zip(printed.split_whitespace());
    let start = pairs.take_while(|(one, other)| one == other).count().saturating_sub(WORDS_BEFORE);
    let excerpt = |text: &str| {
        let mut words = text.split_whitespace().skip(start);
        let shown: Vec<_> = words.by_ref().take(MAX_WORDS).map(|word| clipped(word, MAX_WORD_CHARS)).collect();
        let before = if start > 0 { "… " } else { "" };
        let after = if words.next().is_some() { " …" } else { "" };
        if shown.is_empty() { "(nothing)".into() } else { format!("{before}{}{after}", shown.join(" ")) }
    };
    format!("Expected: {}\nPrinted: {}", excerpt(expected), excerpt(printed))
}
