//! A test suite as the text of one form field.
//!
//! Short cases are `INPUT => EXPECTED`, one a line. Cases of several lines are blocks: the input, a line with only `=>`,
//! the expected output, and a line with only `---` before the next.

use crate::error::{Error, Result};
use crate::game::reader::split_suite;
use crate::judge::suite::{Case, MAX_BYTES};

const ARROW: &str = "=>";
const BETWEEN_BLOCKS: &str = "---";

pub fn read(text: &str) -> Result<Vec<Case>> {
    if text.len() > MAX_BYTES {
        return Err(Error::TooLarge(format!("A test suite may be at most {} MiB.", MAX_BYTES >> 20)));
    }
    let lines: Vec<&str> = text.lines().collect();
    if !lines.iter().any(|line| line.trim() == ARROW) {
        let cases = split_suite(text).map_err(Error::invalid)?;
        return Ok(cases.into_iter().map(|(_, input, expected)| Case { input, expected }).collect());
    }
    let blocks = lines.split(|line| line.trim() == BETWEEN_BLOCKS).filter(|block| !joined(block).is_empty());
    let case = |(block, number): (&[&str], usize)| match block.split(|line| line.trim() == ARROW).collect::<Vec<_>>()[..]
    {
        [input, expected] => Ok(Case { input: joined(input), expected: joined(expected) }),
        _ => Err(Error::Invalid(format!(
            "Case {number} needs exactly one line with only {ARROW}. Put a line with only {BETWEEN_BLOCKS} between cases."
        ))),
    };
    blocks.zip(1..).map(case).collect()
}

fn joined(lines: &[&str]) -> String {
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
        assert!(read("1\n=>\n1\n2\n=>\n2").unwrap_err().to_string().starts_with("Case 1 needs exactly one"));
    }
}
