//! Forking, which is sound only in the launcher and its children, since they keep to one thread.

use std::io;

use rustix::process::Pid;

use super::cgroup::Cgroup;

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
pub fn fork_into(cgroup: Option<&Cgroup>) -> io::Result<(Option<Pid>, bool)> {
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

/// Ends a forked process without the destructors that belong to the other side of the fork.
#[allow(unsafe_code)]
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}
