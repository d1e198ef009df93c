//! An attempt limit is a limit on verdicts, so it reaches to the same way of solving across its problem's family.

use super::{Duty, Placement};
use crate::catalog::StoredProblem;
use crate::course::Phase;
use crate::db::Time;
use crate::error::Result;
use crate::policy::Policy;
use crate::submission::Kind;

/// A part with an attempt limit that the learner has yet to solve.
struct Limit {
    title: String,
    until: String,
    /// Whether it is not yet due, and has attempts left that could earn points.
    comes_first: bool,
}

pub(super) struct Limits(Vec<Limit>);

impl Limits {
    pub fn against_practice(&self) -> Option<String> {
        let Limit { title, until, .. } = self.0.first()?;
        Some(format!(
            "“{title}” limits your attempts at this problem or at one with the same solution, so this way of solving \
             it cannot be practised until you have solved it there, or until {until}."
        ))
    }

    /// Work that uses an attempt is never free. Other work that earns points waits only for a limit that the learner
    /// can lift by using it, so that an overdue assignment never blocks its retake.
    pub fn against(&self, placement: &Placement) -> Option<String> {
        if placement.allowance.is_some() || placement.duty.phase != Phase::Open {
            return None;
        }
        if !placement.gains() {
            return self.against_practice();
        }
        let Limit { title, .. } = self.0.iter().find(|limit| limit.comes_first)?;
        Some(format!(
            "“{title}” limits your attempts at this problem or at one with the same solution. Solve it there or use \
             those attempts first, and then “{}” takes your work.",
            placement.duty.assignment.title
        ))
    }
}

impl Policy {
    /// Why a trial is not compared with the reference result, which would be a verdict for no attempt.
    pub(in crate::policy) async fn limit_on_trials(
        &self,
        user_id: i64,
        problem: &StoredProblem,
    ) -> Result<Option<String>> {
        let now = Time::now();
        let engagements = self.engagements(user_id, now).await?;
        let limits = self.limits_on(&engagements.duties, user_id, problem, Kind::Code, now).await?;
        Ok(limits.0.first().map(|Limit { title, until, .. }| {
            format!("The reference result is locked until {until}, or until you solve this in “{title}”, which limits attempts.")
        }))
    }

    pub(super) async fn limits_on(
        &self,
        duties: &[Duty],
        user_id: i64,
        problem: &StoredProblem,
        kind: Kind,
        now: Time,
    ) -> Result<Limits> {
        let mut limits = Vec::new();
        let is_limited = |duty: &&Duty| duty.assignment.terms.attempt_limit.is_some() && duty.phase != Phase::TimeUp;
        for duty in duties.iter().filter(is_limited) {
            for part in duty.assignment.parts.iter().filter(|part| part.kind == kind) {
                if self.catalog.get(part.problem_id).await?.family != problem.family {
                    continue;
                }
                let placement = self.placement(duty, user_id, part.problem_id, kind, now).await?;
                if placement.outlook.is_some_and(|outlook| outlook.solved) {
                    continue;
                }
                let can_earn = placement.gains() || duty.phase == Phase::Unstarted;
                limits.push(Limit {
                    title: duty.assignment.title.clone(),
                    until: duty.class.local(&duty.schedule.ends_at()),
                    comes_first: can_earn && now <= duty.schedule.due_at,
                });
            }
        }
        Ok(Limits(limits))
    }
}
