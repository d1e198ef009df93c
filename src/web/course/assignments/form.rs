//! Setting, editing and deleting an assignment.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::fields::AssignmentForm;
use crate::catalog::{StoredProblem, Track};
use crate::course::{Assignment, ChangeClass, Counting, Feedback, OnAssignment, SuspectLines, edit_assignment, stale};
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::submission::Kind;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{SignedIn, Visitor};
use crate::web::{App, input};

#[derive(Template)]
#[template(path = "course/assignment_new.html")]
struct NewPage {
    visitor: Visitor,
    access: Permit<ChangeClass>,
    problems: Vec<Arc<StoredProblem>>,
    /// Those to start from. A form that comes back refused offers none, since choosing one would lose what was typed.
    tracks: Vec<Track>,
    /// The id of the one that has filled the form in, if any.
    track_id: String,
    draft: AssignmentForm,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "course/assignment_edit.html")]
struct EditPage {
    visitor: Visitor,
    access: Permit<ChangeClass>,
    assignment: Assignment,
    holds_work: bool,
    problems: Vec<Arc<StoredProblem>>,
    draft: AssignmentForm,
    seen: String,
    error: Option<String>,
}

impl EditPage {
    async fn load(me: &SignedIn, app: &App, id: PublicId) -> Result<Self> {
        let OnAssignment { access, assignment } =
            app.policy.assignment::<ChangeClass>(&me.user, id).await?.into_inner();
        let seen = stale::fingerprint(&edit_assignment::shown(&assignment));
        Ok(Self {
            visitor: me.visitor.clone(),
            holds_work: edit_assignment::holds_work(&app.db, &assignment).await?,
            problems: app.policy.assign(&access).await?.into_inner().0,
            draft: AssignmentForm::of(&assignment, &access.class.zone()),
            access,
            assignment,
            seen,
            error: None,
        })
    }
}

#[derive(Deserialize)]
pub struct Start {
    #[serde(default)]
    track: String,
}

pub async fn show_new(me: SignedIn, app: Data<App>, id: Path<PublicId>, start: Query<Start>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&me.user, *id).await?;
    let problems = app.policy.assign(&access).await?.into_inner().0;
    let tracks = app.policy.tracks(Some(&me.user)).await?;
    let mut draft = AssignmentForm::suggested(&access.class.zone());
    let track_id = start.0.track;
    if !track_id.is_empty() {
        draft = draft.setting(&app.policy.track(Some(&me.user), &track_id).await?, &problems);
    }
    page(NewPage { visitor: me.visitor, draft, access, problems, tracks, track_id, error: None })
}

pub async fn create(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<AssignmentForm>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&me.user, *id).await?;
    let problems = app.policy.assign(&access).await?;
    let settings = form.parse(&access.class.zone(), &problems.0);
    let error = match async { edit_assignment::create(&app.db, &access, settings?, &problems).await }.await {
        Ok(assignment) => return Ok(me.visitor.redirect_with_notice(&assignment.path(), "The assignment is set.")),
        Err(error) => error,
    };
    let problems = problems.into_inner().0;
    let track_id = form.posted.value("track").to_owned();
    refused(error, |error| NewPage {
        visitor: me.visitor,
        access,
        problems,
        tracks: Vec::new(),
        track_id,
        draft: form.fields,
        error,
    })
}

pub async fn show_edit(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    page(EditPage::load(&me, &app, *id).await?)
}

pub async fn update(me: SignedIn, app: Data<App>, id: Path<PublicId>, mut form: Form<AssignmentForm>) -> Reply {
    let permit = app.policy.assignment::<ChangeClass>(&me.user, *id).await?;
    let problems = app.policy.assign(&permit).await?;
    form.fields.suspect_lines.get_or_insert(permit.assignment.terms.suspect_lines);
    form.fields.description.get_or_insert_with(|| permit.assignment.description.clone());
    let settings = form.parse(&permit.class.zone(), &problems.0);
    let saving = async { edit_assignment::update(&app.db, &permit, settings?, form.posted.seen(), &problems).await };
    let Err(error) = saving.await else {
        return Ok(me.visitor.redirect_with_notice(&permit.assignment.path(), "The assignment is saved."));
    };
    let mut editor = EditPage::load(&me, &app, *id).await?;
    input::keep_seen(&mut editor.seen, &form.posted, &error);
    refused(error, |error| EditPage { draft: form.fields, error, ..editor })
}

pub async fn delete(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let permit = app.policy.assignment::<ChangeClass>(&me.user, *id).await?;
    edit_assignment::delete(&app.db, &permit).await?;
    Ok(me.visitor.redirect_with_notice(&permit.class.path(), "The assignment is deleted."))
}
