//! What is stored about one user: a copy for them, and its erasure.

mod erase;
mod records;

pub use erase::{Erased, erase};
pub use records::{hack, hack_ids, records, submission_ids};
