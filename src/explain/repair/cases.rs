//! The small inputs on which edits are screened, and how far an output is from its answer.

use crate::db::FileStore;
use crate::judge::code::Judge;
use crate::judge::code::edits::Case;
use crate::judge::{Report, Verdict};
use crate::problem::oracle::{Input, Oracle};
use crate::problem::{Spec, TestData};

const MAX_CASE_BYTES: usize = 2_000;
const MAX_TESTS: usize = 10;
const GENERATED: usize = 6;
const BATCH: usize = 12;

/// The failing input first, then the test that failed, other small tests, and inputs made for the purpose.
pub fn choose(judge: &Judge, spec: &Spec, files: &FileStore, report: &Report) -> anyhow::Result<Vec<Case>> {
    let usual = |input: String, answer: Vec<u8>, is_shown| {
        let checker_args = spec.usual_args().1.to_vec();
        Case { input, answer, checker_args, is_shown, is_required: is_shown, is_test: false }
    };
    let shown = report.failing_input.iter().map(|it| usual(it.input.clone(), it.expected.clone().into(), true));
    let mut cases: Vec<_> = shown.collect();

    let results = || report.code.iter().flat_map(|details| &details.tests);
    let has_failed =
        |name: &str| results().any(|it| it.name == name && it.verdict.is_some_and(|it| it != Verdict::Accepted));
    let mut tests = Vec::new();
    for test in &spec.tests {
        let TestData::Files { input, answer } = &test.data else { continue };
        if let ((input, true), (answer, true)) =
            (input.excerpt(files, MAX_CASE_BYTES)?, answer.excerpt(files, MAX_CASE_BYTES)?)
            && ![&input, &answer].iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER))
        {
            let checker_args = test.checker_args.clone();
            let case = Case {
                input,
                answer: answer.into(),
                checker_args,
                is_shown: test.sample,
                is_required: true,
                is_test: true,
            };
            tests.push((!has_failed(&test.name), case));
        }
    }
    tests.sort_by_key(|(has_passed, case)| (*has_passed, !case.is_shown, case.input.len()));
    cases.extend(tests.into_iter().map(|(_, case)| case).take(MAX_TESTS));

    let made = match spec.local_oracle() {
        Some(oracle) => batches(oracle)?,
        None => generated(&judge.search_oracle(spec, files, "")?)?,
    };
    cases.extend(made.into_iter().map(|(input, answer)| usual(input, answer, false)));
    let mut seen = std::collections::HashSet::new();
    cases.retain(|case| seen.insert(case.input.clone()));
    Ok(cases)
}

/// An even choice of the small inputs, where one run takes many.
fn batches(oracle: &dyn Oracle) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let all = oracle.small_inputs()?.concat();
    let chosen: Vec<_> = all.iter().step_by(all.len().div_ceil(GENERATED * BATCH).max(1)).cloned().collect();
    let batch = |inputs: &[Input]| {
        let answers = inputs.iter().map(|input| oracle.answer(input)?.map_err(anyhow::Error::msg));
        Ok((oracle.join(inputs), answers.collect::<anyhow::Result<Vec<_>>>()?.concat()))
    };
    chosen.chunks(BATCH).map(batch).collect()
}

/// The search for a failing input began with these, so their answers are mostly known.
fn generated(oracle: &dyn Oracle) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let mut made = Vec::new();
    for input in oracle.more_inputs(None).flatten().take(GENERATED * 3).skip(GENERATED) {
        if made.len() < GENERATED
            && input.text().len() <= MAX_CASE_BYTES
            && oracle.validate(&input)?.is_ok()
            && let Ok(answer) = oracle.answer(&input)?
            && answer.len() <= MAX_CASE_BYTES
        {
            made.push((input.text().into_owned(), answer));
        }
    }
    Ok(made)
}

/// From 0.15 to 0.9, for an output that was refused. Its layout and its content count apart, so that mending either
/// shows while the other is still wrong.
pub fn distance(answer: &[u8], output: &[u8]) -> f64 {
    let layout = |text: &[u8]| {
        let mut layout: Vec<_> = text.iter().map(|byte| if byte.is_ascii_digit() { b'0' } else { *byte }).collect();
        layout.dedup_by(|one, other| *one == b'0' && *other == b'0');
        layout
    };
    let content = |text: &[u8]| text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let views = [(layout(answer), layout(output)), (content(answer), content(output))];
    let apart = |(one, other): &(Vec<u8>, Vec<u8>)| if one == other { 0.0 } else { 0.4 + 0.6 * unlikeness(one, other) };
    0.15 + 0.375 * views.iter().map(apart).sum::<f64>()
}

/// From 0 to 1, in linear time: half by the ends that they share, and half by the bytes.
fn unlikeness(one: &[u8], other: &[u8]) -> f64 {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut surplus = [0isize; 256];
    one.iter().for_each(|byte| surplus[usize::from(*byte)] += 1);
    other.iter().for_each(|byte| surplus[usize::from(*byte)] -= 1);
    let unshared: usize = surplus.iter().map(|count| count.unsigned_abs()).sum();
    let total = (one.len() + other.len()) as f64;
    (total - 2.0 * (start + end) as f64 + unshared as f64) / (2.0 * total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mending_either_the_layout_or_the_content_comes_closer() {
        let from = |output: &str| distance(b"12\n345\n", output.as_bytes());
        assert!(from("12 345") < from("12 346"));
        assert!(from("12\n346\n") < from("12 346"));
        assert!(from("12 346") < from("Enter a number: 12 346"));
        assert!(from("") <= 0.9 && from("12\n345") >= 0.15);
    }
}
