//! A row game's questions and tables. An answer is the margin, and then whether the first player wins.

mod exploration;
mod formulations;

use std::collections::HashMap;

use super::example::outdated;
use super::table::CellLabel;
use super::{Deal, Example, History, Holds, Questions, Refutation, Table, Tables};
use crate::error::Result;
use crate::game::deal::{self, Preferences};
use crate::game::misconception::{self, MAX_CATCHING_LEN, Misconception, Prediction, made_by_hand};
use crate::game::rng::Rng;
use crate::game::table::{self, Cell, Choice, Method};
use crate::game::{Task, Winner, solver};
use crate::problem::oracle::Mistake;

/// To refute a mistake, every row of the values nearest to zero is tried up to this length.
const EXHAUSTIVE_LEN: usize = 4;
/// The largest table that a learner is asked to fill.
const TABLE_CELLS: usize = 15;

impl Questions for Task {
    fn deal(&self, history: &History, seed: u64) -> Result<Deal> {
        let open: Vec<_> = history.open_mistakes.iter().filter_map(|open| misconception::find(&open.id)).collect();
        let preferences = Preferences {
            seen_rows: &rows_among(&history.examples),
            recent_targets: &history.targets,
            open: &open,
            max_cells: history.is_table.then_some(TABLE_CELLS),
        };
        let dealt = deal::deal(self, &preferences, &mut Rng::new(seed));
        Ok(Deal { example: Example::Row(dealt.row), target: dealt.target.map(|target| target.id.to_owned()) })
    }

    fn is_dealt_against(&self, mistake: &Mistake) -> bool {
        made_by_hand(self).iter().any(|entry| entry.id == mistake.id)
    }

    fn result(&self) -> Option<Holds> {
        None
    }

    fn right_answer(&self, example: &Example) -> Result<Vec<String>> {
        let margin = solver::margin(&self.rules, example.row().ok_or_else(outdated)?);
        Ok(vec![margin.to_string(), (margin > 0).to_string()])
    }

    /// One that names only a winner is left out, since a matching winner is a coin toss.
    fn mistaken_answers(&self, example: &Example) -> Vec<(Mistake, Vec<String>)> {
        let answer = |entry: &Misconception| {
            let belief = entry.predict(&self.rules, example.row()?)?;
            Some((entry.into(), vec![belief.margin?.to_string(), belief.first_wins().to_string()]))
        };
        made_by_hand(self).into_iter().filter_map(answer).collect()
    }

    /// The shortest, then the least in sum. A row that changes the reply to the problem's question beats one that only
    /// changes the margin.
    fn refute(&self, mistake: &Mistake, examples: Vec<Example>) -> Option<Refutation> {
        let mut rows = rows_among(&examples);
        let entry = misconception::find(&mistake.id)?;
        rows.extend(misconception::witnesses(self).into_iter().map(|(_, row)| row));
        rows.extend(misconception::rows_over(misconception::values_near_zero(&self.bounds, 2), EXHAUSTIVE_LEN));
        rows.retain(|row| row.len() <= MAX_CATCHING_LEN && self.bounds.check(row).is_ok());
        rows.sort_by_cached_key(|row| (row.len(), crate::game::small_rows::weight(row)));
        let margin = |row: &[i64]| solver::margin(&self.rules, row);
        let changes_reply = |row: &&Vec<i64>| {
            entry.outcome(&self.rules, self.ask, row).is_some_and(|it| it != self.ask.outcome(margin(row)))
        };
        let is_wrong = |row: &&Vec<i64>| entry.predict(&self.rules, row).is_some_and(|it| it.is_wrong(margin(row)));
        let row = rows.iter().find(changes_reply).or_else(|| rows.iter().find(is_wrong))?;
        let belief = in_words(entry.predict(&self.rules, row)?);
        let truth = in_words(Prediction::of_margin(margin(row)));
        let explanation = format!("By this misconception, {belief}. With best play, {truth}.");
        Some(Refutation { example: Example::Row(row.clone()), explanation })
    }
}

fn rows_among(examples: &[Example]) -> Vec<Vec<i64>> {
    examples.iter().filter_map(Example::row).map(<[i64]>::to_vec).collect()
}

fn in_words(prediction: Prediction) -> String {
    let winner = match prediction.winner {
        Winner::First => "the first player wins",
        Winner::Second => "the second player wins",
        Winner::Tie => "it is a tie",
    };
    match prediction.margin {
        Some(margin) if Winner::of(margin) == prediction.winner => format!("{winner} (margin {margin})"),
        // The mistake is in the number alone.
        Some(margin) => format!("the margin is {margin}"),
        None => winner.to_owned(),
    }
}

impl Tables for Task {
    fn table(&self, example: &Example) -> Result<Table> {
        let row = example.row().ok_or_else(outdated)?;
        let asked = table::fill(&self.rules, row, Method::Gap).into_iter().map(|cell| super::table::Cell {
            label: CellLabel::Part { row: row[cell.span].to_vec() },
            holds: Holds::Number,
            value: cell.value,
        });
        Ok(Table { asked: asked.collect(), ..Table::default() })
    }

    fn follow(&self, example: &Example, claimed: &[i128]) -> Vec<Option<i128>> {
        let cells = table::fill(&self.rules, example.row().unwrap_or_default(), Method::Gap);
        let own: HashMap<_, i128> = cells.iter().zip(claimed).map(|(cell, &value)| (&cell.span, value)).collect();
        let worth = |choice: &Choice| choice.gain - own.get(&choice.source).unwrap_or(&0);
        cells.iter().map(|Cell { choices, .. }| Some(choices.iter().map(worth).max().unwrap_or(0))).collect()
    }

    fn mistaken_tables(&self, example: &Example) -> Vec<(Mistake, Vec<i128>)> {
        let filled = |entry: &Misconception| {
            let row = example.row()?;
            let spans = table::spans(&self.rules, row.len()).into_iter();
            let margins = spans.map(|span| entry.predict(&self.rules, &row[span])?.margin);
            Some((entry.into(), margins.collect::<Option<_>>()?))
        };
        made_by_hand(self).into_iter().filter_map(filled).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;

    #[test]
    fn every_misconception_of_a_problem_has_a_legal_row_on_which_it_is_wrong() {
        for task in ["stone-game", "take-three"].map(builtin_task) {
            for (entry, witness) in misconception::witnesses(&task) {
                let row = task.refute(&entry.into(), Vec::new()).unwrap().example.row().unwrap().to_vec();
                assert!(row.len() <= witness.len() && task.bounds.check(&row).is_ok());
                let truth = Prediction::of_margin(solver::margin(&task.rules, &row));
                assert_ne!(entry.predict(&task.rules, &row).unwrap(), truth, "{}", entry.id);
            }
        }
    }
}
