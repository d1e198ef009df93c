//! A deadline rush: a class browses and answers, first with an idle judge and then behind a queue of programs.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::ensure;

use crate::crowd::{Browser, PROBLEM, all_at_once, class_of};
use crate::measure::{Report, Timing};
use crate::site::{count, memory_kib};
use crate::support::wait_until;

const LEARNERS: usize = 1_000;
const PROGRAMS: usize = 300;
/// Each learner opens a page this often, and answers a row after one page in three.
const PAUSE: Duration = Duration::from_secs(5);
const PAGES: [&str; 3] = ["/", "/problems/stone-game", "/submissions"];
const MOST_TIMES: f64 = 5.0;
const MOST_IDLE_MIB: u64 = 30;
const MOST_RUSH_MIB: u64 = 150;
const PROGRAM: &str = include_str!("programs/margin.cpp");

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let (site, _class) = class_of(LEARNERS, "")?;
    let browsers: Vec<_> = (0..LEARNERS).map(|_| Browser::new(&site)).collect();
    // Waits for the toolchains' self-tests, which would keep the idle judge busy.
    site.api("learner-1").get("/problems/coins-margin/languages").expect(200);
    report.at_most_mib("resident memory, idle", memory_kib(&site, "VmRSS:")?, MOST_IDLE_MIB);

    let idle = browse(&browsers)?;
    all_at_once(PROGRAMS, |learner| {
        browsers[learner - 1].send_code(learner, "cpp", &format!("{PROGRAM}// {learner}"))
    })?;
    let busy = browse(&browsers)?;
    ensure!(count(&site, "jobs")? > 0, "the queue was empty before the rush had ended");
    report.at_most("page p99, behind 300 programs / idle judge", &busy, &idle, MOST_TIMES);

    // By steps, so that the deadline is for a judge that has stopped and not for a slow one.
    for most in (0..PROGRAMS).step_by(20).rev() {
        wait_until("the queue shortens", || count(&site, "jobs").is_ok_and(|left| left <= most));
    }
    report.at_most_mib("resident memory, at its peak", memory_kib(&site, "VmHWM:")?, MOST_RUSH_MIB);
    let programs = "judgings JOIN submissions s ON s.id = submission_id WHERE kind = 'code' AND verdict = 'accepted'";
    ensure!(count(&site, programs)? == PROGRAMS, "not every program was accepted");
    ensure!(count(&site, "judgings")? == PROGRAMS + 2 * LEARNERS, "a submission was lost or judged twice");
    ensure!(!site.log().contains("database is locked"), "the database was locked");
    println!("  no request failed, and all {} submissions were judged once", PROGRAMS + 2 * LEARNERS);
    Ok(())
}

/// The 99th percentile of the time for a page. Any failed request is an error.
fn browse(browsers: &[Browser]) -> anyhow::Result<Timing> {
    let start = Instant::now();
    let times = all_at_once(LEARNERS, |learner| {
        let browser = &browsers[learner - 1];
        let mut times = Vec::new();
        for turn in 0..PAGES.len() {
            // Counted from when it was due, so that a stall cannot hide the requests that it delayed.
            let due = start + PAUSE * (turn * LEARNERS + learner) as u32 / LEARNERS as u32 + Duration::from_secs(1);
            sleep(due.saturating_duration_since(Instant::now()));
            let page = PAGES[(learner + turn) % PAGES.len()];
            browser.page(learner, page)?;
            times.push(due.elapsed());
            if page.ends_with(PROBLEM) {
                browser.answer(learner, PROBLEM, &browser.deal(learner, PROBLEM)?)?;
            }
        }
        Ok(times)
    })?;
    let mut times = times.concat();
    times.sort();
    Ok(Timing { median: times[times.len() * 99 / 100], output: String::new() })
}
