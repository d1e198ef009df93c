//! Runs `counterplay judge` with a temporary folder of its own, so that all it leaves behind can be found.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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

/// What `doctor` says of the sandbox. The languages come after that, and closing the pipe spares their self-tests.
pub fn protection(doctor: &mut Command) -> String {
    let mut doctor = doctor.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(doctor.stdout.take().unwrap()).lines().map(Result::unwrap);
    let printed: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    doctor.wait().unwrap();
    printed.join("\n")
}

pub struct Host {
    home: TempDir,
    binary: PathBuf,
    pub level: &'static str,
    user: User,
    wrapper: Vec<String>,
}

impl Host {
    /// Fails unless the user gets this very level.
    pub fn new(level: &'static str, user: User) -> Host {
        let is_waived = level == "full" && std::env::var_os("TESTS_WITHOUT_CGROUPS").is_some();
        let level = if is_waived { "no-cgroups" } else { level };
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
        let host = Host { home, binary, level, user, wrapper: Vec::new() };
        let printed = protection(&mut host.counterplay("doctor"));
        assert!(
            printed.to_lowercase().starts_with(&format!("protection: {}\n", level.replace('-', " "))),
            "this test needs the level `{level}`. To test without cgroups, set TESTS_WITHOUT_CGROUPS.\n{printed}"
        );
        host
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
        let mut command = self.counterplay("judge");
        command.arg("--json").arg(problem).arg(source);
        command
    }

    fn counterplay(&self, subcommand: &str) -> Command {
        let mut words = self.wrapper.iter().map(OsStr::new).chain([self.binary.as_os_str()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args([subcommand, "--sandbox", self.level]);
        command.env_clear().envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("GUARD_TEST_SECRET", "set")]);
        command.env("COUNTERPLAY_REPAIR_SECONDS", "0");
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

    /// The trace of a run on no input, once it is known that nothing was left behind.
    pub fn trace(&self, misbehave: &str) -> Value {
        let printed = run(self.command_within(20.0, misbehave).args(["--trace", "/dev/null"]), "").success();
        assert_eq!((self.processes(), self.scratch_folders()), (Vec::new(), 0));
        serde_json::from_str(&printed).unwrap()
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
