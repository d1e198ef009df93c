//! The gradebook as files, and the page that says which of them holds what.

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::course::gradebook::export::{self, Format, MoodleKey};
use crate::course::gradebook::sheet::Sheet;
use crate::course::{Assignment, AssistClass, Member, member};
use crate::db::{PublicId, Time};
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::web::fields::Query;
use crate::web::page::{Reply, link, page};
use crate::web::visitor::{SignedIn, Visitor};
use crate::web::{App, spreadsheet};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Download {
    section: String,
    format: Format,
    assignment: Option<PublicId>,
}

#[derive(Template)]
#[template(path = "course/gradebook_files.html")]
struct FilesPage<'a> {
    visitor: &'a Visitor,
    access: Permit<AssistClass>,
    format: Format,
    section: &'a str,
    learners: usize,
    /// Each with how many learners have a grade at it.
    assignments: Vec<(&'a Assignment, usize)>,
    left_out: Vec<&'a Member>,
}

impl FilesPage<'_> {
    fn platform(&self) -> &'static str {
        if self.format == Format::Moodle { "Moodle" } else { "Canvas" }
    }

    fn download(&self, assignment: Option<PublicId>) -> String {
        let assignment = assignment.map(|id| id.to_string());
        let section = Some(self.section).filter(|section| !section.is_empty());
        let query = [("format", Some(self.format.into())), ("section", section), ("assignment", assignment.as_deref())];
        link(&format!("{}/gradebook.csv", self.access.class.path()), query)
    }
}

async fn sheet(app: &App, access: &Permit<AssistClass>, section: &str) -> Result<Sheet> {
    let learners = member::in_section(access.learners(&app.db).await?, section);
    Sheet::load(&app.db, access, learners).await
}

pub async fn list(app: Data<App>, who: SignedIn, id: Path<PublicId>, choice: Query<Download>) -> Reply {
    let access = app.policy.class::<AssistClass>(&who.user, *id).await?;
    let sheet = sheet(&app, &access, &choice.section).await?;
    let format = if choice.format == Format::Moodle { Format::Moodle } else { Format::Canvas };
    let rows = format.rows(&sheet);
    let now = Time::now();
    let graded = (0..sheet.assignments.len()).map(|column| rows.len() - export::ungraded(&rows, column, now));
    let key = MoodleKey::of_sheet(&sheet);
    let is_left_out = |learner: &&Member| format == Format::Moodle && key.of(learner).is_empty();
    page(FilesPage {
        visitor: &who.visitor,
        access,
        format,
        section: &choice.section,
        learners: rows.len(),
        assignments: sheet.assignments.iter().zip(graded).collect(),
        left_out: sheet.rows.iter().map(|row| &row.learner).filter(is_left_out).collect(),
    })
}

pub async fn download(app: Data<App>, who: SignedIn, id: Path<PublicId>, choice: Query<Download>) -> Reply {
    let access = app.policy.class::<AssistClass>(&who.user, *id).await?;
    let sheet = sheet(&app, &access, &choice.section).await?;
    let rows = spreadsheet::rows(choice.format.table(&sheet, choice.assignment, Time::now())?)?;
    // An importer that does not skip a byte-order mark finds a quote in the middle of the first cell.
    let body = if choice.format == Format::Plain { spreadsheet::for_excel(&rows) } else { rows };
    Ok(spreadsheet::download(choice.format.file_name()).body(body))
}
