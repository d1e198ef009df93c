//! The page on which teams ask and the jury answers and announces.

use actix_web::web::{Data, Path, get, post};
use askama::Template;

use crate::contest::clarification::{self, Clarification, Draft};
use crate::contest::{ContestAccess, ContestProblem};
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/contests/{id}/clarifications", get().to(show))
        .route("/contests/{id}/clarifications", post().to(ask))
        .route("/contests/{id}/clarifications/{clarification}", post().to(answer))
        .route("/contests/{id}/announcements", post().to(announce));
}

#[derive(Template)]
#[template(path = "contest/clarifications.html")]
struct ClarificationsPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    problems: Vec<ContestProblem>,
    clarifications: Vec<Clarification>,
    version: String,
    /// Why this reader cannot ask.
    no_asking: Option<String>,
    /// What was refused, and the clarification that it was to answer.
    draft: Draft,
    answering: Option<PublicId>,
    error: Option<String>,
}

impl<'a> ClarificationsPage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, access: &'a Permit<ContestAccess>) -> Result<Self> {
        let mut clarifications = clarification::read(&app.db, access).await?;
        let version = access.news(&clarifications).version;
        // Waiting questions come first, in the order in which they were asked.
        clarifications.sort_by_key(|item| if item.answer.is_none() { item.serial } else { i64::MAX });
        Ok(Self {
            visitor,
            access,
            problems: access.known_problems(&app.db).await?,
            clarifications,
            version,
            no_asking: clarification::may_ask(access).err().map(|why| why.to_string()),
            draft: Draft::default(),
            answering: None,
            error: None,
        })
    }

    fn problem_of(&self, clarification: &Clarification) -> Option<&ContestProblem> {
        self.problems.iter().find(|problem| Some(problem.id) == clarification.problem_id)
    }
}

async fn show(app: Data<App>, visitor: Visitor, id: Path<PublicId>) -> Reply {
    let access = app.policy.contest(visitor.user(), *id).await?;
    page(ClarificationsPage::load(&app, &visitor, &access).await?)
}

async fn ask(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let access = app.policy.participate(&who.user, *id).await?;
    clarification::may_ask(&access)?;
    let asked = clarification::ask(&app.db, &access, &form).await;
    reply(&app, &who, &access, asked.map(|()| "Your question is with the jury."), None, form.fields).await
}

async fn announce(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Draft>) -> Reply {
    let access = app.policy.contest_as_juror(&who.user, *id).await?;
    let announced = clarification::announce(&app.db, &access, &form).await;
    reply(&app, &who, &access, announced.map(|()| "The announcement is out."), None, form.fields).await
}

async fn answer(app: Data<App>, who: SignedIn, path: Path<(PublicId, PublicId)>, form: Form<Draft>) -> Reply {
    let (contest, id) = *path;
    let access = app.policy.contest_as_juror(&who.user, contest).await?;
    let answered = clarification::answer(&app.db, &access, id, &form).await;
    reply(&app, &who, &access, answered.map(|()| "The answer is sent."), Some(id), form.fields).await
}

/// Back to the page: with a notice, or with the draft in the form that it came from.
async fn reply(
    app: &App,
    who: &SignedIn,
    access: &Permit<ContestAccess>,
    outcome: Result<&str>,
    answering: Option<PublicId>,
    draft: Draft,
) -> Reply {
    match outcome {
        Ok(notice) => {
            Ok(who.visitor.redirect_with_notice(&format!("{}/clarifications", access.contest.path()), notice))
        }
        Err(error) => {
            let again = ClarificationsPage::load(app, &who.visitor, access).await?;
            refused(error, |error| ClarificationsPage { draft, answering, error, ..again })
        }
    }
}
