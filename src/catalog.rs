//! Stored problems and their versions.

mod actions;
mod assigned;
pub mod author;
mod changes;
mod edit;
mod family;
pub mod import;
mod install;
mod last_package;
mod merge;
pub mod openings;
mod ownership;
mod publish;
mod revise;
mod search;
mod store;
#[cfg(test)]
mod tests;
mod track;
pub mod verify;
mod versions;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use actions::{CopyProblem, EditProblem, Editor, ImportProblem, ShareProblem};
pub use author::rows::MAX_SAMPLE_VALUES;
pub use edit::check_description;
pub use search::Search;
pub use track::{Audience, Track, builtin_tracks};

use crate::db::{Db, Scope};
use crate::error::{Error, Result};
use crate::problem::{Assets, Description, Guide, SampleRow, Spec, markdown};

/// A problem as it stood at one revision.
#[derive(Debug)]
pub struct StoredProblem {
    pub id: i64,
    /// The row that holds `spec`, for a judging to name.
    pub version_id: i64,
    /// Counts from 1, and rises when `spec` changes.
    pub version: i64,
    /// Rises when anything changes.
    pub revision: i64,
    /// Shared by the problems whose solutions give one another away: copies, and those of one game or recurrence.
    pub family: i64,
    pub published: bool,
    /// Until this contest ends, it decides who reads the problem, whatever `published` says.
    pub contest_id: Option<i64>,
    /// None for a problem that belongs to the admins.
    pub owner_id: Option<i64>,
    pub shared_with: Vec<i64>,
    pub slug: String,
    /// The name of its folder, if it is a built-in problem.
    builtin: Option<String>,
    pub description: Description,
    pub guide: Guide,
    pub assets: Assets,
    pub spec: Spec,
    prose_revision: i64,
    guide_revision: i64,
    searched_text: OnceLock<String>,
    statement_html: OnceLock<String>,
    editorial_html: OnceLock<String>,
    hints_html: OnceLock<Vec<String>>,
    sample_rows: OnceLock<Vec<SampleRow>>,
}

impl StoredProblem {
    pub fn statement_html(&self) -> &str {
        self.statement_html.get_or_init(|| markdown::render_for(&self.slug, &self.description.statement))
    }

    pub fn hints_html(&self) -> &[String] {
        self.hints_html
            .get_or_init(|| self.guide.hints.iter().map(|hint| markdown::render_for(&self.slug, hint)).collect())
    }

    pub fn sample_rows(&self) -> &[SampleRow] {
        self.sample_rows.get_or_init(|| self.spec.sample_rows(&self.slug))
    }

    pub fn editorial_html(&self) -> &str {
        self.editorial_html.get_or_init(|| markdown::render_for(&self.slug, &self.description.editorial))
    }
}

/// A problem is parsed and rendered once for each revision.
#[derive(Clone)]
pub struct Catalog {
    db: Db,
    by_id: Arc<Mutex<HashMap<i64, Arc<StoredProblem>>>>,
    verifications: Arc<verify::Verifications>,
    /// For each problem that is to be published once it is verified, the request that asked for it.
    pending: Arc<Mutex<HashMap<i64, uuid::Uuid>>>,
    /// Who makes the changes. None for a command run on the server.
    author_id: Option<i64>,
}

impl Catalog {
    pub fn new(db: Db) -> Self {
        Self { db, by_id: Arc::default(), verifications: Arc::default(), pending: Arc::default(), author_id: None }
    }

    /// All problems, hidden ones too, oldest first.
    pub async fn list(&self) -> Result<Vec<Arc<StoredProblem>>> {
        let read = async {
            let rows = sqlx::query!("SELECT id, revision FROM problems ORDER BY id").fetch_all(self.db.read()).await?;
            let mut problems = Vec::with_capacity(rows.len());
            for row in rows {
                problems.push(self.current(row.id, row.revision).await?);
            }
            Ok(problems)
        };
        self.db.cached("problems", Scope::Site, (), read).await
    }

    pub async fn find(&self, slug: &str) -> Result<Arc<StoredProblem>> {
        let read = async {
            let query = sqlx::query!("SELECT id, revision FROM problems WHERE slug = ?", slug);
            let row = query.fetch_optional(self.db.read()).await?.ok_or(Error::NotFound("problem"))?;
            self.current(row.id, row.revision).await
        };
        self.db.cached("problem by slug", Scope::Site, slug, read).await
    }

    pub async fn get(&self, id: i64) -> Result<Arc<StoredProblem>> {
        let read = async {
            let query = sqlx::query_scalar!("SELECT revision FROM problems WHERE id = ?", id);
            let revision = query.fetch_optional(self.db.read()).await?.ok_or(Error::NotFound("problem"))?;
            self.current(id, revision).await
        };
        self.db.cached("problem by id", Scope::Site, id, read).await
    }

    /// The specification that a judging used, however the problem has changed since.
    pub async fn version(&self, version_id: i64) -> Result<Arc<Spec>> {
        let query = sqlx::query_scalar!("SELECT spec FROM problem_versions WHERE id = ?", version_id);
        let spec = query.fetch_optional(self.db.read()).await?.ok_or(Error::NotFound("problem version"))?;
        Ok(Arc::new(serde_json::from_str(&spec)?))
    }

    async fn current(&self, id: i64, revision: i64) -> Result<Arc<StoredProblem>> {
        if let Some(cached) = lock(&self.by_id).get(&id).filter(|cached| cached.revision == revision) {
            return Ok(Arc::clone(cached));
        }
        let problem = Arc::new(store::load(self.db.read(), id).await?);
        lock(&self.by_id).insert(id, Arc::clone(&problem));
        Ok(problem)
    }
}

/// No panic can leave these maps half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
