//! Importing a package, verifying a problem, and exporting one.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::body::SizedStream;
use actix_web::http::header::ContentDisposition;
use actix_web::web::{self, Bytes, Data, Path, ServiceConfig};
use askama::Template;
use futures_util::stream;
use serde::Deserialize;
use tempfile::TempDir;
use tokio::task::spawn_blocking;

use crate::catalog::StoredProblem;
use crate::catalog::import::{Imported, Options};
use crate::catalog::verify::{Level, Verification};
use crate::error::{Error, Result};
use crate::problem::package;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::visitor::{Instructor, Visitor};

const CHUNK_BYTES: u64 = 1 << 18;

pub fn routes(config: &mut ServiceConfig) {
    config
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
}

async fn show_import(instructor: Instructor) -> Reply {
    page(ImportPage { visitor: instructor.visitor, form: ImportForm::default(), error: None })
}

async fn import(instructor: Instructor, app: Data<App>, form: Form<ImportForm>) -> Reply {
    let visitor = instructor.visitor;
    match import_upload(&app, &form).await {
        Ok(Imported { problem, warnings }) => page(ImportedPage { visitor, problem, warnings }),
        Err(error) => refused(error, |message| ImportPage { visitor, form: form.fields, error: Some(message) }),
    }
}

async fn import_upload(app: &App, form: &Form<ImportForm>) -> Result<Imported> {
    let upload = form.posted.file("package").ok_or_else(|| Error::invalid("Choose a .zip or .kpp file."))?;
    // A package's file name gives its slug, so the upload is linked under a harmless form of that name.
    let stem = std::path::Path::new(&upload.file_name).file_stem().unwrap_or_default().to_string_lossy();
    let plain: String =
        stem.chars().take(60).map(|symbol| if symbol.is_alphanumeric() { symbol } else { '-' }).collect();
    let folder = TempDir::new()?;
    let path = folder.path().join(format!("{plain}.zip"));
    if tokio::fs::hard_link(upload.file.path(), &path).await.is_err() {
        tokio::fs::copy(upload.file.path(), &path).await?;
    }
    let slug = Some(form.slug.trim().to_owned()).filter(|slug| !slug.is_empty());
    let options = Options { slug, replace: form.replace, publish: false };
    app.catalog.import(&path, options, app.desk.require_judge().ok(), |_| ()).await
}

#[derive(Template)]
#[template(path = "teach/package_verify.html")]
struct VerifyPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    verification: Option<Verification>,
    error: Option<String>,
}

async fn show_verification(instructor: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    let problem = app.catalog.find(&slug).await?;
    let verification = app.catalog.verification(problem.id);
    page(VerifyPage { visitor: instructor.visitor, problem, verification, error: None })
}

async fn start_verifying(instructor: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    let (visitor, problem) = (instructor.visitor, app.catalog.find(&slug).await?);
    match app.desk.require_judge() {
        Ok(judge) => {
            app.catalog.start_verifying(problem, judge);
            Ok(redirect(&format!("/admin/problems/{slug}/verify")))
        }
        Err(error) => {
            refused(error, |message| VerifyPage { visitor, problem, verification: None, error: Some(message) })
        }
    }
}

async fn export(_: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    let (problem, files) = (app.catalog.find(&slug).await?.to_problem(), app.db.files().clone());
    let (name, folder) = (format!("{}.zip", problem.slug), TempDir::new()?);
    let path = folder.path().join(&name);
    let file = File::open(spawn_blocking(move || package::write(&problem, &files, &path).map(|()| path)).await??)?;
    let length = file.metadata()?.len();
    // The folder goes with the stream, and is deleted after it.
    let chunks = stream::try_unfold((file, folder), async |(file, folder)| {
        spawn_blocking(move || {
            let mut chunk = Vec::new();
            (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
            io::Result::Ok((!chunk.is_empty()).then(|| (Bytes::from(chunk), (file, folder))))
        })
        .await?
    });
    Ok(HttpResponse::Ok()
        .content_type("application/zip")
        .insert_header(ContentDisposition::attachment(name))
        .body(SizedStream::new(length, chunks)))
}
