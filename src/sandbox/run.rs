//! What to run, and how it ended.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug)]
pub struct Run {
    /// An absolute path, which is made readable, or a name to look for on the sandbox's `PATH`.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Files and folders to read and execute, at their own paths, besides the base system.
    pub readable: Vec<PathBuf>,
    pub work: WorkDir,
    /// Standard input, output and error.
    pub streams: [File; 3],
    pub limits: Limits,
    pub interaction: Option<InteractionHandle>,
}

impl Run {
    /// In a scratch directory, with only the base system and the program to read.
    pub fn new(command: &[String], streams: [File; 3], limits: Limits) -> Run {
        let mut words = command.iter().map(OsString::from);
        let program = words.next().unwrap_or_default().into();
        let args = words.collect();
        Run { program, args, readable: vec![], work: WorkDir::Scratch, streams, limits, interaction: None }
    }
}

/// Makes a run one side of an interaction, so that its clock does not count the other side's time.
#[derive(Debug)]
pub struct InteractionHandle {
    pub(super) role: Role,
    pub(super) shared: File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Program,
    Interactor,
}

/// The working directory: the only place where a run can write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkDir {
    /// Empty at the start, and gone afterwards.
    Scratch,
    /// A folder inside a `ScratchDir`. Every file in it is executable afterwards.
    Folder(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Leaves out waiting for a processor, and for the other side of an interaction.
    pub wall: Duration,
    /// Resident memory, of all processes together.
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub processes: u32,
    /// Of all processes together, at one time.
    pub threads: u32,
    /// For each of standard output and standard error, when it is a file. A pipe is bounded by its reader.
    pub output_bytes: u64,
    /// All that the working directory holds. Each file or folder counts as at least 4 KiB.
    pub scratch_bytes: u64,
    /// The addresses that a sanitizer reserves as the program starts. What it touches of them counts as memory.
    pub shadow_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finished {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory_bytes: u64,
}

/// A run that passed a limit ends by that limit, even if it went on to exit by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    ScratchLimit,
    ProcessLimit,
}

/// The sandbox or the machine failed, or the program could not be started. It says nothing about the program's behaviour.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct Fault(pub(super) String);

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Fault {
        Fault(format!("the sandbox failed: {error}"))
    }
}
