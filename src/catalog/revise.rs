//! The two ways to apply an edit: inside the write transaction, or beside it if it stores files or runs programs.

use std::sync::Arc;

use super::{Editor, check_description, store};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::problem::{Problem, Spec};

const TRIES: usize = 5;

impl Editor {
    /// Applies `edit` to the problem as it stands inside the write transaction, so that two edits never undo each
    /// other. A changed spec is a new version; the slug never changes. `edit` must be quick.
    pub(super) async fn change<T>(&self, edit: impl FnOnce(&mut Problem) -> Result<T>) -> Result<T> {
        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, self.id).await?;
        let mut problem = stored.to_problem();
        let done = edit(&mut problem)?;
        check_description(&problem.description)?;
        store::update(&mut transaction, &stored, &problem).await?;
        self.commit_edit(transaction, &stored).await?;
        Ok(done)
    }

    /// Runs `edit`, which may block, on a copy of the spec, and again if someone changed the spec meanwhile.
    /// If it gives a question for the author, nothing is saved.
    pub(super) async fn revise<T: Send + 'static, Question: Send + 'static>(
        &self,
        edit: impl Fn(&mut Spec, &FileStore) -> Result<Result<T, Question>> + Send + Sync + 'static,
    ) -> Result<Result<T, Question>> {
        let edit = Arc::new(edit);
        let tries = async {
            for _ in 0..TRIES {
                let edit = Arc::clone(&edit);
                let run = self.inspect(move |before, files| {
                    // While it is held, no file is removed as unused.
                    let hold = files.staging()?;
                    let mut spec = before.spec.clone();
                    Ok((edit(&mut spec, files)?, spec, hold))
                });
                let (before, (outcome, spec, _hold)) = run.await?;
                let write_if_current = self.change(|problem| {
                    let is_current = problem.spec == before.spec;
                    if is_current {
                        problem.spec = spec;
                    }
                    Ok(is_current)
                });
                if outcome.is_err() || write_if_current.await? {
                    return Ok(outcome);
                }
            }
            Err(Error::Conflict(
                "Someone else keeps changing this problem, so nothing was saved. Send it again.".into(),
            ))
        };
        let outcome = tries.await;
        if outcome.is_err() {
            self.db.remove_unused_files().await;
        }
        outcome
    }
}
