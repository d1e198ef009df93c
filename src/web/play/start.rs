//! The form that starts a game, as a tab of the problem page and as a page of its own.

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::words;
use crate::catalog::StoredProblem;
use crate::error::Result;
use crate::game::engine::Engine;
use crate::play::{self, Game, Setup};
use crate::policy::SubmitOptions;
use crate::submission::{Kind, SubmitTo};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TurnOrder {
    #[default]
    First,
    Second,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FormValues {
    /// Blank asks for a dealt row.
    row: String,
    seat: TurnOrder,
    engine: Option<String>,
    assignment: Option<SubmitTo>,
}

impl FormValues {
    fn engine(&self) -> &str {
        self.engine.as_deref().unwrap_or(Engine::Perfect.id())
    }

    fn setup(&self) -> Setup {
        let row = (!self.row.trim().is_empty()).then(|| self.row.clone());
        let learner_first = self.seat == TurnOrder::First;
        Setup { row, learner_first, engine: self.engine().into(), assignment: self.assignment }
    }
}

#[derive(Template)]
#[template(path = "play/start_form.html")]
pub struct StartForm {
    visitor: Visitor,
    slug: String,
    rules: String,
    engines: Vec<Engine>,
    games: Vec<Game>,
    choices: FormValues,
    options: SubmitOptions,
    /// Why only dealt rows can be played.
    own_rows_lock: Option<String>,
}

impl StartForm {
    pub async fn load(app: &App, visitor: &Visitor, problem: &StoredProblem, options: SubmitOptions) -> Result<Self> {
        let rules = &problem.spec.row_game()?.rules;
        let games = match visitor.user() {
            Some(user) => app.policy.recent_games(user, problem).await?,
            None => Vec::new(),
        };
        Ok(Self {
            visitor: visitor.clone(),
            slug: problem.slug.clone(),
            rules: words::rules(rules),
            engines: Engine::all(rules),
            games,
            choices: FormValues::default(),
            options,
            own_rows_lock: app.policy.locked(visitor.user(), problem).await?.own_rows,
        })
    }
}

#[derive(Template)]
#[template(path = "play/start.html")]
struct StartPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    form: StartForm,
    error: Option<String>,
}

impl<'a> StartPage<'a> {
    async fn load(app: &App, who: &'a SignedIn, problem: &'a StoredProblem, choices: FormValues) -> Result<Self> {
        let visitor = &who.visitor;
        let mut options = app.policy.submit_options(&who.user, problem, Kind::Play).await?;
        options.suggest(choices.assignment);
        let form = StartForm { choices, ..StartForm::load(app, visitor, problem, options).await? };
        Ok(Self { visitor, problem, form, error: None })
    }
}

pub async fn show(app: Data<App>, who: SignedIn, slug: Path<String>, choices: Query<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    page(StartPage::load(&app, &who, &problem, choices.0).await?)
}

pub async fn start(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let setup = form.setup();
    match async { play::start(&app.db, app.policy.permit_game(&who.user, &problem, &setup).await?).await }.await {
        Ok(game) => Ok(redirect(&format!("/games/{}", game.id))),
        Err(error) => {
            let again = StartPage::load(&app, &who, &problem, form.fields).await?;
            refused(error, |error| StartPage { error, ..again })
        }
    }
}
