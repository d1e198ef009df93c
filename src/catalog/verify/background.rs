//! Verifying a stored problem while its page watches. Reports are kept in memory only: they hold for one machine.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::{Progress, Report, verify};
use crate::catalog::{Editor, StoredProblem, lock};
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::package::TimeRule;

#[derive(Clone, strum::EnumIs)]
pub enum Verification {
    Running(Progress),
    Finished {
        version: i64,
        report: Arc<Report>,
    },
    /// The machine failed, which says nothing of the problem.
    Interrupted(String),
}

#[derive(Default)]
pub struct Verifications {
    by_problem: Mutex<HashMap<i64, watch::Receiver<Verification>>>,
    /// One runs at a time, since each takes every core and two would spoil each other's times.
    turn: tokio::sync::Mutex<()>,
}

impl Editor {
    /// The latest one of this problem, which may be of an older version.
    pub fn verification(&self) -> Option<Verification> {
        lock(&self.verifications.by_problem).get(&self.id).map(|state| state.borrow().clone())
    }

    /// Joins the one that is running, if there is one.
    pub fn start_verifying(&self, problem: Arc<StoredProblem>, judge: Arc<Judge>) -> watch::Receiver<Verification> {
        let mut by_problem = lock(&self.verifications.by_problem);
        if let Some(running) = by_problem.get(&problem.id).filter(|state| state.borrow().is_running()) {
            return running.clone();
        }
        let waiting = Progress { stage: "Waiting to start", done: 0, total: 0 };
        let (state, watched) = watch::channel(Verification::Running(waiting));
        by_problem.insert(problem.id, watched.clone());
        let all = Arc::clone(&self.verifications);
        let files = self.db.files().clone();
        // A thread of its own, since the runtime would wait for a blocking task before the server could stop.
        std::thread::spawn(move || {
            let _turn = all.turn.blocking_lock();
            let show = |progress| drop(state.send_replace(Verification::Running(progress)));
            let run =
                std::panic::AssertUnwindSafe(|| verify(&judge, &problem.spec, &files, TimeRule::default(), &show));
            state.send_replace(match std::panic::catch_unwind(run) {
                Ok(Ok(report)) => Verification::Finished { version: problem.version, report: Arc::new(report) },
                Ok(Err(error)) => Verification::Interrupted(error.to_string()),
                Err(_) => Verification::Interrupted("The judge failed. The server's log has the cause.".into()),
            });
        });
        watched
    }

    /// A report of this version or a later one, with that version. Only one that allows publishing is used again.
    pub(in crate::catalog) async fn verified(
        &self,
        problem: &Arc<StoredProblem>,
        judge: &Arc<Judge>,
    ) -> Result<(i64, Arc<Report>)> {
        if let Some(Verification::Finished { version, report }) = self.verification()
            && version == problem.version
            && report.publishable
        {
            return Ok((version, report));
        }
        loop {
            let mut state = self.start_verifying(Arc::clone(problem), Arc::clone(judge));
            let ended = state.wait_for(|state| !state.is_running()).await.map_err(anyhow::Error::from)?.clone();
            match ended {
                Verification::Finished { version, report } if version >= problem.version => {
                    return Ok((version, report));
                }
                Verification::Interrupted(cause) => return Err(Error::Unavailable(cause)),
                _ => {}
            }
        }
    }
}
