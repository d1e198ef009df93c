//! The results of an instructor's learners: an overview, a list and a download.

use std::sync::Arc;

use actix_web::web::{Data, get};
use askama::Template;
use futures_util::{StreamExt, stream};

use super::judging::JudgingState;
use crate::catalog::StoredProblem;
use crate::catalog::openings::{self, Opening};
use crate::course::Class;
use crate::error::Result;
use crate::judge::Verdict;
use crate::policy::Policy;
use crate::submission::fault::Fault;
use crate::submission::search::{Filter, Page};
use crate::submission::{Kind, Summary};
use crate::web::fields::Query;
use crate::web::learn::history::{FilterForm, PAGE_SIZE};
use crate::web::page::{Reply, page, page_or_refusal};
use crate::web::router::Routes;
use crate::web::visitor::{Instructor, Visitor};
use crate::web::{App, spreadsheet};

const OVERVIEW_ROWS: usize = 10;
const DOWNLOAD_BATCH: usize = 1000;
const COLUMNS: [&str; 8] = ["submission", "time_utc", "user", "problem", "kind", "verdict", "score", "misconception"];

pub fn routes(router: &mut Routes) {
    router
        .route("/admin", get().to(overview))
        .route("/admin/results", get().to(list))
        .route("/admin/results.csv", get().to(download));
}

#[derive(Template)]
#[template(path = "teach/overview.html")]
struct OverviewPage<'a> {
    visitor: &'a Visitor,
    faults: Vec<Fault>,
    classes: Vec<Class>,
    latest: Vec<Summary>,
    openings: Vec<Opening>,
    judging: JudgingState<'a>,
}

async fn overview(app: Data<App>, who: Instructor) -> Reply {
    let classes = Class::taught_by(&app.db, who.user.id).await?;
    let latest = app.policy.submissions(&who.user, Filter::default(), None, OVERVIEW_ROWS).await?.items;
    let openings = openings::latest(&app.db, &Policy::list_users(&who.user), OVERVIEW_ROWS as i64).await?;
    let judging = JudgingState::of(&app.dispatcher).await?;
    let faults = app.policy.faults(&who.user).await?;
    page(OverviewPage { visitor: &who.visitor, faults, classes, latest, openings, judging })
}

#[derive(Template)]
#[template(path = "teach/results.html")]
struct ResultsPage<'a> {
    visitor: &'a Visitor,
    problems: Vec<Arc<StoredProblem>>,
    form: &'a FilterForm,
    found: Page,
    error: Option<String>,
}

async fn list(app: Data<App>, who: Instructor, form: Query<FilterForm>) -> Reply {
    let (found, refusal) = match form.filter() {
        Ok(filter) => (app.policy.submissions(&who.user, filter, form.before, PAGE_SIZE).await?, None),
        Err(refusal) => (Page::default(), Some(refusal)),
    };
    let problems = app.policy.problems(Some(&who.user)).await?;
    page_or_refusal(refusal, |error| ResultsPage { visitor: &who.visitor, problems, form: &form, found, error })
}

/// Streams in batches, so that a term's results never sit in memory at once.
async fn download(app: Data<App>, who: Instructor, form: Query<FilterForm>) -> Reply {
    let filter = form.filter()?;
    let batches = stream::try_unfold(Some(None), move |cursor| {
        let app = app.clone();
        let user = who.user.clone();
        let filter = filter.clone();
        async move {
            let Some(before) = cursor else { return Result::<_>::Ok(None) };
            let batch = app.policy.submissions(&user, filter, before, DOWNLOAD_BATCH).await?;
            Ok(Some((spreadsheet::rows(batch.items.iter().map(cells))?, batch.next.map(Some))))
        }
    });
    Ok(spreadsheet::download("results.csv").streaming(stream::iter([spreadsheet::header(&COLUMNS)]).chain(batches)))
}

fn cells(summary: &Summary) -> [String; COLUMNS.len()] {
    let report = summary.report();
    [
        summary.id.to_string(),
        summary.created_at.0.strftime("%F %T").to_string(),
        summary.user_name.clone(),
        summary.problem_slug.clone(),
        summary.kind.id().into(),
        report.map(|report| report.verdict.id().into()).unwrap_or_default(),
        report.map(|report| report.score.to_string()).unwrap_or_default(),
        report.and_then(|report| Some(report.diagnosis.as_ref()?.name.clone())).unwrap_or_default(),
    ]
}
