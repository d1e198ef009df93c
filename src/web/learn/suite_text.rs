//! A test suite as the text of one form field.
//!
//! Short cases are `INPUT => EXPECTED`, one a line. Cases of several lines are blocks: the input, a line with only `=>`,
//! the expected output, and a line with only `---` before the next.

use crate::error::{Error, Result};
use crate::judge::suite::{self, Case, MAX_BYTES};
use crate::problem::typed;
use crate::submission::Attempt;

const ARROW: &str = "=>";
const BETWEEN_BLOCKS: &str = "---";
/// The text repeats the cases, so a larger suite would take twice its size from its sender's room.
const MAX_REPEATED_BYTES: usize = 64 << 10;

/// A small suite's text is kept too, if writing the cases out would not give it back.
pub fn attempt(text: &str) -> Result<Attempt> {
    let cases = read(text)?;
    let is_small = suite::bytes(&cases) <= MAX_REPEATED_BYTES;
    let text = (is_small && write(&cases).trim() != text.trim()).then(|| text.to_owned());
    Ok(Attempt::Tests { cases, text })
}

/// A line of the text, with its number.
type Line<'a> = (usize, &'a str);

fn read(text: &str) -> Result<Vec<Case>> {
    if text.len() > MAX_BYTES {
        return Err(Error::TooLarge(format!("A test suite may be at most {} MiB.", MAX_BYTES >> 20)));
    }
    if !text.lines().any(|line| line.trim() == ARROW) {
        let cases = typed::one_line_cases(text)?.into_iter();
        return Ok(cases.map(|(line, input, expected)| Case { input, expected, line: Some(line) }).collect());
    }
    let lines: Vec<Line> = (1..).zip(text.lines()).collect();
    let blocks = lines.split(|(_, line)| line.trim() == BETWEEN_BLOCKS).filter(|block| !joined(block).is_empty());
    blocks.enumerate().map(|(index, block)| read_block(index, block)).collect()
}

fn read_block(index: usize, block: &[Line]) -> Result<Case> {
    let line = block.iter().find(|(_, line)| !line.trim().is_empty()).map(|&(number, _)| number);
    let parts: Vec<_> = block.split(|(_, line)| line.trim() == ARROW).collect();
    let case = Case { input: joined(parts[0]), expected: joined(parts[parts.len() - 1]), line };
    if parts.len() != 2 {
        return Err(Error::Invalid(format!(
            "{} needs exactly one line with only {ARROW}. Put a line with only {BETWEEN_BLOCKS} between cases.",
            case.name(index)
        )));
    }
    Ok(case)
}

fn joined(lines: &[Line]) -> String {
    let lines: Vec<_> = lines.iter().map(|&(_, line)| line).collect();
    lines.join("\n").trim_matches('\n').trim_end().to_owned()
}

pub fn write(cases: &[Case]) -> String {
    if cases.iter().all(|case| !case.input.contains('\n') && !case.expected.contains('\n')) {
        return cases.iter().map(|case| format!("{} {ARROW} {}\n", case.input, case.expected)).collect();
    }
    let blocks = cases.iter().map(|case| format!("{}\n{ARROW}\n{}\n", case.input.trim_end(), case.expected.trim_end()));
    blocks.collect::<Vec<_>>().join(&format!("{BETWEEN_BLOCKS}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_read_back_as_they_were_written() {
        let cases = read("\r\n2\r\n1 5\r\n => \r\n6\r\n---\r\n0\r\n=>\r\n\r\n---\r\n").unwrap();
        assert_eq!(write(&cases), "2\n1 5\n=>\n6\n---\n0\n=>\n\n");
        assert_eq!(write(&read(&write(&cases)).unwrap()), write(&cases));
        let refusal = read("1\n=>\n1\n---\n\n2\n=>\n2\n=>").unwrap_err().to_string();
        assert!(refusal.starts_with("Case 2 (line 6) needs exactly one"), "{refusal}");
    }
}
