//! Problem + submission -> report. No SQL and no HTTP.

pub mod answer;
pub mod code;
#[cfg(test)]
mod dealt_tests;
pub mod evidence;
mod exchange;
mod failing_input;
mod note;
#[cfg(all(test, target_os = "linux"))]
mod python_tests;
pub mod recurrence;
mod report;
pub mod suite;
mod suspect;
pub mod table;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod wrong_cell;

pub use exchange::{Exchange, Speaker};
pub use failing_input::{FailingInput, Origin, Retest};
pub use note::{GrowthRate, Note, Slip};
pub use report::*;
pub use suspect::{EditedLine, Suspect};
pub use wrong_cell::{ComparedCell, WrongCell};
