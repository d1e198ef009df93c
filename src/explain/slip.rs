//! Tells an output that is wrong only in its looks from one whose results are wrong.

use crate::judge::Slip;

pub fn of(answer: &str, output: &str) -> Option<Slip> {
    let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    // Digits that run together may be another number, so they count only where it is plain that they were joined.
    let joined = |text: &str| words(text).concat();
    let is_spaced_alike = |one: &str, other: &str| {
        words(one) == words(other)
            || joined(one) == joined(other) && !joined(one).is_empty() && words(one).len() != words(other).len()
    };
    if answer.strip_suffix('\n') == Some(output) {
        Some(Slip::FinalNewline)
    } else if is_spaced_alike(answer, output) {
        Some(Slip::Spacing)
    } else if answer.to_lowercase() == output.to_lowercase() {
        Some(Slip::Case)
    } else if words(&answer.to_lowercase()) == words(&output.to_lowercase()) {
        Some(Slip::CaseAndSpacing)
    } else {
        extra_text(answer, output)
    }
}

/// The output has every line of the answer in order, and otherwise only text that is meant for a person.
fn extra_text(answer: &str, output: &str) -> Option<Slip> {
    let mut wanted = answer.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    wanted.peek()?;
    let is_own = |text: &str| {
        let mut words = text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
        words.any(|word| !answer.contains(word))
    };
    let is_prompt = |text: &str| is_own(text) && text.trim_end().ends_with([':', '?', '>', '=']);
    let mut slip = None;
    for line in output.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match wanted.peek().and_then(|wanted| line.strip_suffix(wanted)) {
            Some("") => drop(wanted.next()),
            // A debug line may well end in the result, which then comes again on a line of its own.
            Some(before) if is_prompt(before) && !output.lines().any(|other| Some(&other.trim()) == wanted.peek()) => {
                slip = Some(Slip::Prompt);
                wanted.next();
            }
            _ if is_prompt(line) => slip = Some(Slip::Prompt),
            _ if is_own(line) && (line.contains([':', '=']) || line.to_lowercase().contains("debug")) => {
                slip = slip.or(Some(Slip::DebugLine));
            }
            _ if is_own(line)
                && !line.contains(|it: char| it.is_ascii_digit())
                && line.split_whitespace().count() > 2 =>
            {
                slip = Some(Slip::Prompt);
            }
            _ => return None,
        }
    }
    slip.filter(|_| wanted.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::Slip::*;
    use super::*;

    #[test]
    fn a_slip_is_named_and_a_wrong_result_is_not() {
        for (answer, output, slip) in [
            ("3\n", "3", Some(FinalNewline)),
            ("1 2\n", "1 2 \n", Some(Spacing)),
            ("1\n2\n", "12", Some(Spacing)),
            ("yes\n", "Yes\n", Some(Case)),
            ("yes\n", "YES", Some(CaseAndSpacing)),
            ("3\n", "Enter a number: 3\n", Some(Prompt)),
            ("3\n", "Please type two numbers\n3\n", Some(Prompt)),
            ("3\n", "n? \nSum: 3\n", Some(Prompt)),
            ("3\n", "i = 2\nsum = 3\n3\n", Some(DebugLine)),
            ("3\n", "3\nDEBUG 7\n", Some(DebugLine)),
            ("1\n2\n", "1\n2\n3\n", None),
            ("no\n", "yes\nno\n", None),
            ("3\n", "13\n", None),
            ("3\n", "Sum: 4\n", None),
            ("3\n", "Sum: 13\n", None),
            ("1 23\n", "12 3\n", None),
            ("", "i = 2\n", None),
            ("Case 1: 3\n", "Case 1: 3\nCase 2: 3\n", None),
        ] {
            assert_eq!(of(answer, output), slip, "{output:?}");
        }
    }
}
