//! The jury's pages: making a contest, and its settings.

mod fields;
mod teams;

use std::sync::Arc;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use self::fields::RulesForm;
use crate::catalog::StoredProblem;
use crate::contest::edit::people::{self, Person};
use crate::contest::edit::rules::{EXTENSION_MINUTES, Rules};
use crate::contest::edit::{self, problems};
use crate::contest::{ContestAccess, ContestPhase, ContestProblem, Entry, ManageContest, Scoring};
use crate::course::{Class, stale};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::Policy;
use crate::policy::permit::Permit;
use crate::text::lines;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{Instructor, SignedIn, Visitor};
use crate::web::{App, input};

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
    draft: &'a RulesForm,
    classes: Vec<Class>,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "contest/settings.html")]
struct SettingsPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    draft: RulesForm,
    /// The fingerprints of the stored rules and of the stored title.
    seen: String,
    typed: SmallForms,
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
struct SmallForms {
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
    visitor: Visitor,
    permit: Permit<ManageContest>,
}

impl JurorRequest {
    async fn of(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Result<Self> {
        Ok(Self { permit: app.policy.contest_as_juror(&who.user, *id).await?, app, visitor: who.visitor })
    }

    async fn settings(&self) -> Result<SettingsPage<'_>> {
        let db = &self.app.db;
        let contest = &self.permit.contest;
        let problems = contest.problems(db).await?;
        let (mut on_offer, to_copy) = self.app.policy.problems_to_author(&self.permit.user).await?;
        on_offer.extend(to_copy);
        on_offer.retain(|offer| {
            problems.iter().all(|present| present.id != offer.id && present.original_id != Some(offer.id))
        });
        let (jurors, invited) = people::jurors_and_invited(db, &self.permit).await?;
        let rules = Rules::of(db, contest).await?;
        Ok(SettingsPage {
            visitor: &self.visitor,
            access: &self.permit,
            seen: format!("{} {}", stale::fingerprint(&rules), stale::fingerprint(&contest.title)),
            draft: RulesForm::of(rules),
            typed: SmallForms::default(),
            classes: edit::classes_on_offer(db, &self.permit.user, Some(contest)).await?,
            problems,
            on_offer,
            jurors,
            invited,
            error: None,
        })
    }

    /// Leads back to the settings: with the notice, or with the refusal and what was typed.
    async fn answer(&self, outcome: Result<()>, notice: &str, refill: impl FnOnce(&mut SettingsPage)) -> Reply {
        let Err(error) = outcome else {
            return Ok(self.visitor.redirect_with_notice(&format!("{}/settings", self.permit.contest.path()), notice));
        };
        let mut settings = self.settings().await?;
        refill(&mut settings);
        refused(error, |error| SettingsPage { error, ..settings })
    }
}

async fn new(app: Data<App>, staff: Instructor) -> Reply {
    let classes = edit::classes_on_offer(&app.db, &staff.user, None).await?;
    page(NewPage { visitor: &staff.visitor, draft: &RulesForm::default(), classes, error: None })
}

async fn create(app: Data<App>, staff: Instructor, form: Form<RulesForm>) -> Reply {
    let visitor = &staff.visitor;
    let permit = Policy::teach(&staff.user)?;
    match async { edit::create(&app.db, &permit, form.parse()?).await }.await {
        Ok(made) => Ok(visitor.redirect_with_notice(&made.path(), "The contest is made. Add problems under Settings.")),
        Err(error) => {
            let classes = edit::classes_on_offer(&app.db, &staff.user, None).await?;
            refused(error, |error| NewPage { visitor, draft: &form, classes, error })
        }
    }
}

async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    page(jury.settings().await?)
}

async fn save(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<RulesForm>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let rules = edit::require_upcoming(&jury.permit.contest).and_then(|()| form.parse());
    let outcome = async { edit::update(&jury.app.db, &jury.permit, rules?, form.posted.seen()).await }.await;
    let Err(error) = outcome else { return jury.answer(Ok(()), "Saved.", |_| ()).await };
    let mut shown = jury.settings().await?;
    input::keep_seen(&mut shown.seen, &form.posted, &error);
    refused(error, |error| SettingsPage { draft: form.fields, error, ..shown })
}

