//! What tests are called. Learners see these names in their results.

use std::borrow::Cow;

use crate::problem::Spec;

/// `STEM-N`, where N counts on from the tests of that kind.
pub fn numbered(spec: &Spec, stem: &str, sample: bool) -> String {
    let count = spec.tests.iter().filter(|test| test.sample == sample).count();
    first_free(spec, (count + 1..).map(|number| format!("{stem}-{number}")))
}

pub fn typed(spec: &Spec, sample: bool) -> String {
    numbered(spec, if sample { "sample" } else { "test" }, sample)
}

/// The file's own name. If a test elsewhere has that, it goes under `folder`, as it would in a package.
pub fn uploaded(spec: &Spec, stem: &str, folder: &str) -> String {
    let numbered = (2..).map(|number| format!("{folder}-{number}/{stem}"));
    first_free(spec, [stem.to_owned(), format!("{folder}/{stem}")].into_iter().chain(numbered))
}

fn first_free(spec: &Spec, mut names: impl Iterator<Item = String>) -> String {
    names.find(|name| spec.test(name).is_none()).expect("there is no end to the names")
}

/// The name that a test's files have, without their endings.
pub fn stem(name: &str) -> &str {
    let name = without_digest(name).unwrap_or(name);
    name.rsplit('/').next().unwrap_or(name)
}

/// Stored versions and reports may hold names that end in a digest of the test.
pub fn has_digest(name: &str) -> bool {
    without_digest(name).is_some()
}

/// What learners call the test that is at this place in a report, counted from 1.
pub fn shown<'a>(name: &'a str, number: &usize) -> Cow<'a, str> {
    match without_digest(name) {
        Some("added" | "hack") => format!("test-{number}").into(),
        None if name.starts_with("added-in-version-") => format!("test-{number}").into(),
        stem => stem.unwrap_or(name).into(),
    }
}

fn without_digest(name: &str) -> Option<&str> {
    let (stem, ending) = name.rsplit_once('-').filter(|_| !name.contains('/'))?;
    let is_hex = ending.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    // Eight digits are more likely a date or a size.
    let is_likely = matches!(stem, "added" | "hack") || ending.contains(char::is_alphabetic);
    (is_hex && is_likely && ending.len() == if stem == "hack" { 12 } else { 8 }).then_some(stem)
}
