//! Source text -> a program that runs in the sandbox.
//!
//! A language is a `Toolchain` in `builtin.rs`, named in `id.rs`. It may have a `Driver`, to take bare functions too, and
//! `Checks`, to find the line of a crash. One with a grammar in `syntax/` and a server in `sweep/` gets suspect lines.

mod builder;
mod builtin;
mod bundle;
mod cache;
mod checks;
mod compile;
mod crash;
mod discovery;
mod driver;
mod fingerprint;
mod id;
mod kept;
mod messages;
mod patch;
mod preprocessor;
mod program;
mod search;
mod shape;
mod stdin_use;
pub mod sweep;
pub mod syntax;
#[cfg(all(test, target_os = "linux"))]
mod tests;
pub mod tokens;
mod tool;
mod toolchain;
pub mod trace;

pub use builder::Compiled;
pub use bundle::NotBuilt;
pub use cache::Settings;
pub use checks::CheckedProgram;
pub use crash::{Crash, CrashKind, Variable};
pub use discovery::Toolchains;
pub use id::Language;
pub use patch::{Change, Patch};
pub use program::{Execution, Program, RunLimits};
