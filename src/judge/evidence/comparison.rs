//! A right output beside a program's, with the first difference that matters marked in both.

use std::ops::Range;

use super::listing::{Listing, line_index, visible};
use crate::problem::oracle::FormatError;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, Spec};
use crate::text::clipped;

const MAX_QUOTED_CHARS: usize = 40;
/// A report cuts a long output short, and the cut is no difference.
const SHORTEST_CUT_BYTES: usize = 16_000;

/// In the right output and in the program's.
type Places = [Range<usize>; 2];

pub struct Comparison {
    pub expected: Listing,
    /// None if the program did not run to its end.
    pub actual: Option<Listing>,
    /// The marked difference in a sentence.
    pub difference: Option<String>,
    pub is_in_notation: bool,
}

impl Comparison {
    /// For an output that the checker has rejected. A function's results are in notation, unless that hides the fault.
    pub fn of(spec: &Spec, expected: &str, actual: Option<&str>) -> Self {
        let results = |output| spec.signature.as_ref()?.results_shown(output);
        match (results(expected), actual, actual.and_then(results)) {
            (Some(wanted), None, _) => Self::alone(&wanted).in_notation(),
            (None, None, _) => Self::alone(expected),
            (Some(wanted), _, Some(printed)) if wanted != printed => {
                // Each mark of punctuation is one byte, so the places hold for the text as it was.
                let [values, other_values] = [&wanted, &printed].map(|text| text.replace(['[', ']', ','], " "));
                let places = checkers(spec).next().and_then(|own| differ(own, &values, &other_values));
                Self::marked(&wanted, &printed, places.or_else(|| first_symbols(&wanted, &printed))).in_notation()
            }
            (Some(_), Some(actual), _) if FormatError::is_infinite(actual) => {
                Self::marked(expected, actual, first_difference(spec, expected, actual)).in_notation()
            }
            (_, Some(actual), _) => Self::marked(expected, actual, first_difference(spec, expected, actual)),
        }
    }

    fn alone(expected: &str) -> Self {
        Self { expected: Listing::of_output(expected, None), actual: None, difference: None, is_in_notation: false }
    }

    fn marked(expected: &str, actual: &str, places: Option<Places>) -> Self {
        let is_cut = actual.len() >= SHORTEST_CUT_BYTES && actual.ends_with('…');
        let places = places.filter(|[_, printed]| !is_cut || printed.end < actual.len());
        let places = places.map(|places| beside_each_other(expected, actual, places));
        Self {
            difference: places.clone().map(|places| in_words(expected, actual, places)),
            expected: Listing::of_output(expected, places.clone().map(|[wanted, _]| wanted)),
            actual: Some(Listing::of_output(actual, places.map(|[_, printed]| printed))),
            is_in_notation: false,
        }
    }

    fn in_notation(self) -> Self {
        Self {
            expected: self.expected.in_notation(),
            actual: self.actual.map(Listing::in_notation),
            is_in_notation: true,
            ..self
        }
    }

    pub fn legend(&self, input: Option<&Listing>) -> Option<String> {
        Listing::legend(&Vec::from_iter([input, Some(&self.expected), self.actual.as_ref()].into_iter().flatten()))
    }
}

/// The problem's, and then ever stricter ones: what a checker program minds is not known.
fn checkers(spec: &Spec) -> impl Iterator<Item = TokenChecker> {
    let own = (spec.checker == Checker::Tokens).then(|| spec.usual_args().1.to_vec());
    let guesses = ["float_tolerance 1e-6", "", "case_sensitive", "case_sensitive space_change_sensitive"];
    let guesses = guesses.map(|flags| flags.split_whitespace().map(String::from).collect());
    own.into_iter().chain(guesses).filter_map(|flags| TokenChecker::new(&flags).ok())
}

fn differ(checker: TokenChecker, expected: &str, actual: &str) -> Option<Places> {
    checker.first_difference(expected.as_bytes(), actual.as_bytes())
}

fn first_difference(spec: &Spec, expected: &str, actual: &str) -> Option<Places> {
    checkers(spec).find_map(|checker| differ(checker, expected, actual))
}

/// Where the same values are nested in two ways, a bracket or a comma is the first to differ.
fn first_symbols(expected: &str, actual: &str) -> Option<Places> {
    let ((at, wanted), printed) = expected.char_indices().zip(actual.chars()).find(|((_, one), other)| one != other)?;
    Some([at..at + wanted.len_utf8(), at..at + printed.len_utf8()])
}

