//! The tables that people fill in for a row game.

use std::ops::Range;

use crate::game::rng::Rng;
use crate::game::{Ends, Task, solver, sum, table};
use crate::problem::abilities::formulation::{Cell, Choice, Formulations, Table};
use crate::problem::oracle::Input;

/// A longer row's table is too large to read, and to trace.
const MAX_LEN: usize = 12;
const PROBE_LENS: [usize; 2] = [6, 7];
const PROBE_VALUES: Range<i64> = 100..1000;
/// With fewer values to draw from, cells are equal by chance.
const FEWEST_VALUES: i64 = 50;

#[derive(Clone, Copy)]
enum Holds {
    Margin,
    /// The mover's total, as all that is there less the opponent's.
    TotalByRest,
    /// The same, as what is taken plus the total after each reply.
    TotalByReply,
    /// These two keep the first player's side. They need a game in which a position tells whose turn it is.
    FirstsMargin,
    FirstsTotal,
}

impl Formulations for Task {
    fn tables(&self, input: &Input) -> Option<Vec<Table>> {
        let row = input.row().filter(|row| (1..=MAX_LEN).contains(&row.len()))?;
        let mut spans = table::spans(&self.rules, row.len());
        if self.rules.ends() == Ends::Left {
            spans.insert(0, row.len()..row.len());
        }
        let mut kinds = vec![Holds::Margin, Holds::TotalByRest, Holds::TotalByReply];
        if self.rules.counts() == [1] {
            kinds.extend([Holds::FirstsMargin, Holds::FirstsTotal]);
        }
        let positions = Positions { task: self, row, spans: &spans };
        let table = |holds| Table(spans.iter().map(|span| positions.cell(span, holds)).collect());
        Some(kinds.into_iter().map(table).collect())
    }

    fn probes(&self, like: &Input) -> Vec<Input> {
        let bounds = &self.bounds;
        let high = bounds.max_value.min(PROBE_VALUES.end);
        let low = bounds.min_value.max(PROBE_VALUES.start.min(high / 10));
        if high.saturating_sub(low) < FEWEST_VALUES {
            return Vec::new();
        }
        let mut rng = Rng::new(18);
        let lens = [like.size()].into_iter().chain(PROBE_LENS);
        lens.map(|len| Input::Row(rng.row(len.min(bounds.max_len), low, high))).collect()
    }
}

struct Positions<'a> {
    task: &'a Task,
    row: &'a [i64],
    spans: &'a [Range<usize>],
}

impl Positions<'_> {
    fn cell(&self, span: &Range<usize>, holds: Holds) -> Cell {
        let part = &self.row[span.clone()];
        let margin = solver::margin(&self.task.rules, part);
        let side = if (self.row.len() - span.len()).is_multiple_of(2) { 1 } else { -1 };
        let (value, meaning) = match holds {
            Holds::Margin => (margin, "how far ahead the player to move finishes"),
            Holds::TotalByRest | Holds::TotalByReply => ((sum(part) + margin) / 2, "what the player to move collects"),
            Holds::FirstsMargin => (side * margin, "how far ahead the first player finishes"),
            Holds::FirstsTotal => ((sum(part) + side * margin) / 2, "what the first player collects"),
        };
        let mut choices = Vec::new();
        for (taken, rest) in self.moves(span) {
            let choice = |gain, factor, source: &Range<usize>| Choice {
                gain,
                factor,
                sources: Vec::from_iter(self.spans.iter().position(|it| it == source)),
            };
            match holds {
                Holds::Margin => choices.push(choice(taken, -1, &rest)),
                Holds::TotalByRest => choices.push(choice(sum(part), -1, &rest)),
                Holds::TotalByReply if rest.is_empty() => choices.push(choice(taken, 1, &rest)),
                Holds::TotalByReply => choices.extend(self.moves(&rest).map(|(_, left)| choice(taken, 1, &left))),
                Holds::FirstsMargin => choices.push(choice(side * taken, 1, &rest)),
                Holds::FirstsTotal => choices.push(choice(side.max(0) * taken, 1, &rest)),
            }
        }
        Cell { indices: self.indices(span), value, is_truth: false, choices, meaning: format!("{meaning} on {part:?}") }
    }

    /// What each move takes, and what it leaves.
    fn moves(&self, span: &Range<usize>) -> impl Iterator<Item = (i128, Range<usize>)> {
        let splits = self.task.rules.moves(span.len()).map(|step| step.split(span.clone()));
        splits.map(|(taken, rest)| (sum(&self.row[taken]), rest))
    }

    fn indices(&self, span: &Range<usize>) -> Vec<Vec<i64>> {
        let [start, len, all] = [span.start, span.len(), self.row.len()].map(|it| it as i64);
        if self.task.rules.ends() == Ends::Left {
            return vec![vec![start], vec![len]];
        }
        let last = start + len - 1;
        let [first_from_right, last_from_right] = [start, last].map(|it| all - 1 - it);
        let pairs =
            [[start, last], [start, len], [last, len], [start, last_from_right], [last_from_right, first_from_right]];
        pairs.into_iter().flat_map(|[one, other]| [vec![one, other], vec![other, one]]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;

    #[test]
    fn every_cell_is_one_of_its_choices_and_reads_only_earlier_cells() {
        let mut rng = Rng::new(5);
        for _ in 0..200 {
            let (rules, row) = rng.game();
            let task = Task { rules, ..builtin_task("coins-margin") };
            for Table(cells) in task.tables(&Input::Row(row)).unwrap() {
                for (place, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.choices.is_empty()) {
                    let worth = |choice: &Choice| choice.worth(|source| cells[source].value);
                    assert!(cell.choices.iter().any(|choice| worth(choice) == cell.value), "{}", cell.meaning);
                    assert!(cell.sources().iter().all(|source| *source < place));
                }
            }
        }
    }
}
