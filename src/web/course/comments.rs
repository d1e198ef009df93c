//! Comments, as part of a submission's page.

use actix_web::web::{Data, Path, post};
use askama::Template;
use serde::Deserialize;

use crate::course::comment::{self, Comment};
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::Policy;
use crate::submission::Summary;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, redirect, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/submissions/{id}/comments", post().to(add))
        .route("/submissions/{id}/comments/{comment}/delete", post().to(delete));
}

#[derive(Template)]
#[template(path = "course/comments.html")]
pub struct Comments {
    visitor: Visitor,
    submission: PublicId,
    comments: Vec<Comment>,
    pub may_write: bool,
}

impl Comments {
    pub async fn load(app: &App, who: &SignedIn, summary: &Summary) -> Result<Self> {
        Ok(Self {
            visitor: who.visitor.clone(),
            submission: summary.id,
            comments: comment::on(&app.db, summary).await?,
            may_write: app.policy.may_comment(&who.user, summary).await?,
        })
    }

    fn may_delete(&self, comment: &Comment) -> bool {
        self.may_write && self.visitor.user().is_some_and(|user| Policy::may_delete_comment(user, comment))
    }
}

#[derive(Deserialize)]
struct CommentForm {
    #[serde(default)]
    text: String,
}

#[derive(Template)]
#[template(path = "course/comment_refused.html")]
struct RefusedPage<'a> {
    visitor: &'a Visitor,
    submission: PublicId,
    draft: &'a str,
    error: Option<String>,
}

async fn add(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<CommentForm>) -> Reply {
    let visitor = &who.visitor;
    let submission = *id;
    match comment::add(&app.db, &app.policy.comment(&who.user, submission).await?, &form.text).await {
        Ok(()) => Ok(redirect(&format!("/submissions/{submission}#comments"))),
        Err(error) => refused(error, |error| RefusedPage { visitor, submission, draft: &form.text, error }),
    }
}

async fn delete(app: Data<App>, who: SignedIn, path: Path<(PublicId, PublicId)>) -> Reply {
    let (submission, id) = *path;
    comment::delete(&app.db, &app.policy.delete_comment(&who.user, submission, id).await?).await?;
    Ok(who.visitor.redirect_with_notice(&format!("/submissions/{submission}"), "The comment is deleted."))
}
