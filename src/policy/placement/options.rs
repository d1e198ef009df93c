//! The assignments that one way of solving a problem could be sent to, and the one in which it earns most.

use std::cmp::Reverse;

use super::ActiveAssignment;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::grade::Outlook;
use crate::course::{Phase, Points, gradebook};
use crate::db::{PublicId, Time};
use crate::error::Result;
use crate::policy::Policy;
use crate::policy::contest_work::Counterpart;
use crate::submission::attempts::{Allowance, Attempts};
use crate::submission::progress::Progress;
use crate::submission::{Kind, Purpose};

/// What sending work to one assignment would do now.
#[derive(Clone)]
pub struct Placement {
    pub active: ActiveAssignment,
    /// None if this way earns no points there.
    pub outlook: Option<Outlook>,
    pub allowance: Option<Allowance>,
    /// Why a verdict here would get round a limit or a penalty elsewhere.
    pub held_back: Option<String>,
}

/// From the worst place for work to the best. Practice comes between `Loses` and `Unstarted`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    TimeUp,
    Refused,
    Loses,
    Unstarted,
    NoPart,
    Harmless,
    Gains(Points),
}

impl Placement {
    pub fn id(&self) -> PublicId {
        self.active.assignment.public_id
    }

    pub fn takes_work(&self) -> bool {
        !matches!(self.merit(), Merit::TimeUp | Merit::Refused | Merit::Unstarted)
    }

    pub fn gains(&self) -> bool {
        matches!(self.merit(), Merit::Gains(_))
    }

    pub fn can_only_lose(&self) -> bool {
        self.merit() == Merit::Loses
    }

    /// What sending costs, or why it is refused.
    pub fn warning(&self) -> Option<String> {
        self.held_back.clone().or_else(|| self.outlook.filter(|_| self.takes_work())?.warning())
    }

    fn merit(&self) -> Merit {
        let is_spent = self.allowance.is_some_and(|allowance| allowance.left == 0);
        match (self.active.phase, self.outlook) {
            (Phase::Upcoming | Phase::TimeUp | Phase::Closed, _) => Merit::TimeUp,
            (Phase::Unstarted, _) => Merit::Unstarted,
            _ if is_spent || self.held_back.is_some() => Merit::Refused,
            (_, None) => Merit::NoPart,
            (_, Some(outlook)) if outlook.gain() > Points(0) => Merit::Gains(outlook.gain()),
            (_, Some(outlook)) if outlook.can_lose() => Merit::Loses,
            (_, Some(_)) => Merit::Harmless,
        }
    }
}

/// Where a learner's next work on one way of solving one problem can go. Pages show this and `receipt` acts on it.
#[derive(Clone, Default)]
pub struct Placements {
    /// The best first, and of equals the first due.
    all: Vec<Placement>,
    /// None stands for practice.
    chosen: Option<usize>,
    /// Why practice is refused.
    no_practice: Option<String>,
    pub counterpart: Option<Counterpart>,
}

impl Placements {
    /// None for practice.
    pub fn chosen(&self) -> Option<&Placement> {
        self.all.get(self.chosen?)
    }

    /// The assignments that are open to the learner, whether or not they take this work.
    pub fn open(&self) -> Vec<&Placement> {
        self.all.iter().filter(|placement| placement.active.phase == Phase::Open).collect()
    }

    /// One whose timed window has run out.
    pub fn timed_out(&self) -> Option<&Placement> {
        self.all.iter().find(|placement| placement.active.phase == Phase::TimeUp)
    }

    pub fn awaits_start(&self) -> bool {
        self.chosen().is_some_and(|chosen| chosen.active.phase == Phase::Unstarted)
    }

    /// Whether the chosen assignment gives points for this way.
    pub fn counts(&self) -> bool {
        self.chosen().is_some_and(|chosen| chosen.outlook.is_some())
    }

    /// Beside an open assignment, practice is worth offering only where that could cost points or takes no more.
    pub fn offers_practice(&self) -> bool {
        let is_costly = |open: &&Placement| open.outlook.is_some_and(|outlook| outlook.can_lose());
        let open = self.open();
        self.no_practice.is_none() && !open.is_empty() && (self.chosen.is_none() || open.iter().any(is_costly))
    }

    /// Whether a form should ask.
    pub fn is_a_choice(&self) -> bool {
        !self.awaits_start() && (self.open().len() > 1 || self.offers_practice())
    }

    pub fn is_chosen(&self, placement: &Placement) -> bool {
        self.chosen().is_some_and(|chosen| chosen.id() == placement.id())
    }

