//! Who may play a game, and who may look at one.

use super::locks::{Locked, require_unlocked};
use super::permit::Permit;
use super::receipt::NextWork;
use super::{Policy, ReadableProblem, visibility};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::Phase;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::play::{self, Act, Action, Game, Setup, StartGame, Withheld};
use crate::submission::{Kind, Receipt};

impl Policy {
    pub async fn permit_game<'a>(
        &self,
        user: &User,
        problem: &'a ReadableProblem,
        setup: &'a Setup,
    ) -> Result<Permit<StartGame<'a>>> {
        self.rate_limit.check(user)?;
        let locked = self.locked(Some(user), problem).await?;
        if let Some(row) = &setup.row {
            require_unlocked(&locked.own_rows)?;
            self.require_not_dealt(Some(user), problem, &[row]).await?;
        }
        let work = NextWork::now(user, problem, Kind::Play);
        let receipt = if setup.could_count() {
            self.receipt(work, setup.assignment).await?
        } else {
            self.locate(work, setup.assignment).await?.0
        };
        let Receipt { user_id, assignment_id, .. } = receipt;
        let withheld = withheld(locked, setup.row.is_none());
        Ok(Permit::grant(StartGame { user_id, problem, setup, assignment_id, withheld }))
    }

    /// The user's latest few games on a problem, the open ones first.
    pub async fn recent_games(&self, user: &User, problem: &StoredProblem) -> Result<Vec<Game>> {
        let locked = self.locked(Some(user), problem).await?;
        let games = play::recent(&self.db, user.id, problem.id).await?.open();
        Ok(games.into_iter().map(|game| Game { withheld: withheld(locked.clone(), game.dealt), ..game }).collect())
    }

    pub async fn game(&self, user: &User, id: PublicId) -> Result<Game> {
        let game = play::find(&self.db, id).await?.open();
        let may_see = game.user_id == user.id || play::is_within(&self.db, id, visibility::seen_by(user)).await?;
        if !may_see {
            return Err(Error::NotFound("game"));
        }
        let problem = self.catalog.get(game.problem_id).await?;
        Ok(Game { withheld: withheld(self.locked(Some(user), &problem).await?, game.dealt), ..game })
    }

    /// Staff may watch, but only its learner plays a game, and only while they can see its problem.
    pub async fn permit_game_action(&self, user: &User, id: PublicId, action: Action) -> Result<Permit<Act>> {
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
            self.rate_limit.check(user)?;
        }
        // A game counts only for an assignment that is open both when it begins and when it ends.
        let at = Time::now();
        let participation = self.participation(user.id, at).await?;
        let open = participation.assignments.iter().filter(|active| active.phase == Phase::Open);
        let assignment_id = open.map(|active| active.assignment.id).find(|id| game.assignment_id == Some(*id));
        let practice = Receipt::practice(user.id, game.problem_id, at);
        let receipt = Permit::grant(Receipt { assignment_id, is_limited: !game.takes_attempt, ..practice });
        Ok(Permit::grant(Act::new(game, action, receipt)))
    }
}

fn withheld(locked: Locked, is_dealt: bool) -> Withheld {
    let moves = locked.own_rows.filter(|_| !is_dealt);
    let review = locked.game_reviews.or_else(|| moves.clone());
    Withheld { moves, hint: locked.game_hints, review, explorer: locked.explorer }
}
