//! The pages behind one-time links. Opening one does not use it up, since chat and mail programs open links too.

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::{Credentials, switch_session};
use crate::account::{User, password, reset, session, setup};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "account/setup.html")]
struct SetupPage<'a> {
    visitor: &'a Visitor,
    typed: &'a Setup,
    error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Setup {
    name: String,
    password: String,
    registration_open: bool,
}

#[derive(Template)]
#[template(path = "account/reset.html")]
struct ResetPage<'a> {
    visitor: &'a Visitor,
    owner: User,
    /// A roster or an admin made the account, and it has no password yet.
    is_newcomer: bool,
    error: Option<String>,
}

pub(super) async fn setup_page(app: Data<App>, visitor: Visitor, secret: Path<String>) -> Reply {
    setup::check(app.db.read(), &secret).await?;
    page(SetupPage { visitor: &visitor, typed: &Setup::default(), error: None })
}

pub(super) async fn setup(app: Data<App>, visitor: Visitor, secret: Path<String>, form: Form<Setup>) -> Reply {
    match setup::complete(&app.db, &secret, &form.name, &form.password, form.registration_open).await {
        Ok(admin) => {
            let welcome = visitor.redirect_with_notice("/admin", "You are this site's admin.");
            switch_session(&app, &visitor, &session::start(&app.db, &admin).await?, welcome).await
        }
        Err(error) => refused(error, |error| SetupPage { visitor: &visitor, typed: &form.fields, error }),
    }
}

pub(super) async fn reset_page(app: Data<App>, visitor: Visitor, secret: Path<String>) -> Reply {
    let owner = reset::owner(app.db.read(), &secret).await?;
    let is_newcomer = !password::is_set(&app.db, &owner).await?;
    page(ResetPage { visitor: &visitor, owner, is_newcomer, error: None })
}

pub(super) async fn reset(app: Data<App>, visitor: Visitor, secret: Path<String>, form: Form<Credentials>) -> Reply {
    let owner = reset::owner(app.db.read(), &secret).await?;
    let is_newcomer = !password::is_set(&app.db, &owner).await?;
    match reset::complete(&app.db, &secret, &form.password).await {
        Ok(owner) => {
            let done = if is_newcomer {
                visitor.redirect_with_notice("/classes", &format!("Welcome. Next time, sign in as {}.", owner.name))
            } else {
                visitor.redirect_with_notice(
                    "/problems",
                    "Your new password is set. Your other browsers are signed out, and your API tokens are revoked.",
                )
            };
            switch_session(&app, &visitor, &session::start(&app.db, &owner).await?, done).await
        }
        Err(error) => refused(error, |error| ResetPage { visitor: &visitor, owner, is_newcomer, error }),
    }
}
