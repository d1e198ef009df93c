//! Verifying a stored problem while its page watches. Reports are kept in memory only: they hold for one machine.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::report::Check;
use super::{Progress, Report, verify};
use crate::catalog::{Catalog, StoredProblem};
use crate::judge::code::Judge;
use crate::problem::package::TimeRule;

#[derive(Clone)]
pub enum Verification {
    Running(Progress),
    Finished { version: i64, report: Arc<Report> },
}

#[derive(Default)]
pub struct Verifications {
    by_problem: Mutex<HashMap<i64, Verification>>,
    /// One runs at a time, since each takes every core and two would spoil each other's times.
    turn: tokio::sync::Mutex<()>,
}

impl Verifications {
    fn lock(&self) -> MutexGuard<'_, HashMap<i64, Verification>> {
        self.by_problem.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Catalog {
    /// The latest one of this problem, which may be of an older version.
    pub fn verification(&self, id: i64) -> Option<Verification> {
        self.verifications.lock().get(&id).cloned()
    }

    /// Does nothing while the problem is being verified already.
    pub fn start_verifying(&self, problem: Arc<StoredProblem>, judge: Arc<Judge>) {
        let (id, version, all, files) =
            (problem.id, problem.version, self.verifications.clone(), self.db.files().clone());
        let mut by_problem = self.verifications.lock();
        if matches!(by_problem.get(&id), Some(Verification::Running(_))) {
            return;
        }
        by_problem.insert(id, Verification::Running(Progress { stage: "Waiting to start", done: 0, total: 0 }));
        // A thread of its own, since the runtime would wait for a blocking task before the server could stop.
        std::thread::spawn(move || {
            let _turn = all.turn.blocking_lock();
            let show = |progress| drop(all.lock().insert(id, Verification::Running(progress)));
            let run =
                std::panic::AssertUnwindSafe(|| verify(&judge, &problem.spec, &files, TimeRule::default(), &show));
            let report = std::panic::catch_unwind(run).unwrap_or_else(|_| {
                let mut report = Report::default();
                report.fail(Check::Programs, "The judge failed while verifying. The server's log has the cause.");
                report
            });
            all.lock().insert(id, Verification::Finished { version, report: Arc::new(report) });
        });
    }
}
