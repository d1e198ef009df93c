//! Sharing a problem with other instructors, and copying one.

use std::sync::Arc;

use super::{Catalog, CopyProblem, EditProblem, ShareProblem, StoredProblem, store};
use crate::account::{User, manage};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::problem::{MAX_TITLE_CHARS, slug};

impl Catalog {
    pub async fn share(&self, permit: &Permit<ShareProblem>, name: &str) -> Result<()> {
        let instructor = User::named(&self.db, name).await?.filter(User::is_staff).ok_or_else(|| {
            Error::Invalid(format!("No instructor is named “{}”. Type the name that they sign in with.", name.trim()))
        })?;
        if permit.0.problem.owner_id == Some(instructor.id) {
            return Err(Error::Invalid(format!("“{}” owns this problem.", instructor.name)));
        }
        self.set_shared(&permit.0, &instructor, true).await
    }

    pub async fn unshare(&self, permit: &Permit<ShareProblem>, instructor: PublicId) -> Result<()> {
        self.set_shared(&permit.0, &manage::find(&self.db, instructor).await?, false).await
    }

    async fn set_shared(&self, edit: &EditProblem, instructor: &User, shared: bool) -> Result<()> {
        let problem = &edit.problem;
        let mut transaction = self.db.write().await?;
        if store::set_shared(&mut transaction, problem.id, instructor.id, shared).await? {
            let text = format!("{} the problem {}.", if shared { "Shared" } else { "Stopped sharing" }, problem.slug);
            self.by(edit.author_id).record(&mut transaction, Some(instructor.id), text).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Makes a hidden copy of the present version, under the first free slug.
    pub async fn copy(&self, permit: &Permit<CopyProblem>) -> Result<Arc<StoredProblem>> {
        let original = &permit.problem;
        let mut copy = original.to_problem();
        let mut number = 1;
        loop {
            let mark = if number == 1 { "copy".into() } else { format!("copy {number}") };
            copy.slug = ending_in(&original.slug, &format!("-{}", mark.replace(' ', "-")), slug::MAX_CHARS);
            copy.description.title = ending_in(&original.description.title, &format!(" ({mark})"), MAX_TITLE_CHARS);
            match self.create_copy(permit, &copy).await {
                Err(Error::Conflict(_)) => number += 1,
                made => return made,
            }
        }
    }
}

pub(super) fn ending_in(text: &str, ending: &str, max_chars: usize) -> String {
    text.chars().take(max_chars - ending.len()).chain(ending.chars()).collect()
}
