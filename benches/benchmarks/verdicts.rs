//! Explaining must not hold up verdicts: neither a program's own, nor those in a queue.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use tempfile::TempDir;

use crate::measure::{Report, Timing, rounds};
use crate::site::count;
use crate::submitting::{UNLIMITED, send, send_and_wait};
use crate::support::{Api, PASSWORD, PATIENCE, Site, counterplay, run};
use crate::verifying::write_package;

const PROBLEM: &str = "largestsum";
const WRONG: [(&str, &str, &str); 2] = [("cpp", "narrow.cpp", "//"), ("python", "whole.py", "#")];
/// Two runs of one binary differ by about this much.
const MOST_TIMES: f64 = 1.1;
const WAITING: usize = 300;
const LEARNERS: usize = 10;
const SLOTS: usize = 3;

pub fn beside_baseline(report: &mut Report) -> anyhow::Result<()> {
    let baseline = std::env::var_os("BASELINE").context("set BASELINE to an earlier version's binary")?;
    let package = Package::write()?;
    let sites = [package.serve(counterplay().get_program(), 1)?, package.serve(&baseline, 1)?];
    for wrong @ (language, ..) in WRONG {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..=rounds()? {
            for ((_, learners), times) in sites.iter().zip(&mut times) {
                let judged = send_and_wait(&learners[0], PROBLEM, language, &package.fresh(wrong)?)?;
                ensure!(judged.submission["verdict"] == "wrong_answer", "not a wrong answer: {}", judged.submission);
                times.extend((round > 0).then_some(judged.to_verdict));
            }
        }
        let [ours, theirs] = times.map(Timing::median_of);
        report.at_most(&format!("{language}, to a wrong answer's verdict / baseline"), &ours, &theirs, MOST_TIMES);
    }
    Ok(())
}

pub fn go_first(report: &mut Report) -> anyhow::Result<()> {
    let package = Package::write()?;
    let (site, learners) = package.serve(counterplay().get_program(), LEARNERS)?;
    let waiting = || count(&site, "jobs WHERE follow_up_rank IS NULL AND lease IS NULL");
    let unexplained = "SELECT explained_judging FROM jobs WHERE explained_judging IS NOT NULL AND lease IS NULL";
    let unsearched = "SELECT repaired_judging FROM jobs WHERE repaired_judging IS NOT NULL AND lease IS NULL";
    let explaining = "SELECT explained_judging FROM jobs WHERE explained_judging IS NOT NULL";
    // A judging counts once when its explanation begins, and again when its search for lines does.
    let begun = || {
        let searches = count(&site, &format!("judgings WHERE id NOT IN ({explaining} UNION {unsearched})"))?;
        anyhow::Ok(searches + count(&site, &format!("judgings WHERE id NOT IN ({unexplained})"))?)
    };

    // The judge works while they are sent, so it takes more than that many to fill the queue.
    let mut sent = 0;
    while waiting()? < WAITING {
        ensure!(sent < 10 * WAITING, "programs are judged as fast as they can be sent");
        for learner in &learners {
            send(learner, PROBLEM, "python", &package.fresh(WRONG[1])?);
        }
        sent += learners.len();
    }
    let begun_before = begun()?;
    let mut jumped = 0;
    let mut progress = (WAITING, Instant::now());
    loop {
        // In this order, so that an explanation which begins once the queue is empty is not counted.
        let begun_now = begun()?;
        match waiting()? {
            0 => break,
            left if left < progress.0 => progress = (left, Instant::now()),
            _ => ensure!(progress.1.elapsed() < PATIENCE, "the queue does not shorten"),
        }
        jumped = begun_now - begun_before;
        sleep(Duration::from_millis(250));
    }
    let put_off = count(&site, "jobs WHERE follow_up_rank IS NOT NULL")?;
    ensure!(put_off + jumped >= WAITING - 2 * SLOTS, "only {put_off} programs were to be explained");
    let label = format!("explanations and searches begun while any of {WAITING} verdicts waited");
    report.figure(&label, &jumped.to_string(), Some(("none", jumped == 0)));
    Ok(())
}

struct Package(TempDir);

impl Package {
    fn write() -> anyhow::Result<Self> {
        let package = Self(TempDir::new()?);
        write_package(&package.path())?;
        fs::write(package.path().join(".timelimit"), "2")?;
        Ok(package)
    }

    fn path(&self) -> PathBuf {
        self.0.path().join(PROBLEM)
    }

    /// Never the same text twice, so that nothing compiled is reused.
    fn fresh(&self, (_, name, comment): (&str, &str, &str)) -> anyhow::Result<String> {
        let source = fs::read_to_string(self.path().join("submissions/wrong_answer").join(name))?;
        Ok(format!("{source}{comment} {}\n", uuid::Uuid::new_v4()))
    }

    /// Only `binary` touches the site's data, since an earlier version cannot open a later one's.
    fn serve(&self, binary: &OsStr, learners: usize) -> anyhow::Result<(Site, Vec<Api>)> {
        let binary = binary.to_str().context("a path in UTF-8")?;
        let site = Site::builder().args(&UNLIMITED).args(&["--slots", &SLOTS.to_string()]);
        // The default, which the harness turns off. An earlier version would refuse the flag.
        let mut site = site.env("COUNTERPLAY_REPAIR_SECONDS", "10").stopped();
        site.restart_under(&["sh", "-c", r#"shift; exec "$0" "$@""#, binary]);
        let command =
            |args: &[&str]| run(Command::new(binary).args(args).arg("--data").arg(site.data_dir()), PASSWORD).success();
        command(&["problem", "import", &self.path().to_string_lossy(), "--publish", "--unverified"]);
        let learner = |number| {
            let name = format!("learner-{number}");
            command(&["user", "add", &name, "--role", "learner", "--password-stdin"]);
            site.api_with_token(command(&["token", "create", &name]).trim())
        };
        let learners = (1..=learners).map(learner).collect();
        Ok((site, learners))
    }
}
