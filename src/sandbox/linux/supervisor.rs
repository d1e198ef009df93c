//! The launcher process: sets up what its runs share, then carries out one request after another.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use rustix::fs::Mode;
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::cgroup::{Cgroup, Refusals};
use super::confine::{self, Confinement};
use super::link::{Link, Peer};
use super::shortage::{Disk, MemoryKills};
use super::view::{self, View};
use super::watch::{Surroundings, Watch};
use super::wire::{self, Request, Setup};
use super::{mounts, scratch};
use crate::sandbox::{Fault, Finished, Work};

pub const SUBCOMMAND: &str = "__sandbox-launcher";

/// Acts as the launcher if this process was started as one. Call it before starting any thread.
pub fn run_if_launcher() -> Option<ExitCode> {
    let mut args = std::env::args_os().skip(1);
    if args.next()? != SUBCOMMAND {
        return None;
    }
    let setup = serde_json::from_slice(args.next()?.as_encoded_bytes()).ok()?;
    Some(if serve(setup).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// In unit tests `/proc/self/exe` is the test harness, whose `main` is not ours.
#[cfg(test)]
#[allow(unsafe_code)]
#[used]
// SAFETY: the section holds functions to call before `main`, and this is one.
#[unsafe(link_section = ".init_array")]
static LAUNCH_BEFORE_THE_TEST_HARNESS: extern "C" fn() = {
    extern "C" fn launch() {
        if run_if_launcher().is_some() {
            std::process::exit(0);
        }
    }
    launch
};

fn serve(setup: Setup) -> io::Result<()> {
    forget_inheritance();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut supervisor = Supervisor::new(setup).map_err(|error| Fault(format!("{error:#}")));
    loop {
        let (request, streams) = match wire::receive(&socket) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            received => received?,
        };
        let reply = match &mut supervisor {
            Ok(supervisor) => supervisor.run(&request, streams, &socket).map_err(|error| Fault(format!("{error:#}"))),
            Err(fault) => Err(fault.clone()),
        };
        wire::send(&socket, &reply, &[])?;
    }
}

/// Drops the descriptors and ignored signals that came from whatever started the server.
#[allow(unsafe_code)]
fn forget_inheritance() {
    // SAFETY: nothing in this process owns a descriptor above 2 yet, or relies on a handler for these signals.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    process::umask(Mode::from_raw_mode(0o022));
}

struct Supervisor {
    setup: Setup,
    confinement: Confinement,
    memory_kills: MemoryKills,
    refusals: Refusals,
    /// The last run's view of the files, kept because the next run usually wants the same.
    view: Option<View>,
}

impl Supervisor {
    fn new(mut setup: Setup) -> anyhow::Result<Supervisor> {
        let confinement = Confinement::new(setup.protection.namespaces)?;
        // When the whole machine runs short of memory, runs should go before the server.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        setup.hidden.extend(setup.home.parent().map(Into::into));
        setup.hidden = setup.hidden.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        fs::create_dir(setup.home.join(view::SCRATCH))?;
        let memory_kills = MemoryKills::open();
        let refusals = Refusals::from_now();
        if setup.protection.namespaces {
            mounts::enter_namespaces()?;
            continue_as_init()?;
            mounts::mount_own_proc()?;
        }
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Supervisor { setup, confinement, memory_kills, refusals, view: None })
    }

    fn run(&mut self, request: &Request, mut streams: Vec<OwnedFd>, server: &UnixStream) -> anyhow::Result<Finished> {
        let link = request.role.and_then(|role| Some(Link { role, board: streams.pop()?.into() }));
        let streams: [OwnedFd; 3] = streams.try_into().map_err(|_| anyhow!("a run's streams did not arrive"))?;
        let streams = streams.map(File::from);
        // An error below drops the view, so that no later run gets a working directory that was not emptied.
        let view = View::reuse_or_build(self.view.take(), &self.setup, request)?;
        let parents = self.setup.protection.cgroups.as_ref();
        let cgroup = parents.map(|parents| parents.create(&self.setup.home, &request.limits)).transpose()?;
        let around = Surroundings {
            limits: &request.limits,
            work: view.work_from_outside(),
            cgroup: cgroup.as_ref(),
            disk: Disk::before_run(&view, &request.limits)?,
            memory_kills: cgroup.is_none().then(|| (&self.memory_kills, self.memory_kills.count())),
            refusals: &self.refusals,
            peer: match link {
                Some(link) => Some(Peer::new(link, streams[0].try_clone()?, request.limits.output_bytes)),
                None => None,
            },
        };

        let (mut failure_reader, mut failure_writer) = io::pipe()?;
        let (child, in_cgroup) = fork_into(cgroup.as_ref()).context("starting a process")?;
        let Some(leader) = child else {
            let to_join = cgroup.as_ref().filter(|_| !in_cgroup);
            let Err(error) = self.confinement.execute(request, streams, &view, to_join);
            let _ = write!(failure_writer, "{error:#}");
            confine::exit_at_once(0);
        };
        drop(failure_writer);
        let watch = Watch::new(leader, streams, around);
        // The pipe closes with nothing in it when the program starts.
        let mut failure = String::new();
        failure_reader.read_to_string(&mut failure)?;
        let finished = watch.until_finished(server);

        match request.work {
            Work::Scratch => scratch::empty(view.work_from_outside()).context("emptying the working directory")?,
            Work::Folder(_) => scratch::make_executable(view.work_from_outside()),
        }
        self.view = Some(view);
        if !failure.is_empty() {
            bail!(failure);
        }
        finished
    }
}

/// Only a child can enter the new PID namespace. The parent stays to wait for it, and never returns.
fn continue_as_init() -> io::Result<()> {
    if let Some(init) = fork()? {
        let _ = process::waitpid(Some(init), WaitOptions::empty());
        confine::exit_at_once(0);
    }
    Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
}

#[allow(unsafe_code)]
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: this process has one thread, so the child finds no lock held.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        pid => Ok(Pid::from_raw(pid)),
    }
}

/// Forks, and says whether the child is already in `cgroup`. Moving it there later can wait many milliseconds for
/// a kernel-wide lock in cgroup v2.
#[allow(unsafe_code)]
fn fork_into(cgroup: Option<&Cgroup>) -> io::Result<(Option<Pid>, bool)> {
    const CLONE_INTO_CGROUP: u64 = 1 << 33;
    if let Some(folder) = cgroup.and_then(Cgroup::unified_descriptor) {
        // `struct clone_args`: `flags` is its first field, `exit_signal` its fifth and `cgroup` its last.
        let args: [u64; 11] = [CLONE_INTO_CGROUP, 0, 0, 0, libc::SIGCHLD as u64, 0, 0, 0, 0, 0, folder as u64];
        // SAFETY: with no stack and no sharing flags this is `fork`, which is sound here as above.
        let pid = unsafe { libc::syscall(libc::SYS_clone3, args.as_ptr(), size_of_val(&args)) };
        if pid >= 0 {
            return Ok((Pid::from_raw(pid as i32), true));
        }
    }
    Ok((fork()?, false))
}
