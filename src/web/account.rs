//! The pages with which users get, enter and look after their accounts.

mod links;
mod next;
mod resume;
mod settings;
mod sign_in;

use actix_web::HttpResponse;
use actix_web::web::{get, post};
use serde::Deserialize;

use super::App;
use super::page::Reply;
use super::visitor::Visitor;
use crate::account::session;
use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    router
        .route("/login", get().to(sign_in::login_page))
        .route("/login", post().to(sign_in::login))
        .route("/login/resume", post().to(resume::resume))
        .route("/register", get().to(sign_in::register_page))
        .route("/register", post().to(sign_in::register))
        .route("/logout", post().to(sign_in::logout))
        .route("/account", get().to(settings::show))
        .route("/account/password", post().to(settings::change_password))
        .route("/account/tokens", post().to(settings::create_token))
        .route("/account/tokens/{id}/revoke", post().to(settings::revoke_token))
        .route("/setup/{token}", get().to(links::setup_page))
        .route("/setup/{token}", post().to(links::setup))
        .route("/reset/{token}", get().to(links::reset_page))
        .route("/reset/{token}", post().to(links::reset));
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
