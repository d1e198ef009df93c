//! Choosing which other instructors edit a problem.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::account::{User, manage};
use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::Policy;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::{Instructor, Visitor};

#[derive(Template)]
#[template(path = "teach/problem_sharing.html")]
struct SharingPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    owner: Option<User>,
    shared_with: Vec<User>,
    may_share: bool,
    name: String,
    error: Option<String>,
}

impl SharingPage {
    async fn load(app: &App, visitor: Visitor, problem: Arc<StoredProblem>) -> Result<Self> {
        let owner = manage::with_row_ids(&app.db, problem.owner_id.as_slice()).await?.pop();
        let shared_with = manage::with_row_ids(&app.db, &problem.shared_with).await?;
        let may_share = visitor.user().is_some_and(|user| Policy::may_share(user, &problem));
        Ok(Self { visitor, problem, owner, shared_with, may_share, name: String::new(), error: None })
    }
}

#[derive(Deserialize)]
pub struct Addition {
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
pub struct Removal {
    user: PublicId,
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>) -> Reply {
    page(SharingPage::load(&app, visitor, problem).await?)
}

pub async fn add(owner: Instructor, app: Data<App>, slug: Path<String>, form: Form<Addition>) -> Reply {
    let permit = app.policy.share_problem(&owner.user, &slug).await?;
    let Err(error) = app.catalog.share(&permit, &form.name).await else {
        return Ok(super::saved(&owner.visitor, &permit.0.problem, "/sharing", "The problem is shared."));
    };
    let shown = SharingPage::load(&app, owner.visitor, permit.into_inner().0.problem).await?;
    refused(error, |error| SharingPage { name: form.fields.name, error, ..shown })
}

pub async fn remove(owner: Instructor, app: Data<App>, slug: Path<String>, form: Form<Removal>) -> Reply {
    let permit = app.policy.share_problem(&owner.user, &slug).await?;
    app.catalog.unshare(&permit, form.user).await?;
    Ok(super::saved(&owner.visitor, &permit.0.problem, "/sharing", "They can no longer edit the problem."))
}
