//! Where work is handed in, and where people wait for it to be judged.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use tokio::sync::watch;

use super::live::{Channel, Live, Status};
use crate::account::Administer;
use crate::budget::FairSemaphore;
use crate::catalog::Catalog;
use crate::db::{Db, PublicId};
use crate::error::{Error, Result};
use crate::judge::Report;
use crate::judge::code::{Code, Judge};
use crate::judge::suite::{self, Case};
use crate::language::Language;
use crate::policy::permit::Permit;
use crate::problem::Spec;
use crate::queue::Queue;
use crate::queue::nats::Coordinator;

const CANNOT_VALIDATE: &str = "The judge cannot check test cases at present. That is no fault of yours, and costs no attempt. Send them again later.";

#[derive(Clone)]
pub struct Dispatcher {
    pub(super) db: Db,
    pub queue: Queue,
    pub(super) live: Live,
    pub(super) catalog: Catalog,
    /// This machine's own, or why it has none.
    pub(super) judge: Arc<RwLock<Result<Arc<Judge>, String>>>,
    /// Set when workers elsewhere do the queue's jobs.
    pub(super) coordinator: Option<Arc<Coordinator>>,
    /// For the jobs that are done here.
    pub(super) slots: usize,
    /// Test suites and recurrences may be marked outside the queue, so each user's go one at a time.
    pub(super) checking: Arc<FairSemaphore<i64>>,
}

/// A language with its toolchain's version, or with why it is not offered.
pub type LanguageStatus = (Language, Result<String, String>);

impl Dispatcher {
    /// Queued programs wait until [`Self::take_judge`] is given one.
    pub fn here(db: Db, catalog: Catalog, slots: usize) -> Self {
        Self {
            queue: Queue::new(db.clone()),
            db,
            live: Live::default(),
            catalog,
            judge: Arc::new(RwLock::new(Err("The sandbox has yet to be tried.".into()))),
            coordinator: None,
            slots,
            checking: Arc::new(FairSemaphore::each(1)),
        }
    }

    pub fn judge(&self) -> Result<Arc<Judge>, String> {
        self.judge.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Tries again the languages that do not work here, and rebuilds their caches. Blocks.
    pub fn tend_languages(&self) {
        let (Ok(judge), None) = (self.judge(), &self.coordinator) else { return };
        let working = judge.toolchains().look_again();
        self.queue
            .registry
            .update_own(|own| own.languages = working.iter().map(|language| language.id().into()).collect());
        judge.toolchains().warm_up();
    }

    /// Whether queued jobs get done, here or by workers; or else why not.
    pub fn judging(&self) -> Result<(), String> {
        if self.coordinator.is_some() { Ok(()) } else { self.judge().map(drop) }
    }

    pub fn require_judging(&self) -> Result<()> {
        self.judging().map_err(judging_is_off)
    }

    /// Empty when code judging is off.
    pub async fn languages(&self) -> Result<Vec<LanguageStatus>> {
        if let Some(coordinator) = &self.coordinator {
            return Ok(Language::ALL.into_iter().map(|language| (language, coordinator.status(language))).collect());
        }
        let Ok(judge) = self.judge() else { return Ok(Vec::new()) };
        let status = move |language| (language, judge.toolchains().offered(language));
        // The first look at a toolchain runs its self-test.
        Ok(tokio::task::spawn_blocking(move || Language::ALL.into_iter().map(status).collect()).await?)
    }

    /// For runs outside the queue, which need a sandbox on this machine.
    pub fn require_judge(&self) -> Result<Arc<Judge>> {
        self.judge().map_err(judging_is_off)
    }

    /// Validates a suite before it is stored, so that a refusal comes back with the form. Marks it too, if that needs
    /// no sandbox.
    pub(super) async fn check_suite(&self, spec: &Spec, cases: Vec<Case>) -> Result<(Vec<Case>, Option<Report>)> {
        // A package's validators run outside the queue, so one suite at a time. No other suite waits for them.
        static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        if !spec.takes_test_cases() {
            return Err(Error::invalid("This problem takes no test cases."));
        }
        let spec = spec.clone();
        let judge = self.require_judge();
        let files = self.db.files().clone();
        let turn = if spec.local_oracle().is_none() { Some(TURN.lock().await) } else { None };
        let checking = move || {
            let _turn = turn;
            if let Some(oracle) = spec.local_oracle() {
                return suite::mark(oracle, &cases).map(|report| (cases, Some(report)));
            }
            suite::read(&*judge?.oracle(&spec, &files), &cases).map(|_| (cases, None))
        };
        tokio::task::spawn_blocking(checking).await?.map_err(|error| match error {
            Error::Internal(fault) => {
                tracing::error!(cause = format!("{fault:#}"), "test cases cannot be validated");
                Error::Unavailable(CANNOT_VALIDATE.into())
            }
            refusal => refusal,
        })
    }

    /// Refuses code that could not be judged, before it is stored.
    pub(super) async fn check_code(&self, code: &Code) -> Result<()> {
        self.require_judging()?;
        code.check()?;
        let language = code.language;
        if let Some(coordinator) = &self.coordinator {
            let missing = |_| Error::Invalid(format!("{} is not installed on any worker.", language.label()));
            return coordinator.status(language).map(drop).map_err(missing);
        }
        let judge = self.require_judge()?;
        if !tokio::task::spawn_blocking(move || judge.toolchains().offered(language).is_ok()).await? {
            return Err(Error::Invalid(format!("{} is not installed on this server.", language.label())));
        }
        Ok(())
    }

    pub async fn retry_failed_jobs(&self, _: &Permit<Administer>) -> Result<()> {
        self.queue.retry_all().await
    }

    pub fn status(&self, id: PublicId) -> Channel {
        self.live.channel(id)
    }

    /// Waits up to `patience` for a verdict, and not for its explanation. Take `channel` before reading the database.
    pub async fn wait_for(&self, channel: Channel, patience: Duration) {
        let mut status = channel.subscribe();
        tokio::select! {
            _ = status.wait_for(|&status| status.has_verdict()) => {}
            () = tokio::time::sleep(patience) => {}
            () = self.queue.stopped() => {}
        }
    }

    /// False if there is none within `patience`.
    pub async fn wait_for_change(&self, status: &mut watch::Receiver<Status>, patience: Duration) -> bool {
        tokio::select! {
            changed = status.changed() => changed.is_ok(),
            () = tokio::time::sleep(patience) => false,
            () = self.queue.stopped() => false,
        }
    }
}

fn judging_is_off(reason: String) -> Error {
    Error::Unavailable(format!("Code judging is off on this server. {reason}"))
}
