//! An attempt limit is a limit on verdicts, so it reaches to the same way of solving across its problem's family.
//! With the explorer locked, one on dealt rows also reaches to test cases, whose verdicts would check a guess.

use super::{ActiveAssignment, AssignmentOption, NextWork};
use crate::course::Phase;
use crate::error::Result;
use crate::policy::Policy;
use crate::submission::Kind;

/// A part with an attempt limit that the learner has yet to solve.
struct AttemptLimit {
    title: String,
    until: String,
    /// Whether it is not yet due, and has attempts left that could earn points.
    comes_first: bool,
    is_spent: bool,
}

pub(super) struct AttemptLimits(Vec<AttemptLimit>);

impl AttemptLimits {
    pub fn against_practice(&self) -> Option<String> {
        let AttemptLimit { title, until, .. } = self.0.first()?;
        Some(format!(
            "“{title}” limits your attempts at this problem or at one with the same solution, so this way of solving \
             it cannot be practised until you have solved it there, or until {until}."
        ))
    }

    /// Work that uses an attempt is never free. Other work that earns points waits only for a limit that the learner
    /// can lift by using it, so that an overdue assignment never blocks its retake.
    pub fn against(&self, option: &AssignmentOption) -> Option<String> {
        if option.allowance.is_some() || option.active.phase != Phase::Open {
            return None;
        }
        if !option.gains() {
            return self.against_practice();
        }
        let AttemptLimit { title, .. } = self.0.iter().find(|limit| limit.comes_first)?;
        Some(format!(
            "“{title}” limits your attempts at this problem or at one with the same solution. Solve it there or use \
             those attempts first, and then “{}” takes your work.",
            option.active.assignment.title
        ))
    }
}

impl Policy {
    /// Why a trial is not compared with the reference result, which would be a verdict for no attempt.
    pub(in crate::policy) async fn limit_on_trials(&self, work: NextWork<'_>) -> Result<Option<String>> {
        let limits = self.limits_on(&self.participation(work.user.id, work.at).await?.assignments, work).await?;
        Ok(limits.0.first().map(|AttemptLimit { title, until, .. }| {
            format!("The reference result is locked until {until}, or until you solve this in “{title}”, which limits attempts.")
        }))
    }

    pub(super) async fn limits_on(
        &self,
        assignments: &[ActiveAssignment],
        work: NextWork<'_>,
    ) -> Result<AttemptLimits> {
        let kind = work.kind;
        if assignments.iter().all(|active| active.assignment.terms.attempt_limit.is_none()) {
            return Ok(AttemptLimits(Vec::new()));
        }
        let mut limits = Vec::new();
        let mut is_solved = false;
        for active in assignments {
            let terms = &active.assignment.terms;
            let checks_guesses = kind == Kind::Tests && !terms.allows_explorer();
            let is_dealt = |kind| matches!(kind, Kind::Answer | Kind::Table | Kind::Play);
            for part in &active.assignment.parts {
                if part.kind != kind && !(checks_guesses && is_dealt(part.kind)) {
                    continue;
                }
                let problem = &self.catalog.get(part.problem_id).await?;
                if problem.family != work.problem.family {
                    continue;
                }
                let option = self.assignment_option(active, NextWork { problem, kind: part.kind, ..work }).await?;
                if option.next_attempt.is_some_and(|next| next.solved) {
                    is_solved |= part.kind == kind;
                    continue;
                }
                let is_spent = option.allowance.is_some_and(|allowance| allowance.left == 0);
                if terms.attempt_limit.is_none() || active.phase == Phase::TimeUp || is_spent && part.kind != kind {
                    continue;
                }
                let can_earn = option.gains() || active.phase == Phase::Unstarted;
                limits.push(AttemptLimit {
                    title: active.assignment.title.clone(),
                    until: active.class.local(&active.schedule.ends_at()),
                    comes_first: part.kind == kind && can_earn && work.at <= active.schedule.due_at,
                    is_spent,
                });
            }
        }
        // Someone who has gone on to solve its retake has nothing left to learn that a used-up limit guards.
        limits.retain(|limit| !(limit.is_spent && is_solved));
        Ok(AttemptLimits(limits))
    }
}
