//! A problem's statement, beside the form for one way of solving it.

use actix_web::web::{Data, Path, Query};
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::game::{Ask, Bounds};
use crate::judge::suite::{MAX_CASES, MAX_CATCHING_LEN};
use crate::submission::progress::{ANSWERS_IN_A_ROW, Progress};
use crate::submission::question::Question;
use crate::submission::search::Filter;
use crate::submission::{Kind, Summary, Work};
use crate::text::grouped;
use crate::web::App;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::Visitor;

const RECENT_SUBMISSIONS: usize = 5;

/// What the learner has typed into the page's forms.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub first_wins: String,
    pub margin: String,
    pub cases: String,
}

#[derive(Template)]
#[template(path = "learn/problem.html")]
pub struct ProblemPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    way: Kind,
    progress: Progress,
    question: Option<Question>,
    recent: Vec<Summary>,
    typed: Typed,
    error: Option<String>,
}

impl<'a> ProblemPage<'a> {
    async fn load(
        app: &App,
        visitor: &'a Visitor,
        problem: &'a StoredProblem,
        way: Kind,
        typed: Typed,
    ) -> Result<Self> {
        let (mut question, mut recent) = (None, Vec::new());
        if let Some(user) = visitor.user() {
            if way == Kind::Answer {
                question = Some(app.policy.question(user, problem).await?);
            }
            let filter = Filter { problem_slug: Some(problem.slug.clone()), ..Filter::default() };
            recent = app.policy.own_submissions(user, filter, None, RECENT_SUBMISSIONS).await?.items;
        }
        let progress = app.policy.progress(visitor.user()).await?;
        Ok(Self { visitor, problem, way, progress, question, recent, typed, error: None })
    }

    /// The page again, with what was typed and why it was refused.
    pub async fn refusing(
        app: &App,
        visitor: &'a Visitor,
        problem: &'a StoredProblem,
        way: Kind,
        typed: Typed,
        error: Error,
    ) -> Reply {
        let form = Self::load(app, visitor, problem, way, typed).await?;
        refused(error, |message| Self { error: Some(message), ..form })
    }

    fn constraints(&self) -> Vec<String> {
        let Some(task) = &self.problem.spec.game else { return Vec::new() };
        let Bounds { max_len, min_value, max_value } = task.bounds;
        vec![
            format!("The row has from 1 to {} values.", grouped(max_len as i128)),
            format!("Each value is an integer from {} to {}.", grouped(min_value.into()), grouped(max_value.into())),
        ]
    }

    /// How a claim is written for this problem.
    fn claim_help(&self) -> &'static str {
        match self.problem.spec.game.as_ref().map(|task| task.ask) {
            Some(Ask::FirstWins) => "true or false",
            Some(Ask::Winner) => "first, second or tie",
            Some(Ask::Margin) | None => "the margin",
        }
    }
}

#[derive(Deserialize)]
pub struct Choice {
    way: Option<Kind>,
    /// An earlier submission to start from.
    from: Option<PublicId>,
}

pub async fn show(app: Data<App>, visitor: Visitor, slug: Path<String>, choice: Query<Choice>) -> Reply {
    let problem = app.policy.problem(visitor.user(), &slug).await?;
    let mut typed = Typed::default();
    if let (Some(user), Some(id)) = (visitor.user(), choice.from)
        && let Work::Tests { cases } = app.policy.submission(user, id).await?.work
    {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        typed.cases = cases.iter().map(|case| format!("{} => {}\n", one_line(&case.input), case.expected)).collect();
    }
    page(ProblemPage::load(&app, &visitor, &problem, choice.way.unwrap_or(Kind::Answer), typed).await?)
}
