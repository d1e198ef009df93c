//! A row that is dealt for points is solved by nothing on the site until it is answered, even with the explorer on.

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::in_force::{self, DealtRow};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::problem::typed;

/// No dealt row is spelled at such length, and reading megabytes twice would be slow.
const LONGEST_READ: usize = 4096;
/// A shorter end of a game is solved at a glance, and is likely to be typed by chance.
const SHORTEST_POSITION: usize = 3;

impl Policy {
    /// A visitor could be any learner, so they must sign in for a row that is dealt to anybody.
    pub async fn require_not_dealt(&self, user: Option<&User>, problem: &StoredProblem, typed: &[&str]) -> Result<()> {
        let is_bound = match user {
            Some(user) => self.locks(user).await?.binds(problem),
            None => true,
        };
        if !is_bound || !problem.spec.has_explorer() {
            return Ok(());
        }
        let short = typed.iter().filter(|text| text.len() <= LONGEST_READ);
        let rows: Vec<_> = short.filter_map(|text| typed::row(text)).collect();
        let open = in_force::dealt_rows(&self.db, problem.family, user.map(|user| user.id), Time::now()).await?;
        match open.iter().find(|dealt| rows.iter().any(|row| gives_away(row, dealt))) {
            None => Ok(()),
            Some(_) if user.is_none() => Err(Error::SignInRequired),
            Some(dealt) => Err(Error::Conflict(format!(
                "The row {:?} is dealt to you for points in “{}”. Answer it or play it out first, or try another row.",
                dealt.row.0, dealt.assignment_title
            ))),
        }
    }
}

fn gives_away(row: &[i64], dealt: &DealtRow) -> bool {
    let left = dealt.moves.rest_of(&dealt.row);
    let is = |other: &[i64]| row == other || row.iter().rev().eq(other);
    is(&dealt.row) || left.len() >= SHORTEST_POSITION && is(left)
}
