//! Real runs through the real launcher, at each level.

use std::fs;
use std::io::{Read, Seek};
use std::os::fd::OwnedFd;
use std::time::Duration;

use super::*;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(60),
    memory_bytes: 512 << 20,
    stack_bytes: 8 << 20,
    processes: 64,
    threads: 600,
    output_bytes: 1 << 20,
    scratch_bytes: 16 << 20,
    shadow_bytes: 0,
};

fn at_each_level(test: impl Fn(Sandbox)) {
    let without_cgroups = std::env::var_os("TESTS_WITHOUT_CGROUPS").is_some();
    for strongest in [Level::Full, Level::NoCgroups, Level::NoNamespaces].into_iter().skip(without_cgroups.into()) {
        let sandbox = Sandbox::detect(&Settings { strongest }).unwrap();
        assert_eq!(sandbox.level(), strongest, "{}", sandbox.why_not_stronger().unwrap_or_default());
        println!("at {strongest:?}");
        test(sandbox);
    }
}

fn shell(script: &str) -> Run {
    Run::new(&["/bin/sh", "-c", script].map(String::from), [(); 3].map(|()| memory_file().unwrap()), LIMITS)
}

/// What a run that must succeed prints, on either stream.
#[track_caller]
fn printed(launcher: &mut Launcher, run: Run) -> String {
    let mut output = memory_file().unwrap();
    let streams = [memory_file(), output.try_clone(), output.try_clone()].map(Result::unwrap);
    let finished = launcher.run(Run { streams, ..run }).unwrap();
    let mut text = String::new();
    output.rewind().unwrap();
    output.read_to_string(&mut text).unwrap();
    assert_eq!(finished.ending, Ending::Exited(0), "{text}");
    text
}

fn with_python(code: &str) -> Run {
    Run { program: "/usr/bin/python3".into(), args: vec!["-Sc".into(), code.into()], ..shell("") }
}

#[test]
fn each_excess_has_its_own_ending_and_the_launcher_carries_on() {
    let briefly = Duration::from_millis(100);
    let small = Limits { memory_bytes: 32 << 20, scratch_bytes: 64 << 10, processes: 8, ..LIMITS };
    let hold_unlinked =
        "for n in 3 4 5; do eval \"exec $n>file\"; head -c 40000 /dev/zero >&$n; rm file; done; sleep 50";
    at_each_level(|sandbox| {
        let mut launcher = sandbox.launcher().unwrap();
        for (script, limits, ending) in [
            ("exit 7", small, Ending::Exited(7)),
            ("while :; do :; done", Limits { cpu: briefly, ..small }, Ending::CpuLimit),
            ("(while :; do :; done) & sleep 50", Limits { cpu: briefly, ..small }, Ending::CpuLimit),
            ("sleep 50", Limits { wall: briefly, ..small }, Ending::WallLimit),
            ("tail /dev/zero", small, Ending::MemoryLimit),
            ("head -c 1048576 /dev/zero", small, Ending::Exited(0)),
            ("head -c 1048577 /dev/zero", small, Ending::OutputLimit),
            ("yes >&2", small, Ending::OutputLimit),
            ("head -c 65536 /dev/zero > file", small, Ending::Exited(0)),
            ("head -c 65537 /dev/zero > file", small, Ending::ScratchLimit),
            ("for n in $(seq 17); do : > $n; done", small, Ending::ScratchLimit),
            (hold_unlinked, small, Ending::ScratchLimit),
            ("for n in $(seq 12); do sleep 50 & done", small, Ending::ProcessLimit),
        ] {
            assert_eq!(launcher.run(Run { limits, ..shell(script) }).unwrap().ending, ending, "{script}");
        }
        let crash = with_python("import ctypes; ctypes.string_at(0)");
        assert_eq!(launcher.run(crash).unwrap().ending, Ending::Signalled(11));
    });
}

#[test]
fn a_run_that_crowds_itself_off_the_processors_still_ends_by_the_clock() {
    // If all their waiting were excused, each would run for the whole wall limit, and so pass the CPU limit together.
    let spinners = 30 * crate::budget::cores() as u32;
    let crowd = format!("for n in $(seq {spinners}); do (while :; do :; done) & done; while :; do :; done");
    let wall = Duration::from_millis(200);
    let limits = Limits { wall, cpu: wall * spinners / 2, processes: spinners + 8, threads: spinners + 8, ..LIMITS };
    let sandbox = Sandbox::detect(&Settings::default()).unwrap();
    let mut launcher = sandbox.launcher().unwrap();
    assert_eq!(launcher.run(Run { limits, ..shell(&crowd) }).unwrap().ending, Ending::WallLimit);
}

#[test]
fn a_crowd_of_busy_processes_is_kept_to_one_processor() {
    let spinners = crate::budget::cores() as u32 + 4;
    let crowd = format!(
        "import os\nfor _ in range({spinners}):\n  if os.fork() == 0:\n    while True: pass\n\
         while len(os.sched_getaffinity(0)) > 1: pass\nprint('pinned')"
    );
    let limits = Limits { processes: spinners + 8, ..LIMITS };
    at_each_level(|sandbox| {
        assert_eq!(printed(&mut sandbox.launcher().unwrap(), Run { limits, ..with_python(&crowd) }), "pinned\n");
    });
}

