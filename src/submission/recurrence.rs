//! Taking in a learner's recurrence.

use super::Dispatcher;
use crate::error::{Error, Result};
use crate::judge::{self, Report};
use crate::problem::Spec;
use crate::queue::on_own_thread;

impl Dispatcher {
    /// Refuses one that cannot be read, so that it costs no attempt. It then waits in the queue, as code does. A server
    /// with no sandbox works no queue, and there the report comes from here.
    pub(super) async fn check_recurrence(&self, spec: &Spec, source: &str) -> Result<Option<Report>> {
        static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        if source.trim().is_empty() {
            return Err(Error::invalid("The recurrence is empty. Write its cases, and then a line “answer = …”."));
        }
        spec.recurrences()?.read(source).map_err(Error::invalid)?;
        if self.judging().is_ok() {
            return Ok(None);
        }
        let spec = spec.clone();
        let source = source.to_owned();
        let files = self.db.files().clone();
        let turn = TURN.lock().await;
        let judging = move || {
            let _turn = turn;
            crate::sandbox::give_way_to_pages();
            judge::recurrence::judge(&spec, &files, None, &source, &|_| ())
        };
        Ok(Some(on_own_thread(judging).await??))
    }
}
