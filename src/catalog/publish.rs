//! Publishing and hiding. A hidden problem is verified first; one that is published stays so, whatever is found later.

use std::sync::Arc;
use std::time::Duration;

use super::author::recurrence::one_at_a_time;
use super::verify::{self, Report};
use super::{Editor, StoredProblem, lock, store};
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::Spec;

/// How long a request waits for the outcome: less than a proxy waits for the reply.
const PATIENCE: Duration = Duration::from_secs(30);

impl Editor {
    /// False if verifying goes on in the background, where the problem is published if it holds.
    pub async fn publish(&self, judge: Result<Arc<Judge>>) -> Result<bool> {
        let problem = self.problem().await?;
        if problem.published {
            return Ok(true);
        }
        if problem.spec.tests.is_empty() {
            return Err(Error::invalid("This problem has no tests, so any program would pass. Add one, then publish."));
        }
        let judge = judge_for(&problem.spec, judge, "it was not published")?;
        let request = uuid::Uuid::new_v4();
        lock(&self.pending).insert(self.id, request);
        let catalog = self.clone();
        let task = tokio::spawn(async move {
            let outcome = catalog.verify_and_publish(problem, judge).await;
            lock(&catalog.pending).retain(|_, asker| *asker != request);
            outcome
        });
        match tokio::time::timeout(PATIENCE, task).await {
            Ok(ended) => ended?.map(|()| true),
            Err(_) => Ok(false),
        }
    }

    pub fn is_being_published(&self) -> bool {
        lock(&self.pending).contains_key(&self.id)
    }

    /// Also calls off a publishing that waits for its verification.
    pub async fn hide(&self) -> Result<()> {
        let mut transaction = self.db.write().await?;
        lock(&self.pending).remove(&self.id);
        let stored = store::load(&mut *transaction, self.id).await?;
        store::set_published(&mut transaction, self.id, false).await?;
        self.commit_edit(transaction, &stored).await
    }

    async fn verify_and_publish(&self, mut problem: Arc<StoredProblem>, judge: Option<Arc<Judge>>) -> Result<()> {
        loop {
            let (version, report) = match &judge {
                Some(judge) => self.verified(&problem, judge).await?,
                None => {
                    let checked = Arc::clone(&problem);
                    let files = self.db.files().clone();
                    let report = one_at_a_time(move || verify::without_running(&checked.spec, &files)).await?;
                    (problem.version, Arc::new(report))
                }
            };
            let mut transaction = self.db.write().await?;
            let stored = store::load(&mut *transaction, problem.id).await?;
            if stored.published {
                return Ok(());
            }
            if !self.is_being_published() {
                return Err(Error::Conflict("Someone called off the publishing, so the problem stays hidden.".into()));
            }
            if stored.version == version {
                require_publishable(&report, "The problem was not published")?;
                store::set_published(&mut transaction, problem.id, true).await?;
                return self.commit_edit(transaction, &stored).await;
            }
            problem = Arc::new(stored);
        }
    }
}

/// None for a problem with a solver on a server that runs no code: its answers are sure, and it has other ways of solving.
pub(super) fn judge_for(spec: &Spec, judge: Result<Arc<Judge>>, outcome: &str) -> Result<Option<Arc<Judge>>> {
    match judge {
        Ok(judge) => Ok(Some(judge)),
        Err(_) if spec.has_solver() => Ok(None),
        Err(cause) => Err(Error::Unavailable(format!("The problem cannot be verified, so {outcome}. {cause}"))),
    }
}

pub(super) fn require_publishable(report: &Report, outcome: &str) -> Result<()> {
    let mut faults = report.findings.iter().filter(|finding| finding.stops_publishing);
    let Some(first) = faults.next() else { return Ok(()) };
    let others = match faults.count() {
        0 => String::new(),
        count => format!(" Verifying found {count} more like it."),
    };
    // A finding may end in a program's own words.
    let message = first.message.trim_end_matches(|last: char| last == ':' || last.is_whitespace());
    let stop = if message.ends_with(['.', '!', '?', '…']) { "" } else { "." };
    Err(Error::Invalid(format!("{outcome}, because a right program could be failed. {message}{stop}{others}")))
}
