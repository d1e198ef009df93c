//! A machine that is busy, or short of something, fails no right program. `BUSY_RUNS` sets the runs at each level.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::host::{Host, User, protection};
use super::{BEHAVES, THREADS};
use crate::languages::one_pile;
use crate::support::{counterplay, run, wait_for};

/// Runs the rest as an ordinary user, after `setup` has mounted what it likes.
fn after_mounting(setup: &str) -> Vec<String> {
    let script = format!("{setup} && exec unshare --map-user=1000 --map-group=1000 \"$@\"");
    ["unshare", "--map-root-user", "--mount", "sh", "-c", &script, "sh"].map(String::from).into()
}

struct Busy(Child);

impl Drop for Busy {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Beside two busy processes a run gets a twentieth of the processor, so half of its limit takes ten times the limit.
#[test]
fn a_busy_machine_gives_no_false_time_limit_at_any_level() {
    let runs = std::env::var("BUSY_RUNS").map_or(2, |runs| runs.parse().unwrap());
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let processor = allowed.trim().split([',', '-']).next().unwrap();
    let hosts = ["full", "no-cgroups", "no-namespaces"].map(|level| {
        let host = Host::new(level, User::Current);
        // The compiler's self-test need not crawl too.
        host.expect(&mut host.command_within(2.0, BEHAVES), "accepted");
        host.under(["taskset", "-c", processor].map(String::from).into())
    });
    let spin = || Command::new("taskset").args(["-c", processor, "sh", "-c", "while :; do :; done"]).spawn();
    let _busy = [Busy(spin().unwrap()), Busy(spin().unwrap())];
    std::thread::scope(|scope| {
        for host in &hosts {
            scope.spawn(move || {
                let folder = tempfile::tempdir().unwrap();
                let problem = one_pile::package(folder.path(), 0.2, 64);
                for (number, extension) in (2..=runs).flat_map(|number| [(number, "in"), (number, "ans")]) {
                    let test = |number| problem.join(format!("data/secret/{number}.{extension}"));
                    fs::copy(test(1), test(number)).unwrap();
                }
                let works = "void misbehave(void) { while (clock() < CLOCKS_PER_SEC / 10) {} }";
                let report = host.expect(&mut host.command_on(&problem, works), "accepted");
                let tests = report["code"]["tests"].as_array().unwrap();
                assert_eq!(tests.iter().filter(|test| test["time_ms"].as_u64() >= Some(90)).count(), runs);
            });
        }
    });
}

#[test]
fn a_write_that_a_full_tmpdir_refuses_is_a_judge_error() {
    let host = Host::new("no-namespaces", User::Current);
    let writes = "void misbehave(void) { static char block[12 << 20];
        int failed = write(creat(\"file\", 0600), block, sizeof block) != sizeof block;
        unlink(\"file\");
        if (failed) exit(1); }";
    host.expect(&mut host.command_within(20.0, writes), "accepted");
    let host = host.under(after_mounting("mount -t tmpfs -o size=10m tmpfs \"$TMPDIR\""));
    host.expect(&mut host.command_within(20.0, writes), "judge_error");
    host.expect(&mut host.command_within(20.0, "void misbehave(void) { exit(1); }"), "runtime_error");
}

#[test]
fn a_thread_that_the_machine_refuses_is_a_judge_error() {
    // A new user namespace starts with a count of its own.
    let wrapper = ["unshare", "--map-current-user", "prlimit", "--nproc=200"];
    let host = Host::new("no-namespaces", User::Ordinary).under(wrapper.map(String::from).into());
    host.expect(&mut host.command_within(20.0, THREADS), "judge_error");
    host.expect(&mut host.command_within(20.0, "void misbehave(void) { exit(1); }"), "runtime_error");
}

/// The test plays the kernel's part: it counts a kill for want of memory, and sends the signal.
#[test]
fn a_run_killed_for_the_machines_want_of_memory_is_a_judge_error() {
    let counts = tempfile::NamedTempFile::new().unwrap();
    fs::write(&counts, "oom_kill 0\n").unwrap();
    let mount = format!("mount --bind {} /proc/vmstat", counts.path().display());
    let host = Host::new("no-namespaces", User::Current).under(after_mounting(&mount));
    for (kills, verdict) in [(0, "runtime_error"), (1, "judge_error")] {
        let pauses = "#include <sys/prctl.h>\nvoid misbehave(void) { prctl(PR_SET_NAME, \"victim\"); pause(); }";
        let judge = host.command_within(60.0, pauses).stdout(Stdio::piped()).spawn().unwrap();
        let is_run = |process: &PathBuf| fs::read_to_string(process.join("comm")).is_ok_and(|name| name == "victim\n");
        let victim = wait_for("the program starts", || host.processes().into_iter().find(is_run));
        fs::write(&counts, format!("oom_kill {kills}\n")).unwrap();
        run(Command::new("sh").args(["-c", "kill -9 $0"]).arg(victim.file_name().unwrap()), "").success();
        let report: Value = serde_json::from_slice(&judge.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(report["verdict"], verdict, "{report}");
    }
}

/// Covering a part of `/proc` shows Ubuntu's setting, and makes the kernel refuse the sandbox a `/proc` of its own.
#[test]
fn doctor_names_the_apparmor_profile_when_that_restriction_is_on() {
    for setting in [0, 1] {
        let wrapper = after_mounting(&format!(
            "mount -t tmpfs tmpfs /proc/sys/kernel && \
             echo {setting} > /proc/sys/kernel/apparmor_restrict_unprivileged_userns"
        ));
        let mut doctor = Command::new(&wrapper[0]);
        let cache = tempfile::tempdir().unwrap();
        let printed = protection(
            doctor
                .args(&wrapper[1..])
                .arg(counterplay().get_program())
                .env("XDG_CACHE_HOME", cache.path())
                .arg("doctor"),
        );
        assert!(printed.starts_with("Protection: No namespaces"), "{printed}");
        assert_eq!(printed.contains("deploy/counterplay.apparmor"), setting == 1, "{printed}");
    }
}
