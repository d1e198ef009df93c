//! Starting a rejudge, previewing it, and applying or discarding it.

use std::sync::Arc;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::contest::standings::points::pass_fail;
use crate::contest::{Contest, Letters, Scoring};
use crate::course::gradebook::GradeChange;
use crate::course::regrade;
use crate::db::PublicId;
use crate::error::Result;
use crate::judge::Verdict;
use crate::judge::code::scoring::rounded;
use crate::policy::{Preview, RejudgeListing, RejudgeView};
use crate::submission::Kind;
use crate::submission::rejudge::{self, Change, Effect, MAX_REASON_CHARACTERS};
use crate::submission::search::Filter;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::learn::history::FilterForm;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::router::Routes;
use crate::web::visitor::{Instructor, Visitor};

const CHANGES_PER_PAGE: usize = 200;

pub fn routes(router: &mut Routes) {
    router
        .route("/admin/rejudges", get().to(list))
        .route("/admin/rejudges", post().to(start))
        .route("/admin/rejudges/{id}", get().to(show))
        .route("/admin/rejudges/{id}/apply", post().to(apply))
        .route("/admin/rejudges/{id}/discard", post().to(discard));
}

#[derive(Template)]
#[template(path = "teach/rejudges.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    problems: Vec<Arc<StoredProblem>>,
    /// Those that the user may rejudge.
    contests: Vec<Contest>,
    form: &'a FilterForm,
    reason: &'a str,
    rejudges: RejudgeListing,
    error: Option<String>,
}

impl<'a> ListPage<'a> {
    async fn load(app: &App, who: &'a Instructor, form: &'a FilterForm) -> Result<Self> {
        let problems = app.policy.problems(Some(&who.user)).await?;
        let rejudges = app.policy.rejudges(&who.user).await?;
        let judged = app.policy.contests(Some(&who.user)).await?.into_iter().filter(|access| access.is_juror);
        let contests = judged.map(|access| access.contest).filter(|contest| contest.finalized_at.is_none()).collect();
        Ok(Self { visitor: &who.visitor, problems, contests, form, reason: "", rejudges, error: None })
    }
}

async fn list(app: Data<App>, who: Instructor, form: Query<FilterForm>) -> Reply {
    page(ListPage::load(&app, &who, &form).await?)
}

#[derive(Deserialize)]
struct Start {
    submission: Option<PublicId>,
    #[serde(default)]
    reason: String,
}

async fn start(app: Data<App>, who: Instructor, form: Form<FilterForm>, start: Form<Start>) -> Reply {
    let starting = async {
        let (filter, scope) = match start.submission {
            Some(id) => {
                let summary = app.policy.summary(&who.user, id).await?;
                let scope = format!("One submission to {}", summary.problem_title);
                (Filter { id: Some(id), ..Filter::default() }, scope)
            }
            None => {
                let filter = form.filter()?;
                let scope = describe(&form, &filter);
                (filter, scope)
            }
        };
        let permit = app.policy.start_rejudges(&who.user, filter).await?;
        let own = rejudge::start(&app.dispatcher, &permit, &scope, &start.reason).await?;
        Ok((own, permit.into_inner().remarks))
    };
    match starting.await {
        Ok((own, _)) if own.len() == 1 => Ok(redirect(&address(own[0]))),
        Ok((_, remarks)) => {
            let mut notice = vec!["The rejudge has started. Each class, each contest and practice is decided apart."];
            notice.extend(remarks);
            Ok(who.visitor.redirect_with_notice("/admin/rejudges", &notice.join(" ")))
        }
        Err(error) => {
            let list = ListPage::load(&app, &who, &form).await?;
            refused(error, |error| ListPage { error, reason: &start.reason, ..list })
        }
    }
}

