//! Marks a learner's winner and margin for a dealt row.

use super::{Counterexample, Diagnosis, Report, Verdict};
use crate::game::misconception::{self, Misconception, Prediction};
use crate::game::{Task, solver};

impl From<&Misconception> for Diagnosis {
    fn from(misconception: &Misconception) -> Self {
        Self {
            id: misconception.id.to_owned(),
            name: misconception.name.to_owned(),
            explanation: misconception.explanation.to_owned(),
        }
    }
}

/// Accepts only if both parts are right. Parts that contradict each other are a wrong answer, not bad input:
/// "first wins, margin 0" is just what someone says who counts a tie as a win.
pub fn mark(task: &Task, row: &[i64], first_wins: bool, margin: i64) -> Report {
    let (claimed, reference) = (i128::from(margin), solver::margin(&task.rules, row));
    let (expected, actual) = if claimed != reference {
        (reference.to_string(), claimed.to_string())
    } else if first_wins != (reference > 0) {
        ((reference > 0).to_string(), first_wins.to_string())
    } else {
        return Report::new(Verdict::Accepted, 100);
    };
    Report {
        counterexample: Some(Counterexample { row: row.to_vec(), expected, actual }),
        diagnosis: diagnose(task, row, first_wins, claimed),
        ..Report::new(Verdict::WrongAnswer, 0)
    }
}

/// The one misconception that gives both parts of this answer. A matching winner alone is a coin toss.
fn diagnose(task: &Task, row: &[i64], first_wins: bool, margin: i128) -> Option<Diagnosis> {
    let matches = |answer: Prediction| answer.first_wins() == first_wins && answer.margin == Some(margin);
    let mut suspects = misconception::made_by_hand(task);
    suspects.retain(|suspect| suspect.predict(&task.rules, row).is_some_and(matches));
    match suspects[..] {
        [only] => Some(only.into()),
        _ => None,
    }
}
