//! Row games: rules, solvers and misconceptions. Pure: no I/O and no async.
//!
//! Values are `i64`. Totals and margins are `i128`, so that no accepted row overflows.

pub mod deal;
pub mod engine;
pub mod misconception;
pub mod reader;
pub mod recipe;
pub mod rng;
mod rules;
pub mod small_rows;
pub mod solver;
pub mod table;
mod task;
mod workload;

pub use rules::*;
pub use task::*;
pub use workload::*;
