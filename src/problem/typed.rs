//! Values as people type them, whatever the problem.

use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::game::{Ask, Outcome, reader};

/// Free of any problem's constraints.
pub fn row(text: &str) -> Option<Vec<i64>> {
    reader::read_row(text).ok()
}

/// None for one that does not fit in 64 bits.
pub fn whole_number(text: &str) -> Result<Option<i64>> {
    match reader::read_outcome(Ask::Margin, text).map_err(Error::invalid)? {
        Outcome::Margin(number) => Ok(number.try_into().ok()),
        _ => Ok(None),
    }
}

pub fn yes_or_no(text: &str) -> Option<bool> {
    reader::read_outcome(Ask::FirstWins, text).ok().map(|outcome| outcome == Outcome::FirstWins(true))
}

/// Each line's number, input and expected output, from one `INPUT => EXPECTED` a line.
pub fn one_line_cases(text: &str) -> Result<Vec<(usize, String, String)>> {
    let mut quoting = Vec::new();
    let mut others = String::new();
    for (number, line) in (1..).zip(crate::text::lines(text)) {
        match case_with_strings(line) {
            Some((input, expected)) => quoting.push((number, input.to_owned(), expected.to_owned())),
            None => others += line,
        }
        others.push('\n');
    }
    let mut cases = reader::split_suite(&others).map_err(Error::invalid)?;
    cases.append(&mut quoting);
    cases.sort();
    Ok(cases)
}

/// Splits a line whose strings hold what would otherwise start a comment or be an arrow.
fn case_with_strings(line: &str) -> Option<(&str, &str)> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let part = r##"((?:[^"#]|"(?:[^"\\]|\\.)*")*?)"##;
        Regex::new(&format!("^{part}=>{part}(?:#.*)?$")).expect("the pattern is valid")
    });
    let (_, [input, expected]) = PARTS.captures(line)?.extract();
    let is_needed = [input, expected].iter().any(|part| part.contains('"') && part.contains(['#', '>', '→', '⇒', '⟹']));
    (is_needed && !line.trim_start().starts_with("//")).then(|| (input.trim(), expected.trim()))
}
