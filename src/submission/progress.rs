//! How far a learner has come. It is always worked out from their judgings, so it cannot drift from them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde::Serialize;
use utoipa::ToSchema;

use super::Kind;
use crate::catalog::{StoredProblem, Track};
use crate::db::{Db, Scope};
use crate::error::Result;
use crate::judge::Verdict;

/// In practice, where one right answer may be luck. The one that earns an assignment's points solves alone.
pub const ANSWERS_IN_A_ROW: u32 = 3;

/// A learner's record on one problem by one way of solving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct KindProgress {
    pub attempts: u32,
    pub best_score: u8,
    /// How many of the latest attempts were accepted, with none rejected between them.
    pub streak: u32,
    pub solved: bool,
}

impl KindProgress {
    fn record(&mut self, needed_in_a_row: u32, verdict: Verdict, score: u8) {
        if verdict == Verdict::JudgeError {
            return;
        }
        self.attempts += 1;
        self.best_score = self.best_score.max(score);
        self.streak = if verdict == Verdict::Accepted { self.streak + 1 } else { 0 };
        self.solved |= self.streak >= needed_in_a_row;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Progress {
    ways: HashMap<(i64, Kind), KindProgress>,
    /// For each problem's id, that of the latest judged submission.
    latest: HashMap<i64, i64>,
}

impl Progress {
    pub async fn of(db: &Db, user_id: i64) -> Result<Self> {
        Self::load(db, user_id, 0..=i64::MAX, true).await
    }

    /// Knows nothing of other problems, and so costs the same however many the learner has tried.
    pub async fn on_problem(db: &Db, user_id: i64, problem_id: i64) -> Result<Self> {
        let read = Self::load(db, user_id, problem_id..=problem_id, true);
        db.cached("progress", Scope::WorkOf(user_id), (user_id, problem_id), read).await
    }

    /// For whatever others get to see, since a contest's verdicts may be secret.
    pub async fn outside_contests(db: &Db, user_id: i64) -> Result<Self> {
        Self::load(db, user_id, 0..=i64::MAX, false).await
    }

    async fn load(db: &Db, user_id: i64, problems: RangeInclusive<i64>, with_contests: bool) -> Result<Self> {
        let (first, last) = problems.into_inner();
        let judged = sqlx::query!(
            r#"SELECT s.id AS "id!", s.problem_id, s.kind AS "kind: Kind", j.verdict, j.score AS "score: u8",
                      EXISTS (SELECT 1 FROM assignment_parts p WHERE p.assignment_id = s.assignment_id
                              AND p.problem_id = s.problem_id AND p.kind = s.kind) AS "is_graded!: bool"
               FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
               WHERE s.user_id = ? AND s.problem_id BETWEEN ? AND ? AND (? OR s.team_id IS NULL)
               ORDER BY s.problem_id, s.id"#,
            user_id,
            first,
            last,
            with_contests,
        );
        let mut progress = Self::default();
        for row in judged.fetch_all(db.read()).await? {
            let needed = if row.kind == Kind::Answer && !row.is_graded { ANSWERS_IN_A_ROW } else { 1 };
            progress.latest.insert(row.problem_id, row.id);
            progress.ways.entry((row.problem_id, row.kind)).or_default().record(needed, row.verdict.into(), row.score);
        }
        Ok(progress)
    }

    pub fn get(&self, problem_id: i64, kind: Kind) -> KindProgress {
        self.ways.get(&(problem_id, kind)).copied().unwrap_or_default()
    }

    /// Solved in at least one way.
    pub fn has_solved(&self, problem_id: i64) -> bool {
        Kind::ALL.into_iter().any(|kind| self.get(problem_id, kind).solved)
    }

    /// For each solved problem's id, in how many ways it is solved.
    pub fn ways_solved(&self) -> HashMap<i64, u32> {
        let mut ways = HashMap::new();
        for ((problem_id, _), _) in self.ways.iter().filter(|(_, so_far)| so_far.solved) {
            *ways.entry(*problem_id).or_default() += 1;
        }
        ways
    }

    pub fn has_tried(&self, problem_id: i64) -> bool {
        Kind::ALL.into_iter().any(|kind| self.get(problem_id, kind).attempts > 0)
    }

    /// The ids of the problems worked on.
    pub fn latest_first(&self) -> Vec<i64> {
        let mut ids: Vec<_> = self.latest.keys().copied().collect();
        ids.sort_by_key(|id| Reverse(self.latest[id]));
        ids
    }

    pub fn solved_in(&self, track: &Track) -> usize {
        track.problems.iter().filter(|problem| self.has_solved(problem.id)).count()
    }

    /// A track's unsolved problems, onward from the one last worked on. Those that were skipped come last.
    pub fn ahead_in<'a>(&self, track: &'a Track) -> Vec<&'a StoredProblem> {
        let worked_on = track.problems.iter().enumerate().filter_map(|(at, it)| Some((self.latest.get(&it.id)?, at)));
        let (behind, ahead) = track.problems.split_at(worked_on.max().map_or(0, |(_, at)| at));
        ahead.iter().chain(behind).map(|problem| &**problem).filter(|problem| !self.has_solved(problem.id)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted, JudgeError, WrongAnswer};

    fn after(verdicts: &[Verdict]) -> KindProgress {
        let mut so_far = KindProgress::default();
        verdicts.iter().for_each(|&verdict| so_far.record(ANSWERS_IN_A_ROW, verdict, 0));
        so_far
    }

    #[test]
    fn only_an_unbroken_run_of_answers_solves_and_nothing_unsolves() {
        assert!(!after(&[Accepted, Accepted, WrongAnswer, Accepted]).solved);
        assert!(after(&[Accepted, Accepted, Accepted, WrongAnswer]).solved);
    }

    #[test]
    fn a_judge_error_counts_for_nothing() {
        assert_eq!(after(&[Accepted, JudgeError, Accepted, Accepted]), after(&[Accepted; 3]));
    }
}
