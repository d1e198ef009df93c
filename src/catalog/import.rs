//! Brings a package into the catalog, as a new problem or as a new version of one.

use std::path::Path;
use std::sync::Arc;

use clap::builder::BoolishValueParser;
use tokio::task::spawn_blocking;

use super::author::answers;
use super::last_package::{self, Origin};
use super::merge::{self, Merged};
use super::verify::{self, OnProgress, Progress};
use super::{Catalog, ImportProblem, StoredProblem, assigned, check_description, family, publish, store};
use crate::db::Staging;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::policy::permit::Permit;
use crate::problem::package::{self, Package, TimeRule};
use crate::problem::{Problem, slug};
use crate::text::in_short;

/// A package that has been read, with the store that holds its files.
pub struct Opened {
    pub package: Package,
    pub files: Staging,
}

#[derive(Default, clap::Args)]
pub struct Options {
    /// The problem's name in addresses [default: from the package's name]
    #[arg(long, env = "COUNTERPLAY_SLUG")]
    pub slug: Option<String>,
    /// Make it a new version of the problem that has this slug, verified first if learners have that problem
    #[arg(long, env = "COUNTERPLAY_REPLACE", value_parser = BoolishValueParser::new())]
    pub replace: bool,
    /// Refuse the import if there is no problem to replace
    #[arg(skip)]
    pub only_replace: bool,
    /// With --replace, take the package's side also where the problem was edited on the site
    #[arg(long, env = "COUNTERPLAY_OVERWRITE", value_parser = BoolishValueParser::new())]
    pub overwrite: bool,
    /// Verify it and show it to learners. Nothing is imported if a right program could be failed
    #[arg(long, env = "COUNTERPLAY_PUBLISH", value_parser = BoolishValueParser::new())]
    pub publish: bool,
    /// With --publish or --replace, do not verify: for a server with no sandbox, after `problem verify` on a worker's machine
    #[arg(long, env = "COUNTERPLAY_UNVERIFIED", value_parser = BoolishValueParser::new())]
    pub unverified: bool,
}

pub struct Imported {
    pub problem: Arc<StoredProblem>,
    pub warnings: Vec<String>,
    /// For a problem that was replaced, sentences on what changed and what stayed.
    pub changes: Vec<String>,
}

/// The problem that a package replaces, and what the last package made of it.
struct Replaced {
    stored: Arc<StoredProblem>,
    last_import: Option<Problem>,
    is_in_use: bool,
}

impl Opened {
    /// Blocks.
    pub fn read(path: &Path, files: Staging) -> Result<Self> {
        Ok(Self { package: package::read(path, &files)?, files })
    }

    /// Where the package gives no time limit, derives one by timing its solutions. Blocks.
    pub fn settle_time_limit(&mut self, judge: Option<&Judge>, progress: OnProgress) -> Result<()> {
        let Package { problem, time_limit: rule, warnings, .. } = &mut self.package;
        if rule.is_given {
            return Ok(());
        }
        let derive = |judge| verify::derive_time_limit(judge, &problem.spec, &self.files, *rule, progress);
        match judge.map(derive).transpose()?.flatten() {
            Some(time_ms) => problem.spec.limits.time_ms = time_ms,
            None => warnings.push(format!(
                "The package gives no time limit, and no accepted solution passes a test here to derive one from. \
                 The limit is {} s until you change it.",
                problem.spec.limits.time_ms as f64 / 1000.0
            )),
        }
        Ok(())
    }
}

