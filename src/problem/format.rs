//! A game's input and output as a program sees them, and the sentences that describe both.

use std::fmt::Write;

use super::Spec;
use crate::game::{Ask, Bounds, Cost, MAX_CASES, Task, solver};
use crate::text::grouped;

/// The number of cases, then each case's length and values.
pub fn input_text(rows: &[impl AsRef<[i64]>]) -> String {
    let mut text = format!("{}\n", rows.len());
    for row in rows.iter().map(AsRef::as_ref) {
        let _ = writeln!(text, "{}", row.len());
        for (i, value) in row.iter().enumerate() {
            let _ = write!(text, "{value}{}", if i + 1 < row.len() { ' ' } else { '\n' });
        }
    }
    text
}

/// The rows of an input that [`input_text`] wrote.
pub fn rows_of_input(input: &str) -> Option<Vec<Vec<i64>>> {
    let values = |line: &str| line.split(' ').map(|value| value.parse().ok()).collect();
    input.lines().skip(2).step_by(2).map(values).collect()
}

/// The reference solver's results, one a line.
pub fn answer_text(task: &Task, rows: &[Vec<i64>]) -> String {
    rows.iter().map(|row| format!("{}\n", task.ask.outcome(solver::margin(&task.rules, row)))).collect()
}

impl Spec {
    /// Plain sentences for the statement.
    pub fn constraints(&self) -> Vec<String> {
        let Some(task) = self.game() else {
            return self.signature.as_ref().map(|signature| signature.constraints.clone()).unwrap_or_default();
        };
        let Bounds { max_len, min_value, max_value } = task.bounds;
        let summed = match task.workload.cost {
            Cost::Linear => "n",
            Cost::Quadratic => "n²",
        };
        vec![
            format!("The row has n values, where n is from 1 to {}.", grouped(max_len as i128)),
            format!("Each value is from {} to {}.", grouped(min_value.into()), grouped(max_value.into())),
            format!(
                "One input holds at most {} cases, and the sum of {summed} over them is at most {}.",
                grouped(MAX_CASES as i128),
                grouped(task.max_work().into())
            ),
        ]
    }

    /// The constraints in short, beside a field for one input.
    pub fn input_hint(&self) -> Option<String> {
        let Bounds { max_len, min_value, max_value } = self.game()?.bounds;
        let [len, least, most] = [max_len as i128, min_value.into(), max_value.into()].map(grouped);
        Some(format!("Up to {len} values, each from {least} to {most}."))
    }

    /// What one case's output is, beside a field for it.
    pub fn output_hint(&self) -> Option<&'static str> {
        Some(match self.game()?.ask {
            Ask::FirstWins => "true or false",
            Ask::Winner => "first, second or tie",
            Ask::Margin => "the margin",
        })
    }

    /// What a whole program reads and prints.
    pub fn program_format(&self) -> Option<String> {
        let Some(task) = self.game() else {
            let cases = self.recurrence.as_ref().map(|_| " An input holds a few large cases, or up to 250 small ones.");
            return Some(self.signature.as_ref()?.program_format() + cases.unwrap_or_default());
        };
        let result = match task.ask {
            Ask::FirstWins => "true if the first player wins, and false if not",
            Ask::Winner => "first, second or tie",
            Ask::Margin => "the margin",
        };
        Some(format!(
            "A whole program reads the number of cases, then for each case a line with n and a line with the n \
             values. It prints one line for each case: {result}."
        ))
    }

    /// The samples as one input of a whole program, and its output.
    pub fn sample_io(&self) -> Option<(String, String)> {
        let task = self.game()?;
        let rows = task.one_input(self.samples().flat_map(|test| test.rows().iter().cloned()));
        (!rows.is_empty()).then(|| (input_text(&rows), answer_text(task, &rows)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::builtin;

    #[test]
    fn the_statement_gives_the_bound_on_one_input() {
        for (slug, bound) in [
            ("coins-in-a-line-ii", "sum of n over them is at most 200,000."),
            ("stone-game", "sum of n² over them is at most 2,000,000."),
            ("stone-game-linear", "sum of n over them is at most 1,000,000."),
        ] {
            let constraints = builtin::find(slug).unwrap().spec.constraints();
            assert!(constraints[2].ends_with(bound), "{constraints:?}");
        }
    }

    #[test]
    fn the_samples_make_one_input() {
        let (input, output) = builtin::find("stone-game-margin").unwrap().spec.sample_io().unwrap();
        assert!(input.starts_with("4\n4\n5 3 4 5\n3\n1 5 2\n2\n-4 -1\n"), "{input}");
        assert_eq!(output, "1\n-2\n3\n4000000000\n");
        assert_eq!(rows_of_input(&input).unwrap()[1..3], [vec![1, 5, 2], vec![-4, -1]]);
    }
}
