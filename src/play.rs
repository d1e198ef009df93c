//! Games against the engine. The server holds each game and checks each move.

mod game;
mod store;

use serde::Deserialize;
use utoipa::ToSchema;

pub use game::{Game, Practice, Withheld};
pub use store::is_within;

use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId};
use crate::error::{Error, Result};
use crate::game::deal::{Preferences, deal};
use crate::game::engine::Engine;
use crate::game::rng::Rng;
use crate::game::{Bounds, Move, Task, reader};
use crate::policy::permit::{Permit, Unredacted};
use crate::submission::{Receipt, SubmitTo};

/// What fits on a board, whatever the problem's own constraints.
pub const OWN_ROWS: Bounds = Bounds { max_len: 40, min_value: -1_000_000_000, max_value: 1_000_000_000 };
const DEALS_TRIED: usize = 30;
const REMEMBERED_GAMES: i64 = 50;
const GAMES_LISTED: i64 = 5;

/// The moves of a game so far, as they are stored.
#[derive(Deserialize)]
pub struct MovesMade(Vec<Move>);

impl MovesMade {
    /// What they leave of the row on which they were made.
    pub fn rest_of<'a>(&self, row: &'a [i64]) -> &'a [i64] {
        &row[self.0.iter().fold(0..row.len(), |span, step| step.split(span).1)]
    }
}

/// How a learner wants a game to start.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(default)]
pub struct Setup {
    /// A row as people type it, or a JSON array. Without one, a row is dealt.
    #[serde(deserialize_with = "crate::judge::suite::typed::as_typed_or_null")]
    #[schema(example = "[5,3,4,5]")]
    pub row: Option<String>,
    pub learner_first: bool,
    /// `perfect`, or the id of a misconception that chooses moves.
    #[schema(example = "perfect")]
    pub engine: String,
    /// The assignment to play for, or `practice`. Without one, it is chosen as for a submission.
    #[schema(value_type = Option<String>, example = "practice")]
    pub assignment: Option<SubmitTo>,
}

impl Setup {
    pub fn could_count(&self) -> bool {
        self.row.is_none() && self.engine == Engine::Perfect.id()
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self { row: None, learner_first: true, engine: Engine::Perfect.id().into(), assignment: None }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// The engine replies at once.
    Move(Move),
    /// Takes back your last move and the reply to it.
    Undo,
    /// Shows the best moves.
    Hint,
    /// Starts a new game from the position before your first mistake.
    Retry,
}

pub struct StartGame<'a> {
    pub user_id: i64,
    pub problem: &'a StoredProblem,
    pub setup: &'a Setup,
    pub assignment_id: Option<i64>,
    pub withheld: Withheld,
}

/// Its fields are private, so that the receipt serves for this game's result and nothing else.
pub struct Act {
    game: Game,
    action: Action,
    receipt: Permit<Receipt>,
}

impl Act {
    pub fn new(game: Game, action: Action, receipt: Permit<Receipt>) -> Self {
        Self { game, action, receipt }
    }
}

pub async fn find(db: &Db, id: PublicId) -> Result<Unredacted<Game>> {
    store::find(db, id).await.map(Unredacted::new)
}

/// A learner's latest few games on one problem, the open ones first.
pub async fn recent(db: &Db, user_id: i64, problem_id: i64) -> Result<Unredacted<Vec<Game>>> {
    store::recent(db, user_id, problem_id, GAMES_LISTED).await.map(Unredacted::new)
}

/// Starting twice with the same setup and no action between gives one game.
pub async fn start(db: &Db, permit: Permit<StartGame<'_>>) -> Result<Game> {
    let StartGame { user_id, problem, setup, .. } = *permit;
    let task = problem.spec.row_game()?;
    let engine = Engine::find(&task.rules, &setup.engine).ok_or_else(|| {
        let known: Vec<_> = Engine::all(&task.rules).into_iter().map(Engine::id).collect();
        Error::Invalid(format!("There is no such engine for this game. Choose from: {}.", known.join(", ")))
    })?;
    let on = |row| Game::new(&permit, &task.rules, row, engine);
    let game = match &setup.row {
        Some(typed) => on(own_row(typed)?),
        None => {
            let earlier = store::recent(db, user_id, problem.id, REMEMBERED_GAMES).await?;
            let seen: Vec<_> = earlier.into_iter().map(|game| game.row).collect();
            dealt_game(task, &seen, on)?
        }
    };
    store::insert(db, game).await
}

fn own_row(typed: &str) -> Result<Vec<i64>> {
    let row = reader::read_row(typed).map_err(Error::invalid)?;
    OWN_ROWS.check(&row).map_err(|violation| Error::Invalid(format!("This row cannot be played: {violation}.")))?;
    Ok(row)
}

/// Prefers a row on which no simple strategy reaches the best margin, so that a win shows understanding.
fn dealt_game(task: &Task, seen_rows: &[Vec<i64>], on: impl Fn(Vec<i64>) -> Game) -> Result<Game> {
    let mut rng = Rng::unforeseeable()?;
    let mut next = || on(deal(task, &Preferences { seen_rows, ..Preferences::default() }, &mut rng).row);
    let first = next();
    let others = std::iter::repeat_with(next).take(DEALS_TRIED);
    Ok(others.chain([first.clone()]).min_by_key(Game::strategies_that_succeed).unwrap_or(first))
}

/// Does nothing unless the game is still at `revision`. A retry returns the new game.
pub async fn act(db: &Db, permit: Permit<Act>, revision: i64) -> Result<Game> {
    let Act { mut game, action, receipt } = permit.into_inner();
    if revision != game.revision {
        return Err(store::stale());
    }
    match action {
        Action::Move(step) => game.play(step)?,
        Action::Undo => game.undo()?,
        Action::Hint => game.show_hint()?,
        Action::Retry => return store::insert(db, Game { id: PublicId::random(), ..game.rewound()? }).await,
    }
    store::update(db, game, &receipt).await
}
