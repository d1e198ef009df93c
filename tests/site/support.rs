//! Starts the real binary and talks to it.
//!
//! ```ignore
//! let mut site = Site::start();
//! let learner = site.learner("learner-1");
//! let result = learner.post("/some/form", &[("field", "value")]).follow();
//! assert_eq!(result.text_of("h1"), "Accepted");
//!
//! site.restart(); // clients keep their cookies and find the new port
//! let list = site.api("learner-1").get("/submissions").expect(200).json();
//! ```

mod api;
mod client;
mod command;
mod contest;
mod course;
pub mod flood;
mod reply;
mod site;
mod wait;

pub use api::Api;
pub use client::Client;
pub use command::{Finished, counterplay, run};
pub use contest::{BEFORE_START, Contest, at_minute, contest_form, stone_game_contest};
pub use course::{Class, assignment_form};
pub use reply::{Reply, texts};
pub use site::{PASSWORD, Site};
pub use wait::{PATIENCE, stream_lines, wait_for, wait_until};
