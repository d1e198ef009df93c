//! An instructor's changes to a problem's summary, difficulty, tags and hints.

use super::{Catalog, store};
use crate::error::{Error, Result};
use crate::problem::Guide;

impl Catalog {
    /// Refuses the save if someone changed the guide after `seen_revision`.
    pub async fn save_guide(&self, id: i64, seen_revision: i64, guide: &Guide) -> Result<()> {
        guide.check()?;
        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, id).await?;
        if seen_revision < stored.guide_revision && *guide != stored.guide {
            return Err(Error::Conflict(
                "The hints or tags were changed after you opened them, so yours were not saved. \
                 Compare them with the saved ones on this page. Saving again replaces those."
                    .into(),
            ));
        }
        store::set_guide(&mut transaction, &stored, guide).await?;
        self.commit_edit(transaction, &stored).await
    }
}
