//! The misconceptions that a class showed on a problem, and its other wrong programs by the tests that they fail.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Record, Sent};
use crate::catalog::StoredProblem;
use crate::course::{Member, Part};
use crate::db::PublicId;
use crate::game::misconception::{self, MAX_CATCHING_LEN, Misconception, Prediction};
use crate::game::{Task, solver};
use crate::judge::Verdict;
use crate::submission::Kind;

/// Every row of the values nearest to zero is tried up to this length.
const EXHAUSTIVE_LEN: usize = 4;

/// In both lists, what holds the most learners comes first.
pub struct ProblemMistakes {
    pub slug: String,
    pub title: String,
    pub misconceptions: Vec<Held>,
    pub failures: Vec<FailureGroup>,
}

pub struct Held {
    pub misconception: &'static Misconception,
    pub learners: Holders,
    pub smallest: Option<Refutation>,
}

/// A row on which a misconception is wrong.
pub struct Refutation {
    pub row: Vec<i64>,
    pub truth: Prediction,
    pub belief: Prediction,
}

/// Wrong programs that no misconception explains, with one verdict on the same tests.
pub struct FailureGroup {
    pub verdict: Verdict,
    pub tests: Vec<String>,
    pub learners: Holders,
}

/// Each learner once.
#[derive(Default)]
pub struct Holders(pub Vec<Holder>);

pub struct Holder {
    pub learner: Member,
    /// One that shows the mistake.
    pub submission: PublicId,
    /// Whether each part on which they made it was accepted afterwards.
    pub mended: bool,
}

impl Holders {
    pub fn unmended(&self) -> usize {
        self.0.iter().filter(|holder| !holder.mended).count()
    }

    /// One learner's sightings must come together.
    fn add(&mut self, learner: &Member, submission: PublicId, mended: bool) {
        match self.0.last_mut().filter(|last| last.learner.user_id == learner.user_id) {
            Some(known) if known.mended || !mended => (known.submission, known.mended) = (submission, mended),
            Some(_) => {}
            None => self.0.push(Holder { learner: learner.clone(), submission, mended }),
        }
    }

    fn rank(&self) -> Reverse<(usize, usize)> {
        Reverse((self.0.len(), self.unmended()))
    }
}

impl ProblemMistakes {
    pub(super) fn of(problem: &StoredProblem, parts: &[Part], records: &[Record]) -> Option<Self> {
        let mut named: BTreeMap<&str, (Holders, Vec<Vec<i64>>)> = BTreeMap::new();
        let mut unnamed: BTreeMap<(&[String], &str), Holders> = BTreeMap::new();
        for record in records {
            for (part, submissions) in parts.iter().zip(&record.parts).filter(|(part, _)| part.problem_id == problem.id)
            {
                let last_accepted = submissions.iter().rposition(Sent::is_accepted);
                for (i, sent) in submissions.iter().enumerate().filter(|(_, sent)| sent.is_failure()) {
                    let mended = last_accepted.is_some_and(|accepted| accepted > i);
                    if let Some(id) = &sent.misconception {
                        let (holders, rows) = named.entry(id.as_str()).or_default();
                        holders.add(&record.learner, sent.id, mended);
                        rows.extend(sent.row.clone());
                    } else if let (Kind::Code, Some(verdict)) = (part.kind, sent.verdict) {
                        let holders = unnamed.entry((sent.failed_tests.as_slice(), verdict.id())).or_default();
                        holders.add(&record.learner, sent.id, mended);
                    }
                }
            }
        }
        let held = named.into_iter().filter_map(|(id, (learners, rows))| {
            let misconception = misconception::find(id)?;
            let smallest = problem.spec.game.as_ref().and_then(|task| Refutation::smallest(misconception, task, rows));
            Some(Held { misconception, learners, smallest })
        });
        let groups = unnamed.into_iter().filter_map(|((tests, verdict), learners)| {
            Some(FailureGroup { verdict: Verdict::from_id(verdict)?, tests: tests.to_vec(), learners })
        });
        let mut misconceptions: Vec<_> = held.collect();
        let mut failures: Vec<_> = groups.collect();
        misconceptions.sort_by_key(|held| held.learners.rank());
        failures.sort_by_key(|group| group.learners.rank());
        let slug = problem.slug.clone();
        let title = problem.prose.title.clone();
        (!misconceptions.is_empty() || !failures.is_empty()).then_some(Self { slug, title, misconceptions, failures })
    }
}

impl Refutation {
    /// Among the class's own counterexamples, the catalogue's and all tiny rows: the shortest, then the least in sum.
    /// A row that changes the reply to the problem's question beats one that only changes the margin.
    fn smallest(misconception: &Misconception, task: &Task, mut rows: Vec<Vec<i64>>) -> Option<Self> {
        rows.extend(misconception::witnesses(task).into_iter().map(|(_, row)| row));
        rows.extend(misconception::rows_over(misconception::values_near_zero(&task.bounds, 2), EXHAUSTIVE_LEN));
        rows.retain(|row| row.len() <= MAX_CATCHING_LEN && task.bounds.check(row).is_ok());
        rows.sort_by_cached_key(|row| (row.len(), row.iter().map(|&value| i128::from(value).abs()).sum::<i128>()));
        let margin = |row: &[i64]| solver::margin(&task.rules, row);
        let changes_reply = |row: &&Vec<i64>| {
            misconception.outcome(&task.rules, task.ask, row).is_some_and(|it| it != task.ask.outcome(margin(row)))
        };
        let is_wrong =
            |row: &&Vec<i64>| misconception.predict(&task.rules, row).is_some_and(|it| it.is_wrong(margin(row)));
        let row = rows.iter().find(changes_reply).or_else(|| rows.iter().find(is_wrong))?;
        let belief = misconception.predict(&task.rules, row)?;
        Some(Self { row: row.clone(), truth: Prediction::of_margin(margin(row)), belief })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;

    #[test]
    fn every_misconception_of_a_problem_has_a_legal_row_on_which_it_is_wrong() {
        for slug in ["stone-game", "take-three"] {
            let task = builtin_task(slug);
            for (misconception, witness) in misconception::witnesses(&task) {
                let found = Refutation::smallest(misconception, &task, Vec::new()).unwrap();
                assert!(found.row.len() <= witness.len() && task.bounds.check(&found.row).is_ok());
                assert_ne!(found.belief, found.truth, "{}", misconception.id);
            }
        }
    }
}
