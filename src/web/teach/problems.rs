//! The instructor's list of problems, from which they are published, hidden and edited.

mod assets;
mod case;
mod cases;
mod explanations;
mod groups;
mod guide;
mod new;
mod programs;
mod recurrence;
mod settings;
mod sharing;
mod text;

use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::web::{self, Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::catalog::author::SentFile;
use crate::catalog::{Editor, StoredProblem};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::{Form, Posted, Upload};
use crate::web::page::{Reply, page};
use crate::web::paging::{PageNumber, Pager};
use crate::web::router::Routes;
use crate::web::teach::author::Author;
use crate::web::teach::packages;
use crate::web::visitor::{Instructor, Visitor};

const PAGE_SIZE: usize = 50;

pub fn routes(router: &mut Routes) {
    router
        .route("/admin/problems", web::get().to(list))
        .route("/admin/problems/new", web::get().to(new::show))
        .route("/admin/problems/new", web::post().to(new::create))
        .route("/admin/problems/new/recurrence", web::get().to(recurrence::new::show))
        .route("/admin/problems/new/recurrence", web::post().to(recurrence::new::create_or_preview))
        .route("/admin/problems/{slug}/recurrence", web::get().to(recurrence::edit::show))
        .route("/admin/problems/{slug}/recurrence", web::post().to(recurrence::edit::save_or_preview))
        .route("/admin/problems/{slug}", web::get().to(text::show))
        .route("/admin/problems/{slug}", web::post().to(text::save_or_preview))
        .route("/admin/problems/{slug}/copy", web::post().to(copy))
        .route("/admin/problems/{slug}/sharing", web::get().to(sharing::show))
        .route("/admin/problems/{slug}/sharing", web::post().to(sharing::add))
        .route("/admin/problems/{slug}/sharing/remove", web::post().to(sharing::remove))
        .route("/admin/problems/{slug}/explanations", web::get().to(explanations::show))
        .route("/admin/problems/{slug}/hints", web::get().to(guide::show))
        .route("/admin/problems/{slug}/hints", web::post().to(guide::save))
        .route("/admin/problems/{slug}/published", web::post().to(set_published))
        .route("/admin/problems/{slug}/tests", web::get().to(cases::show))
        .route("/admin/problems/{slug}/tests", web::post().to(cases::add))
        .route("/admin/problems/{slug}/tests/edit", web::get().to(case::show))
        .route("/admin/problems/{slug}/tests/edit", web::post().to(case::save))
        .route("/admin/problems/{slug}/tests/download", web::get().to(case::download))
        .route("/admin/problems/{slug}/tests/remove", web::post().to(cases::remove))
        .route("/admin/problems/{slug}/tests/answers", web::post().to(cases::refill))
        .route("/admin/submissions/{id}/promote", web::post().to(cases::promote))
        .route("/admin/problems/{slug}/limits", web::get().to(settings::show))
        .route("/admin/problems/{slug}/limits", web::post().to(settings::save))
        .route("/admin/problems/{slug}/groups", web::get().to(groups::show))
        .route("/admin/problems/{slug}/groups", web::post().to(groups::save))
        .route("/admin/problems/{slug}/programs", web::get().to(programs::show))
        .route("/admin/problems/{slug}/programs", web::post().to(programs::save))
        .route("/admin/problems/{slug}/files", web::get().to(assets::show))
        .route("/admin/problems/{slug}/files", web::post().to(assets::add))
        .route("/admin/problems/{slug}/programs/remove", web::post().to(programs::remove))
        .route("/admin/problems/{slug}/files/remove", web::post().to(assets::remove));
}

#[derive(Template)]
#[template(path = "teach/problems.html")]
struct ListPage {
    visitor: Visitor,
    problems: Vec<Arc<StoredProblem>>,
    to_copy: Vec<Arc<StoredProblem>>,
    owns_none: bool,
    pager: Pager,
}

async fn list(instructor: Instructor, app: Data<App>, asked: Query<PageNumber>) -> Reply {
    let (problems, to_copy) = app.policy.problems_to_author(&instructor.user).await?;
    let owns_none = problems.is_empty();
    // One list, with their own first.
    let own = problems.len();
    let (pager, mut problems) =
        Pager::cut([problems, to_copy].concat(), PAGE_SIZE, asked.page, "/admin/problems".into());
    let to_copy = problems.split_off(own.saturating_sub((pager.number - 1) * PAGE_SIZE).min(problems.len()));
    page(ListPage { visitor: instructor.visitor, problems, to_copy, owns_none, pager })
}

async fn copy(app: Data<App>, instructor: Instructor, slug: Path<String>) -> Reply {
    let copy = app.catalog.copy(&app.policy.copy_problem(&instructor.user, &slug).await?).await?;
    Ok(saved(&instructor.visitor, &copy, "", "This copy is yours. It is hidden until you publish or assign it."))
}

#[derive(Deserialize)]
struct Visibility {
    /// Of the list that the form was on.
    #[serde(default)]
    page: usize,
    published: bool,
}

async fn set_published(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Visibility>) -> Reply {
    let notice = format!("{} is {}.", problem.description.title, visibility(&problem, form.published));
    let list = if form.page > 1 { format!("/admin/problems?page={}", form.page) } else { "/admin/problems".into() };
    let done = visitor.redirect_with_notice(&list, &notice);
    if form.published {
        return publish(&app, &editor, visitor, &problem, done).await;
    }
    editor.hide().await?;
    Ok(done)
}

/// Replies with `done`, or else with the Verify tab, where the work goes on or says what it found.
async fn publish(app: &App, editor: &Editor, visitor: Visitor, problem: &StoredProblem, done: HttpResponse) -> Reply {
    match editor.publish(app.dispatcher.require_judge()).await {
        Ok(true) => Ok(done),
        Ok(false) => Ok(saved(&visitor, problem, "/verify", "The problem is verified first, which is taking a while.")),
        Err(error) => packages::refuse_on_verify_tab(editor, visitor, error).await,
    }
}

fn visibility(problem: &StoredProblem, published: bool) -> &'static str {
    match (published, problem.contest_id) {
        (true, None) => "published",
        (true, Some(_)) => "published from its contest's end",
        (false, None) => "hidden from learners",
        (false, Some(_)) => "hidden from learners outside its contest",
    }
}

#[derive(Deserialize)]
struct Removal {
    name: String,
    /// The fingerprint of what the page showed under that name.
    seen: Option<String>,
}

/// Back to one of a problem's pages, such as `/tests`.
fn saved(visitor: &Visitor, problem: &StoredProblem, part: &str, notice: &str) -> HttpResponse {
    visitor.redirect_with_notice(&format!("/admin/problems/{}{part}", problem.slug), notice)
}

fn sent_files(posted: &Posted) -> Vec<SentFile> {
    posted.files("file").map(sent_file).collect()
}

fn sent_file(upload: &Upload) -> SentFile {
    SentFile { name: upload.file_name.clone(), path: upload.file.path().into() }
}
