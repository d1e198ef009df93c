//! Contests: their teams, standings, clarifications and hacks.

mod actions;
mod backlog;
pub mod board;
pub mod clarification;
pub mod edit;
pub mod entering;
pub mod feed;
pub mod hack;
pub mod live;
mod model;
pub mod standings;
mod team;
pub mod upgrade;

pub use actions::{ContestAccess, ManageContest, Participate};
pub use model::{Contest, ContestPhase, ContestProblem, Entry, Letters, Scoring};
pub use team::Team;