    /// Why the chosen place gives no verdict, apart from its own phase and its own limit.
    pub fn refusal(&self) -> Option<String> {
        self.chosen().map_or(&self.no_practice, |chosen| &chosen.held_back).clone()
    }

    pub fn takes_work(&self) -> bool {
        self.chosen().map_or(self.no_practice.is_none(), Placement::takes_work)
    }

    /// Follows the learner's choice if work can be sent there, and else stays with the default.
    pub fn prefer(&mut self, purpose: Option<Purpose>) {
        let before = self.chosen;
        if purpose.is_some_and(|purpose| self.choose(purpose)) && !self.takes_work() {
            self.chosen = before;
        }
    }

    /// As `prefer`, for a link, which must not pick for the learner what can only cost them points.
    pub fn suggest(&mut self, purpose: Option<Purpose>) {
        let before = self.chosen;
        self.prefer(purpose);
        if self.chosen().is_some_and(Placement::can_only_lose) {
            self.chosen = before;
        }
    }

    /// False if it is none of these.
    pub(super) fn choose(&mut self, purpose: Purpose) -> bool {
        let index = self.all.iter().position(|placement| purpose == Purpose::Assignment(placement.id()));
        let is_known = index.is_some() || purpose == Purpose::Practice;
        if is_known {
            self.chosen = index;
        }
        is_known
    }
}

impl Policy {
    /// The ways in which a user has solved a problem, but for those that an assignment still waits for.
    pub async fn settled_ways(&self, user: &User, problem: &StoredProblem, progress: &Progress) -> Result<Vec<Kind>> {
        let mut settled = Vec::new();
        for kind in Kind::ALL.into_iter().filter(|&kind| progress.standing(problem.id, kind).solved) {
            let placements = self.placements(user, problem, kind).await?;
            if placements.chosen().and_then(|chosen| chosen.outlook).is_none_or(|outlook| outlook.solved) {
                settled.push(kind);
            }
        }
        Ok(settled)
    }

    pub async fn placements(&self, user: &User, problem: &StoredProblem, kind: Kind) -> Result<Placements> {
        self.placements_at(user, problem, kind, Time::now()).await
    }

    pub(super) async fn placements_at(
        &self,
        user: &User,
        problem: &StoredProblem,
        kind: Kind,
        now: Time,
    ) -> Result<Placements> {
        let participation = self.participation(user.id, now).await?;
        let limits = self.limits_on(&participation.assignments, user.id, problem, kind, now).await?;
        let counterpart = self.counterpart(&participation.running_contests, problem, kind).await?;
        let in_contest = counterpart.as_ref().map(Counterpart::refusal);
        let mut all = Vec::new();
        for active in participation.assignments.iter().filter(|active| active.assignment.has_problem(problem.id)) {
            let placement = self.placement(active, user.id, problem.id, kind, now).await?;
            let in_contest = in_contest.clone().filter(|_| !placement.gains());
            all.push(Placement { held_back: in_contest.or_else(|| limits.against(&placement)), ..placement });
        }
        all.sort_by_key(|placement| Reverse(placement.merit()));

        let unstarted = all.iter().find(|placement| placement.merit() == Merit::Unstarted);
        let unstarted = unstarted.and_then(|placement| placement.active.why_not_open());
        let no_practice = in_contest.or(unstarted).or_else(|| limits.against_practice());
        // Where practice is refused too, the assignment can say why it takes no work.
        let least = if no_practice.is_some() { Merit::Refused } else { Merit::Unstarted };
        let chosen = all.first().is_some_and(|best| best.merit() >= least).then_some(0);
        Ok(Placements { all, chosen, no_practice, counterpart })
    }

    pub(super) async fn placement(
        &self,
        active: &ActiveAssignment,
        user_id: i64,
        problem_id: i64,
        kind: Kind,
        now: Time,
    ) -> Result<Placement> {
        let ActiveAssignment { class, assignment, schedule, .. } = active;
        let mut placement = Placement { active: active.clone(), outlook: None, allowance: None, held_back: None };
        if let Some(part) = assignment.parts.iter().find(|part| part.problem_id == problem_id && part.kind == kind) {
            let grade = gradebook::grade_of(&self.db, class, assignment, *schedule, user_id).await?;
            placement.outlook = Some(grade.outlook(part, &assignment.terms, &class.zone(), now));
            if assignment.terms.attempt_limit.is_some() {
                let attempts = Attempts { assignment_id: assignment.id, user_id, problem_id, kind };
                placement.allowance = attempts.allowance(&self.db).await?;
            }
        }
        Ok(placement)
    }
}
