//! The server's handle on a launcher process.

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::scratch::ScratchDir;
use super::wire::{self, Protection, Request, Setup};
use super::{clock, supervisor};
use crate::sandbox::{Fault, Finished, Run};

/// How long after a run's ceiling a silent launcher is given up.
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);
/// In an interaction the other side's time comes on top.
const INTERACTION_REPLY_TIMEOUT: Duration = Duration::from_secs(3600);

/// Carries out runs one after another.
pub struct Launcher {
    socket: UnixStream,
    process: Child,
    _home: ScratchDir,
}

impl Launcher {
    pub(in crate::sandbox) fn start(protection: &Protection, hidden: &[PathBuf]) -> io::Result<Launcher> {
        let home = ScratchDir::new()?;
        let setup = Setup { protection: protection.clone(), home: home.path().to_owned(), hidden: hidden.to_vec() };
        let (socket, their_socket) = UnixStream::pair()?;
        // This path still names the running version after an upgrade has replaced the file.
        let process = Command::new("/proc/self/exe")
            .arg0("counterplay")
            .arg(supervisor::SUBCOMMAND)
            .arg(serde_json::to_string(&setup)?)
            .env_clear()
            .stdin(OwnedFd::from(their_socket))
            .stdout(Stdio::null())
            // Ctrl-C must reach only the server, so that the supervisor lives to clear up.
            .process_group(0)
            .spawn()?;
        Ok(Launcher { socket, process, _home: home })
    }

    /// Returns once every process of the run is gone.
    pub fn run(&mut self, run: Run) -> Result<Finished, Fault> {
        self.exchange(run).unwrap_or_else(|error| {
            // A late reply must not be taken for the next run's.
            let _ = self.process.kill();
            let _ = self.socket.shutdown(Shutdown::Both);
            Err(Fault(format!("the sandbox's launcher did not answer: {error}")))
        })
    }

    fn exchange(&self, run: Run) -> io::Result<Result<Finished, Fault>> {
        let Run { program, args, readable, work, streams, limits, interaction } = run;
        let timeout = if interaction.is_some() { INTERACTION_REPLY_TIMEOUT } else { REPLY_TIMEOUT };
        self.socket.set_read_timeout(Some(clock::ceiling(limits.wall).saturating_add(timeout)))?;
        let request =
            Request { program, args, readable, work, limits, role: interaction.as_ref().map(|handle| handle.role) };
        let mut descriptors = Vec::from_iter(streams.iter().map(AsFd::as_fd));
        descriptors.extend(interaction.as_ref().map(|handle| handle.shared.as_fd()));
        wire::send(&self.socket, &request, &descriptors)?;
        // Whoever holds the other end of a pipe must see it close when the program ends.
        drop(streams);
        Ok(wire::receive(&self.socket)?.0)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}
