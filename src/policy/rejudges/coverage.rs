//! Which work a new rejudge covers, whom each part of it goes to, and what is left out.
//!
//! Beyond the work that they may see, a problem's editors reach all work on it. They learn nothing of one person's
//! results or of a freeze by that: a filter that could tell them does not reach such work.

use std::collections::{BTreeSet, HashSet};

use super::FINAL;
use crate::account::User;
use crate::contest::{Contest, Team};
use crate::course::Class;
use crate::db::Time;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::policy::{Policy, may_edit, visibility};
use crate::submission::rejudge::{self, Destination, Selection, StartRejudge};
use crate::submission::search::Filter;

/// What became of some of the matching work, other than going into a rejudge for its starter to see.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
enum Remark {
    #[strum(serialize = "Work for classes that you do not teach has gone to their instructors, who decide on it.")]
    ToInstructors,
    #[strum(serialize = "Work in contests that you do not judge has gone to their juries, who decide on it.")]
    ToJury,
    #[strum(serialize = "Left out: work for archived classes that you do not teach.")]
    Archived,
    #[strum(serialize = "Left out: work in contests whose standings are final.")]
    Final,
    #[strum(serialize = "Left out: work in contests that you have entered. Their juries can rejudge it.")]
    Entered,
    #[strum(serialize = "Left out: work in frozen contests that you do not judge. \
                         Choose no verdict to send it to their juries.")]
    Frozen,
    #[strum(serialize = "Left out: the work of erased users, which has no source.")]
    Erased,
    #[strum(serialize = "With a user named, only work that you may see is covered.")]
    NamedUser,
    #[strum(serialize = "On problems that you cannot edit, only work that you may see is covered. \
                         Their owners, or an admin, can rejudge the rest.")]
    OthersProblems,
}

impl Policy {
    pub async fn start_rejudges(&self, user: &User, filter: Filter) -> Result<Permit<StartRejudge>> {
        if let Some(id) = filter.contest
            && self.contest_as_juror(user, id).await?.contest.finalized_at.is_some()
        {
            return Err(Error::Conflict(FINAL.into()));
        }
        let mut start = StartRejudge { user_id: user.id, ..StartRejudge::default() };
        let mut remarks = BTreeSet::new();
        let restricted = |restriction| Filter { restrictions: vec![restriction], ..filter.clone() };
        let mut found = rejudge::matching(&self.db, &restricted(visibility::seen_by(user))).await?;
        // One submission, or a contest, is chosen from what the user sees whole.
        if filter.id.is_none() && filter.contest.is_none() {
            remarks.extend(self.limit_of_reach(user, &filter).await?);
            if filter.name_key.is_none() {
                let edited = restricted(visibility::on_problems_of(user));
                for (destination, ids) in rejudge::matching(&self.db, &edited).await? {
                    let known = found.entry(destination).or_default();
                    let seen: HashSet<_> = known.iter().copied().collect();
                    known.extend(ids.into_iter().filter(|id| !seen.contains(id)));
                }
                if edited.verdict.is_some() {
                    self.leave_out_freezes(user, edited, &mut found, &mut remarks).await?;
                }
            }
        }
        for (destination, mut ids) in found {
            let remark = self.remark_on(user, destination).await?;
            if remark.is_some_and(|remark| !matches!(remark, Remark::ToInstructors | Remark::ToJury)) {
                remarks.extend(remark);
                continue;
            }
            if let Some(contest_id) = destination.contest_id {
                let erased = rejudge::erased_in(&self.db, contest_id).await?;
                if ids.iter().any(|id| erased.contains(id)) {
                    remarks.insert(Remark::Erased);
                    ids.retain(|id| !erased.contains(id));
                }
            }
            if !ids.is_empty() {
                remarks.extend(remark);
                start.handed_over.extend(remark.map(|_| destination));
                start.selection.insert(destination, ids);
            }
        }
        Ok(Permit::grant(StartRejudge { remarks: remarks.into_iter().map(Into::into).collect(), ..start }))
    }

    /// It depends on the filter alone, so it does not tell whether there is any such work.
    async fn limit_of_reach(&self, user: &User, filter: &Filter) -> Result<Option<Remark>> {
        if user.is_admin() {
            return Ok(None);
        }
        if filter.name_key.is_some() {
            return Ok(Some(Remark::NamedUser));
        }
        let edits = match &filter.problem_slug {
            Some(slug) => self.catalog.find(slug).await.is_ok_and(|problem| may_edit(user, &problem)),
            None => false,
        };
        Ok((!edits).then_some(Remark::OthersProblems))
    }

    /// Whether any work has a given verdict is a frozen contest's secret, so the remark takes no account of verdicts.
    async fn leave_out_freezes(
        &self,
        user: &User,
        edited: Filter,
        found: &mut Selection,
        remarks: &mut BTreeSet<Remark>,
    ) -> Result<()> {
        for contest in Contest::all(&self.db).await? {
            if contest.frozen_since(Time::now()).is_none() || self.is_juror(user, contest.id).await? {
                continue;
            }
            let whatever_verdict = Filter { contest: Some(contest.public_id), verdict: None, ..edited.clone() };
            for destination in rejudge::matching(&self.db, &whatever_verdict).await?.into_keys() {
                found.remove(&destination);
                let remark = self.remark_on(user, destination).await?.filter(|&remark| remark != Remark::ToJury);
                remarks.insert(remark.unwrap_or(Remark::Frozen));
            }
        }
        Ok(())
    }

    /// None for practice, and for a class or a contest whose rejudges the user may see.
    async fn remark_on(&self, user: &User, destination: Destination) -> Result<Option<Remark>> {
        if let Some(id) = destination.contest_id {
            let contest = Contest::get(&self.db, id).await?;
            return Ok(if contest.finalized_at.is_some() {
                Some(Remark::Final)
            } else if Team::of_user(&self.db, &contest, user.id).await?.is_some() {
                Some(Remark::Entered)
            } else {
                (!self.is_juror(user, id).await?).then_some(Remark::ToJury)
            });
        }
        let Some(id) = destination.class_id else { return Ok(None) };
        let class = Class::get(&self.db, id).await?;
        let remark = if class.archived { Remark::Archived } else { Remark::ToInstructors };
        Ok(self.class_access(user, class).await?.is_none_or(|access| !access.assists()).then_some(remark))
    }
}
