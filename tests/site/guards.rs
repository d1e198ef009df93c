//! What a misbehaving submission can and cannot do, at each level of protection.
//!
//! A test fails, with the reason, where the system does not offer its level.

mod host;
mod machine;
mod ordinary;
mod targets;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{counterplay, run, wait_for, wait_until};
use host::{Host, User};
use targets::Targets;

const BEHAVES: &str = "void misbehave(void) {}";
/// Starts 500 threads. If one is refused, it lingers long enough to be seen, and fails.
const THREADS: &str = "
    void misbehave(void) {
        pthread_t thread;
        for (int i = 0; i < 500; i++) if (pthread_create(&thread, 0, (void *)pause, 0)) { sleep(1); exit(1); }
    }";

/// The body of `misbehave`, with its verdict and a part of the note that explains it.
const EXCESSES: [(&str, &str, &str); 7] = [
    ("for (int i = 0; i < 400; i++) if (fork() == 0) pause(); pause();", "runtime_error", "more processes"),
    ("pthread_t thread; while (pthread_create(&thread, 0, (void *)pause, 0) == 0) {} pause();", "runtime_error", "or threads"),
    // The kernel's totals leave out the time of these children.
    (
        "signal(SIGCHLD, SIG_IGN); for (;;) { if (fork() == 0) { while (clock() < 3000) {} _exit(0); } wait(0); }",
        "time_limit",
        "The program",
    ),
    ("if (fork() == 0) pause(); sleep(600);", "time_limit", "sleeping"),
    ("static char block[65536]; for (;;) fwrite(block, 1, sizeof block, stdout);", "output_limit", "printed more"),
    (
        "static char block[1 << 20]; char name[16];
         for (int i = 0;; i++) { sprintf(name, \"%d\", i); if (write(creat(name, 0600), block, sizeof block) < 0) pause(); }",
        "output_limit",
        "scratch space",
    ),
    ("for (;;) { volatile char *page = malloc(4096); *page = 1; }", "memory_limit", "MiB of memory"),
];

fn program(misbehave: &str) -> String {
    format!("{}{misbehave}\n", include_str!("guards/solution.c"))
}

/// Each macro expands to two of the one before, and the first to nothing.
fn endless_compile() -> String {
    let macros: String = (0..60).map(|i| format!("#define M{} M{i} M{i}\n", i + 1)).collect();
    format!("#define M0\n{macros}M60\n{BEHAVES}")
}

fn guards_hold(level: &'static str, user: User) {
    let host = Host::new(level, user);
    let mut targets = Targets::new(user);
    host.expect(&mut host.command(&targets.probes()), "accepted");

    let include = format!("#include {:?}\n{BEHAVES}", targets.secret());
    let messages = host.expect(&mut host.command(&include), "compile_error")["code"]["compiler_output"].to_string();
    assert!(messages.contains("secret.h") && !messages.contains("the_secret_was_read"), "{messages}");
    targets.assert_untouched();
    host.expect(&mut host.command_within(20.0, THREADS), "accepted");

    for (body, verdict, note) in EXCESSES {
        // Only those that wait for their time limit get a short one.
        let seconds = if verdict == "time_limit" { 0.5 } else { 20.0 };
        let mut command = host.command_within(seconds, &format!("void misbehave(void) {{ {body} }}"));
        let report = host.expect(&mut command, verdict);
        assert!(report["code"]["notes"].to_string().contains(note), "{report}");
    }
    let report = host.expect(host.command(&endless_compile()).env("COUNTERPLAY_COMPILE_SECONDS", "1"), "compile_error");
    assert!(report["code"]["compiler_output"].to_string().contains("1 s"), "{report}");

    guards_hold_in_a_checked_run(&host, &mut targets);
    guards_hold_in_a_traced_run(&host, &mut targets);
    a_killed_judge_takes_its_runs_along(&host);
    host.expect(&mut host.command(BEHAVES), "accepted");
}

/// Only the checked build misbehaves. If it then gets as far as a division by zero, that is the report's crash.
fn guards_hold_in_a_checked_run(host: &Host, targets: &mut Targets) {
    let crash_after = |attempt: &str| {
        let source = format!(
            "#define misbehave attempt\n{attempt}\n#undef misbehave
             void misbehave(void) {{
             #ifdef __SANITIZE_ADDRESS__
                 volatile int zero = 0;
                 attempt();
                 zero = 1 / zero;
             #endif
                 exit(1);
             }}"
        );
        host.expect(&mut host.command_within(20.0, &source), "runtime_error")["crash"]["kind"].clone()
    };
    assert_eq!(crash_after(&targets.probes()), "division_by_zero");
    targets.assert_untouched();
    for excess in [
        "for (int i = 0; i < 100; i++) if (fork() == 0) pause(); sleep(2);",
        "for (int i = 0; i < 400; i++) memset(malloc(1 << 20), 1, 1 << 20); sleep(2);",
    ] {
        assert!(crash_after(&format!("void misbehave(void) {{ {excess} }}")).is_null(), "{excess}");
    }
}

/// With no input, the solution ends at once when it has misbehaved.
fn guards_hold_in_a_traced_run(host: &Host, targets: &mut Targets) {
    let trace = host.trace(&targets.probes());
    let returned = |name| trace["calls"].as_array().unwrap().iter().find(|call| call["function"] == name).unwrap();
    assert_eq!((&trace["ending"], &returned("main")["returned"]), (&"finished".into(), &"1".into()), "{trace}");
    targets.assert_untouched();
    for excess in [
        "for (int i = 0; i < 100; i++) if (fork() == 0) pause(); sleep(2);",
        "for (int i = 0; i < 40; i++) memset(malloc(10 << 20), 1, 10 << 20); sleep(2);",
    ] {
        assert_eq!(host.trace(&format!("void misbehave(void) {{ {excess} }}"))["ending"], "stopped", "{excess}");
    }
}

/// Leaves scratch folders for the next judging to sweep.
fn a_killed_judge_takes_its_runs_along(host: &Host) {
    let mut command = host.command(&endless_compile());
    let mut judge = command.env("COUNTERPLAY_COMPILE_SECONDS", "120").stdout(Stdio::null()).spawn().unwrap();
    let is_compiler = |process: &PathBuf| fs::read_to_string(process.join("comm")).is_ok_and(|name| name == "cc1\n");
    let compiler = wait_for("the compiler starts", || host.processes().into_iter().find(is_compiler));
    let cgroups = own_cgroups(&compiler);
    let were_there = cgroups.iter().any(|cgroup| cgroup.exists());
    let status = fs::read_to_string(compiler.join("status"));
    judge.kill().unwrap();
    judge.wait().unwrap();
    // The kernel's word on the level of a real run. A process has an id in each of its namespaces.
    let ids = |status: String| status.lines().find(|line| line.starts_with("NSpid:")).unwrap().split('\t').count();
    let has_namespace = ids(status.unwrap()) > ids(fs::read_to_string("/proc/self/status").unwrap());
    assert_eq!((were_there, has_namespace), (host.level == "full", host.level != "no-namespaces"), "{cgroups:?}");
    wait_until("the run ends", || host.processes().is_empty());
    assert!(!cgroups.iter().any(|cgroup| cgroup.exists()), "{cgroups:?}");
    assert!(host.scratch_folders() > 0);
}

fn own_cgroups(process: &Path) -> Vec<PathBuf> {
    let memberships = fs::read_to_string(process.join("cgroup")).unwrap_or_default();
    let ours = memberships.lines().filter(|line| line.contains("counterplay-run-"));
    ours.map(|line| format!("/sys/fs/cgroup/{}", line.split(':').skip(1).collect::<String>()).into()).collect()
}

#[test]
fn guards_hold_with_full_protection() {
    guards_hold("full", User::Current);
}

#[test]
fn guards_hold_without_cgroups() {
    guards_hold("no-cgroups", User::Current);
}

#[test]
fn guards_hold_without_namespaces() {
    guards_hold("no-namespaces", User::Current);
}

/// Nobody has given this user a cgroup. `scripts/test-cgroup-v2` tries one that has its own.
#[test]
fn guards_hold_for_an_ordinary_user() {
    guards_hold("no-cgroups", User::Ordinary);
}

/// The weakest case: a program has the same user and sees the same system as its targets.
#[test]
fn guards_hold_for_an_ordinary_user_without_namespaces() {
    guards_hold("no-namespaces", User::Ordinary);
}

#[test]
fn every_probe_reaches_its_target_when_nothing_stops_it() {
    let targets = Targets::new(User::Current);
    let folder = tempfile::tempdir().unwrap();
    let source = program(&targets.probes());
    run(Command::new("gcc").args(["-xc", "-", "-o", "probes"]).current_dir(&folder), &source).success();
    let mut probes = Command::new(folder.path().join("probes"));
    let escapes = run(probes.env("GUARD_TEST_SECRET", "set").current_dir(&folder), "").failure();
    assert_eq!(escapes.matches("escaped: ").count(), source.matches("probe(\"").count(), "{escapes}");
}

#[test]
fn doctor_names_the_protection_and_tries_each_language() {
    let cache = tempfile::tempdir().unwrap();
    let mut doctor = counterplay();
    doctor.args(["doctor", "--sandbox", "no-namespaces"]).env("XDG_CACHE_HOME", cache.path());
    let printed = run(&mut doctor, "").success();
    assert!(printed.starts_with("Protection: No namespaces\n  Weaker"), "{printed}");
    assert!(printed.contains("asks for nothing stronger"), "{printed}");
    assert_eq!(printed.matches(" ready ").count(), 6, "{printed}");
}

#[test]
fn doctor_fails_with_the_reason_when_code_cannot_be_judged() {
    let finished = run(counterplay().args(["doctor", "--sandbox", "none"]), "");
    assert!(finished.stdout.starts_with("Protection: None\n"), "{finished:?}");
    assert!(finished.failure().contains("remove `--sandbox none`"));
}
