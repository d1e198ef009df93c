//! The practice leaderboard, with the learner's and the admin's switches.

use actix_web::web::{Data, get, post};
use askama::Template;
use serde::Deserialize;

use crate::account::User;
use crate::submission::leaderboard::{self, Leaderboard};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page};
use crate::web::router::Routes;
use crate::web::visitor::{Admin, SignedIn, Visitor};

const PAGE: &str = "/leaderboard";

pub fn routes(router: &mut Routes) {
    router
        .route("/leaderboard", get().to(show))
        .route("/leaderboard/listed", post().to(set_listed))
        .route("/leaderboard/enabled", post().to(set_enabled));
}

#[derive(Template)]
#[template(path = "learn/leaderboard.html")]
struct LeaderboardPage<'a> {
    visitor: &'a Visitor,
    user: &'a User,
    board: Leaderboard,
}

#[derive(Deserialize)]
struct Switch {
    on: bool,
}

async fn show(app: Data<App>, SignedIn { user, visitor }: SignedIn) -> Reply {
    page(LeaderboardPage { visitor: &visitor, user: &user, board: app.policy.leaderboard(&user).await? })
}

async fn set_listed(app: Data<App>, SignedIn { user, visitor }: SignedIn, form: Form<Switch>) -> Reply {
    app.policy.set_listed(&user, form.fields.on).await?;
    let notice = if form.fields.on { "You have joined the leaderboard." } else { "You are off the leaderboard." };
    Ok(visitor.redirect_with_notice(PAGE, notice))
}

async fn set_enabled(app: Data<App>, admin: Admin, form: Form<Switch>) -> Reply {
    leaderboard::set_enabled(&app.db, form.fields.on).await?;
    let notice = if form.fields.on { "The leaderboard is on." } else { "The leaderboard is off." };
    Ok(admin.visitor.redirect_with_notice(PAGE, notice))
}
