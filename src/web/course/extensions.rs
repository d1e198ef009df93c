//! An assignment's extensions.

use std::collections::BTreeSet;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::course::extension::{self, EXTRA_MINUTES, Extension, Holder, Recipient};
use crate::course::schedule::MoreTime;
use crate::course::{Assignment, AssistClass, ChangeClass, Member, OnAssignment, member};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::web::form::Form;
use crate::web::page::{Reply, page_or_refusal};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};
use crate::web::{App, input};

pub fn routes(router: &mut Routes) {
    router
        .route("/assignments/{id}/extensions", get().to(show))
        .route("/assignments/{id}/extensions", post().to(grant))
        .route("/assignments/{id}/extensions/revoke", post().to(revoke));
}

/// Revoking needs only `learner` or `section`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ExtensionForm {
    learner: String,
    section: String,
    due_at: String,
    closes_at: String,
    extra_minutes: String,
}

impl ExtensionForm {
    fn recipient(&self) -> Result<Recipient<'_>> {
        match (self.learner.trim(), self.section.trim()) {
            ("", "") => Err(Error::invalid("Name a learner or choose a section.")),
            ("", section) => Ok(Recipient::Section(section)),
            (learner, "") => Ok(Recipient::Learner(learner)),
            _ => Err(Error::invalid("An extension is for one learner or for one section, not both.")),
        }
    }

    fn more_time(&self, zone: &TimeZone) -> Result<MoreTime> {
        Ok(MoreTime {
            due_at: input::deadline("due time", &self.due_at, zone)?,
            closes_at: input::deadline("cut-off", &self.closes_at, zone)?,
            extra_minutes: input::count(&EXTRA_MINUTES, &self.extra_minutes)?.unwrap_or_default(),
        })
    }
}

#[derive(Template)]
#[template(path = "course/extensions.html")]
struct ExtensionsPage<'a> {
    visitor: Visitor,
    access: Permit<AssistClass>,
    assignment: Assignment,
    extensions: Vec<Extension<'a>>,
    learners: &'a [Member],
    sections: BTreeSet<String>,
    draft: ExtensionForm,
    error: Option<String>,
}

async fn render(app: &App, me: SignedIn, id: PublicId, draft: ExtensionForm, refusal: Option<Error>) -> Reply {
    let permit = app.policy.assignment::<AssistClass>(&me.user, id).await?;
    let learners = &permit.learners(&app.db).await?;
    let extensions = extension::list(&app.db, &permit, learners).await?;
    let OnAssignment { access, assignment } = permit.into_inner();
    let sections = member::sections(learners);
    let visitor = me.visitor;
    let form = |error| ExtensionsPage { visitor, access, assignment, extensions, learners, sections, draft, error };
    page_or_refusal(refusal, form)
}

async fn show(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    render(&app, me, *id, ExtensionForm::default(), None).await
}

async fn grant(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<ExtensionForm>) -> Reply {
    let permit = app.policy.assignment::<ChangeClass>(&me.user, *id).await?;
    let more = form.more_time(&permit.class.zone());
    match async { extension::grant(&app.db, &permit, form.recipient()?, more?, form.posted.seen()).await }.await {
        Ok(()) => Ok(me.visitor.redirect_with_notice(&path(&permit.assignment), "The extension is granted.")),
        Err(error) => render(&app, me, *id, form.fields, Some(error)).await,
    }
}

async fn revoke(me: SignedIn, app: Data<App>, id: Path<PublicId>, form: Form<ExtensionForm>) -> Reply {
    let permit = app.policy.assignment::<ChangeClass>(&me.user, *id).await?;
    match async { extension::revoke(&app.db, &permit, form.recipient()?, form.posted.seen()).await }.await {
        Ok(()) => Ok(me.visitor.redirect_with_notice(&path(&permit.assignment), "The extension is revoked.")),
        Err(error) => render(&app, me, *id, ExtensionForm::default(), Some(error)).await,
    }
}

fn path(assignment: &Assignment) -> String {
    format!("{}/extensions", assignment.path())
}
