//! Bounds on what all requests together may use, shared so that no one holder can shut the others out.
//!
//! What the server finishes by itself is waited for, at a [`FairSemaphore`]. What lasts as long as a client likes
//! cannot be waited for, so a [`Quota`] takes it back.

mod quota;
mod semaphore;

pub use quota::{Quota, Reservation};
pub use semaphore::{FairSemaphore, Turn};

/// How many processors this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
