//! Adding, editing and removing a problem's solutions, validators and checker.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

use crate::catalog::author::{Choice, ListedProgram, NewProgram, Role, Unconfirmed};
use crate::catalog::{Editor, StoredProblem};
use crate::error::{Error, Result};
use crate::problem::MistakeText;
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
    typed: NewProgram,
    /// What `error` asks about saving `typed`.
    unconfirmed: Option<Unconfirmed>,
    /// The fingerprint of the program whose removal `error` asks about.
    disputed_removal: String,
    error: Option<String>,
}

impl ProgramsPage {
    async fn load(editor: &Editor, visitor: Visitor) -> Result<Self> {
        let (problem, programs) = editor.inspect(|problem, files| Ok(ListedProgram::all(&problem.spec, files))).await?;
        let typed = NewProgram { role: Role::offered(&problem.spec)[0], ..NewProgram::default() };
        Ok(Self { visitor, problem, programs, typed, unconfirmed: None, disputed_removal: String::new(), error: None })
    }

    /// A package may have brought a program in a role that is not on offer.
    fn roles(&self) -> Vec<Role> {
        let offered = Role::offered(&self.problem.spec);
        offered.iter().copied().chain(Some(self.typed.role).filter(|role| !offered.contains(role))).collect()
    }

    fn opened(&self) -> Option<&ListedProgram> {
        self.programs.iter().find(|program| program.fingerprint == self.typed.seen)
    }
}

pub async fn show(Author { visitor, editor, .. }: Author, query: Query<NewProgram>) -> Reply {
    let mut shown = ProgramsPage::load(&editor, visitor).await?;
    if let Some(opened) = shown.programs.iter().find(|each| each.role == query.role && each.name == query.name) {
        let source = opened.source.clone().unwrap_or_default();
        let MistakeText { name: mistake_name, explanation: mistake_explanation } =
            opened.mistake.clone().unwrap_or_default();
        let seen = opened.fingerprint.clone();
        shown.typed = NewProgram { source, mistake_name, mistake_explanation, seen, ..query.0 };
    }
    page(shown)
}

pub async fn save(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<NewProgram>) -> Reply {
    let mut typed = NewProgram { files: super::sent_files(&form.posted), ..form.fields };
    let seen = if typed.choice == Choice::AddBeside { String::new() } else { typed.seen.clone() };
    let program = NewProgram { seen, ..typed.clone() };
    let saving = async { editor.save_program(app.dispatcher.require_judge()?, program).await };
    let (error, unconfirmed) = match saving.await {
        Ok(Ok(notice)) => return Ok(super::saved(&visitor, &problem, "/programs", &notice)),
        Ok(Err(unconfirmed)) => {
            typed.seen.clone_from(&unconfirmed.seen);
            // A browser does not keep a chosen file, and saving again must not send the old source in its place.
            typed = tokio::task::spawn_blocking(move || typed.pasted().unwrap_or(typed)).await?;
            (Error::Conflict(unconfirmed.question.clone()), Some(unconfirmed))
        }
        Err(error) => (error, None),
    };
    let shown = ProgramsPage::load(&editor, visitor).await?;
    refused(error, |error| ProgramsPage { typed, unconfirmed, error, ..shown })
}

pub async fn remove(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<NewProgram>) -> Reply {
    let removal = editor.remove_program(app.dispatcher.require_judge().ok(), form.seen.clone(), form.choice);
    let (error, disputed_removal) = match removal.await {
        Ok(Ok(notice)) => return Ok(super::saved(&visitor, &problem, "/programs", &notice)),
        Ok(Err(Unconfirmed { question, seen, .. })) => (Error::Conflict(question), seen),
        Err(error) => (error, String::new()),
    };
    let shown = ProgramsPage::load(&editor, visitor).await?;
    refused(error, |error| ProgramsPage { disputed_removal, error, ..shown })
}
