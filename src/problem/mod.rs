//! What a problem is: its words, and the specification that it is judged by. No SQL.

pub mod builtin;
mod example;
pub mod format;
mod guide;
pub mod markdown;
mod model;
pub mod signature;

pub use example::Example;
pub use guide::{Difficulty, Guide};
pub use model::*;