#[test]
fn memory_is_that_of_the_run_alone() {
    at_each_level(|sandbox| {
        let mut launcher = sandbox.launcher().unwrap();
        let mut mebibytes = |run| launcher.run(run).unwrap().memory_bytes >> 20;
        assert!((40..60).contains(&mebibytes(with_python("held = b'x' * (40 << 20)"))));
        // A run starts as a fork of this binary, which in a debug build counts for some 15 MiB.
        assert!(mebibytes(shell(":")) < 32);
    });
}

#[test]
fn a_run_finds_nothing_of_the_one_before() {
    at_each_level(|sandbox| {
        let mut launcher = sandbox.launcher().unwrap();
        let first = printed(&mut launcher, shell("mkdir -p a/b; echo left > a/b/file; sleep 50 & echo $!"));
        let look = format!("ls -A; test -e /proc/{} && echo alive; echo done", first.trim());
        assert_eq!(printed(&mut launcher, shell(&look)), "done\n");

        let nest = with_python("import os\nfor _ in range(2500): os.mkdir('a'); os.chdir('a')");
        assert_eq!(launcher.run(nest).unwrap().ending, Ending::ScratchLimit);
        assert_eq!(printed(&mut launcher, shell("ls -A")), "");
    });
}

#[test]
fn a_folder_keeps_what_was_written_and_is_seen_only_when_listed() {
    at_each_level(|sandbox| {
        let mut launcher = sandbox.launcher().unwrap();
        let scratch = ScratchDir::new().unwrap();
        let folder = scratch.path().to_owned();
        let write = shell("echo 'echo built' > tool; ln -s tool link; true");
        printed(&mut launcher, Run { work: WorkDir::Folder(folder.clone()), ..write });
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a symbolic link was made");

        let script = format!("exec 2> /dev/null; {0}/tool; echo changed >> {0}/tool; true", folder.display());
        assert_eq!(printed(&mut launcher, Run { readable: vec![folder.clone()], ..shell(&script) }), "built\n");
        assert_eq!(printed(&mut launcher, shell(&script)), "");
        assert_eq!(fs::read_to_string(folder.join("tool")).unwrap(), "echo built\n");
        drop(scratch);
        assert!(!folder.exists());
    });
}

#[test]
fn a_hidden_folder_stays_hidden_inside_a_readable_one() {
    let outer = tempfile::tempdir().unwrap();
    for name in ["data", "tools"] {
        fs::create_dir_all(outer.path().join("share").join(name)).unwrap();
        fs::write(outer.path().join("share").join(name).join("file"), name).unwrap();
    }
    let script = format!("cat {0}/share/data/file {0}/share/tools/file 2> /dev/null; true", outer.path().display());
    at_each_level(|sandbox| {
        let seen = |sandbox: &Sandbox| {
            printed(&mut sandbox.launcher().unwrap(), Run { readable: vec![outer.path().into()], ..shell(&script) })
        };
        assert_eq!(seen(&sandbox), "datatools");
        assert_eq!(seen(&sandbox.hiding(&outer.path().join("share/data"))), "tools");
    });
}

#[test]
fn two_runs_talk_through_pipes_and_see_them_close() {
    at_each_level(|sandbox| {
        let (questions, ask) = io::pipe().unwrap();
        let (answers, answer) = io::pipe().unwrap();
        let asker = shell("echo 21; read reply; exec >&-; cat; exit $reply");
        let doubler = shell("while read number; do echo $((2 * number)); done");
        let ending = |run, stdin: OwnedFd, stdout: OwnedFd| {
            let streams = [stdin.into(), stdout.into(), memory_file().unwrap()];
            sandbox.launcher().unwrap().run(Run { streams, ..run }).unwrap().ending
        };
        std::thread::scope(|scope| {
            let doubled = scope.spawn(|| ending(doubler, questions.into(), answer.into()));
            assert_eq!(ending(asker, answers.into(), ask.into()), Ending::Exited(42));
            assert_eq!(doubled.join().unwrap(), Ending::Exited(0));
        });
    });
}

#[test]
fn a_program_that_cannot_start_is_a_fault_and_not_an_ending() {
    at_each_level(|sandbox| {
        let mut launcher = sandbox.launcher().unwrap();
        for program in ["/no/such/program", "no-such-program"] {
            let fault = launcher.run(Run { program: program.into(), ..shell("") }).unwrap_err();
            assert!(fault.to_string().contains(program), "{fault}");
        }
        assert_eq!(printed(&mut launcher, shell("echo next")), "next\n");
    });
}

#[test]
fn detection_spares_a_scratch_folder_that_is_in_use() {
    let scratch = ScratchDir::new().unwrap();
    Sandbox::detect(&Settings::default()).unwrap();
    assert!(scratch.path().is_dir());
}
