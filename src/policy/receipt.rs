//! Which assignment or team a learner's work belongs to.

mod attempt_limits;
mod options;

pub use self::options::{AssignmentOption, SubmitOptions};
use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::{Assignment, Class, ClassAccess, ClassRole, OnAssignment, Phase, Schedule, Schedules, in_force};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::submission::{Kind, Receipt, SubmitTo};

/// One way of solving one problem, as a user would send it at one instant.
#[derive(Clone, Copy)]
pub(super) struct NextWork<'a> {
    pub user: &'a User,
    pub problem: &'a StoredProblem,
    pub kind: Kind,
    pub at: Time,
}

impl<'a> NextWork<'a> {
    pub fn now(user: &'a User, problem: &'a StoredProblem, kind: Kind) -> Self {
        Self { user, problem, kind, at: Time::now() }
    }
}

/// An assignment between its opening and one learner's cut-off.
#[derive(Clone, Debug)]
pub struct ActiveAssignment {
    pub class: Class,
    pub assignment: Assignment,
    pub schedule: Schedule,
    pub phase: Phase,
}

impl ActiveAssignment {
    /// None while it takes work.
    fn why_not_open(&self) -> Option<String> {
        let title = &self.assignment.title;
        let ended = || self.class.local(&self.schedule.ends_at());
        Some(match self.phase {
            Phase::Open => return None,
            Phase::Upcoming => format!("“{title}” has not opened yet."),
            Phase::Unstarted => {
                format!("“{title}” is timed. Start it on its page before you send work for this problem.")
            }
            Phase::TimeUp => format!("Your time for “{title}” ran out on {}.", ended()),
            Phase::Closed => format!("“{title}” closed on {}.", ended()),
        })
    }

    fn receipt(&self, practice: Receipt) -> Result<Receipt> {
        if let Some(why) = self.why_not_open() {
            return Err(Error::Conflict(why));
        }
        let is_limited = self.assignment.terms.attempt_limit.is_some();
        Ok(Receipt { assignment_id: Some(self.assignment.id), is_limited, ..practice })
    }
}

impl Policy {
    /// By the learner's own due time, with those about to open. Staff and archived classes have none.
    pub(super) async fn load_assignments(&self, user_id: i64, now: Time) -> Result<Vec<ActiveAssignment>> {
        let rows = in_force::open_to(&self.db, user_id, now).await?;
        let assignments = Assignment::with_ids(&self.db, &rows.iter().map(|row| row.id).collect::<Vec<_>>()).await?;
        let schedules = Schedules::load(&self.db, &assignments, Some(user_id)).await?;
        let mut all: Vec<ActiveAssignment> = Vec::new();
        for assignment in assignments {
            let section = rows.iter().find(|row| row.id == assignment.id).map_or("", |row| &row.section);
            let schedule = schedules.of(&assignment, user_id, section);
            let class = match all.iter().find(|active| active.class.id == assignment.class_id) {
                Some(active) => active.class.clone(),
                None => Class::get(&self.db, assignment.class_id).await?,
            };
            all.push(ActiveAssignment { class, assignment, schedule, phase: schedule.phase(now) });
        }
        all.sort_by_key(|active| active.schedule.due_at);
        Ok(all)
    }

    /// Work goes where it says, or else to the user's team while that competes on its problem, or else goes
    /// where it earns most.
    pub(super) async fn receipt(&self, work: NextWork<'_>, submit_to: Option<SubmitTo>) -> Result<Receipt> {
        match self.locate(work, submit_to).await? {
            (_, Some(why)) => Err(Error::Conflict(why)),
            (receipt, None) => Ok(receipt),
        }
    }

    /// Where the work belongs, and any reason why it may not be judged there. That is no bar to what gets no verdict,
    /// such as dealing a row.
    pub(super) async fn locate(&self, work: NextWork<'_>, to: Option<SubmitTo>) -> Result<(Receipt, Option<String>)> {
        let NextWork { user, problem, at, .. } = work;
        let practice = Receipt::practice(user.id, problem.id, at);
        if let Some(team_id) = self.team_for(work, to).await? {
            return Ok((Receipt { team_id: Some(team_id), ..practice }, None));
        }
        let mut options = self.options_for(work).await?;
        let is_offered = to.is_some_and(|to| options.choose(to));
        if let Some(SubmitTo::Assignment(id)) = to.filter(|_| !is_offered) {
            return Ok((self.named_assignment(user, problem.id, id, at).await?.receipt(practice)?, None));
        }
        let Some(option) = options.chosen() else { return Ok((practice, options.refusal())) };
        let unasked_loss = (to.is_none() && option.can_only_lose()).then(|| {
            let title = &option.active.assignment.title;
            format!("More work for “{title}” can only lower your points. Name the assignment to send it anyway.")
        });
        Ok((option.active.receipt(practice)?, options.refusal().or(unasked_loss)))
    }

    async fn named_assignment(
        &self,
        user: &User,
        problem_id: i64,
        id: PublicId,
        now: Time,
    ) -> Result<ActiveAssignment> {
        let permit = self.assignment::<ClassAccess>(user, id).await.map_err(|error| match error {
            Error::NotFound(_) => Error::invalid("You have no such assignment."),
            other => other,
        })?;
        let OnAssignment { access, assignment } = permit.into_inner();
        let access = access.into_inner();
        let title = &assignment.title;
        let Some(member) = access.member.filter(|member| member.role == ClassRole::Learner) else {
            return Err(Error::Invalid(format!("Only the class's learners can send work for “{title}”.")));
        };
        if !assignment.has_problem(problem_id) {
            return Err(Error::Invalid(format!("This problem is not part of “{title}”.")));
        }
        if access.class.archived {
            return Err(Error::Conflict(format!("“{title}” takes no more work, because its class is archived.")));
        }
        let schedules = Schedules::load(&self.db, std::slice::from_ref(&assignment), Some(user.id)).await?;
        let schedule = schedules.of(&assignment, user.id, &member.section);
        Ok(ActiveAssignment { class: access.class, assignment, schedule, phase: schedule.phase(now) })
    }
}
