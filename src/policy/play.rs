//! Who may play a game, and who may look at one.

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::play::{self, Action, Game, Setup};

const GAMES_LISTED: i64 = 5;

impl Policy {
    pub async fn start_game(&self, user: &User, problem: &StoredProblem, setup: &Setup) -> Result<Game> {
        self.keep_pace(user)?;
        play::start(&self.db, user.id, problem, setup).await
    }

    /// The user's latest few games on a problem, the open ones first.
    pub async fn recent_games(&self, user: &User, problem: &StoredProblem) -> Result<Vec<Game>> {
        play::recent(&self.db, user.id, problem.id, GAMES_LISTED).await
    }

    pub async fn game(&self, user: &User, id: PublicId) -> Result<Game> {
        let game = play::find(&self.db, id).await?;
        let may_see = game.user_id == user.id || self.teaches(user, game.user_id).await?;
        if may_see { Ok(game) } else { Err(Error::NotFound("game")) }
    }

    /// Staff may watch, but only its learner plays a game, and only while they can see its problem.
    pub async fn act(&self, user: &User, id: PublicId, revision: i64, action: Action) -> Result<Game> {
        let game = self.game(user, id).await?;
        if game.user_id != user.id {
            return Err(Error::forbidden("This is someone else's game."));
        }
        self.problem(Some(user), &game.problem_slug).await?;
        if let Action::Retry = action {
            self.keep_pace(user)?;
        }
        play::act(&self.db, game, revision, action).await
    }
}
