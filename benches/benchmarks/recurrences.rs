//! A learner reads pages while several others keep the judge busy with costly recurrences, and ask for costly previews.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::json;

use crate::crowd::all_at_once;
use crate::measure::{Report, Timing, rounds};
use crate::site::count;
use crate::support::{Api, Client, Site};

const SENDERS: usize = 6;
/// For each sender. They outlast the timing, since each takes seconds.
const QUEUED: usize = 20;
const VIEWS_IN_A_ROUND: usize = 200;
const MOST_TIMES: f64 = 5.0;
const SETTLING: Duration = Duration::from_secs(2);
/// The form's own pause between previews.
const TYPING_PAUSE: Duration = Duration::from_millis(350);
const PAGES: [&str; 3] = ["/problems/house-robber?kind=recurrence", "/problems", "/submissions"];
/// Each runs until a limit stops it: the first on steps, and the second on memory.
const COSTLY: [&str; 2] = [
    "answer = sum(i % 7 for i in 0..10^12)",
    "f(i, j) = i * j % 7\nanswer = sum(f(i, j) for i in 0..10^6 for j in 0..999)",
];
/// The largest table that a preview draws.
const WIDE: &str = "f(i, j) = 1 if i == 0 or j == 0\n = (f(i-1, j) + f(i, j-1)) % 997\nanswer = f(42, 42)";

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    let reader = site.learner("reader-1");
    let names = (1..=SENDERS).map(|number| format!("learner-{number}"));
    let senders: Vec<_> = names.map(|name| (site.learner(&name), site.api(&name))).collect();
    // Waits for the toolchains' self-tests.
    senders[0].1.get("/problems/house-robber/languages").expect(200);
    time_pages(&reader)?;
    let idle = time_pages(&reader)?;

    senders.iter().try_for_each(|(_, api)| queue(api))?;
    let is_over = AtomicBool::new(false);
    let busy = scope(|scope| {
        let typing = scope.spawn(|| all_at_once(SENDERS, |number| keep_previewing(&senders[number - 1].0, &is_over)));
        sleep(SETTLING);
        let times = scope.spawn(|| time_pages(&reader)).join();
        is_over.store(true, Ordering::Relaxed);
        typing.join().ok().context("a preview got no reply")??;
        times.ok().context("the reader got no reply")?
    })?;
    ensure!(count(&site, "jobs")? > 0, "the recurrences were judged before the reader had finished");
    report.at_most("a page's median beside costly recurrences / idle", &busy.median, &idle.median, MOST_TIMES);
    report.compare("its 99th percentile / idle", &busy.slowest, &idle.slowest);
    Ok(())
}

struct Times {
    median: Timing,
    slowest: Timing,
}

fn time_pages(reader: &Client) -> anyhow::Result<Times> {
    let mut times = Vec::new();
    for path in PAGES.into_iter().cycle().take(rounds()? * VIEWS_IN_A_ROUND) {
        let start = Instant::now();
        let status = reader.get(path).status;
        times.push(start.elapsed());
        ensure!(status == 200, "{path} gave {status}");
    }
    times.sort();
    let slowest = Timing::median_of(vec![times[times.len() * 99 / 100]]);
    Ok(Times { median: Timing::median_of(times), slowest })
}

fn queue(api: &Api) -> anyhow::Result<()> {
    for source in COSTLY.into_iter().cycle().take(QUEUED) {
        let reply =
            api.post("/submissions", json!({"problem": "house-robber", "kind": "recurrence", "source": source}));
        ensure!(reply.status == 201, "a recurrence was refused: {}", reply.text);
    }
    Ok(())
}

fn keep_previewing(browser: &Client, is_over: &AtomicBool) -> anyhow::Result<()> {
    let csrf = browser.csrf();
    for source in [COSTLY[0], WIDE].into_iter().cycle().take_while(|_| !is_over.load(Ordering::Relaxed)) {
        let fields = [("csrf", csrf.as_str()), ("alone", "1"), ("source", source)];
        let reply = browser.post_raw("/problems/house-robber/recurrence/preview", &fields);
        ensure!(reply.status == 200 && reply.text.contains("own-table"), "a preview gave {}", reply.status);
        sleep(TYPING_PAUSE);
    }
    Ok(())
}
