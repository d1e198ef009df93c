//! A user's own page: their password and their API tokens.

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::switch_session;
use crate::account::User;
use crate::account::password::{self, Login};
use crate::account::token::{self, Token};
use crate::db::PublicId;
use crate::error::Result;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "account/settings.html")]
struct SettingsPage<'a> {
    visitor: &'a Visitor,
    owner: &'a User,
    tokens: Vec<Token>,
    label: &'a str,
    password_error: Option<String>,
    token_error: Option<String>,
}

impl<'a> SettingsPage<'a> {
    async fn load(app: &App, asker: &'a SignedIn) -> Result<Self> {
        Ok(Self {
            visitor: &asker.visitor,
            owner: &asker.user,
            tokens: token::list(&app.db, &asker.user).await?,
            label: "",
            password_error: None,
            token_error: None,
        })
    }
}

#[derive(Template)]
#[template(path = "account/token.html")]
struct NewTokenPage<'a> {
    visitor: &'a Visitor,
    token: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PasswordChange {
    current_password: String,
    new_password: String,
}

#[derive(Deserialize)]
pub(super) struct NewToken {
    #[serde(default)]
    label: String,
}

pub(super) async fn show(app: Data<App>, asker: SignedIn) -> Reply {
    page(SettingsPage::load(&app, &asker).await?)
}

pub(super) async fn change_password(app: Data<App>, asker: SignedIn, form: Form<PasswordChange>) -> Reply {
    let current = Login { name: &asker.user.name, password: &form.current_password, address: asker.visitor.address };
    match password::change(&app.db, &app.sign_in_throttle, current, &form.new_password).await {
        Ok(secret) => {
            let notice =
                "Your password is changed. Your other browsers are signed out, and your API tokens are revoked.";
            switch_session(&app, &asker.visitor, &secret, asker.visitor.redirect_with_notice("/account", notice)).await
        }
        Err(error) => {
            let settings = SettingsPage::load(&app, &asker).await?;
            refused(error, |error| SettingsPage { password_error: error, ..settings })
        }
    }
}

/// Replies with the page itself: a redirect would have to carry the token in a URL or a cookie.
pub(super) async fn create_token(app: Data<App>, asker: SignedIn, form: Form<NewToken>) -> Reply {
    match token::create(&app.db, &asker.user, &form.label).await {
        Ok(token) => page(NewTokenPage { visitor: &asker.visitor, token }),
        Err(error) => {
            let settings = SettingsPage::load(&app, &asker).await?;
            refused(error, |error| SettingsPage { token_error: error, label: &form.label, ..settings })
        }
    }
}

pub(super) async fn revoke_token(app: Data<App>, asker: SignedIn, id: Path<PublicId>) -> Reply {
    token::revoke(&app.db, &asker.user, *id).await?;
    Ok(asker.visitor.redirect_with_notice("/account", "The token is revoked."))
}
