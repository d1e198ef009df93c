//! One team's submissions at one problem, summed up.

use jiff::SignedDuration;

use super::{Cell, Record, Submission, Visibility, counts};
use crate::contest::Scoring;
use crate::judge::Verdict;

#[derive(Default)]
pub struct Tally {
    pub cell: Cell,
    /// Whether the freeze holds back a verdict that could change the cell.
    pub is_hidden: bool,
    pub claim: Option<Claim>,
}

/// The earliest submission that is, or may turn out to be, a solve.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    elapsed: SignedDuration,
    id: i64,
    pub is_solve: bool,
}

impl Tally {
    pub fn of(submissions: &[Submission], record: &Record, visibility: Visibility) -> Self {
        let mut tally = Self::default();
        let mut scored = Vec::new();
        let has_happened = |sent: &&Submission| visibility.until.is_none_or(|until| sent.elapsed <= until);
        for submission in submissions.iter().take_while(has_happened) {
            let is_hidden = visibility.freeze.is_some_and(|freeze| submission.elapsed >= freeze);
            tally.is_hidden |= is_hidden;
            let verdict = submission.verdict.filter(|_| !is_hidden);
            let is_solve = verdict == Some(Verdict::Accepted);
            if is_solve || verdict.is_none() {
                tally.claim.get_or_insert(Claim { elapsed: submission.elapsed, id: submission.id, is_solve });
            }
            match verdict {
                None => tally.cell.pending += 1,
                Some(verdict) if !counts(verdict) => {}
                Some(_) => {
                    if tally.cell.solved_at.is_none() {
                        tally.cell.judged += 1;
                        tally.cell.solved_at = is_solve.then(|| submission.elapsed.as_mins());
                    }
                    match record.contest.scoring {
                        Scoring::Icpc if is_solve => break,
                        Scoring::Icpc => {}
                        Scoring::Ioi => scored.push(submission),
                    }
                }
            }
        }
        tally.cell.points = record.carryover.points(&scored);
        tally
    }
}
