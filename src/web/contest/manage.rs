//! The jury's pages: making a contest, and its settings.

mod teams;

use std::sync::Arc;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::contest::edit::people::{self, Person};
use crate::contest::edit::{self, Draft, problems};
use crate::contest::{ContestPhase, ContestProblem, Entry, Scoring};
use crate::course::{Class, stale};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::{ContestAccess, may_edit};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{Instructor, SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/contests/new", get().to(new))
        .route("/contests/new", post().to(create))
        .route("/contests/{id}/settings", get().to(show))
        .route("/contests/{id}/settings", post().to(save))
        .route("/contests/{id}/title", post().to(rename))
        .route("/contests/{id}/extend", post().to(extend))
        .route("/contests/{id}/finalize", post().to(finalize))
        .route("/contests/{id}/delete", post().to(delete))
        .route("/contests/{id}/problems", post().to(add_problem))
        .route("/contests/{id}/problems/remove", post().to(remove_problem))
        .route("/contests/{id}/problems/up", post().to(move_problem_up))
        .route("/contests/{id}/jurors", post().to(add_juror))
        .route("/contests/{id}/jurors/remove", post().to(remove_juror))
        .route("/contests/{id}/invitations", post().to(invite))
        .route("/contests/{id}/invitations/remove", post().to(uninvite));
    teams::routes(router);
}

#[derive(Template)]
#[template(path = "contest/new.html")]
struct NewPage<'a> {
    visitor: &'a Visitor,
    draft: &'a Draft,
    classes: Vec<Class>,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "contest/settings.html")]
struct SettingsPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    draft: Draft,
    /// The fingerprints of the stored rules and of the stored title.
    seen: String,
    typed: Typed,
    classes: Vec<Class>,
    problems: Vec<ContestProblem>,
    on_offer: Vec<Arc<StoredProblem>>,
    jurors: Vec<Person>,
    invited: Vec<Person>,
    error: Option<String>,
}

/// The fields of the page's small forms.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Typed {
    problem: String,
    name: String,
    names: String,
    minutes: String,
    seen_end: Option<Time>,
}

#[derive(Deserialize)]
struct Chosen {
    user: PublicId,
}

/// One juror's request about one contest.
struct JurorRequest {
    app: Data<App>,
    who: SignedIn,
    access: ContestAccess,
}

impl JurorRequest {
    async fn of(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Result<Self> {
        Ok(Self { access: app.policy.contest_as_juror(&who.user, *id).await?, app, who })
    }

    async fn settings(&self) -> Result<SettingsPage<'_>> {
        let db = &self.app.db;
        let contest = &self.access.contest;
        let problems = contest.problems(db).await?;
        let (mut on_offer, to_copy) = self.app.policy.problems_to_author(&self.who.user).await?;
        on_offer.extend(to_copy);
        on_offer.retain(|offer| {
            problems.iter().all(|present| present.id != offer.id && present.original_id != Some(offer.id))
        });
        let draft = Draft::of(db, contest).await?;
        Ok(SettingsPage {
            visitor: &self.who.visitor,
            access: &self.access,
            seen: format!("{} {}", stale::fingerprint(&draft), stale::fingerprint(&contest.title)),
            draft,
            typed: Typed::default(),
            classes: edit::classes_on_offer(db, &self.who.user, Some(contest)).await?,
            problems,
            on_offer,
            jurors: people::jurors(db, contest).await?,
            invited: people::invited(db, contest).await?,
            error: None,
        })
    }

    /// Leads back to the settings: with the notice, or with the refusal and what was typed.
    async fn answer(&self, outcome: Result<()>, notice: &str, refill: impl FnOnce(&mut SettingsPage)) -> Reply {
        let Err(error) = outcome else {
            return Ok(self
                .who
                .visitor
                .redirect_with_notice(&format!("{}/settings", self.access.contest.path()), notice));
        };
        let mut settings = self.settings().await?;
        refill(&mut settings);
        refused(error, |message| SettingsPage { error: Some(message), ..settings })
    }
}

async fn new(app: Data<App>, staff: Instructor) -> Reply {
    let classes = edit::classes_on_offer(&app.db, &staff.user, None).await?;
    page(NewPage { visitor: &staff.visitor, draft: &Draft::default(), classes, error: None })
}

