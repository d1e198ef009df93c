//! Who may submit, and who may see a submission.

use std::collections::hash_map::{Entry, HashMap};
use std::time::Duration;

use governor::clock::Clock;

use super::{Policy, feedback, may_edit, visibility};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::Phase;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::judge::suite::MAX_CASES;
use crate::submission::question::{self, Question};
use crate::submission::search::{self, Filter, Page, Reader};
use crate::submission::trial::{self, Trial};
use crate::submission::{Attempt, Kind, Submission, SubmitTo, Summary, storage};

impl Policy {
    /// No row is dealt before a timed window is started.
    pub async fn question(&self, user: &User, problem: &StoredProblem, kind: Kind) -> Result<Question> {
        self.unjudged_receipt(user, problem, kind, None).await?;
        let participation = self.participation(user.id, Time::now()).await?;
        let open = participation.assignments.iter().filter(|active| active.phase == Phase::Open);
        let assignments: Vec<_> = open
            .filter(|active| active.assignment.has_problem(problem.id))
            .map(|active| active.assignment.id)
            .collect();
        question::open(&self.db, user.id, problem, kind, &assignments).await
    }

    pub async fn submit(
        &self,
        user: &User,
        problem: &StoredProblem,
        attempt: Attempt,
        submit_to: Option<SubmitTo>,
    ) -> Result<PublicId> {
        self.check_rate_limit(user)?;
        if let Attempt::Tests { cases, .. } = &attempt {
            let rows: Vec<_> = cases.iter().take(MAX_CASES).map(|case| case.input.as_str()).collect();
            self.require_not_dealt(Some(user), problem, &rows).await?;
        }
        let receipt = self.receipt(user, problem, attempt.kind(), submit_to).await?;
        // After the receipt, so that the wait makes no work late.
        let _turn = if attempt.kind() == Kind::Tests { Some(self.suites.take(user.id, 0).await) } else { None };
        if let Some(bytes) = attempt.typed_bytes() {
            self.require_room(user, bytes).await?;
        }
        self.dispatcher.receive(user.id, problem, attempt, receipt).await
    }

    pub(super) async fn require_room(&self, user: &User, bytes: usize) -> Result<()> {
        storage::require_room(&self.db, user.id, bytes, self.storage_mib).await
    }

    /// A trial takes a worker as a submission does, so it counts towards the same limit.
    pub async fn start_trial(&self, user: &User, problem: &StoredProblem, code: Code, input: &str) -> Result<PublicId> {
        self.check_rate_limit(user)?;
        self.require_not_dealt(Some(user), problem, &[input]).await?;
        self.dispatcher.start_trial(user.id, problem, code, input).await
    }

    /// Only its author sees a trial. Waits up to `patience` for its result.
    pub async fn trial(&self, user: &User, id: PublicId, patience: Duration) -> Result<Trial> {
        self.trial_has_run(user, id, patience).await?;
        let mut trial = trial::find(&self.db, id).await?;
        let problem = self.catalog.find(&trial.problem_slug).await?;
        let locked = self.locked(Some(user), &problem).await?.reference;
        if let Some(why) = locked.or(self.limit_on_trials(user.id, &problem).await?) {
            trial.report = trial.report.map(|report| feedback::without_reference(report, &why));
        }
        Ok(trial)
    }

    /// Waits up to `patience` for it, and holds nothing large meanwhile.
    pub async fn trial_has_run(&self, user: &User, id: PublicId, patience: Duration) -> Result<bool> {
        let read = async || trial::has_run(&self.db, id, user.id).await;
        self.dispatcher.wait_for(id, patience, read, |&has_run| has_run).await
    }

    /// Waits up to `patience` for the submission to be judged, and holds nothing large meanwhile.
    pub async fn is_judged(&self, user: &User, id: PublicId, patience: Duration) -> Result<bool> {
        let read = async || Ok(self.summary(user, id).await?.judging.is_some());
        self.dispatcher.wait_for(id, patience, read, |&is_judged| is_judged).await
    }

