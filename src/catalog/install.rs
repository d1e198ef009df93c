//! Putting the built-in problems in the database, at every start.
//!
//! An upgrade is a three-way merge of what was shipped last time, what is stored and what is shipped now. Each part
//! of the prose, the guide and the specification, and each test, follows the upgrade unless an instructor changed it.

use super::{Catalog, store};
use crate::db::Transaction;
use crate::error::Result;
use crate::problem::{Guide, Problem, Prose, Spec, Test, builtin};

impl Catalog {
    pub async fn install_builtins(&self) -> Result<()> {
        self.install(builtin::all()).await
    }

    pub(super) async fn install(&self, problems: &[Problem]) -> Result<()> {
        let mut transaction = self.db.write().await?;
        for problem in problems {
            let query = sqlx::query_scalar!("SELECT id FROM problems WHERE slug = ?", problem.slug);
            match query.fetch_optional(&mut *transaction).await? {
                Some(id) => upgrade(&mut transaction, id, problem).await?,
                None => {
                    let family = family_named_by(&mut transaction, problem).await?;
                    let id = store::insert(&mut transaction, problem, family).await?;
                    record_shipped(&mut transaction, id, problem).await?;
                }
            }
        }
        Ok(transaction.commit().await?)
    }
}

async fn family_named_by(transaction: &mut Transaction, problem: &Problem) -> Result<Option<i64>> {
    let Some(relative) = builtin::relative_of(&problem.slug) else { return Ok(None) };
    let query = sqlx::query_scalar!("SELECT family FROM problems WHERE slug = ?", relative);
    Ok(query.fetch_optional(&mut **transaction).await?)
}

async fn upgrade(transaction: &mut Transaction, id: i64, new: &Problem) -> Result<()> {
    let query =
        sqlx::query!("SELECT title, statement, editorial, guide, spec FROM shipped_problems WHERE problem_id = ?", id);
    let Some(old) = query.fetch_optional(&mut **transaction).await? else {
        tracing::warn!(slug = new.slug, "a built-in problem is not installed, because another problem has its slug");
        return Ok(());
    };
    let old_prose = Prose { title: old.title, statement: old.statement, editorial: old.editorial };
    let old_spec: Spec = serde_json::from_str(&old.spec)?;
    let old_guide: Guide = serde_json::from_str(&old.guide)?;
    if old_prose == new.prose && old_guide == new.guide && old_spec == new.spec {
        return Ok(());
    }
    let stored = store::load(&mut **transaction, id).await?;
    store::set_prose(transaction, &stored, &merge_prose(&old_prose, &stored.prose, &new.prose)).await?;
    store::set_guide(transaction, &stored, &merge_guide(&old_guide, &stored.guide, &new.guide)).await?;
    store::set_spec(transaction, &stored, &merge_spec(&old_spec, &stored.spec, &new.spec)).await?;
    record_shipped(transaction, id, new).await
}

async fn record_shipped(transaction: &mut Transaction, id: i64, problem: &Problem) -> Result<()> {
    let prose = &problem.prose;
    let spec = serde_json::to_string(&problem.spec)?;
    let guide = serde_json::to_string(&problem.guide)?;
    let query = sqlx::query!(
        "REPLACE INTO shipped_problems (problem_id, title, statement, editorial, guide, spec) VALUES (?, ?, ?, ?, ?, ?)",
        id,
        prose.title,
        prose.statement,
        prose.editorial,
        guide,
        spec
    );
    query.execute(&mut **transaction).await?;
    Ok(())
}

fn merge<T: PartialEq + Clone>(old: &T, stored: &T, new: &T) -> T {
    if stored == old { new.clone() } else { stored.clone() }
}

fn merge_prose(old: &Prose, stored: &Prose, new: &Prose) -> Prose {
    Prose {
        title: merge(&old.title, &stored.title, &new.title),
        statement: merge(&old.statement, &stored.statement, &new.statement),
        editorial: merge(&old.editorial, &stored.editorial, &new.editorial),
    }
}

/// The hints build on one another, so they merge as one.
fn merge_guide(old: &Guide, stored: &Guide, new: &Guide) -> Guide {
    Guide {
        summary: merge(&old.summary, &stored.summary, &new.summary),
        difficulty: merge(&old.difficulty, &stored.difficulty, &new.difficulty),
        tags: merge(&old.tags, &stored.tags, &new.tags),
        hints: merge(&old.hints, &stored.hints, &new.hints),
    }
}

/// Tests are matched by name, and an absent test merges like any other value: a removal is an edit too.
fn merge_spec(old: &Spec, stored: &Spec, new: &Spec) -> Spec {
    let no_longer_or_never_shipped = stored.tests.iter().filter(|test| new.test(&test.name).is_none());
    let merged = |Test { name, .. }: &Test| merge(&old.test(name), &stored.test(name), &new.test(name)).cloned();
    Spec {
        game: merge(&old.game, &stored.game, &new.game),
        limits: merge(&old.limits, &stored.limits, &new.limits),
        signature: merge(&old.signature, &stored.signature, &new.signature),
        checker: merge(&old.checker, &stored.checker, &new.checker),
        validators: merge(&old.validators, &stored.validators, &new.validators),
        solutions: merge(&old.solutions, &stored.solutions, &new.solutions),
        scoring: merge(&old.scoring, &stored.scoring, &new.scoring),
        args_without_tests: stored.args_without_tests.clone(),
        tests: new.tests.iter().chain(no_longer_or_never_shipped).filter_map(merged).collect(),
    }
}
