//! `problem verify` beside problemtools' `verifyproblem`, on one package of a usual contest's shape.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Context;
use tempfile::TempDir;

use crate::measure::{Report, time_in_turns};
use crate::support::counterplay;

const HOW_TO_INSTALL: &str =
    "cannot start verifyproblem. Run `pip install problemtools`, and put it on PATH or its path in VERIFYPROBLEM";
const SECRET_TESTS: u64 = 40;
const SETTINGS: &str = "name: Largest Sum\nuuid: 6f0c5d1e-8a53-4c7b-9d24-1b7e3f9a2c60\n";
const STATEMENT: &str = "\\problemname{Largest Sum}\nPrint the largest sum of a run of neighbouring values.\n";
const VALIDATOR: &str = r"import re, sys
lines = re.fullmatch(rb'([1-9][0-9]*)\n([-0-9 ]+)\n', sys.stdin.buffer.read())
words = lines[2].split(b' ')
assert len(words) == int(lines[1]) <= 200000
assert all(str(int(word)).encode() == word and abs(int(word)) <= 10**9 for word in words)
sys.exit(42)
";
const IN_PYTHON: &str = "input()
best, ending_here = -10**9, 0
for value in map(int, input().split()):
    ending_here = max(ending_here, 0) + value
    best = max(best, ending_here)
print(best)
";
const LINEAR: &str = "sum = 0; for (auto value : row) best = max(best, sum = max<Sum>(sum, 0) + value);";
const BY_PREFIXES: &str =
    "Sum low = sum = 0; for (auto value : row) { best = max(best, (sum += value) - low); low = min(low, sum); }";
const QUADRATIC: &str =
    "for (int i = 0; i < n; i++) { sum = 0; for (int j = i; j < n; j++) best = max(best, sum += row[j]); }";

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let program = std::env::var_os("VERIFYPROBLEM").unwrap_or("verifyproblem".into());
    Command::new(&program).arg("--help").output().context(HOW_TO_INSTALL)?;
    let folder = TempDir::new()?;
    let package = folder.path().join("largestsum");
    write_package(&package)?;

    let mut ours = counterplay();
    let mut theirs = Command::new(program);
    ours.args(["problem", "verify"]).arg(&package);
    // It gets every core too, and is spared typesetting the statement, which we do not do.
    let cores = std::thread::available_parallelism()?.to_string();
    theirs.arg(&package).args(["-j", &cores, "-p", "config", "data", "graders", "submissions", "validators"]);
    let [ours, theirs] = time_in_turns([ours, theirs])?;
    anyhow::ensure!(!ours.output.contains("not run"), "some programs were not run:\n{}", ours.output);
    report.at_most("problem verify, over verifyproblem", &ours, &theirs, 0.5);
    Ok(())
}

fn in_cpp(sum_type: &str, search: &str) -> String {
    format!(
        "#include <bits/stdc++.h>\nusing namespace std;\nusing Sum = {sum_type};\nint main() {{\n  int n;\n  cin >> n;\n  \
         vector<int> row(n);\n  for (auto &value : row) cin >> value;\n  Sum sum, best = row[0];\n  {search}\n  \
         cout << best << '\\n';\n}}\n"
    )
}

pub fn write_package(package: &Path) -> std::io::Result<()> {
    let write = |name: &str, text: &str| {
        let path = package.join(name);
        fs::create_dir_all(path.parent().unwrap_or(package))?;
        fs::write(path, text)
    };
    write("problem.yaml", SETTINGS)?;
    write("problem_statement/problem.en.tex", STATEMENT)?;
    write("input_validators/validate.py", VALIDATOR)?;
    write("submissions/accepted/linear.cpp", &in_cpp("long long", LINEAR))?;
    write("submissions/accepted/prefixes.cpp", &in_cpp("long long", BY_PREFIXES))?;
    write("submissions/accepted/linear.py", IN_PYTHON)?;
    write("submissions/wrong_answer/narrow.cpp", &in_cpp("int", LINEAR))?;
    write("submissions/wrong_answer/whole.py", "input()\nprint(sum(map(int, input().split())))\n")?;
    write("submissions/time_limit_exceeded/quadratic.cpp", &in_cpp("long long", QUADRATIC))?;

    let mut state = 1_u64;
    let mut next_value = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as i64 % 2_000_000_001 - 1_000_000_000
    };
    for number in 0..=SECRET_TESTS {
        let length = if number + 4 > SECRET_TESTS { 200_000 } else { 3 + number * number };
        let row: Vec<_> = (0..length).map(|_| next_value()).collect();
        let sums = row.iter().scan(0, |sum: &mut i64, value| {
            *sum = (*sum).max(0) + value;
            Some(*sum)
        });
        let name = format!("data/{}/{number:02}", if number == 0 { "sample" } else { "secret" });
        let words: Vec<_> = row.iter().map(i64::to_string).collect();
        write(&format!("{name}.in"), &format!("{length}\n{}\n", words.join(" ")))?;
        write(&format!("{name}.ans"), &format!("{}\n", sums.max().unwrap_or_default()))?;
    }
    Ok(())
}
