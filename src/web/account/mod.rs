//! The pages with which users get, enter and look after their accounts.

mod links;
mod next;
mod settings;
mod sign_in;

use actix_web::HttpResponse;
use actix_web::web::{ServiceConfig, get, post, resource};
use serde::Deserialize;

use super::App;
use super::page::Reply;
use super::visitor::Visitor;
use crate::account::session;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(resource("/login").get(sign_in::login_page).post(sign_in::login))
        .service(resource("/register").get(sign_in::register_page).post(sign_in::register))
        .route("/logout", post().to(sign_in::logout))
        .route("/account", get().to(settings::show))
        .route("/account/password", post().to(settings::change_password))
        .route("/account/tokens", post().to(settings::create_token))
        .route("/account/tokens/{id}/revoke", post().to(settings::revoke_token))
        .service(resource("/setup/{token}").get(links::setup_page).post(links::setup))
        .service(resource("/reset/{token}").get(links::reset_page).post(links::reset));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Credentials {
    name: String,
    password: String,
    next: next::Next,
}

/// Gives the browser a new secret and ends its old session, so that a cookie known beforehand is worth nothing.
async fn switch_session(app: &App, visitor: &Visitor, secret: &str, mut response: HttpResponse) -> Reply {
    if visitor.user().is_some() {
        session::end(&app.db, &visitor.session_secret).await?;
    }
    visitor.set_session(&mut response, secret);
    Ok(response)
}
