//! Brings a package into the catalog. Its files wait in a staging store, so a failed import leaves nothing behind.

use std::path::Path;
use std::sync::Arc;

use super::verify::{self, Progress};
use super::{Catalog, StoredProblem, check_prose};
use crate::db::Staging;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::package::{self, Package};
use crate::problem::slug;

/// A package that has been read, with the store that holds its files.
pub struct Opened {
    pub package: Package,
    pub files: Staging,
}

#[derive(Default)]
pub struct Options {
    /// In place of the one that the package's name gives.
    pub slug: Option<String>,
    /// Whether a problem with that slug gets a new version, rather than the import being refused.
    pub replace: bool,
    pub publish: bool,
}

pub struct Imported {
    pub problem: Arc<StoredProblem>,
    pub warnings: Vec<String>,
}

impl Opened {
    /// Blocks.
    pub fn read(path: &Path, files: Staging) -> Result<Self> {
        Ok(Self { package: package::read(path, &files)?, files })
    }

    /// Where the package gives no time limit, derives one by timing its solutions. Blocks.
    pub fn settle_time_limit(&mut self, judge: Option<&Judge>, progress: &(dyn Fn(Progress) + Sync)) {
        let Package { problem, time_limit: rule, warnings } = &mut self.package;
        if rule.is_given {
            return;
        }
        match judge.and_then(|judge| verify::derive_time_limit(judge, &problem.spec, &self.files, *rule, progress)) {
            Some(time_ms) => problem.spec.limits.time_ms = time_ms,
            None => warnings.push(format!(
                "The package gives no time limit, and no accepted solution passes a test here to derive one from. \
                 The limit is {} s until you change it.",
                problem.spec.limits.time_ms as f64 / 1000.0
            )),
        }
    }
}

impl Catalog {
    /// A new problem is hidden unless `options` say otherwise. One that is replaced stays as visible as it was.
    pub async fn import(
        &self,
        path: &Path,
        options: Options,
        may_replace: impl Fn(&StoredProblem) -> bool,
        judge: Option<Arc<Judge>>,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<Imported> {
        options.slug.as_deref().map(slug::check).transpose()?;
        let (path, staging, store) = (path.to_owned(), self.db.files().staging()?, self.db.files().clone());
        let mut opened = tokio::task::spawn_blocking(move || Opened::read(&path, staging)).await??;
        let problem = &mut opened.package.problem;
        if let Some(slug) = options.slug {
            problem.slug = slug;
        }
        // All that could refuse the problem is asked before its files join the store.
        slug::check(&problem.slug)?;
        check_prose(&problem.prose)?;
        let existing = match self.find(&problem.slug).await {
            Ok(existing) if options.replace && may_replace(&existing) => Some(existing),
            Ok(existing) if options.replace => {
                return Err(Error::Conflict(format!(
                    "The problem with the slug “{}” is not yours to replace. Give another slug.",
                    existing.slug
                )));
            }
            Ok(existing) => {
                return Err(Error::Conflict(format!(
                    "There is a problem with the slug “{}” already. Give another slug, or choose to replace it.",
                    existing.slug
                )));
            }
            Err(Error::NotFound(_)) => None,
            Err(error) => return Err(error),
        };
        let Package { problem, warnings, .. } = tokio::task::spawn_blocking(move || {
            opened.settle_time_limit(judge.as_deref(), &progress);
            opened.files.commit(&store).map(|()| opened.package)
        })
        .await??;

        let Some(existing) = existing else {
            return Ok(Imported { problem: self.create(&problem, options.publish).await?, warnings });
        };
        self.change(existing.id, |stored| {
            // Hints and an editorial written here outlive a package that brings none.
            if problem.guide != Default::default() {
                stored.guide = problem.guide;
            }
            if !problem.prose.editorial.is_empty() {
                stored.prose.editorial = problem.prose.editorial;
            }
            (stored.prose.title, stored.prose.statement) = (problem.prose.title, problem.prose.statement);
            (stored.assets, stored.spec) = (problem.assets, problem.spec);
            Ok(())
        })
        .await?;
        self.recognise_again(existing.id).await?;
        if options.publish {
            self.set_published(existing.id, true).await?;
        }
        Ok(Imported { problem: self.get(existing.id).await?, warnings })
    }
}
