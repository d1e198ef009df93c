//! One program with the form that takes a case against it, and what came of one case.

use std::sync::Arc;
use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::contest::Letters;
use crate::contest::hack::{Hack, HackContext, Target};
use crate::course::ClassAccess;
use crate::db::PublicId;
use crate::error::Result;
use crate::judge::code::hack::Finding;
use crate::policy::Policy;
use crate::policy::permit::Permit;
use crate::problem::markdown::highlight;
use crate::submission::hack::{MAX_CASE_MIB, Outcome};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::visitor::{SignedIn, Visitor};

const PATIENCE: Duration = Duration::from_secs(10);
const MAX_SHOWN_CHARS: usize = 20_000;

/// A contest's or a class's id, and a submission's.
type Address = Path<(PublicId, PublicId)>;

#[derive(Deserialize)]
pub struct CaseForm {
    #[serde(default)]
    input: String,
}

#[derive(Template)]
#[template(path = "contest/hacks/target.html")]
struct TargetPage<'a> {
    visitor: &'a Visitor,
    context: Permit<HackContext>,
    target: Target,
    problem: Arc<StoredProblem>,
    letters: Letters,
    source_html: String,
    input: String,
    error: Option<String>,
}

impl<'a> TargetPage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, context: Permit<HackContext>, id: PublicId) -> Result<Self> {
        let (target, problem, code) = app.policy.hack_target(&context, id).await?;
        let source_html =
            app.limits.compute(visitor.sender, move || highlight(&code.source, code.language.id())).await?;
        let letters = Letters::of(&app.db, context.scope.contest_id()).await?;
        Ok(Self { visitor, context, target, problem, letters, source_html, input: String::new(), error: None })
    }
}

#[derive(Template)]
#[template(path = "contest/hacks/result.html")]
struct ResultPage<'a> {
    visitor: &'a Visitor,
    context: Permit<HackContext>,
    hack: Hack,
    letters: Letters,
    case: Option<String>,
    finding: Option<Finding>,
    withheld: Option<String>,
    may_add: bool,
}

/// `id` is a contest's or a class's, as the address says.
async fn context(app: &App, who: &SignedIn, request: &HttpRequest, id: PublicId) -> Result<Permit<HackContext>> {
    if request.match_info().as_str().starts_with("/classes/") {
        return Ok(Policy::class_context(&app.policy.class::<ClassAccess>(&who.user, id).await?));
    }
    Policy::contest_context(&who.user, &app.policy.contest(Some(&who.user), id).await?)
}

pub async fn target(app: Data<App>, who: SignedIn, request: HttpRequest, address: Address) -> Reply {
    page(TargetPage::load(&app, &who.visitor, context(&app, &who, &request, address.0).await?, address.1).await?)
}

/// A chosen file takes the place of what was typed.
pub async fn send(
    app: Data<App>,
    who: SignedIn,
    request: HttpRequest,
    address: Address,
    form: Form<CaseForm>,
) -> Reply {
    let context = context(&app, &who, &request, address.0).await?;
    let sending = async {
        let case = match form.posted.file("file") {
            Some(upload) => upload.text().await?,
            None => form.input.clone(),
        };
        app.dispatcher.start_hack(app.policy.permit_hack(&context, address.1, case).await?).await
    };
    match sending.await {
        Ok(id) => Ok(redirect(&format!("/hacks/{id}"))),
        Err(error) => {
            let shown = TargetPage::load(&app, &who.visitor, context, address.1).await?;
            refused(error, |error| TargetPage { input: form.fields.input, error, ..shown })
        }
    }
}

pub async fn result(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let channel = app.dispatcher.status(*id);
    let (context, mut hack) = app.policy.hack(&who.user, *id).await?;
    if hack.outcome.is_none() {
        app.dispatcher.wait_for(channel, PATIENCE).await;
        hack = context.hack(&app.db, *id).await?;
    }
    let (case, finding, withheld) = app.policy.hack_evidence(&context, &hack).await?;
    let may_add = app.policy.may_add_hack(&context, &hack).await?;
    let letters = Letters::of(&app.db, context.scope.contest_id()).await?;
    page(ResultPage { visitor: &who.visitor, context, hack, letters, case, finding, withheld, may_add })
}
