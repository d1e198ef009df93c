//! Who may see a submission or a trial, and how much of its report.

use super::locks::require_unlocked;
use super::permit::{Permit, Unredacted};
use super::receipt::NextWork;
use super::{Policy, feedback, may_edit, visibility};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::search::{self, Filter, Page, ReadSubmissions};
use crate::submission::shown_input::{self, ShownInput};
use crate::submission::trial::{self, Trial};
use crate::submission::{Kind, Submission, Summary};

impl Policy {
    /// Only its author sees a trial. One on a failing input is locked with that input.
    pub async fn trial(&self, user: &User, id: PublicId) -> Result<Trial> {
        let mut trial = trial::read(&self.db, id, user.id).await?.open();
        let problem = self.catalog.find(&trial.problem_slug).await?;
        let locked = self.locked(Some(user), &problem).await?;
        if trial.rerun_of.is_some() {
            require_unlocked(&locked.reports)?;
        }
        if let Some(why) = locked.reference.or(self.limit_on_trials(NextWork::now(user, &problem, Kind::Code)).await?) {
            trial.report = trial.report.map(|report| feedback::without_reference(report, &why));
        }
        Ok(trial)
    }

    /// The failing input of one of the user's own submissions, unless a lock withholds it.
    pub async fn shown_input(&self, user: &User, problem: &StoredProblem, id: PublicId) -> Result<Option<ShownInput>> {
        if self.locked(Some(user), problem).await?.reports.is_some() {
            return Ok(None);
        }
        Ok(shown_input::read(&self.db, id, user.id, problem.id).await?.open())
    }

    /// A learner sees only their own and their team's, and cannot tell whether another's exists.
    pub fn permit_reading(&self, user: &User) -> Permit<ReadSubmissions> {
        Permit::grant(ReadSubmissions(visibility::seen_by(user)))
    }

    pub async fn submissions(
        &self,
        user: &User,
        filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Page> {
        self.redact_page(user, search::list(&self.db, &self.permit_reading(user), filter, before, size).await?).await
    }

    /// A submission, with no more than a list shows of it.
    pub async fn summary(&self, user: &User, id: PublicId) -> Result<Summary> {
        self.submissions(user, Filter::only(id), None, 1).await?.items.pop().ok_or(Error::NotFound("submission"))
    }

    pub async fn redact_submission(&self, user: &User, submission: Unredacted<Submission>) -> Result<Submission> {
        let mut submission = submission.open();
        self.redact(user, std::slice::from_mut(&mut submission.summary)).await?;
        Ok(submission)
    }

    pub async fn redact_page(&self, user: &User, page: Unredacted<Page>) -> Result<Page> {
        let mut page = page.open();
        self.redact(user, &mut page.items).await?;
        Ok(page)
    }

    /// Takes out of each report what this user may not read. Locks cover old work and practice too.
    async fn redact(&self, user: &User, summaries: &mut [Summary]) -> Result<()> {
        if summaries.is_empty() {
            return Ok(());
        }
        let locks = self.locks(user).await?;
        self.add_notes(&locks, summaries).await?;
        for summary in summaries {
            self.redact_suspect(user, &locks, summary).await?;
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
            let problem = &self.catalog.get(summary.problem_id).await?;
            let locked = locks.on(problem);
            summary.withheld = locked.reports;
            let Some(judging) = &mut summary.judging else { continue };
            let groups = judging.report.code.as_ref().filter(|_| locked.shows_groups).map(|code| code.groups.clone());
            judging.report = feedback::limited(&judging.report, locked.feedback, problem.spec.takes_rows());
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
