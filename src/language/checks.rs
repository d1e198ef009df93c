//! What a language declares so that a crash or an endless loop gets its line.
//!
//! A checked run is an ordinary run in the sandbox, of a build that reports on standard error. The program can forge
//! that report, so it is trusted only for a kind from a closed list and a line that the source has.
//!
//! The code that is added to a learner's is in `templates/checks`.

pub mod c;
pub mod cpp;
pub mod java;
pub mod javascript;
mod marks;
mod passes;
pub mod python;
mod rebuild;
mod report;
mod run;
pub mod rust;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod unset;

use self::marks::Marks;
use self::report::Reader;
pub use self::run::CheckedProgram;
use self::unset::Unset;
use super::toolchain::Profile;

pub struct Checks {
    /// The build that stops at its first fault, and reports it.
    pub faults: Variant,
    pub reader: Reader,
    /// Whether that build stops at faults that the ordinary one survives.
    pub finds_silent_faults: bool,
    /// Set if it has room for fewer calls than the ordinary one: what that one says when it runs out of room too.
    pub out_of_stack: Option<&'static [&'static str]>,
    pub unset: Option<Unset>,
    /// The build that says which of its loops are going round, as `passes.rs` reads it.
    pub loops: Variant,
    /// None if that build marks its own loops.
    pub marks: Option<Marks>,
}

/// How a build and its run differ from the ordinary ones.
pub struct Variant {
    pub profile: Option<Profile>,
    /// Put beside the source.
    pub files: &'static [(&'static str, &'static str)],
    /// Put after the source's last line.
    pub appended: &'static str,
    /// Each is added to the compiler's command in turn, until one works. With none, the ordinary build is used.
    pub tries: &'static [&'static str],
    /// Turns the ordinary command's template into this one's.
    pub run: fn(&str) -> String,
    pub shadow_bytes: u64,
}

impl Variant {
    const PLAIN: Variant =
        Variant { profile: None, files: &[], appended: "", tries: &[""], run: str::to_owned, shadow_bytes: 0 };
}

/// What a build of ours exits with once it has reported a fault.
const REPORTED: i32 = 86;
