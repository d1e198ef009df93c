//! What the guards must let through: many threads, and a larger stack.

use std::fs;

use serde_json::Value;

use crate::languages::one_pile;
use crate::support::{counterplay, run};

/// Each has 500 threads alive at once. C has its turn at each level, and JavaScript has no threads.
const THREADED: [(&str, &str); 4] = [
    (
        "cpp",
        "#include <bits/stdc++.h>
        int main() { std::latch all(500); std::vector<std::jthread> threads;
            for (int i = 0; i < 500; i++) threads.emplace_back([&] { all.arrive_and_wait(); });
            threads.clear(); puts(\"true\"); }",
    ),
    (
        "java",
        "public class Main { public static void main(String[] args) {
            var all = new java.util.concurrent.Phaser(501);
            for (int i = 0; i < 500; i++) new Thread(all::arriveAndAwaitAdvance).start();
            all.arriveAndAwaitAdvance(); System.out.println(true); } }",
    ),
    (
        "py",
        "import threading\nall = threading.Barrier(501)\n\
         for _ in range(500): threading.Thread(target=all.wait).start()\nall.wait()\nprint('true')",
    ),
    (
        "rs",
        "fn main() { let all = std::sync::Barrier::new(500);
            std::thread::scope(|scope| for _ in 0..500 { scope.spawn(|| all.wait()); });
            println!(\"true\"); }",
    ),
];

#[track_caller]
fn expect(verdict: &str, extension: &str, source: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("solution.{extension}"));
    fs::write(&path, source).unwrap();
    let problem = one_pile::package(folder.path(), 2.0, 256);
    let finished = run(counterplay().args(["judge", "--json"]).arg(problem).arg(path), "");
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
    assert_eq!(report["verdict"], verdict, "{source}\n{finished:?}");
}

#[test]
fn five_hundred_threads_are_accepted_in_each_language() {
    for (extension, source) in THREADED {
        expect("accepted", extension, source);
    }
}

#[test]
fn a_program_may_ask_for_a_stack_with_no_hard_limit() {
    expect("accepted", "py", include_str!("programs/raise_stack.py"));
    expect("accepted", "cpp", include_str!("programs/raise_stack.cpp"));
}

#[test]
fn a_thread_that_runs_out_of_memory_is_a_memory_limit() {
    expect("memory_limit", "java", include_str!("programs/ThreadMemory.java"));
    let python = "import threading\nthreading.Thread(target=lambda: print(len([0] * 10**15) > 0)).start()";
    expect("memory_limit", "py", python);
}
