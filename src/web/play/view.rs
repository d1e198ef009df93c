//! A game as the API gives it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::PublicId;
use crate::game::Move;
use crate::play::{self, Practice};

#[derive(Serialize, ToSchema)]
pub struct Game {
    pub id: PublicId,
    problem: String,
    /// Send it with your next action.
    revision: i64,
    row: Vec<i64>,
    /// What is still on the table.
    remaining: Vec<i64>,
    learner_first: bool,
    engine: &'static str,
    /// Both players' moves, in order.
    moves: Vec<Move>,
    legal_moves: Vec<Move>,
    /// The best moves now, after you have asked for a hint.
    hint: Option<Vec<Move>>,
    learner_total: i128,
    engine_total: i128,
    finished: bool,
    /// Why the game does not count, or null while it does.
    practice: Option<Practice>,
    /// Null until the game is finished, and while it is withheld.
    review: Option<Review>,
    /// Why and until when the review is locked; null if it is not.
    withheld: Option<String>,
    /// The result of a finished game that counts.
    submission: Option<PublicId>,
}

#[derive(Serialize, ToSchema)]
struct Review {
    /// Your total minus the engine's.
    margin: i128,
    /// That margin when both play their best.
    best_margin: i128,
    /// For each of `moves`, how much margin its mover gave away.
    costs: Vec<i128>,
}

impl From<play::Game> for Game {
    fn from(game: play::Game) -> Self {
        let (learner_total, engine_total) = game.totals();
        let review = game.has_review().then(|| Review {
            margin: game.margin(),
            best_margin: game.best_margin(),
            costs: game.turns().iter().map(|turn| turn.cost).collect(),
        });
        Self {
            id: game.id,
            revision: game.revision,
            remaining: game.row[game.span()].to_vec(),
            learner_first: game.learner_first,
            engine: game.engine.id(),
            legal_moves: game.legal_moves(),
            hint: game.hint(),
            learner_total,
            engine_total,
            finished: game.is_finished(),
            practice: game.practice(),
            review,
            withheld: game.withheld.review,
            submission: game.submission,
            problem: game.problem_slug,
            row: game.row,
            moves: game.moves,
        }
    }
}
