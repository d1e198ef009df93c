//! Problem + submission -> report. No SQL and no HTTP.

pub mod answer;
mod report;
pub mod suite;

pub use report::*;