/// An output that stops short within a line is marked on that line, and not after its line feed.
fn beside_each_other(expected: &str, actual: &str, [wanted, printed]: Places) -> Places {
    let moved = |text: &str, place: &Range<usize>, other_text: &str, other: &Range<usize>| {
        let end = text.trim_ascii_end().len();
        let is_token = !other_text[other.clone()].trim_ascii().is_empty();
        let is_within_line = is_token && line_index(text, end) == line_index(other_text, other.start);
        if place.is_empty() && is_within_line { end..end } else { place.clone() }
    };
    [moved(expected, &wanted, actual, &printed), moved(actual, &printed, expected, &wanted)]
}

fn in_words(expected: &str, actual: &str, [wanted, printed]: Places) -> String {
    let line = line_index(actual, printed.start) + 1;
    let place = if actual.trim_end().contains('\n') { format!(", on line {line}") } else { String::new() };
    let quoted = |text: &str| format!("“{}”", visible(&clipped(text, MAX_QUOTED_CHARS)));
    match (&expected[wanted], &actual[printed]) {
        (_, _) if actual.is_empty() => "The program printed nothing.".into(),
        ("\n", "") => "The output must end with a newline.".into(),
        (wanted, "") => format!("The output ends where the right one goes on with {}.", quoted(wanted)),
        ("", printed) => format!("The output goes on with {}{place} where the right one ends.", quoted(printed)),
        (wanted, printed) => {
            format!("First difference{place}: {} where the right output has {}.", quoted(printed), quoted(wanted))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(flags: &str, expected: &str, actual: &str) -> (String, String) {
        let flags = flags.split_whitespace().map(String::from).collect();
        let spec = Spec { args_without_tests: Some((Vec::new(), flags)), ..Spec::default() };
        let comparison = Comparison::of(&spec, expected, Some(actual));
        (comparison.actual.unwrap().as_text(), comparison.difference.unwrap())
    }

    #[test]
    fn the_mark_is_on_the_first_difference_that_the_checker_minds() {
        for (flags, expected, actual, listing, words) in [
            ("", "Yes 1 2\n", "yes  1 3 \n", "  yes  1 3·\n         ^", "“3” where the right output has “2”"),
            ("case_sensitive", "Yes 1\n", "yes 2\n", "  yes 2\n  ^^^", "“yes” where"),
            ("float_tolerance 0.1", "1.0\n2.0\n", "1.05\n3\n", "  1.05\n  3\n  ^", "on line 2: “3”"),
            ("space_change_sensitive", "1 2\n", "1  3\n", "  1··3\n   ^^", "“··” where the right output has “·”"),
            ("space_change_sensitive", "1\n", "1", "  1<end>\n   ^^^^^\n  (no newline at the end)", "with a newline"),
            ("", "1 2\n", "1\n", "  1<end>\n   ^^^^^", "goes on with “2”"),
            ("", "1\n2\n", "1\n", "  1\n  <end>\n  ^^^^^", "goes on with “2”"),
            ("", "1\n", "1\nbye\0\n", "  1\n  bye<NUL>\n  ^^^^^^^^", "“bye<NUL>”, on line 2"),
            ("", "1\n", "", "  (nothing)", "printed nothing"),
        ] {
            let (shown, difference) = compared(flags, expected, actual);
            assert_eq!(shown, listing, "{flags} {actual:?}");
            assert!(difference.contains(words), "{difference}");
        }
    }

    #[test]
    fn a_functions_results_are_in_notation_if_both_can_be_read() {
        let signature = r#"{"name": "f", "parameters": [{"name": "n", "type": "int"}], "returns": "int_array"}"#;
        let spec = Spec { signature: serde_json::from_str(signature).unwrap(), ..Spec::default() };
        let shown = |actual| Comparison::of(&spec, "2 5 6\n", Some(actual)).actual.unwrap().as_text();
        assert_eq!(shown("3 5 7 6\n"), "  [5, 7, 6]\n      ^");
        let grids = Spec {
            signature: serde_json::from_str(&signature.replace("int_array", "int_grid")).unwrap(),
            ..Spec::default()
        };
        let nested = Comparison::of(&grids, "1 2 5 6\n", Some("2 1 5 1 6\n"));
        assert_eq!(nested.actual.unwrap().as_text(), "  [[5], [6]]\n     ^");
        assert_eq!(shown("Result: 5\n"), "  Result: 5\n  ^^^^^^^");
    }
}
