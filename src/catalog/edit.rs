//! An instructor's changes to a problem's text and guide. A save is refused if someone changed that part after
//! `seen_revision`, unless it is the same: a form that is sent twice, as by a double click, overwrites nothing.

use super::{Editor, store};
use crate::error::{Error, Result};
use crate::problem::{Description, Guide, MAX_TITLE_CHARS, Problem};

const MAX_TEXT_BYTES: usize = 256 * 1024;
pub(super) const MAX_EXPLANATION_BYTES: usize = 4 * 1024;

impl Editor {
    pub async fn save_description(&self, seen_revision: i64, description: &Description) -> Result<()> {
        check_description(description)?;
        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, self.id).await?;
        if seen_revision < stored.prose_revision && *description != stored.description {
            return Err(Error::Conflict("The text was changed after you opened it, so yours was not saved.".into()));
        }
        store::save(&mut transaction, &stored, &Problem { description: description.clone(), ..stored.to_problem() })
            .await?;
        self.commit_edit(transaction, &stored).await
    }

    pub async fn save_guide(&self, seen_revision: i64, guide: &Guide) -> Result<()> {
        guide.check()?;
        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, self.id).await?;
        if seen_revision < stored.guide_revision && *guide != stored.guide {
            return Err(Error::Conflict(
                "The hints or tags were changed after you opened them, so yours were not saved. \
                 Compare them with the saved ones on this page. Saving again replaces those."
                    .into(),
            ));
        }
        store::save(&mut transaction, &stored, &Problem { guide: guide.clone(), ..stored.to_problem() }).await?;
        self.commit_edit(transaction, &stored).await
    }
}

/// What both a save and a preview demand of the text.
pub fn check_description(description: &Description) -> Result<()> {
    if description.title.is_empty() {
        return Err(Error::invalid("The title is empty. Give the problem a name."));
    }
    if description.title.chars().count() > MAX_TITLE_CHARS {
        return Err(Error::TooLarge(format!("The title is too long: the limit is {MAX_TITLE_CHARS} characters.")));
    }
    if description.statement.is_empty() {
        return Err(Error::invalid("The statement is empty. Say what a learner is asked to do."));
    }
    check_size("statement", &description.statement, MAX_TEXT_BYTES)?;
    check_size("editorial", &description.editorial, MAX_TEXT_BYTES)
}

pub(super) fn check_size(part: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() > limit {
        return Err(Error::TooLarge(format!("The {part} is too long: the limit is {} KiB.", limit / 1024)));
    }
    Ok(())
}
