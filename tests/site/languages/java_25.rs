//! Compact source files and instance main methods, on the JDK that `scripts/install-test-tools` provides.

use std::path::{Path, PathBuf};

use super::kits::JAVA;
use super::{judge_by, one_pile};
use crate::support::counterplay;

fn jdk() -> PathBuf {
    let installed = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("jdk-25");
    let home = std::env::var_os("JAVA25_HOME").map_or(installed, PathBuf::from);
    assert!(home.join("bin/javac").exists(), "there is no JDK 25 in {home:?}: run scripts/install-test-tools");
    home
}

#[track_caller]
fn expect(verdict: &str, problem: &str, sandbox: &str, source: &str) {
    let mut command = counterplay();
    let report = judge_by(command.env("JAVA_HOME", jdk()).env("COUNTERPLAY_SANDBOX", sandbox), problem, "java", source);
    assert_eq!(report["verdict"], verdict, "{source}\n{report}");
}

#[test]
fn a_whole_program_needs_no_class_and_no_static_main() {
    let folder = tempfile::tempdir().unwrap();
    let problem = one_pile::package(folder.path(), 5.0, 512);
    let compact = "public class Solution { public static void main(String[] args) {} }
        List<String> lines = new ArrayList<>();
        void main() { lines.add(IO.readln()); IO.println(lines.getFirst().equals(\"1\")); }";
    for (sandbox, source) in [
        ("full", compact),
        ("no-namespaces", compact),
        ("full", "import module java.base; class Lone { void main() { IO.println(List.of().isEmpty()); } }"),
    ] {
        expect("accepted", problem.to_str().unwrap(), sandbox, source);
    }
}

#[test]
fn a_function_may_lie_in_a_compact_source_file() {
    let test = "void main() { IO.println(Path.of(\"a\")); }";
    let bare = format!("boolean stoneGame(int[] row) {{ int n = row.length; {} return margin > 0; }}", JAVA.linear);
    expect("accepted", "stone-game", "full", &format!("{bare}\n{test}"));
    expect("accepted", "stone-game", "full", &format!("{}\n{test}", JAVA.function("stoneGame", JAVA.linear)));
    expect("wrong_answer", "stone-game", "full", &format!("{bare}\nvoid main() {{ IO.println(IO.readln()); }}"));
}
