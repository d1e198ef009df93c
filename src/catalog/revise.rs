//! Edits that store files or run programs, and so take too long for the write transaction.

use std::sync::Arc;

use super::Catalog;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::problem::Spec;

const TRIES: usize = 5;

impl Catalog {
    /// Runs `edit`, which may block, on a copy of the spec, and again if someone changed the spec meanwhile.
    pub(super) async fn revise<T: Send + 'static>(
        &self,
        id: i64,
        edit: impl Fn(&mut Spec, &FileStore) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let outcome = self.try_revising(id, Arc::new(edit)).await;
        if outcome.is_err() {
            self.db.remove_unused_files().await;
        }
        outcome
    }

    async fn try_revising<T: Send + 'static>(
        &self,
        id: i64,
        edit: Arc<impl Fn(&mut Spec, &FileStore) -> Result<T> + Send + Sync + 'static>,
    ) -> Result<T> {
        for _ in 0..TRIES {
            let before = self.get(id).await?;
            let mut spec = before.spec.clone();
            let files = self.db.files().clone();
            let edit = Arc::clone(&edit);
            let run = move || -> Result<_> {
                // While it is held, no file is removed as unused.
                let hold = files.staging()?;
                let done = edit(&mut spec, &files)?;
                Ok((done, spec, hold))
            };
            let (done, spec, _hold) = tokio::task::spawn_blocking(run).await??;
            let mut is_current = false;
            let write = self.change(id, |problem| {
                is_current = problem.spec == before.spec;
                if is_current {
                    problem.spec = spec;
                }
                Ok(())
            });
            write.await?;
            if is_current {
                return Ok(done);
            }
        }
        Err(Error::Conflict("Someone else keeps changing this problem, so nothing was saved. Send it again.".into()))
    }
}
