//! Adding, editing and removing a problem's solutions, validators and checker.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::catalog::author::{Choice, ListedProgram, NewProgram, Role, Saving};
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "teach/problem_programs.html")]
struct ProgramsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    programs: Vec<ListedProgram>,
    typed: Fields,
    /// What the question in `error` offers besides saving again.
    offer: Option<Choice>,
    /// Whether that question is about files which the form could not keep.
    needs_files: bool,
    /// The fingerprint of the program whose removal that question is about.
    disputed_removal: String,
    error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    role: Role,
    name: String,
    source: String,
    /// The fingerprint of the program that is being edited or removed.
    seen: String,
    choice: Choice,
}

impl ProgramsPage {
    async fn load(app: &App, visitor: Visitor, slug: &str) -> Result<Self> {
        let problem = app.catalog.find(slug).await?;
        let shared = Arc::clone(&problem);
        let files = app.db.files().clone();
        let programs = tokio::task::spawn_blocking(move || ListedProgram::all(&shared.spec, &files)).await?;
        Ok(Self {
            visitor,
            problem,
            programs,
            typed: Fields::default(),
            offer: None,
            needs_files: false,
            disputed_removal: String::new(),
            error: None,
        })
    }

    fn opened(&self) -> Option<&ListedProgram> {
        self.programs.iter().find(|program| program.fingerprint == self.typed.seen)
    }
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>, query: Query<Fields>) -> Reply {
    let mut shown = ProgramsPage::load(&app, visitor, &problem.slug).await?;
    if let Some(opened) = shown.programs.iter().find(|each| each.role == query.role && each.name == query.name) {
        let source = opened.source.clone().unwrap_or_default();
        shown.typed = Fields { source, seen: opened.fingerprint.clone(), ..query.0 };
    }
    page(shown)
}

pub async fn save(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let program = NewProgram {
        role: form.role,
        name: form.name.clone(),
        source: form.source.clone(),
        files: super::sent_files(&form.posted),
        seen: if form.choice == Choice::AddBeside { String::new() } else { form.seen.clone() },
        choice: form.choice,
    };
    let saving = async { editor.save_program(app.dispatcher.require_judge()?, program).await }.await;
    let sent = super::sent_files(&form.posted);
    let mut typed = form.fields;
    let mut offer = None;
    let mut needs_files = false;
    let error = match saving {
        Ok(Saving::Done(notice)) => return Ok(super::saved(&visitor, &problem, "/programs", &notice)),
        Ok(Saving::Unconfirmed { question, seen, offer: offered }) => {
            offer = offered;
            needs_files = !sent.is_empty();
            typed.seen = seen;
            // A browser does not keep a chosen file, and saving again must not send the old source in its place.
            if let Some((name, source)) = tokio::task::spawn_blocking(move || NewProgram::pasted_form(&sent)).await? {
                typed = Fields { name, source, ..typed };
                needs_files = false;
            }
            Error::Conflict(question)
        }
        Err(error) => error,
    };
    let shown = ProgramsPage::load(&app, visitor, &problem.slug).await?;
    refused(error, |error| ProgramsPage { typed, offer, needs_files, error, ..shown })
}

pub async fn remove(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let removal = editor.remove_program(app.dispatcher.require_judge().ok(), form.seen.clone(), form.choice);
    let (error, disputed_removal) = match removal.await {
        Ok(Saving::Done(notice)) => return Ok(super::saved(&visitor, &problem, "/programs", &notice)),
        Ok(Saving::Unconfirmed { question, seen, .. }) => (Error::Conflict(question), seen),
        Err(error) => (error, String::new()),
    };
    let shown = ProgramsPage::load(&app, visitor, &problem.slug).await?;
    refused(error, |error| ProgramsPage { disputed_removal, error, ..shown })
}
