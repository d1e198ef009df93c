//! What is amiss with output that should be one word or number for each case, and is not.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FormatError {
    Nothing,
    TooFew,
    TooMuch,
    NotBoolean,
    NotWinner,
    NotInteger,
    Infinite,
}

impl FormatError {
    /// As Python and JavaScript print it.
    pub fn is_infinite(result: &str) -> bool {
        ["inf", "Infinity"].contains(&result.trim().trim_start_matches('-'))
    }

    pub fn of(answer: &str, output: &str) -> Option<Self> {
        let tokens = str::split_ascii_whitespace;
        let wanted = tokens(answer).count();
        match tokens(output).count() {
            0 if wanted > 0 => return Some(Self::Nothing),
            printed if printed < wanted => return Some(Self::TooFew),
            printed if printed > wanted => return Some(Self::TooMuch),
            _ => {}
        }
        let (right, wrong) = tokens(answer).zip(tokens(output)).find(|(right, it)| !it.eq_ignore_ascii_case(right))?;
        let is_among = |words: &[&str], token: &str| words.iter().any(|word| word.eq_ignore_ascii_case(token));
        let is_whole = |token: &str| token.parse::<i128>().is_ok_and(|number| number.to_string() == token);
        let strays_from = |words| is_among(words, right) && !is_among(words, wrong);
        if strays_from(&["true", "false"]) {
            Some(Self::NotBoolean)
        } else if strays_from(&["first", "second", "tie"]) {
            Some(Self::NotWinner)
        } else if is_whole(right) && Self::is_infinite(wrong) {
            Some(Self::Infinite)
        } else {
            (is_whole(right) && !is_whole(wrong)).then_some(Self::NotInteger)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FormatError::{self, *};

    #[test]
    fn a_wrong_form_is_named_and_a_wrong_result_is_not() {
        for (answer, output, error) in [
            ("true", " \n", Nothing),
            ("true false", "true", TooFew),
            ("3", "Answer: 3", TooMuch),
            ("true false", "true 0", NotBoolean),
            ("true", "YES", NotBoolean),
            ("tie", "draw", NotWinner),
            ("3", "3.0", NotInteger),
            ("0", "-0", NotInteger),
            ("-1", "inf", Infinite),
        ] {
            assert_eq!(FormatError::of(answer, output), Some(error), "{output}");
        }
        for (answer, output) in [("true", "False"), ("3", "-3"), ("tie", "first"), ("3", "3")] {
            assert_eq!(FormatError::of(answer, output), None);
        }
    }
}