async fn create(app: Data<App>, staff: Instructor, form: Form<Draft>) -> Reply {
    let visitor = &staff.visitor;
    match edit::create(&app.db, &staff.user, &form).await {
        Ok(made) => Ok(visitor.redirect_with_notice(&made.path(), "The contest is made. Add problems under Settings.")),
        Err(error) => {
            let classes = edit::classes_on_offer(&app.db, &staff.user, None).await?;
            refused(error, |message| NewPage { visitor, draft: &form, classes, error: Some(message) })
        }
    }
}

async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let settings = jury.settings().await?;
    page(settings)
}

async fn save(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = edit::update(&jury.app.db, &jury.who.user, &jury.access.contest, &form, form.posted.seen()).await;
    jury.answer(outcome, "Saved.", |page| page.draft = form.fields).await
}

async fn rename(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = edit::rename(&jury.app.db, &jury.who.user, &jury.access.contest, &form, form.posted.seen()).await;
    jury.answer(outcome, "Saved.", |page| page.draft.title = form.fields.title).await
}

async fn extend(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Typed>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = edit::extend(&jury.app.db, &jury.who.user, &jury.access.contest, &form.minutes, form.seen_end).await;
    jury.answer(outcome, "The contest is extended.", |page| page.typed = form.fields).await
}

async fn finalize(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = edit::finalize(&jury.app.db, &jury.who.user, &jury.access.contest).await;
    jury.answer(outcome, "The standings are final.", |_| ()).await
}

async fn delete(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    match edit::delete(&jury.app.db, &jury.who.user, &jury.access.contest).await {
        Ok(()) => Ok(jury.who.visitor.redirect_with_notice("/contests", "The contest is deleted.")),
        refusal => jury.answer(refusal, "", |_| ()).await,
    }
}

async fn add_problem(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Typed>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let app = &jury.app;
    let user = &jury.who.user;
    let added = async {
        let problem = match app.policy.problem_to_copy(user, form.problem.trim()).await {
            Err(Error::NotFound(_)) => return Err(Error::invalid("Choose a problem from the list.")),
            found => found?,
        };
        problems::add(&app.db, &app.catalog, user, &jury.access.contest, &problem, may_edit(user, &problem)).await?;
        app.catalog.public_relative(&problem).await
    };
    let outcome = added.await;
    let notice = match &outcome {
        Ok(Some(public)) => format!(
            "The problem is added. “{}” gives it away and stays public, with its editorial and hints. They are locked \
             only for those who compete, and only while they do. Until the start, only the jury knows of the link.",
            public.prose.title
        ),
        _ => "The problem is added.".into(),
    };
    jury.answer(outcome.map(drop), &notice, |page| page.typed = form.fields).await
}

async fn remove_problem(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Typed>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = problems::remove(&jury.app.db, &jury.who.user, &jury.access.contest, &form.problem).await;
    jury.answer(outcome, "The problem is out of the contest. It stays among its owner's problems.", |_| ()).await
}

async fn move_problem_up(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Typed>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = problems::move_up(&jury.app.db, &jury.access.contest, &form.problem).await;
    jury.answer(outcome, "The order is saved.", |_| ()).await
}

async fn add_juror(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Typed>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = people::add_juror(&jury.app.db, &jury.who.user, &jury.access.contest, &form.name).await;
    jury.answer(outcome, "They are on the jury.", |page| page.typed = form.fields).await
}

async fn remove_juror(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Chosen>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    match people::remove_juror(&jury.app.db, &jury.who.user, &jury.access.contest, form.user).await {
        Ok(()) if form.user == jury.who.user.public_id => {
            Ok(jury.who.visitor.redirect_with_notice("/contests", "You have left the jury."))
        }
        outcome => jury.answer(outcome, "They are off the jury.", |_| ()).await,
    }
}

async fn invite(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Typed>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = people::invite(&jury.app.db, &jury.who.user, &jury.access.contest, &form.names).await;
    let notice = format!("New invitations: {}.", outcome.as_ref().unwrap_or(&0));
    jury.answer(outcome.map(drop), &notice, |page| page.typed = form.fields).await
}

async fn uninvite(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Chosen>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = people::uninvite(&jury.app.db, &jury.who.user, &jury.access.contest, form.user).await;
    jury.answer(outcome, "The invitation is withdrawn.", |_| ()).await
}
