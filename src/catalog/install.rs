//! Putting the built-in problems in the database, at every start. An upgrade keeps what instructors have edited.

use super::last_package::{self, Origin};
use super::{Catalog, merge, store};
use crate::db::Transaction;
use crate::error::Result;
use crate::problem::{Problem, builtin};

impl Catalog {
    pub async fn install_builtins(&self) -> Result<()> {
        self.install(&Vec::from_iter(builtin::all())).await
    }

    pub(super) async fn install(&self, problems: &[&Problem]) -> Result<()> {
        let mut transaction = self.db.write().await?;
        for problem in problems {
            let query = sqlx::query_scalar!("SELECT id FROM problems WHERE slug = ?", problem.slug);
            match query.fetch_optional(&mut *transaction).await? {
                Some(id) => upgrade(&mut transaction, id, problem).await?,
                None => {
                    let family = family_named_by(&mut transaction, problem).await?;
                    let id = store::insert(&mut transaction, problem, family).await?;
                    last_package::save(&mut transaction, id, Origin::Builtin, problem).await?;
                }
            }
        }
        Ok(transaction.commit().await?)
    }
}

async fn family_named_by(transaction: &mut Transaction, problem: &Problem) -> Result<Option<i64>> {
    let Some(relative) = builtin::package(&problem.slug).and_then(|it| it.relative.as_ref()) else { return Ok(None) };
    let query = sqlx::query_scalar!("SELECT family FROM problems WHERE slug = ?", relative);
    Ok(query.fetch_optional(&mut **transaction).await?)
}

async fn upgrade(transaction: &mut Transaction, id: i64, new: &Problem) -> Result<()> {
    match last_package::load(transaction, id, Origin::Builtin).await? {
        None => {
            tracing::warn!(slug = new.slug, "a built-in problem is not installed, because another problem has its slug")
        }
        Some(shipped) if shipped == *new => {}
        Some(shipped) => {
            let stored = store::load(&mut **transaction, id).await?;
            store::save(transaction, &stored, &merge::upgrade(&shipped, &stored.to_problem(), new)).await?;
            last_package::save(transaction, id, Origin::Builtin, new).await?;
        }
    }
    Ok(())
}
