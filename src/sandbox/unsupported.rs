//! Systems other than Linux, where no sandbox can be made.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Fault, Finished, InteractionHandle, Level, Role, Run};

#[derive(Clone, Debug)]
pub enum Protection {}

pub fn try_level(_: Level) -> Result<Protection, String> {
    Err("the sandbox needs Linux: run Counterplay in a Linux virtual machine to judge code".into())
}

pub struct Launcher(Protection);

impl Launcher {
    pub(super) fn start(protection: &Protection, _: &[PathBuf]) -> io::Result<Launcher> {
        Ok(Launcher(protection.clone()))
    }

    pub fn run(&mut self, _: Run) -> Result<Finished, Fault> {
        match self.0 {}
    }
}

impl InteractionHandle {
    pub fn new(role: Role) -> io::Result<Self> {
        Ok(Self { role, shared: memory_file()? })
    }

    pub fn share(&self, role: Role) -> io::Result<Self> {
        Self::new(role)
    }

    pub fn end(&self, _: bool) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug)]
pub struct ScratchDir(tempfile::TempDir);

impl ScratchDir {
    pub fn new() -> io::Result<ScratchDir> {
        tempfile::tempdir().map(ScratchDir)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn run_if_launcher() -> Option<ExitCode> {
    None
}
