//! DMOJ's judge as a baseline: one `dmoj-cli` that stays up, so that its start-up is left out. It uses local files only.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, bail, ensure};
use serde_json::json;
use tempfile::TempDir;

const HOW_TO_INSTALL: &str = "cannot start dmoj-cli. Install libseccomp-dev, run `pip install dmoj`, and put dmoj-cli \
                              on PATH or its path in DMOJ_CLI";

pub struct Dmoj {
    folder: TempDir,
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Dmoj {
    /// Makes a problem for each count, from that many of the leading tests. A test is an input and its answer.
    pub fn start(tests: &[(String, String)], counts: &[usize]) -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        for &count in counts {
            let problem = folder.path().join(format!("problems/tests{count}"));
            fs::create_dir_all(&problem)?;
            let mut cases = Vec::new();
            for (i, (input, answer)) in tests[..count].iter().enumerate() {
                fs::write(problem.join(format!("{i}.in")), input)?;
                fs::write(problem.join(format!("{i}.out")), answer)?;
                cases.push(json!({"in": format!("{i}.in"), "out": format!("{i}.out"), "points": 1}));
            }
            // JSON is YAML too.
            fs::write(problem.join("init.yml"), json!({"test_cases": cases}).to_string())?;
        }
        let runtime = json!({
            "g++17": system("g++"), "python3": system("python3"), "java": system("java"), "javac": system("javac"),
        });
        let settings = json!({"problem_storage_globs": [folder.path().join("problems/*")], "runtime": runtime});
        fs::write(folder.path().join("judge.yml"), settings.to_string())?;
        let mut process = Command::new(std::env::var_os("DMOJ_CLI").unwrap_or("dmoj-cli".into()))
            .args(["-c", "judge.yml", "--no-ansi", "--skip-self-test", "-e", "CPP17,PY3,JAVA"])
            .current_dir(folder.path())
            .env("PYTHONUNBUFFERED", "1")
            .env("HOME", folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("errors"))?)
            .spawn()
            .context(HOW_TO_INSTALL)?;
        let output = BufReader::new(process.stdout.take().context("standard output is piped")?);
        Ok(Self { folder, process, output })
    }

    /// Returns when the program has been accepted on all `count` tests.
    pub fn judge(&mut self, executor: &str, source: &str, count: usize) -> anyhow::Result<()> {
        fs::write(self.folder.path().join("source"), source)?;
        let input = self.process.stdin.as_mut().context("standard input is piped")?;
        // The second line is no command. The complaint about it marks the end, however the first one went.
        writeln!(input, "submit tests{count} {executor} source -tl 6 -ml 524288\nend-of-submission")?;
        let mut transcript = String::new();
        while !transcript.contains("end-of-submission") {
            if self.output.read_line(&mut transcript)? == 0 {
                bail!("dmoj-cli ended: {transcript}{}", fs::read_to_string(self.folder.path().join("errors"))?);
            }
        }
        let accepted = transcript.lines().filter(|line| line.contains("Test case") && line.contains(" AC ")).count();
        let opening: Vec<_> = transcript.lines().take(6).collect();
        ensure!(accepted == count, "DMOJ accepted {accepted} of {count} tests: {}", opening.join(" | "));
        Ok(())
    }
}

impl Drop for Dmoj {
    fn drop(&mut self) {
        // Waiting closes its input, at which it leaves.
        self.process.wait().ok();
    }
}

/// The system's own toolchain, which is the one that Counterplay prefers.
fn system(program: &str) -> PathBuf {
    let path = PathBuf::from("/usr/bin").join(program);
    if program.starts_with("java") { path.canonicalize().unwrap_or(path) } else { path }
}
