//! Filling in a dealt row's table.

mod sheet;

use actix_web::web::{Data, Path};

pub use self::sheet::Sheet;
use super::form_values::FormValues;
use super::submit::send;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::error::{Error, Result};
use crate::problem::typed::whole_number;
use crate::submission::{Attempt, Kind, question};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::Reply;
use crate::web::visitor::SignedIn;

pub async fn submit(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let attempt = read_table(&app, &who.user, &problem, &form).await;
    send(&app, &who, &problem, Kind::Table, attempt, form.fields).await
}

/// The dealt row is read here only to name an unreadable cell.
async fn read_table(app: &App, user: &User, problem: &StoredProblem, typed: &FormValues) -> Result<Attempt> {
    let question = typed.question()?;
    let read = |(index, text): (usize, &String)| read_cell(text).map_err(|fault| (index, fault));
    let (index, fault) = match typed.cells.iter().enumerate().map(read).collect() {
        Ok(cells) => return Ok(Attempt::Table { question, cells }),
        Err(unreadable) => unreadable,
    };
    let (_, row) = question::find(&app.db, user.id, problem.id, Kind::Table, question, None).await?;
    let place = problem.spec.tables()?.cells(&row).get(index).map(|(part, _)| format!(", for {part:?},"));
    Err(Error::invalid(format!("Cell {}{} {fault}.", index + 1, place.unwrap_or_default())))
}

/// The error ends a sentence that begins with the cell's name.
fn read_cell(text: &str) -> Result<i64, &'static str> {
    match whole_number(text) {
        Ok(number) => number.ok_or("may have at most 18 digits"),
        _ if text.trim().is_empty() => Err("is empty"),
        _ => Err("must be one whole number, such as 3 or -3"),
    }
}
