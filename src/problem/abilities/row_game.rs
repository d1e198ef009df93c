//! A row game's questions and tables. An answer is the margin, and then whether the first player wins.

mod formulations;

use std::collections::HashMap;

use super::{Deal, History, Questions, Refutation, Tables};
use crate::game::deal::{self, Preferences};
use crate::game::misconception::{self, MAX_CATCHING_LEN, Misconception, Prediction, made_by_hand};
use crate::game::rng::Rng;
use crate::game::table::{self, Cell, Choice, Method};
use crate::game::{Task, Winner, solver};
use crate::problem::oracle::Mistake;

/// To refute a mistake, every row of the values nearest to zero is tried up to this length.
const EXHAUSTIVE_LEN: usize = 4;

impl Questions for Task {
    fn deal(&self, history: &History) -> anyhow::Result<Deal> {
        let open: Vec<_> = history.open_mistakes.iter().filter_map(|open| misconception::find(&open.id)).collect();
        let preferences = Preferences {
            seen_rows: &history.rows,
            recent_targets: &history.targets,
            open: &open,
            max_cells: history.max_cells,
        };
        let dealt = deal::deal(self, &preferences, &mut Rng::unforeseeable()?);
        Ok(Deal { row: dealt.row, target: dealt.target.map(|target| target.id.to_owned()) })
    }

    fn is_dealt_against(&self, mistake: &Mistake) -> bool {
        made_by_hand(self).iter().any(|entry| entry.id == mistake.id)
    }

    fn right_answer(&self, row: &[i64]) -> Vec<String> {
        let margin = solver::margin(&self.rules, row);
        vec![margin.to_string(), (margin > 0).to_string()]
    }

    /// One that names only a winner is left out, since a matching winner is a coin toss.
    fn mistaken_answers(&self, row: &[i64]) -> Vec<(Mistake, Vec<String>)> {
        let answer = |entry: &Misconception| {
            let belief = entry.predict(&self.rules, row)?;
            Some((entry.into(), vec![belief.margin?.to_string(), belief.first_wins().to_string()]))
        };
        made_by_hand(self).into_iter().filter_map(answer).collect()
    }

    /// The shortest, then the least in sum. A row that changes the reply to the problem's question beats one that only
    /// changes the margin.
    fn refute(&self, mistake: &Mistake, mut rows: Vec<Vec<i64>>) -> Option<Refutation> {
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
        Some(Refutation { row: row.clone(), explanation })
    }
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
    fn cells(&self, row: &[i64]) -> Vec<(Vec<i64>, i128)> {
        table::fill(&self.rules, row, Method::Gap)
            .into_iter()
            .map(|cell| (row[cell.span].to_vec(), cell.value))
            .collect()
    }

    fn follow(&self, row: &[i64], claimed: &[i64]) -> Vec<i128> {
        let cells = table::fill(&self.rules, row, Method::Gap);
        let own: HashMap<_, i128> =
            cells.iter().zip(claimed).map(|(cell, &value)| (&cell.span, value.into())).collect();
        let worth = |choice: &Choice| choice.gain - own.get(&choice.source).unwrap_or(&0);
        cells.iter().map(|Cell { choices, .. }| choices.iter().map(worth).max().unwrap_or(0)).collect()
    }

    fn mistaken_tables(&self, row: &[i64]) -> Vec<(Mistake, Vec<i128>)> {
        let filled = |entry: &Misconception| {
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
                let row = task.refute(&entry.into(), Vec::new()).unwrap().row;
                assert!(row.len() <= witness.len() && task.bounds.check(&row).is_ok());
                let truth = Prediction::of_margin(solver::margin(&task.rules, &row));
                assert_ne!(entry.predict(&task.rules, &row).unwrap(), truth, "{}", entry.id);
            }
        }
    }
}
