//! Adding, editing and removing a problem's solutions, validators and checker.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::catalog::author::{ListedProgram, NewProgram, Role};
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
}

impl ProgramsPage {
    async fn load(app: &App, visitor: Visitor, slug: &str) -> Result<Self> {
        let problem = app.catalog.find(slug).await?;
        let (shared, files) = (Arc::clone(&problem), app.db.files().clone());
        let programs = tokio::task::spawn_blocking(move || ListedProgram::all(&shared.spec, &files)).await??;
        Ok(Self { visitor, problem, programs, typed: Fields::default(), error: None })
    }
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>, query: Query<Fields>) -> Reply {
    let mut editor = ProgramsPage::load(&app, visitor, &problem.slug).await?;
    if let Some(opened) = editor.programs.iter().find(|each| each.role == query.role && each.name == query.name) {
        let source = opened.source.clone().unwrap_or_default();
        editor.typed = Fields { source, seen: opened.fingerprint.clone(), ..query.into_inner() };
    }
    page(editor)
}

pub async fn save(Author { visitor, problem, catalog }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let program = NewProgram {
        role: form.role,
        name: form.name.clone(),
        source: form.source.clone(),
        files: super::sent_files(&form.posted),
        seen: form.seen.clone(),
    };
    let name = program.saved_name().unwrap_or_default();
    let Err(error) = async { catalog.save_program(&problem, app.desk.require_judge()?, program).await }.await else {
        return Ok(super::saved(&visitor, &problem, "/programs", &format!("{name} compiles, and is saved.")));
    };
    let (editor, mut typed) = (ProgramsPage::load(&app, visitor, &problem.slug).await?, form.fields);
    let rival = editor.programs.iter().find(|each| each.gives_way_to(typed.role, &name));
    if let (Error::Conflict(_), Some(rival)) = (&error, rival) {
        typed.seen.clone_from(&rival.fingerprint);
    }
    refused(error, |message| ProgramsPage { typed, error: Some(message), ..editor })
}

pub async fn remove(Author { visitor, problem, catalog }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let Err(error) = catalog.remove_program(problem.id, form.role, &form.seen).await else {
        return Ok(super::saved(&visitor, &problem, "/programs", "The program is removed."));
    };
    let editor = ProgramsPage::load(&app, visitor, &problem.slug).await?;
    refused(error, |message| ProgramsPage { error: Some(message), ..editor })
}
