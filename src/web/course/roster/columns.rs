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
    /// Starts from the layout in use, or else from a guess.
    pub fn new(
        visitor: Visitor,
        access: Permit<ChangeClass>,
        sheet: &Sheet,
        in_use: Option<Layout>,
        file: String,
    ) -> Self {
        let Guesses { questions, suggested, .. } = sheet.guesses();
        let questions = if in_use.is_some() { Vec::new() } else { questions };
        let layout = in_use.unwrap_or(suggested);
        let columns = sheet.shown_columns();
        let chosen = columns.iter().filter_map(|column| Some((column.index, layout.field(column.index)?))).collect();
        Self { visitor, access, questions, columns, chosen, file, error: None }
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
        let in_use = layouts::settled(&app.db, &who.user, &sheet).await?;
        return unchanged(page(ColumnsPage::new(who.visitor, access, &sheet, in_use, file)));
    }
    let chosen: BTreeMap<_, _> =
        answers.into_iter().filter_map(|(index, id)| Some((index, id.parse().ok()?))).collect();
    match Layout::chosen(chosen.clone()) {
        Ok(layout) => {
            layouts::remember(&app.db, &who.user, &sheet, &layout).await?;
            PreviewPage::show(&app, who, access, &read(sheet, layout).await?, file).await
        }
        Err(error) => {
            let asked = ColumnsPage::new(who.visitor, access, &sheet, None, file);
            refused(error, |error| ColumnsPage { chosen, error, ..asked })
        }
    }
}
