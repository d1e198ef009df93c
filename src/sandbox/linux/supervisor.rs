//! The launcher process: sets up what its runs share, then carries out one request after another.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use rustix::fs::Mode;
use rustix::process::{self, Signal, WaitOptions};

use super::cgroup::PidsLimitHits;
use super::confine::Confinement;
use super::fork::{exit_at_once, fork, fork_into};
use super::interaction::Peer;
use super::monitor::{Monitor, RunContext};
use super::shortage::{Disk, OomKills};
use super::view::{self, FileView};
use super::wire::{self, Request, Setup};
use super::{mounts, scratch};
use crate::sandbox::{Fault, Finished, InteractionHandle, WorkDir};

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
    reset_inherited_state();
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
fn reset_inherited_state() {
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
    oom_kills: OomKills,
    pids_limit_hits: PidsLimitHits,
    /// The last run's view of the files, kept because the next run usually wants the same.
    view: Option<FileView>,
}

impl Supervisor {
    fn new(mut setup: Setup) -> anyhow::Result<Supervisor> {
        let confinement = Confinement::new(setup.protection.namespaces)?;
        // When the whole machine runs short of memory, runs should go before the server.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        setup.hidden.extend(setup.home.parent().map(Into::into));
        setup.hidden = setup.hidden.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        fs::create_dir(setup.home.join(view::SCRATCH))?;
        let oom_kills = OomKills::open();
        let pids_limit_hits = PidsLimitHits::from_now();
        if setup.protection.namespaces {
            mounts::enter_namespaces()?;
            continue_as_init()?;
            mounts::mount_own_proc()?;
        }
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Supervisor { setup, confinement, oom_kills, pids_limit_hits, view: None })
    }

    fn run(&mut self, request: &Request, mut streams: Vec<OwnedFd>, server: &UnixStream) -> anyhow::Result<Finished> {
        let interaction = request.role.and_then(|role| Some(InteractionHandle { role, shared: streams.pop()?.into() }));
        let streams: [OwnedFd; 3] = streams.try_into().map_err(|_| anyhow!("a run's streams did not arrive"))?;
        let streams = streams.map(File::from);
        // An error below drops the view, so that no later run gets a working directory that was not emptied.
        let view = FileView::reuse_or_build(self.view.take(), &self.setup, request)?;
        let parents = self.setup.protection.cgroups.as_ref();
        let cgroup = parents.map(|parents| parents.create(&self.setup.home, &request.limits)).transpose()?;
        let context = RunContext {
            limits: &request.limits,
            work: &view.work_from_outside,
            cgroup: cgroup.as_ref(),
            disk: Disk::before_run(&view, &request.limits)?,
            oom_kills: cgroup.is_none().then(|| (&self.oom_kills, self.oom_kills.count())),
            pids_limit_hits: &self.pids_limit_hits,
            peer: match interaction {
                Some(interaction) => Some(Peer::new(interaction, streams[0].try_clone()?, request.limits.output_bytes)),
                None => None,
            },
        };

        let (mut failure_reader, mut failure_writer) = io::pipe()?;
        let (child, in_cgroup) = fork_into(cgroup.as_ref()).context("starting a process")?;
        let Some(leader) = child else {
            let to_join = cgroup.as_ref().filter(|_| !in_cgroup);
            let Err(error) = self.confinement.execute(request, streams, &view, to_join);
            let _ = write!(failure_writer, "{error:#}");
            exit_at_once(0);
        };
        drop(failure_writer);
        let monitor = Monitor::new(leader, streams, context);
        // The pipe closes with nothing in it when the program starts.
        let mut failure = String::new();
        failure_reader.read_to_string(&mut failure)?;
        let finished = monitor.until_finished(server);

        match request.work {
            WorkDir::Scratch => scratch::empty(&view.work_from_outside).context("emptying the working directory")?,
            WorkDir::Folder(_) => scratch::make_executable(&view.work_from_outside),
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
        exit_at_once(0);
    }
    Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
}
