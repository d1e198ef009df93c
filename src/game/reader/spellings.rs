//! Every way of writing a row, a result or a suite gives the clean reading or the named error.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::error::Cause;
use super::*;
use crate::game::misconception::testing::seeded;
use crate::game::{Ask, Outcome, Winner};

#[track_caller]
fn assert_refused(cause: Cause, texts: &[&str]) {
    for text in texts {
        assert_eq!(read_row(text).map_err(|error| error.cause), Err(cause), "{text:?}");
    }
}

#[test]
fn every_spelling_of_one_row_reads_the_same() {
    #[rustfmt::skip]
    let spellings = [
        "[1,2,4]", "1 2 4", "1, 2, 4,", "1,2,4", "{1, 2, 4}", "(1, 2, 4)", "1;2;4", "1|2|4", "1\t2\t4", "1,2, 4",
        "piles = [1, 2, 4]", "Input: piles = [1,2,4]", "int[] piles = {1, 2, 4};", "std::vector<int> v = {1,2,4};",
        "1\n2\n4\n", "1\r\n2\r\n4\r\n", "1\r2\r4", "\n\n1\n\n2\n4\n\n", "1 2\n4", "[\n  1,\n  2,\n  4\n]\n",
        "\u{feff}1 2 4", "1\u{a0}2\u{a0}4", "1\u{200b} 2 \u{200e}4\u{1a}", "１，２，４", "［１、２、４］", "١، ٢، ٤",
        "\"1\",\"2\",\"4\"", "['1', '2', '4']", "“1 2 4”", "1,2,4,,,\n,,,,,\n", ",1,,\n,2,,\n,4,,", "+1 +2 +4",
        "1.0 2.00 4.0", "01,02,04", "001 002 004", "Values\n1\n2\n4", "\"piles\",\n1,\n2,\n4,", "# one row\n1 2 4 # short",
        "// one row\n[1, 2, 4]", "```json\n[1, 2, 4]\n```\n", "`1 2 4`", "```1 2 4```",
        "\t\t1\t2\t4\t\t\n", "1\t\t\n\t\t2\n4", "1,\t\t2,\t\t4",
    ];
    for text in spellings {
        assert_eq!(read_row(text), Ok(vec![1, 2, 4]), "{text:?}");
    }
}

#[test]
fn rows_that_only_look_ambiguous_are_read() {
    let rows: [(&str, &[i64]); 15] = [
        ("[1,200,300]", &[1, 200, 300]),
        ("1, 200, 300", &[1, 200, 300]),
        ("100 200 300", &[100, 200, 300]),
        ("1,200,30", &[1, 200, 30]),
        ("10,20,300", &[10, 20, 300]),
        ("1,-200", &[1, -200]),
        ("0,200", &[0, 200]),
        ("1,5", &[1, 5]),
        ("1,2,3,\n4,500", &[1, 2, 3, 4, 500]),
        ("2\n5\n7", &[2, 5, 7]),
        ("1\n5", &[1, 5]),
        ("[2,\n5, 7]", &[2, 5, 7]),
        ("\u{2212}1 \u{2013}2 －4 1_000 -2e9", &[-1, -2, -4, 1000, -2_000_000_000]),
        ("1000000000000000000 -1000000000000000000", &[MAX_MAGNITUDE, -MAX_MAGNITUDE]),
        ("piles = [ ]", &[]),
    ];
    for (text, row) in rows {
        assert_eq!(read_row(text).as_deref(), Ok(row), "{text:?}");
    }
}

#[test]
fn a_separator_that_may_be_inside_a_number_is_never_guessed() {
    assert_refused(Cause::Thousands, &["1,000", "[1,000]", "1,200", "-1,200,300", "1,200 2,500", "[1,200, 2,500]"]);
    assert_refused(
        Cause::Thousands,
        &["1,200\n7", "\"1,200\",\"7\"", "5,1,000", "1,00,000", "1,23,456;7", "１，０００"],
    );
    assert_refused(Cause::Thousands, &["1 000", "1 200; 2 500", "1\u{202f}200 7", "1\u{a0}200\n7", "1.000", "1'200"]);
    assert_refused(Cause::DecimalComma, &["1,5;2,5", "1,5 2", "1,00\n2,00"]);
}

#[test]
fn a_line_that_may_be_a_count_is_never_guessed() {
    assert_refused(Cause::CountLine, &["3\n1 2 4", "3\r\n\r\n1,2,4\r\n", "3\n[1,2,4]", "3\n1 2\n4", "1\n3\n1 2 4"]);
    assert_refused(Cause::CountLine, &["n = 3\n1 2 4", "3\n100 200 300"]);
}

#[test]
fn what_is_not_a_row_is_refused_by_its_cause() {
    assert_refused(Cause::NoRow, &["", " \n", "\u{feff}", "piles =", ",,"]);
    assert_refused(Cause::Fraction, &["1.5", "1 .5", "[2.50]"]);
    assert_refused(Cause::Exponent, &["1E+11", "1.23457E+11", "1e-3"]);
    assert_refused(Cause::NotANumber, &["one\n2", "1 - 2", "1-2", "--1", "10²", "0x10", "1\n#N/A\n2", "1_", "row 1 2"]);
    assert_refused(
        Cause::OutOfRange,
        &["1000000000000000001", "1e19", "1e99", "-9223372036854775808", &"9".repeat(60)],
    );
    assert_refused(Cause::NotANumber, &["x 1 # note: 2", &("a=".repeat(100_000) + "1")]);
    assert_refused(
        Cause::MissingValue,
        &["1,,2", "1; ;2", "1\t\t2", "1\t \t2", "1\t\"\"\t2", "1\t2\t3\t4\t5\t6\t7\t8\t\t9"],
    );
    assert_refused(Cause::Unclosed, &["[1, 2"]);
    assert_refused(Cause::StrayBracket, &["1, 2]", "[1, 2}", "[[1], [2]]", "1 (2) 3", "5\n(3)\n4"]);
    assert_refused(Cause::AfterRow, &["[1] [2]", "a = [1], b = [2]"]);
}

