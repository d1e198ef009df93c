//! How one learner's attempts at one assignment become a grade.

mod next_attempt;
#[cfg(test)]
pub(super) mod tests;

use jiff::tz::TimeZone;

pub use self::next_attempt::NextAttempt;
use super::{Assignment, Counting, Part, Points, Schedule};
use crate::db::{PublicId, Time};
use crate::judge::Verdict;
use crate::submission::Kind;

/// A submission that belongs to the assignment.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub id: i64,
    pub public_id: PublicId,
    pub problem_id: i64,
    pub kind: Kind,
    pub received_at: Time,
    /// The verdict and the score. None until it is judged.
    pub result: Option<(Verdict, u8)>,
    /// It has had a judge error, which gave its attempt back for good.
    pub is_free: bool,
}

/// What became of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttemptStatus {
    /// It gives its part its points.
    Counted,
    /// Another attempt is better, or later.
    PassedOver,
    Waiting,
    /// A compile error or a judge error.
    NoAttempt,
    NotAPart,
    TooLate,
    OverLimit,
}

#[derive(Clone, Copy, Debug)]
pub struct GradedAttempt {
    pub attempt: Attempt,
    pub status: AttemptStatus,
    pub days_late: u32,
    /// The percentage that lateness takes off.
    pub penalty: u32,
    /// What it earns if it is the one that counts.
    pub worth: Points,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub points: Points,
    pub reason: String,
    pub created_at: Time,
}

#[derive(Clone, Debug)]
pub struct Grade {
    /// The override if there is one, and else what was earned.
    pub points: Points,
    pub earned: Points,
    pub overridden: Option<Override>,
    pub schedule: Schedule,
    counting: Counting,
    /// In order of receipt.
    pub attempts: Vec<GradedAttempt>,
}

impl Grade {
    /// `attempts` come in order of receipt.
    pub fn work_out(
        assignment: &Assignment,
        schedule: Schedule,
        zone: &TimeZone,
        attempts: &[Attempt],
        overridden: Option<Override>,
    ) -> Self {
        let terms = &assignment.terms;
        let unplaced = |&attempt: &Attempt| {
            let days_late = schedule.days_late(attempt.received_at, zone);
            let penalty = penalty(terms.late_percent_per_day, days_late);
            GradedAttempt { attempt, status: AttemptStatus::NotAPart, days_late, penalty, worth: Points(0) }
        };
        let mut attempts: Vec<GradedAttempt> = attempts.iter().map(unplaced).collect();
        for part in &assignment.parts {
            let mut used = 0;
            let mut counted = None::<&mut GradedAttempt>;
            for graded in attempts.iter_mut().filter(|graded| graded.is_at(part)) {
                let Attempt { received_at, result, is_free, .. } = graded.attempt;
                graded.status = match result {
                    Some((Verdict::CompileError | Verdict::JudgeError, _)) => AttemptStatus::NoAttempt,
                    _ if received_at > schedule.ends_at() => AttemptStatus::TooLate,
                    _ if !is_free && terms.attempt_limit.is_some_and(|limit| used >= limit) => AttemptStatus::OverLimit,
                    None => AttemptStatus::Waiting,
                    Some(_) => AttemptStatus::PassedOver,
                };
                let is_taken = matches!(graded.status, AttemptStatus::Waiting | AttemptStatus::PassedOver);
                used += u32::from(is_taken && !is_free);
                let (AttemptStatus::PassedOver, Some((_, score))) = (graded.status, result) else { continue };
                graded.worth = worth(part.points, score, graded.penalty);
                if terms.counting == Counting::Last || counted.as_ref().is_none_or(|best| graded.worth > best.worth) {
                    counted = Some(graded);
                }
            }
            if let Some(counted) = counted {
                counted.status = AttemptStatus::Counted;
            }
        }
        let counted = attempts.iter().filter(|graded| graded.status == AttemptStatus::Counted);
        let earned = counted.map(|graded| graded.worth).sum();
        let points = overridden.as_ref().map_or(earned, |overridden| overridden.points);
        Self { points, earned, overridden, schedule, counting: terms.counting, attempts }
    }

    pub fn is_late(&self) -> bool {
        self.attempts.iter().any(|graded| graded.status == AttemptStatus::Counted && graded.days_late > 0)
    }

    pub fn is_waiting(&self) -> bool {
        self.attempts.iter().any(|graded| graded.status == AttemptStatus::Waiting)
    }

    /// Whether the points may yet change, once a fault of the judge is mended.
    pub fn waits_for_repair(&self) -> bool {
        let is_retried = |graded: &GradedAttempt| graded.status == AttemptStatus::Waiting && graded.attempt.is_free;
        self.overridden.is_none() && self.attempts.iter().any(is_retried)
    }

    /// False until an attempt counts or an override is set.
    pub fn is_given(&self) -> bool {
        self.overridden.is_some() || self.attempts.iter().any(|graded| graded.status == AttemptStatus::Counted)
    }

    pub fn earned_at(&self, part: &Part) -> Points {
        let counted = self.attempts.iter().find(|graded| graded.status == AttemptStatus::Counted && graded.is_at(part));
        counted.map_or(Points(0), |graded| graded.worth)
    }

    pub fn judged_at(&self, part: &Part) -> impl Iterator<Item = &GradedAttempt> {
        self.attempts.iter().filter(move |graded| graded.is_judged() && graded.is_at(part))
    }

    /// Whether an accepted attempt stands. Where the last one counts, a later one takes its place.
    pub fn solves(&self, part: &Part) -> bool {
        let stands =
            |graded: &GradedAttempt| self.counting == Counting::Best || graded.status == AttemptStatus::Counted;
        self.judged_at(part).any(|graded| graded.is_accepted() && stands(graded))
    }
}

impl GradedAttempt {
    /// And in time and within the limit, so that it has a worth.
    pub fn is_judged(&self) -> bool {
        matches!(self.status, AttemptStatus::Counted | AttemptStatus::PassedOver)
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self.attempt.result, Some((Verdict::Accepted, _)))
    }

    pub fn is_at(&self, part: &Part) -> bool {
        (self.attempt.problem_id, self.attempt.kind) == (part.problem_id, part.kind)
    }
}

fn penalty(percent_per_day: u8, days_late: u32) -> u32 {
    days_late.saturating_mul(percent_per_day.into()).min(100)
}

/// Rounded half up, once.
fn worth(points: Points, score: u8, penalty: u32) -> Points {
    Points((points.0 * i64::from(score) * i64::from(100 - penalty) + 5_000) / 10_000)
}
