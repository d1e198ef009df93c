//! The jury's list of teams.

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use super::JurorRequest;
use crate::contest::ContestAccess;
use crate::contest::edit::people;
use crate::contest::entering::TeamDetails;
use crate::db::PublicId;
use crate::error::Result;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router.route("/contests/{id}/teams", get().to(list)).route("/contests/{id}/teams", post().to(change));
}

#[derive(Template)]
#[template(path = "contest/teams.html")]
struct TeamsPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    entries: Vec<TeamDetails>,
    error: Option<String>,
}

#[derive(Deserialize)]
struct Decision {
    team: PublicId,
    action: Action,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Disqualify,
    Reinstate,
    Remove,
}

async fn teams(jury: &JurorRequest) -> Result<TeamsPage<'_>> {
    let entries = TeamDetails::all(&jury.app.db, &jury.permit).await?;
    Ok(TeamsPage { visitor: &jury.visitor, access: &jury.permit, entries, error: None })
}

async fn list(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    page(teams(&jury).await?)
}

async fn change(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Decision>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let db = &jury.app.db;
    let permit = &jury.permit;
    let (outcome, done) = match form.action {
        Action::Disqualify => (people::set_disqualified(db, permit, form.team, true).await, "disqualified"),
        Action::Reinstate => (people::set_disqualified(db, permit, form.team, false).await, "reinstated"),
        Action::Remove => (people::remove_team(db, permit, form.team).await, "removed"),
    };
    let Err(error) = outcome else {
        let here = format!("{}/teams", permit.contest.path());
        return Ok(jury.visitor.redirect_with_notice(&here, &format!("The team is {done}.")));
    };
    let listed = teams(&jury).await?;
    refused(error, |error| TeamsPage { error, ..listed })
}
