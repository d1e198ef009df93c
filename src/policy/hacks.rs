//! Who may read whose accepted code, send a case against it, and see what came of that.

use std::sync::Arc;

use super::locks::require_unlocked;
use super::permit::Permit;
use super::{Policy, may_edit};
use crate::account::User;
use crate::catalog::{EditProblem, StoredProblem};
use crate::contest::hack::final_judging::AddHack;
use crate::contest::hack::{Hack, HackContext, HackScope, Target, guarded_families};
use crate::contest::{Contest, ContestAccess, ContestPhase};
use crate::course::{Class, ClassAccess};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::judge::code::hack::{Failure, Finding};
use crate::submission::hack::NewHack;
use crate::submission::search;

const GUARDED: &str = "Code for this problem is kept back while it, or one that its code would give away, has an open assignment or contest.";
const NOT_HACKABLE: &str = "This problem cannot be hacked: it has no way to validate and answer a new case.";
const CASE_IS_SECRET: &str =
    "Until the hacking phase is over, only its sender sees the case, and no smaller form of it is shown.";

/// With why its code is kept back, if it is.
type HackableProblem = (Arc<StoredProblem>, Option<&'static str>);

impl Policy {
    pub fn contest_context(user: &User, access: &Permit<ContestAccess>) -> Result<Permit<HackContext>> {
        let contest = &access.contest;
        let phase = access.phase();
        let closed = match &access.team {
            _ if !access.takes_part() => {
                return Err(Error::forbidden("Hacks are for the contest's teams and its jury."));
            }
            _ if contest.hack_minutes == 0 => Some("This contest has no hacking phase."),
            _ if phase < ContestPhase::Hacking => Some("The hacking phase starts when the contest ends."),
            _ if phase > ContestPhase::Hacking => Some("The hacking phase is over."),
            None => Some("The hacking phase is running. The jury watches, and sends no hacks."),
            Some(team) if !team.is_ranked() => Some("Only teams in the official standings can hack."),
            Some(_) => None,
        };
        Ok(Permit::grant(HackContext {
            scope: HackScope::Contest(contest.id),
            title: contest.title.clone(),
            path: format!("{}/hacks", contest.path()),
            user: user.clone(),
            team_id: access.team.as_ref().map(|team| team.id),
            oversees: access.is_juror,
            closed: closed.map(String::from),
            frozen_since: contest.frozen_since(access.now).filter(|_| !access.is_juror),
            shares_cases: phase == ContestPhase::Over,
            now: access.now,
        }))
    }

    pub fn class_context(access: &Permit<ClassAccess>) -> Permit<HackContext> {
        let closed = match access.class.allows_hacks {
            false => Some("Hacks are off in this class. Its instructor can turn them on in its settings."),
            true => access.class.archived.then_some("This class is archived, and takes no more hacks."),
        };
        Permit::grant(HackContext {
            scope: HackScope::Class(access.class.id),
            title: access.class.name.clone(),
            path: format!("{}/hacks", access.class.path()),
            user: access.user.clone(),
            team_id: None,
            oversees: access.assists(),
            closed: closed.map(String::from),
            frozen_since: None,
            shares_cases: true,
            now: Time::now(),
        })
    }

    /// Those that the user has solved and may read.
    pub async fn problems_to_hack(&self, context: &Permit<HackContext>) -> Result<Vec<HackableProblem>> {
        if context.closed.is_some() {
            return Ok(Vec::new());
        }
        let solved = context.solved_problems(&self.db).await?;
        let locks = self.locks(&context.user).await?;
        // A hacking phase cannot wait, so only the reader's own assignments and contests hold it up. Practice can.
        let guarded = match context.scope {
            HackScope::Contest(_) => Vec::new(),
            HackScope::Class(_) => guarded_families(&self.db, context.now).await?,
        };
        let mut problems = Vec::new();
        for id in solved {
            let problem = match self.problem(Some(&context.user), &self.catalog.get(id).await?.slug).await {
                Err(Error::NotFound(_) | Error::Forbidden(_)) => continue,
                found => found?.into_inner(),
            };
            let kept_back = match locks.binds(&problem) || guarded.contains(&problem.family) {
                true => Some(GUARDED),
                false => (!problem.spec.takes_test_cases()).then_some(NOT_HACKABLE),
            };
            problems.push((problem, kept_back));
        }
        Ok(problems)
    }

    /// A submission that is no target for this user does not exist, whatever the reason.
    pub async fn hack_target(
        &self,
        context: &Permit<HackContext>,
        id: PublicId,
    ) -> Result<(Target, Arc<StoredProblem>, Code)> {
        require_unlocked(&context.closed)?;
        let missing = || Error::NotFound("program to hack");
        let (problem_id, code) = search::code(&self.db, id).await?.ok_or_else(missing)?.open();
        let mut problems = self.problems_to_hack(context).await?;
        problems.retain(|(problem, kept_back)| problem.id == problem_id && kept_back.is_none());
        let (problem, _) = problems.pop().ok_or_else(missing)?;
        let target = context.targets(&self.db, problem.id).await?.into_iter().find(|target| target.public_id == id);
        Ok((target.ok_or_else(missing)?, problem, code))
    }

    /// A hack takes a worker as a submission does, so it counts towards the same limit.
    pub async fn permit_hack(
        &self,
        context: &Permit<HackContext>,
        target: PublicId,
        typed: String,
    ) -> Result<Permit<NewHack>> {
        let (target, problem, _) = self.hack_target(context, target).await?;
        self.rate_limit.check(&context.user)?;
        let HackContext { user: User { id: user_id, .. }, team_id, scope, now: at, .. } = **context;
        let class_id = scope.class_id();
        let storage_mib = self.storage_mib;
        Ok(Permit::grant(NewHack { problem, user_id, team_id, class_id, target_id: target.id, at, typed, storage_mib }))
    }

    pub async fn hack(&self, user: &User, id: PublicId) -> Result<(Permit<HackContext>, Hack)> {
        let context = match HackScope::of_hack(&self.db, id).await? {
            HackScope::Contest(contest_id) => {
                let access = self.contest_access(Some(user), Contest::get(&self.db, contest_id).await?).await?;
                access.and_then(|access| Self::contest_context(user, &Permit::grant(access)).ok())
            }
            HackScope::Class(class_id) => {
                let access = self.class_access(user, Class::get(&self.db, class_id).await?).await?;
                access.map(|access| Self::class_context(&Permit::grant(access)))
            }
        };
        let context = context.ok_or(Error::NotFound("hack"))?;
        let hack = context.hack(&self.db, id).await?;
        Ok((context, hack))
    }

    /// The case, what the judge found, and why part of those is left out.
    pub async fn hack_evidence(
        &self,
        context: &Permit<HackContext>,
        hack: &Hack,
    ) -> Result<(Option<String>, Option<Finding>, Option<String>)> {
        let (case, mut finding) = hack.case_and_finding(&self.db).await?.open();
        let problem = self.catalog.get(hack.problem_id).await?;
        let withheld = match context.shares_cases || context.oversees {
            true => self.locked(Some(&context.user), &problem).await?.reference,
            false => Some(CASE_IS_SECRET.to_owned()),
        };
        let withheld = withheld.filter(|_| hack.broke_its_target());
        if let (Some(Finding::Broken(failure)), Some(_)) = (&mut finding, &withheld) {
            *failure = Failure { verdict: failure.verdict, smallest: None, diagnosis: None, notes: Vec::new() };
        }
        // Erasing its sender empties a case.
        let is_shown = !case.is_empty() && (hack.is_own || withheld.is_none());
        Ok((is_shown.then_some(case), finding, withheld))
    }

    /// A contest's hacks join its tests all together, in the final judging.
    pub async fn may_add_hack(&self, context: &Permit<HackContext>, hack: &Hack) -> Result<bool> {
        let problem = self.catalog.get(hack.problem_id).await?;
        Ok(context.scope.class_id().is_some() && hack.broke_its_target() && may_edit(&context.user, &problem))
    }

    pub async fn permit_adding_hack(&self, user: &User, id: PublicId) -> Result<Permit<AddHack>> {
        let (context, hack) = self.hack(user, id).await?;
        if !self.may_add_hack(&context, &hack).await? {
            return Err(Error::forbidden("Only an editor of the problem can add a successful practice hack to it."));
        }
        let (case, _) = hack.case_and_finding(&self.db).await?.open();
        let edit = EditProblem { problem: self.catalog.get(hack.problem_id).await?, author_id: user.id };
        Ok(Permit::grant(AddHack { edit: Permit::grant(edit), case }))
    }
}
