//! Setting, editing and deleting an assignment.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::StoredProblem;
use crate::course::edit_assignment::{self, Draft};
use crate::course::{Assignment, Counting, Feedback};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::{ClassAccess, ClassAction};
use crate::submission::Kind;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "course/assignment_new.html")]
struct NewPage {
    visitor: Visitor,
    access: ClassAccess,
    problems: Vec<Arc<StoredProblem>>,
    draft: Draft,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "course/assignment_edit.html")]
struct EditPage {
    visitor: Visitor,
    access: ClassAccess,
    assignment: Assignment,
    holds_work: bool,
    problems: Vec<Arc<StoredProblem>>,
    draft: Draft,
    error: Option<String>,
}

impl EditPage {
    async fn load(me: &SignedIn, app: &App, id: PublicId) -> Result<Self> {
        let (access, assignment) = app.policy.assignment(&me.user, id, ClassAction::Change).await?;
        Ok(Self {
            visitor: me.visitor.clone(),
            holds_work: edit_assignment::holds_work(&app.db, &assignment).await?,
            problems: app.policy.assignable_problems(&me.user, access.class.id).await?,
            draft: Draft::of(&assignment, &access.class.zone()),
            access,
            assignment,
            error: None,
        })
    }
}

pub async fn show_new(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let access = app.policy.class(&me.user, *id, ClassAction::Change).await?;
    let problems = app.policy.assignable_problems(&me.user, access.class.id).await?;
    page(NewPage { visitor: me.visitor, draft: Draft::suggested(&access.class.zone()), access, problems, error: None })
}

pub async fn create(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let access = app.policy.class(&me.user, *id, ClassAction::Change).await?;
    let problems = app.policy.assignable_problems(&me.user, access.class.id).await?;
    match edit_assignment::create(&app.db, &me.user, &access.class, &form, &problems).await {
        Ok(assignment) => Ok(me.visitor.redirect_with_notice(&assignment.path(), "The assignment is set.")),
        Err(error) => refused(error, |message| NewPage {
            visitor: me.visitor,
            access,
            problems,
            draft: form.fields,
            error: Some(message),
        }),
    }
}

pub async fn show_edit(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    page(EditPage::load(&me, &app, *id).await?)
}

pub async fn update(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let editor = EditPage::load(&me, &app, *id).await?;
    let class = &editor.access.class;
    let assignment = &editor.assignment;
    let Err(error) = edit_assignment::update(&app.db, &me.user, class, assignment.id, &form, &editor.problems).await
    else {
        return Ok(me.visitor.redirect_with_notice(&assignment.path(), "The assignment is saved."));
    };
    let mut draft = form.fields;
    if matches!(error, Error::Conflict(_)) {
        draft.seen.clone_from(&editor.draft.seen);
    }
    refused(error, |message| EditPage { draft, error: Some(message), ..editor })
}

pub async fn delete(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let (access, assignment) = app.policy.assignment(&me.user, *id, ClassAction::Change).await?;
    edit_assignment::delete(&app.db, &me.user, &access.class, &assignment).await?;
    Ok(me.visitor.redirect_with_notice(&access.class.path(), "The assignment is deleted."))
}
