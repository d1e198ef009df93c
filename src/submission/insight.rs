//! What a learner's record says about them: their misconceptions, their activity and what to do next.

mod activity;
mod mistakes;
mod next;

pub use activity::{Day, activity};
pub use mistakes::{MadeMistake, misconceptions};
pub use next::{Reason, Step, next_steps};
