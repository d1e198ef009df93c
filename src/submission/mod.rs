//! What learners send, how it was judged, and the progress that adds up to.

pub mod editorial;
mod model;
pub mod progress;
pub mod question;
mod receive;
pub mod search;
mod store;

pub use model::*;
pub use receive::receive;
pub use store::find;
