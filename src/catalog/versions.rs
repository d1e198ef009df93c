//! Adding a problem, and changing any part of one.

use std::sync::Arc;

use super::{Catalog, CopyProblem, StoredProblem, check_description, store};
use crate::db::Transaction;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::problem::{Problem, slug};

impl StoredProblem {
    pub fn to_problem(&self) -> Problem {
        Problem {
            slug: self.slug.clone(),
            description: self.description.clone(),
            guide: self.guide.clone(),
            assets: self.assets.clone(),
            spec: self.spec.clone(),
        }
    }
}

impl Catalog {
    /// A hidden problem that stays in the family of its original, however either is edited.
    pub async fn create_copy(&self, permit: &Permit<CopyProblem>, copy: &Problem) -> Result<Arc<StoredProblem>> {
        self.by(permit.author_id).add(copy, Some(permit.problem.family)).await
    }

    /// Its files must be in the store already.
    pub(super) async fn add(&self, problem: &Problem, family: Option<i64>) -> Result<Arc<StoredProblem>> {
        let mut transaction = self.db.write().await?;
        let id = self.insert(&mut transaction, problem, false, family).await?;
        transaction.commit().await?;
        self.get(id).await
    }

    pub(super) async fn insert(
        &self,
        transaction: &mut Transaction,
        problem: &Problem,
        published: bool,
        family: Option<i64>,
    ) -> Result<i64> {
        slug::check(&problem.slug)?;
        check_description(&problem.description)?;
        let taken = sqlx::query!("SELECT id FROM problems WHERE slug = ?", problem.slug);
        if taken.fetch_optional(&mut **transaction).await?.is_some() {
            return Err(Error::Conflict(format!("There is a problem with the slug “{}” already.", problem.slug)));
        }
        let id = store::insert(transaction, problem, family).await?;
        store::set_published(transaction, id, published).await?;
        store::set_owner(transaction, id, self.author_id).await?;
        let state = if published { "published" } else { "hidden" };
        self.record(transaction, None, format!("Made the problem {}, {state}.", problem.slug)).await?;
        Ok(id)
    }
}
