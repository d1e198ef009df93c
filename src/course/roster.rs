//! Rosters as spreadsheets and learning platforms save them.
//!
//! [`read`] turns a file into learners, [`preview`] compares them with a class, and [`apply`] stores the result.

mod file;
mod import;
pub mod layouts;
pub mod links;
mod matching;
mod plan;
mod questions;

pub use file::{Column, Entry, Field, Guesses, Key, Layout, Roster, Sheet, Skipped, load, read};
pub use import::{apply, preview};
pub use plan::{Action, Plan};
pub use questions::{Answer, Answers, Question};
