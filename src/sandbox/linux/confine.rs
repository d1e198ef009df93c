//! What a forked child gives up before it becomes the program.

use std::convert::Infallible;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, ensure};
use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetStatus, Scope, make_bitflags,
};
use rustix::process::{self, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use seccompiler::BpfProgram;

use super::cgroup::{Cgroup, NICENESS};
use super::filter;
use super::layout::PathAccess;
use super::view::FileView;
use super::wire::Request;
use crate::sandbox::Limits;

const OPEN_FILES: u64 = 256;
/// The start of a range that neither distributions nor systemd give to users or containers.
const FIRST_RUN_USER: u32 = 0x7000_0000;
const NOBODY: u32 = 65534;
const FIRST_LANDLOCK_WITH_SIGNALS: i64 = 6;

pub struct Confinement {
    filter: BpfProgram,
    /// Under root, the user that this launcher's runs become. Each launcher has its own, and so its own count of
    /// processes.
    run_user: Option<u32>,
    namespaces: bool,
}

impl Confinement {
    pub fn new(namespaces: bool) -> anyhow::Result<Confinement> {
        let landlock = landlock_version();
        ensure!(landlock >= 1, "the kernel does not offer Landlock");
        let signals_stay_inside = namespaces || landlock >= FIRST_LANDLOCK_WITH_SIGNALS;
        Ok(Confinement {
            filter: filter::compile(signals_stay_inside).context("compiling the seccomp filter")?,
            run_user: process::geteuid().is_root().then(|| FIRST_RUN_USER + std::process::id()),
            namespaces,
        })
    }

    /// Confines this process and replaces it with the program. Each step needs something that a later one removes.
    pub fn execute(
        &self,
        request: &Request,
        streams: [File; 3],
        view: &FileView,
        cgroup: Option<&Cgroup>,
    ) -> anyhow::Result<Infallible> {
        process::setpgid(None, None)?;
        cgroup.map(Cgroup::join).transpose().context("joining the cgroup")?;
        let rules = self.file_rules(view, &streams).context("making Landlock rules")?;
        view.enter().context("entering the working directory")?;
        process::nice(NICENESS)?;
        let shares_user = self.drop_privileges().context("dropping privileges")?;
        // Changing user clears this setting.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        set_resource_limits(&request.limits, shares_user).context("setting resource limits")?;
        ensure!(rules.restrict_self()?.ruleset != RulesetStatus::NotEnforced, "Landlock is not enforced");
        seccompiler::apply_filter(&self.filter).context("applying the seccomp filter")?;

        let [stdin, stdout, stderr] = streams;
        let error = Command::new(&request.program)
            .args(&request.args)
            .env_clear()
            .envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LANG", "C.UTF-8"), ("ONLINE_JUDGE", "1")])
            .envs([("HOME", &view.work), ("TMPDIR", &view.work)])
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .exec();
        Err(error).with_context(|| format!("starting {}", request.program.display()))
    }

    fn file_rules(&self, view: &FileView, streams: &[File; 3]) -> anyhow::Result<RulesetCreated> {
        let read = make_bitflags!(AccessFs::{ReadFile | ReadDir | Execute});
        let write = make_bitflags!(AccessFs::{WriteFile | Truncate});
        // No symbolic links: the server must be able to trust the paths in a folder that a run has written.
        let arrange = make_bitflags!(AccessFs::{MakeReg | MakeDir | RemoveFile | RemoveDir | Refer});
        let mut rules =
            Ruleset::default().handle_access(AccessFs::from_all(ABI::V6))?.scope(Scope::from_all(ABI::V6))?.create()?;
        for (place, wanted) in &view.places {
            let access = match wanted {
                PathAccess::ReadFolder => read,
                PathAccess::ReadFile => read & !AccessFs::ReadDir,
                PathAccess::Device => write | AccessFs::ReadFile,
                PathAccess::Writable => read | write | arrange,
            };
            rules = rules.add_rule(PathBeneath::new(place, access))?;
        }
        let processes = PathFd::new(if self.namespaces { "/proc" } else { "/proc/self" })?;
        rules = rules.add_rule(PathBeneath::new(processes, AccessFs::ReadFile | AccessFs::ReadDir))?;
        // Programs open `/dev/stdin` by name. Pipes and memory files need no rule for that, and can take none.
        for (stream, access) in streams.iter().zip([BitFlags::from(AccessFs::ReadFile), write, write]) {
            let metadata = stream.metadata()?;
            if metadata.is_file() && (metadata.nlink() > 0 || rustix::fs::fcntl_get_seals(stream).is_err()) {
                rules = rules.add_rule(PathBeneath::new(stream, access))?;
            }
        }
        Ok(rules)
    }

    /// Returns whether other processes count towards this one's `RLIMIT_NPROC`.
    fn drop_privileges(&self) -> anyhow::Result<bool> {
        let keep_only = |kept| {
            thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })
        };
        let Some(own_user) = self.run_user else {
            keep_only(CapabilitySet::empty())?;
            return Ok(!self.namespaces);
        };
        let become_user = |id| {
            let user = Uid::from_raw(id);
            let group = Gid::from_raw(id);
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)
        };
        thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
        thread::set_thread_groups(&[])?;
        // A container may map only the first 65,536 ids.
        let shares_user = become_user(own_user).is_err();
        if shares_user {
            become_user(NOBODY)?;
        }
        // An ordinary user's run owns the toolchains, scratch folders and streams that it is given. Root's run does
        // not, so it may pass file modes instead. Either way Landlock and the mounts decide what it can open.
        keep_only(CapabilitySet::DAC_OVERRIDE)?;
        thread::configure_capability_in_ambient_set(CapabilitySet::DAC_OVERRIDE, true)?;
        Ok(shares_user)
    }
}

/// These stand behind the supervisor's own checks, and are looser: a refused allocation would look like a crash.
fn set_resource_limits(limits: &Limits, shares_user: bool) -> rustix::io::Result<()> {
    let other_tasks = if shares_user { u64::from(rustix::system::sysinfo().procs) + 256 } else { 0 };
    // Every thread reserves a whole stack, and virtual machines reserve far more than they use.
    let stacks = limits.stack_bytes.saturating_mul(u64::from(limits.threads) + 16);
    let reserved = limits.memory_bytes.saturating_mul(4).saturating_add(stacks).saturating_add(limits.shadow_bytes);
    for (resource, wanted) in [
        (Resource::Cpu, limits.cpu.as_secs().saturating_add(2)),
        (Resource::Stack, limits.stack_bytes),
        (Resource::Data, reserved.saturating_add(4 << 30)),
        (Resource::Fsize, limits.output_bytes.max(limits.scratch_bytes).saturating_add(1)),
        (Resource::Nproc, u64::from(limits.threads) + other_tasks + 8),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Sigpending, 1024 + other_tasks),
        // Unlike 0, this value also stops a dump that would be piped to a crash reporter.
        (Resource::Core, 1),
    ] {
        let inherited = process::getrlimit(resource).maximum;
        let current = Some(wanted.min(inherited.unwrap_or(u64::MAX)));
        // Programs ask for a stack without limit out of habit. What they use of it counts as memory anyway.
        let maximum = if resource == Resource::Stack { inherited } else { current };
        process::setrlimit(resource, Rlimit { current, maximum })?;
    }
    Ok(())
}

#[allow(unsafe_code)]
fn landlock_version() -> i64 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_FOR_VERSION) }
}
