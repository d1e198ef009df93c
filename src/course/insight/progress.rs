//! Who has not started, who is stuck, and how many attempts each part takes.

use super::Record;
use crate::course::grade::GradedAttempt;
use crate::course::{Assignment, Member, Part, Points};

/// Failed submissions on one unsolved part. Compile errors are among them: they cost no attempt, but they need help.
pub const STUCK_AFTER: usize = 3;
/// Those who took more are counted with those who took this many.
pub const MOST_ATTEMPTS_SHOWN: usize = 5;

/// Each learner is in exactly one list.
#[derive(Default)]
pub struct Funnel {
    pub not_started: Vec<Member>,
    /// Who has sent nothing and has an override, as for work on paper.
    pub graded: Vec<Member>,
    /// Those with the most failures first.
    pub stuck: Vec<Stuck>,
    pub working: Vec<Member>,
    /// Who solved every part, and has lost points to lateness or an override.
    pub marked_down: Vec<Member>,
    pub finished: Vec<Member>,
}

/// A learner, with the part on which they have failed most often.
pub struct Stuck {
    pub learner: Member,
    pub part_index: usize,
    pub failures: usize,
    pub out_of_attempts: bool,
}

pub struct PartProgress {
    pub part: Part,
    /// Who solved it with their first attempt, their second, and so on.
    pub solved_at: [Vec<Member>; MOST_ATTEMPTS_SHOWN],
    /// Who has tried and has yet to solve it.
    pub unsolved: Vec<Member>,
}

impl Funnel {
    pub(super) fn of(records: &[Record], assignment: &Assignment) -> Self {
        let mut funnel = Self::default();
        for record in records {
            let learner = record.learner.clone();
            if record.parts.iter().all(Vec::is_empty) && record.forfeits.iter().all(|&count| count == 0) {
                let list = if record.grade.overridden.is_some() { &mut funnel.graded } else { &mut funnel.not_started };
                list.push(learner);
            } else if let Some(stuck) = Stuck::of(record, assignment) {
                funnel.stuck.push(stuck);
            } else if unsolved(record, assignment).next().is_some() {
                funnel.working.push(learner);
            } else if record.grade.points < assignment.points() {
                funnel.marked_down.push(learner);
            } else {
                funnel.finished.push(learner);
            }
        }
        funnel.stuck.sort_by_key(|stuck| std::cmp::Reverse(stuck.failures));
        funnel
    }

    pub fn learners(&self) -> usize {
        let lists = [&self.not_started, &self.graded, &self.working, &self.marked_down, &self.finished];
        self.stuck.len() + lists.into_iter().map(Vec::len).sum::<usize>()
    }
}

impl Stuck {
    fn of(record: &Record, assignment: &Assignment) -> Option<Self> {
        let limit = assignment.terms.attempt_limit;
        let candidates = unsolved(record, assignment).map(|(part_index, part)| Self {
            learner: record.learner.clone(),
            part_index,
            failures: record.parts[part_index].iter().filter(|sent| sent.is_failure()).count(),
            out_of_attempts: limit.is_some_and(|limit| {
                record.grade.judged_at(part).count() + record.forfeits[part_index] >= limit as usize
            }),
        });
        candidates.filter(|it| it.out_of_attempts || it.failures >= STUCK_AFTER).max_by_key(|it| it.failures)
    }
}

impl PartProgress {
    pub(super) fn of(part: &Part, part_index: usize, records: &[Record]) -> Self {
        let mut progress = Self { part: part.clone(), solved_at: Default::default(), unsolved: Vec::new() };
        for record in records {
            let first_accepted = record.grade.judged_at(part).position(GradedAttempt::is_accepted);
            if let Some(earlier) = first_accepted.filter(|_| record.grade.solves(part)) {
                progress.solved_at[earlier.min(MOST_ATTEMPTS_SHOWN - 1)].push(record.learner.clone());
            } else if !record.parts[part_index].is_empty() {
                progress.unsolved.push(record.learner.clone());
            }
        }
        progress
    }

    pub fn solvers(&self) -> usize {
        self.solved_at.iter().map(Vec::len).sum()
    }
}

/// With their indexes. Beside parts that have points, one that has none is optional.
fn unsolved<'a>(record: &Record, assignment: &'a Assignment) -> impl Iterator<Item = (usize, &'a Part)> {
    let is_required = |part: &Part| part.points > Points(0) || assignment.points() == Points(0);
    assignment.parts.iter().enumerate().filter(move |(_, part)| is_required(part) && !record.grade.solves(part))
}
