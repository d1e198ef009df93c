//! The sandbox on Linux.
//!
//! ```text
//! server ── socket ──> launcher ── fork ──> supervisor ── fork, for each run ──> program
//! launcher.rs          supervisor.rs        supervisor.rs, monitor.rs            confine.rs
//! ```
//!
//! The launcher is our own binary started afresh, so it has one thread, little memory and none of the server's
//! secrets. It enters new namespaces once, and its child, their init, supervises one run after another. Without
//! namespaces the launcher is the supervisor.
//!
//! Runs can share namespaces because the seccomp filter lets them make nothing there but processes and files. No
//! process can leave the run's process group, so one signal ends them all; the working directory is then emptied.
//! When the server dies its socket closes, and the supervisor ends the run in the same way.
//!
//! A run must not pay for the machine. `clock.rs` leaves out the time in which `activity.rs` saw it wait for a
//! processor, or `interaction.rs` for its interactor. `shortage.rs` makes a fault of an ending that the machine caused.

mod activity;
mod cgroup;
mod clock;
mod confine;
mod filter;
mod fork;
mod interaction;
mod launcher;
mod layout;
mod monitor;
mod mounts;
mod pinning;
mod scratch;
mod shortage;
mod supervisor;
mod usage;
mod view;
mod wire;

use std::fs;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::{Ending, Level, Limits, Run};
pub use cgroup::NICENESS;
pub use launcher::Launcher;
pub use scratch::{ScratchDir, memory_file};
pub use supervisor::run_if_launcher;
pub use wire::Protection;

/// Runs a program at `level`. The error says what failed and how to fix it.
pub fn try_level(level: Level) -> Result<Protection, String> {
    scratch::sweep();
    let (needs, fix) = match level {
        Level::Full => (
            "cgroups",
            "Give Counterplay a cgroup of its own: set `Delegate=yes` in its systemd unit, or start it with \
             `systemd-run --user --scope -p Delegate=yes counterplay`",
        ),
        Level::NoCgroups if apparmor_restricts_namespaces() => (
            "namespaces",
            "AppArmor keeps user namespaces from programs that have no profile, as on Ubuntu 24.04. Copy \
             `deploy/counterplay.apparmor` to `/etc/apparmor.d/counterplay`, see that it names this binary's \
             path, load it with `apparmor_parser -r /etc/apparmor.d/counterplay`, and start Counterplay again",
        ),
        Level::NoCgroups => (
            "namespaces",
            "Allow unprivileged user namespaces (see the sysctl `user.max_user_namespaces`), or run outside a \
             container",
        ),
        Level::NoNamespaces | Level::None => (
            "the sandbox",
            "It needs Linux 5.13 or later with seccomp and Landlock (`landlock` in the `lsm=` boot option), \
             and a writable TMPDIR",
        ),
    };
    run_shell(level).map_err(|error| format!("{needs} cannot be used: {error:#}. {fix}"))
}

fn run_shell(level: Level) -> anyhow::Result<Protection> {
    let cgroups = (level == Level::Full).then(cgroup::ControllerDirs::prepare).transpose()?;
    let protection = Protection { namespaces: level <= Level::NoCgroups, cgroups };
    let limits = Limits {
        cpu: Duration::from_secs(5),
        wall: Duration::from_secs(30),
        memory_bytes: 256 << 20,
        stack_bytes: 8 << 20,
        processes: 4,
        threads: 4,
        output_bytes: 1 << 20,
        scratch_bytes: 64 << 10,
        shadow_bytes: 0,
    };
    let command = ["/bin/sh", "-c", "echo > file && exit 42"].map(String::from);
    let run = Run::new(&command, [memory_file()?, memory_file()?, memory_file()?], limits);
    let finished = Launcher::start(&protection, &[]).context("starting the launcher")?.run(run)?;
    ensure!(finished.ending == Ending::Exited(42), "a test program ended with {:?}", finished.ending);
    Ok(protection)
}

/// The restriction spares root. A process that has a profile, ours or a container's, is failing for another reason.
fn apparmor_restricts_namespaces() -> bool {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    !rustix::process::geteuid().is_root()
        && read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").trim() == "1"
        && ["", "unconfined"].contains(&read("/proc/self/attr/apparmor/current").trim())
}
