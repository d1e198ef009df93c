//! Runs `counterplay judge` with a temporary folder of its own, so that all it leaves behind can be found.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::languages::one_pile;
use crate::support::run;

const NOBODY: u32 = 65534;

#[derive(Clone, Copy)]
pub enum User {
    Current,
    /// `nobody` when the tests run as root.
    Ordinary,
}

impl User {
    fn other_id(self) -> Option<u32> {
        let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
        (matches!(self, User::Ordinary) && is_root).then_some(NOBODY)
    }

    pub fn give(self, path: &Path) {
        chown(path, self.other_id(), self.other_id()).unwrap();
    }

    pub fn runs(self, command: &mut Command) -> &mut Command {
        match self.other_id() {
            Some(id) => command.uid(id).gid(id),
            None => command,
        }
    }
}

pub struct Host {
    home: TempDir,
    binary: PathBuf,
    level: &'static str,
    user: User,
    wrapper: Vec<String>,
}

impl Host {
    pub fn new(level: &'static str, user: User) -> Host {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("tmp")).unwrap();
        user.give(home.path());
        user.give(&home.path().join("tmp"));
        let mut binary = PathBuf::from(env!("CARGO_BIN_EXE_counterplay"));
        if user.other_id().is_some() {
            // The build may be in a folder that only root can enter. `cp` makes the copy because a file that this
            // process has open for writing leaks into other tests' forks, and cannot be executed meanwhile.
            run(Command::new("cp").arg(&binary).arg(home.path()), "").success();
            binary = home.path().join("counterplay");
        }
        Host { home, binary, level, user, wrapper: Vec::new() }
    }

    /// Starts the judge through this command.
    pub fn under(self, wrapper: Vec<String>) -> Host {
        Host { wrapper, ..self }
    }

    /// The command that judges a right solution with `misbehave` added.
    pub fn command(&self, misbehave: &str) -> Command {
        self.command_on(Path::new("stone-game"), misbehave)
    }

    /// The same on a problem with this time limit and little memory.
    pub fn command_within(&self, seconds: f64, misbehave: &str) -> Command {
        self.command_on(&one_pile::package(self.home.path(), seconds, 64), misbehave)
    }

    pub fn command_on(&self, problem: &Path, misbehave: &str) -> Command {
        let source = self.home.path().join("solution.c");
        fs::write(&source, super::program(misbehave)).unwrap();
        self.user.give(&source);
        let mut words = self.wrapper.iter().map(OsStr::new).chain([self.binary.as_os_str()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words);
        command.args(["judge", "--json", "--sandbox", self.level]).arg(problem).arg(source);
        command.env_clear().envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("GUARD_TEST_SECRET", "set")]);
        command.env("HOME", self.home.path()).env("TMPDIR", self.temporary()).current_dir(self.home.path());
        self.user.runs(&mut command);
        command
    }

    /// The report, once it is known that nothing was left behind.
    #[track_caller]
    pub fn expect(&self, command: &mut Command, verdict: &str) -> Value {
        let finished = run(command, "");
        let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
        assert_eq!(report["verdict"], verdict, "{finished:?}");
        assert_eq!(self.processes(), Vec::<PathBuf>::new());
        assert_eq!(self.scratch_folders(), 0);
        report
    }

    pub fn scratch_folders(&self) -> usize {
        fs::read_dir(self.temporary()).unwrap().count()
    }

    /// The `/proc` folder of each launcher and sandboxed process: they all name a scratch folder.
    pub fn processes(&self) -> Vec<PathBuf> {
        let scratch = format!("{}/", self.temporary().display());
        let names_scratch = |file| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).contains(&scratch);
        let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        processes
            .filter(|process| names_scratch(process.join("cmdline")) || names_scratch(process.join("environ")))
            .collect()
    }

    fn temporary(&self) -> PathBuf {
        self.home.path().join("tmp")
    }
}
