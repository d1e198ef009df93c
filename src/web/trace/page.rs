//! The stepper's page. It holds the whole trace, so a step needs no request.

use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::web::{Data, Path};
use askama::Template;

use super::story::Story;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::evidence::{self, Listing};
use crate::language::trace::{Trace, TraceEnding};
use crate::problem::Spec;
use crate::problem::markdown::highlight;
use crate::problem::oracle::program_input;
use crate::submission::trace::{ReadTrace, Subject};
use crate::web::App;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{SignedIn, Visitor};

/// Most traces are made within this, so their page needs no refresh.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Template)]
#[template(path = "stepper/page.html")]
struct StepperPage<'a> {
    visitor: &'a Visitor,
    problem_slug: &'a str,
    problem_title: &'a str,
    subject: Subject,
    /// None while the trace is being made.
    run: Option<ShownRun>,
}

#[derive(Template)]
#[template(path = "stepper/refused.html")]
struct RefusedPage<'a> {
    visitor: &'a Visitor,
    error: Option<String>,
}

struct ShownRun {
    source_html: String,
    input: Listing,
    expected: Option<Listing>,
    /// Of a run that crashed.
    error_output: Option<String>,
    story: Story,
    /// The story, safe inside a `<script>` element.
    json: String,
}

impl ShownRun {
    fn of(run: ReadTrace, spec: &Spec, trace: &str) -> Result<Self> {
        let trace: Trace = serde_json::from_str(trace)?;
        let has_crashed = trace.ending == TraceEnding::Crashed;
        let mut story = Story::of(&trace);
        story.ending.extend(run.fault.filter(|_| has_crashed).map(|fault| format!(" {fault}")));
        let is_function = run.code.language.is_function(&run.code.source, spec.signature.as_ref());
        Ok(Self {
            source_html: highlight(&run.code.source, run.code.language.id()),
            input: if is_function { evidence::shown_input(spec, &run.input) } else { Listing::of_input(&run.input) },
            // A trial stores it without its last line feed, which would be remarked on.
            expected: run.expected.map(|expected| Listing::of_output(&program_input(&expected), None)),
            error_output: Some(run.error_output).filter(|text| has_crashed && !text.is_empty()),
            json: serde_json::to_string(&story)?.replace('<', "\\u003c"),
            story,
        })
    }
}

pub async fn of_submission(app: Data<App>, who: SignedIn, id: Path<PublicId>, request: HttpRequest) -> Reply {
    show(&app, &request, &who, Subject::Submission(*id)).await
}

pub async fn of_trial(app: Data<App>, who: SignedIn, id: Path<PublicId>, request: HttpRequest) -> Reply {
    show(&app, &request, &who, Subject::Trial(*id)).await
}

async fn show(app: &App, request: &HttpRequest, who: &SignedIn, subject: Subject) -> Reply {
    let visitor = &who.visitor;
    let (run, trace) = match super::load(app, request, &who.user, subject, PATIENCE).await {
        Err(passing @ (Error::Unavailable(_) | Error::Throttled { .. })) => {
            return refused(passing, |error| RefusedPage { visitor, error });
        }
        loaded => loaded?,
    };
    let problem = app.catalog.get(run.problem_id).await?;
    let spec = app.catalog.version(run.version_id).await?;
    let run = match trace {
        Some(json) => {
            Some(app.limits.compute(visitor.sender, move || ShownRun::of(run.into_inner(), &spec, &json)).await??)
        }
        None => None,
    };
    page(StepperPage { visitor, problem_slug: &problem.slug, problem_title: &problem.description.title, subject, run })
}
