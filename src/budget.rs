//! Bounds on what all requests together may use, shared so that no one holder can shut the others out.
//!
//! What the server finishes by itself is waited for, in [`Turns`]. What lasts as long as a client likes cannot be
//! waited for, so [`Holdings`] takes it back.

mod holdings;
mod turns;

pub use holdings::{Holding, Holdings};
pub use turns::{Turn, Turns};

/// How many processors this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
