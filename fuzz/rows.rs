//! Rows, results and suites, in any encoding: what is read reads back the same, and a refusal is one short line.

use crate::game::Ask;
use crate::game::reader::{MAX_MAGNITUDE, ReadError, read_outcome, read_row, split_suite};
use crate::text;

pub fn check(input: &[u8]) {
    let Ok(typed) = text::decode(input) else { return };
    check_row(&typed);
    check_result(&typed);
    match split_suite(&typed) {
        Ok(cases) => {
            for (line, row, result) in cases {
                assert!(text::lines(&typed).nth(line - 1).is_some_and(|line| line.contains(&row)));
                check_row(&row);
                check_result(&result);
            }
        }
        Err(error) => check_refusal(&error),
    }
}

fn check_row(typed: &str) {
    let read = read_row(typed);
    // A comment sends a clean row down the forgiving path, which must agree with the quick one.
    assert_eq!(read_row(&format!("{typed}\n# remark")).ok(), read.clone().ok(), "a comment changed the row");
    match read {
        Ok(row) => {
            assert!(row.iter().all(|value| value.abs() <= MAX_MAGNITUDE));
            assert_eq!(read_row(&format!("{row:?}")), Ok(row));
        }
        Err(error) => check_refusal(&error),
    }
}

fn check_result(typed: &str) {
    for ask in [Ask::FirstWins, Ask::Winner, Ask::Margin] {
        match read_outcome(ask, typed) {
            Ok(outcome) => assert_eq!(read_outcome(ask, &outcome.to_string()), Ok(outcome)),
            Err(error) => check_refusal(&error),
        }
    }
}

fn check_refusal(error: &ReadError) {
    let message = error.to_string();
    assert!(message.ends_with('.') && message.len() < 500 && !message.contains(char::is_control), "{message:?}");
}