#[test]
fn an_error_names_the_place_and_quotes_it() {
    let message = |text| read_row(text).unwrap_err().to_string();
    assert_eq!(
        message("1 2\r\n３ 1.5"),
        "At line 2, column 3, “1.5” has a decimal point, but only whole numbers are allowed."
    );
    assert!(message("7 1,200 2,500\n").starts_with("At column 3, “1,200” is ambiguous"));
    assert!(message(&"x".repeat(9999)).len() < 200);
}

#[test]
fn a_row_past_the_limit_is_refused_with_the_limit() {
    let text = "1 2 3 4 5 6 7 8 9";
    assert!(clean::read(text.as_bytes(), 9).is_some() && row::read(text, 9).is_ok());
    assert_eq!(clean::read(text.as_bytes(), 8), None);
    assert_eq!(row::read(text, 8).unwrap_err().to_string(), "At column 17, “9” is past the limit of 8 values.");
}

#[test]
fn results_are_read_in_any_spelling() {
    let results: [(Ask, &[&str], Outcome); 7] = [
        (Ask::FirstWins, &["true", "True", " YES\r\n", "\"true\",", "ｔｒｕｅ", "true."], Outcome::FirstWins(true)),
        (Ask::FirstWins, &["false", "FALSE", "no"], Outcome::FirstWins(false)),
        (Ask::Winner, &["first", "First player wins"], Outcome::Winner(Winner::First)),
        (Ask::Winner, &["second", "2nd"], Outcome::Winner(Winner::Second)),
        (Ask::Winner, &["tie", "Draw"], Outcome::Winner(Winner::Tie)),
        (Ask::Margin, &["-3", "\u{2212}3", " －３ "], Outcome::Margin(-3)),
        (Ask::Margin, &["+20000000000000000000"], Outcome::Margin(2 * 10i128.pow(19))),
    ];
    for (ask, texts, outcome) in results {
        for text in texts {
            assert_eq!(read_outcome(ask, text), Ok(outcome), "{text:?}");
        }
    }
}

#[test]
fn a_result_of_the_wrong_kind_is_told_what_to_write() {
    let message = |ask, text| read_outcome(ask, text).unwrap_err().to_string();
    assert_eq!(message(Ask::FirstWins, "1"), "At column 1, “1” is not a result. Write true or false.");
    assert_eq!(message(Ask::Winner, " "), "The result is missing. Write first, second or tie.");
    for text in ["true", "1,000", "1.000", "1 2", "(3)"] {
        assert!(message(Ask::Margin, text).contains("one whole number with no separators"), "{text:?}");
    }
}

#[test]
fn a_suite_splits_into_numbered_cases() {
    let cases = split_suite("\u{feff}# ties\r\npiles = [1,2] => true # easy\r\n\r\n,,\r-1 -2→-1\n```").unwrap();
    assert_eq!(cases, [(2, "piles = [1,2]".into(), "true".into()), (5, "-1 -2".into(), "-1".into())]);
    let message = split_suite("1 => true\n  1 2 true").unwrap_err().to_string();
    assert!(message.starts_with("At line 2, column 3, “1 2 true” is not a test case"), "{message}");
}

/// A row as a program would write it, with values of every length.
fn clean_text() -> impl Strategy<Value = (Vec<i64>, String)> {
    let value = (-MAX_MAGNITUDE..=MAX_MAGNITUDE, 0..=18u32).prop_map(|(value, cut)| value / 10i64.pow(cut));
    let row = prop_oneof![vec(value, 8..20), vec(100..=999i64, 8..10)];
    (row, select(&[" ", ",", ", ", ",\n", "\n", "\r\n", "\t", ";"][..]), any::<bool>()).prop_map(
        |(row, separator, bracketed)| {
            let text = row.iter().map(i64::to_string).collect::<Vec<_>>().join(separator);
            (row, if bracketed { format!("[{text}]") } else { text + "\n" })
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn both_paths_read_a_clean_row((values, text) in clean_text()) {
        prop_assert_eq!(clean::read(text.as_bytes(), MAX_VALUES), Some(values.clone()));
        prop_assert_eq!(row::read(&text, MAX_VALUES), Ok(values));
    }

    #[test]
    fn the_fast_path_never_differs_on_a_damaged_row(
        (_, mut text) in clean_text(), at in any::<Index>(), cut in 0..9usize, damage in "[-0-9, \n./:é\\[\\]]{0,2}",
    ) {
        let start = at.index(text.len());
        text.replace_range(start..text.len().min(start + cut), &damage);
        if let Some(values) = clean::read(text.as_bytes(), MAX_VALUES) {
            prop_assert_eq!(row::read(&text, MAX_VALUES), Ok(values));
        }
    }

    #[test]
    fn any_text_is_read_or_refused_in_a_sentence(text in "[-0-9a-e,;:=># \r\n.'_\\[\\]é１，−\u{a0}\u{feff}]{0,12}") {
        let errors = [read_row(&text).err(), read_outcome(Ask::Margin, &text).err(), split_suite(&text).err()];
        for error in errors.into_iter().flatten() {
            prop_assert!(error.to_string().ends_with('.'));
        }
    }
}
