//! An instructor's changes to a problem's summary, difficulty, tags and hints.

use super::{Catalog, store};
use crate::error::{Error, Result};
use crate::problem::Guide;

const MAX_SUMMARY_CHARS: usize = 200;
const MAX_TAGS: usize = 10;
const MAX_TAG_CHARS: usize = 30;
pub const MAX_HINTS: usize = 8;
const MAX_HINT_BYTES: usize = 4 * 1024;

impl Catalog {
    /// Refuses the save if someone changed the guide after `seen_revision`.
    pub async fn save_guide(&self, id: i64, seen_revision: i64, guide: &Guide) -> Result<()> {
        check_guide(guide)?;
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
        Ok(transaction.commit().await?)
    }
}

pub(super) fn check_guide(guide: &Guide) -> Result<()> {
    let excess = if guide.summary.chars().count() > MAX_SUMMARY_CHARS {
        format!("The summary is too long: the limit is {MAX_SUMMARY_CHARS} characters.")
    } else if guide.tags.len() > MAX_TAGS {
        format!("A problem may have at most {MAX_TAGS} tags.")
    } else if let Some(index) = guide.tags.iter().position(|tag| tag.chars().count() > MAX_TAG_CHARS) {
        format!("Tag {} is too long: the limit is {MAX_TAG_CHARS} characters. Put commas between tags.", index + 1)
    } else if guide.hints.len() > MAX_HINTS {
        format!("A problem may have at most {MAX_HINTS} hints.")
    } else if let Some(index) = guide.hints.iter().position(|hint| hint.len() > MAX_HINT_BYTES) {
        format!("Hint {} is too long: the limit is {} KiB.", index + 1, MAX_HINT_BYTES / 1024)
    } else {
        return Ok(());
    };
    Err(Error::TooLarge(excess))
}
