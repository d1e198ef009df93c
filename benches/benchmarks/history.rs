//! A learner's pages on a site with a million submissions, beside one with a tenth of them.

use anyhow::Context;

use crate::crowd::{Browser, class_of};
use crate::measure::{Report, time_rounds};
use crate::site::{NEW_ID, numbers};

const LEARNERS: [usize; 2] = [10_000, 1_000];
const EACH_SENDS: usize = 100;
const REQUESTS: usize = 20;
const MOST_TIMES: f64 = 2.0;

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let sites = [class_of(LEARNERS[0], &work(LEARNERS[0]))?, class_of(LEARNERS[1], &work(LEARNERS[1]))?];
    let browsers = sites.each_ref().map(|(site, _)| Browser::new(site));
    let mut pages: Vec<_> = ["/", "/problems", "/problems/stone-game", "/submissions", "/leaderboard", "/account"]
        .map(|path| (path, [path.to_owned(), path.to_owned()]))
        .into();
    pages.push(("the class", sites.each_ref().map(|(_, class)| class.path(""))));
    let latest = |turn: usize| {
        let list = browsers[turn].page(1, "/submissions")?;
        let id = list.split("href=\"/submissions/").nth(1).and_then(|rest| rest.split('"').next());
        anyhow::Ok(format!("/submissions/{}", id.context("the learner has no submission")?))
    };
    pages.push(("a result", [latest(0)?, latest(1)?]));
    for (label, paths) in pages {
        let [large, small] =
            time_rounds(|turn| (0..REQUESTS).try_fold(String::new(), |_, _| browsers[turn].page(1, &paths[turn])))?;
        report.at_most(&format!("{REQUESTS} times {label}, 1,000,000 / 100,000"), &large, &small, MOST_TIMES);
    }
    Ok(())
}

/// The learners take turns, so that each one's rows lie all over the file.
fn work(learners: usize) -> String {
    let sent = numbers(learners * EACH_SENDS);
    format!(
        "PRAGMA cache_size = -500000;
         INSERT INTO submissions (public_id, user_id, problem_id, kind, created_at, work)
         SELECT {NEW_ID}, 101 + number % {learners}, 1 + (number / {learners}) % 5, 'answer', unixepoch() * 1000,
                json_object('kind', 'answer', 'question', {NEW_ID}, 'row', json_array(1, 2),
                            'first_wins', json('true'), 'margin', 1)
         FROM {sent};
         INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
         SELECT id, problem_id, 1, verdict, 0, created_at, json_object('verdict', verdict, 'score', 0)
         FROM (SELECT *, iif(id / {learners} < 30, 'wrong_answer', 'accepted') AS verdict FROM submissions)"
    )
}
