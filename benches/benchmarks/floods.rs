//! One sender floods a server whose memory is capped, while another user signs in and waits for a verdict.
//!
//! Both come from the same address, as in a classroom. Each flood has a new server, which is timed idle first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::json;

use crate::cap::Cap;
use crate::crowd::all_at_once;
use crate::measure::{Report, Timing, rounds};
use crate::site::{count, memory_kib};
use crate::support::{Api, PASSWORD, Site, flood};

const CAP_MIB: u64 = 384;
const MOST_TIMES: f64 = 3.0;
const FLOODER: &str = "learner-1";
const BYSTANDER: &str = "learner-2";
const UNFINISHED_POSTS: usize = 300;
const SUITES: usize = 50;
const VIEWS: usize = 4;
const GUESSERS: usize = 300;
const PROGRAMS: usize = 50;
/// For a flood to reach its full strength.
const SETTLING: Duration = Duration::from_secs(2);
const RIGHT_PROGRAM: &str = include_str!("programs/margin.py");

/// Floods the site, and times the bystander while it does.
type Flood = fn(&Bystander) -> anyhow::Result<Times>;

const FLOODS: [(&str, Flood); 6] = [
    ("unfinished posts", unfinished_posts),
    ("big suites", big_suites),
    ("wrong passwords", wrong_passwords),
    ("sleeping programs", |bystander| programs(bystander, "python", "import time\ntime.sleep(1000)\n")),
    ("looping programs", |bystander| programs(bystander, "python", "while True:\n    pass\n")),
    ("slow compiles", |bystander| programs(bystander, "cpp", include_str!("programs/slow_to_compile.cpp"))),
];

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let cap = Cap::of_mib(CAP_MIB);
    println!("  the cap of {CAP_MIB} MiB is {}", cap.describe());
    let only = std::env::var("FLOOD").unwrap_or_default();
    for (name, flood) in FLOODS.into_iter().filter(|(name, _)| name.contains(&only)) {
        // With no limit on storage, all fifty suites are there to be listed.
        let mut site = Site::builder().args(&["--storage-per-user", "0"]).stopped();
        cap.start(&mut site);
        site.add_user(FLOODER, "learner");
        let bystander = Bystander { site: &site, api: site.api(BYSTANDER), sent: AtomicUsize::new(0) };
        // Waits for the toolchains' self-tests, and makes the tests.
        bystander.api.get("/problems/coins-margin/languages").expect(200);
        bystander.times()?;
        let idle = bystander.times()?;
        let flooded = flood(&bystander).with_context(|| format!("under {name}"))?;

        ensure!(site.visitor().get("/healthz").status == 200, "after {name}, the server does not serve");
        report.at_most_mib(&format!("{name}: still serving, with a peak of"), memory_kib(&site, "VmHWM:")?, CAP_MIB);
        report.at_most(&format!("{name}: another's verdict / idle"), &flooded.verdict, &idle.verdict, MOST_TIMES);
        report.at_most(&format!("{name}: another's sign-in / idle"), &flooded.sign_in, &idle.sign_in, MOST_TIMES);
        site.stop();
    }
    Ok(())
}

struct Bystander<'a> {
    site: &'a Site,
    api: Api,
    sent: AtomicUsize,
}

struct Times {
    verdict: Timing,
    sign_in: Timing,
}

