//! Who may play a game, and who may look at one.

use super::locks::{Locked, require_unlocked};
use super::{Policy, visibility};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::Phase;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::play::{self, Action, Game, Setup, Withheld};
use crate::submission::{Kind, Receipt};

const GAMES_LISTED: i64 = 5;

impl Policy {
    pub async fn start_game(&self, user: &User, problem: &StoredProblem, setup: &Setup) -> Result<Game> {
        self.check_rate_limit(user)?;
        let locked = self.locked(Some(user), problem).await?;
        if let Some(row) = &setup.row {
            require_unlocked(&locked.own_rows)?;
            self.require_not_dealt(Some(user), problem, &[row]).await?;
        }
        let receipt = if setup.could_count() {
            self.receipt(user, problem, Kind::Play, setup.assignment).await?
        } else {
            self.unjudged_receipt(user, problem, Kind::Play, setup.assignment).await?
        };
        Ok(under(locked, play::start(&self.db, user.id, problem, setup, receipt.assignment_id).await?))
    }

    /// The user's latest few games on a problem, the open ones first.
    pub async fn recent_games(&self, user: &User, problem: &StoredProblem) -> Result<Vec<Game>> {
        play::recent(&self.db, user.id, problem.id, GAMES_LISTED).await
    }

    pub async fn game(&self, user: &User, id: PublicId) -> Result<Game> {
        let game = play::find(&self.db, id).await?;
        let may_see = game.user_id == user.id || play::is_within(&self.db, id, visibility::seen_by(user)).await?;
        if !may_see {
            return Err(Error::NotFound("game"));
        }
        let problem = self.catalog.get(game.problem_id).await?;
        Ok(under(self.locked(Some(user), &problem).await?, game))
    }

    /// Staff may watch, but only its learner plays a game, and only while they can see its problem.
    pub async fn act(&self, user: &User, id: PublicId, revision: i64, action: Action) -> Result<Game> {
        let game = self.game(user, id).await?;
        if game.user_id != user.id {
            return Err(Error::forbidden("This is someone else's game."));
        }
        self.problem(Some(user), &game.problem_slug).await?;
        require_unlocked(match action {
            Action::Move(_) | Action::Undo => &game.withheld.moves,
            Action::Hint => &game.withheld.hint,
            // Where a retry begins shows the first mistake.
            Action::Retry => &game.withheld.review,
        })?;
        if let Action::Retry = action {
            self.check_rate_limit(user)?;
        }
        // A game counts only for an assignment that is open both when it begins and when it ends.
        let at = Time::now();
        let open = self
            .participation(user.id, at)
            .await?
            .assignments
            .clone()
            .into_iter()
            .filter(|active| active.phase == Phase::Open);
        let assignment_id = open.map(|active| active.assignment.id).find(|id| game.assignment_id == Some(*id));
        let receipt = Receipt { at, assignment_id, is_limited: !game.takes_attempt, team_id: None };
        let withheld = game.withheld.clone();
        Ok(Game { withheld, ..play::act(&self.db, game, revision, action, receipt).await? })
    }
}

fn under(locked: Locked, game: Game) -> Game {
    let moves = locked.own_rows.filter(|_| !game.dealt);
    let review = locked.game_reviews.or_else(|| moves.clone());
    Game { withheld: Withheld { moves, hint: locked.game_hints, review, explorer: locked.explorer }, ..game }
}
