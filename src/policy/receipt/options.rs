//! The assignments that one way of solving a problem could be sent to, and the one in which it earns most.

use std::cmp::Reverse;

use super::{ActiveAssignment, NextWork};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::grade::NextAttempt;
use crate::course::{Phase, Points, gradebook};
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::Policy;
use crate::policy::contest_work::ContestCopy;
use crate::submission::attempts::{Allowance, Attempts};
use crate::submission::{Kind, SubmitTo};

/// What sending work to one assignment would do now.
#[derive(Clone)]
pub struct AssignmentOption {
    pub active: ActiveAssignment,
    /// None if this way earns no points there.
    pub next_attempt: Option<NextAttempt>,
    pub allowance: Option<Allowance>,
    /// Why a verdict here would get round a limit or a penalty elsewhere.
    pub held_back: Option<String>,
}

/// From the worst place for work to the best. Practice comes between `Loses` and `Unstarted`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    TimeUp,
    Refused,
    Loses,
    Unstarted,
    NoPart,
    Harmless,
    Gains(Points),
}

impl AssignmentOption {
    pub fn id(&self) -> PublicId {
        self.active.assignment.public_id
    }

    pub fn takes_work(&self) -> bool {
        !matches!(self.preference(), Preference::TimeUp | Preference::Refused | Preference::Unstarted)
    }

    pub fn gains(&self) -> bool {
        matches!(self.preference(), Preference::Gains(_))
    }

    pub fn can_only_lose(&self) -> bool {
        self.preference() == Preference::Loses
    }

    /// What sending costs, or why it is refused.
    pub fn warning(&self) -> Option<String> {
        self.held_back.clone().or_else(|| self.next_attempt.filter(|_| self.takes_work())?.warning())
    }

    fn preference(&self) -> Preference {
        let is_spent = self.allowance.is_some_and(|allowance| allowance.left == 0);
        match (self.active.phase, self.next_attempt) {
            (Phase::Upcoming | Phase::TimeUp | Phase::Closed, _) => Preference::TimeUp,
            (Phase::Unstarted, _) => Preference::Unstarted,
            _ if is_spent || self.held_back.is_some() => Preference::Refused,
            (_, None) => Preference::NoPart,
            (_, Some(next)) if next.gain() > Points(0) => Preference::Gains(next.gain()),
            (_, Some(next)) if next.can_lose() => Preference::Loses,
            (_, Some(_)) => Preference::Harmless,
        }
    }
}

/// Where a learner's next work on one way of solving one problem can go. Pages show this and `receipt` acts on it.
#[derive(Clone, Default)]
pub struct SubmitOptions {
    /// The best first, and of equals the first due.
    all: Vec<AssignmentOption>,
    /// None stands for practice.
    chosen: Option<usize>,
    /// Why practice is refused.
    no_practice: Option<String>,
    pub contest_copy: Option<ContestCopy>,
}

impl SubmitOptions {
    /// None for practice.
    pub fn chosen(&self) -> Option<&AssignmentOption> {
        self.all.get(self.chosen?)
    }

    /// The assignments that are open to the learner, whether or not they take this work.
    pub fn open(&self) -> Vec<&AssignmentOption> {
        self.all.iter().filter(|option| option.active.phase == Phase::Open).collect()
    }

    /// One whose timed window has run out.
    pub fn timed_out(&self) -> Option<&AssignmentOption> {
        self.all.iter().find(|option| option.active.phase == Phase::TimeUp)
    }

    pub fn awaits_start(&self) -> bool {
        self.chosen().is_some_and(|chosen| chosen.active.phase == Phase::Unstarted)
    }

    /// Whether the chosen assignment gives points for this way.
    pub fn counts(&self) -> bool {
        self.chosen().is_some_and(|chosen| chosen.next_attempt.is_some())
    }

    /// Whether it does, and has yet to be solved this way.
    pub fn awaits_solution(&self) -> bool {
        self.chosen().and_then(|chosen| chosen.next_attempt).is_some_and(|next| !next.solved)
    }

    /// Beside an open assignment, practice is worth offering only where that could cost points or takes no more.
    pub fn offers_practice(&self) -> bool {
        let is_costly = |open: &&AssignmentOption| open.next_attempt.is_some_and(|next| next.can_lose());
        let open = self.open();
        self.no_practice.is_none() && !open.is_empty() && (self.chosen.is_none() || open.iter().any(is_costly))
    }

