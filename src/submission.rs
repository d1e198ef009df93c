//! What learners send, how it was judged, and the progress that adds up to.

pub mod attempts;
pub mod coverage;
mod dispatcher;
pub mod editorial;
mod explanation;
pub mod fault;
pub mod hack;
pub mod health;
pub mod hint;
pub mod insight;
mod job;
pub mod latest;
pub mod leaderboard;
mod leads;
pub mod live;
mod model;
pub mod notice;
pub mod progress;
pub mod question;
mod receive;
pub mod rejudge;
mod repair;
pub mod search;
pub mod shown_input;
mod storage;
mod store;
mod submit_to;
mod target;
pub mod trial;
mod worker;

pub use dispatcher::{Dispatcher, LanguageStatus};
pub use model::*;
pub use receive::Submit;
pub use store::{Receipt, insert_judged};
pub use submit_to::SubmitTo;
