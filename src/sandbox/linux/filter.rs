//! The seccomp allow-list. Every other call fails with `ENOSYS`, which runtimes take as a cue to fall back.
//!
//! Left out on purpose: sockets, System V and POSIX IPC, keyrings, `memfd_create`, io_uring, `ptrace`, mounts,
//! extended attributes, `setsid` and `setpgid` (a run is ended by its process group), and `clone3` and `openat2`
//! (whose flags a filter cannot read).

use std::collections::BTreeMap;
use std::mem::offset_of;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_lseek,
    SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getsockopt,
    // Files, as far as Landlock lets them be reached
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, RENAMEAT,
    SYS_linkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_umask,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    // Processes and threads
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    // Receiving signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete,
    // Questions
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getpriority, SYS_getrusage, SYS_getcpu, SYS_getrandom,
    SYS_capget, SYS_uname, SYS_sysinfo, GETRLIMIT,
];

/// Landlock does not govern a file's mode, owner or times, so these report success and do nothing.
const IGNORED: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat];

#[cfg(target_arch = "x86_64")]
mod architecture {
    use libc::*;

    pub const AUDIT_ARCH: u32 = 0xc000_003e;
    pub const RENAMEAT: c_long = SYS_renameat;
    pub const GETRLIMIT: c_long = SYS_getrlimit;
    #[rustfmt::skip]
    pub const ALSO_ALLOWED: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink,
        SYS_rename, SYS_link, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_fork,
        SYS_vfork, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp, SYS_arch_prctl,
    ];
    pub const ALSO_IGNORED: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown];
    /// Each call that opens a file, with the position of its flags.
    pub const OPENS: &[(c_long, u8)] = &[(SYS_open, 1), (SYS_openat, 2)];
}

#[cfg(not(target_arch = "x86_64"))]
mod architecture {
    use libc::*;

    pub const AUDIT_ARCH: u32 = 0xc000_00b7;
    // aarch64 has these two, but `libc` does not name them.
    pub const RENAMEAT: c_long = 38;
    pub const GETRLIMIT: c_long = 163;
    pub const ALSO_ALLOWED: &[c_long] = &[];
    pub const ALSO_IGNORED: &[c_long] = &[];
    pub const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2)];
}

use architecture::{ALSO_ALLOWED, ALSO_IGNORED, AUDIT_ARCH, GETRLIMIT, OPENS, RENAMEAT};

/// Sending signals is allowed only if something else keeps them from leaving the run.
pub fn compile(signals_stay_inside: bool) -> anyhow::Result<BpfProgram> {
    anyhow::ensure!(cfg!(any(target_arch = "x86_64", target_arch = "aarch64")), "it knows only x86_64 and aarch64");
    let mut rules = BTreeMap::new();
    if signals_stay_inside {
        rules.extend([SYS_kill, SYS_tkill, SYS_tgkill].map(|call| (call, Vec::new())));
    }
    let escapes = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    rules.insert(SYS_clone, vec![masked(0, escapes | CLONE_NEWCGROUP | CLONE_PARENT, 0)?]);
    rules.insert(SYS_prlimit64, one_of(0, &[0])?);
    rules.insert(SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME])?);
    // Other modes take disk space without growing the file.
    rules.insert(SYS_fallocate, one_of(1, &[0])?);
    // A datagram socket could send to a named one outside.
    rules.insert(SYS_socketpair, vec![masked(1, 0xf, SOCK_STREAM)?, masked(1, 0xf, SOCK_SEQPACKET)?]);
    // Not `F_SETOWN`, which aims signals at any process.
    let controls = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW];
    rules.insert(SYS_fcntl, one_of(1, &controls)?);
    rules.insert(SYS_ioctl, one_of(1, &[TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|id| id as _))?);
    // Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for &(call, flags) in OPENS {
        let for_writing = [masked(flags, O_WRONLY | O_RDWR, O_WRONLY)?, masked(flags, O_WRONLY | O_RDWR, O_RDWR)?];
        rules.insert(call, [masked(flags, O_TRUNC, 0)?].into_iter().chain(for_writing).collect());
    }
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    let filter = SeccompFilter::new(rules, refuse, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?;
    Ok([by_number_alone(), BpfProgram::try_from(filter)?].concat())
}

/// Settles the calls whose arguments do not matter, and leaves the rest to seccompiler's program. That one knows a
/// single action and spends five instructions on each call, and the kernel compiles the filter again for every run.
fn by_number_alone() -> BpfProgram {
    let statement = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    // `jt` and `jf` count the instructions to skip when the test is true and when it is false.
    let jump = |test: u32, k, jt, jf| sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt, jf, k };
    let load = |offset: usize| statement(BPF_LD | BPF_W | BPF_ABS, offset as u32);
    let answer = |action| statement(BPF_RET | BPF_K, action);

    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(BPF_JEQ, AUDIT_ARCH, 1, 0),
        answer(SECCOMP_RET_KILL_PROCESS),
        load(offset_of!(seccomp_data, nr)),
    ];
    let mut allowed: Vec<u32> = ALLOWED.iter().chain(ALSO_ALLOWED).map(|&call| call as u32).collect();
    allowed.sort_unstable();
    for range in allowed.chunk_by(|call, next| call + 1 == *next) {
        let first = range[0];
        let last = range[range.len() - 1];
        program.extend([jump(BPF_JGE, first, 0, 2), jump(BPF_JGT, last, 1, 0), answer(SECCOMP_RET_ALLOW)]);
    }
    for &call in IGNORED.iter().chain(ALSO_IGNORED) {
        // Error number 0 is success.
        program.extend([jump(BPF_JEQ, call as u32, 0, 1), answer(SECCOMP_RET_ERRNO)]);
    }
    program
}

fn masked(argument: u8, mask: c_int, value: c_int) -> anyhow::Result<SeccompRule> {
    let comparison = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, u64::from(value as u32))?;
    Ok(SeccompRule::new(vec![condition])?)
}

fn one_of(argument: u8, values: &[c_int]) -> anyhow::Result<Vec<SeccompRule>> {
    values.iter().map(|&value| masked(argument, !0, value)).collect()
}
