//! Runs the binary's one-shot commands.

use std::io::Write;
use std::process::{Command, ExitStatus, Stdio};

/// The binary under test, free of the developer's own `COUNTERPLAY_*` settings.
///
/// It searches for no suspect lines, which takes seconds for each wrong program, unless given `--repair-seconds`.
pub fn counterplay() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_counterplay"));
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("COUNTERPLAY_") {
            command.env_remove(name);
        }
    }
    command.env("COUNTERPLAY_REPAIR_SECONDS", "0");
    command
}

/// Runs `command` to its end with `input` on its standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("the command starts");
    let mut stdin = child.stdin.take().expect("standard input is piped");
    let input = input.as_ref();
    let output = std::thread::scope(|scope| {
        // A command that refuses its input may close the pipe early, so a failed write is no fault.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().expect("the command ends")
    });
    Finished {
        status: output.status,
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// What a command left behind.
#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Standard output of a command that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.status.success(), "the command failed: {self:?}");
        self.stdout
    }

    /// Standard error of a command that must have failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(!self.status.success(), "the command should have failed: {self:?}");
        self.stderr
    }
}
