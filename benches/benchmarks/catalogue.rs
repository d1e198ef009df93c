//! What many problems cost: at the first start, and in a search of their list.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use crate::crowd::{Browser, class_of};
use crate::measure::{Report, Timing, rounds, time_rounds};
use crate::site::{count, numbers};
use crate::support::{Site, counterplay};

const MOST_TIMES_TO_START: f64 = 2.0;
const PROBLEMS: usize = 500;
const REQUESTS: usize = 200;
/// The first finds the same few problems on both sites. The second fills a page on the larger.
const SEARCHES: [&str; 2] = ["linear+million", "the"];

pub fn first_start(report: &mut Report) -> anyhow::Result<()> {
    let baseline = std::env::var("BASELINE").context("set BASELINE to an earlier version's binary")?;
    let own = counterplay().get_program().to_str().context("a path in UTF-8")?.to_owned();
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=rounds()? {
        for (binary, times) in [&own, &baseline].into_iter().zip(&mut times) {
            let time = time_to_first_reply(binary);
            times.extend((round > 0).then_some(time));
        }
    }
    let [ours, theirs] = times.map(Timing::median_of);
    report.at_most("launch to the first page / baseline", &ours, &theirs, MOST_TIMES_TO_START);
    Ok(())
}

fn time_to_first_reply(binary: &str) -> Duration {
    let mut site = Site::builder().stopped();
    let visitor = site.visitor();
    let start = Instant::now();
    site.restart_under(&["sh", "-c", r#"shift; exec "$0" "$@""#, binary]);
    visitor.get("/").expect(200);
    start.elapsed()
}

pub fn long_list(report: &mut Report) -> anyhow::Result<()> {
    let (short, _) = class_of(1, "")?;
    let built_in = count(&short, "problems")?;
    let (long, _) = class_of(1, &copies(built_in))?;
    ensure!(count(&long, "problems")? == PROBLEMS, "the copies were not made");
    let browsers = [&long, &short].map(Browser::new);
    for words in SEARCHES {
        let path = format!("/problems?search={words}");
        let [large, small] =
            time_rounds(|turn| (0..REQUESTS).try_fold(String::new(), |_, _| browsers[turn].page(1, &path)))?;
        ensure!(small.output.contains("Stone Game in Linear Time"), "the search for {words} missed a problem");
        ensure!(large.output.contains(&format!("of {PROBLEMS}.")), "the long list is not all listed");
        report.compare(&format!("{REQUESTS} searches for {words}, {PROBLEMS} / {built_in} problems"), &large, &small);
    }
    Ok(())
}

/// Of the built-in problems in turn, but for the one that the narrow search is for.
fn copies(built_in: usize) -> String {
    let originals = "(SELECT *, row_number() OVER (ORDER BY id) - 1 AS turn FROM problems
                      WHERE builtin != 'stone-game-linear')";
    let pairs = format!("{} JOIN {originals} p ON p.turn = number % {}", numbers(PROBLEMS - built_in), built_in - 1);
    format!(
        "CREATE TEMP TABLE copies AS SELECT 1000 + number AS copy_id, p.* FROM {pairs};
         INSERT INTO problems (id, family, slug, title, statement, editorial, guide, published, created_at)
         SELECT copy_id, copy_id, slug || '-' || copy_id, title || ' ' || copy_id, statement, editorial, guide, 1, 0
         FROM copies;
         INSERT INTO problem_versions (problem_id, number, spec, created_at)
         SELECT copy_id, 1, spec, 0 FROM copies JOIN problem_versions v ON v.problem_id = copies.id"
    )
}