    /// Whether a form should ask.
    pub fn is_a_choice(&self) -> bool {
        !self.awaits_start() && (self.open().len() > 1 || self.offers_practice())
    }

    pub fn is_chosen(&self, option: &AssignmentOption) -> bool {
        self.chosen().is_some_and(|chosen| chosen.id() == option.id())
    }

    /// Why the chosen place gives no verdict, apart from its own phase and its own limit.
    pub fn refusal(&self) -> Option<String> {
        self.chosen().map_or(&self.no_practice, |chosen| &chosen.held_back).clone()
    }

    pub fn takes_work(&self) -> bool {
        self.chosen().map_or(self.no_practice.is_none(), AssignmentOption::takes_work)
    }

    /// Follows the learner's choice if work can be sent there, and else stays with the default.
    pub fn prefer(&mut self, submit_to: Option<SubmitTo>) {
        let before = self.chosen;
        if submit_to.is_some_and(|submit_to| self.choose(submit_to)) && !self.takes_work() {
            self.chosen = before;
        }
    }

    /// As `prefer`, for a link, which must not pick for the learner what can only cost them points.
    pub fn suggest(&mut self, submit_to: Option<SubmitTo>) {
        let before = self.chosen;
        self.prefer(submit_to);
        if self.chosen().is_some_and(AssignmentOption::can_only_lose) {
            self.chosen = before;
        }
    }

    /// False if it is none of these.
    pub(super) fn choose(&mut self, submit_to: SubmitTo) -> bool {
        let index = self.all.iter().position(|option| submit_to == SubmitTo::Assignment(option.id()));
        let is_known = index.is_some() || submit_to == SubmitTo::Practice;
        if is_known {
            self.chosen = index;
        }
        is_known
    }
}

impl Policy {
    pub async fn submit_options(&self, user: &User, problem: &StoredProblem, kind: Kind) -> Result<SubmitOptions> {
        self.options_for(NextWork::now(user, problem, kind)).await
    }

    pub(super) async fn options_for(&self, work: NextWork<'_>) -> Result<SubmitOptions> {
        let participation = self.participation(work.user.id, work.at).await?;
        let limits = self.limits_on(&participation.assignments, work).await?;
        let contest_copy = self.contest_copy(&participation.running_contests, work).await?;
        let in_contest = contest_copy.as_ref().map(|copy| copy.refusal(work.kind));
        let mut all = Vec::new();
        for active in participation.assignments.iter().filter(|active| active.assignment.has_problem(work.problem.id)) {
            let option = self.assignment_option(active, work).await?;
            let in_contest = in_contest.clone().filter(|_| !option.gains());
            all.push(AssignmentOption { held_back: in_contest.or_else(|| limits.against(&option)), ..option });
        }
        all.sort_by_key(|option| Reverse(option.preference()));

        let unstarted = all.iter().find(|option| option.preference() == Preference::Unstarted);
        let unstarted = unstarted.and_then(|option| option.active.why_not_open());
        let no_practice = in_contest.or(unstarted).or_else(|| limits.against_practice());
        // Where practice is refused too, the assignment can say why it takes no work.
        let least = if no_practice.is_some() { Preference::Refused } else { Preference::Unstarted };
        let chosen = all.first().is_some_and(|best| best.preference() >= least).then_some(0);
        Ok(SubmitOptions { all, chosen, no_practice, contest_copy })
    }

    pub(super) async fn assignment_option(
        &self,
        active: &ActiveAssignment,
        work: NextWork<'_>,
    ) -> Result<AssignmentOption> {
        let NextWork { user, problem, kind, at } = work;
        let ActiveAssignment { class, assignment, schedule, .. } = active;
        let mut option =
            AssignmentOption { active: active.clone(), next_attempt: None, allowance: None, held_back: None };
        if let Some(part) = assignment.parts.iter().find(|part| part.problem_id == problem.id && part.kind == kind) {
            let grade = gradebook::grade_of(&self.db, class, assignment, *schedule, user.id).await?;
            option.next_attempt = Some(grade.next_attempt(part, &assignment.terms, &class.zone(), at));
            if assignment.terms.attempt_limit.is_some() {
                let attempts =
                    Attempts { assignment_id: assignment.id, user_id: user.id, problem_id: problem.id, kind };
                option.allowance = attempts.allowance(&self.db).await?;
            }
        }
        Ok(option)
    }
}
