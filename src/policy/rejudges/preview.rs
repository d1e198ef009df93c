//! How much of a rejudge's changes its reader is shown.

use std::collections::BTreeMap;

use super::RejudgeView;
use crate::account::User;
use crate::error::Result;
use crate::judge::Verdict;
use crate::policy::{Policy, may_edit, visibility};
use crate::submission::fault::{self, Fault};
use crate::submission::rejudge::{self, Change, Effect};

const FAULTS_LISTED: usize = 10;

pub struct Preview {
    /// Of work that the reader may see.
    pub changes: Vec<Change>,
    /// Of the rest.
    pub tallies: Vec<Tally>,
    /// On problems that the reader may edit, or in a contest that they judge.
    pub faults: Vec<Fault>,
}

/// Changes that are alike, with nothing that tells whose they are.
pub struct Tally {
    pub problem_title: String,
    pub effect: Effect,
    pub old_verdict: Verdict,
    pub new_verdict: Verdict,
    pub failed_test: Option<String>,
    pub count: usize,
}

impl Policy {
    pub async fn preview(&self, user: &User, view: &RejudgeView) -> Result<Preview> {
        let mut changes = rejudge::changes(&self.db, view.rejudge.id).await?;
        let locks = self.locks(user).await?;
        for change in changes.iter_mut().filter(|_| !locks.is_empty()) {
            let problem = self.catalog.get(change.problem_id).await?;
            change.failed_test.take_if(|_| locks.on(&problem).reports.is_some());
        }
        let seen = rejudge::covered_within(&self.db, view.rejudge.id, visibility::seen_by(user)).await?;
        let (changes, unseen): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| seen.contains(&change.submission));
        let mut tallies = BTreeMap::new();
        for Change { problem_title, effect, old_verdict, new_verdict, failed_test, .. } in unseen {
            let key = (problem_title.clone(), effect, old_verdict.id(), new_verdict.id(), failed_test.clone());
            let tally = Tally { problem_title, effect, old_verdict, new_verdict, failed_test, count: 0 };
            tallies.entry(key).or_insert(tally).count += 1;
        }
        let mut faults = Vec::new();
        for fault in fault::list(&self.db, Some(view.rejudge.id)).await?.open() {
            let Some(problem_id) = fault.problem_id else { continue };
            let problem = self.catalog.get(problem_id).await?;
            if (view.contest.is_some() || may_edit(user, &problem)) && locks.on(&problem).reports.is_none() {
                faults.push(fault);
            }
        }
        faults.truncate(FAULTS_LISTED);
        Ok(Preview { changes, tallies: tallies.into_values().collect(), faults })
    }
}
