//! What a problem is: its words, and the specification that it is judged by. No SQL.

pub mod abilities;
pub mod builtin;
pub mod checktestdata;
pub mod format;
mod guide;
pub mod latex;
pub mod markdown;
mod mistake;
mod model;
pub mod oracle;
pub mod package;
mod parts;
mod sample;
pub mod shape;
pub mod signature;
pub mod slug;
pub mod solver;
pub mod tokens;
pub mod typed;

pub use guide::{Difficulty, Guide, MAX_HINTS};
pub use mistake::MistakeText;
pub use model::*;
pub use parts::*;
pub use sample::{Sample, SampleRow};
