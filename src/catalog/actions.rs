//! What the policy can permit on a problem.

use std::ops::Deref;
use std::sync::Arc;

use super::{Catalog, StoredProblem};
use crate::account::User;
use crate::db::FileStore;
use crate::error::Result;
use crate::policy::permit::Permit;

pub struct EditProblem {
    pub problem: Arc<StoredProblem>,
    pub author_id: i64,
}

/// To choose who else edits it.
pub struct ShareProblem(pub EditProblem);

/// To take all of it, hidden tests too, into a copy, a package or a contest.
pub struct CopyProblem {
    pub problem: Arc<StoredProblem>,
    pub author_id: i64,
    /// A contest may then take the problem itself.
    pub may_edit: bool,
}

pub struct ImportProblem {
    /// None for a command run on the server, which may replace any problem.
    pub author: Option<User>,
    pub may_replace: fn(&User, &StoredProblem) -> bool,
}

/// The only way to change a stored problem. It records each change in its author's name.
#[derive(Clone)]
pub struct Editor {
    pub(super) catalog: Catalog,
    pub(super) id: i64,
}

impl Catalog {
    pub fn editor(&self, permit: &Permit<EditProblem>) -> Editor {
        Editor { catalog: self.by(permit.author_id), id: permit.problem.id }
    }

    /// The same catalog, through which the author owns what is made and is recorded for what is changed.
    pub(super) fn by(&self, author_id: impl Into<Option<i64>>) -> Self {
        Self { author_id: author_id.into(), ..self.clone() }
    }
}

impl Editor {
    /// As it stands now.
    pub async fn problem(&self) -> Result<Arc<StoredProblem>> {
        self.get(self.id).await
    }

    /// The problem as it stands now, with what `read` makes of it and the stored files. `read` may block.
    pub async fn inspect<T: Send + 'static>(
        &self,
        read: impl FnOnce(&StoredProblem, &FileStore) -> Result<T> + Send + 'static,
    ) -> Result<(Arc<StoredProblem>, T)> {
        let problem = self.problem().await?;
        let files = self.db.files().clone();
        tokio::task::spawn_blocking(move || read(&problem, &files).map(|found| (problem, found))).await?
    }
}

impl Deref for Editor {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.catalog
    }
}