fn describe(form: &FilterForm, filter: &Filter) -> String {
    let parts = [
        ("to", form.problem.trim()),
        // A name is left out, so that erasing its user leaves no trace here.
        ("by", if filter.name_key.is_some() { "one user" } else { "" }),
        ("judged", filter.verdict.map_or("", Verdict::label)),
        ("from", form.from.trim()),
        ("until", form.to.trim()),
    ];
    let given = parts.into_iter().filter(|(_, value)| !value.is_empty());
    let work = match filter.kind {
        Some(Kind::Code) => "All code",
        Some(Kind::Tests) => "All test cases",
        Some(Kind::Recurrence) => "All recurrences",
        _ => "All code, recurrences and test cases",
    };
    given.fold(work.into(), |words, (word, value)| format!("{words} {word} {value}"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Position {
    skip: u32,
}

#[derive(Template)]
#[template(path = "teach/rejudge.html")]
struct PreviewPage<'a> {
    visitor: &'a Visitor,
    view: RejudgeView,
    grades: Vec<GradeChange>,
    preview: Preview,
    /// Whether the reader started it, and so is told what it left out.
    is_starter: bool,
    /// As it stands in the form.
    reason: String,
    letters: Letters,
    /// How many changes the next page skips, if there is one.
    next: Option<usize>,
    error: Option<String>,
}

impl<'a> PreviewPage<'a> {
    async fn load(app: &App, who: &'a Instructor, id: PublicId, skip: usize) -> Result<Self> {
        let view = app.policy.rejudge(&who.user, id).await?;
        let grades = regrade::grade_changes(&app.db, &view.rejudge, view.access.as_ref()).await?;
        let mut preview = app.policy.preview(&who.user, &view).await?;
        let next = Some(skip + CHANGES_PER_PAGE).filter(|&next| next < preview.changes.len());
        preview.changes = preview.changes.into_iter().skip(skip).take(CHANGES_PER_PAGE).collect();
        let letters = Letters::of(&app.db, view.rejudge.contest_id).await?;
        let is_starter = view.rejudge.user_id == who.user.id;
        let reason = view.rejudge.reason.clone();
        Ok(Self { visitor: &who.visitor, view, grades, preview, is_starter, reason, letters, next, error: None })
    }

    fn measure(&self) -> &'static str {
        let is_ioi = self.view.contest.as_ref().is_some_and(|contest| contest.scoring == Scoring::Ioi);
        if is_ioi { "points" } else { "score" }
    }

    fn before(&self, change: &Change) -> String {
        self.figure(change.old_verdict, change.old_score, change.old_points.as_deref().map(Vec::as_slice))
    }

    fn after(&self, change: &Change) -> String {
        self.figure(change.new_verdict, change.new_score, change.new_points.as_deref().map(Vec::as_slice))
    }

    /// An IOI result's points, with those of each group. Any other's score.
    fn figure(&self, verdict: Verdict, score: i64, points: Option<&[f64]>) -> String {
        match points {
            None if self.measure() == "points" => format!("{score}%"),
            None => score.to_string(),
            Some([]) => pass_fail(verdict == Verdict::Accepted)[0].points.to_string(),
            Some([only]) => rounded(*only).to_string(),
            Some(groups) => {
                let each: Vec<_> = groups.iter().map(|points| rounded(*points).to_string()).collect();
                format!("{} ({})", rounded(groups.iter().sum()), each.join(" + "))
            }
        }
    }
}

async fn show(app: Data<App>, who: Instructor, id: Path<PublicId>, position: Query<Position>) -> Reply {
    page(PreviewPage::load(&app, &who, *id, position.skip as usize).await?)
}

#[derive(Deserialize)]
struct Decision {
    reason: Option<String>,
    #[serde(default)]
    leave: i64,
}

async fn apply(app: Data<App>, who: Instructor, id: Path<PublicId>, form: Form<Decision>) -> Reply {
    let reason = form.reason.as_deref();
    let applying =
        async { regrade::apply(&app.db, &app.policy.apply_rejudge(&who.user, *id).await?, reason, form.leave).await };
    after_closing(&app, &who, *id, reason, applying.await).await
}

async fn discard(app: Data<App>, who: Instructor, id: Path<PublicId>) -> Reply {
    let permit = app.policy.discard_rejudge(&who.user, *id).await?;
    after_closing(&app, &who, *id, None, regrade::discard(&app.db, &permit).await).await
}

async fn after_closing(app: &App, who: &Instructor, id: PublicId, typed: Option<&str>, closed: Result<()>) -> Reply {
    let Err(error) = closed else { return Ok(redirect(&address(id))) };
    let preview = PreviewPage::load(app, who, id, 0).await?;
    let reason = typed.unwrap_or(&preview.reason).to_owned();
    refused(error, |error| PreviewPage { reason, error, ..preview })
}

fn address(id: PublicId) -> String {
    format!("/admin/rejudges/{id}")
}
