//! Joining a class, and opening or closing it to newcomers.

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::course::ChangeClass;
use crate::course::edit_class::joining::{self, Invitation};
use crate::db::PublicId;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

const WELCOME: &str = "You are in the class.";

pub fn routes(router: &mut Routes) {
    router
        .route("/join", get().to(show))
        .route("/join", post().to(join))
        .route("/classes/{id}/invitation", post().to(answer))
        .route("/classes/{id}/joining", post().to(set_open));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    code: String,
    full_name: String,
}

#[derive(Deserialize)]
struct Answer {
    accept: bool,
}

#[derive(Deserialize)]
struct Opening {
    open: bool,
}

#[derive(Template)]
#[template(path = "course/join.html")]
struct JoinPage<'a> {
    visitor: &'a Visitor,
    typed: &'a Request,
    found: Option<Invitation>,
    error: Option<String>,
}

/// A link only shows the class. Joining takes a press, since it gives the instructors a hold on the account.
async fn show(app: Data<App>, who: SignedIn, typed: Query<Request>) -> Reply {
    let form = |found, error| JoinPage { visitor: &who.visitor, typed: &typed, found, error };
    if typed.code.is_empty() {
        return page(form(None, None));
    }
    let class = match joining::look_up(&app.db, &who.user, &typed.code).await {
        Ok(class) => class,
        Err(error) => return refused(error, |error| form(None, error)),
    };
    if class.member(&app.db, who.user.public_id).await?.is_some_and(|member| member.accepted) {
        return Ok(redirect(&class.path()));
    }
    page(form(Some(Invitation::to(&app.db, class).await?), None))
}

async fn join(app: Data<App>, who: SignedIn, typed: Form<Request>) -> Reply {
    let visitor = &who.visitor;
    match joining::join(&app.db, &who.user, &typed.code, &typed.full_name).await {
        Ok(class) => Ok(visitor.redirect_with_notice(&class.path(), WELCOME)),
        Err(error) => refused(error, |error| JoinPage { visitor, typed: &typed, found: None, error }),
    }
}

async fn answer(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Answer>) -> Reply {
    let class = joining::answer_invitation(&app.db, &who.user, *id, form.accept).await?;
    if form.accept {
        return Ok(who.visitor.redirect_with_notice(&class.path(), WELCOME));
    }
    Ok(who.visitor.redirect_with_notice("/classes", "You have declined the invitation."))
}

async fn set_open(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Opening>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    joining::set_open(&app.db, &access, form.open).await?;
    let notice = if form.open { "There is a new code. No earlier one works." } else { "Joining is closed." };
    Ok(who.visitor.redirect_with_notice(&format!("{}/people", access.class.path()), notice))
}
