//! The overview's forms: entering, leaving and a virtual run.

use actix_web::web::{Data, Path, post};

use super::overview::Overview;
use crate::contest::ContestAccess;
use crate::contest::entering::{self, Application};
use crate::db::PublicId;
use crate::error::Result;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, refused};
use crate::web::router::Routes;
use crate::web::visitor::SignedIn;

pub fn routes(router: &mut Routes) {
    router
        .route("/contests/{id}/enter", post().to(enter))
        .route("/contests/{id}/leave", post().to(leave))
        .route("/contests/{id}/virtual", post().to(start_virtual));
}

async fn enter(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Application>) -> Reply {
    let access = app.policy.participate(&who.user, *id).await?;
    let outcome = entering::enter(&app.db, &access, &form).await;
    answer(&app, &who, &access, outcome.map(|()| "You have entered."), form.fields).await
}

async fn leave(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let access = app.policy.participate(&who.user, *id).await?;
    let outcome = entering::leave(&app.db, &access).await;
    answer(&app, &who, &access, outcome.map(|()| "You have left the contest."), Application::default()).await
}

async fn start_virtual(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let access = app.policy.participate(&who.user, *id).await?;
    let outcome = entering::start_virtual(&app.db, &access).await;
    answer(&app, &who, &access, outcome.map(|()| "Your clock has started."), Application::default()).await
}

async fn answer(app: &App, who: &SignedIn, access: &ContestAccess, notice: Result<&str>, typed: Application) -> Reply {
    match notice {
        Ok(notice) => Ok(who.visitor.redirect_with_notice(&access.contest.path(), notice)),
        Err(error) => {
            let overview = Overview::of(app, &who.visitor, access).await?;
            refused(error, |error| Overview { typed, error, ..overview })
        }
    }
}
