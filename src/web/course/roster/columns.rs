//! Asking which column of a roster is which.

use std::collections::BTreeMap;

use actix_web::web::{Data, Path};
use askama::Template;
use strum::VariantArray;

use super::{Fields, PreviewPage, open, read};
use crate::course::ChangeClass;
use crate::course::roster::{Column, Field, Guesses, Layout, Sheet, layouts};
use crate::db::PublicId;
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "course/roster_columns.html")]
pub struct ColumnsPage {
    visitor: Visitor,
    access: Permit<ChangeClass>,
    questions: Vec<String>,
    columns: Vec<Column>,
    chosen: BTreeMap<usize, Field>,
    file: String,
    error: Option<String>,
}

impl ColumnsPage {
    /// Starts from a guess.
    pub fn new(visitor: Visitor, access: Permit<ChangeClass>, sheet: &Sheet, file: String) -> Self {
        let Guesses { questions, suggested, .. } = Guesses::about(sheet);
        let chosen = suggested.by_column();
        Self { visitor, access, questions, columns: sheet.shown_columns(), chosen, file, error: None }
    }

    fn is_chosen(&self, column: &Column, field: &Field) -> bool {
        self.chosen.get(&column.index) == Some(field)
    }
}

/// A form that says nothing of any column comes from the preview, and asks for this page.
pub async fn choose(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Fields>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    let mut fields = form.fields;
    let file = fields.remove("file").unwrap_or_default();
    let sheet = open(&file).await?;
    let answer = |column: &Column| Some((column.index, fields.get(&format!("column.{}", column.index))?));
    let answers: Vec<_> = sheet.shown_columns().iter().filter_map(answer).collect();
    if answers.is_empty() {
        let mut asked = ColumnsPage::new(who.visitor, access, &sheet, file);
        if let Some(in_use) = layouts::settled(&app.db, &who.user, &sheet).await? {
            asked.questions.clear();
            asked.chosen = in_use.by_column();
        }
        return unchanged(page(asked));
    }
    let chosen: BTreeMap<_, _> =
        answers.into_iter().filter_map(|(index, id)| Some((index, id.parse().ok()?))).collect();
    match Layout::chosen(chosen.clone()) {
        Ok(layout) => {
            layouts::remember(&app.db, &who.user, &sheet, &layout).await?;
            PreviewPage::show(&app, who, access, &read(sheet, layout).await?, file).await
        }
        Err(error) => {
            let asked = ColumnsPage::new(who.visitor, access, &sheet, file);
            refused(error, |error| ColumnsPage { chosen, error, ..asked })
        }
    }
}
