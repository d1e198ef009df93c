//! Putting the built-in problems in the database, at every start. An upgrade keeps what instructors have edited.
//!
//! A built-in problem is known by its folder's name. That is its slug too, unless the site had the slug first.

use std::borrow::Cow;
use std::collections::HashSet;

use super::last_package::{self, Origin};
use super::ownership::ending_in;
use super::{Catalog, family, merge, store};
use crate::db::Transaction;
use crate::error::Result;
use crate::problem::{Problem, builtin, slug};

/// Where a built-in problem is, or is to go, on this site.
struct Place<'a> {
    name: &'a str,
    slug: String,
    /// None until it is installed.
    id: Option<i64>,
}

impl Catalog {
    pub async fn install_builtins(&self) -> Result<()> {
        self.install(&Vec::from_iter(builtin::all())).await
    }

    pub(super) async fn install(&self, problems: &[&Problem]) -> Result<()> {
        let mut transaction = self.db.write().await?;
        let places = places(&mut transaction, problems).await?;
        for (problem, place) in problems.iter().zip(&places) {
            let problem = at_home_in(problem, &places);
            match place.id {
                Some(id) => upgrade(&mut transaction, id, &problem).await?,
                None => add(&mut transaction, place.name, &problem).await?,
            }
        }
        Ok(transaction.commit().await?)
    }
}

async fn places<'a>(transaction: &mut Transaction, problems: &[&'a Problem]) -> Result<Vec<Place<'a>>> {
    let stored = sqlx::query!("SELECT id, slug, builtin FROM problems").fetch_all(&mut **transaction).await?;
    let taken: HashSet<_> = stored.iter().map(|row| row.slug.as_str()).collect();
    let place = |name: &'a str| match stored.iter().find(|row| row.builtin.as_deref() == Some(name)) {
        Some(row) => Place { name, slug: row.slug.clone(), id: Some(row.id) },
        None => Place { name, slug: free_slug(name, &taken), id: None },
    };
    Ok(problems.iter().map(|&problem| place(&problem.slug)).collect())
}

fn free_slug(name: &str, taken: &HashSet<&str>) -> String {
    let mut slug = name.to_owned();
    let mut number = 1;
    while taken.contains(slug.as_str()) {
        let ending = if number == 1 { "-builtin".into() } else { format!("-builtin-{number}") };
        slug = ending_in(name, &ending, slug::MAX_CHARS);
        number += 1;
    }
    slug
}

/// With this site's slugs, for itself and in its links to other built-in problems.
fn at_home_in<'a>(problem: &'a Problem, places: &[Place]) -> Cow<'a, Problem> {
    let mut problem = Cow::Borrowed(problem);
    for Place { name, slug: moved_to, .. } in places.iter().filter(|place| place.slug != place.name) {
        let Problem { slug, description, guide, .. } = problem.to_mut();
        if slug == name {
            slug.clone_from(moved_to);
        }
        for text in [&mut description.statement, &mut description.editorial].into_iter().chain(&mut guide.hints) {
            for end in [')', '/', '?', '#'] {
                *text = text.replace(&format!("](/problems/{name}{end}"), &format!("](/problems/{moved_to}{end}"));
            }
        }
    }
    problem
}

async fn add(transaction: &mut Transaction, name: &str, problem: &Problem) -> Result<()> {
    let family = family_of(transaction, name, problem).await?;
    let id = store::insert(transaction, problem, family).await?;
    sqlx::query!("UPDATE problems SET builtin = ? WHERE id = ?", name, id).execute(&mut **transaction).await?;
    if problem.slug != name {
        tracing::info!(slug = problem.slug, "a built-in problem has another slug, because the site uses its own");
    }
    last_package::save(transaction, id, Origin::Builtin, problem).await
}

/// None if only its content can tell. Comparing that reads every stored problem, too slow to do for each built-in one.
async fn family_of(transaction: &mut Transaction, name: &str, problem: &Problem) -> Result<Option<i64>> {
    if let Some(relative) = builtin::package(name).and_then(|it| it.relative.as_ref()) {
        let query = sqlx::query_scalar!("SELECT family FROM problems WHERE builtin = ?", relative);
        return Ok(query.fetch_optional(&mut **transaction).await?);
    }
    let key = problem.spec.family_key();
    // No built-in problem is a copy of another, but one of the site's own may be a copy of this.
    let own = sqlx::query!("SELECT id FROM problems WHERE builtin IS NULL LIMIT 1");
    if key.is_none() && own.fetch_optional(&mut **transaction).await?.is_some() {
        return Ok(None);
    }
    family::of_key(transaction, key.as_deref()).await.map(Some)
}

async fn upgrade(transaction: &mut Transaction, id: i64, new: &Problem) -> Result<()> {
    let shipped = last_package::load(transaction, id, Origin::Builtin).await?;
    let Some(shipped) = shipped.filter(|shipped| shipped != new) else { return Ok(()) };
    let stored = store::load(&mut **transaction, id).await?;
    store::save(transaction, &stored, &merge::upgrade(&shipped, &stored.to_problem(), new)).await?;
    last_package::save(transaction, id, Origin::Builtin, new).await
}