impl Bystander<'_> {
    fn times(&self) -> anyhow::Result<Times> {
        let mut verdicts = Vec::new();
        let mut sign_ins = Vec::new();
        for _ in 0..rounds()? {
            sign_ins.push(self.sign_in()?);
            verdicts.push(self.verdict()?);
        }
        Ok(Times { verdict: Timing::median_of(verdicts), sign_in: Timing::median_of(sign_ins) })
    }

    /// Opens the form and sends it.
    fn sign_in(&self) -> anyhow::Result<Duration> {
        let browser = self.site.visitor();
        let start = Instant::now();
        let reply = browser.post("/login", &[("name", BYSTANDER), ("password", PASSWORD)]);
        ensure!(reply.status == 303, "signing in gave {}", reply.status);
        Ok(start.elapsed())
    }

    fn verdict(&self) -> anyhow::Result<Duration> {
        let start = Instant::now();
        let source = format!("{RIGHT_PROGRAM}# {}\n", self.sent.fetch_add(1, Ordering::Relaxed));
        let address = send(&self.api, "python", &source)?;
        let verdict = self.api.get(&format!("{address}?wait=100")).json()["verdict"].take();
        ensure!(verdict == "accepted", "a right program got {verdict}");
        Ok(start.elapsed())
    }

    /// While each of `senders` threads repeats `step`, which is given a new number every time.
    fn times_beside(&self, senders: usize, step: impl Fn(usize) -> anyhow::Result<()> + Sync) -> anyhow::Result<Times> {
        let is_over = AtomicBool::new(false);
        let steps = AtomicUsize::new(0);
        let repeat = |_| {
            while !is_over.load(Ordering::Relaxed) {
                step(steps.fetch_add(1, Ordering::Relaxed))?;
            }
            Ok(())
        };
        scope(|scope| {
            let flood = scope.spawn(|| all_at_once(senders, repeat));
            sleep(SETTLING);
            let times = scope.spawn(|| self.times()).join();
            is_over.store(true, Ordering::Relaxed);
            flood.join().ok().context("the flood got no reply")??;
            times.ok().context("the other user got no reply")?
        })
    }
}

/// Gives the submission's address.
fn send(api: &Api, language: &str, source: &str) -> anyhow::Result<String> {
    let body = json!({"problem": "coins-margin", "kind": "code", "language": language, "source": source});
    let reply = api.post("/submissions", body);
    ensure!(reply.status == 201, "a program was refused: {}", reply.text);
    Ok(reply.location().to_owned())
}

/// Each sender gives its post up after a while and starts another, so that the flood outlasts the server's refusals.
fn unfinished_posts(bystander: &Bystander) -> anyhow::Result<Times> {
    bystander.times_beside(UNFINISHED_POSTS, |_| {
        let _open = flood::unfinished_sign_in(bystander.site);
        sleep(SETTLING + SETTLING / 2);
        Ok(())
    })
}

fn big_suites(bystander: &Bystander) -> anyhow::Result<Times> {
    let api = bystander.site.api(FLOODER);
    let browser = bystander.site.sign_in(FLOODER);
    let suite = flood::suite_of_one_long_row().to_string();
    let addresses = all_at_once(SUITES / 10, |_| {
        let sent = (0..10).map(|_| api.post_raw("/submissions", "application/json", suite.clone()).expect(201));
        Ok(sent.map(|reply| reply.location().to_owned()).collect::<Vec<_>>())
    })?;
    let one = addresses[0][0].as_str();
    bystander.times_beside(VIEWS, |number| {
        let reply = match number % 5 {
            0 => browser.get("/submissions"),
            1 => browser.get("/"),
            2 => browser.get(one.trim_start_matches("/api/v1")),
            3 => api.get("/submissions"),
            _ => api.get(one),
        };
        ensure!(reply.status == 200, "a view gave {}", reply.status);
        Ok(())
    })
}

fn wrong_passwords(bystander: &Bystander) -> anyhow::Result<Times> {
    let browser = bystander.site.visitor();
    let csrf = browser.csrf();
    bystander.times_beside(GUESSERS, |number| {
        let name = format!("made-up-{number}");
        let reply = browser.post_raw("/login", &[("csrf", &csrf), ("name", &name), ("password", "a guess")]);
        ensure!([422, 429].contains(&reply.status), "a guess gave {}", reply.status);
        Ok(())
    })
}

fn programs(bystander: &Bystander, language: &str, source: &str) -> anyhow::Result<Times> {
    let api = bystander.site.api(FLOODER);
    for number in 1..=PROGRAMS {
        send(&api, language, &format!("{source}{}", "\n".repeat(number)))?;
    }
    sleep(SETTLING);
    let times = bystander.times()?;
    ensure!(count(bystander.site, "jobs")? > 0, "the flood was judged before the other user had finished");
    Ok(times)
}
