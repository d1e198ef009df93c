//! What is kept from a user while graded work or a contest is running, why, and until when.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::Policy;
use super::receipt::ActiveAssignment;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::contest::{Contest, ContestPhase, Scoring};
use crate::course::{Feedback, SuspectLines, in_force};
use crate::db::Time;
use crate::error::{Error, Result};

/// The terms that one event sets for one problem, and so for every problem of its family.
#[derive(Clone, Debug)]
struct Lock {
    family: i64,
    feedback: Feedback,
    /// Whether the points of each test group are shown, however little else is.
    groups: bool,
    suspect_lines: SuspectLines,
    editorials: bool,
    hints: bool,
    explorer: bool,
    hides_recurrence: bool,
    until: Time,
    /// Ends a sentence such as "Hints are locked …".
    why: String,
}

/// All that hold for one user now.
#[derive(Debug, Default)]
pub struct Locks(Vec<Lock>);

/// What the locks come to on one problem. Each text is null where nothing is locked, and else says why and until when.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Locks)]
pub struct Locked {
    /// How much of a report is shown.
    pub feedback: Feedback,
    #[serde(skip)]
    pub(super) shows_groups: bool,
    /// Whether pages must not say how a cell is worked out.
    #[serde(skip)]
    pub hides_recurrence: bool,
    pub reports: Option<String>,
    pub suspect_lines: Option<String>,
    pub editorial: Option<String>,
    pub hints: Option<String>,
    pub explorer: Option<String>,
    /// The reference result in a trial, and for a wrong test case.
    pub reference: Option<String>,
    /// Games on a row of your own.
    pub own_rows: Option<String>,
    pub game_hints: Option<String>,
    /// What each move of a game cost.
    pub game_reviews: Option<String>,
}

impl Locks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the user can still earn a grade or a rank on a problem of this family.
    pub(super) fn binds(&self, problem: &StoredProblem) -> bool {
        self.0.iter().any(|lock| lock.family == problem.family)
    }

    /// What the strictest lock allows. None if there is no lock.
    pub(super) fn suspect_lines(&self, problem: &StoredProblem) -> Option<SuspectLines> {
        self.0.iter().filter(|lock| lock.family == problem.family).map(|lock| lock.suspect_lines).min()
    }

    /// The strictest lock wins, and the one that lasts longest gives the reason.
    pub fn on(&self, problem: &StoredProblem) -> Locked {
        let covering = || self.0.iter().filter(|lock| lock.family == problem.family);
        let explain = |what: &str, applies: &dyn Fn(&Lock) -> bool| {
            let longest = covering().filter(|lock| applies(lock)).max_by_key(|lock| lock.until);
            longest.map(|lock| format!("{what} {}.", lock.why))
        };
        let feedback = covering().map(|lock| lock.feedback).min().unwrap_or(Feedback::Full);
        let limits_feedback = |lock: &Lock| lock.feedback < Feedback::Full;
        let shows_groups = covering().all(|lock| lock.groups || !limits_feedback(lock));
        let shown = match feedback {
            Feedback::Samples if shows_groups => "Results show only the verdict, each group's points and the samples",
            Feedback::Samples => "Results show only the verdict, the score and the samples",
            _ => "Results show only the verdict and the score",
        };
        // Whatever solves a row of the learner's choice is the explorer by another name. Limited feedback locks it.
        let hides_solver = |lock: &Lock| problem.spec.has_explorer() && !lock.explorer;
        Locked {
            feedback,
            shows_groups,
            hides_recurrence: covering().any(|lock| lock.hides_recurrence),
            reports: explain(shown, &|lock| limits_feedback(lock) && lock.feedback == feedback),
            suspect_lines: explain("Suspect lines are locked", &|lock| lock.suspect_lines == SuspectLines::None),
            editorial: explain("The editorial is locked", &|lock| !lock.editorials),
            hints: explain("Hints are locked", &|lock| !lock.hints),
            explorer: explain("The explorer is locked", &hides_solver),
            reference: explain("The reference result is locked", &|lock| limits_feedback(lock) || hides_solver(lock)),
            own_rows: explain("Games on your own row are locked", &hides_solver),
            game_hints: explain("Hints in a game are locked", &|lock| !lock.hints || hides_solver(lock)),
            game_reviews: explain("The cost of each move is locked", &limits_feedback),
        }
    }
}

/// Refuses with the lock's own words.
pub(super) fn require_unlocked(lock: &Option<String>) -> Result<()> {
    lock.as_ref().map_or(Ok(()), |why| Err(Error::forbidden(why)))
}

impl Policy {
    pub async fn locks(&self, user: &User) -> Result<Arc<Locks>> {
        Ok(Arc::clone(&self.participation(user.id, Time::now()).await?.locks))
    }

    pub(super) async fn load_locks(
        &self,
        assignments: &[ActiveAssignment],
        running_contests: &[(Contest, Time)],
    ) -> Result<Locks> {
        let mut locks = Vec::new();
        for &(ref contest, until) in running_contests {
            let why = format!("until {}, because of “{}”", until.0.strftime("%a %-d %b %Y, %H:%M UTC"), contest.title);
            for problem in contest.problems(&self.db).await? {
                locks.push(Lock {
                    family: self.catalog.get(problem.id).await?.family,
                    feedback: Feedback::Samples,
                    groups: contest.scoring == Scoring::Ioi,
                    suspect_lines: SuspectLines::None,
                    editorials: false,
                    hints: false,
                    explorer: false,
                    hides_recurrence: false,
                    until,
                    why: why.clone(),
                });
            }
        }
        for ActiveAssignment { class, assignment, schedule, .. } in assignments {
            let terms = &assignment.terms;
            let until = schedule.closes_at;
            let why = format!("until {}, because of “{}” in {}", class.local(&until), assignment.title, class.name);
            let mut problem_ids: Vec<_> = assignment.parts.iter().map(|part| part.problem_id).collect();
            problem_ids.dedup();
            for problem_id in problem_ids {
                let hides_recurrence = assignment.hides_recurrence(problem_id);
                locks.push(Lock {
                    family: self.catalog.get(problem_id).await?.family,
                    feedback: terms.feedback,
                    groups: false,
                    suspect_lines: terms.allowed_suspect_lines(),
                    editorials: terms.editorials && !hides_recurrence,
                    hints: terms.hints && !hides_recurrence,
                    explorer: terms.allows_explorer() && !hides_recurrence,
                    hides_recurrence,
                    until,
                    why: why.clone(),
                });
            }
        }
        Ok(Locks(locks))
    }

    /// A visitor has no locks of their own.
    pub async fn locked(&self, user: Option<&User>, problem: &StoredProblem) -> Result<Locked> {
        Ok(match user {
            Some(user) => self.locks(user).await?.on(problem),
            None => Locks::default().on(problem),
        })
    }

    /// Signing out must not lift a lock, so while the family is locked for anyone, a visitor has to sign in.
    pub async fn require_explorer(&self, user: Option<&User>, problem: &StoredProblem) -> Result<()> {
        if user.is_some() {
            return require_unlocked(&self.locked(user, problem).await?.explorer);
        }
        let now = Time::now();
        let mut locked = in_force::problems_without_explorer(&self.db, now).await?;
        for contest in Contest::all(&self.db).await? {
            if contest.phase(now) == ContestPhase::Running {
                locked.extend(contest.problems(&self.db).await?.iter().map(|problem| problem.id));
            }
        }
        for id in locked {
            if self.catalog.get(id).await?.family == problem.family {
                return Err(Error::SignInRequired);
            }
        }
        Ok(())
    }
}
