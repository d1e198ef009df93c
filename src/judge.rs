//! Problem + submission -> report. No SQL and no HTTP.

pub mod answer;
pub mod code;
mod note;
mod report;
pub mod suite;
pub mod table;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use note::{GrowthRate, Note};
pub use report::*;
