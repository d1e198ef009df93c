//! Marks a learner's table for a dealt input. One slip costs one cell, however far it spreads.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::answer::only_match;
use super::{Counterexample, Report, Verdict};
use crate::error::{Error, Result};
use crate::problem::abilities::table::CellLabel;
use crate::problem::abilities::{Entry, Example, Tables, WRONG_CELLS_TO_DIAGNOSE};

/// The lowest score that is `partial`. Copying out the single values, which takes no thought, stays below it.
const PARTIAL_SCORE: u8 = 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TableReport {
    /// In the order in which they were sent.
    pub cells: Vec<CellReport>,
    /// The number, from 1, of the first wrong cell.
    pub first_wrong: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CellReport {
    #[serde(flatten)]
    pub label: CellLabel,
    /// The right value.
    pub reference: String,
    pub mark: CellMark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CellMark {
    Right,
    /// Not the right value, but worked out rightly from the learner's own earlier cells. It earns full credit.
    Follows,
    Wrong,
}

impl TableReport {
    pub fn count(&self, mark: CellMark) -> usize {
        self.cells.iter().filter(|cell| cell.mark == mark).count()
    }
}

/// `claimed` has the table's asked cells. The score is the share of them that are right or follow.
pub fn mark(tables: &dyn Tables, example: &Example, claimed: &[Entry]) -> Result<Report> {
    let truth = tables.table(example)?;
    if claimed.len() != truth.asked.len() {
        let which = match example {
            Example::Row(_) => "the margin of each sub-row that play can reach, shortest first and then from the left",
            Example::Input(_) => "one for each that the question lists, in that order",
        };
        let [needed, sent] = [truth.asked.len(), claimed.len()];
        let noun = example.noun();
        return Err(Error::invalid(format!("This {noun}'s table needs {needed} cells, not {sent}: {which}.")));
    }
    let mut values = Vec::new();
    for (index, (cell, &entry)) in truth.asked.iter().zip(claimed).enumerate() {
        values.push(cell.holds.value_of(entry).map_err(|fault| Error::Invalid(truth.refusal(index, fault)))?);
    }
    let mut cells = Vec::new();
    for ((cell, following), &value) in truth.asked.into_iter().zip(tables.follow(example, &values)).zip(&values) {
        let mark = match value {
            _ if value == cell.value => CellMark::Right,
            _ if Some(value) == following => CellMark::Follows,
            _ => CellMark::Wrong,
        };
        cells.push(CellReport { reference: cell.text(), label: cell.label, mark });
    }
    let Some(index) = cells.iter().position(|cell| cell.mark == CellMark::Wrong) else {
        let table = TableReport { cells, first_wrong: None };
        return Ok(Report { table: Some(table), ..Report::new(Verdict::Accepted, 100) });
    };

    let CellReport { label, reference: expected, .. } = cells[index].clone();
    let actual = claimed[index].to_string();
    let table = TableReport { cells, first_wrong: Some(index + 1) };
    let wrong = table.count(CellMark::Wrong);
    let score = (100 * (claimed.len() - wrong) / claimed.len()) as u8;
    let suspects = if wrong < WRONG_CELLS_TO_DIAGNOSE { Vec::new() } else { tables.mistaken_tables(example) };
    Ok(Report {
        counterexample: label.row().map(|part| Counterexample { row: part.to_vec(), expected, actual }),
        diagnosis: only_match(suspects, &values),
        table: Some(table),
        ..Report::new(if score >= PARTIAL_SCORE { Verdict::Partial } else { Verdict::WrongAnswer }, score)
    })
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use proptest::prelude::*;

    use super::CellMark::{Follows, Right, Wrong};
    use super::*;
    use crate::game::deal::{Preferences, deal};
    use crate::game::misconception::testing::{any_rules, builtin_task, builtin_tasks, seeded};
    use crate::game::rng::Rng;
    use crate::game::table::{self, Method};
    use crate::game::{Task, misconception};

    fn mark(task: &Task, row: &[i64], claimed: &[i64]) -> Result<Report> {
        super::mark(task, &Example::Row(row.to_vec()), &Vec::from_iter(claimed.iter().copied().map(Entry::Number)))
    }

    fn stones(claimed: &[i64]) -> Report {
        mark(&builtin_task("stone-game"), &[5, 3, 4, 5], claimed).unwrap()
    }

    #[test]
    fn a_slip_costs_its_own_cell_and_not_those_that_follow_from_it() {
        for (longer_cells, marks, verdict, score, first_wrong) in [
            ([2, 1, 1, 4, 4, 1], [Right; 6], Verdict::Accepted, 100, None),
            ([2, -1, 1, 6, 6, -1], [Right, Wrong, Right, Follows, Follows, Follows], Verdict::Partial, 90, Some(6)),
            // A true cell is right even after a slip, and a second slip costs again.
            ([2, -1, 1, 4, 7, 1], [Right, Wrong, Right, Right, Wrong, Right], Verdict::Partial, 80, Some(6)),
            // Copying the single values and guessing the rest.
            ([0; 6], [Wrong; 6], Verdict::WrongAnswer, 40, Some(5)),
        ] {
            let report = stones(&[&[5, 3, 4, 5][..], &longer_cells].concat());
            let table = report.table.unwrap();
            assert_eq!((report.verdict, report.score, table.first_wrong), (verdict, score, first_wrong));
            assert_eq!(Vec::from_iter(table.cells.iter().map(|cell| cell.mark)), [&[Right; 4][..], &marks].concat());
        }
        let shown = Counterexample { row: vec![3, 4], expected: "1".into(), actual: "-1".into() };
        assert_eq!(stones(&[5, 3, 4, 5, 2, -1, 1, 6, 6, -1]).counterexample, Some(shown));
    }

    #[test]
    fn the_largest_claims_do_not_overflow() {
        assert_eq!([i64::MIN, i64::MAX].map(|value| stones(&[value; 10]).score), [0, 0]);
    }

    #[test]
    fn a_table_of_the_wrong_size_is_refused() {
        let error = mark(&builtin_task("coins-margin"), &[1, 2, 4], &[4, 6]).unwrap_err();
        assert!(error.to_string().contains("needs 3 cells, not 2"));
    }

    #[test]
    fn a_table_filled_by_a_misconception_is_often_named_and_never_misnamed() {
        for task in builtin_tasks() {
            let mut wrong = 0;
            let mut named = 0;
            for seed in 0..10 {
                let row = deal(&task, &Preferences::default(), &mut Rng::new(seed)).row;
                for held in misconception::made_by_hand(&task) {
                    let margin = |span: Range<usize>| Some(held.predict(&task.rules, &row[span])?.margin? as i64);
                    let claimed: Option<Vec<_>> =
                        table::spans(&task.rules, row.len()).into_iter().map(margin).collect();
                    let Some(claimed) = claimed else { continue };
                    let report = mark(&task, &row, &claimed).unwrap();
                    assert!(report.diagnosis.as_ref().is_none_or(|diagnosis| diagnosis.id == held.id));
                    wrong += usize::from(report.verdict != Verdict::Accepted);
                    named += usize::from(report.diagnosis.is_some());
                }
            }
            assert!(2 * named > wrong, "{task:?}: named {named} of {wrong}");
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn one_slip_costs_exactly_one_cell_and_names_no_misconception(
            rules in any_rules(),
            row in prop::collection::vec(-9..=9i64, 1..=6),
            place in any::<prop::sample::Index>(),
            error in prop_oneof![-5..0i64, 1..=5i64],
        ) {
            let truth = table::fill(&rules, &row, Method::Gap);
            let slip = place.index(truth.len());
            let mut claimed: Vec<i64> = Vec::new();
            for (index, cell) in truth.iter().enumerate() {
                let own = |span| truth.iter().position(|cell| &cell.span == span).map_or(0, |at| claimed[at]);
                let best = cell.choices.iter().map(|choice| choice.gain as i64 - own(&choice.rest)).max().unwrap();
                claimed.push(if index == slip { best + error } else { best });
            }
            let report = mark(&Task { rules, ..builtin_task("coins-margin") }, &row, &claimed).unwrap();
            prop_assert!(report.verdict != Verdict::Accepted && report.score < 100 && report.diagnosis.is_none());
            let table = report.table.unwrap();
            prop_assert_eq!((table.first_wrong, table.count(Wrong)), (Some(slip + 1), 1));
        }
    }
}
