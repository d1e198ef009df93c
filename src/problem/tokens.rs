//! The package format's default checker: a comparison token by token, with its flags.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenChecker {
    case_sensitive: bool,
    space_change_sensitive: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

impl TokenChecker {
    /// The error names the flag that is wrong.
    pub fn new(args: &[String]) -> Result<Self, String> {
        let mut checker = Self::default();
        let mut args = args.iter().map(String::as_str);
        while let Some(flag) = args.next() {
            let tolerances = match flag {
                "case_sensitive" => {
                    checker.case_sensitive = true;
                    continue;
                }
                "space_change_sensitive" => {
                    checker.space_change_sensitive = true;
                    continue;
                }
                "float_absolute_tolerance" => vec![&mut checker.absolute_tolerance],
                "float_relative_tolerance" => vec![&mut checker.relative_tolerance],
                "float_tolerance" => vec![&mut checker.absolute_tolerance, &mut checker.relative_tolerance],
                _ => return Err(format!("the default checker has no flag `{flag}`")),
            };
            let value = args.next().and_then(|text| number(text.as_bytes())).filter(|value| *value >= 0.0);
            let value = value.ok_or_else(|| format!("`{flag}` must be followed by a number that is not negative"))?;
            if tolerances.into_iter().any(|tolerance| tolerance.replace(value).is_some()) {
                return Err(format!("`{flag}` sets a tolerance that is set already"));
            }
        }
        Ok(checker)
    }

    pub fn accepts(&self, answer: &[u8], output: &[u8]) -> bool {
        let mut printed = self.pieces(output);
        self.pieces(answer).all(|wanted| printed.next().is_some_and(|piece| self.matches(wanted, piece)))
            && printed.next().is_none()
    }

    /// Where the first pieces that it minds lie in each text. A text that has ended gives an empty range at its end.
    pub fn first_difference(&self, answer: &[u8], output: &[u8]) -> Option<[Range<usize>; 2]> {
        let place = |text: &[u8], piece: Option<&[u8]>| match piece {
            Some(piece) => {
                let start = piece.as_ptr().addr() - text.as_ptr().addr();
                start..start + piece.len()
            }
            None => text.len()..text.len(),
        };
        let mut wanted = self.pieces(answer);
        let mut printed = self.pieces(output);
        loop {
            match (wanted.next(), printed.next()) {
                (None, None) => return None,
                (Some(one), Some(other)) if self.matches(one, other) => {}
                (one, other) => return Some([place(answer, one), place(output, other)]),
            }
        }
    }

    /// The tokens and, where they matter, the runs of white space between them.
    fn pieces<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let keeps_spaces = self.space_change_sensitive;
        text.chunk_by(|&one, &other| is_space(one) == is_space(other))
            .filter(move |piece| keeps_spaces || !is_space(piece[0]))
    }

    fn matches(&self, wanted: &[u8], printed: &[u8]) -> bool {
        if let Some(exact) = self.absolute_tolerance.or(self.relative_tolerance).and_then(|_| number(wanted)) {
            let allowed =
                self.absolute_tolerance.unwrap_or(0.0).max(self.relative_tolerance.unwrap_or(0.0) * exact.abs());
            return number(printed).is_some_and(|value| (value - exact).abs() <= allowed);
        }
        if self.case_sensitive { wanted == printed } else { wanted.eq_ignore_ascii_case(printed) }
    }
}

/// The legacy format lets a later tolerance replace an earlier one. This says the same in flags that set each once.
pub fn keep_last_tolerances(args: &mut Vec<String>) {
    const BOTH: &str = "float_tolerance";
    const KINDS: [&str; 2] = ["float_absolute_tolerance", "float_relative_tolerance"];
    if TokenChecker::new(args).is_ok() {
        return;
    }
    let mut values = [None, None];
    let mut others = Vec::new();
    let mut given = args.iter();
    while let Some(flag) = given.next() {
        let sets = KINDS.map(|kind| flag == kind || flag == BOTH);
        let Some(value) = sets.contains(&true).then(|| given.next()).flatten() else {
            others.push(flag.clone());
            continue;
        };
        // A bad value is left for the checker to name.
        if number(value.as_bytes()).is_none_or(|value| value < 0.0) {
            return;
        }
        values = std::array::from_fn(|i| if sets[i] { Some(value) } else { values[i] });
    }
    let tolerances = KINDS.into_iter().zip(values).filter_map(|(kind, value)| Some([kind.to_owned(), value?.clone()]));
    *args = tolerances.flatten().chain(others).collect();
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

/// A decimal number. `inf` and `nan` are words.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checker(args: &str) -> Result<TokenChecker, String> {
        TokenChecker::new(&args.split_whitespace().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn each_flag_changes_only_what_it_names() {
        for (args, answer, output, accepted) in [
            ("", "Yes 1\n", "\x0b yes\r\n1", true),
            ("", "1.0", "1", false),
            ("", "1 2", "1 2 3", false),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("float_absolute_tolerance 0.5", "100 x", "1.005e2 X", true),
            ("float_absolute_tolerance 0.5", "100", "101", false),
            ("float_relative_tolerance 0.01", "-100", "-101", true),
            ("float_relative_tolerance 0.01", "0", "0.001", false),
            ("float_tolerance 0.01", "0 100", "0.001 101", true),
            ("float_tolerance 1e300", "1", "inf", false),
            ("float_tolerance 1", "1", "nan", false),
            ("float_tolerance 1", "inf", "infinity", false),
            ("float_tolerance 1", "nan", "NaN", true),
            ("float_tolerance 1", "16", "0x10", false),
        ] {
            let verdict = checker(args).unwrap().accepts(answer.as_bytes(), output.as_bytes());
            assert_eq!(verdict, accepted, "{args}: {answer:?} and {output:?}");
        }
    }

    #[test]
    fn a_bad_flag_is_named() {
        for args in ["fuzzy", "float_tolerance", "float_tolerance nan", "float_tolerance 1 float_tolerance 2"] {
            assert!(checker(args).unwrap_err().contains(args.split(' ').next().unwrap()), "{args}");
        }
    }
}
