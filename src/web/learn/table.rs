//! Filling in a dealt row's table.

mod sheet;
mod working;

use actix_web::web::{Data, Path, post};
use serde::Deserialize;

pub use self::sheet::Sheet;
pub use self::working::Working;
use super::problem::{FormValues, ProblemPage};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::game::reader::read_outcome;
use crate::game::table::spans;
use crate::game::{Ask, Outcome};
use crate::submission::{Attempt, Kind, SubmitTo, question};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, redirect};
use crate::web::router::Routes;
use crate::web::visitor::SignedIn;

pub fn routes(router: &mut Routes) {
    router.route("/problems/{slug}/table", post().to(submit));
}

#[derive(Deserialize)]
struct TableForm {
    question: PublicId,
    assignment: Option<SubmitTo>,
}

async fn submit(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<TableForm>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let cells: Vec<String> = form.posted.values("cell").map(str::to_owned).collect();
    let error = match hand_in(&app, &who.user, &problem, &form.fields, &cells).await {
        Ok(id) => return Ok(redirect(&format!("/submissions/{id}"))),
        Err(error) => error,
    };
    // After a double click or from a second tab, the learner wants to see the table that counted.
    if let Some(id) = question::answer(&app.db, who.user.id, form.question).await? {
        let notice = "You had filled in this table already. This is your first attempt, which is the one that counts.";
        return Ok(who.visitor.redirect_with_notice(&format!("/submissions/{id}"), notice));
    }
    let typed =
        FormValues { cells, question: Some(form.question), assignment: form.assignment, ..FormValues::default() };
    ProblemPage::refusing(&app, &who.visitor, &problem, Kind::Table, typed, error).await
}

async fn hand_in(
    app: &App,
    user: &User,
    problem: &StoredProblem,
    form: &TableForm,
    typed: &[String],
) -> Result<PublicId> {
    let (_, row) = question::find(&app.db, user.id, problem.id, Kind::Table, form.question, None).await?;
    let spans = spans(&problem.task()?.rules, row.len());
    let read = |(index, text): (usize, &String)| {
        read_cell(text).map_err(|fault| {
            let place = spans.get(index).map(|span| format!(", for {:?},", &row[span.clone()]));
            Error::invalid(format!("Cell {}{} {fault}.", index + 1, place.unwrap_or_default()))
        })
    };
    let cells = typed.iter().enumerate().map(read).collect::<Result<_>>()?;
    app.policy.submit(user, problem, Attempt::Table { question: form.question, cells }, form.assignment).await
}

/// The error ends a sentence that begins with the cell's name.
fn read_cell(text: &str) -> Result<i64, &'static str> {
    match read_outcome(Ask::Margin, text) {
        Ok(Outcome::Margin(margin)) => i64::try_from(margin).map_err(|_| "may have at most 18 digits"),
        _ if text.trim().is_empty() => Err("is empty"),
        _ => Err("must be one whole number, such as 3 or -3"),
    }
}
