//! Adding a problem, and changing any part of one.

use std::sync::Arc;

use super::{Catalog, StoredProblem, assigned, check_prose, store};
use crate::error::{Error, Result};
use crate::problem::{Problem, slug};

impl StoredProblem {
    pub fn to_problem(&self) -> Problem {
        Problem {
            slug: self.slug.clone(),
            prose: self.prose.clone(),
            guide: self.guide.clone(),
            assets: self.assets.clone(),
            spec: self.spec.clone(),
        }
    }
}

impl Catalog {
    /// Its files must be in the store already.
    pub async fn create(&self, problem: &Problem, published: bool) -> Result<Arc<StoredProblem>> {
        self.add(problem, published, None).await
    }

    /// A hidden problem that stays in the family of `original`, however either is edited.
    pub async fn create_copy(&self, copy: &Problem, original: &StoredProblem) -> Result<Arc<StoredProblem>> {
        self.add(copy, false, Some(original.family)).await
    }

    async fn add(&self, problem: &Problem, published: bool, family: Option<i64>) -> Result<Arc<StoredProblem>> {
        slug::check(&problem.slug)?;
        check_prose(&problem.prose)?;
        let mut transaction = self.db.write().await?;
        let taken = sqlx::query!("SELECT id FROM problems WHERE slug = ?", problem.slug);
        if taken.fetch_optional(&mut *transaction).await?.is_some() {
            return Err(Error::Conflict(format!("There is a problem with the slug “{}” already.", problem.slug)));
        }
        let id = store::insert(&mut transaction, problem, family).await?;
        store::set_published(&mut transaction, id, published).await?;
        store::set_owner(&mut transaction, id, self.author_id).await?;
        let state = if published { "published" } else { "hidden" };
        self.record(&mut transaction, None, format!("Made the problem {}, {state}.", problem.slug)).await?;
        transaction.commit().await?;
        self.get(id).await
    }

    /// Applies `edit` to the problem as it stands inside the write transaction, so that two edits never undo each
    /// other. A changed spec is a new version; the slug never changes. `edit` must be quick.
    pub async fn change(&self, id: i64, edit: impl FnOnce(&mut Problem) -> Result<()>) -> Result<Arc<StoredProblem>> {
        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, id).await?;
        let mut problem = stored.to_problem();
        edit(&mut problem)?;
        check_prose(&problem.prose)?;
        assigned::require_still_earnable(&mut transaction, &stored, &problem.spec).await?;
        store::set_prose(&mut transaction, &stored, &problem.prose).await?;
        store::set_guide(&mut transaction, &stored, &problem.guide).await?;
        store::set_assets(&mut transaction, id, &problem.assets).await?;
        store::set_spec(&mut transaction, &stored, &problem.spec).await?;
        self.commit_edit(transaction, &stored).await?;
        self.get(id).await
    }
}
