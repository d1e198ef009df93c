//! Handing out sign-in links.

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::course::roster::links::{self, SignInLink};
use crate::course::{ChangeClass, OverseeClass};
use crate::db::PublicId;
use crate::policy::permit::Permit;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page};
use crate::web::visitor::{SignedIn, Visitor};
use crate::web::{App, spreadsheet};

#[derive(Template)]
#[template(path = "course/roster_links.html")]
pub struct LinksPage {
    pub visitor: Visitor,
    pub access: Permit<ChangeClass>,
    pub summary: Option<String>,
    pub links: Vec<SignInLink>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    learner: Option<PublicId>,
    /// The tags of the links that worked when the form was shown.
    seen: Option<String>,
    secrets: String,
}

pub async fn renew(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Fields>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    let seen = form.seen.as_deref().map(|tags| tags.split_whitespace().collect());
    let links = links::renew(&app.db, &access, form.learner, seen).await?;
    if links.is_empty() {
        let notice = "These links were made already. They still work, but cannot be shown again.";
        return Ok(who.visitor.redirect_with_notice(&format!("{}/roster", access.class.path()), notice));
    }
    page(LinksPage { visitor: who.visitor, access, summary: None, links })
}

pub async fn download(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Fields>) -> Reply {
    let access = app.policy.class::<OverseeClass>(&who.user, *id).await?;
    let open = links::still_open(&app.db, &access, form.secrets.split_whitespace()).await?;
    let rows = open.into_iter().map(|SignInLink { learner, user_name, link }| {
        let address = format!("{}/reset/{}", who.visitor.base_url, link.secret);
        let until = access.class.local(&link.expires_at);
        [learner.name, learner.email, learner.student_id, learner.section, user_name, address, until]
    });
    let header = spreadsheet::header(&["Name", "Email", "Student ID", "Section", "User name", "Link", "Valid until"])?;
    unchanged(Ok(spreadsheet::download("sign-in-links.csv").body([header, spreadsheet::rows(rows)?].concat())))
}