    pub(super) fn check_rate_limit(&self, user: &User) -> Result<()> {
        let Some(rate_limit) = &self.rate_limit else { return Ok(()) };
        rate_limit.limiter.check_key(&user.id).map_err(|refusal| Error::Throttled {
            reason: match rate_limit.per_minute.get() {
                1 => "You may send one submission a minute.".into(),
                limit => format!("You may send {limit} submissions a minute."),
            },
            wait: refusal.wait_time_from(rate_limit.limiter.clock().now()),
        })
    }

    /// A learner sees only their own and their team's, and cannot tell whether another's exists.
    pub async fn submission(&self, user: &User, id: PublicId) -> Result<Submission> {
        let mut submission =
            search::whole(&self.db, id, vec![visibility::seen_by(user)], Some(self.reader(user))).await?;
        self.redact(user, std::slice::from_mut(&mut submission.summary)).await?;
        Ok(submission)
    }

    /// As [`Self::submission`], with no more than a list shows of it.
    pub async fn summary(&self, user: &User, id: PublicId) -> Result<Summary> {
        let mut found = self.submissions(user, Filter { id: Some(id), ..Filter::default() }, None, 1).await?;
        found.items.pop().ok_or(Error::NotFound("submission"))
    }

    pub(super) fn reader(&self, user: &User) -> Reader<'_> {
        Reader { among: &self.readers, user_id: user.id }
    }

    pub async fn own_submissions_with_reports(
        &self,
        user: &User,
        filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Page> {
        let filter = Filter { user_id: Some(user.id), restrictions: vec![visibility::seen_by(user)], ..filter };
        let mut page = search::page_with_reports(&self.db, &filter, before, size, self.reader(user)).await?;
        self.redact(user, &mut page.items).await?;
        Ok(page)
    }

    pub async fn own_submissions(
        &self,
        user: &User,
        filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Page> {
        self.submissions(user, Filter { user_id: Some(user.id), ..filter }, before, size).await
    }

    /// All that this user may see.
    pub async fn submissions(
        &self,
        user: &User,
        mut filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Page> {
        filter.restrictions.push(visibility::seen_by(user));
        let mut page = search::page(&self.db, &filter, before, size).await?;
        self.redact(user, &mut page.items).await?;
        Ok(page)
    }

    /// Takes out of each report what this user may not read. Locks cover old work and practice too.
    async fn redact(&self, user: &User, summaries: &mut [Summary]) -> Result<()> {
        if summaries.is_empty() {
            return Ok(());
        }
        let locks = self.locks(user).await?;
        let mut problems = HashMap::new();
        for summary in summaries {
            // A checker's message may quote a hidden test's answer. Whoever sees another's work is its staff,
            // its jury or a teammate.
            let has_message = summary.report().and_then(|it| it.code.as_ref()?.judge_message.as_ref()).is_some();
            let guards_message = has_message
                && match &summary.contest {
                    Some(contest) => !self.is_juror(user, contest.row_id).await?,
                    None => summary.user_id == user.id,
                };
            if locks.is_empty() && !guards_message {
                continue;
            }
            let problem = match problems.entry(summary.problem_id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => unknown.insert(self.catalog.get(summary.problem_id).await?),
            };
            let locked = locks.on(problem);
            summary.withheld = locked.reports;
            let Some(judging) = &mut summary.judging else { continue };
            let groups = judging.report.code.as_ref().filter(|_| locked.shows_groups).map(|code| code.groups.clone());
            judging.report = feedback::limited(&judging.report, locked.feedback, problem.spec.game.is_some());
            if locked.reference.is_some() {
                feedback::withhold_right_results(&mut judging.report);
            }
            if let Some(code) = &mut judging.report.code {
                code.groups = groups.unwrap_or_default();
                code.judge_message.take_if(|_| guards_message && !may_edit(user, problem));
            }
        }
        Ok(())
    }
}