async fn rename(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<RulesForm>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = edit::rename(&jury.app.db, &jury.permit, &form.title, form.posted.seen()).await;
    jury.answer(outcome, "Saved.", |page| page.draft.title = form.fields.title).await
}

async fn extend(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<SmallForms>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let minutes = fields::number(&EXTENSION_MINUTES, &form.minutes);
    let outcome = async { edit::extend(&jury.app.db, &jury.permit, minutes?, form.seen_end).await }.await;
    jury.answer(outcome, "The contest is extended.", |page| page.typed = form.fields).await
}

async fn finalize(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = edit::finalize(&jury.app.db, &jury.permit).await;
    jury.answer(outcome, "The standings are final.", |_| ()).await
}

async fn delete(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    match edit::delete(&jury.app.db, &jury.permit).await {
        Ok(()) => Ok(jury.visitor.redirect_with_notice("/contests", "The contest is deleted.")),
        refusal => jury.answer(refusal, "", |_| ()).await,
    }
}

async fn add_problem(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<SmallForms>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let app = &jury.app;
    let added = async {
        let source = match app.policy.copy_problem(&jury.permit.user, form.problem.trim()).await {
            Err(Error::NotFound(_)) => return Err(Error::invalid("Choose a problem from the list.")),
            found => found?,
        };
        problems::add(&app.db, &app.catalog, &jury.permit, &source).await?;
        app.catalog.public_relative(&source.problem).await
    };
    let outcome = added.await;
    let notice = match &outcome {
        Ok(Some(public)) => format!(
            "The problem is added. “{}” gives it away and stays public, with its editorial and hints. They are locked \
             only for those who compete, and only while they do. Until the start, only the jury knows of the link.",
            public.description.title
        ),
        _ => "The problem is added.".into(),
    };
    jury.answer(outcome.map(drop), &notice, |page| page.typed = form.fields).await
}

async fn remove_problem(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<SmallForms>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = problems::remove(&jury.app.db, &jury.permit, &form.problem).await;
    jury.answer(outcome, "The problem is out of the contest. It stays among its owner's problems.", |_| ()).await
}

async fn move_problem_up(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<SmallForms>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = problems::move_up(&jury.app.db, &jury.permit, &form.problem).await;
    jury.answer(outcome, "The order is saved.", |_| ()).await
}

async fn add_juror(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<SmallForms>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = people::add_juror(&jury.app.db, &jury.permit, &form.name).await;
    jury.answer(outcome, "They are on the jury.", |page| page.typed = form.fields).await
}

async fn remove_juror(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Chosen>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    match people::remove_juror(&jury.app.db, &jury.permit, form.user).await {
        Ok(()) if form.user == jury.permit.user.public_id => {
            Ok(jury.visitor.redirect_with_notice("/contests", "You have left the jury."))
        }
        outcome => jury.answer(outcome, "They are off the jury.", |_| ()).await,
    }
}

async fn invite(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<SmallForms>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let names = lines(&form.names).flat_map(|line| line.split([',', ';', '\t'])).map(str::trim);
    let names: Vec<_> = names.filter(|name| !name.is_empty()).take(people::MAX_NAMES_AT_ONCE + 1).collect();
    let outcome = people::invite(&jury.app.db, &jury.permit, &names).await;
    let notice = format!("New invitations: {}.", outcome.as_ref().unwrap_or(&0));
    jury.answer(outcome.map(drop), &notice, |page| page.typed = form.fields).await
}

async fn uninvite(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Chosen>) -> Reply {
    let jury = JurorRequest::of(app, who, id).await?;
    let outcome = people::uninvite(&jury.app.db, &jury.permit, form.user).await;
    jury.answer(outcome, "The invitation is withdrawn.", |_| ()).await
}
