//! Problems, with their questions, hints and editorials.

use actix_web::web::{Data, Json, Path};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::List;
use super::caller::{Anyone, Caller};
use crate::catalog::{Search, StoredProblem};
use crate::course::Phase;
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::game::Task;
use crate::policy::permit::Permit;
use crate::policy::{AssignmentOption, Locked};
use crate::problem::abilities::Holds;
use crate::problem::abilities::table::{Cell, CellLabel};
use crate::problem::signature::Signature;
use crate::problem::{Checker, Difficulty, Sample, SampleRow};
use crate::submission::hint::{self, ReadHints};
use crate::submission::question::Question;
use crate::submission::{self, Kind};
use crate::web::App;
use crate::web::explore::editorial_markdown;
use crate::web::fields::Query;

#[derive(Serialize, ToSchema)]
pub struct ProblemSummary {
    slug: String,
    title: String,
    summary: String,
    /// The idea that it adds to a track. It may be empty.
    teaches: String,
    difficulty: Difficulty,
    tags: Vec<String>,
    /// The row game behind the problem, with its constraints.
    game: Option<Task>,
}

impl From<&StoredProblem> for ProblemSummary {
    fn from(problem: &StoredProblem) -> Self {
        Self {
            slug: problem.slug.clone(),
            title: problem.description.title.clone(),
            summary: problem.guide.summary.clone(),
            teaches: problem.guide.teaches.clone(),
            difficulty: problem.guide.difficulty,
            tags: problem.guide.tags.clone(),
            game: problem.spec.row_game().ok().cloned(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Problem {
    #[serde(flatten)]
    summary: ProblemSummary,
    /// Markdown with maths.
    statement: String,
    constraints: Vec<String>,
    samples: Vec<SampleRow>,
    /// The function that code may be written as.
    signature: Option<Signature>,
    /// What a whole program reads and prints.
    program_format: Option<String>,
    /// The flags with which outputs are compared token by token. Null where the problem has a checker of its own.
    checker_flags: Option<Vec<String>>,
    /// Where work would go now, for each way of solving. Empty when it would be practice.
    assignments: Vec<Destination>,
    /// Every open assignment that work could name, for each way of solving, starting from where it earns most.
    assignment_choices: Vec<Destination>,
    locks: Locked,
}

#[derive(Serialize, ToSchema)]
pub struct Destination {
    kind: Kind,
    assignment: PublicId,
    title: String,
    /// Whether this way earns points.
    counts: bool,
    due_at: Time,
    /// The last instant at which your work is taken.
    ends_at: Time,
    /// Null where there is no limit.
    attempts_left: Option<u32>,
    /// What this way is worth there.
    points: f64,
    /// What you have of them.
    earned: f64,
    solved: bool,
    /// What work sent now earns if it scores 100.
    at_best: f64,
    /// What sending now costs, or why it is refused; null if there is nothing to say.
    warning: Option<String>,
}

impl Destination {
    fn new(kind: Kind, option: &AssignmentOption) -> Self {
        // A timed assignment keeps its parts back until it is started.
        let next = option.next_attempt.filter(|_| option.active.phase == Phase::Open);
        Self {
            kind,
            assignment: option.id(),
            title: option.active.assignment.title.clone(),
            counts: option.next_attempt.is_some(),
            due_at: option.active.schedule.due_at,
            ends_at: option.active.schedule.ends_at(),
            attempts_left: option.allowance.map(|allowance| allowance.left),
            points: next.map_or(0.0, |next| next.points.as_f64()),
            earned: next.map_or(0.0, |next| next.earned.as_f64()),
            solved: next.is_some_and(|next| next.solved),
            at_best: next.map_or(0.0, |next| next.at_best.as_f64()),
            warning: option.warning(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Editorial {
    /// Markdown with maths.
    editorial: String,
}

/// List the problems
#[utoipa::path(get, path = "/api/v1/problems", operation_id = "list_problems", security((), ("token" = [])),
    params(Search),
    responses((status = 200, description = "The problems", body = List<ProblemSummary>)))]
pub async fn list(app: Data<App>, Anyone(user): Anyone, search: Query<Search>) -> Result<Json<List<ProblemSummary>>> {
    let problems = app.policy.listed_problems(user.as_ref()).await?;
    let tracks = app.policy.tracks(user.as_ref()).await?;
    Ok(Json(search.among(&problems, &tracks)?.into_iter().map(ProblemSummary::from).collect()))
}

/// Read a problem
#[utoipa::path(get, path = "/api/v1/problems/{slug}", operation_id = "get_problem", security((), ("token" = [])),
    params(("slug" = String, Path, example = "stone-game")),
    responses((status = 200, description = "The problem", body = Problem)))]
pub async fn show(app: Data<App>, Anyone(user): Anyone, slug: Path<String>) -> Result<Json<Problem>> {
    let problem = app.policy.problem(user.as_ref(), &slug).await?;
    let mut assignments = Vec::new();
    let mut assignment_choices = Vec::new();
    if let Some(user) = &user {
        for kind in Kind::offered(&problem.spec) {
            let options = app.policy.submit_options(user, &problem, kind).await?;
            assignments.extend(options.chosen().map(|chosen| Destination::new(kind, chosen)));
            assignment_choices.extend(options.open().into_iter().map(|open| Destination::new(kind, open)));
        }
    }
    let mut samples = problem.sample_rows().to_vec();
    if problem.spec.signature.is_some() {
        samples.extend(problem.spec.shown_samples(&problem.slug, app.db.files()).iter().flat_map(Sample::rows));
    }
    Ok(Json(Problem {
        assignments,
        assignment_choices,
        locks: app.policy.locked(user.as_ref(), &problem).await?,
        summary: (&**problem).into(),
        statement: problem.description.statement.clone(),
        constraints: problem.spec.constraints(),
        samples,
        signature: problem.spec.signature.clone(),
        checker_flags: (problem.spec.checker == Checker::Tokens).then(|| problem.spec.usual_args().1.to_vec()),
        program_format: problem.spec.program_format(),
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct QuestionKind {
    /// `answer`, which is the default, or `table`.
    kind: Option<Kind>,
}

#[derive(Serialize, ToSchema)]
pub struct OpenQuestion {
    #[serde(flatten)]
    question: Question,
    /// For the table of an `input`: the cells to send, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<AskedCell>>,
    /// That table's base cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<Vec<GivenCell>>,
}

#[derive(Serialize, ToSchema)]
pub struct AskedCell {
    #[serde(flatten)]
    label: CellLabel,
    holds: Holds,
}

#[derive(Serialize, ToSchema)]
pub struct GivenCell {
    #[serde(flatten)]
    label: CellLabel,
    value: String,
}

/// Get your open question
///
/// Deals a row or an input if you have none. The same question comes back until you answer it.
#[utoipa::path(post, path = "/api/v1/problems/{slug}/questions", operation_id = "deal_question",
    params(QuestionKind, ("slug" = String, Path, example = "stone-game")),
    responses((status = 200, description = "The open question", body = OpenQuestion)))]
pub async fn question(
    app: Data<App>,
    Caller(user): Caller,
    slug: Path<String>,
    query: Query<QuestionKind>,
) -> Result<Json<OpenQuestion>> {
    let problem = app.policy.problem(Some(&user), &slug).await?;
    let kind = query.kind.unwrap_or(Kind::Answer);
    let question =
        submission::question::open(&app.db, app.policy.permit_question(&user, &problem, kind).await?).await?;
    if kind != Kind::Table || question.dealt.row().is_some() {
        return Ok(Json(OpenQuestion { question, cells: None, given: None }));
    }
    let table = problem.spec.tables()?.table(&question.dealt)?;
    let cells = table.asked.into_iter().map(|Cell { label, holds, .. }| AskedCell { label, holds }).collect();
    let given = table.given.into_iter().map(|cell| GivenCell { value: cell.text(), label: cell.label }).collect();
    Ok(Json(OpenQuestion { question, cells: Some(cells), given: Some(given) }))
}

/// Read an editorial
///
/// Refused with 403 until you have solved the problem or asked for its editorial, and while it is locked.
#[utoipa::path(get, path = "/api/v1/problems/{slug}/editorial", operation_id = "get_editorial",
    params(("slug" = String, Path, example = "stone-game")),
    responses((status = 200, description = "The editorial", body = Editorial)))]
pub async fn editorial(app: Data<App>, Caller(user): Caller, slug: Path<String>) -> Result<Json<Editorial>> {
    let problem = app.policy.problem(Some(&user), &slug).await?;
    if !app.policy.permit_editorial(&user, &problem).await?.is_open {
        return Err(Error::forbidden("Solve the problem first, or ask for its editorial with a POST to this URL."));
    }
    Ok(Json(Editorial { editorial: editorial_markdown(&problem) }))
}

/// Ask for an editorial
///
/// Asking before you have solved the problem is recorded.
#[utoipa::path(post, path = "/api/v1/problems/{slug}/editorial", operation_id = "open_editorial",
    params(("slug" = String, Path, example = "stone-game")),
    responses((status = 200, description = "The editorial", body = Editorial)))]
pub async fn open_editorial(app: Data<App>, Caller(user): Caller, slug: Path<String>) -> Result<Json<Editorial>> {
    let problem = app.policy.problem(Some(&user), &slug).await?;
    submission::editorial::open(&app.db, &app.policy.permit_editorial(&user, &problem).await?).await?;
    Ok(Json(Editorial { editorial: editorial_markdown(&problem) }))
}

#[derive(Serialize, ToSchema)]
pub struct Hints {
    /// The hints that you have opened, in order. Markdown with maths.
    opened: Vec<String>,
    /// How many the problem has.
    total: usize,
}

impl Hints {
    async fn load(db: &Db, permit: &Permit<ReadHints<'_>>) -> Result<Self> {
        let all = &permit.problem.guide.hints;
        let open = hint::count_opened(db, permit).await?;
        Ok(Self { opened: all[..open].to_vec(), total: all.len() })
    }
}

/// Read the hints that you have opened
#[utoipa::path(get, path = "/api/v1/problems/{slug}/hints", operation_id = "get_hints",
    params(("slug" = String, Path, example = "stone-game")),
    responses((status = 200, description = "Your hints", body = Hints)))]
pub async fn hints(app: Data<App>, Caller(user): Caller, slug: Path<String>) -> Result<Json<Hints>> {
    let problem = app.policy.problem(Some(&user), &slug).await?;
    Ok(Json(Hints::load(&app.db, &app.policy.permit_hints(&user, &problem).await?).await?))
}

/// Open a hint
///
/// Hints count from 1 and open in order: skipping one is refused with 409. Opening one again changes nothing.
#[utoipa::path(post, path = "/api/v1/problems/{slug}/hints/{number}", operation_id = "open_hint",
    params(("slug" = String, Path, example = "stone-game"), ("number" = usize, Path, example = 1)),
    responses((status = 200, description = "Your hints", body = Hints)))]
pub async fn open_hint(app: Data<App>, Caller(user): Caller, path: Path<(String, usize)>) -> Result<Json<Hints>> {
    let (slug, number) = path.into_inner();
    let problem = app.policy.problem(Some(&user), &slug).await?;
    let permit = app.policy.permit_hints(&user, &problem).await?;
    hint::open(&app.db, &permit, number).await?;
    Ok(Json(Hints::load(&app.db, &permit).await?))
}