impl Catalog {
    /// A new problem is hidden unless `options` say otherwise. One that is replaced stays as visible as it was.
    /// A refused import leaves nothing behind.
    pub async fn import(
        &self,
        permit: &Permit<ImportProblem>,
        path: &Path,
        options: Options,
        judge: Result<Arc<Judge>>,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<Imported> {
        options.slug.as_deref().map(slug::check).transpose()?;
        let path = path.to_owned();
        let files = self.db.files().clone();
        let mut opened = spawn_blocking(move || Opened::read(&path, files.staging()?)).await??;
        let problem = &mut opened.package.problem;
        match &options.slug {
            Some(slug) => problem.slug.clone_from(slug),
            None if problem.slug.is_empty() => {
                return Err(Error::invalid("Neither the package's name nor its title gives a slug. Give one."));
            }
            None => {}
        }
        check_description(&problem.description)?;
        let replaced = self.replaced_by(problem, &options, permit).await?;
        let catalog = self.by(permit.author.as_ref().map(|author| author.id));
        let imported = catalog.take_in(opened, replaced, options, judge, progress).await;
        self.db.remove_unused_files().await;
        imported
    }

    async fn replaced_by(&self, new: &Problem, options: &Options, permit: &ImportProblem) -> Result<Option<Replaced>> {
        let slug = &new.slug;
        let stored = match self.find(slug).await {
            Err(Error::NotFound(_)) if options.only_replace => {
                return Err(Error::Conflict(format!(
                    "There is no problem with the slug “{slug}” to replace. Give the slug of the one that you mean, \
                     or import this as a new problem."
                )));
            }
            Err(Error::NotFound(_)) => return Ok(None),
            found => found?,
        };
        if !options.replace {
            return Err(Error::Conflict(format!(
                "There is a problem with the slug “{slug}” already. Give another slug, or choose to replace it."
            )));
        }
        if permit.author.as_ref().is_some_and(|author| !(permit.may_replace)(author, &stored)) {
            return Err(Error::Conflict(format!(
                "The problem with the slug “{slug}” is not yours to replace. Give another slug."
            )));
        }
        let last_import = last_package::load(&mut *self.db.read().acquire().await?, stored.id, Origin::Import).await?;
        let is_known = last_import.iter().chain([&stored.to_problem()]).any(|old| is_same_problem(old, new));
        if options.slug.is_none() && !is_known {
            return Err(Error::Conflict(format!(
                "The package's name gives the slug “{slug}”, which belongs to “{}”: it has another title, statement \
                 and tests. Give another slug, or give this one yourself to replace that problem.",
                stored.description.title
            )));
        }
        if let Some(difference) = stored.spec.incompatibility(&new.spec) {
            return Err(Error::Conflict(format!(
                "Nothing was imported: the package {difference}. A problem's rules cannot change, so give it another slug."
            )));
        }
        let is_in_use = assigned::is_in_use(self.db.read(), &stored).await?;
        Ok(Some(Replaced { stored, last_import, is_in_use }))
    }

    async fn take_in(
        &self,
        mut opened: Opened,
        replaced: Option<Replaced>,
        options: Options,
        judge: Result<Arc<Judge>>,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<Imported> {
        let was_in_use = replaced.as_ref().is_some_and(|replaced| replaced.is_in_use);
        let files = self.db.files().clone();
        let before = replaced.as_ref().map(|replaced| Arc::clone(&replaced.stored));
        let prepare = move || -> Result<_> {
            opened.settle_time_limit(judge.as_deref().ok(), &progress)?;
            let Opened { package, files: staging } = opened;
            let mut merged = match &replaced {
                Some(Replaced { stored, last_import, .. }) => {
                    merge::merge(last_import.as_ref(), &stored.to_problem(), &package, options.overwrite)?
                }
                None => Merged { problem: package.problem.clone(), kept: Vec::new(), left_out: Vec::new() },
            };
            // While it is held, no file is removed as unused. Every file is stored again, which mends a damaged copy.
            let hold = files.staging()?;
            staging.commit(&files)?;
            let spec = &mut merged.problem.spec;
            if let (Some(replaced), Ok(judge)) = (&replaced, &judge) {
                answers::follow_reference(judge, &files, &replaced.stored.spec, spec)?;
            }
            let goes_live = was_in_use && replaced.is_some_and(|replaced| replaced.stored.spec != *spec);
            if (options.publish || goes_live) && !options.unverified {
                let rule = TimeRule { is_given: true, ..package.time_limit };
                let report = match publish::judge_for(spec, judge, "nothing was imported")? {
                    Some(judge) => verify::verify(&judge, spec, &files, rule, &progress)?,
                    None => verify::without_running(spec, &files)?,
                };
                publish::require_publishable(&report, "Nothing was imported")?;
            }
            Ok((package, merged, hold))
        };
        let (package, Merged { problem, kept, left_out }, _hold) = spawn_blocking(prepare).await??;

        let mut transaction = self.db.write().await?;
        let mut changes = Vec::new();
        let id = match before {
            None => self.insert(&mut transaction, &problem, options.publish, None).await?,
            Some(before) => {
                let stored = store::load(&mut *transaction, before.id).await?;
                let came_into_use = !was_in_use && assigned::is_in_use(&mut *transaction, &stored).await?;
                if came_into_use || stored.to_problem() != before.to_problem() {
                    return Err(Error::Conflict("Someone changed the problem meanwhile. Import it again.".into()));
                }
                store::update(&mut transaction, &stored, &problem).await?;
                family::recognise_again(&mut transaction, stored.id).await?;
                if options.publish {
                    store::set_published(&mut transaction, stored.id, true).await?;
                }
                changes = match self.record_edit(&mut transaction, &stored).await?.as_slice() {
                    [] => vec!["The package changes nothing.".to_owned()],
                    sentences => sentences.to_vec(),
                };
                stored.id
            }
        };
        last_package::save(&mut transaction, id, Origin::Import, &package.problem).await?;
        transaction.commit().await?;
        if !kept.is_empty() {
            changes.push(format!("Kept as the site has them: {}.", in_short(&kept)));
        }
        if !left_out.is_empty() {
            changes.push(format!("Left out, as they were removed or renamed on the site: {}.", in_short(&left_out)));
        }
        Ok(Imported { problem: self.get(id).await?, warnings: package.warnings, changes })
    }
}

/// Archives of different problems often share a name, such as `package.zip` or `A.zip`. They then share little else.
fn is_same_problem(old: &Problem, new: &Problem) -> bool {
    let shared = old.spec.tests.iter().filter(|test| new.spec.tests.iter().any(|other| other.data == test.data));
    old.description.title == new.description.title
        || old.description.statement == new.description.statement
        || !old.spec.has_solver() && 2 * shared.count() > old.spec.tests.len()
}
