//! The practice leaderboard, with the learner's and the admin's switches.

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::account::User;
use crate::policy::Policy;
use crate::submission::leaderboard::{self, Leaderboard};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page};
use crate::web::visitor::{Admin, SignedIn, Visitor};

const PAGE: &str = "/leaderboard";

#[derive(Template)]
#[template(path = "learn/leaderboard.html")]
struct LeaderboardPage<'a> {
    visitor: &'a Visitor,
    user: &'a User,
    board: Leaderboard,
}

#[derive(Deserialize)]
pub struct Switch {
    on: bool,
}

pub async fn show(app: Data<App>, SignedIn { user, visitor }: SignedIn) -> Reply {
    let board = leaderboard::read(&app.db, &app.policy.permit_leaderboard(&user).await?).await?;
    page(LeaderboardPage { visitor: &visitor, user: &user, board })
}

pub async fn set_listed(app: Data<App>, SignedIn { user, visitor }: SignedIn, form: Form<Switch>) -> Reply {
    leaderboard::set_listed(&app.db, &app.policy.permit_leaderboard(&user).await?, form.fields.on).await?;
    let notice = if form.fields.on { "You have joined the leaderboard." } else { "You are off the leaderboard." };
    Ok(visitor.redirect_with_notice(PAGE, notice))
}

pub async fn set_enabled(app: Data<App>, admin: Admin, form: Form<Switch>) -> Reply {
    leaderboard::set_enabled(&app.db, &Policy::administer(&admin.user)?, form.fields.on).await?;
    let notice = if form.fields.on { "The leaderboard is on." } else { "The leaderboard is off." };
    Ok(admin.visitor.redirect_with_notice(PAGE, notice))
}
