//! One game's page, and the form that acts on it.

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::board::Board;
use super::margin_plot::MarginPlot;
use super::words;
use crate::account::User;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::game::solver::Turn;
use crate::game::{End, Move};
use crate::play::{self, Action, Game};
use crate::policy::{AssignmentOption, SubmitOptions};
use crate::submission::Kind;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, redirect, refused};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "play/game.html")]
struct GamePage<'a> {
    visitor: &'a Visitor,
    is_own: bool,
    board: Board,
    /// Their costs and best moves may be shown only if the game has a review.
    turns: Vec<Turn>,
    game: Game,
    options: SubmitOptions,
    error: Option<String>,
}

impl<'a> GamePage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, user: &User, id: PublicId) -> Result<Self> {
        let game = app.policy.game(user, id).await?;
        let is_own = game.user_id == user.id;
        let mut options = SubmitOptions::default();
        if is_own {
            options = app.policy.submit_options(user, &*app.catalog.get(game.problem_id).await?, Kind::Play).await?;
        }
        Ok(Self { visitor, is_own, board: Board::of(&game), turns: game.turns(), game, options, error: None })
    }

    /// The assignment whose points the next moves decide.
    fn assignment_option(&self) -> Option<&AssignmentOption> {
        let id = self.game.assignment_id.filter(|_| !self.game.is_finished() && self.game.practice().is_none())?;
        self.options.open().into_iter().find(|open| open.active.assignment.id == id && open.next_attempt.is_some())
    }

    /// The learner's, or else the engine's.
    fn turns_of(&self, learner: bool) -> Vec<&Turn> {
        self.turns.iter().filter(|turn| self.game.is_learners(turn) == learner).collect()
    }

    fn cost_of(&self, learner: bool) -> i128 {
        self.turns_of(learner).iter().map(|turn| turn.cost).sum()
    }
}

pub async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    page(GamePage::load(&app, &who.visitor, &who.user, *id).await?)
}

#[derive(Deserialize)]
pub struct ActionForm {
    revision: i64,
    /// `undo`, `hint`, `retry`, or a move such as `left-2`: a button sends only one value.
    action: String,
}

impl ActionForm {
    fn action(&self) -> Option<Action> {
        let take = |end, count: &str| Some(Action::Move(Move { end, count: count.parse().ok()? }));
        match self.action.split_once('-').unwrap_or((&self.action, "")) {
            ("undo", "") => Some(Action::Undo),
            ("hint", "") => Some(Action::Hint),
            ("retry", "") => Some(Action::Retry),
            ("left", count) => take(End::Left, count),
            ("right", count) => take(End::Right, count),
            _ => None,
        }
    }
}

pub async fn act(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<ActionForm>) -> Reply {
    let acting = async {
        let action = form.action().ok_or_else(|| Error::invalid("That is not a move. Choose one of the coins."))?;
        play::act(&app.db, app.policy.permit_game_action(&who.user, *id, action).await?, form.revision).await
    };
    match acting.await {
        Ok(game) => Ok(redirect(&format!("/games/{}", game.id))),
        Err(error) => {
            let current = GamePage::load(&app, &who.visitor, &who.user, *id).await?;
            refused(error, |error| GamePage { error, ..current })
        }
    }
}
