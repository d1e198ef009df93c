//! Importing a package, verifying a problem, and exporting one.

use std::fs::File;
use std::sync::Arc;

use actix_web::web::{self, Data, Path};
use askama::Template;
use serde::Deserialize;
use tokio::task::spawn_blocking;

use crate::account::User;
use crate::catalog::import::{Imported, Options};
use crate::catalog::verify::{Level, Progress, Verification};
use crate::catalog::{Editor, StoredProblem};
use crate::db::temporary;
use crate::error::{Error, Result};
use crate::policy::Policy;
use crate::problem::package;
use crate::web::App;
use crate::web::download::download;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::router::Routes;
use crate::web::teach::author::Author;
use crate::web::visitor::{Instructor, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/admin/import", web::get().to(show_import))
        .route("/admin/import", web::post().to(import))
        .route("/admin/problems/{slug}/verify", web::get().to(show_verification))
        .route("/admin/problems/{slug}/verify", web::post().to(start_verifying))
        .route("/admin/problems/{slug}/export", web::get().to(export));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ImportForm {
    slug: String,
    replace: bool,
    overwrite: bool,
}

#[derive(Template)]
#[template(path = "teach/package_import.html")]
struct ImportPage {
    visitor: Visitor,
    form: ImportForm,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "teach/package_imported.html")]
struct ImportedPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    warnings: Vec<String>,
    changes: Vec<String>,
}

async fn show_import(instructor: Instructor) -> Reply {
    page(ImportPage { visitor: instructor.visitor, form: ImportForm::default(), error: None })
}

async fn import(instructor: Instructor, app: Data<App>, form: Form<ImportForm>) -> Reply {
    let visitor = instructor.visitor;
    match import_upload(&app, &instructor.user, &form).await {
        Ok(Imported { problem, warnings, changes }) => page(ImportedPage { visitor, problem, warnings, changes }),
        Err(error) => refused(error, |error| ImportPage { visitor, form: form.fields, error }),
    }
}

async fn import_upload(app: &App, user: &User, form: &Form<ImportForm>) -> Result<Imported> {
    let upload = form.posted.file("package").ok_or_else(|| Error::invalid("Choose a .zip or .kpp file."))?;
    // A package's file name gives its slug, so the upload is linked under a harmless form of that name.
    let stem = std::path::Path::new(&upload.file_name).file_stem().unwrap_or_default().to_string_lossy();
    let plain: String = without_copy_number(&stem)
        .chars()
        .take(60)
        .map(|symbol| if symbol.is_alphanumeric() { symbol } else { '-' })
        .collect();
    let folder = temporary::Folder::new()?;
    let path = folder.path().join(format!("{plain}.zip"));
    if tokio::fs::hard_link(upload.file.path(), &path).await.is_err() {
        tokio::fs::copy(upload.file.path(), &path).await?;
    }
    let slug = Some(form.slug.trim().to_owned()).filter(|slug| !slug.is_empty());
    let options = Options {
        slug,
        replace: form.replace,
        only_replace: form.replace,
        overwrite: form.overwrite,
        ..Options::default()
    };
    app.catalog.import(&Policy::import_problem(user)?, &path, options, app.dispatcher.require_judge(), |_| ()).await
}

/// A browser names a second download `sum (1)`.
fn without_copy_number(stem: &str) -> &str {
    match stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, number)) if number.parse::<u8>().is_ok() => name.trim_end(),
        _ => stem,
    }
}

#[derive(Template)]
#[template(path = "teach/package_verify.html")]
struct VerifyPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    verification: Option<Verification>,
    /// Whether it is published as soon as it is verified.
    is_pending: bool,
    error: Option<String>,
}

impl VerifyPage {
    /// Read in this order, a problem that has just been published is not shown as hidden.
    async fn load(editor: &Editor, visitor: Visitor) -> Result<Self> {
        let is_pending = editor.is_being_published();
        let verification = editor.verification();
        Ok(Self { visitor, problem: editor.problem().await?, verification, is_pending, error: None })
    }

    fn progress(&self) -> Option<Progress> {
        match self.verification {
            Some(Verification::Running(progress)) => Some(progress),
            _ => self.is_pending.then_some(Progress { stage: "Publishing", done: 0, total: 0 }),
        }
    }
}

pub(super) async fn refuse_on_verify_tab(editor: &Editor, visitor: Visitor, error: Error) -> Reply {
    let mut tab = VerifyPage::load(editor, visitor).await?;
    tab.verification.take_if(|verification| !matches!(verification, Verification::Finished { .. }));
    refused(error, |error| VerifyPage { is_pending: false, error, ..tab })
}

async fn show_verification(Author { visitor, editor, .. }: Author) -> Reply {
    page(VerifyPage::load(&editor, visitor).await?)
}

async fn start_verifying(Author { visitor, problem, editor }: Author, app: Data<App>) -> Reply {
    match app.dispatcher.require_judge() {
        Ok(judge) => {
            let location = format!("/admin/problems/{}/verify", problem.slug);
            editor.start_verifying(problem, judge);
            Ok(redirect(&location))
        }
        Err(error) => refuse_on_verify_tab(&editor, visitor, error).await,
    }
}

async fn export(app: Data<App>, instructor: Instructor, slug: Path<String>) -> Reply {
    let problem = app.policy.copy_problem(&instructor.user, &slug).await?.problem.to_problem();
    let files = app.db.files().clone();
    let name = format!("{}.zip", problem.slug);
    let folder = temporary::Folder::new()?;
    let path = folder.path().join(&name);
    let file = File::open(spawn_blocking(move || package::write(&problem, &files, &path).map(|()| path)).await??)?;
    download(file, name, "application/zip", folder)
}
