//! Importing a roster: its upload, its columns, its preview.

mod columns;
mod links;

use std::collections::HashMap;

use actix_web::web::{self, Data, Path};
use askama::Template;
use tokio::task::spawn_blocking;

use self::columns::ColumnsPage;
use self::links::LinksPage;
use crate::course::roster::links::{Newcomer, newcomers};
use crate::course::roster::{self, Action, Answer, Answers, Entry, Layout, Plan, Question, Roster, Sheet, layouts};
use crate::course::{ChangeClass, ClassAccess, ClassRole, OverseeClass};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::form::{Form, Upload};
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

/// Past this many in all, each question offers only the rows that are alike.
const MOST_CHOICES: usize = 50_000;

pub fn routes(router: &mut Routes) {
    router
        .route("/classes/{id}/roster", web::get().to(show))
        .route("/classes/{id}/roster", web::post().to(upload))
        .route("/classes/{id}/roster/columns", web::post().to(columns::choose))
        .route("/classes/{id}/roster/apply", web::post().to(apply))
        .route("/classes/{id}/roster/links", web::post().to(links::renew))
        .route("/classes/{id}/roster/links.csv", web::post().to(links::download));
}

/// These forms have a field for each column or person, so their names are not known beforehand.
type Fields = HashMap<String, String>;

#[derive(Template)]
#[template(path = "course/roster.html")]
struct RosterPage<'a> {
    visitor: Visitor,
    access: &'a ClassAccess,
    newcomers: Vec<Newcomer>,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "course/roster_preview.html")]
struct PreviewPage {
    visitor: Visitor,
    access: Permit<ChangeClass>,
    plan: Plan,
    answers: Answers,
    /// In hexadecimal. The page carries the file, so that a preview stores nothing.
    file: String,
    error: Option<String>,
}

impl PreviewPage {
    async fn show(app: &App, who: SignedIn, access: Permit<ChangeClass>, roster: &Roster, file: String) -> Reply {
        let plan = roster::preview(&app.db, &access, roster).await?;
        unchanged(page(Self { visitor: who.visitor, access, plan, answers: Answers::default(), file, error: None }))
    }

    /// The rows that look like the person, and the others that could be theirs.
    fn choices(&self, question: &Question) -> (Vec<&Entry>, Vec<&Entry>) {
        let rows = &self.plan.unmatched;
        let found = question.likely.iter().filter_map(|line| rows.binary_search_by_key(line, |row| row.line).ok());
        let likely = found.map(|index| &rows[index]).collect();
        if rows.len() * self.plan.questions.len() > MOST_CHOICES {
            return (likely, Vec::new());
        }
        (likely, rows.iter().filter(|row| !question.likely.contains(&row.line)).collect())
    }

    /// Where that would match someone, or else answer every question.
    fn offers_accepting(&self) -> bool {
        let questions = || self.plan.questions.iter();
        questions().len() > 1
            && (questions().any(|question| question.is_clear) || questions().all(|question| question.likely.is_empty()))
    }

    fn is_chosen(&self, question: &Question, answer: Answer) -> bool {
        self.answers.given.get(&question.person.member.public_id) == Some(&answer)
    }
}

async fn show(app: Data<App>, SignedIn { user, visitor }: SignedIn, id: Path<PublicId>) -> Reply {
    let access = app.policy.class::<OverseeClass>(&user, *id).await?;
    let newcomers = newcomers(app.db.read(), &access).await?;
    page(RosterPage { visitor, access: &access, newcomers, error: None })
}

async fn upload(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Fields>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    let (sheet, file) = match open_upload(form.posted.file("roster")).await {
        Ok(opened) => opened,
        Err(error) => {
            let newcomers = newcomers(app.db.read(), &access).await?;
            return refused(error, |error| RosterPage { visitor: who.visitor, access: &access, newcomers, error });
        }
    };
    match layouts::settled(&app.db, &who.user, &sheet).await? {
        Some(layout) => PreviewPage::show(&app, who, access, &read(sheet, layout).await?, file).await,
        None => unchanged(page(ColumnsPage::new(who.visitor, access, &sheet, file))),
    }
}

async fn open_upload(upload: Option<&Upload>) -> Result<(Sheet, String)> {
    let path = upload.ok_or_else(|| Error::invalid("Choose a CSV or xlsx file."))?.file.path().to_owned();
    let file = spawn_blocking(move || roster::load(&path).map(hex::encode)).await??;
    Ok((open(&file).await?, file))
}

async fn open(file: &str) -> Result<Sheet> {
    let bytes = hex::decode(file).map_err(|_| damaged())?;
    spawn_blocking(move || Sheet::open(&bytes)).await?
}

async fn read(sheet: Sheet, layout: Layout) -> Result<Roster> {
    Ok(spawn_blocking(move || sheet.read(&layout)).await?)
}

fn damaged() -> Error {
    Error::invalid("The form is damaged. Upload the roster again.")
}

fn answers(fields: &Fields) -> Result<Answers> {
    let mut answers = Answers { accepts_likely: fields.contains_key("accept_likely"), ..Answers::default() };
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        let Some(person) = name.strip_prefix("who.") else { continue };
        let person = person.parse().map_err(|_| damaged())?;
        let answer =
            if value == "none" { Answer::NotListed } else { Answer::Line(value.parse().map_err(|_| damaged())?) };
        answers.given.insert(person, answer);
    }
    Ok(answers)
}

async fn apply(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Fields>) -> Reply {
    let SignedIn { user, visitor } = who;
    let access = app.policy.class::<ChangeClass>(&user, *id).await?;
    let mut fields = form.fields;
    let file = fields.remove("file").unwrap_or_default();
    let fingerprint = fields.remove("fingerprint").unwrap_or_default();
    let answers = answers(&fields)?;
    let sheet = open(&file).await?;
    // If the instructor has changed the columns since the preview, the fingerprint tells.
    let layout = layouts::settled(&app.db, &user, &sheet).await?.ok_or_else(damaged)?;
    let roster = read(sheet, layout).await?;
    match roster::apply(&app.db, &access, &roster, &fingerprint, &answers).await {
        Ok(applied) if applied.links.is_empty() => {
            Ok(visitor.redirect_with_notice(&format!("{}/roster", access.class.path()), &applied.summary))
        }
        Ok(applied) => page(LinksPage { visitor, access, summary: Some(applied.summary), links: applied.links }),
        Err(error) => {
            let plan = roster::preview(&app.db, &access, &roster).await?;
            refused(error, |error| PreviewPage { visitor, access, plan, answers, file, error })
        }
    }
}
