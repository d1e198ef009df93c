//! Registering, signing in and signing out.

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use super::next::Next;
use super::{Credentials, switch_session};
use crate::account::password::{self, Login};
use crate::account::{registration, secret, session};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::visitor::Visitor;

#[derive(Deserialize)]
pub(super) struct ReturnTo {
    #[serde(default)]
    next: Next,
}

#[derive(Template)]
#[template(path = "account/login.html")]
struct LoginPage<'a> {
    visitor: &'a Visitor,
    name: &'a str,
    next: &'a Next,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "account/register.html")]
struct RegisterPage<'a> {
    visitor: &'a Visitor,
    name: &'a str,
    next: &'a Next,
    error: Option<String>,
}

pub(super) async fn login_page(visitor: Visitor, return_to: Query<ReturnTo>) -> Reply {
    if visitor.user().is_some() {
        return Ok(redirect(return_to.next.path()));
    }
    page(LoginPage { visitor: &visitor, name: "", next: &return_to.next, error: None })
}

pub(super) async fn login(app: Data<App>, visitor: Visitor, form: Form<Credentials>) -> Reply {
    let Credentials { name, password, next } = &form.fields;
    let typed = Login { name, password, address: visitor.address };
    match password::sign_in(&app.db, &app.sign_in_throttle, typed).await {
        Ok(secret) => switch_session(&app, &visitor, &secret, redirect(next.path())).await,
        Err(error) => refused(error, |error| LoginPage { visitor: &visitor, name, next, error }),
    }
}

pub(super) async fn register_page(visitor: Visitor, return_to: Query<ReturnTo>) -> Reply {
    if visitor.user().is_some() {
        return Ok(redirect(return_to.next.path()));
    }
    page(RegisterPage { visitor: &visitor, name: "", next: &return_to.next, error: None })
}

pub(super) async fn register(app: Data<App>, visitor: Visitor, form: Form<Credentials>) -> Reply {
    let Credentials { name, password, next } = &form.fields;
    match registration::register(&app.db, &app.sign_in_throttle, visitor.address, name, password).await {
        Ok(user) => {
            let welcome = visitor.redirect_with_notice(next.path(), &format!("Welcome, {}.", user.name));
            switch_session(&app, &visitor, &session::start(&app.db, &user).await?, welcome).await
        }
        Err(error) => refused(error, |error| RegisterPage { visitor: &visitor, name, next, error }),
    }
}

pub(super) async fn logout(app: Data<App>, visitor: Visitor) -> Reply {
    let farewell = visitor.redirect_with_notice("/login", "You are signed out.");
    switch_session(&app, &visitor, &secret::generate(), farewell).await
}
