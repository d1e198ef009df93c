//! An input that is dealt for points is solved by nothing on the site until it is answered, even with the explorer on.

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::in_force::{self, DealtRow};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::problem::abilities::Example;

/// A shorter end of a game is solved at a glance, and is likely to be typed by chance.
const SHORTEST_POSITION: usize = 3;

impl Policy {
    /// A visitor could be any learner, so they must sign in for an input that is dealt to anybody.
    pub async fn require_not_dealt(&self, user: Option<&User>, problem: &StoredProblem, typed: &[&str]) -> Result<()> {
        let is_bound = match user {
            Some(user) => self.locks(user).await?.binds(problem),
            None => true,
        };
        if !is_bound || !problem.spec.has_solver() {
            return Ok(());
        }
        let open = in_force::dealt_rows(&self.db, problem.family, user.map(|user| user.id), Time::now()).await?;
        // Spaces or zeros can make any input long, so all are read. That is slow, so only where one is dealt.
        let read = typed.iter().filter(|_| !open.is_empty()).filter_map(|text| problem.spec.read_example(text));
        let examples: Vec<_> = read.collect();
        match open.iter().find(|dealt| examples.iter().any(|example| gives_away(example, dealt))) {
            None => Ok(()),
            Some(_) if user.is_none() => Err(Error::SignInRequired),
            Some(DealtRow { example, assignment_title, .. }) => {
                let noun = example.noun();
                let or_play = if problem.spec.has_engine() { " or play it out" } else { "" };
                Err(Error::Conflict(format!(
                    "The {noun} {example} is dealt to you for points in “{assignment_title}”. \
                     Answer it{or_play} first, or try another {noun}."
                )))
            }
        }
    }
}

fn gives_away(example: &Example, dealt: &DealtRow) -> bool {
    let (Some(row), Some(whole)) = (example.row(), dealt.example.row()) else { return *example == dealt.example };
    let left = dealt.moves.rest_of(whole);
    let is = |other: &[i64]| row == other || row.iter().rev().eq(other);
    is(whole) || left.len() >= SHORTEST_POSITION && is(left)
}
