//! Compares a game's results with the answer, token by token. Spacing and letter case do not matter.

use crate::problem::tokens::TokenChecker;

pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace()
}

pub fn agree(answer: &str, output: &str) -> bool {
    TokenChecker::default().accepts(answer.as_bytes(), output.as_bytes())
}

/// Advice for output that has the wrong form, whatever the results in it.
pub fn trouble_with_form(answer: &str, output: &str) -> Option<&'static str> {
    let wanted = tokens(answer).count();
    let printed = tokens(output).count();
    if printed == 0 && wanted > 0 {
        return Some("The program printed nothing. It must print one result for each case.");
    }
    if printed < wanted {
        return Some("The program printed too few lines. The input starts with the number of cases; answer each one.");
    }
    if printed > wanted {
        return Some(
            "The program printed too much. Print one result a line, with no prompts or labels, and send debug prints \
             to standard error.",
        );
    }
    let (right, wrong) = tokens(answer).zip(tokens(output)).find(|(right, it)| !it.eq_ignore_ascii_case(right))?;
    let is_among = |words: &[&str], token: &str| words.iter().any(|word| word.eq_ignore_ascii_case(token));
    let is_whole = |token: &str| token.parse::<i128>().is_ok_and(|number| number.to_string() == token);
    let truths = ["true", "false"];
    let winners = ["first", "second", "tie"];
    if is_among(&truths, right) && !is_among(&truths, wrong) {
        Some("Each result must be the word true or false, not 1 or 0, YES or NO, or anything else.")
    } else if is_among(&winners, right) && !is_among(&winners, wrong) {
        Some("Each result must be one of the words first, second and tie.")
    } else if is_whole(right) && !is_whole(wrong) {
        Some("Each result must be a plain whole number, such as 0, 3 or -3, with no decimal point, exponent or suffix.")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_letter_case_are_forgiven_and_nothing_else() {
        assert!(agree("true\nfalse\n", "  True \r\n\r\nFALSE"));
        for output in ["true", "true false false", "truefalse", "false true", "1 0", ""] {
            assert!(!agree("true\nfalse\n", output), "{output}");
        }
    }

    #[test]
    fn a_wrong_form_is_named_and_a_wrong_result_is_not() {
        for (answer, output, advice) in [
            ("true", " \n", "printed nothing"),
            ("true false", "true", "too few"),
            ("3", "Answer: 3", "too much"),
            ("true false", "true 0", "true or false"),
            ("true", "YES", "true or false"),
            ("tie", "draw", "first, second and tie"),
            ("3", "3.0", "whole number"),
            ("0", "-0", "whole number"),
        ] {
            assert!(trouble_with_form(answer, output).is_some_and(|note| note.contains(advice)), "{output}");
        }
        for (answer, output) in [("true", "False"), ("3", "-3"), ("tie", "first"), ("3", "3")] {
            assert_eq!(trouble_with_form(answer, output), None);
        }
    }
}
