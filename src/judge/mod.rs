//! Problem + submission -> report. No SQL and no HTTP.

pub mod answer;
pub mod code;
pub mod language;
mod report;
pub mod suite;
pub mod table;
pub mod task;

pub use report::*;
