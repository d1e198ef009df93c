//! An assignment's extensions.

use std::collections::BTreeSet;

use actix_web::web::{Data, Path, get, post};
use askama::Template;

use crate::course::extension::{self, Draft, Extension, Holder};
use crate::course::{Assignment, Member, member};
use crate::db::PublicId;
use crate::error::Error;
use crate::policy::{ClassAccess, ClassAction};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/assignments/{id}/extensions", get().to(show))
        .route("/assignments/{id}/extensions", post().to(grant))
        .route("/assignments/{id}/extensions/revoke", post().to(revoke));
}

#[derive(Template)]
#[template(path = "course/extensions.html")]
struct ExtensionsPage<'a> {
    visitor: Visitor,
    access: ClassAccess,
    assignment: Assignment,
    extensions: Vec<Extension<'a>>,
    learners: &'a [Member],
    sections: BTreeSet<String>,
    draft: Draft,
    error: Option<String>,
}

async fn render(
    app: &App,
    visitor: Visitor,
    access: ClassAccess,
    assignment: Assignment,
    refusal: Option<(Draft, Error)>,
) -> Reply {
    let learners = access.class.learners(&app.db).await?;
    let blank = ExtensionsPage {
        extensions: extension::list(&app.db, &assignment, &learners).await?,
        sections: member::sections(&learners),
        learners: &learners,
        visitor,
        access,
        assignment,
        draft: Draft::default(),
        error: None,
    };
    match refusal {
        None => page(blank),
        Some((draft, error)) => refused(error, |message| ExtensionsPage { draft, error: Some(message), ..blank }),
    }
}

async fn show(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let (access, assignment) = app.policy.assignment(&me.user, *id, ClassAction::Assist).await?;
    render(&app, me.visitor, access, assignment, None).await
}

async fn grant(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let (access, assignment) = app.policy.assignment(&me.user, *id, ClassAction::Change).await?;
    let Err(error) = extension::grant(&app.db, &me.user, &access.class, &assignment, &form).await else {
        return Ok(me.visitor.redirect_with_notice(&path(&assignment), "The extension is granted."));
    };
    render(&app, me.visitor, access, assignment, Some((form.fields, error))).await
}

async fn revoke(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let (access, assignment) = app.policy.assignment(&me.user, *id, ClassAction::Change).await?;
    if let Err(error) = extension::revoke(&app.db, &me.user, &access.class, &assignment, &form).await {
        return render(&app, me.visitor, access, assignment, Some((Draft::default(), error))).await;
    }
    Ok(me.visitor.redirect_with_notice(&path(&assignment), "The extension is revoked."))
}

fn path(assignment: &Assignment) -> String {
    format!("{}/extensions", assignment.path())
}
