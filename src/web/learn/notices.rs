//! What a learner is told when a result of theirs changes.

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::submission::notice::{self, Notice};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect};
use crate::web::visitor::{SignedIn, Visitor};

const PAGE_SIZE: usize = 50;

#[derive(Deserialize)]
pub struct Position {
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "learn/notices.html")]
struct NoticesPage<'a> {
    visitor: &'a Visitor,
    notices: Vec<Notice>,
    /// The `before` that gives the next page, if there is one.
    older: Option<i64>,
}

pub async fn list(app: Data<App>, who: SignedIn, position: Query<Position>) -> Reply {
    let mut notices = app.policy.notices(&who.user, None, position.before, PAGE_SIZE as i64 + 1).await?;
    let older = (notices.len() > PAGE_SIZE).then(|| notices[PAGE_SIZE - 1].id);
    notices.truncate(PAGE_SIZE);
    page(NoticesPage { visitor: &who.visitor, notices, older })
}

#[derive(Deserialize)]
pub struct Read {
    /// The newest that the page showed.
    through: i64,
}

pub async fn mark_read(app: Data<App>, who: SignedIn, form: Form<Read>) -> Reply {
    notice::mark_read(&app.db, &app.policy.permit_marking_notices(&who.user), form.through).await?;
    Ok(redirect("/notices"))
}
